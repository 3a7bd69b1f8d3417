/* An array of entries in the order of their offsets. */
#include "tests/sim/log.h"

#include <stdbool.h>

#include "base/map.h"

int64_t lab_log_append(struct lab_log *log, struct lw_arena *arena, struct lw_record record,
                       const enum lab_fate *fate)
{
    record.offset = log->high++;
    record.key = lw_arena_copy_bytes(arena, record.key);
    record.value = lw_arena_copy_bytes(arena, record.value);
    LW_APPEND(arena, log->entries, log->count, {record, fate});
    return record.offset;
}

static enum lab_fate fate_of(const struct lab_entry *entry)
{
    return entry->fate != NULL ? *entry->fate : LAB_COMMITTED;
}

static size_t first_from(const struct lab_log *log, int64_t offset)
{
    size_t low = 0;
    size_t high = log->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (log->entries[middle].record.offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct lw_record *lab_log_next(const struct lab_log *log, int64_t *offset)
{
    if (*offset >= log->high)
        return NULL;
    for (size_t i = first_from(log, *offset > log->low ? *offset : log->low); i < log->count; i++) {
        const struct lab_entry *entry = &log->entries[i];
        *offset = entry->record.offset + (fate_of(entry) != LAB_OPEN);
        if (fate_of(entry) != LAB_ABORTED)
            return fate_of(entry) == LAB_COMMITTED ? &entry->record : NULL;
    }
    *offset = log->high;
    return NULL;
}

void lab_log_compact(struct lab_log *log, struct lw_arena *arena, int64_t tombstones_before_ms)
{
    struct lw_arena scratch = {0};
    struct lw_map latest = {0};
    int64_t stable = log->low;
    for (const struct lw_record *record; (record = lab_log_next(log, &stable)) != NULL;)
        lw_map_put(&scratch, &latest, (const char *)record->key.data, record);

    struct lab_log compacted = *log;
    compacted.entries = NULL;
    compacted.count = 0;
    for (size_t i = 0; i < log->count; i++) {
        const struct lw_record *record = &log->entries[i].record;
        bool expired = record->value.data == NULL && record->appended_at_ms < tombstones_before_ms;
        if (record->offset >= stable ||
            (lw_map_get(&latest, (const char *)record->key.data) == record && !expired))
            LW_APPEND(arena, compacted.entries, compacted.count, log->entries[i]);
    }
    *log = compacted;
    lw_arena_deinit(&scratch);
}

void lab_log_truncate(struct lab_log *log, int64_t offset)
{
    log->low = offset;
}
