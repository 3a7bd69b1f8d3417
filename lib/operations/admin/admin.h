/* What the verbs that send the commands of admin.proto share. */
#pragma once

#include "cli/ask.h"
#include "decision/worker.h"

#define ADMIN_DRY_RUN_FLAG                                                          \
    {                                                                               \
        "--dry-run", NULL, "check it and say what would happen, but change nothing" \
    }

/* Whether --dry-run was given, which it also puts in the JSON. */
bool admin_dry_run(struct cli_call *call);

/* The value of --reason, or "". */
char *admin_reason(const struct cli_call *call);

/* NULL if there is none. */
const struct lw_worker *admin_worker(const char *name);

/* A ledger by its name in any letter case, and its worker. NULL if no worker has it. */
const struct lw_ledger *admin_ledger(const char *name, const struct lw_worker **worker);

/* The sentence for a name that is no ledger's. */
const char *admin_unknown_ledger(struct lw_arena *arena, const char *name);

/* The workers that have topics, since a network need not run all. None is a failure. */
bool admin_present_workers(struct cli_call *call, struct cli_values *workers);

/*
 * Such commands are safe to repeat by their own rules. The first sends each under the call's one
 * request id, and the second under a fresh one.
 * False is reported. A refusal fails the first, and is an answer like any other to the second.
 */
bool admin_ask(struct cli_call *call, struct cli_request *request);
bool admin_ask_all(struct cli_call *call, struct lw_arena *arena, struct cli_request *requests,
                   size_t count);

/* Reports the request's refusal, if it has one. */
bool admin_applied(struct cli_call *call, const struct cli_request *request);

/* Asks each of those partitions for its PartitionState. NULL is reported. */
struct cli_request *admin_partitions(struct cli_call *call, struct lw_arena *arena,
                                     const char *worker, struct cli_values subjects);

/* Paces the lines that show progress: true every few seconds. Start *next_ms at 0. */
bool admin_progress_due(int64_t *next_ms);
