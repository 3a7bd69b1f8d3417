/* Finds the player behind a name. */
#include "audit/event.h"
#include "audit/log.h"
#include "game/name.h"

/* The mailbox audits each name that it records, so an analyst needs no right to send commands. */
bool audit_find_player(struct lw_arena *arena, const struct audit_query *query, const char *name,
                       const char **player, struct lw_error *error)
{
    *player = NULL;
    const char *subject = lw_name_subject(arena, name);
    if (subject == NULL)
        return true;
    const char *mailbox = "mailbox";
    struct lw_map ids = {0};
    lw_map_put(arena, &ids, subject, subject);
    struct audit_query names = {.store = query->store,
                                .file = query->file,
                                .will_read_again = true,
                                .listener = query->listener,
                                .workers = {&mailbox, 1},
                                .ids = &ids};
    struct lw_map owners = {0}; /* By the name as its player writes it. */
    struct audit_log log = audit_log_open(&names);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        const char *owner = event_fact(event, "player");
        if (owner != NULL && lw_text_equal(event->subject, subject) &&
            lw_text_equal(event->command, "record_name") &&
            !lw_text_equal(event->outcome, "outdated")) {
            const char *spelling = event_fact(event, "name");
            *player = lw_text_copy(arena, owner);
            if (spelling != NULL)
                lw_map_put(arena, &owners, spelling, *player);
        }
    }
    if (!audit_log_close(&log, error))
        return false;
    /* With several spellings and no exact match, only the mailbox knows which are still in use. */
    if (owners.count > 1)
        *player = lw_map_get(&owners, name);
    return true;
}
