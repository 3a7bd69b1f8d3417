/* Each worker's name and envelopes, for whoever sends commands or reads results. */
#pragma once

#include "decision/worker.h"

/* Every worker. A new one needs a line here, its folder in workers/ and its .proto. */
#define LW_EACH_WORKER(X) \
    X(mailbox)            \
    X(enchant)            \
    X(workshop)           \
    X(crates)             \
    X(boss)               \
    X(fragments)          \
    X(skills)

/* lw_mailbox_contract, lw_enchant_contract, and so on. */
#define LW_DECLARE_CONTRACT(name) extern const struct lw_contract lw_##name##_contract;
LW_EACH_WORKER(LW_DECLARE_CONTRACT)

#define LW_NUMBER_CONTRACT(name) LW_CONTRACT_OF_##name,
enum {
    LW_EACH_WORKER(LW_NUMBER_CONTRACT) LW_CONTRACT_COUNT
};

/* In the order above, then NULL. */
extern const struct lw_contract *const lw_contracts[LW_CONTRACT_COUNT + 1];

/* Each returns NULL if there is none. */
const struct lw_contract *lw_contract_named(const char *name);
const struct lw_contract *lw_contract_taking(const ProtobufCMessageDescriptor *body);
