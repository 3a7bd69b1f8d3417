/* The batch's view of a partition. */
#include "decision/table.h"

#include "base/checked.h"
#include "base/text.h"
#include "decision/overlay.h"

const char *lw_table_key(struct lw_arena *arena, const char *subject, const char *name)
{
    char *key = LW_ALLOC(arena, char, strlen(subject) + strlen(name) + 2);
    char *slash = stpcpy(key, subject);
    *slash = '/';
    stpcpy(slash + 1, name);
    return key;
}

void lw_table_load(struct lw_table *table, const char *const *keys, size_t count)
{
    size_t first = table->slots.count;
    const char **missing = LW_ALLOC(table->arena, const char *, count);
    size_t missing_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct lw_map_entry *entry = lw_map_enter(table->arena, &table->slots, keys[i]);
        if (entry->value != NULL)
            continue;
        struct lw_slot *slot = entry->value = LW_ALLOC(table->arena, struct lw_slot, 1);
        missing[missing_count++] = slot->key = entry->key;
    }
    if (missing_count == 0)
        return;

    struct lw_bytes *values = LW_ALLOC(table->arena, struct lw_bytes, missing_count);
    if (!table->source->read(table->source, table->partition, true, missing, missing_count, values))
        longjmp(*table->escape, 1);
    for (size_t i = 0; i < missing_count; i++) {
        if (values[i].data == NULL)
            continue;
        struct lw_slot *slot = table->slots.entries[first + i].value;
        slot->after = slot->before = LW_UNPACK(table->arena, Row, values[i]);
        LW_ASSERT(slot->before != NULL && slot->before->format <= LW_ROW_FORMAT);
    }
}

struct lw_slot *lw_table_slot(struct lw_table *table, const char *key)
{
    struct lw_slot *slot = lw_map_get(&table->slots, key);
    if (slot != NULL)
        return slot;
    lw_table_load(table, &key, 1);
    return table->slots.entries[table->slots.count - 1].value;
}

const Row *lw_table_get(struct lw_table *table, const char *key)
{
    return lw_table_slot(table, key)->after;
}

Row *lw_table_draft(struct lw_table *table, const char *key)
{
    return lw_slot_draft(table, lw_table_slot(table, key));
}

void lw_table_put(struct lw_table *table, const char *key, const Row *row)
{
    lw_slot_put(table, lw_table_slot(table, key), row);
}

Row *lw_slot_draft(struct lw_table *table, const struct lw_slot *slot)
{
    Row *draft = LW_NEW(table->arena, Row);
    if (slot->after != NULL)
        *draft = *slot->after;
    draft->format =
        table->has_realms ? LW_ROW_FORMAT : LW_MAX(draft->format, (uint32_t)LW_ROW_FORMAT_SHARED);
    return draft;
}

void lw_slot_put(struct lw_table *table, struct lw_slot *slot, const Row *row)
{
    if (slot->after == row)
        return;
    LW_APPEND(table->arena, table->undo, table->undo_count, {slot, slot->after});
    if (!slot->listed)
        LW_APPEND(table->arena, table->written, table->written_count, slot);
    slot->listed = true;
    slot->after = row;
    slot->diffed = false;
}

void lw_table_roll_back(struct lw_table *table, size_t undo_count)
{
    while (table->undo_count > undo_count) {
        struct lw_undo undo = table->undo[--table->undo_count];
        undo.slot->after = undo.row;
        undo.slot->diffed = false;
    }
}

void lw_slot_diff(struct lw_arena *arena, struct lw_slot *slot)
{
    if (slot->diffed)
        return;
    slot->gained = slot->lost = (struct lw_members){0};
    lw_index_diff(arena, slot->key, slot->before, slot->after, &slot->gained, &slot->lost);
    slot->diffed = true;
}

struct lw_members lw_table_range(struct lw_table *table, struct lw_range range)
{
    struct lw_overlay changes = {.range = range};
    for (size_t i = 0; i < table->written_count; i++) {
        lw_slot_diff(table->arena, table->written[i]);
        lw_overlay_add(table->arena, &changes, table->written[i]->gained, table->written[i]->lost);
    }
    struct lw_members stored = {0};
    if (!table->source->range(table->source, table->partition, true, lw_overlay_needs(&changes),
                              &stored))
        longjmp(*table->escape, 1);
    return lw_overlay_apply(table->arena, &changes, stored);
}
