/* Turns a PLAYER argument into a query's player. */
#include "audit/event.h"
#include "audit/log.h"
#include "cli/ask.h"

/* The mailbox audits each name that it records, so an analyst needs no right to send commands. */
static bool find_name(struct cli_call *call, struct audit_query *query, const char *subject,
                      const char *spelling)
{
    const char *mailbox = "mailbox";
    struct lw_map subjects = {0};
    lw_map_put(call->arena, &subjects, subject, subject);
    struct audit_query names = {.file = query->file,
                                .will_read_again = true,
                                .workers = {&mailbox, 1},
                                .subjects = &subjects};
    struct lw_map owners = {0}; /* By the name as its player writes it. */
    struct audit_log log = audit_log_open(call, &names);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        const char *player = event_fact(event, "player");
        if (player != NULL && lw_text_equal(event->subject, subject) &&
            lw_text_equal(event->command, "record_name") &&
            !lw_text_equal(event->outcome, "outdated")) {
            const char *name = event_fact(event, "name");
            query->player = lw_text_copy(call->arena, player);
            if (name != NULL)
                lw_map_put(call->arena, &owners, name, query->player);
        }
    }
    if (!audit_log_close(&log))
        return false;
    /* With several spellings and no exact match, only the mailbox knows which are still in use. */
    if (owners.count > 1)
        query->player = lw_map_get(&owners, spelling);
    return true;
}

bool audit_query_player(struct cli_call *call, struct audit_query *query, const char *text)
{
    const char *name;
    if (!cli_player_parse(call, text, &query->player, &name) ||
        (name != NULL && !find_name(call, query, name, text)))
        return false;
    if (query->player != NULL)
        return true;
    if (query->file == NULL) /* The name may be older than the log. */
        return cli_player(call, text, &query->player);
    return cli_fail(call, "%s records no player called exactly '%s'. Give the player's UUID.",
                    query->file, text);
}
