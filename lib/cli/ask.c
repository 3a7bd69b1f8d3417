/* Shows what a worker answered to a verb's request. */
#include "cli/ask.h"

void cli_report_change(struct cli_call *call)
{
    const struct lw_call *op = call->op;
    cli_put(call, "dry_run", json_boolean(op->dry_run));
    if (op->used_request_id)
        cli_put(call, "request_id", lw_json_string(op->request_id));
    if (op->dry_run && call->status == 0)
        cli_print(call, "This was a dry run, so nothing has changed.\n");
    else if (op->used_request_id && !op->dry_run)
        cli_print(call, "Request id: %s\n", op->request_id);
}

const char *cli_have(const struct cli_call *call)
{
    return call->op->dry_run ? "would have" : "has";
}

static bool end_with_success(struct cli_call *call)
{
    call->op->failure = (struct lw_failure){0};
    call->ended = true;
    return false;
}

bool cli_answered(struct cli_call *call, bool succeeded, const struct lw_request *request)
{
    const ResultHeader *header = request->header;
    if (request->request_id != NULL || call->op->used_request_id)
        cli_put(call, "request_id",
                lw_json_string(request->request_id != NULL ? request->request_id
                                                           : call->op->request_id));
    if (header == NULL)
        return false;
    cli_put(call, "repeated", json_boolean(header->repeated));
    if (lw_was_settled(request)) {
        cli_put(call, lw_text_lower(call->arena, header->refusal->code), json_true());
        cli_print(call, "%s\n", header->refusal->message);
        return end_with_success(call);
    }
    if (header->repeated)
        cli_note(call, "Request %s was decided before. This is its first result; nothing changed.",
                 header->request_id);
    if (succeeded && header->dry_run && request->result == NULL && !request->waiting) {
        cli_print(call, "The %s worker would apply this.\n", request->worker);
        return end_with_success(call);
    }
    return succeeded;
}

bool cli_ask(struct cli_call *call, struct lw_request *request)
{
    return cli_answered(call, lw_ask(call->op, request), request);
}

bool cli_ask_about_player(struct cli_call *call, struct lw_request *request)
{
    return cli_answered(call, lw_ask_about(call->op, cli_text(call, "PLAYER"), request), request);
}

bool cli_grant(struct cli_call *call, const char *player, struct lw_request *request, bool *waits)
{
    bool granted = lw_grant(call->op, player, request);
    *waits = request->waiting;
    cli_put(call, "waiting", json_boolean(*waits));
    if (!cli_answered(call, granted, request))
        return false;
    if (*waits && request->header->repeated)
        cli_print(call,
                  "The mailbox took this grant for '%s' when it first came. `lootworks trace` "
                  "shows what became of it.\n",
                  player);
    else if (*waits)
        cli_print(call, "No player had joined as '%s'. The first who does %s this grant.\n", player,
                  call->op->dry_run ? "would get" : "gets");
    return true;
}
