/* What the audit log and its index answer: search, timelines, the economy and exports. */
#include <errno.h>

#include "audit/rows.h"
#include "audit/views.h"
#include "base/clock.h"
#include "game/workers.h"
#include "operations/balances/top.h"
#include "operations/players/many.h"
#include "tools/desk/routes.h"

enum {
    TIMELINE_MAX = 500,
    TOP_COUNT = 10,
    EXPORT_DEFAULT_MS = 24 * 60 * 60 * 1000,
};

static bool read_text(struct desk_request *request, const char *key, const char **text)
{
    return lw_field_require(&request->call, request->json, key) &&
           lw_field_text(&request->call, request->json, key, text);
}

bool api_search(struct desk_request *request)
{
    const char *text = "";
    struct lw_error error;
    return read_text(request, "q", &text) &&
           desk_reply_view(request, audit_view_search(request->desk->session->audit, text, &error),
                           &error);
}

bool api_trace(struct desk_request *request)
{
    const char *id = "";
    struct lw_error error;
    return read_text(request, "id", &id) &&
           desk_reply_view(request, audit_view_trace(request->desk->session->audit, id, &error),
                           &error);
}

/* Each route allows only some of these filters. */
static bool read_filters(struct desk_request *request, struct audit_query *query)
{
    struct lw_call *call = &request->call;
    const json_t *json = request->json;
    const char *worker = NULL, *player = request->parameter;
    struct lw_names workers = {0};
    *query = (struct audit_query){.store = call->session->audit, .omits_erased = true};
    if (!lw_field_time(call, json, "from", false, &query->from_ms) ||
        !lw_field_time(call, json, "to", true, &query->to_ms) ||
        !lw_field_text(call, json, "realm", &query->realm) ||
        !lw_field_text(call, json, "actor", &query->actor) ||
        !lw_field_text(call, json, "crate", &query->crate) ||
        !lw_field_text(call, json, "worker", &worker) ||
        !lw_field_text(call, json, "player", &player) ||
        (worker != NULL && !lw_workers_chosen(call, (struct lw_names){&worker, 1}, &workers)) ||
        (player != NULL && !lw_player_find(call, player, &query->player)))
        return false;
    query->workers = (struct audit_names){workers.items, workers.count};
    return query->to_ms == 0 || query->from_ms < query->to_ms ||
           lw_fail(call, LW_FAIL_BAD_INPUT, "'from' must be before 'to'.");
}

bool api_timeline(struct desk_request *request)
{
    struct lw_call *call = &request->call;
    struct audit_timeline_request asked = {0};
    int64_t limit = 0;
    struct lw_error error;
    if (!lw_field_text(call, request->json, "item", &asked.item) ||
        !lw_field_text(call, request->json, "cursor", &asked.cursor) ||
        !lw_field_amount(call, request->json, "limit", 1, 1, TIMELINE_MAX, &limit) ||
        !read_filters(request, &asked.query))
        return false;
    asked.limit = (size_t)limit;
    const char *fault = audit_timeline_fault(&asked);
    if (fault != NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "%s", fault);
    return desk_reply_view(request, audit_view_timeline(&asked, &error), &error);
}

static bool show_period(struct desk_request *request,
                        json_t *(*view)(struct audit_store *, struct audit_period,
                                        struct lw_error *))
{
    struct audit_query query;
    struct lw_error error;
    return read_filters(request, &query) &&
           desk_reply_view(request,
                           view(query.store,
                                (struct audit_period){query.from_ms, query.to_ms, query.realm},
                                &error),
                           &error);
}

bool api_economy(struct desk_request *request)
{
    return show_period(request, audit_view_economy);
}

bool api_outliers(struct desk_request *request)
{
    return show_period(request, audit_view_outliers);
}

/* One ledger's failure is shown in its place, and hides no other. */
static json_t *top_json(struct lw_call call, const struct lw_ledger *ledger)
{
    struct lw_top top = {0};
    const char *problem =
        lw_top(&call, ledger->name, TOP_COUNT, &top) ? NULL : call.failure.message;
    struct lw_names players = {LW_ALLOC(call.arena, const char *, top.count), top.count};
    const char **names;
    for (size_t i = 0; i < top.count; i++)
        players.items[i] = top.entries[i].player;
    (void)lw_player_names(&call, players, &names);
    json_t *entries = json_array();
    for (size_t i = 0; i < top.count; i++)
        json_array_append_new(
            entries, json_pack("{ss so so so}", "player", players.items[i], "name",
                               lw_json_text(names[i]), "realm", lw_json_text(top.entries[i].realm),
                               "amount", lw_json_amount(top.entries[i].amount, ledger->unit)));
    return json_pack("{ss so so}", "ledger", ledger->name, "problem", lw_json_text(problem), "top",
                     entries);
}

bool api_balances(struct desk_request *request)
{
    if (!lw_field_text(&request->call, request->json, "realm", &request->call.realm))
        return false;
    json_t *ledgers = json_array();
    for (const struct lw_worker *const *worker = lw_workers; *worker != NULL; worker++)
        for (size_t i = 0; i < (*worker)->ledger_count; i++)
            /* A ledger that admits ids, as keys do, has no single list. */
            if ((*worker)->ledgers[i].currency && (*worker)->ledgers[i].admit == NULL)
                json_array_append_new(ledgers, top_json(request->call, &(*worker)->ledgers[i]));
    return desk_reply(request, 200, json_pack("{so}", "ledgers", ledgers));
}

/* It is written to a file first, so that a failure is an error and not a file cut short. */
bool api_export(struct desk_request *request)
{
    struct audit_query query;
    struct lw_error error;
    if (!read_filters(request, &query))
        return false;
    if (query.player == NULL && query.from_ms == 0)
        query.from_ms = (query.to_ms != 0 ? query.to_ms : lw_clock_wall_ms()) - EXPORT_DEFAULT_MS;
    FILE *file = tmpfile();
    if (file == NULL)
        return lw_fail(&request->call, LW_FAIL_UNAVAILABLE, "Cannot make a temporary file: %s.",
                       strerror(errno));
    struct row_writer writer = {.out = file, .csv = true, .entries = ~0U};
    if (!audit_rows_export(&query, &writer, &error) ||
        ((fflush(file) != 0 || ferror(file)) &&
         !lw_error_set(&error, "The export does not fit in /tmp. Choose a shorter period."))) {
        (void)fclose(file);
        return lw_fail_unavailable(&request->call, &error);
    }
    request->response =
        (struct desk_response){.status = 200, .type = "text/csv; charset=utf-8", .file = file};
    desk_add_header(request, "Content-Disposition", "attachment; filename=\"audit.csv\"");
    return true;
}
