/* Sums events into the index's figures. Every sum is the same in whatever order events come. */
#include "audit/figures.h"

#include <inttypes.h>

#include "game/goods.h"
#include "game/odds_tally.h"
#include "game/player.h"
#include "game/workers.h"

#define RARE_CHANCE_MAX 0.05

enum {
    REASON_MAX_BYTES = 64
};

enum table {
    FLOWS,
    EARNINGS,
    LUCK,
    TRANSFERS,
};

/* The values are the fields of a struct sum, in order. */
static const char *const upserts[] = {
    [FLOWS] = "INSERT INTO flows VALUES (?1, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE"
              " SET source = source + ?7, sink = sink + ?8",
    [EARNINGS] = "INSERT INTO earnings VALUES (?1, ?2, ?4, ?5, ?7, ?8) ON CONFLICT DO UPDATE"
                 " SET played = played + ?7, given = given + ?8",
    [LUCK] = "INSERT INTO luck VALUES (?1, ?2, ?4, ?5, ?7, ?8) ON CONFLICT DO UPDATE"
             " SET hits = hits + ?7, expected = expected + ?8",
    [TRANSFERS] = "INSERT INTO transfers VALUES (?1, ?2, ?3, ?4, ?5, ?7, ?8) ON CONFLICT DO UPDATE"
                  " SET times = times + ?7, amount = amount + ?8",
};

/* One row of any of those tables. */
struct sum {
    enum table table;
    int64_t period; /* The hour of a flow, or else the day. */
    int64_t player;
    int64_t receiver;
    const char *realm;
    const char *name; /* A currency or a worker. */
    const char *reason;
    double first;
    double second;
};

struct day_odds {
    int64_t day;
    const char *realm;
    struct lw_odds_table table;
};

/* The event that is being added. */
struct entry {
    struct figures *figures;
    struct index *index;
    struct lw_arena *scratch;
    const AuditEvent *event;
    const char *realm;
    int64_t day;
    bool of_player;
    int64_t player;
};

static void add(const struct entry *entry, struct sum more)
{
    struct lw_arena *arena = &entry->figures->arena;
    const char *reason = more.reason != NULL ? more.reason : "";
    const char *key =
        lw_text_format(entry->scratch, "%d %" PRIx64 " %" PRIx64 " %" PRIx64 "\n%s\n%s\n%s",
                       (int)more.table, (uint64_t)more.period, (uint64_t)more.player,
                       (uint64_t)more.receiver, more.realm, more.name, reason);
    struct lw_map_entry *slot = lw_map_enter(arena, &entry->figures->sums, key);
    struct sum *sum = slot->value;
    if (sum != NULL) {
        sum->first += more.first;
        sum->second += more.second;
        return;
    }
    more.realm = lw_text_copy(arena, more.realm);
    more.name = lw_text_copy(arena, more.name);
    more.reason = lw_text_copy(arena, reason);
    slot->value = lw_arena_copy(arena, &more, sizeof(more));
}

/*
 * The reasons that staff and shops give are free text. They could name a player, and there is no
 * limit to their number, so such a movement counts under its command.
 */
static const char *reason_of(const AuditEvent *event, const Movement *movement)
{
    const char *reason = movement->reason;
    bool is_word = strlen(reason) <= REASON_MAX_BYTES &&
                   lw_text_is_made_of(reason, "abcdefghijklmnopqrstuvwxyz0123456789_:.-") &&
                   strstr(reason, event->subject) == NULL;
    return lw_text_equal(reason, "debt") || (is_word && !event_is_adjustment(event))
               ? reason
               : event->command;
}

static void add_transfer(const struct entry *entry, struct sum sum, double amount)
{
    const AuditEvent *event = entry->event;
    const char *receiver = event->n_sent == 1 ? event->sent[0]->subject : event->subject;
    if (lw_text_equal(receiver, event->subject) || !lw_player_is_id(receiver))
        return;
    sum.table = TRANSFERS;
    sum.receiver = index_key(entry->index, INDEX_KEY_ID, receiver);
    sum.first = 1;
    sum.second = amount;
    if (!index_erasure_covers(index_erased_at_ms(entry->index, sum.receiver), event))
        add(entry, sum);
}

