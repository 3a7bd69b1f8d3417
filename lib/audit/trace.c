/*
 * A trail runs along the ids that events share:
 *
 *     request --fact "opening"--> its end --sent--> deposit --delivery--> hand-over, confirmation
 *                                                                  `--case--> resolution
 *
 * Each pass asks the log for the ids found so far, until a pass finds no new one.
 */
#include "audit/trace.h"

#include "audit/event.h"
#include "game/goods.h"
#include "game/player.h"

struct trail {
    struct lw_arena *arena;
    struct lw_arena *scratch;
    const char *id;
    struct lw_map commands; /* Between workers. */
    struct lw_map deliveries;
    struct lw_map cases;
    struct lw_map links; /* Within one subject: see link_of. */
    size_t found;        /* Entries in those four maps. */
    struct lw_map ids;   /* The ids in them, to query the log for. */
};

static bool has(const struct lw_map *ids, const char *id)
{
    return lw_map_get(ids, id) != NULL;
}

static void add(struct trail *trail, struct lw_map *ids, const char *id)
{
    if (id[0] == '\0' || has(ids, id))
        return;
    lw_map_put(trail->arena, ids, id, trail);
    lw_map_put(trail->arena, &trail->ids, id, trail);
    trail->found++;
}

/* Request ids are unique only within a subject. */
static const char *link_of(struct trail *trail, const AuditEvent *event, const char *id)
{
    return lw_text_format(trail->scratch, "%s\n%s", event->subject, id);
}

static bool has_serial(const struct trail *trail, const Good *good)
{
    return lw_good_as_item(good) != NULL && lw_text_equal(good->item->serial, trail->id);
}

static bool is_wholly_on_trail(struct trail *trail, const AuditEvent *event)
{
    if (lw_text_equal(event->request_id, trail->id) || lw_text_equal(event->order_id, trail->id) ||
        (lw_text_equal(event->subject, trail->id) && lw_text_equal(event->worker, "boss")))
        return true;
    for (size_t i = 0; i < event->n_case_ids; i++)
        if (has(&trail->cases, event->case_ids[i]))
            return true;
    for (size_t i = 0; i < event->n_facts; i++) {
        const Fact *fact = event->facts[i];
        if (event_fact_is_link(event, fact) &&
            (lw_text_equal(fact->value, trail->id) ||
             has(&trail->links, link_of(trail, event, fact->value))))
            return true;
    }
    if (event->origin[0] != '\0')
        return has(&trail->commands, event->request_id);
    return event->request_id[0] != '\0' &&
           has(&trail->links, link_of(trail, event, event->request_id));
}

/* The subjects to whom the event gives the item, or sends a command that is on the trail. */
static struct lw_map recipients_on_trail(struct trail *trail, const AuditEvent *event)
{
    struct lw_map recipients = {0};
    for (size_t i = 0; i < event->n_flows; i++) {
        const Flow *flow = event->flows[i];
        if (has_serial(trail, flow->good) && flow->kind != FLOW_KIND_CREATED)
            lw_map_put(trail->scratch, &recipients,
                       flow->player[0] != '\0' ? flow->player : event->subject, trail);
    }
    for (size_t i = 0; i < event->n_sent; i++)
        if (has(&trail->commands, event->sent[i]->request_id))
            lw_map_put(trail->scratch, &recipients, event->sent[i]->subject, trail);
    return recipients;
}

static bool is_step_on_trail(const struct trail *trail, const DeliveryStep *step)
{
    for (size_t i = 0; i < step->n_goods; i++)
        if (has_serial(trail, step->goods[i]))
            return true;
    return has(&trail->deliveries, step->delivery_id) || has(&trail->cases, step->case_id);
}

/* One claim hands over all that is pending, which has nothing else in common. */
static const AuditEvent *steps_on_trail(struct trail *trail, const AuditEvent *event)
{
    AuditEvent *part = NULL;
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        if (!is_step_on_trail(trail, event->delivery_steps[i]))
            continue;
        if (part == NULL) {
            part = lw_arena_copy(trail->scratch, event, sizeof(*event));
            part->n_delivery_steps = part->n_sent = 0;
        }
        LW_APPEND_COPY(trail->scratch, part->delivery_steps, part->n_delivery_steps,
                       event->delivery_steps[i]);
    }
    return part;
}

/* NULL if none of it is. */
static const AuditEvent *part_on_trail(struct trail *trail, const AuditEvent *event)
{
    if (is_wholly_on_trail(trail, event))
        return event;
    struct lw_map recipients = recipients_on_trail(trail, event);
    if (has(&recipients, event->subject) && lw_player_is_id(event->subject))
        return event;
    /* One payout serves many players, and the others' loot is not this trail's. */
    if (recipients.count > 0)
        return story_narrow(trail->scratch, event, &recipients);
    return steps_on_trail(trail, event);
}

static void add_link(struct trail *trail, const AuditEvent *event, const char *id)
{
    if (lw_map_get(&trail->links, link_of(trail, event, id)) != NULL)
        return;
    lw_map_put(trail->arena, &trail->links, link_of(trail, event, id), trail);
    lw_map_put(trail->arena, &trail->ids, id, trail);
    trail->found++;
}

static void extend(struct trail *trail, const AuditEvent *event)
{
    if (event->origin[0] != '\0')
        add(trail, &trail->commands, event->request_id);
    else if (event->request_id[0] != '\0' && event->n_delivery_steps == 0)
        add_link(trail, event, event->request_id);
    for (size_t i = 0; i < event->n_facts; i++)
        if (event_fact_is_link(event, event->facts[i]))
            add_link(trail, event, event->facts[i]->value);
    for (size_t i = 0; i < event->n_sent; i++)
        add(trail, &trail->commands, event->sent[i]->request_id);
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        add(trail, &trail->deliveries, event->delivery_steps[i]->delivery_id);
    for (size_t i = 0; i < event->n_case_ids; i++)
        add(trail, &trail->cases, event->case_ids[i]);
}

static bool read_once(const struct audit_query *query, struct trail *trail, struct story *story,
                      struct lw_error *error)
{
    story_deinit(story);
    struct audit_log log = audit_log_open(query);
    trail->scratch = &log.arena;
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        const AuditEvent *part = part_on_trail(trail, event);
        if (part != NULL) {
            extend(trail, part);
            story_add(story, part);
        }
    }
    trail->scratch = NULL;
    return audit_log_close(&log, error);
}

bool trace_follow(const struct audit_query *query, const char *id, struct story *story,
                  struct lw_error *error)
{
    struct lw_arena arena = {0};
    struct trail trail = {.arena = &arena, .id = id};
    add(&trail, &trail.commands, id);
    add(&trail, &trail.deliveries, id);
    add(&trail, &trail.cases, id);
    struct audit_query pass = *query;
    pass.realm = pass.actor = pass.crate = NULL;
    pass.will_read_again = true;
    pass.ids = &trail.ids;
    bool read = true;
    for (size_t found = 0; read && found != trail.found;) {
        found = trail.found;
        read = read_once(&pass, &trail, story, error);
        pass.is_repeat = pass.skips_refresh = true;
    }
    lw_arena_deinit(&arena);
    story_sort(story);
    return read;
}
