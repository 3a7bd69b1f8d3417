/* The table of contracts. */
#include "game/contracts.h"

#include "base/text.h"
#include "proto/boss.h"
#include "proto/crates.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "proto/mailbox.h"
#include "proto/skills.h"
#include "proto/workshop.h"

#define CONTRACT(name, Name)                                                              \
    const struct lw_contract lw_##name##_contract = {#name, LW_DESCRIPTOR(Name##Command), \
                                                     LW_DESCRIPTOR(Name##Result)}

CONTRACT(mailbox, Mailbox);
CONTRACT(enchant, Enchant);
CONTRACT(workshop, Workshop);
CONTRACT(crates, Crates);
CONTRACT(boss, Boss);
CONTRACT(fragments, Fragments);
CONTRACT(skills, Skills);

const struct lw_contract *const lw_contracts[LW_CONTRACT_COUNT] = {
    &lw_mailbox_contract, &lw_enchant_contract,   &lw_workshop_contract, &lw_crates_contract,
    &lw_boss_contract,    &lw_fragments_contract, &lw_skills_contract,
};

const struct lw_contract *lw_contract_named(const char *name)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (lw_text_equal(lw_contracts[i]->name, name))
            return lw_contracts[i];
    return NULL;
}

const struct lw_contract *lw_contract_taking(const ProtobufCMessageDescriptor *body)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (lw_message_body_field(lw_contracts[i]->command, body) != NULL)
            return lw_contracts[i];
    return NULL;
}
