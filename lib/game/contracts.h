/* The seven workers' names and envelopes, for whoever sends commands or reads results. */
#pragma once

#include "decision/worker.h"

enum {
    LW_CONTRACT_COUNT = 7
};

extern const struct lw_contract lw_mailbox_contract, lw_enchant_contract, lw_workshop_contract,
    lw_crates_contract, lw_boss_contract, lw_fragments_contract, lw_skills_contract;

extern const struct lw_contract *const lw_contracts[LW_CONTRACT_COUNT];

/* Each returns NULL if there is none. */
const struct lw_contract *lw_contract_named(const char *name);
const struct lw_contract *lw_contract_taking(const ProtobufCMessageDescriptor *body);
