/* The realms that the mailbox knows, and what waits in each. */
#include "operations/mailbox/realms.h"

#include "base/suggest.h"

const RealmList *lw_realms_known(const struct lw_call *call)
{
    return lw_peek(call, "realms", LW_NEW(call->arena, ListRealms));
}

const char *lw_realm_doubt(struct lw_arena *arena, const RealmList *known, const char *realm)
{
    if (*realm == '\0' || known == NULL || known->partial)
        return NULL;
    for (size_t i = 0; i < known->n_realms; i++)
        if (lw_text_equal_any_case(known->realms[i], realm))
            return NULL;
    return lw_text_format(
        arena, "No player has joined a server of the realm '%s'%s", realm,
        lw_suggest_among(arena, realm, (const char *const *)known->realms, known->n_realms));
}

void lw_realms_count(struct lw_arena *arena, struct lw_map *backlogs,
                     const PendingDelivery *pending)
{
    const char *key = lw_text_lower(arena, pending->realm);
    struct realm_backlog *backlog = lw_map_get(backlogs, key);
    if (backlog == NULL) {
        backlog = LW_ALLOC(arena, struct realm_backlog, 1);
        *backlog = (struct realm_backlog){pending->realm, 0, pending->deposited_at_ms};
        lw_map_put(arena, backlogs, key, backlog);
    }
    backlog->count++;
}
