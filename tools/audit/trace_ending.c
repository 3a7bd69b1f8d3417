/* The answer that a trace comes to. */
#include <stdlib.h>

#include "audit/event.h"
#include "base/times.h"
#include "cli/realms.h"
#include "game/goods.h"
#include "tools/audit/story.h"

enum {
    EXPLAINED_MAX = 20
};

struct standing {
    const char *state;
    const char *phrase;
    const AuditEvent *event;
};

struct ending {
    struct lw_arena *arena;
    struct lw_map items;
    struct lw_map deliveries;
    struct lw_map cases;
};

static void stand(struct ending *ending, struct lw_map *map, const char *id, struct standing now)
{
    lw_map_put(ending->arena, map, id, lw_arena_copy(ending->arena, &now, sizeof(now)));
}

static const char *step_phrase(struct lw_arena *arena, const AuditEvent *event,
                               const DeliveryStep *step)
{
    switch (step->kind) {
    case DELIVERY_STEP_KIND_CONFIRMED:
        if (event_fact(event, "resolution") != NULL)
            return lw_text_format(arena, "was found received by %s", event->actor);
        if (event_fact(event, "save") != NULL)
            return lw_text_format(arena, "was given by server %s, as the player's save showed",
                                  step->server_id);
        return lw_text_format(arena, "was given and confirmed by server %s", step->server_id);
    case DELIVERY_STEP_KIND_HANDED_OVER:
        return lw_text_format(arena, "is with server %s, and not confirmed", step->server_id);
    case DELIVERY_STEP_KIND_IN_DOUBT:
        if (lw_text_equal(event->outcome, "awaits_save"))
            return "is in doubt until the player next joins, when the save settles it";
        return lw_text_format(arena, "is in doubt, as case %s", step->case_id);
    case DELIVERY_STEP_KIND_DISCARDED:
        return lw_text_format(arena, "was discarded by %s", event->actor);
    default:
        return lw_text_format(arena, "waits for the player to join%s%s",
                              step->realm[0] != '\0' ? " the realm " : "", step->realm);
    }
}

static void note_steps(struct ending *ending, const AuditEvent *event, const char *serial)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        if (step->kind != DELIVERY_STEP_KIND_IGNORED)
            stand(ending, &ending->deliveries, step->delivery_id,
                  (struct standing){event_step_name(step->kind),
                                    step_phrase(ending->arena, event, step), event});
        for (size_t j = 0; j < step->n_goods; j++)
            if (lw_good_as_item(step->goods[j]) &&
                lw_text_equal(step->goods[j]->item->serial, serial))
                stand(ending, &ending->items, serial,
                      (struct standing){
                          "deposited",
                          lw_text_format(ending->arena, "went into %s", step->delivery_id), event});
    }
}

static void note_item(struct ending *ending, const AuditEvent *event, const char *serial)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        const Item *item = lw_good_as_item(event->flows[i]->good);
        if (item == NULL || !lw_text_equal(item->serial, serial))
            continue;
        const char *state = event_flow_name(event->flows[i]->kind);
        const char *phrase = lw_text_format(
            ending->arena, "was %s by %s %s%s%s",
            event->flows[i]->kind == FLOW_KIND_DELIVERED ? "sent to the mailbox" : state,
            event->worker, event->command, event->outcome[0] != '\0' ? ": " : "", event->outcome);
        stand(ending, &ending->items, serial, (struct standing){state, phrase, event});
    }
}

static void note_cases(struct ending *ending, const AuditEvent *event)
{
    struct standing now = {"open", "is open", event};
    if (lw_text_equal(event->outcome, "case_closed"))
        now = (struct standing){"closed", "was closed", event};
    else if (lw_text_equal(event->outcome, "doubt_settled"))
        now = (struct standing){"closed", "was settled with no operator", event};
    else if (lw_text_equal(event->outcome, "awaits_save"))
        now = (struct standing){
            "awaits_save", "waits for the player's next join, when the save settles it", event};
    for (size_t i = 0; i < event->n_case_ids; i++)
        stand(ending, &ending->cases, event->case_ids[i], now);
    /* A delivery that is given again in part closes its own case, and opens one for the rest. */
    if (event->n_case_ids == 2 && event_fact(event, "save") != NULL)
        stand(ending, &ending->cases, event->case_ids[0],
              (struct standing){"closed", "was settled with no operator", event});
}

static void show(struct cli_call *call, const char *key, const char *noun, const struct lw_map *map)
{
    json_t *list = json_array();
    cli_put(call, key, list);
    for (size_t i = 0; i < map->count; i++) {
        const struct standing *now = map->entries[i].value;
        int64_t at_ms = now->event->decided_at_ms;
        cli_print(call, "%s%s %s (%s).\n", noun, map->entries[i].key, now->phrase,
                  times_format(call->arena, "%Y-%m-%d %H:%M:%S UTC", at_ms));
        json_array_append_new(list, json_pack("{s:o, s:s, s:o, s:s}", "id",
                                              lw_json_string(map->entries[i].key), "state",
                                              now->state, "detail", lw_json_string(now->phrase),
                                              "since", times_iso(call->arena, at_ms)));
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
    struct ending ending = {.arena = call->arena};
    for (size_t i = 0; i < story->count; i++) {
        note_item(&ending, story->events[i], id);
        note_steps(&ending, story->events[i], id);
        note_cases(&ending, story->events[i]);
    }
    if (!cli_has(call, "--file"))
        explain_waits(call, &ending.deliveries);
    if (ending.items.count + ending.deliveries.count + ending.cases.count > 0)
        cli_print(call, "\n");
    show(call, "deliveries", "", &ending.deliveries);
    show(call, "cases", "Case ", &ending.cases);
    show(call, "items", "Item ", &ending.items);
}
