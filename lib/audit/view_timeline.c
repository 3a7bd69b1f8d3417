/* A timeline's pages, and a trace. */
#include <inttypes.h>
#include <stdlib.h>

#include "audit/history.h"
#include "audit/standing.h"
#include "audit/trace.h"
#include "audit/view.h"
#include "game/player.h"

enum {
    PAGE_DEFAULT_EVENTS = 50,
    PAGE_MAX_EVENTS = 500,
    /* A page ends after so many events that the filters reject, so that its cost has a bound. */
    EXAMINED_MAX = 20000,
    CHUNK_MAX_EVENTS = 4096,
};

struct page {
    const struct audit_timeline_request *request;
    size_t limit;
    struct index_match before;
    struct story item_story;
};

/* The id that leads to the whole of what the event is part of. */
static const char *trace_id(const AuditEvent *event)
{
    if (event->order_id[0] != '\0')
        return event->order_id;
    if (event->n_case_ids > 0)
        return event->case_ids[0];
    if (event->n_delivery_steps > 0)
        return event->delivery_steps[0]->delivery_id;
    if (event->request_id[0] != '\0')
        return event->request_id;
    return event->n_sent > 0 ? event->sent[0]->request_id : NULL;
}

/* The id that undoes the event, if it is an applied give, take, set, import or order. */
static const char *undo_id(const AuditEvent *event)
{
    bool is_change = event_is_grant(event) || lw_text_equal(event->command, "import_balances") ||
                     (event_is_adjustment(event) && event_only_moves_balances(event));
    bool has_effect =
        event->n_movements + event->n_flows + event->n_sent + event->n_delivery_steps > 0;
    if (!is_change || !has_effect || event->refusal != NULL)
        return NULL;
    /* A worker's own grant, such as a crate's coins, belongs to no order and is part of play. */
    if (event->origin[0] != '\0')
        return event->order_id;
    return event->order_id[0] != '\0' && !lw_text_equal(event->command, "import_balances")
               ? event->order_id
               : event->request_id;
}

static json_t *entry_of(struct view *view, const AuditEvent *event)
{
    return json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "at",
        view_time(view, event->decided_at_ms), "sentence",
        lw_json_string(view_sentence(view, event)), "worker", view_label(event->worker), "command",
        view_label(event->command), "outcome", view_label(event->outcome), "refusal",
        view_label(event->refusal != NULL ? event->refusal->code : NULL), "subject",
        view_label(event->subject), "name",
        view_label(lw_player_is_id(event->subject) ? view_name(view, event->subject) : NULL),
        "request_id", view_label(event->request_id), "order_id", view_label(event->order_id),
        "actor", view_label(event->actor), "realm", view_label(event->realm), "server",
        view_label(event->server_id), "trace", view_label(trace_id(event)), "undo",
        view_label(undo_id(event)));
}

static json_t *cursor_of(struct view *view, struct index_match last)
{
    return json_string(
        lw_text_format(&view->arena, "%" PRId64 "_%" PRId64, last.at_ms, last.event));
}

static bool parse_cursor(const char *text, struct index_match *before)
{
    char *end;
    before->at_ms = strtoll(text, &end, 10);
    if (end == text || end[0] != '_' || !lw_text_is_made_of(end + 1, "0123456789"))
        return false;
    before->event = strtoll(end + 1, NULL, 10);
    return true;
}

/* Returns the next page's cursor. */
static json_t *fill_from_postings(struct view *view, const struct page *page, json_t *events)
{
    const struct audit_query *query = &page->request->query;
    int64_t *keys;
    size_t key_count = snapshot_keys(&view->snapshot, &view->arena, query, &keys);
    struct index_range range = snapshot_range(query);
    if (page->before.at_ms < range.before.at_ms)
        range.before = page->before;
    struct lw_arena scratch = {0};
    json_t *next = NULL;
    range.limit = page->limit + page->limit / 2 + 1;
    for (size_t examined = 0; next == NULL;) {
        struct index_matches found = index_find(view->index, &view->arena, keys, key_count, range);
        for (size_t i = 0; i < found.count && next == NULL; i++) {
            lw_arena_reset(&scratch);
            const AuditEvent *event =
                snapshot_event(&view->snapshot, &scratch, found.items[i].event, true);
            bool is_wanted = event != NULL && audit_query_takes(query, event);
            if ((is_wanted && json_array_size(events) == page->limit) || ++examined > EXAMINED_MAX)
                next = cursor_of(view, range.before);
            else if (is_wanted)
                json_array_append_new(
                    events, entry_of(view, query->player != NULL
                                               ? history_share(&scratch, event, query->player)
                                               : event));
            range.before = found.items[i];
        }
        if (next == NULL && found.count < range.limit)
            next = json_null();
        range.limit = LW_MIN(range.limit * 4, (size_t)CHUNK_MAX_EVENTS);
    }
    lw_arena_deinit(&scratch);
    return next;
}

