/* Storing watermarks, checking requests against them, and deleting the receipts below them. */
#include "decision/watermark.h"

#include "base/checked.h"
#include "decision/background.h"
#include "decision/receipt.h"
#include "proto/admin.h"

enum {
    STEP_MAX_BYTES = 4 * 1024 * 1024,
    ROWS_PER_READ = 64,
};

static const char *row_name(struct lw_arena *arena, const char *series)
{
    return lw_table_key(arena, LW_WATERMARK_ROW, series);
}

static bool covers(const Watermark *watermark, uint64_t number)
{
    for (size_t i = 0; i < watermark->n_except; i++)
        if (watermark->except[i] == number)
            return false;
    return number < watermark->below;
}

void lw_watermark_want(struct lw_needs *needs, const struct lw_input *input)
{
    struct lw_arena *arena = needs->arena;
    if (input->numbered.series != NULL)
        LW_APPEND(arena, needs->keys, needs->key_count,
                  lw_table_key(arena, lw_topic_partition_key(arena, input->record.partition),
                               row_name(arena, input->numbered.series)));
}

enum lw_watermark_finding lw_watermark_find(struct lw_work *work)
{
    struct lw_decision *decision = &work->decision;
    struct lw_numbered_id id = work->input->numbered;
    if (id.series == NULL)
        return LW_WATERMARK_NONE;
    const Watermark *watermark =
        LW_PARTITION_ROW(decision, Watermark, row_name(decision->arena, id.series));
    if (watermark == NULL || !covers(watermark, id.number))
        return LW_WATERMARK_NONE;
    return lw_receipt_first_issued_ms(work->input) <= watermark->issued_by_ms ? LW_WATERMARK_COPY
                                                                              : LW_WATERMARK_REUSED;
}

/*
 * A worker of release 0.1.0 knows no watermarks, and the first one stops it. So a partition takes
 * none while such a worker may still come to own it.
 */
static bool takes_watermarks(const struct lw_work *work)
{
    const Progress *progress = &work->shard->progress;
    return progress->has_watermarks ||
           work->input->record.appended_at_ms > progress->unsealed_until_ms;
}

bool lw_watermark_may_replace(const struct lw_work *work)
{
    return work->input->numbered.series != NULL && takes_watermarks(work);
}

/* An index is read from its highest score, so the lowest number comes first. */
void lw_watermark_index(const struct lw_work *work, Row *receipt_row)
{
    RowScore *score = LW_NEW(work->decision.arena, RowScore);
    score->index = LW_BORROW(work->input->numbered.series);
    score->score = -(int64_t)work->input->numbered.number;
    LW_APPEND_COPY(work->decision.arena, receipt_row->scores, receipt_row->n_scores, score);
}

void lw_watermark_merge(Watermark *into, const Watermark *from)
{
    if (from->below > into->below) {
        into->below = from->below;
        into->except = from->except;
        into->n_except = from->n_except;
        into->issued_by_ms = from->issued_by_ms;
    }
    into->replaced_issued_at_ms = LW_MAX(into->replaced_issued_at_ms, from->replaced_issued_at_ms);
    into->ends_at_ms = LW_MAX(into->ends_at_ms, from->ends_at_ms);
}

/* A receipt that stays leaves the index, so that no later step reads it again. */
static void release(struct lw_work *work, Watermark *watermark, const char *key, uint64_t number)
{
    if (covers(watermark, number) && lw_receipt_release(work, key, watermark))
        return;
    Row *row = lw_table_draft(&work->shard->table, key);
    row->n_scores = 0;
    lw_table_put(&work->shard->table, key, row);
}

/* Deletes one step's worth of the receipts below the watermark. Returns whether more may be left.
 */
static bool release_some(struct lw_work *work, const char *series, Watermark *watermark)
{
    struct lw_arena *arena = work->decision.arena;
    struct lw_table *table = &work->shard->table;
    size_t limit = lw_background_decisions(work->shard) * LW_BACKGROUND_RECEIPTS_PER_DECISION;
    struct lw_members found = lw_table_range(table, lw_range_of_index(arena, series, NULL, limit));
    const char **keys = LW_ALLOC(arena, const char *, found.count);
    uint64_t *numbers = LW_ALLOC(arena, uint64_t, found.count);
    size_t count = 0;
    for (; count < found.count; count++) {
        struct lw_member member = lw_index_parse(arena, found.items[count]);
        keys[count] = member.key;
        numbers[count] = (uint64_t)-member.number;
        if (numbers[count] >= watermark->below)
            break;
    }

    size_t stop_at_bytes = arena->used_bytes + STEP_MAX_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (i % ROWS_PER_READ == 0) {
            if (arena->used_bytes > stop_at_bytes)
                return true;
            lw_table_load(table, keys + i, LW_MIN(count - i, (size_t)ROWS_PER_READ));
        }
        release(work, watermark, keys[i], numbers[i]);
    }
    return count == limit;
}

/* Takes one step, and then stores the row until its next step or its end, or deletes it. */
static void advance(struct lw_decision *decision, const char *name, Watermark *watermark)
{
    struct lw_work *work = decision->work;
    Progress *progress = &work->shard->progress;
    work->housekeeping = true;
    bool more = release_some(work, name + strlen(LW_WATERMARK_ROW "/"), watermark);
    if (!more && watermark->ends_at_ms <= decision->now_ms) {
        /* If time ever goes back, the requests that it covered must still count as too old. */
        progress->forgotten_request_ms =
            LW_MAX(progress->forgotten_request_ms, watermark->replaced_issued_at_ms);
        lw_row_delete(decision, name);
        return;
    }
    progress->has_watermarks = true;
    lw_row_put(decision, name, watermark);
    lw_row_wake_at(decision, name, more ? decision->now_ms : watermark->ends_at_ms);
}

lw_verdict lw_watermark_raise(struct lw_decision *decision)
{
    const AcknowledgeRequests *asked = LW_COMMAND(decision, AcknowledgeRequests);
    if (!lw_text_is_label(asked->series, LW_HEADER_TEXT_MAX_BYTES) ||
        !lw_text_ends_with(asked->series, LW_SERIES_SUFFIX))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A series is at most 200 bytes, and ends with \"" LW_SERIES_SUFFIX "\".");
    if (decision->header->issued_at_ms <= 0)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "An acknowledgement needs its time of issue, in header.issued_at_ms.");
    if (decision->work->dry_run || !takes_watermarks(decision->work))
        return REFUSAL_NONE;

    const char *name = row_name(decision->arena, asked->series);
    Watermark *watermark = LW_ROW(decision, Watermark, name);
    if (watermark == NULL)
        watermark = LW_NEW(decision->arena, Watermark);
    lw_watermark_merge(watermark, &(Watermark){.below = asked->below,
                                               .except = asked->except,
                                               .n_except = asked->n_except,
                                               .issued_by_ms = decision->header->issued_at_ms});
    advance(decision, name, watermark);
    return REFUSAL_NONE;
}

lw_verdict lw_watermark_wake(struct lw_decision *decision)
{
    advance(decision, decision->row, LW_ROW(decision, Watermark, decision->row));
    return REFUSAL_NONE;
}
