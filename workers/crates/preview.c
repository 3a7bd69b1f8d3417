/* One page of a crate's rewards, floating in the world. */
#include <math.h>

#include "base/checked.h"
#include "workers/crates/view.h"

static CrateOffset *moved(struct lw_arena *arena, const CrateOffset *from, double x, double y,
                          double z)
{
    CrateOffset *offset = LW_NEW(arena, CrateOffset);
    offset->x = from->x + x;
    offset->y = from->y + y;
    offset->z = from->z + z;
    return offset;
}

CrateOffset *crate_grid_offset(struct lw_arena *arena, const struct crate_preview *preview,
                               uint32_t position, uint32_t count, uint32_t columns)
{
    uint32_t row = position / columns;
    uint32_t last_row = (count - 1) / columns;
    uint32_t in_row = LW_MIN(columns, count - row * columns);
    return moved(arena, preview->rewards_location,
                 (position % columns - (in_row - 1) / 2.0) * preview->spacing,
                 (last_row / 2.0 - row) * preview->spacing, preview->distance);
}

/* PAGINATED is one row, FLEX has rows of four, and SIMPLE is a ring that starts straight ahead. */
static CrateOffset *offset_of(struct lw_arena *arena, const struct crate_preview *preview,
                              uint32_t position, uint32_t count)
{
    if (preview->layout != LAYOUT_SIMPLE)
        return crate_grid_offset(arena, preview, position, count,
                                 preview->layout == LAYOUT_FLEX ? FLEX_COLUMNS : count);
    double angle = 2 * M_PI * position / count;
    return moved(arena, preview->rewards_location, preview->distance * sin(angle), 0,
                 preview->distance * cos(angle));
}

static void add_rewards(struct crate_view *view, uint32_t page, CratePreview *shown)
{
    struct lw_arena *arena = view->decision->arena;
    const struct crate *crate = view->crate;
    size_t *visible = NULL;
    uint32_t total = 0;
    for (size_t i = 0; i < crate->reward_count; i++)
        if (crate->rewards[i].draw->prize->item != NULL)
            LW_APPEND(arena, visible, total, i);

    uint32_t per_page = crate->preview.max_visible;
    bool paged = crate->preview.layout != LAYOUT_SIMPLE && total > 0;
    shown->page_count = paged ? (total + per_page - 1) / per_page : 1;
    shown->page = LW_MIN(page, shown->page_count - 1);
    uint32_t first = shown->page * per_page;
    uint32_t count = LW_MIN(per_page, total - first);
    for (uint32_t i = 0; i < count; i++) {
        CrateFloatingReward *reward = LW_NEW(arena, CrateFloatingReward);
        reward->reward = LW_BORROW(crate->rewards[visible[first + i]].id);
        reward->item = view_reward(view, visible[first + i]);
        reward->offset = offset_of(arena, &crate->preview, i, count);
        LW_APPEND(arena, shown->rewards, shown->n_rewards, reward);
    }
}

lw_verdict crates_get_preview(struct lw_decision *decision)
{
    const GetCratePreview *get = LW_COMMAND(decision, GetCratePreview);
    struct crate_view view = {.decision = decision, .permissions = get->permissions};
    LW_TRY(crates_ready(decision, get->crate, &view.crate));

    const struct crate_preview *preview = &view.crate->preview;
    CratePreview *shown = LW_REPLY(decision, CratePreview);
    shown->crate = LW_BORROW(view.crate->id);
    shown->npc = preview->npc;
    add_rewards(&view, get->page, shown);
    if (preview->hologram != NULL) {
        shown->hologram = lw_message_clone(decision->arena, preview->hologram);
        for (size_t i = 0; i < shown->hologram->n_lines; i++)
            shown->hologram->lines[i] = view_text(&view, shown->hologram->lines[i]);
    }
    return REFUSAL_NONE;
}
