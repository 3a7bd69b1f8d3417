/* What crates/<id>.yml defines. All of it lives in the loader's arena and never changes. */
#pragma once

#include "base/message.h"
#include "files/loader.h"
#include "workers/crates/display.h"
#include "workers/crates/window.h"

enum {
    CRATE_ID_MAX_BYTES = 64,
    CRATE_REWARDS_MAX = 1000,
    CRATE_MILESTONES_MAX = 100,
    CRATE_ACTIONS_MAX = 64, /* Of one reward, milestone or button. */
    CRATE_OPEN_AT_ONCE_MAX = 100,
    CRATE_DRAWS_MAX = 100, /* Of one request. */
    CRATE_KEYS_PER_OPENING_MAX = 1000000,
    CRATE_WIN_LIMIT_MAX = 1000000,
    CRATE_STOCK_MAX = 1000000000,
    CRATE_COOLDOWN_MAX_SECONDS = 366 * 24 * 60 * 60,
};

/* Who may open a crate or win a reward, and when. */
struct crate_gate {
    struct crate_window window;
    struct lw_texts allowed_by; /* If there are any, the player needs one of these permissions. */
    struct lw_texts blocked_by; /* The player may have none of these. */
};

struct crate_reward {
    const char *id;
    double weight;
    uint32_t win_limit;  /* For each player. 0 for none. */
    int64_t cooldown_ms; /* From a player's win of it until they can win it again. */
    size_t rarity_index; /* The same for all rewards of one rarity, and below reward_count. */
    bool rare;           /* Boosters multiply its weight. */
    bool says_if_rare;
    bool meets_pity; /* Its rarity is one that pity guarantees. */
    struct lw_texts lore;
    const CrateDraw *draw; /* What winning it shows and pays. */
    struct crate_gate gate;
    int64_t stock_limit;       /* For the whole network. 0 for none. */
    int64_t stock_cooldown_ms; /* From anybody's win of it until the next. */
};

/* Whether a win must first be granted by the subject that counts the crate's stock. See stock.c. */
static inline bool crate_reward_has_stock(const struct crate_reward *reward)
{
    return reward->stock_limit > 0 || reward->stock_cooldown_ms > 0;
}

enum crate_state {
    CRATE_READY,
    CRATE_DISABLED,
    CRATE_BROKEN, /* It failed validation: it keeps its keys, and nothing else of it is read. */
};

struct crate {
    const char *id;
    const char *name;
    const char *file;
    enum crate_state state;
    const char *no_key_message;

    struct crate_reward *rewards;
    size_t reward_count;
    struct lw_map rewards_by_id;
    const struct lw_hashed_odds *odds_table; /* The rewards as the audit log lists them. */
    CrateMilestone **milestones;             /* In rising order. */
    size_t milestone_count;
    bool milestones_repeat; /* They start again after the last. */
    bool keeps_rarity_odds; /* An unavailable reward's chance goes to others of its rarity. */

    struct crate_gate gate;
    struct lw_texts permission_nodes; /* Of the crate's gate and its rewards', each once. */
    struct lw_texts realms;           /* Empty for all. */
    bool moves_coins;                 /* An opening may cost or pay some. */
    bool moves_fragments;
    bool has_reward_gates;
    bool has_stock;
    int64_t cost_coins;
    int64_t cost_fragment_thousandths;

    uint32_t keys_per_opening; /* May be 0. */
    uint32_t rewards_per_opening;
    int64_t opening_limit; /* For each player. 0 for none. */

    uint32_t pity_after; /* This many misses in a row guarantee the next draw. 0 for no pity. */
    uint32_t max_open_at_once;
    int64_t cooldown_ms;
    int64_t timeout_ms;

    struct crate_icon icon;
    struct reward_menu menu;
    struct crate_preview preview;
    CrateCards *cards; /* NULL if it has no minigame. */
};

struct crates_config {
    struct lw_map crates; /* Of struct crate, by id, in the order of their paths. */
    struct global_menu menu;
    struct lw_map dailies; /* Of struct daily, by id. */
};

/* "100 coins and 2.5 fragments". Empty if both are 0. */
const char *crate_cost_text(struct lw_arena *arena, int64_t coins, int64_t fragment_thousandths);

/* Its name, or else its item's, or else its id. */
const char *crate_prize_label(const CratePrize *prize);

const void *crates_load(struct lw_loader *loader);

/* In any letter case. NULL if there is none. */
const struct crate *crates_find(struct lw_arena *arena, const struct crates_config *config,
                                const char *id);

/* Letters and digits of any script and "-_.", the first a letter or a digit, in 1 to 64 bytes. */
bool crate_is_id(const char *text);
