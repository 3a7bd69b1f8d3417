/* Players who stand out by their earnings, their luck, or an item that exists twice. */
#include "audit/outliers.h"

#include "audit/figures.h"
#include "base/times.h"
#include "base/words.h"
#include "game/goods.h"

/* With fair dice, a period shows any lucky player at most this often. */
#define FALSE_ALARM_CHANCE 0.01

enum {
    /* A day's earnings stand out at this many times those of the player at the third quartile. */
    EARNING_FACTOR = 10,
    EARNERS_MIN = 5,
    RESTAKES_MAX = 2000,
};

json_t *outliers_add(struct outliers *outliers, const char *kind, const char *player,
                     const char *why, const char *trace)
{
    json_t *entry = view_person(outliers->view, player), *others = json_array();
    json_object_set_new(entry, "kind", json_string(kind));
    json_object_set_new(entry, "why", lw_json_string(why));
    json_object_set_new(entry, "trace", view_label(trace));
    json_object_set_new(entry, "others", others);
    json_array_append_new(outliers->list, entry);
    return others;
}

const char *outliers_name(struct outliers *outliers, const char *player)
{
    const char *name = view_name(outliers->view, player);
    return name != NULL ? name : player;
}

/* Each player's best day is held against the other players' best days. Grants do not count. */
static void find_earners(struct outliers *outliers)
{
    struct view *view = outliers->view;
    struct lw_arena *arena = &view->arena;
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "WITH days AS (SELECT currency, player, day, total(played) AS earned FROM earnings"
        "              WHERE" VIEW_DAYS "AND played > 0 GROUP BY day, player, currency),"
        " best AS MATERIALIZED (SELECT currency, player, day, max(earned) AS earned FROM days"
        "                       GROUP BY player, currency),"
        " ranked AS (SELECT currency, earned, count(*) OVER (PARTITION BY currency) AS players,"
        "            row_number() OVER (PARTITION BY currency ORDER BY earned) AS place FROM best),"
        " usual AS MATERIALIZED (SELECT currency, earned AS usual, players FROM ranked"
        "                        WHERE players >= ?4 AND place = (players * 3 + 3) / 4)"
        " SELECT player, currency, day, earned, usual, players FROM usual JOIN best USING "
        "(currency)"
        " WHERE earned >= ?5 * usual ORDER BY earned / usual DESC LIMIT ?6",
        VIEW_DAY_VALUES(&outliers->period), SQL_INT(EARNERS_MIN), SQL_INT(EARNING_FACTOR),
        SQL_INT(OUTLIERS_OF_A_KIND_MAX));
    while (sql_next(view->sql, row)) {
        const char *player = view_player(view, sqlite3_column_int64(row, 0));
        double earned = sqlite3_column_double(row, 3), usual = sqlite3_column_double(row, 4);
        const char *why = lw_text_format(
            arena,
            "Earned %s %s by play on %s. That is %s times the %s that three in four of %s stay "
            "within on their best day.",
            words_number(arena, earned), sql_text(arena, row, 1),
            times_format(arena, "%Y-%m-%d", sqlite3_column_int64(row, 2) * INDEX_DAY_MS),
            words_number(arena, floor(earned / usual)), words_number(arena, usual),
            words_count(arena, (uint64_t)sqlite3_column_int64(row, 5), "player"));
        if (player != NULL)
            outliers_add(outliers, "earning_rate", player, why, NULL);
    }
}

/* Chernoff's bound on the chance of so many hits or more, whatever each throw's odds were. */
static double chance_of(double hits, double expected)
{
    return exp(hits - expected - hits * log(hits / expected));
}

static void find_lucky(struct outliers *outliers)
{
    struct view *view = outliers->view;
    struct lw_arena *arena = &view->arena;
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "SELECT player, worker, total(hits), total(expected), count(*) OVER () FROM luck "
        "WHERE" VIEW_DAYS
        "GROUP BY player, worker ORDER BY (total(hits) - total(expected)) * abs(total(hits) -"
        " total(expected)) / (total(hits) + total(expected)) DESC LIMIT ?4",
        VIEW_DAY_VALUES(&outliers->period), SQL_INT(OUTLIERS_OF_A_KIND_MAX));
    while (sql_next(view->sql, row)) {
        double hits = sqlite3_column_double(row, 2), expected = sqlite3_column_double(row, 3);
        double chance = hits > expected ? chance_of(hits, expected) : 1;
        if (chance * sqlite3_column_double(row, 4) > FALSE_ALARM_CHANCE)
            continue;
        const char *player = view_player(view, sqlite3_column_int64(row, 0));
        const char *why = lw_text_format(
            arena,
            "Rolled %s at the %s worker, where the odds predict %s. An outcome is rare at 5%% or "
            "less. Fair dice do this for fewer than 1 player in %s.",
            words_count(arena, (uint64_t)hits, "rare outcome"), sql_text(arena, row, 1),
            words_number(arena, round(expected * 100) / 100),
            words_integer(arena, (lw_sum)floor(1 / LW_MAX(chance, 1e-12))));
        if (player != NULL)
            outliers_add(outliers, "luck", player, why, NULL);
    }
}

