/* Turns a PLAYER argument into a query's player. */
#include "cli/ask.h"
#include "cli/audit/event.h"
#include "cli/audit/log.h"

/* The mailbox audits each name that it records, so an analyst needs no right to send commands. */
static bool find_name(struct cli_call *call, struct audit_query *query, const char *subject)
{
    const char *mailbox = "mailbox";
    struct lw_map subjects = {0};
    lw_map_put(call->arena, &subjects, subject, subject);
    struct audit_query names = {.file = query->file,
                                .will_read_again = true,
                                .workers = {&mailbox, 1},
                                .subjects = &subjects};
    struct audit_log log = audit_log_open(call, &names);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        const char *player = event_fact(event, "player");
        if (player != NULL && lw_text_equal(event->subject, subject) &&
            lw_text_equal(event->command, "record_name") &&
            !lw_text_equal(event->outcome, "outdated"))
            query->player = lw_text_copy(call->arena, player);
    }
    return audit_log_close(&log);
}

bool audit_query_player(struct cli_call *call, struct audit_query *query, const char *text)
{
    const char *name;
    if (!cli_player_parse(call, text, &query->player, &name) ||
        (name != NULL && !find_name(call, query, name)))
        return false;
    if (query->player != NULL)
        return true;
    if (query->file == NULL) /* The name may be older than the log. */
        return cli_player(call, text, &query->player);
    return cli_fail(call, "%s records no player called '%s'. Give the player's UUID.", query->file,
                    text);
}
