/* Players who pass a currency round in a ring, or gather it from many others. */
#include <inttypes.h>

#include "audit/outliers.h"
#include "base/words.h"

enum {
    EDGES_MAX = 5000, /* The largest. */
    RING_MAX_PLAYERS = 6,
    /* Two friends may well repay each other. A ring of two needs this many transfers each way. */
    PAIR_MIN_TIMES = 5,
    FUNNEL_MIN_SENDERS = 10,
};

/* One player's dealings in one currency. */
struct node {
    int64_t player;
    const char *currency;
    struct edge **edges;
    size_t edge_count;
    bool is_listed;
    /* Of the search that last reached it. */
    const struct edge *start;
    const struct edge *reached_by;
    size_t depth;
};

/* All that one player sent another. */
struct edge {
    struct node *from;
    struct node *to;
    double times;
    double amount;
};

static struct node *node_of(struct lw_arena *arena, struct lw_map *nodes, int64_t player,
                            const char *currency)
{
    struct lw_map_entry *entry =
        lw_map_enter(arena, nodes, lw_text_format(arena, "%" PRId64 " %s", player, currency));
    if (entry->value == NULL) {
        struct node node = {.player = player, .currency = currency};
        entry->value = lw_arena_copy(arena, &node, sizeof(node));
    }
    return entry->value;
}

/*
 * Searches breadth first for the shortest way back, along edges that carry at least half as much.
 * Afterwards `reached_by` leads from start->from backwards to start->to.
 */
static bool find_way_back(const struct edge *start, struct node **queue)
{
    size_t count = 0;
    queue[count++] = start->to;
    start->to->start = start;
    start->to->depth = 1;
    for (size_t at = 0; at < count; at++) {
        const struct node *node = queue[at];
        for (size_t i = 0; i < node->edge_count && node->depth < RING_MAX_PLAYERS; i++) {
            const struct edge *edge = node->edges[i];
            bool is_casual_pair = at == 0 && edge->to == start->from &&
                                  LW_MIN(start->times, edge->times) < PAIR_MIN_TIMES;
            if (edge->to->start == start || edge->to->is_listed || is_casual_pair ||
                edge->amount < start->amount / 2)
                continue;
            edge->to->start = start;
            edge->to->reached_by = edge;
            edge->to->depth = node->depth + 1;
            if (edge->to == start->from)
                return true;
            queue[count++] = edge->to;
        }
    }
    return false;
}

static void add_ring(struct outliers *outliers, const struct edge *start)
{
    struct view *view = outliers->view;
    const char *players[RING_MAX_PLAYERS] = {0}, *names[RING_MAX_PLAYERS + 1] = {0};
    size_t count = start->from->depth;
    double least = start->amount, times = start->times;
    struct node *node = start->from;
    for (size_t left = count; left > 0; left--) {
        node->is_listed = true;
        players[left % count] = view_player(view, node->player);
        if (players[left % count] == NULL)
            return;
        names[left] = outliers_name(outliers, players[left % count]);
        if (left > 1) {
            least = LW_MIN(least, node->reached_by->amount);
            times += node->reached_by->times;
            node = node->reached_by->from;
        }
    }
    names[0] = names[count];
    const char *why = lw_text_format(&view->arena, "At least %s %s went round from %s, in %s.",
                                     words_number(&view->arena, least), node->currency,
                                     lw_text_join(&view->arena, names, count + 1, " to "),
                                     words_count(&view->arena, (uint64_t)times, "transfer"));
    json_t *others = outliers_add(outliers, "transfer_ring", players[0], why, NULL);
    for (size_t i = 1; i < count; i++)
        json_array_append_new(others, view_person(view, players[i]));
}

/* Amounts below what a player earns on an average day are small change, and make no ring. */
void outliers_find_rings(struct outliers *outliers)
{
    struct view *view = outliers->view;
    struct lw_arena *arena = &view->arena;
    struct lw_map nodes = {0};
    struct edge *edges = LW_ALLOC(arena, struct edge, EDGES_MAX);
    size_t count = 0;
    sqlite3_stmt *row =
        SQL_QUERY(view->sql,
                  "WITH usual AS MATERIALIZED (SELECT currency, avg(played) AS daily FROM earnings"
                  "                            WHERE" VIEW_DAYS "AND played > 0 GROUP BY 1)"
                  " SELECT currency, player, receiver, total(times), total(amount) FROM transfers"
                  " LEFT JOIN usual USING (currency) WHERE" VIEW_DAYS "GROUP BY 1, 2, 3"
                  " HAVING total(amount) >= coalesce(daily, 0) ORDER BY 5 DESC LIMIT ?4",
                  VIEW_DAY_VALUES(&outliers->period), SQL_INT(EDGES_MAX));
    for (; count < EDGES_MAX && sql_next(view->sql, row); count++) {
        const char *currency = sql_text(arena, row, 0);
        struct edge *edge = &edges[count];
        edge->from = node_of(arena, &nodes, sqlite3_column_int64(row, 1), currency);
        edge->to = node_of(arena, &nodes, sqlite3_column_int64(row, 2), currency);
        edge->times = sqlite3_column_double(row, 3);
        edge->amount = sqlite3_column_double(row, 4);
        LW_APPEND(arena, edge->from->edges, edge->from->edge_count, edge);
    }
    struct node **queue = LW_ALLOC(arena, struct node *, nodes.count);
    for (size_t i = 0, found = 0; i < count && found < OUTLIERS_OF_A_KIND_MAX; i++) {
        if (edges[i].from->is_listed || edges[i].to->is_listed || !find_way_back(&edges[i], queue))
            continue;
        add_ring(outliers, &edges[i]);
        found++;
    }
}

/* Alternate accounts that feed one main account look like this. */
void outliers_find_funnels(struct outliers *outliers)
{
    struct view *view = outliers->view;
    struct lw_arena *arena = &view->arena;
    sqlite3_stmt *row = SQL_QUERY(
        view->sql,
        "WITH sole AS (SELECT currency, min(receiver) AS receiver, total(amount) AS amount"
        "              FROM transfers WHERE" VIEW_DAYS
        "              GROUP BY player, currency HAVING min(receiver) = max(receiver))"
        " SELECT receiver, currency, count(*), total(amount) FROM sole GROUP BY 1, 2"
        " HAVING count(*) >= ?4 ORDER BY 4 DESC LIMIT ?5",
        VIEW_DAY_VALUES(&outliers->period), SQL_INT(FUNNEL_MIN_SENDERS),
        SQL_INT(OUTLIERS_OF_A_KIND_MAX));
    while (sql_next(view->sql, row)) {
        const char *player = view_player(view, sqlite3_column_int64(row, 0));
        const char *why = lw_text_format(
            arena, "Received %s %s from %s who sent to nobody else.",
            words_number(arena, sqlite3_column_double(row, 3)), sql_text(arena, row, 1),
            words_count(arena, (uint64_t)sqlite3_column_int64(row, 2), "player"));
        if (player != NULL)
            outliers_add(outliers, "transfer_ring", player, why, NULL);
    }
}
