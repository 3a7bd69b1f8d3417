/* Reads the realm policy that the workers have stored, and how it differs from their realms.yml. */
#pragma once

#include "decision/realms_file.h"
#include "operations/call.h"

struct lw_ledger_policy {
    const char *name; /* As `separate` lists it. */
    const char *worker;
    bool separate;
    bool separate_in_file;
    bool was_ever_split;
    const char *first_heir; /* The realm that took its balances at the first split, or "". */
};

struct lw_realm_policy {
    struct lw_texts realms;
    struct lw_texts unlisted; /* Of those, the ones that realms.yml no longer has. */
    struct lw_ledger_policy *ledgers;
    size_t ledger_count;
};

/* Asks every worker that has a ledger. After a failure, the policy has those that answered. */
bool lw_realm_policy_read(struct lw_call *call, struct lw_realm_policy *policy);

/* The same for these workers. */
bool lw_realm_policy_of_all(struct lw_call *call, struct lw_names workers,
                            struct lw_realm_policy *policy);

/* Asks only this worker. */
bool lw_realm_policy_of(struct lw_call *call, const char *worker, struct lw_realm_policy *policy);

/* Asks these workers and waits only briefly. It never fails the call, and returns whether all
 * answered. */
bool lw_realm_policy_peek(const struct lw_call *call, struct lw_names workers,
                          struct lw_realm_policy *policy);

/* Returns NULL if the policy's workers lack that ledger. */
const struct lw_ledger_policy *lw_realm_policy_for(const struct lw_realm_policy *policy,
                                                   const struct lw_ledger *ledger);

/* Fails unless the policy lists the realm. With no realms at all, that is bad input. */
bool lw_realm_policy_require(struct lw_call *call, const struct lw_realm_policy *policy,
                             const char *realm);

/* Fails the call as a worker would refuse the realm, with that sentence. Returns false. */
bool lw_fail_unknown_realm(struct lw_call *call, const char *message);

/* One sentence for each difference from realms.yml, naming the CLI verb that resolves it. */
struct lw_names lw_realm_policy_differences(struct lw_arena *arena,
                                            const struct lw_realm_policy *policy);