static void add_movement(const struct entry *entry, const Movement *movement)
{
    const AuditEvent *event = entry->event;
    double amount = (double)movement->delta / (double)lw_ledger_unit(movement->ledger);
    struct sum sum = {.realm = movement->realm[0] != '\0' ? movement->realm : entry->realm,
                      .name = event_balance_name(entry->scratch, movement)};
    struct sum flow = sum;
    flow.table = FLOWS;
    flow.period = event->decided_at_ms / INDEX_HOUR_MS;
    flow.reason = reason_of(event, movement);
    flow.first = LW_MAX(amount, 0);
    flow.second = LW_MAX(-amount, 0);
    add(entry, flow);
    if (!entry->of_player)
        return;
    sum.period = entry->day;
    sum.player = entry->player;
    if (amount < 0) {
        add_transfer(entry, sum, -amount);
        return;
    }
    bool is_given = event_is_adjustment(event) || lw_text_equal(movement->reason, "received");
    sum.table = EARNINGS;
    sum.first = is_given ? 0 : amount;
    sum.second = is_given ? amount : 0;
    add(entry, sum);
}

static void add_luck(const struct entry *entry, const Roll *roll)
{
    struct sum sum = {LUCK, entry->day, entry->player, .realm = entry->realm,
                      .name = entry->event->worker};
    for (size_t i = 0; i < roll->n_chances; i++)
        if (roll->chances[i] > 0 && roll->chances[i] <= RARE_CHANCE_MAX)
            sum.second += roll->chances[i] * (double)roll->n_picks;
    for (size_t i = 0; i < roll->n_picks; i++)
        sum.first +=
            roll->picks[i] < roll->n_chances && roll->chances[roll->picks[i]] <= RARE_CHANCE_MAX;
    if (sum.second > 0)
        add(entry, sum);
}

static void add_roll(const struct entry *entry, const Roll *roll)
{
    struct lw_arena *arena = &entry->figures->arena;
    const char *key = lw_text_format(entry->scratch, "%" PRId64 " %s", entry->day, entry->realm);
    struct lw_map_entry *slot = lw_map_enter(arena, &entry->figures->odds, key);
    if (slot->value == NULL) {
        struct day_odds odds = {.day = entry->day, .realm = lw_text_copy(arena, entry->realm)};
        slot->value = lw_arena_copy(arena, &odds, sizeof(odds));
    }
    struct day_odds *odds = slot->value;
    lw_odds_add_roll(arena, entry->scratch, &odds->table, entry->event->worker, roll);
    if (entry->of_player)
        add_luck(entry, roll);
}

int64_t figures_revision(const struct index *index, struct lw_arena *scratch, const Item *item)
{
    return index_key(index, INDEX_KEY_REVISION,
                     lw_text_format(scratch, "%" PRIu64 " %s", item->revision, item->serial));
}

/* Notes each stake of a revision after one that took it. The view checks whether it was returned.
 */
static void add_stake(const struct entry *entry, int64_t id, const Item *item)
{
    struct sql *sql = &entry->index->sql;
    const AuditEvent *event = entry->event;
    int64_t revision = figures_revision(entry->index, entry->scratch, item);
    bool taken = event_moves_revision(event, FLOW_KIND_CONSUMED, item) ||
                 event_moves_revision(event, FLOW_KIND_HELD, item);
    SQL_RUN(sql, "INSERT OR IGNORE INTO stakes VALUES (?, ?, ?, ?)", SQL_INT(revision),
            SQL_INT(event->decided_at_ms), SQL_INT(id), SQL_INT(taken));
    SQL_RUN(sql,
            "INSERT OR IGNORE INTO restakes SELECT at_ms, event, revision FROM stakes"
            " WHERE revision = ?1 AND at_ms >= ?2 AND (at_ms, event) > (SELECT at_ms, event"
            " FROM stakes WHERE revision = ?1 AND taken ORDER BY at_ms, event LIMIT 1)",
            SQL_INT(revision), SQL_INT(event->decided_at_ms));
}

