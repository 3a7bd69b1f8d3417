/* Prints a trace's conclusion: where its deliveries, cases and item are now. */
#include <stdlib.h>

#include "audit/standing.h"
#include "base/times.h"
#include "cli/realms.h"
#include "tools/audit/story.h"

enum {
    EXPLAINED_MAX = 20
};

static void show(struct cli_call *call, const char *key, const char *noun, const struct lw_map *map)
{
    cli_put(call, key, standings_json(call->arena, map));
    for (size_t i = 0; i < map->count; i++) {
        const struct standing *now = map->entries[i].value;
        int64_t at_ms = now->event->decided_at_ms;
        cli_print(call, "%s%s %s (%s).\n", noun, map->entries[i].key, now->phrase,
                  times_format(call->arena, "%Y-%m-%d %H:%M:%S UTC", at_ms));
    }
}

/* NULL unless the mailbox says that the delivery is pending. */
static const char *why_it_waits(struct cli_call *call, const char *player, const char *id)
{
    struct lw_arena *arena = call->arena;
    const char *colon = strrchr(id, ':');
    unsigned long long number = colon != NULL ? strtoull(colon + 1, NULL, 10) : 0;
    ListMailbox *query = LW_NEW(arena, ListMailbox);
    query->limit = 1;
    if (number > 1)
        query->after = lw_text_format(arena, "delivery:%s:%llu", player, number - 1);
    const MailboxPage *page = lw_peek(call->op, player, query);
    const Delivery *delivery = page != NULL && page->n_deliveries > 0 ? page->deliveries[0] : NULL;
    if (delivery == NULL || !lw_text_equal(delivery->delivery_id, id) ||
        delivery->state != DELIVERY_STATE_PENDING)
        return NULL;

    const char *realm = delivery->realm;
    bool goes_anywhere = *realm == '\0' && !delivery->stays_in_realm;
    if (*page->server_id != '\0' && (goes_anywhere || lw_text_equal_any_case(realm, page->realm)))
        return lw_text_format(arena, "waits for server %s to confirm earlier deliveries",
                              page->server_id);
    const char *wanted = goes_anywhere    ? "any server"
                         : *realm == '\0' ? "a server with no realm"
                                          : lw_text_format(arena, "the realm %s", realm);
    const char *whereabouts =
        *page->server_id == '\0'
            ? "The player is on no server"
            : lw_text_format(arena, "The player is on %s, %s%s", page->server_id,
                             *page->realm != '\0' ? "in the realm " : "which has no realm",
                             page->realm);
    const char *doubt =
        lw_realm_doubt(arena, *realm != '\0' ? lw_realms_known(call->op) : NULL, realm);
    return lw_text_format(arena, "waits for the player to join %s. %s%s%s", wanted,
                          doubt != NULL ? doubt : "", doubt != NULL ? " " : "", whereabouts);
}

/* The log does not say where the player is now, so the mailbox is asked about the first few. */
static void explain_waits(struct cli_call *call, const struct lw_map *deliveries)
{
    for (size_t i = 0, asked = 0; i < deliveries->count && asked < EXPLAINED_MAX; i++) {
        struct standing *now = deliveries->entries[i].value;
        if (!lw_text_starts_with(now->phrase, "waits for the player"))
            continue;
        asked++;
        const char *why = why_it_waits(call, now->event->subject, deliveries->entries[i].key);
        if (why == NULL)
            return;
        now->phrase = why;
    }
}

void trace_conclude(struct cli_call *call, const struct story *story, const char *id)
{
    struct standings ending = standings_of(call->arena, story, id);
    if (!cli_has(call, "--file"))
        explain_waits(call, &ending.deliveries);
    if (ending.items.count + ending.deliveries.count + ending.cases.count > 0)
        cli_print(call, "\n");
    show(call, "deliveries", "", &ending.deliveries);
    show(call, "cases", "Case ", &ending.cases);
    show(call, "items", "Item ", &ending.items);
}
