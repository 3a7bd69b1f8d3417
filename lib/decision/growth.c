/* Each partition count is a multiple of the first, so a key keeps its remainder by that count. */
#include "decision/growth.h"

bool lw_growth_moved(const Progress *progress, const struct lw_record *record)
{
    int32_t first_count = progress->first_partition_count;
    if (first_count <= 0)
        return false;
    int32_t home = lw_topic_partition(record->key, progress->partition_count);
    return home > record->partition && home % first_count == record->partition % first_count;
}

bool lw_growth_forward(const struct lw_engine *engine, struct lw_batch *batch,
                       const Progress *progress, const struct lw_input *input)
{
    const struct lw_record *record = &input->record;
    if (input->fault != REFUSAL_MISROUTED || !lw_growth_moved(progress, record))
        return false;
    if (record->offset >= progress->copied_before_offset)
        LW_APPEND(batch->arena, batch->outputs.items, batch->outputs.count,
                  {LW_TOPIC_COMMANDS, engine->worker->contract->name,
                   lw_topic_partition(record->key, progress->partition_count),
                   lw_arena_copy_bytes(batch->arena, record->key),
                   lw_arena_copy_bytes(batch->arena, record->value)});
    return true;
}
