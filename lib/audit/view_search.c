/* The one search box. */
#include "audit/view.h"
#include "game/goods.h"
#include "game/name.h"
#include "game/player.h"

enum {
    HITS_MAX = 20,
    ID_LOOKS_MAX = 200,
    /* Each join records a name, so many of these are the same player's. */
    NAME_LOOKS_MAX = 2000,
};

struct search {
    struct view *view;
    json_t *hits;
    struct lw_map seen;
};

static void add_hit(struct search *search, const char *kind, const char *id, const char *player,
                    const AuditEvent *event)
{
    struct view *view = search->view;
    const char *key =
        lw_text_format(&view->arena, "%s %s %s", kind, id, player != NULL ? player : "");
    if (json_array_size(search->hits) == HITS_MAX || lw_map_get(&search->seen, key) != NULL)
        return;
    lw_map_put(&view->arena, &search->seen, key, search);
    json_t *hit = view_person(view, player);
    json_object_set_new(hit, "kind", json_string(kind));
    json_object_set_new(hit, "id", lw_json_string(id));
    json_object_set_new(hit, "at", view_time(view, event->decided_at_ms));
    json_object_set_new(hit, "sentence", lw_json_string(view_sentence(view, event)));
    json_array_append_new(search->hits, hit);
}

static bool has_serial(const Good *good, const char *serial)
{
    return lw_good_as_item(good) != NULL && lw_text_equal(good->item->serial, serial);
}

/* What the id is to that event. NULL if it is only mentioned there, or is a player's. */
static const char *kind_of(const AuditEvent *event, const char *id)
{
    for (size_t i = 0; i < event->n_case_ids; i++)
        if (lw_text_equal(event->case_ids[i], id))
            return "case";
    for (size_t i = 0; i < event->n_flows; i++)
        if (has_serial(event->flows[i]->good, id))
            return "serial";
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        if (lw_text_equal(step->delivery_id, id))
            return "delivery";
        for (size_t j = 0; j < step->n_goods; j++)
            if (has_serial(step->goods[j], id))
                return "serial";
    }
    if (lw_text_equal(event->order_id, id))
        return "order";
    if (lw_text_equal(event->request_id, id))
        return event->n_order_lines > 0 || lw_text_starts_with(event->subject, "order:")
                   ? "order"
                   : "request";
    if (lw_text_equal(event->subject, id) && lw_text_equal(event->worker, "boss"))
        return "encounter";
    /* An opening or a challenge is traced as its request is. */
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->value, id) && lw_text_starts_with(id, event->worker))
            return "request";
    return NULL;
}

static void find_id(struct search *search, const char *id)
{
    struct index_matches found = view_find(search->view, INDEX_KEY_ID, id, ID_LOOKS_MAX);
    for (size_t i = 0; i < found.count; i++) {
        const AuditEvent *event = view_event(search->view, found.items[i].event);
        const char *kind = event != NULL ? kind_of(event, id) : NULL;
        if (kind == NULL)
            continue;
        const char *player =
            lw_player_is_id(event->subject) ? event->subject : event_fact(event, "player");
        bool is_players =
            player != NULL && lw_player_is_id(player) && !lw_text_equal(kind, "encounter");
        /* An event with no player adds nothing to a hit that has one. */
        if (is_players || json_array_size(search->hits) == 0)
            add_hit(search, kind, id, is_players ? player : NULL, event);
    }
}

static void find_player(struct search *search, const char *player)
{
    struct index_matches found = view_find(search->view, INDEX_KEY_ID, player, ID_LOOKS_MAX);
    for (size_t i = 0; i < found.count; i++) {
        const AuditEvent *event = view_event(search->view, found.items[i].event);
        if (event != NULL && lw_text_equal(event->subject, player) &&
            !lw_text_equal(event->worker, "boss")) {
            add_hit(search, "player", player, player, event);
            return;
        }
    }
}

static const char *unprefixed(const char *name)
{
    return name + strspn(name, LW_NAME_PREFIX_SIGNS);
}

static void find_names(struct search *search, struct index_matches found, const char *start)
{
    struct view *view = search->view;
    for (size_t i = 0; i < found.count && json_array_size(search->hits) < HITS_MAX; i++) {
        const AuditEvent *event = view_event(view, found.items[i].event);
        const char *player, *name = event != NULL ? event_recorded_name(event, &player) : NULL;
        if (name != NULL &&
            lw_text_starts_with(lw_text_lower(&view->arena, unprefixed(name)), unprefixed(start)))
            add_hit(search, "player", player, player, event);
    }
}

static json_t *build(struct view *view, const void *request)
{
    struct search search = {.view = view, .hits = json_array()};
    const char *text = lw_text_trim(&view->arena, request);
    const char *uuid = lw_player_parse_id(&view->arena, text);
    const char *subject = lw_name_subject(&view->arena, text);
    const char *name = subject != NULL ? lw_name_of_subject(&view->arena, subject) : NULL;
    if (uuid != NULL)
        find_player(&search, uuid);
    if (name != NULL)
        find_names(&search, view_find(view, INDEX_KEY_ID, subject, ID_LOOKS_MAX), name);
    if (text[0] != '\0')
        find_id(&search, text);
    if (name != NULL)
        find_names(&search,
                   view_find(view, INDEX_KEY_NAME_START, index_name_start(&view->arena, name),
                             NAME_LOOKS_MAX),
                   name);
    return json_pack("{s:o}", "hits", search.hits);
}

json_t *audit_view_search(struct audit_store *store, const char *text, struct lw_error *error)
{
    return view_run(store, false, build, text, error);
}
