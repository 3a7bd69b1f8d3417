/* Sources and sinks, top earners and odds, from the index's figures. */
#include "audit/odds_json.h"
#include "audit/view.h"

enum {
    BUCKETS_MAX = 96,
    CURRENCIES_MAX = 100,
    REASONS_MAX = 20,
    EARNERS_MAX = 10,
};

#define HOURS " hour BETWEEN ?1 AND ?2 AND ?3 IN ('', realm) "
#define HOUR_VALUES(period) \
    SQL_INT((period)->first_hour), SQL_INT((period)->last_hour), SQL_TEXT((period)->realm)

struct flow {
    double in;
    double out;
};

struct currency {
    json_t *json;
    struct flow buckets[BUCKETS_MAX];
    struct flow others; /* Of the reasons that are not listed. */
};

struct economy {
    struct view *view;
    struct view_period period;
    int64_t bucket_hours;
    int64_t first_bucket;
    int64_t bucket_count;
    struct lw_map currencies;
};

static void choose_buckets(struct economy *economy)
{
    static const int64_t widths_hours[] = {1, 3, 6, 24, 168};
    const struct view_period *period = &economy->period;
    for (size_t i = 0; i == 0 || economy->bucket_count > BUCKETS_MAX; i++) {
        economy->bucket_hours =
            i < LW_COUNT(widths_hours) ? widths_hours[i] : economy->bucket_hours * 2;
        economy->first_bucket = period->first_hour / economy->bucket_hours;
        economy->bucket_count =
            period->last_hour / economy->bucket_hours - economy->first_bucket + 1;
    }
}

static struct flow flow_at(sqlite3_stmt *row, int column)
{
    return (struct flow){sqlite3_column_double(row, column),
                         sqlite3_column_double(row, column + 1)};
}

static json_t *flow_json(const char *key, json_t *value, struct flow flow)
{
    return json_pack("{s:o, s:o, s:o}", key, value, "in", view_amount(flow.in), "out",
                     view_amount(flow.out));
}

static struct currency *currency_at(struct economy *economy, sqlite3_stmt *row)
{
    return lw_map_get(&economy->currencies, sql_text(&economy->view->arena, row, 0));
}

/* Currencies with one balance come before those with one for each crate. */
static json_t *list_currencies(struct economy *economy)
{
    struct view *view = economy->view;
    json_t *list = json_array();
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "SELECT currency, total(source), total(sink) FROM flows WHERE" HOURS
        "GROUP BY 1 ORDER BY instr(currency, '/') > 0, total(source + sink) DESC, 1 LIMIT ?4",
        HOUR_VALUES(&economy->period), SQL_INT(CURRENCIES_MAX));
    while (sql_next(view->sql, row)) {
        const char *name = sql_text(&view->arena, row, 0);
        struct currency *currency = LW_ALLOC(&view->arena, struct currency, 1);
        currency->json = flow_json("name", lw_json_string(name), flow_at(row, 1));
        json_object_set_new(currency->json, "series", json_array());
        json_object_set_new(currency->json, "reasons", json_array());
        json_object_set_new(currency->json, "top_earners", json_array());
        lw_map_put(&view->arena, &economy->currencies, name, currency);
        json_array_append_new(list, currency->json);
    }
    return list;
}

static void add_series(struct economy *economy)
{
    struct view *view = economy->view;
    sqlite3_stmt *row =
        SQL_QUERY(view->sql,
                  "SELECT currency, hour / ?4, total(source), total(sink) FROM flows WHERE" HOURS
                  "GROUP BY 1, 2",
                  HOUR_VALUES(&economy->period), SQL_INT(economy->bucket_hours));
    while (sql_next(view->sql, row)) {
        struct currency *currency = currency_at(economy, row);
        int64_t bucket = sqlite3_column_int64(row, 1) - economy->first_bucket;
        if (currency != NULL && bucket >= 0 && bucket < economy->bucket_count)
            currency->buckets[bucket] = flow_at(row, 2);
    }
    for (size_t i = 0; i < economy->currencies.count; i++) {
        const struct currency *currency = economy->currencies.entries[i].value;
        for (int64_t bucket = 0; bucket < economy->bucket_count; bucket++) {
            int64_t at_ms =
                (economy->first_bucket + bucket) * economy->bucket_hours * INDEX_HOUR_MS;
            json_array_append_new(
                json_object_get(currency->json, "series"),
                flow_json("at", view_time(view, at_ms), currency->buckets[bucket]));
        }
    }
}

