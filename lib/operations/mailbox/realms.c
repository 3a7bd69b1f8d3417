/* The realms that the mailbox knows, and what waits in each. */
#include "operations/mailbox/realms.h"

#include "base/suggest.h"
#include "game/contracts.h"
#include "operations/realms/policy.h"

static const RealmList *known_realms(const struct lw_call *call, bool *from_file)
{
    struct lw_realm_policy policy;
    const char *mailbox = lw_mailbox_contract.name;
    if (!lw_realm_policy_peek(call, (struct lw_names){&mailbox, 1}, &policy))
        return NULL;
    *from_file = policy.realms.count > 0;
    if (!*from_file)
        return lw_peek(call, "realms", LW_NEW(call->arena, ListRealms));
    RealmList *listed = LW_NEW(call->arena, RealmList);
    listed->realms = policy.realms.items;
    listed->n_realms = policy.realms.count;
    return listed;
}

const RealmList *lw_realms_known(const struct lw_call *call)
{
    bool from_file;
    return known_realms(call, &from_file);
}

bool lw_realm_check_delivery(struct lw_call *call, const char *realm, const char **doubt)
{
    bool from_file = false;
    const RealmList *known = *realm != '\0' ? known_realms(call, &from_file) : NULL;
    *doubt = lw_realm_doubt(call->arena, known, realm);
    if (known == NULL || *doubt == NULL)
        return true;
    if (from_file)
        return lw_fail_unknown_realm(
            call, lw_realms_unknown(call->arena, (struct lw_texts){known->realms, known->n_realms},
                                    realm));
    struct lw_suggestion near = {.unknown = realm};
    for (size_t i = 0; i < known->n_realms; i++)
        lw_suggest_offer(&near, known->realms[i]);
    return near.best == NULL ||
           lw_fail_unknown_realm(
               call,
               lw_text_format(call->arena,
                              "%s If it is a new realm, list the realms in " LW_REALMS_FILE ".",
                              *doubt));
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
