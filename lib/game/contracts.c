/* The table of contracts. */
#include "game/contracts.h"

#include "base/text.h"

/* protobuf-c names the descriptor of CratesCommand crates_command__descriptor. */
#define DEFINE_CONTRACT(name)                                                                      \
    extern const ProtobufCMessageDescriptor name##_command__descriptor, name##_result__descriptor; \
    const struct lw_contract lw_##name##_contract = {#name, &name##_command__descriptor,           \
                                                     &name##_result__descriptor};
LW_EACH_WORKER(DEFINE_CONTRACT)

#define LIST_CONTRACT(name) &lw_##name##_contract,
const struct lw_contract *const lw_contracts[] = {LW_EACH_WORKER(LIST_CONTRACT) NULL};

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
