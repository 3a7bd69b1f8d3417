/* The row with a whole partition's state, and pausing, which is stored in it. */
#include "decision/admin.h"

static void note_format(struct lw_shard *shard, const PartitionState *state)
{
    shard->progress.has_realms = shard->table.has_realms = state->n_realm_changes > 0;
}

const PartitionState *lw_partition_state(struct lw_work *work)
{
    struct lw_table *table = &work->shard->table;
    if (table->state_slot == NULL) {
        const char *subject = lw_topic_partition_key(table->arena, table->partition);
        table->state_slot =
            lw_table_slot(table, lw_table_key(table->arena, subject, LW_PARTITION_ROW_NAME));
    }
    const Row *row = table->state_slot->after;
    if (table->state == NULL || row != table->state_row) {
        struct lw_bytes stored = row != NULL ? lw_message_bytes(row->value) : (struct lw_bytes){0};
        table->state = LW_UNPACK(table->arena, PartitionState, stored);
        table->state_row = row;
        LW_ASSERT(table->state != NULL);
        note_format(work->shard, table->state);
    }
    return table->state;
}

void lw_partition_store(struct lw_decision *decision, const PartitionState *state)
{
    note_format(decision->work->shard, state);
    lw_row_put(decision, LW_PARTITION_ROW_NAME, state);
}

lw_verdict lw_admin_get_partition(struct lw_decision *decision)
{
    const struct lw_realms_file *file = decision->work->engine->realms;
    PartitionState *state = LW_REPLY(decision, PartitionState);
    *state = *lw_partition_state(decision->work);
    if (file != NULL) {
        state->file_realms = file->realms.items;
        state->n_file_realms = file->realms.count;
        state->file_separate = file->separate.items;
        state->n_file_separate = file->separate.count;
    }
    return REFUSAL_NONE;
}

/* This partition waits for its own copy too, so that all get such commands in the same order. */
bool lw_partition_pass_on(struct lw_decision *decision)
{
    if (decision->work->input->internal)
        return false;
    lw_send_to_partitions(decision, decision->body);
    lw_admin_get_partition(decision);
    return true;
}

lw_verdict lw_admin_set_pause(struct lw_decision *decision)
{
    const SetPause *set = LW_COMMAND(decision, SetPause);
    LW_TRY(lw_admin_begin_change(decision, set->reason, false, set->dry_run));
    lw_audit_outcome(decision, set->paused ? "paused" : "resumed");
    if (lw_partition_pass_on(decision))
        return REFUSAL_NONE;
    PartitionState state = *lw_partition_state(decision->work);
    state.paused = set->paused;
    state.pause_reason =
        lw_text_clip(decision->arena, set->paused ? set->reason : "", LW_HEADER_TEXT_MAX_BYTES);
    lw_partition_store(decision, &state);
    return REFUSAL_NONE;
}

lw_verdict lw_pause_check(struct lw_work *work)
{
    const PartitionState *state = lw_partition_state(work);
    if (!state->paused)
        return REFUSAL_NONE;
    return state->pause_reason[0] == '\0'
               ? REFUSAL_PAUSED
               : lw_refuse(&work->decision, REFUSAL_PAUSED, "This is paused for now: %s",
                           state->pause_reason);
}