/* An item's story is read whole, and its cursor counts the events that are still to come. */
static json_t *fill_from_story(struct view *view, const struct page *page, json_t *events)
{
    size_t left = LW_MIN(page->item_story.count, (size_t)page->before.event);
    while (left > 0 && json_array_size(events) < page->limit)
        json_array_append_new(events, entry_of(view, page->item_story.events[--left]));
    return left > 0 ? cursor_of(view, (struct index_match){0, (int64_t)left}) : json_null();
}

static json_t *build_page(struct view *view, const void *context)
{
    const struct page *page = context;
    json_t *json = view_person(view, page->request->query.player), *events = json_array();
    json_object_set_new(json, "events", events);
    json_object_set_new(json, "next",
                        page->request->item != NULL ? fill_from_story(view, page, events)
                                                    : fill_from_postings(view, page, events));
    return json;
}

const char *audit_timeline_fault(const struct audit_timeline_request *request)
{
    const struct audit_query *query = &request->query;
    struct index_match before;
    if (query->player == NULL && request->item != NULL)
        return "An item's story needs a player.";
    if (query->player == NULL && query->actor == NULL && query->crate == NULL)
        return "A timeline needs a player, an actor or a crate.";
    if (request->cursor != NULL && !parse_cursor(request->cursor, &before))
        return "The cursor must be the 'next' of an earlier page.";
    return NULL;
}

json_t *audit_view_timeline(const struct audit_timeline_request *request, struct lw_error *error)
{
    struct audit_query query = request->query;
    query.omits_erased = true;
    struct page page = {
        .request = request,
        .limit = request->limit > 0 ? LW_MIN(request->limit, (size_t)PAGE_MAX_EVENTS)
                                    : PAGE_DEFAULT_EVENTS,
        .before = INDEX_ALL.before,
        .item_story = {.limit = SIZE_MAX / 2},
    };
    json_t *json = NULL;
    const char *fault = audit_timeline_fault(request);
    if (request->cursor != NULL)
        parse_cursor(request->cursor, &page.before);
    if (fault != NULL)
        lw_error_set(error, "%s", fault);
    else if (request->item == NULL ||
             history_of_player(&query, request->item, &page.item_story, error))
        json = view_run(query.store, request->item != NULL, build_page, &page, error);
    story_deinit(&page.item_story);
    return json;
}

struct traced {
    const char *id;
    struct story story;
};

static json_t *build_trace(struct view *view, const void *context)
{
    const struct traced *traced = context;
    json_t *events = json_array();
    for (size_t i = 0; i < traced->story.count; i++)
        json_array_append_new(events, entry_of(view, traced->story.events[i]));
    struct lw_arena *arena = &view->arena;
    struct standings now = standings_of(arena, &traced->story, traced->id);
    return json_pack("{s:o, s:I, s:o, s:o, s:o, s:o}", "id", lw_json_string(traced->id), "total",
                     (json_int_t)traced->story.total, "events", events, "deliveries",
                     standings_json(arena, &now.deliveries), "cases",
                     standings_json(arena, &now.cases), "items", standings_json(arena, &now.items));
}

json_t *audit_view_trace(struct audit_store *store, const char *id, struct lw_error *error)
{
    /* Refreshing first means that an index which cannot be used is an error, and not a scan. */
    struct store_file file;
    struct audit_query query = {.store = store, .omits_erased = true, .skips_refresh = true};
    struct traced traced = {id, {.limit = PAGE_MAX_EVENTS}};
    json_t *json = NULL;
    if (store_refresh(store, false, NULL, &file, error) == INDEXER_LEVEL &&
        trace_follow(&query, id, &traced.story, error))
        json = view_run(store, true, build_trace, &traced, error);
    story_deinit(&traced.story);
    return json;
}