static void add_reasons(struct economy *economy)
{
    struct view *view = economy->view;
    sqlite3_stmt *row =
        SQL_QUERY(view->sql,
                  "SELECT currency, reason, total(source), total(sink) FROM flows WHERE" HOURS
                  "GROUP BY 1, 2 ORDER BY total(source + sink) DESC, 2",
                  HOUR_VALUES(&economy->period));
    while (sql_next(view->sql, row)) {
        struct currency *currency = currency_at(economy, row);
        json_t *reasons = currency != NULL ? json_object_get(currency->json, "reasons") : NULL;
        struct flow flow = flow_at(row, 2);
        if (reasons != NULL && json_array_size(reasons) < REASONS_MAX)
            json_array_append_new(
                reasons, flow_json("reason", lw_json_string(sql_text(&view->arena, row, 1)), flow));
        else if (reasons != NULL)
            currency->others =
                (struct flow){currency->others.in + flow.in, currency->others.out + flow.out};
    }
    for (size_t i = 0; i < economy->currencies.count; i++) {
        const struct currency *currency = economy->currencies.entries[i].value;
        if (currency->others.in + currency->others.out > 0)
            json_array_append_new(json_object_get(currency->json, "reasons"),
                                  flow_json("reason", json_string("(others)"), currency->others));
    }
}

static void add_earners(struct economy *economy)
{
    struct view *view = economy->view;
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "SELECT currency, player, total(played), total(given) FROM earnings WHERE" VIEW_DAYS
        "GROUP BY player, currency ORDER BY total(played + given) DESC",
        VIEW_DAY_VALUES(&economy->period));
    while (sql_next(view->sql, row)) {
        const struct currency *currency = currency_at(economy, row);
        json_t *earners = currency != NULL ? json_object_get(currency->json, "top_earners") : NULL;
        const char *player = earners != NULL && json_array_size(earners) < EARNERS_MAX
                                 ? view_player(view, sqlite3_column_int64(row, 1))
                                 : NULL;
        if (player == NULL)
            continue;
        double played = sqlite3_column_double(row, 2), given = sqlite3_column_double(row, 3);
        json_t *earner = view_person(view, player);
        json_object_set_new(earner, "earned", view_amount(played + given));
        json_object_set_new(earner, "by_play", view_amount(played));
        json_array_append_new(earners, earner);
    }
}

static json_t *odds_of(struct view *view, const struct view_period *period)
{
    struct lw_odds_table table = {0};
    sqlite3_stmt *row = SQL_QUERY(view->sql,
                                  "SELECT worker, purpose, label, total(throws), total(hits),"
                                  " total(expected), total(variance) FROM odds WHERE" VIEW_DAYS
                                  "GROUP BY 1, 2, 3 LIMIT ?4",
                                  VIEW_DAY_VALUES(period), SQL_INT(LW_ODDS_OUTCOMES_MAX));
    while (sql_next(view->sql, row)) {
        struct lw_odds_tally *tally = LW_ALLOC(&view->arena, struct lw_odds_tally, 1);
        *tally = (struct lw_odds_tally){
            .worker = sql_text(&view->arena, row, 0),
            .purpose = sql_text(&view->arena, row, 1),
            .label = sql_text(&view->arena, row, 2),
            .throws = (uint64_t)sqlite3_column_int64(row, 3),
            .hits = (uint64_t)sqlite3_column_int64(row, 4),
            .expected = sqlite3_column_double(row, 5),
            .variance = sqlite3_column_double(row, 6),
        };
        lw_map_put(&view->arena, &table.tallies,
                   lw_text_format(&view->arena, "%zu", table.tallies.count), tally);
    }
    return odds_json(&view->arena, &table);
}

static json_t *build(struct view *view, const void *request)
{
    struct economy economy = {.view = view, .period = view_period(view, request)};
    choose_buckets(&economy);
    json_t *currencies = list_currencies(&economy);
    add_series(&economy);
    add_reasons(&economy);
    add_earners(&economy);
    return json_pack("{s:o, s:o, s:I, s:o, s:o}", "from",
                     view_time(view, economy.period.first_hour * INDEX_HOUR_MS), "to",
                     view_time(view, (economy.period.last_hour + 1) * INDEX_HOUR_MS), "bucket_ms",
                     (json_int_t)economy.bucket_hours * INDEX_HOUR_MS, "currencies", currencies,
                     "odds", odds_of(view, &economy.period));
}

json_t *audit_view_economy(struct audit_store *store, struct audit_period period,
                           struct lw_error *error)
{
    return view_run(store, false, build, &period, error);
}
