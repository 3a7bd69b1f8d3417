/* What the views share. */
#include "audit/view.h"

#include "base/clock.h"
#include "base/times.h"

#define EXACT_MAX 0x1p53

enum {
    TRIES_MAX = 2,
    PERIOD_DEFAULT_DAYS = 7,
    /* A player's latest events are nearly always their own. */
    PLAYER_LOOKS_MAX = 64,
};

json_t *view_run(struct audit_store *store, bool skips_refresh,
                 json_t *(*build)(struct view *view, const void *request), const void *request,
                 struct lw_error *error)
{
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        struct view view = {0};
        if (snapshot_open(&view.snapshot, store, skips_refresh, NULL, error) != INDEXER_LEVEL)
            return NULL;
        view.index = &view.snapshot.index;
        view.sql = &view.index->sql;
        json_t *json = build(&view, request);
        bool is_damaged = view.sql->damaged;
        lw_arena_deinit(&view.arena);
        if (snapshot_close(&view.snapshot, error))
            return json;
        json_decref(json);
        if (!is_damaged)
            break;
    }
    return NULL;
}

static struct index_matches newest(struct view *view, int64_t key, size_t limit)
{
    struct index_range range = INDEX_ALL;
    range.limit = limit;
    return index_find(view->index, &view->arena, &key, 1, range);
}

struct index_matches view_find(struct view *view, enum index_key_kind kind, const char *text,
                               size_t limit)
{
    return newest(view, index_key(view->index, kind, text), limit);
}

const AuditEvent *view_event(struct view *view, int64_t event)
{
    return snapshot_event(&view->snapshot, &view->arena, event, true);
}

const char *view_name(struct view *view, const char *player)
{
    const char *known = lw_map_get(&view->names, player);
    if (known == NULL) {
        struct index_matches found = view_find(view, INDEX_KEY_NAME_OF_PLAYER, player, 1);
        const AuditEvent *event = found.count > 0 ? view_event(view, found.items[0].event) : NULL;
        const char *owner, *name = event != NULL ? event_recorded_name(event, &owner) : NULL;
        known = name != NULL && lw_text_equal(owner, player) ? name : "";
        lw_map_put(&view->arena, &view->names, player, known);
    }
    return known[0] != '\0' ? known : NULL;
}

struct sought {
    struct view *view;
    int64_t key;
    const char *player;
};

static void compare_key(void *context, const char *text)
{
    struct sought *sought = context;
    if (index_key(sought->view->index, INDEX_KEY_ID, text) == sought->key)
        sought->player = lw_text_copy(&sought->view->arena, text);
}

const char *view_player(struct view *view, int64_t key)
{
    struct sought sought = {view, key, NULL};
    struct index_matches found = newest(view, key, PLAYER_LOOKS_MAX);
    for (size_t i = 0; i < found.count && sought.player == NULL; i++) {
        struct index_record record = index_load(view->index, &view->arena, found.items[i].event);
        if (record.state == INDEX_RECORD_KEPT)
            index_visit_uuids(record.bytes, compare_key, &sought);
    }
    return sought.player;
}

static const char *find_name(void *view, const char *player)
{
    return view_name(view, player);
}

const char *view_sentence(struct view *view, const AuditEvent *event)
{
    return sentence_of(&view->arena, event, &(struct sentence_names){find_name, view});
}

json_t *view_label(const char *text)
{
    return text != NULL && text[0] != '\0' ? lw_json_string(text) : json_null();
}

json_t *view_amount(double amount)
{
    if (!(fabs(amount) < EXACT_MAX))
        return json_real(amount);
    amount = round(amount * 1000) / 1000;
    return amount == floor(amount) ? json_integer((json_int_t)amount) : json_real(amount);
}

json_t *view_time(struct view *view, int64_t at_ms)
{
    return json_string(times_iso(&view->arena, at_ms));
}

json_t *view_person(struct view *view, const char *player)
{
    return json_pack("{s:o, s:o}", "player", view_label(player), "name",
                     view_label(player != NULL ? view_name(view, player) : NULL));
}

struct view_period view_period(struct view *view, const struct audit_period *period)
{
    int64_t last_ms = period->to_ms > 0 ? period->to_ms - 1 : lw_clock_wall_ms();
    int64_t first_ms = period->from_ms > 0
                           ? LW_MIN(period->from_ms, last_ms)
                           : LW_MAX(last_ms - PERIOD_DEFAULT_DAYS * INDEX_DAY_MS + 1, 0);
    return (struct view_period){
        first_ms / INDEX_HOUR_MS, last_ms / INDEX_HOUR_MS, first_ms / INDEX_DAY_MS,
        last_ms / INDEX_DAY_MS,
        lw_text_lower(&view->arena, period->realm != NULL ? period->realm : "")};
}

static json_t *describe_index(struct view *view, const void *path)
{
    struct sql *sql = view->sql;
    int64_t first = index_first_event(view->index);
    int64_t bytes = sql_first_integer(
        sql,
        sql_query(sql, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                  NULL),
        0);
    return json_pack("{s:o, s:I, s:I}", "file", lw_json_string(path), "events",
                     (json_int_t)(view->index->next_event - first), "bytes", (json_int_t)bytes);
}

json_t *audit_view_index(struct audit_store *store, const struct audit_listener *listener,
                         struct lw_error *error)
{
    struct store_file file;
    return store_refresh(store, false, listener, &file, error) == INDEXER_LEVEL
               ? view_run(store, true, describe_index, file.path, error)
               : NULL;
}
