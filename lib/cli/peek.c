/* Questions to the mailbox on the side of a verb. */
#include "cli/peek.h"

#include "cli/ask.h"
#include "cli/flags.h"
#include "cli/link.h"

static void set_flag(struct cli_call *call, const char *name, const char *value)
{
    struct cli_values *values = LW_ALLOC(call->arena, struct cli_values, 1);
    if (value != NULL)
        LW_APPEND(call->arena, values->items, values->count, value);
    lw_map_put(call->arena, &call->values, name, values);
}

/* It asks as a call of its own, which shares the link and has no flags, output or status. */
const void *cli_peek(struct cli_call *call, const char *subject, const void *body)
{
    cli_link(call);
    struct cli_call aside = *call;
    aside.out = aside.err = fopen("/dev/null", "we");
    if (aside.out == NULL)
        return NULL;
    aside.json = json_object();
    aside.values = (struct lw_map){0};
    for (const struct cli_flag *flag = cli_shared_flags; flag->name != NULL; flag++)
        set_flag(&aside, flag->name, NULL);
    set_flag(&aside, "--timeout", "3");
    struct cli_request request = {.worker = "mailbox",
                                  .subject = subject,
                                  .body = body,
                                  .request_id = cli_fresh_id(call->arena)};
    bool answered = cli_ask_all(&aside, &request, 1) && request.header->refusal == NULL;
    json_decref(aside.json);
    (void)fclose(aside.out);
    return answered ? request.result : NULL;
}
