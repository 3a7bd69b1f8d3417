/* Merges changes into a range of stored index members. */
#include "decision/overlay.h"

#include <stdlib.h>

struct lw_overlay_change {
    struct lw_bytes member;
    size_t turn;
    bool is_gained;
};

void lw_overlay_note(struct lw_arena *arena, struct lw_overlay *overlay, struct lw_bytes member,
                     bool is_gained)
{
    if (!lw_range_has(overlay->range, member))
        return;
    LW_APPEND(arena, overlay->changes, overlay->count, {member, overlay->count, is_gained});
    overlay->lost_count += !is_gained;
}

void lw_overlay_add(struct lw_arena *arena, struct lw_overlay *overlay, struct lw_members gained,
                    struct lw_members lost)
{
    for (size_t i = 0; i < lost.count; i++)
        lw_overlay_note(arena, overlay, lost.items[i], false);
    for (size_t i = 0; i < gained.count; i++)
        lw_overlay_note(arena, overlay, gained.items[i], true);
}

struct lw_range lw_overlay_needs(const struct lw_overlay *overlay)
{
    struct lw_range wider = overlay->range;
    wider.limit += overlay->lost_count;
    return wider;
}

static int by_member_then_latest(const void *left, const void *right)
{
    const struct lw_overlay_change *a = left, *b = right;
    int order = lw_index_compare(a->member, b->member);
    return order != 0 ? order : (a->turn < b->turn) - (a->turn > b->turn);
}

struct lw_members lw_overlay_apply(struct lw_arena *arena, struct lw_overlay *overlay,
                                   struct lw_members stored)
{
    const struct lw_overlay_change *changes = overlay->changes;
    if (overlay->count > 1)
        qsort(overlay->changes, overlay->count, sizeof *changes, by_member_then_latest);
    struct lw_members found = {0};
    size_t changed = 0;
    size_t kept = 0;
    while (found.count < overlay->range.limit &&
           (changed < overlay->count || kept < stored.count)) {
        int order = changed == overlay->count ? 1
                    : kept == stored.count
                        ? -1
                        : lw_index_compare(changes[changed].member, stored.items[kept]);
        if (order > 0) {
            LW_APPEND(arena, found.items, found.count, stored.items[kept++]);
            continue;
        }
        kept += order == 0;
        struct lw_overlay_change last = changes[changed++];
        if (last.is_gained)
            LW_APPEND(arena, found.items, found.count, lw_arena_copy_bytes(arena, last.member));
        while (changed < overlay->count &&
               lw_index_compare(changes[changed].member, last.member) == 0)
            changed++;
    }
    return found;
}
