/* Two generations of tables. When the newer is full, the older is dropped. */
#include "game/known_tables.h"

#include <sodium.h>
#include <string.h>

enum {
    GENERATION_MAX_BYTES = 16 * 1024 * 1024,
    KEY_BYTES = 2 * LW_ODDS_TABLE_ID_BYTES + 1,
};

static const char *key_of(char key[KEY_BYTES], ProtobufCBinaryData id)
{
    return id.len == LW_ODDS_TABLE_ID_BYTES ? sodium_bin2hex(key, KEY_BYTES, id.data, id.len) : "";
}

bool lw_known_tables_add(struct lw_known_tables *known, struct lw_arena *scratch,
                         ProtobufCBinaryData id, const OddsTable *table)
{
    if (id.len != LW_ODDS_TABLE_ID_BYTES ||
        memcmp(id.data, lw_odds_table_hash(scratch, table)->id, id.len) != 0)
        return false;
    char buffer[KEY_BYTES];
    const char *key = key_of(buffer, id);
    if (lw_map_get(&known->newer.by_id, key) != NULL)
        return true;
    if (known->newer.arena.used_bytes > GENERATION_MAX_BYTES) {
        lw_arena_deinit(&known->older.arena);
        *known = (struct lw_known_tables){.older = known->newer};
    }
    struct lw_arena *arena = &known->newer.arena;
    struct lw_known_table *entry = LW_ALLOC(arena, struct lw_known_table, 1);
    entry->table = lw_message_clone(arena, table);
    lw_map_put(arena, &known->newer.by_id, key, entry);
    return true;
}

bool lw_known_tables_learn(struct lw_known_tables *known, struct lw_arena *scratch,
                           const AuditEvent *event)
{
    bool sound = true;
    for (size_t i = 0; i < event->n_rolls; i++) {
        const TableDraw *draw = event->rolls[i]->table_draw;
        if (draw != NULL && draw->table != NULL)
            sound &= lw_known_tables_add(known, scratch, draw->table_id, draw->table);
    }
    return sound;
}

struct lw_known_table *lw_known_tables_find(const struct lw_known_tables *known, const Roll *roll)
{
    if (known == NULL || roll->table_draw == NULL)
        return NULL;
    char buffer[KEY_BYTES];
    const char *key = key_of(buffer, roll->table_draw->table_id);
    struct lw_known_table *entry = lw_map_get(&known->newer.by_id, key);
    return entry != NULL ? entry : lw_map_get(&known->older.by_id, key);
}

const Roll *lw_known_tables_expand(const struct lw_known_tables *known, struct lw_arena *arena,
                                   const Roll *roll)
{
    const TableDraw *draw = roll->table_draw;
    if (draw == NULL)
        return roll;
    const struct lw_known_table *entry = lw_known_tables_find(known, roll);
    double *chances = entry != NULL ? lw_odds_table_chances(arena, entry->table, draw) : NULL;
    if (chances == NULL)
        return NULL;
    Roll *full = lw_arena_copy(arena, roll, sizeof *roll);
    full->table_draw = NULL;
    full->sides = 0;
    full->chances = chances;
    full->n_chances = entry->table->n_weights;
    full->labels = entry->table->labels;
    full->n_labels = entry->table->n_labels;
    full->picks = LW_ALLOC(arena, uint32_t, draw->n_outcomes);
    full->n_picks = draw->n_outcomes;
    for (size_t i = 0; i < draw->n_outcomes; i++)
        full->picks[i] = draw->outcomes[i]->index;
    return full;
}

void lw_known_tables_deinit(struct lw_known_tables *known)
{
    lw_arena_deinit(&known->newer.arena);
    lw_arena_deinit(&known->older.arena);
    *known = (struct lw_known_tables){0};
}

const TableOutcome *lw_roll_table_outcome(const Roll *roll, size_t value)
{
    const TableDraw *draw = roll->table_draw;
    return draw != NULL && value < draw->n_outcomes ? draw->outcomes[value] : NULL;
}
