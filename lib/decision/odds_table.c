/* Names long tables of odds, and decides which events include them. */
#include "decision/odds_table.h"

#include <sodium.h>

#include "base/checked.h"
#include "decision/work.h"

const struct lw_hashed_odds *lw_odds_table_hash(struct lw_arena *arena, const OddsTable *table)
{
    struct lw_hashed_odds *hashed = LW_ALLOC(arena, struct lw_hashed_odds, 1);
    struct lw_bytes packed = lw_message_pack(arena, table);
    hashed->table = table;
    crypto_generichash(hashed->id, sizeof hashed->id, packed.data, packed.size, NULL, 0);
    return hashed;
}

double *lw_odds_table_chances(struct lw_arena *arena, const OddsTable *table, const TableDraw *draw)
{
    size_t count = table->n_weights;
    if (table->n_groups != 0 && table->n_groups != count)
        return NULL;
    double *chances = LW_ALLOC(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        size_t group = table->n_groups != 0 ? table->groups[i] : 0;
        if (group >= draw->n_factors)
            return NULL;
        chances[i] = table->weights[i] * draw->factors[group];
    }
    for (size_t i = 0; i < draw->n_left_out; i++) {
        if (draw->left_out[i] >= count)
            return NULL;
        chances[draw->left_out[i]] = 0;
    }
    return chances;
}

/* Readers take the audit partitions in any order, so each partition needs its own copy. */
static uint64_t key_of(const struct lw_work *work, const TableDraw *draw)
{
    uint64_t key;
    memcpy(&key, draw->table_id.data, sizeof key);
    int32_t count = LW_MAX(work->engine->audit_partitions, 1);
    return key + (uint64_t)lw_topic_partition(lw_text_bytes(work->decision.subject), count);
}

/* The key's entry, or else the oldest. */
static struct lw_written_table *entry_for(struct lw_written_tables *written, uint64_t key)
{
    struct lw_written_table *oldest = written->items;
    for (size_t i = 0; i < LW_COUNT(written->items); i++) {
        if (written->items[i].key == key)
            return &written->items[i];
        if (written->items[i].at_ms < oldest->at_ms)
            oldest = &written->items[i];
    }
    return oldest;
}

bool lw_odds_table_is_due(const struct lw_work *work, const TableDraw *draw)
{
    uint64_t key = key_of(work, draw);
    const struct lw_written_table *entry = entry_for(&work->shard->written_tables, key);
    int64_t age_ms = work->batch->wall_ms - entry->at_ms;
    if (entry->key == key && age_ms >= 0 && age_ms < LW_ODDS_TABLE_REPEAT_MS)
        return false;
    const AuditEvent *audit = work->decision.audit;
    for (size_t i = 0; i < audit->n_rolls; i++) {
        const TableDraw *earlier = audit->rolls[i]->table_draw;
        if (earlier != NULL && earlier->table != NULL && key_of(work, earlier) == key)
            return false;
    }
    return true;
}

void lw_odds_tables_note(struct lw_work *work)
{
    const AuditEvent *audit = work->decision.audit;
    for (size_t i = 0; i < audit->n_rolls; i++) {
        const TableDraw *draw = audit->rolls[i]->table_draw;
        if (draw == NULL || draw->table == NULL)
            continue;
        uint64_t key = key_of(work, draw);
        *entry_for(&work->shard->written_tables, key) =
            (struct lw_written_table){key, work->batch->wall_ms};
    }
}
