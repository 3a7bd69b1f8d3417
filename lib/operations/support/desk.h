/* What the support desk's verbs share. */
#pragma once

#include "cli/ask.h"
#include "proto/mailbox.h"

/* In place of the shared --reason, which is optional. */
#define DESK_CHANGE_FLAGS                                              \
    {                                                                  \
        "--reason", "TEXT", "why, for the audit log", .required = true \
    }

/* The body of the mailbox's answer to a query. NULL is reported. */
const void *desk_query(struct cli_call *call, const char *subject, const void *body);

/* cli_ask, but under --dry-run the refusal DRY_RUN is a success, and --request-id stays unused. */
bool desk_change(struct cli_call *call, struct cli_request *request);

/* The message as --json shows it. The caller owns the reference. */
json_t *desk_json(const void *message);

const char *desk_time(struct lw_arena *arena, int64_t ms);
