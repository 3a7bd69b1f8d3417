/* A hash table of rows and a tree of index members, for each partition. */
#include "tests/bench/timings/store.h"

#include <stdlib.h>

#include "base/text.h"
#include "runtime/progress.h"

static struct lw_bytes copy_of(struct lw_arena *arena, GBytes *bytes)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    return (struct lw_bytes){lw_arena_copy(arena, data, size), size};
}

static bool read_rows(struct lw_source *source, int32_t partition, bool exact,
                      const char *const *keys, size_t count, struct lw_bytes *values)
{
    (void)exact;
    struct store *store = (struct store *)source;
    struct store_partition *at = &store->partitions[partition];
    for (size_t i = 0; i < count; i++) {
        GBytes *row = g_hash_table_lookup(at->rows, keys[i]);
        values[i] = row != NULL ? copy_of(store->arena, row) : (struct lw_bytes){0};
        if (lw_text_equal(keys[i], LW_PROGRESS_KEY))
            values[i] = lw_progress_pack(store->arena, &at->shard.progress);
    }
    return true;
}

static bool read_range(struct lw_source *source, int32_t partition, bool exact,
                       struct lw_range range, struct lw_members *members)
{
    (void)exact;
    struct store *store = (struct store *)source;
    GBytes *after = g_bytes_new_static(range.after.data, range.after.size);
    *members = (struct lw_members){0};
    for (GTreeNode *node = g_tree_upper_bound(store->partitions[partition].members, after);
         node != NULL && members->count < range.limit; node = g_tree_node_next(node)) {
        struct lw_bytes member = copy_of(store->arena, g_tree_node_key(node));
        if (!lw_range_has(range, member))
            break;
        LW_APPEND(store->arena, members->items, members->count, member);
    }
    g_bytes_unref(after);
    return true;
}

static int compare(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return g_bytes_compare(a, b);
}

static void free_bytes(gpointer bytes)
{
    g_bytes_unref(bytes);
}

void store_init(struct store *store, struct lw_arena *arena, int32_t partition_count)
{
    *store = (struct store){{read_rows, read_range},
                            arena,
                            lw_calloc((size_t)partition_count, sizeof *store->partitions),
                            partition_count};
    for (int32_t i = 0; i < partition_count; i++) {
        struct store_partition *at = &store->partitions[i];
        at->shard.progress = *LW_NEW(arena, Progress);
        at->shard.progress.partition_count = partition_count;
        at->shard.progress.heads_ranked = true;
        at->shard.next_wake_ms = INT64_MAX;
        at->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_bytes);
        at->members = g_tree_new_full(compare, NULL, free_bytes, NULL);
    }
}

void store_deinit(struct store *store)
{
    for (int32_t i = 0; i < store->partition_count; i++) {
        g_hash_table_unref(store->partitions[i].rows);
        g_tree_unref(store->partitions[i].members);
    }
    free(store->partitions);
}

void store_write(struct store *store, const struct lw_table *table)
{
    struct store_partition *at = &store->partitions[table->partition];
    for (size_t i = 0; i < table->written_count; i++) {
        struct lw_slot *slot = table->written[i];
        lw_slot_diff(table->arena, slot);
        if (slot->after != NULL) {
            struct lw_bytes row = lw_message_pack(table->arena, slot->after);
            g_hash_table_insert(at->rows, g_strdup(slot->key), g_bytes_new(row.data, row.size));
        } else {
            g_hash_table_remove(at->rows, slot->key);
        }
        for (size_t j = 0; j < slot->lost.count; j++) {
            GBytes *lost = g_bytes_new_static(slot->lost.items[j].data, slot->lost.items[j].size);
            g_tree_remove(at->members, lost);
            g_bytes_unref(lost);
        }
        for (size_t j = 0; j < slot->gained.count; j++)
            g_tree_insert(at->members,
                          g_bytes_new(slot->gained.items[j].data, slot->gained.items[j].size),
                          NULL);
    }
}
