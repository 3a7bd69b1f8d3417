/* What the support desk's verbs share. */
#include "operations/support/desk.h"

#include "cli/show/times.h"

/* With an id of its own, and with nothing put in the JSON unless it is refused. */
static bool ask_aside(struct cli_call *call, struct cli_request *request, const char *expected)
{
    request->request_id = cli_fresh_id(call->arena);
    if (!cli_ask_all(call, request, 1))
        return false;
    const Refusal *refusal = request->header->refusal;
    if (refusal == NULL || lw_text_equal(refusal->code, expected))
        return true;
    cli_put(call, "refusal", desk_json(refusal));
    return cli_fail(call, "Refused (%s): %s", refusal->code, refusal->message);
}

const void *desk_query(struct cli_call *call, const char *subject, const void *body)
{
    struct cli_request request = {.worker = "mailbox", .subject = subject, .body = body};
    return ask_aside(call, &request, "") ? request.result : NULL;
}

bool desk_change(struct cli_call *call, struct cli_request *request)
{
    bool dry_run = cli_has(call, "--dry-run");
    cli_put(call, "dry_run", json_boolean(dry_run));
    return dry_run ? ask_aside(call, request, "DRY_RUN") : cli_ask(call, request);
}

json_t *desk_json(const void *message)
{
    return lw_json_from_message(message, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES);
}

const char *desk_time(struct lw_arena *arena, int64_t ms)
{
    return times_format(arena, "%Y-%m-%d %H:%M:%S", ms);
}
