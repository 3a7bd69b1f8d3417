/* Reads what the global menu and the reward menus share: size, frame, buttons and page arrows. */
#pragma once

#include "workers/crates/config_parts.h"

/* A menu being read. Its owner sets `rows`, and reserves arrows if it needs pages. */
struct frame_draft {
    struct lw_arena *arena;
    const struct lw_yaml *root; /* NULL for a global menu that has no file. */
    struct menu_frame *frame;
    uint32_t asked_rows;     /* Or 0. */
    int column;              /* The one reserved for arrows, or NO_SLOT. */
    bool marked[MENU_SLOTS]; /* By a CRATE_REWARD_SLOT button. */
};

struct frame_draft frame_read(const struct crate_reader *reader, const struct lw_yaml *root,
                              const char *title, struct menu_frame *frame, bool has_crate);

/* The slot at the node's `x` and `y`. NO_SLOT if it has neither, or is off the grid. */
int frame_read_slot(const struct lw_yaml *node, const char *what);

/* The node's `item` under the node's own `name` and `lore`. */
const Item *frame_read_face(const struct crate_reader *reader, const struct lw_yaml *node,
                            const char *material, const char *name);

/* Sets the rows: as asked, or else that many, and in any case enough for the buttons. */
void frame_set_rows(struct frame_draft *draft, uint32_t fallback);

/* Whether a reward or an icon may go there. */
bool frame_is_free(const struct frame_draft *draft, int slot);

/* Adds the arrows that the file lacks, in its paginationColumn or else in this one. */
void frame_add_arrows(struct frame_draft *draft, int fallback_column);
