/* The readers of a crate file's parts. Each reports what is wrong and returns something usable. */
#pragma once

#include "workers/crates/config.h"

enum {
    CRATE_TEXT_MAX_BYTES = 2048, /* A name, a line of lore, a command. */
    CRATE_LORE_MAX_LINES = 64,
    CRATE_COMPONENTS_MAX_BYTES = 16000,
};

struct crate_reader {
    struct lw_arena *arena;
    const struct crates_config *config; /* Has every crate's id, before any file is read. */
    struct lw_loader *loader;
};

const char *crate_read_text(const struct lw_yaml *node, const char *path, const char *fallback);
struct lw_texts crate_read_lines(const struct lw_yaml *node, const char *path);

/* As lw_yaml_list, for a list of maps, where one map alone is a list of one. */
const struct lw_yaml *const *crate_read_maps(const struct crate_reader *reader,
                                             const struct lw_yaml *node, const char *path,
                                             size_t max_count);

/* A material's name, or a map with one. NULL if the item is absent, empty or AIR. */
Item *crate_read_item(const struct crate_reader *reader, const struct lw_yaml *node,
                      const char *path);

/* The node's `item` in its `amount`, where it has one. */
Item *crate_read_stack(const struct crate_reader *reader, const struct lw_yaml *node);

/* Appends the node's `action` to a payout. */
void crate_read_actions(const struct crate_reader *reader, const struct lw_yaml *node,
                        CratePayout *payout);

/* Appends the action `booster` to a payout. */
void crate_read_booster(const struct crate_reader *reader, const struct lw_yaml *value,
                        CratePayout *payout);

/* Decides `rare` for the rewards that do not say. Their rarities have been indexed. */
void crate_find_rare(struct lw_arena *arena, struct crate *crate);

/* `rarities`, `pity` and `rewards`. */
void crate_read_rewards(const struct crate_reader *reader, const struct lw_yaml *root,
                        struct crate *crate);

enum crate_layout crate_read_layout(const struct lw_yaml *node, const char *path);

/* The icon and the reward menu. The rewards have been read. */
void crate_read_menu(const struct crate_reader *reader, const struct lw_yaml *root,
                     struct crate *crate);

/* `preview` and `minigame`. */
void crate_read_world(const struct crate_reader *reader, const struct lw_yaml *root,
                      struct crate *crate);

/* Every crate has been read. The root is NULL if the menu has no file. */
void crates_read_global_menu(const struct crate_reader *reader, const struct lw_yaml *root,
                             struct lw_report *report, struct global_menu *menu);

/* `timeZone`, `openCost`, and the crate's window and permissions. Call it before the rewards. */
void crate_read_events(const struct crate_reader *reader, const struct lw_yaml *root,
                       struct crate *crate);

/* A reward's window, permissions, stock, announcement and serials. The draw is otherwise whole. */
void crate_read_reward_events(const struct crate_reader *reader, const struct lw_yaml *node,
                              const struct lw_yaml *root, struct crate *crate,
                              struct crate_reward *reward, CrateDraw *draw);

/* Marks the single items that get a serial. A serial keeps an item from stacking. */
void crate_mark_serials(struct lw_arena *arena, CratePayout *payout, bool stackable_too);
