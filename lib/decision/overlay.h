/* A range of an index as it will be once some changes are stored. */
#pragma once

#include "decision/index.h"

/* The caller sets the range, and zeroes the rest. */
struct lw_overlay {
    struct lw_range range;
    struct lw_overlay_change *changes;
    size_t count;
    size_t lost_count;
};

/*
 * Notes that a member comes or goes, if it is in the range. The last word on a member counts, and
 * the stored index may have followed it already. The overlay borrows the member.
 */
void lw_overlay_note(struct lw_arena *arena, struct lw_overlay *overlay, struct lw_bytes member,
                     bool is_gained);
void lw_overlay_add(struct lw_arena *arena, struct lw_overlay *overlay, struct lw_members gained,
                    struct lw_members lost);

/* The range to read from the stored index: long enough even if every lost member is in it. */
struct lw_range lw_overlay_needs(const struct lw_overlay *overlay);

/* Call it once, with the members that were read. */
struct lw_members lw_overlay_apply(struct lw_arena *arena, struct lw_overlay *overlay,
                                   struct lw_members stored);
