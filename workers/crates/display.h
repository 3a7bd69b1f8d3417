/*
 * A crate's appearance, as its file defines it. The loader resolves every conflict over a slot, so
 * drawing a page can never fail.
 */
#pragma once

#include "files/yaml.h"
#include "proto/crates_state.h"

enum {
    MENU_COLUMNS = 9,
    MENU_ROWS_MAX = 6,
    MENU_SLOTS = MENU_COLUMNS * MENU_ROWS_MAX,
    FLEX_COLUMNS = 4,
    NO_SLOT = -1,
};

enum crate_layout {
    LAYOUT_PAGINATED,
    LAYOUT_FLEX,
    LAYOUT_SIMPLE,
};

enum button_type {
    BUTTON_INFORMATION,
    BUTTON_NEXT,
    BUTTON_PREVIOUS,
    BUTTON_FILL,
    BUTTON_CRATE_OPEN,
    BUTTON_CRATE_PREVIEW,
    BUTTON_CRATE_GLOBAL_BROWSE,
    BUTTON_CRATE_REWARD_SLOT,
    BUTTON_NAV_BACK,
    BUTTON_NAV_CLOSE,
};

struct menu_button {
    enum button_type type;
    const char *id; /* Its slot's number, or "fill". */
    const Item *item;
    const CratePayout *action; /* NULL if it has none. */
};

/* What the global menu and a reward menu have in common. */
struct menu_frame {
    const char *title;
    uint32_t rows;
    uint32_t per_page;
    uint32_t page_count;
    const struct menu_button *buttons[MENU_SLOTS];
    const struct menu_button *fill;
    const Item *frame_item;
};

/* Lines that are added to a reward, an icon or an open button when they apply. */
enum status_lore {
    LORE_STOCK,
    LORE_SOLD_OUT,
    LORE_OPENS,
    LORE_CLOSES,
    LORE_ENDED,
    LORE_LOCKED,
    LORE_COST,
    STATUS_LORE_COUNT,
};

struct reward_menu {
    struct menu_frame frame;
    enum crate_layout layout;
    uint8_t
        slots[MENU_SLOTS]; /* Where a page's rewards go, in order. FLEX has four for each row. */
    const char *chance_lore;
    const char *rarity_lore;
    const char *status_lore[STATUS_LORE_COUNT];
};

struct crate_icon {
    const Item *item; /* NULL leaves the crate out of the global menu. */
    int slot;         /* Or NO_SLOT, for the first that is free. */
    struct lw_place place;
};

struct global_page {
    const struct crate *icons[MENU_SLOTS];
    uint32_t count;
};

struct global_menu {
    struct menu_frame frame;
    struct global_page *pages;
};

struct crate_preview {
    enum crate_layout layout;
    uint32_t max_visible;
    double distance;
    double spacing;
    const CrateOffset *rewards_location;
    CrateNpc *npc;           /* NULL if there is none. */
    CrateHologram *hologram; /* The same. Its lines still have their tokens. */
};

/*
 * The offset of item `position` of `count`, in a grid of `columns`. The grid is centred, and so is
 * each row.
 */
CrateOffset *crate_grid_offset(struct lw_arena *arena, const struct crate_preview *preview,
                               uint32_t position, uint32_t count, uint32_t columns);
