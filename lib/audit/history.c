/* What happened to one player, or to some of their items. */
#include "audit/history.h"

#include "audit/event.h"
#include "game/goods.h"

/* The goods that a story is about, and the deliveries and cases that they went into. */
struct focus {
    struct lw_arena arena;
    const char *text; /* Caseless. */
    bool is_serial;
    struct lw_map serials;
    struct lw_map ids;
};

const AuditEvent *history_share(struct lw_arena *arena, const AuditEvent *event, const char *player)
{
    if (lw_text_equal(event->subject, player))
        return event;
    struct lw_map players = {0};
    lw_map_put(arena, &players, player, player);
    return story_narrow(arena, event, &players);
}

static const char *serial_of(const Good *good)
{
    return lw_good_as_item(good) != NULL ? good->item->serial : "";
}

/* "diamond sword" finds DIAMOND_SWORD. */
static const char *searchable(struct lw_arena *arena, const char *text)
{
    char *key = lw_text_caseless(arena, text);
    for (char *at = key; (at = strchr(at, '_')) != NULL;)
        *at = ' ';
    return key;
}

static bool is_described(struct focus *focus, const Good *good)
{
    return strstr(searchable(&focus->arena, event_good_text(&focus->arena, good)), focus->text) !=
           NULL;
}

/* An item keeps its serial when it is renamed or enchanted, so the story follows that. */
static void note_serial(struct focus *focus, const Good *good)
{
    const char *serial = serial_of(good);
    if (serial[0] == '\0')
        return;
    bool is_exact = lw_text_equal(searchable(&focus->arena, serial), focus->text);
    if (is_exact && !focus->is_serial) {
        focus->is_serial = true;
        focus->serials = (struct lw_map){0};
    }
    if (is_exact || (!focus->is_serial && is_described(focus, good)))
        lw_map_put(&focus->arena, &focus->serials, serial, focus);
}

static bool is_in_focus(struct focus *focus, const Good *good)
{
    if (serial_of(good)[0] != '\0')
        return lw_map_get(&focus->serials, serial_of(good)) != NULL;
    return !focus->is_serial && is_described(focus, good);
}

static void note_ids(struct focus *focus, const AuditEvent *event, const Good *good,
                     const DeliveryStep *step)
{
    if (!is_in_focus(focus, good))
        return;
    if (step != NULL)
        lw_map_put(&focus->arena, &focus->ids, step->delivery_id, focus);
    for (size_t i = 0; step == NULL && i < event->n_case_ids; i++)
        lw_map_put(&focus->arena, &focus->ids, event->case_ids[i], focus);
}

static void note_goods(struct focus *focus, const AuditEvent *event, bool notes_ids)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        if (notes_ids)
            note_ids(focus, event, event->flows[i]->good, NULL);
        else
            note_serial(focus, event->flows[i]->good);
    }
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        for (size_t j = 0; j < step->n_goods; j++) {
            if (notes_ids)
                note_ids(focus, event, step->goods[j], step);
            else
                note_serial(focus, step->goods[j]);
        }
    }
}

static DeliveryStep *part_of_step(struct focus *focus, const DeliveryStep *step)
{
    DeliveryStep *part = lw_arena_copy(&focus->arena, step, sizeof(*step));
    part->n_goods = 0;
    for (size_t i = 0; i < step->n_goods; i++)
        if (is_in_focus(focus, step->goods[i]))
            LW_APPEND_COPY(&focus->arena, part->goods, part->n_goods, step->goods[i]);
    return part;
}

/* NULL if nothing in the event is about those goods. */
static const AuditEvent *part_of_event(struct focus *focus, const AuditEvent *event)
{
    AuditEvent *part = lw_arena_copy(&focus->arena, event, sizeof(*event));
    part->n_flows = part->n_delivery_steps = 0;
    for (size_t i = 0; i < event->n_flows; i++)
        if (is_in_focus(focus, event->flows[i]->good))
            LW_APPEND_COPY(&focus->arena, part->flows, part->n_flows, event->flows[i]);
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        if (lw_map_get(&focus->ids, event->delivery_steps[i]->delivery_id) != NULL)
            LW_APPEND_COPY(&focus->arena, part->delivery_steps, part->n_delivery_steps,
                           part_of_step(focus, event->delivery_steps[i]));
    bool has_case = false;
    for (size_t i = 0; i < event->n_case_ids; i++)
        has_case |= lw_map_get(&focus->ids, event->case_ids[i]) != NULL;
    if (part->n_flows == 0)
        part->n_sent = 0;
    return part->n_flows + part->n_delivery_steps > 0 || has_case ? part : NULL;
}

static void keep_item(const struct story *all, const char *item, struct story *story)
{
    struct focus focus = {0};
    focus.text = searchable(&focus.arena, lw_text_trim(&focus.arena, item));
    for (size_t i = 0; i < all->count; i++)
        note_goods(&focus, all->events[i], false);
    for (size_t i = 0; i < all->count; i++)
        note_goods(&focus, all->events[i], true);
    for (size_t i = 0; i < all->count; i++) {
        const AuditEvent *part = part_of_event(&focus, all->events[i]);
        if (part != NULL)
            story_add(story, part);
    }
    lw_arena_deinit(&focus.arena);
}

bool history_of_player(const struct audit_query *query, const char *item, struct story *story,
                       struct lw_error *error)
{
    struct story goods = {.limit = SIZE_MAX / 2};
    struct audit_log log = audit_log_open(query);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        event = history_share(&log.arena, event, query->player);
        if (item == NULL)
            story_add(story, event);
        else if (event->n_flows + event->n_delivery_steps + event->n_case_ids > 0)
            story_add(&goods, event);
    }
    if (item != NULL)
        keep_item(&goods, item, story);
    story_deinit(&goods);
    story_sort(story);
    return audit_log_close(&log, error);
}
