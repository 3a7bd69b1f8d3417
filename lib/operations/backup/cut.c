/*
 * Moving one partition's cut back excludes the commands that it sent, which may move others back.
 * So the search repeats until nothing changes.
 */
#include "operations/backup/cut.h"

static void find_limits(struct cut *cut)
{
    cut->limits = NULL;
    cut->limit_count = 0;
    for (size_t i = 0; i < cut->count; i++) {
        const struct cut_partition *partition = &cut->partitions[i];
        const struct cut_step *chosen = &partition->steps[partition->chosen];
        uint64_t stream = 0;
        for (const struct cut_step *step = chosen + 1;
             step < partition->steps + partition->step_count; step++) {
            if (step->stream == stream)
                continue;
            stream = step->stream;
            LW_APPEND(
                cut->arena, cut->limits, cut->limit_count,
                {.stream = stream, .position = stream == chosen->stream ? chosen->position : 0});
        }
    }
}

bool cut_excludes(const struct cut *cut, uint64_t stream, uint64_t position)
{
    for (size_t i = 0; i < cut->limit_count; i++)
        if (cut->limits[i].stream == stream && position > cut->limits[i].position)
            return true;
    return false;
}

/* The offset of the first command that was sent after the cut, or INT64_MAX. */
static int64_t first_excluded(const struct cut *cut, const struct cut_partition *partition)
{
    for (size_t i = 0; i < partition->arrival_count; i++)
        if (cut_excludes(cut, partition->arrivals[i].stream, partition->arrivals[i].position))
            return partition->arrivals[i].offset;
    return INT64_MAX;
}

bool cut_choose(struct cut *cut)
{
    for (bool moved = true; moved;) {
        moved = false;
        find_limits(cut);
        for (size_t i = 0; i < cut->count; i++) {
            struct cut_partition *partition = &cut->partitions[i];
            int64_t offset = first_excluded(cut, partition);
            for (; partition->steps[partition->chosen].input_offset > offset; moved = true) {
                if (partition->chosen == 0)
                    return false;
                partition->chosen--;
            }
        }
    }
    return true;
}