static bool deposits_revision(const AuditEvent *event, const Item *item)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        for (size_t j = 0; j < step->n_goods; j++) {
            const Item *other = lw_good_as_item(step->goods[j]);
            if (other != NULL && other->revision == item->revision &&
                lw_text_equal(other->serial, item->serial))
                return true;
        }
    }
    return false;
}

/* The event that took the revision before that stake, unless it has been given back since. */
static const AuditEvent *taker_before(struct view *view, struct index_match stake, const Item *item)
{
    int64_t key = index_key(view->index, INDEX_KEY_ID, item->serial);
    struct index_matches earlier = index_find(view->index, &view->arena, &key, 1,
                                              (struct index_range){INT64_MIN, stake, RESTAKES_MAX});
    for (size_t i = 0; i < earlier.count; i++) {
        const AuditEvent *event = view_event(view, earlier.items[i].event);
        if (event == NULL)
            continue;
        bool is_returned = event_moves_revision(event, FLOW_KIND_DELIVERED, item) &&
                           !event_moves_revision(event, FLOW_KIND_STAKED, item);
        if (is_returned || (event->origin[0] == '\0' && deposits_revision(event, item)))
            return NULL;
        if (event_moves_revision(event, FLOW_KIND_CONSUMED, item) ||
            event_moves_revision(event, FLOW_KIND_HELD, item))
            return event;
    }
    return NULL;
}

static const Good *staked_revision(struct view *view, const AuditEvent *event, int64_t revision)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        const Item *item = lw_good_as_item(event->flows[i]->good);
        if (event->flows[i]->kind == FLOW_KIND_STAKED && item != NULL &&
            figures_revision(view->index, &view->arena, item) == revision)
            return event->flows[i]->good;
    }
    return NULL;
}

static void add_copy(struct outliers *outliers, const AuditEvent *event, const Good *good,
                     const AuditEvent *taker)
{
    struct lw_arena *arena = &outliers->view->arena;
    const char *why = lw_text_format(
        arena,
        "Handed in %s on %s, though %s had already handed in that same item on %s, and it was not "
        "given back. It was copied outside the cluster.",
        event_good_text(arena, good), times_format(arena, "%Y-%m-%d %H:%M", event->decided_at_ms),
        outliers_name(outliers, taker->subject),
        times_format(arena, "%Y-%m-%d %H:%M", taker->decided_at_ms));
    json_t *others =
        outliers_add(outliers, "repeated_serial", event->subject, why, good->item->serial);
    if (!lw_text_equal(taker->subject, event->subject))
        json_array_append_new(others, view_person(outliers->view, taker->subject));
}

static void find_copies(struct outliers *outliers)
{
    struct view *view = outliers->view;
    const struct view_period *period = &outliers->period;
    struct lw_map listed = {0};
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "SELECT * FROM restakes WHERE at_ms >= ? AND at_ms < ? ORDER BY at_ms DESC LIMIT ?",
        SQL_INT(period->first_day * INDEX_DAY_MS), SQL_INT((period->last_day + 1) * INDEX_DAY_MS),
        SQL_INT(RESTAKES_MAX));
    while (listed.count < OUTLIERS_OF_A_KIND_MAX && sql_next(view->sql, row)) {
        struct index_match stake = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
        const AuditEvent *event = view_event(view, stake.event);
        const Good *good =
            event != NULL ? staked_revision(view, event, sqlite3_column_int64(row, 2)) : NULL;
        if (good == NULL || (period->realm[0] != '\0' && !event_is_in_realm(event, period->realm)))
            continue;
        const char *key = lw_text_format(&view->arena, "%s %s", event->subject, good->item->serial);
        const AuditEvent *taker =
            lw_map_get(&listed, key) == NULL ? taker_before(view, stake, good->item) : NULL;
        if (taker == NULL)
            continue;
        lw_map_put(&view->arena, &listed, key, outliers);
        add_copy(outliers, event, good, taker);
    }
}

static json_t *build(struct view *view, const void *request)
{
    struct outliers outliers = {view, view_period(view, request), json_array()};
    find_copies(&outliers);
    find_earners(&outliers);
    find_lucky(&outliers);
    outliers_find_rings(&outliers);
    outliers_find_funnels(&outliers);
    return json_pack(
        "{s:o, s:o, s:o}", "from", view_time(view, outliers.period.first_day * INDEX_DAY_MS), "to",
        view_time(view, (outliers.period.last_day + 1) * INDEX_DAY_MS), "players", outliers.list);
}

json_t *audit_view_outliers(struct audit_store *store, struct audit_period period,
                            struct lw_error *error)
{
    return view_run(store, false, build, &period, error);
}
