/*
 * Deciding a command takes several times the memory of what comes out of it. So a batch is decided
 * in slices, and only their outputs and changed rows are kept.
 */
#include <stdlib.h>

#include "runtime/instance.h"

void lw_transaction_deinit(struct lw_transaction *transaction)
{
    lw_arena_deinit(&transaction->arena);
    free(transaction->outputs.items);
    *transaction = (struct lw_transaction){0};
}

static const uint8_t *place(uint8_t *at, struct lw_bytes bytes)
{
    return bytes.data != NULL ? memcpy(at, bytes.data, bytes.size) : NULL;
}

void lw_transaction_add(struct lw_transaction *transaction, struct lw_output output)
{
    struct lw_outputs *outputs = &transaction->outputs;
    outputs->items =
        lw_heap_grow(outputs->items, outputs->count, &transaction->output_capacity, sizeof output);
    uint8_t *bytes = lw_arena_take(&transaction->arena, output.key.size + output.value.size);
    output.key.data = place(bytes, output.key);
    output.value.data = place(bytes + output.key.size, output.value);
    outputs->items[outputs->count++] = output;
}

size_t lw_transaction_bytes(const struct lw_transaction *transaction)
{
    return transaction->arena.used_bytes + transaction->outputs.count * sizeof(struct lw_output);
}

static void tally(struct lw_transaction *transaction, struct lw_outcome outcome)
{
    for (size_t i = transaction->tally_count; i > 0; i--) {
        struct lw_outcome_count *known = &transaction->tallies[i - 1];
        if (lw_outcome_equal(known->outcome, outcome)) {
            known->count++;
            return;
        }
    }
    LW_APPEND(&transaction->arena, transaction->tallies, transaction->tally_count, {outcome, 1});
}

void lw_transaction_end_slice(struct lw_runtime *runtime)
{
    struct lw_batch *slice = &runtime->batch;
    for (size_t i = 0; i < slice->outputs.count; i++)
        lw_transaction_add(&runtime->open, slice->outputs.items[i]);
    for (size_t i = 0; i < slice->outcome_count; i++)
        tally(&runtime->open, slice->outcomes[i]);
    slice->outputs = (struct lw_outputs){0};
    slice->outcomes = NULL;
    slice->outcome_count = 0;
    LW_EACH_PARTITION (runtime, partition) {
        if (!partition->in_batch)
            continue;
        partition->shard.progress.row_count +=
            lw_unsaved_take(runtime->unsaved, &partition->shard.table);
        lw_copy_open_table(runtime, partition);
    }
    lw_cache_trim(runtime->cache, lw_unsaved_bytes(runtime->unsaved));
    lw_arena_reset(&runtime->work);
}
