/* Finds a session's workers and ledgers, and talks to all of a worker's partitions. */
#pragma once

#include "operations/ask.h"
#include "proto/admin.h"

/* The subject for a change that the first partition passes on to all. */
#define LW_FIRST_PARTITION "$p0"

/* The named workers, each once and in the session's order. With no names, every worker. */
bool lw_workers_chosen(struct lw_call *call, struct lw_names names, struct lw_names *workers);

/* The workers that have topics, since a network need not run all. Fails if there is none. */
bool lw_workers_present(struct lw_call *call, struct lw_names *workers);

/* As lw_ask_all, but a request to a worker that has no topics gets no answer and no failure. */
bool lw_ask_present(struct lw_call *call, struct lw_request *requests, size_t count);

/* A ledger by its name in any letter case, and its worker. NULL if no worker has it. */
const struct lw_ledger *lw_ledger_find(const struct lw_session *session, const char *name,
                                       const struct lw_worker **worker);

/* The first ledger that realms.yml lists under this name, such as "skills", and its worker. */
const struct lw_ledger *lw_separable_find(const struct lw_session *session, const char *name,
                                          const struct lw_worker **worker);

/* The message for a name that is no ledger's. */
const char *lw_ledger_unknown(const struct lw_session *session, struct lw_arena *arena,
                              const char *name);

/* Reads "coins" or "keys:vote". */
bool lw_ledger_part_parse(struct lw_call *call, const char *text, LedgerPart **part,
                          const struct lw_worker **worker);
const char *lw_ledger_part_text(struct lw_arena *arena, const LedgerPart *part);

/*
 * Sends a command that is safe to repeat by its own rule, under the call's request id with no
 * number added. Fails if it is refused.
 */
bool lw_apply(struct lw_call *call, struct lw_request *request);

/* Sends the body to every partition of the one worker that takes it. Fails if any refuses. */
bool lw_tell_partitions(struct lw_call *call, const void *body);

/* The state of each of these partitions, in `arena`. NULL on failure. */
const PartitionState **lw_partition_states(struct lw_call *call, struct lw_arena *arena,
                                           const char *worker, struct lw_names subjects);

/*
 * Waits until the sweep after a season or a realm change has reached every subject, and sets how
 * many it changed. The first partition must have answered that command.
 */
bool lw_await_sweep(struct lw_call *call, const char *worker, uint64_t *swept);

/* A handle for Kafka's admin requests, which the caller destroys. NULL on failure. */
struct rd_kafka_s *lw_call_kafka(struct lw_call *call);
