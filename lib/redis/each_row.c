/* Reads a partition's whole copy out of Redis. */
#include "base/text.h"
#include "redis/store.h"
#include "runtime/seams.h"

enum {
    ROWS_PER_PAGE = 1000
};

static bool read_mark(struct lw_store *store, int32_t partition, struct lw_mark *mark,
                      struct lw_error *error)
{
    return store->read(store, NULL, partition, NULL, 0, NULL, mark, error) == LW_IO_OK;
}

bool lw_store_each_row(struct lw_store *store, int32_t partition,
                       bool (*visit)(void *context, struct lw_bytes key, struct lw_bytes value),
                       void *context, struct lw_error *error)
{
    struct lw_mark before, after;
    struct lw_arena arena = {0};
    struct lw_scan scan = {.page_rows = ROWS_PER_PAGE};
    bool ok = read_mark(store, partition, &before, error);
    while (ok && before.whole && !scan.done) {
        lw_arena_reset(&arena);
        ok = store->scan(store, &arena, partition, &scan, error) == LW_IO_OK;
        for (size_t i = 0; ok && i < scan.row_count; i++)
            ok = visit(context, lw_text_bytes(scan.rows[i].key), scan.rows[i].value);
    }
    lw_arena_deinit(&arena);
    return ok && read_mark(store, partition, &after, error) &&
           ((before.whole && lw_mark_equal(before, after)) ||
            lw_error_set(error,
                         "Redis's copy of partition %d was emptied or rolled back, or another "
                         "instance has written to it",
                         partition));
}
