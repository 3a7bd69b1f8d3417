/*
 * The log has an item's full data in two places: where it was staked, and where it was deposited.
 */
#include "operations/mailbox/recorded.h"

#include "audit/event.h"
#include "game/goods.h"
#include "game/player.h"

#define DELIVERY_PREFIX "delivery:"

struct search {
    struct lw_arena *arena;
    struct lw_call *call;
    const char *id;
    const AuditEvent *best; /* A copy. */
    const Item *item;       /* In it, if the id is a serial. */
    bool ambiguous;
};

/* The event's goods as the record numbers them. */
static Good **goods_of(struct lw_arena *arena, const AuditEvent *event, size_t *count)
{
    if (event->n_delivery_steps > 0) {
        *count = event->delivery_steps[0]->n_goods;
        return event->delivery_steps[0]->goods;
    }
    Good **goods = NULL;
    *count = 0;
    for (size_t i = 0; i < event->n_flows; i++)
        if (event->flows[i]->kind == FLOW_KIND_STAKED)
            LW_APPEND(arena, goods, *count, event->flows[i]->good);
    return goods;
}

static const Item *item_with_serial(struct lw_arena *arena, const AuditEvent *event,
                                    const char *serial)
{
    size_t count;
    Good **goods = goods_of(arena, event, &count);
    for (size_t i = 0; i < count; i++)
        if (lw_good_as_item(goods[i]) != NULL && lw_text_equal(goods[i]->item->serial, serial))
            return goods[i]->item;
    return NULL;
}

static bool is_named(struct lw_arena *arena, const AuditEvent *event, const char *id)
{
    size_t count;
    goods_of(arena, event, &count);
    return count > 0 && (lw_text_equal(event->request_id, id) ||
                         (event->n_delivery_steps > 0 &&
                          lw_text_equal(event->delivery_steps[0]->delivery_id, id)));
}

/* A stake that comes back is deposited no earlier than it was decided. */
static bool is_later(const struct search *search, const AuditEvent *event, const Item *item)
{
    if (item->revision != search->item->revision)
        return item->revision > search->item->revision;
    if (event->decided_at_ms != search->best->decided_at_ms)
        return event->decided_at_ms > search->best->decided_at_ms;
    return event->n_delivery_steps > 0;
}

static void consider(struct search *search, struct lw_arena *scratch, const AuditEvent *event)
{
    struct lw_arena *arena = search->arena;
    if (is_named(scratch, event, search->id)) {
        search->ambiguous |= search->best != NULL;
        if (search->best == NULL)
            search->best = lw_message_clone(arena, event);
        return;
    }
    const Item *item = item_with_serial(scratch, event, search->id);
    if (item == NULL || lw_text_equal(event->command, "reissue"))
        return;
    search->ambiguous |= search->best != NULL && search->item == NULL;
    if (search->best == NULL || (search->item != NULL && is_later(search, event, item))) {
        search->best = lw_message_clone(arena, event);
        search->item = item_with_serial(arena, search->best, search->id);
    }
}

/* Whether the decision that took the item also gave it back, changed or not, or made it a case. */
static bool came_back(const AuditEvent *event, const Item *item)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        const Flow *flow = event->flows[i];
        const Item *other = lw_good_as_item(flow->good);
        if ((flow->kind == FLOW_KIND_DELIVERED || flow->kind == FLOW_KIND_IMPOUNDED) &&
            other != NULL && lw_text_equal(other->material, item->material) &&
            lw_text_equal(other->custom_item_id, item->custom_item_id) &&
            lw_text_equal(other->serial, item->serial))
            return true;
    }
    return false;
}

static bool take_items(const struct search *search, struct recorded *found)
{
    struct lw_arena *arena = search->arena;
    const AuditEvent *event = search->best;
    const DeliveryStep *step = event->n_delivery_steps > 0 ? event->delivery_steps[0] : NULL;
    Reissue *reissue = LW_NEW(arena, Reissue);
    reissue->record = step != NULL
                          ? step->delivery_id
                          : lw_text_format(arena, "%s:%s", event->worker, event->request_id);
    *found = (struct recorded){event->subject, step != NULL ? step->realm : event->realm,
                               event->decided_at_ms, reissue};
    size_t count;
    Good **goods = goods_of(arena, event, &count);
    for (size_t i = 0; i < count; i++) {
        const Item *item = lw_good_as_item(goods[i]);
        if (item == NULL || (search->item != NULL && item != search->item) ||
            came_back(event, item))
            continue;
        RecordedItem *recorded = LW_NEW(arena, RecordedItem);
        recorded->position = (uint32_t)i + 1;
        recorded->item = (Item *)item;
        LW_APPEND(arena, reissue->items, reissue->n_items, recorded);
    }
    return reissue->n_items > 0 ||
           lw_fail(search->call, LW_FAIL_REFUSED,
                   "%s has no item to restore%s. `lootworks trace` shows more.", reissue->record,
                   step != NULL ? "" : ": its items came back, or are in a case");
}

/* A delivery's id names its player, so one partition of one topic is enough. */
static void narrow(struct lw_arena *arena, struct audit_query *query, const char *id)
{
    size_t count;
    char **parts = lw_text_split(arena, id, ':', &count);
    if (!lw_text_starts_with(id, DELIVERY_PREFIX) || count != 3 || !lw_player_is_id(parts[1]))
        return;
    query->player = parts[1];
    LW_APPEND(arena, query->workers.items, query->workers.count, "mailbox");
}

bool recorded_find(struct lw_call *call, struct audit_query query, const char *id,
                   struct recorded *found)
{
    struct lw_arena *arena = call->arena;
    query.store = call->session->audit;
    if (*id == '\0')
        return lw_fail(call, LW_FAIL_BAD_INPUT, "The ID is empty.");
    narrow(arena, &query, id);
    struct lw_map ids = {0};
    lw_map_put(arena, &ids, id, id);
    query.ids = &ids;
    struct search search = {.arena = arena, .call = call, .id = id};
    struct audit_log log = audit_log_open(&query);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        consider(&search, &log.arena, event);
    if (!lw_audit_close(call, &log))
        return false;

    if (search.best == NULL)
        return lw_fail(call, LW_FAIL_NOT_FOUND,
                       "The audit log has no delivery, stake or item's serial with the id '%s'. "
                       "`lootworks player history PLAYER` shows what it has.",
                       id);
    if (search.ambiguous)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "Several records have the id '%s'. Add --player, or name a delivery.", id);
    if (lw_text_equal(search.best->command, "reissue"))
        return lw_fail(call, LW_FAIL_REFUSED,
                       "'%s' is a reissue itself, and an item is restored only once.", id);
    return take_items(&search, found);
}
