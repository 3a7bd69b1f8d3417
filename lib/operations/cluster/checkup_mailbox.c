/* `doctor`'s look at the deliveries that wait. */
#include "base/clock.h"
#include "operations/cluster/checkup.h"
#include "operations/mailbox/realms.h"

enum {
    PAGES_MAX = 100, /* Of the oldest deliveries. */
    LONG_DAYS = 30,
};

static void report(struct checkup *checkup, const RealmList *known,
                   const struct realm_backlog *backlog, bool *fine)
{
    const char *doubt = lw_realm_doubt(checkup->arena, known, backlog->realm);
    int64_t days = (lw_clock_wall_ms() - backlog->oldest_ms) / (INT64_C(24) * 60 * 60 * 1000);
    if (doubt != NULL)
        checkup_report(
            checkup, CHECKUP_WARNING, "deliveries",
            "If the name is wrong, run `lootworks mailbox move --from REALM --to REALM`.",
            "%s Deliveries that wait there: %zu.", doubt, backlog->count);
    /* Players who never come back leave such deliveries in every network. */
    else if (days >= LONG_DAYS)
        checkup_report(checkup, CHECKUP_FINE, "deliveries", NULL,
                       "Deliveries that wait %s%s: %zu, the oldest for %d days. See `lootworks "
                       "mailbox waiting`.",
                       *backlog->realm != '\0' ? "in the realm " : "with no realm", backlog->realm,
                       backlog->count, (int)days);
    *fine &= doubt == NULL && days < LONG_DAYS;
}

void checkup_mailbox(struct checkup *checkup)
{
    struct lw_map backlogs = {0};
    ListPending *query = LW_NEW(checkup->arena, ListPending);
    int pages = 0;
    do {
        const PendingPage *page = lw_peek(checkup->call, "pending", query);
        if (page == NULL)
            return;
        for (size_t i = 0; i < page->n_deliveries; i++)
            lw_realms_count(checkup->arena, &backlogs, page->deliveries[i]);
        query->after = page->next;
    } while (*query->after != '\0' && ++pages < PAGES_MAX);

    const RealmList *known = backlogs.count > 0 ? lw_realms_known(checkup->call) : NULL;
    bool fine = *query->after == '\0';
    for (size_t i = 0; i < backlogs.count; i++)
        report(checkup, known, backlogs.entries[i].value, &fine);
    if (fine)
        checkup_report(checkup, CHECKUP_FINE, "deliveries", NULL,
                       "None waits in an unknown realm, or for more than %d days.", LONG_DAYS);
}
