/*
 * Another plugin's crates, read into one shape and written as ours. In the report, an error means
 * that a crate was not written or is disabled, and a warning names something that was left out.
 */
#pragma once

#include "base/message.h"
#include "elitemobs/enchantments.h"
#include "files/loader.h"
#include "proto/goods.h"

/* One of an item, a command, or keys. */
struct imported_action {
    const Item *item;
    const char *command;
    const char *keys_for;
    int64_t keys;
};

struct imported_reward {
    const char *id;
    const char *name;
    const char *rarity;
    double chance;     /* Under the plugin's own draw. One with none is only for milestones. */
    const Item *shown; /* NULL shows the first item that it gives. */
    struct lw_texts lore;
    struct imported_action *actions;
    size_t action_count;
    uint32_t win_limit;
};

struct imported_milestone {
    int64_t openings;
    const struct imported_reward *reward;
};

struct imported_crate {
    const char *id;
    const char *file;
    const char *plugin;
    const char *name;
    const Item *icon; /* May be NULL. */
    struct lw_texts icon_lore;
    int icon_slot; /* Or -1. */
    bool icon_hidden;
    struct lw_texts hologram;
    int64_t cooldown_seconds;
    struct imported_reward *rewards;
    size_t reward_count;
    struct imported_milestone *milestones;
    size_t milestone_count;
    /* Rewards that lost an item. They would pay less than before, so the crate is disabled. */
    struct lw_texts incomplete;
    const char *text; /* Our file. */
};

struct importer {
    struct lw_arena *arena;
    struct lw_report *report;
    struct lw_enchantments enchantments;
    struct lw_map ids;              /* Of the crates that are being imported. */
    struct lw_map crates_by_key;    /* The crate that each key opens, or "" for several. */
    const struct lw_yaml *rarities; /* ExcellentCrates', or NULL. */
};

struct imported_crates {
    struct imported_crate *items;
    size_t count;
};

/* The folder is a plugin's, or its folder of crates. Returns the crates that could be converted. */
struct imported_crates crates_import(struct lw_report *report, const struct lw_folder *folder);

/* Each reads one file. An error at a node of the file means that the crate is not written. */
void import_excellent_crate(struct importer *importer, const struct lw_yaml *root,
                            struct imported_crate *crate);
void import_crazy_crate(struct importer *importer, const struct lw_yaml *root,
                        struct imported_crate *crate);

const char *import_write(struct lw_arena *arena, const struct imported_crate *crate);
