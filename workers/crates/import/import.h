/*
 * Another plugin's crates, read into one shape and written as ours. In the report, an error means
 * that a crate was not written or is disabled, and a warning names something that was left out.
 */
#pragma once

#include "base/message.h"
#include "files/loader.h"
#include "proto/goods.h"

/* One of an item, a command, or keys. */
struct imported_action {
    const Item *item;
    const char *command;
    bool as_player; /* The player runs the command, and not the console. */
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
    /*
     * This many actions at the end belong to the opening itself, so a milestone does not pay them.
     */
    size_t opening_action_count;
    int64_t win_limit;
    int64_t cooldown_seconds;
    int64_t global_win_limit;
    int64_t global_cooldown_seconds;
    struct lw_texts allowed_by; /* Permissions. */
    struct lw_texts blocked_by;
    bool announced;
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
    int64_t keys_per_opening; /* 0 only if it has a cost. */
    double cost_coins;
    double cost_fragments;
    const char *permission; /* May be NULL. */
    int64_t rewards_per_opening;
    int64_t opening_limit;
    bool keeps_rarity_odds;
    bool milestones_repeat;
    bool player_runs_commands; /* Those that have no mark for the console. */
    struct imported_reward *rewards;
    size_t reward_count;
    struct imported_milestone *milestones;
    size_t milestone_count;
    /*
     * Settings that could not be imported and that change what the crate pays or costs. If there
     * are any, the crate is disabled.
     */
    struct lw_texts faults;
    const char *text; /* Our file. */
};

/* A plugin's version as one number, of which only the first two parts count. */
#define IMPORT_VERSION(major, minor) (1000 * (major) + (minor))

struct importer {
    struct lw_arena *arena;
    struct lw_report *report;
    int version;             /* The plugin's, or 0 if the user did not say. */
    struct lw_folder plugin; /* Holds the folder of crates, under `prefix`. */
    const char *prefix;
    struct lw_map beside;        /* The plugin's other files that have been read, by path. */
    struct lw_map ids;           /* Of the crates that are being imported. */
    struct lw_map crates_by_key; /* The crate that each key opens, or "" for several. */
    size_t limit_bytes;          /* For the arena. */
};

struct imported_crates {
    struct imported_crate *items;
    size_t count;
};

/* The folder is a plugin's, or its folder of crates. Returns the crates that could be converted. */
struct imported_crates crates_import(struct lw_report *report, const struct lw_folder *folder,
                                     int version);

/* For the readers. */

/* A name as a crate's id: in lower case, with '_' for what an id cannot have. */
const char *import_id(struct lw_arena *arena, const char *name);

/* A file beside the folder of crates, such as "config.yml". NULL if it is absent or broken. */
const struct lw_yaml *import_read_beside(struct importer *importer, const char *path);

/* Each is false, after an error at the node, once the import is too large to go on with it. */
bool import_has_room(struct importer *importer, const struct lw_yaml *node);
bool import_admits_rewards(const struct lw_yaml *rewards);

/* Each reads one file. An error at a node of the file means that the crate is not written. */
void import_excellent_crate(struct importer *importer, const struct lw_yaml *root,
                            struct imported_crate *crate);
void import_excellent7_crate(struct importer *importer, const struct lw_yaml *root,
                             struct imported_crate *crate);
void import_crazy_crate(struct importer *importer, const struct lw_yaml *root,
                        struct imported_crate *crate);

/* NULL if the file would be too large to load. */
const char *import_write(struct lw_arena *arena, const struct imported_crate *crate);
