/* Merges changes into a range of stored index members. */
#include "decision/overlay.h"

#include "base/checked.h"

static void append_within(struct lw_arena *arena, struct lw_members *to, struct lw_members from,
                          struct lw_range range)
{
    for (size_t i = 0; i < from.count; i++)
        if (lw_range_has(range, from.items[i]))
            LW_APPEND(arena, to->items, to->count, from.items[i]);
}

void lw_overlay_add(struct lw_arena *arena, struct lw_overlay *overlay, struct lw_members gained,
                    struct lw_members lost)
{
    append_within(arena, &overlay->gained, gained, overlay->range);
    append_within(arena, &overlay->lost, lost, overlay->range);
}

struct lw_range lw_overlay_needs(const struct lw_overlay *overlay)
{
    struct lw_range wider = overlay->range;
    wider.limit += overlay->lost.count;
    return wider;
}

struct lw_members lw_overlay_apply(struct lw_arena *arena, struct lw_overlay *overlay,
                                   struct lw_members stored)
{
    struct lw_members found = overlay->gained;
    struct lw_members lost = overlay->lost;
    lw_index_sort(lost);
    size_t next_lost = 0;
    for (size_t i = 0; i < stored.count; i++) {
        int order = 1;
        while (next_lost < lost.count &&
               (order = lw_index_compare(lost.items[next_lost], stored.items[i])) < 0)
            next_lost++;
        if (order != 0)
            LW_APPEND(arena, found.items, found.count, stored.items[i]);
    }
    lw_index_sort(found);
    found.count = LW_MIN(found.count, overlay->range.limit);
    return found;
}