void figures_add(struct figures *figures, struct index *index, struct lw_arena *scratch, int64_t id,
                 const AuditEvent *event, bool of_player)
{
    struct entry entry = {
        .figures = figures,
        .index = index,
        .scratch = scratch,
        .event = event,
        .realm = lw_text_lower(scratch, event->realm),
        .day = event->decided_at_ms / INDEX_DAY_MS,
        .of_player = of_player && lw_player_is_id(event->subject),
        .player = index_key(index, INDEX_KEY_ID, event->subject),
    };
    for (size_t i = 0; i < event->n_movements; i++)
        if (event_is_source_or_sink(event, event->movements[i]))
            add_movement(&entry, event->movements[i]);
    index_tables_save(index, &figures->tables, scratch, event);
    index_tables_load(index, &figures->tables, scratch, event);
    for (size_t i = 0; i < event->n_rolls; i++) {
        const Roll *roll = lw_known_tables_expand(&figures->tables, scratch, event->rolls[i]);
        if (roll != NULL)
            add_roll(&entry, roll);
    }
    /* A request that is resent after its receipt expired brings its old stake again, into a case.
     */
    bool is_resent = event->refusal != NULL && event->n_case_ids > 0;
    for (size_t i = 0; i < event->n_flows && !is_resent; i++) {
        const Item *item = lw_good_as_item(event->flows[i]->good);
        if (event->flows[i]->kind == FLOW_KIND_STAKED && item != NULL && item->serial[0] != '\0' &&
            item->amount <= 1)
            add_stake(&entry, id, item);
    }
}

static void flush_odds(struct sql *sql, const struct day_odds *odds)
{
    for (size_t i = 0; i < odds->table.tallies.count; i++) {
        const struct lw_odds_tally *tally = odds->table.tallies.entries[i].value;
        SQL_RUN(sql,
                "INSERT INTO odds VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE"
                " SET throws = throws + ?6, hits = hits + ?7, expected = expected + ?8,"
                " variance = variance + ?9",
                SQL_INT(odds->day), SQL_TEXT(odds->realm), SQL_TEXT(tally->worker),
                SQL_TEXT(tally->purpose), SQL_TEXT(tally->label), SQL_INT((int64_t)tally->throws),
                SQL_INT((int64_t)tally->hits), SQL_REAL(tally->expected),
                SQL_REAL(tally->variance));
    }
}

void figures_flush(struct figures *figures, struct index *index)
{
    for (size_t i = 0; i < figures->sums.count; i++) {
        const struct sum *sum = figures->sums.entries[i].value;
        SQL_RUN(&index->sql, upserts[sum->table], SQL_INT(sum->period), SQL_INT(sum->player),
                SQL_INT(sum->receiver), SQL_TEXT(sum->realm), SQL_TEXT(sum->name),
                SQL_TEXT(sum->reason), SQL_REAL(sum->first), SQL_REAL(sum->second));
    }
    for (size_t i = 0; i < figures->odds.count; i++)
        flush_odds(&index->sql, figures->odds.entries[i].value);
    lw_known_tables_deinit(&figures->tables);
    lw_arena_deinit(&figures->arena);
    *figures = (struct figures){0};
}

void figures_forget(struct index *index, int64_t player, int64_t day)
{
    static const char *const deletes[] = {
        "DELETE FROM earnings WHERE day = ?1 AND player = ?2",
        "DELETE FROM luck WHERE day = ?1 AND player = ?2",
        "DELETE FROM transfers WHERE day = ?1 AND ?2 IN (player, receiver)",
    };
    for (size_t i = 0; i < LW_COUNT(deletes); i++)
        SQL_RUN(&index->sql, deletes[i], SQL_INT(day), SQL_INT(player));
}

void figures_expire(struct index *index, int64_t oldest_ms)
{
    static const char *const deletes[] = {
        "DELETE FROM flows WHERE hour < ? * 24",
        "DELETE FROM odds WHERE day < ?",
        "DELETE FROM odds_tables WHERE at_ms / 86400000 + 1 < ?",
        "DELETE FROM earnings WHERE day < ?",
        "DELETE FROM luck WHERE day < ?",
        "DELETE FROM transfers WHERE day < ?",
        "DELETE FROM stakes WHERE at_ms / 86400000 < ?",
        "DELETE FROM restakes WHERE at_ms / 86400000 < ?",
    };
    for (size_t i = 0; i < LW_COUNT(deletes); i++)
        SQL_RUN(&index->sql, deletes[i], SQL_INT(oldest_ms / INDEX_DAY_MS));
}
