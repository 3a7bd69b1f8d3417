/* Where each delivery, case and item of a trace stands. */
#include "audit/standing.h"

#include "audit/event.h"
#include "base/json.h"
#include "base/times.h"
#include "game/goods.h"

static void stand(struct standings *all, struct lw_map *map, const char *id, struct standing now)
{
    lw_map_put(all->arena, map, id, lw_arena_copy(all->arena, &now, sizeof(now)));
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

static void note_steps(struct standings *all, const AuditEvent *event, const char *serial)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        if (step->kind != DELIVERY_STEP_KIND_IGNORED)
            stand(all, &all->deliveries, step->delivery_id,
                  (struct standing){event_step_name(step->kind),
                                    step_phrase(all->arena, event, step), event});
        for (size_t j = 0; j < step->n_goods; j++)
            if (lw_good_as_item(step->goods[j]) &&
                lw_text_equal(step->goods[j]->item->serial, serial))
                stand(all, &all->items, serial,
                      (struct standing){
                          "deposited",
                          lw_text_format(all->arena, "went into %s", step->delivery_id), event});
    }
}

static void note_item(struct standings *all, const AuditEvent *event, const char *serial)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        const Item *item = lw_good_as_item(event->flows[i]->good);
        if (item == NULL || !lw_text_equal(item->serial, serial))
            continue;
        const char *state = event_flow_name(event->flows[i]->kind);
        const char *phrase = lw_text_format(
            all->arena, "was %s by %s %s%s%s",
            event->flows[i]->kind == FLOW_KIND_DELIVERED ? "sent to the mailbox" : state,
            event->worker, event->command, event->outcome[0] != '\0' ? ": " : "", event->outcome);
        stand(all, &all->items, serial, (struct standing){state, phrase, event});
    }
}

static void note_cases(struct standings *all, const AuditEvent *event)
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
        stand(all, &all->cases, event->case_ids[i], now);
    /* A delivery that is given again in part closes its own case, and opens one for the rest. */
    if (event->n_case_ids == 2 && event_fact(event, "save") != NULL)
        stand(all, &all->cases, event->case_ids[0],
              (struct standing){"closed", "was settled with no operator", event});
}

struct standings standings_of(struct lw_arena *arena, const struct story *story, const char *serial)
{
    struct standings all = {.arena = arena};
    for (size_t i = 0; i < story->count; i++) {
        note_item(&all, story->events[i], serial);
        note_steps(&all, story->events[i], serial);
        note_cases(&all, story->events[i]);
    }
    return all;
}

json_t *standings_json(struct lw_arena *arena, const struct lw_map *map)
{
    json_t *list = json_array();
    for (size_t i = 0; i < map->count; i++) {
        const struct standing *now = map->entries[i].value;
        json_array_append_new(
            list, json_pack("{s:o, s:s, s:o, s:s}", "id", lw_json_string(map->entries[i].key),
                            "state", now->state, "detail", lw_json_string(now->phrase), "since",
                            times_iso(arena, now->event->decided_at_ms)));
    }
    return list;
}
