/* The bosses of an EliteMobs folder and the worker's settings, in the loader's arena. */
#pragma once

#include "base/message.h"
#include "workers/boss/class_loot.h"

enum {
    BOSS_LEVEL_DYNAMIC = 0,
    BOSS_LEVEL_MAX = 1000000,
    BOSS_PHASES_MAX = 256,
    BOSS_NAME_MAX_BYTES = 200, /* Of a world, a song, a difficulty or a permission. */
    BOSS_LINE_MAX_BYTES = 2048,
    BOSS_LINES_MAX = 64, /* In a list of commands or of messages. */
    BOSS_BLOCK_RUN_MAX_BYTES = 128 * 1024,
};

/* One entry of `uniqueLootList`. */
struct boss_loot_entry {
    BossDrop *drop;
    const struct lw_custom_item *custom_item; /* If set, it is made at the encounter's level. */
    uint32_t amount;
    struct lw_texts difficulties; /* None allows any. */
};

struct boss_block_runs {
    BossBlocks **items;
    size_t count;
};

struct boss_phase {
    const struct boss_file *file;
    double fraction;
};

struct boss_file {
    const char *name; /* "ember_king.yml" */
    struct lw_place place;
    const char *fault;       /* NULL, or why it cannot be a phase, and then all else is empty. */
    const char *chain_fault; /* NULL, or why it cannot spawn as phase 1. */

    /* What holds for its own phase. */
    EncounterPhaseRow *as_phase; /* Less all that depends on the level or on the chain. */
    uint32_t level;
    double health_multiplier;
    struct boss_block_runs spawn_blocks;
    struct boss_block_runs removal_blocks;
    struct boss_loot_entry *loot;
    size_t loot_count;
    bool drops_special_loot;
    double class_loot_chance;
    enum boss_rank class_rank;
    enum boss_tier class_tier; /* BOSS_TIER_COUNT: that of the spawn. */
    BossCommandTemplate **death_commands;
    size_t death_command_count;
    size_t stored_bytes; /* About how much an encounter copies of it. */

    /* What holds for a whole encounter that starts with it. */
    struct boss_phase *phases; /* Itself first, then by falling fraction. */
    size_t phase_count;
    struct lw_texts realms; /* Where it may be fought. Empty is everywhere. */
    bool regional;
    bool instanced;
    bool persistent;
    bool normalized_combat;
    double leash_radius;
    int64_t respawn_cooldown_ms; /* Negative: never. */
    int64_t timeout_ms;          /* 0: none. */
    BossLocation **spawn_locations;
    size_t spawn_location_count;

    bool later_phase; /* Another file lists it. */
};

struct boss_config {
    double health_cap;
    int64_t lease_ms;
    int64_t unloaded_kept_ms;
    bool regenerates;
    bool normalizes_regional;
    bool settings_broken; /* No boss spawns, since its health or its commands would be a guess. */
    bool limits_realms;   /* Some boss is limited to realms. */
    bool deliver_player_commands;
    const struct lw_report *report;
    const struct lw_catalog *catalog;
    bool special_loot;
    struct class_settings class_loot;
    BossCommandTemplate **death_commands; /* Of every boss, before its own. */
    size_t death_command_count;
    bool death_messages;
    const char *participation_message;
    struct lw_map files;          /* Every file, usable or not. Use boss_find. */
    const struct boss_file **all; /* Those that can spawn, sorted by name. */
    size_t count;
};

/* Returns a struct boss_config. Counts "bosses" and "phase_chains". */
const void *boss_config_load(struct lw_loader *loader);

/* What tells files apart: the name in lower case, without its extension. */
const char *boss_key(struct lw_arena *arena, const char *name);

/* The file of that name, which may have a fault, or NULL. */
struct boss_file *boss_find(struct lw_arena *arena, const struct boss_config *config,
                            const char *name);

/* NULL if that boss can spawn. Otherwise a sentence on why not. */
const char *boss_why_not(struct lw_arena *arena, const struct boss_config *config,
                         const char *name);

double boss_max_health(uint32_t level, double multiplier, double cap);

/* Each phase's level and health, given the level that the spawn command asks for. */
BossPhaseSummary **boss_phase_numbers(struct lw_arena *arena, const struct boss_config *config,
                                      const struct boss_file *boss, uint32_t level);

/* A body's name with its level in it, or with BOSS_LEVEL_DYNAMIC, without the placeholder. */
const char *boss_fill_name(struct lw_arena *arena, const char *name, uint32_t level);

BossSummary *boss_summary(struct lw_arena *arena, const struct boss_file *boss);
