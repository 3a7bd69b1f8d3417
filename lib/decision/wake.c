/* Wake-ups, which run when a tick is read. */
#include "base/checked.h"
#include "decision/background.h"
#include "decision/clicks.h"
#include "decision/receipt.h"

enum {
    ROWS_PER_READ = 64,
    TICK_MAX_BYTES = 4 * 1024 * 1024,
    RETRY_MS = 60 * 1000,
};

void lw_shard_wake_at(struct lw_shard *shard, Row *row, int64_t at_ms)
{
    row->wake_at_ms = at_ms;
    if (at_ms != 0)
        shard->next_wake_ms = LW_MIN(shard->next_wake_ms, at_ms);
}

static void rearm(struct lw_shard *shard, const char *key, int64_t at_ms)
{
    Row *row = lw_table_draft(&shard->table, key);
    lw_shard_wake_at(shard, row, at_ms);
    lw_table_put(&shard->table, key, row);
}

static void wake_row(const struct lw_engine *engine, struct lw_batch *batch, struct lw_shard *shard,
                     const char *key)
{
    size_t subject_bytes = strcspn(key, "/");
    const char *name = key + subject_bytes + 1;
    if (lw_text_starts_with(name, LW_RECEIPT_PREFIX)) {
        lw_receipt_expire(shard, key);
        return;
    }
    const struct lw_row_kind *kind = lw_worker_row_kind(engine->worker, name);
    LW_ASSERT(kind != NULL && kind->wake != NULL);
    rearm(shard, key, 0);

    Header *header = LW_NEW(batch->arena, Header);
    header->subject = lw_arena_copy(batch->arena, key, subject_bytes);
    struct lw_work work;
    lw_work_begin(&work, engine, batch, shard, header,
                  lw_text_format(batch->arena, "wake:%s", kind->name));
    /* Beginning applies a season that the subject has missed, which may end the row. */
    if (lw_table_get(&shard->table, key) == NULL)
        return;
    work.decision.row = name;
    struct lw_outcome outcome = {kind->name, LW_APPLIED, ""};
    lw_verdict verdict = lw_work_run(&work, kind->wake);
    if (verdict != REFUSAL_NONE) {
        lw_work_refuse(&work, verdict);
        rearm(shard, key, lw_saturating_add(shard->progress.now_ms, RETRY_MS));
        outcome = (struct lw_outcome){kind->name, LW_REFUSED, work.decision.audit->refusal->code};
    }
    lw_work_finish(&work, lw_work_did_something(&work));
    LW_APPEND(batch->arena, batch->outcomes, batch->outcome_count, outcome);
}

/* In receipts. */
static size_t cost_of(const char *key)
{
    return lw_text_starts_with(key + strcspn(key, "/") + 1, LW_RECEIPT_PREFIX)
               ? 1
               : LW_BACKGROUND_RECEIPTS_PER_DECISION;
}

void lw_wake_due(const struct lw_engine *engine, struct lw_batch *batch, struct lw_shard *shard)
{
    size_t allowance = lw_background_decisions(shard) * LW_BACKGROUND_RECEIPTS_PER_DECISION;
    struct lw_members found = lw_table_range(&shard->table, lw_range_of_wake_ups(allowance + 1));
    struct lw_member *due = LW_ALLOC(batch->arena, struct lw_member, found.count);
    const char **keys = LW_ALLOC(batch->arena, const char *, found.count);
    size_t count = 0;
    shard->next_wake_ms = INT64_MAX;
    for (size_t spent = 0; count < found.count; count++) {
        due[count] = lw_index_parse(batch->arena, found.items[count]);
        keys[count] = due[count].key;
        spent += cost_of(keys[count]);
        if (spent > allowance || due[count].number > shard->progress.now_ms) {
            shard->next_wake_ms = due[count].number;
            break;
        }
    }

    size_t stop_at_bytes = batch->arena->used_bytes + TICK_MAX_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (batch->arena->used_bytes > stop_at_bytes) {
            shard->next_wake_ms = LW_MIN(shard->next_wake_ms, due[i].number);
            return;
        }
        /* Rows may be large, so all of them at once might not fit in memory. */
        if (i % ROWS_PER_READ == 0) {
            size_t used_bytes = batch->arena->used_bytes;
            size_t reading = LW_MIN(count - i, (size_t)ROWS_PER_READ);
            lw_table_load(&shard->table, keys + i, reading);
            lw_clicks_load(shard, keys + i, reading);
            if (i == 0)
                stop_at_bytes += batch->arena->used_bytes - used_bytes;
        }
        /* An earlier wake-up of this tick may have moved or deleted the row. */
        const Row *row = lw_table_get(&shard->table, keys[i]);
        if (row != NULL && row->wake_at_ms == due[i].number)
            wake_row(engine, batch, shard, keys[i]);
    }
}
