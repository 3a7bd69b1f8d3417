/*
 * The config that a worker uses, and its replacement. A large folder takes longer to read than
 * a game tick lasts, so another thread reads it, and the loop only swaps a pointer.
 */
#pragma once

#include "process/game_config.h"
#include "redis/fleet.h"

struct lw_reloader;

struct lw_config_state {
    char version[32];
    char change_id[64];
    bool is_pushed;
    size_t errors;
    bool refused; /* The last reload was refused. */
};

/* Loads the first config. Borrows both. */
__attribute__((returns_nonnull)) struct lw_reloader *lw_reloader_new(const struct lw_worker *worker,
                                                                     const char *folder);

/* NULL is allowed. */
void lw_reloader_free(struct lw_reloader *reloader);

/*
 * For the loop, between steps: the newest config if it has not been taken yet, else NULL. Taking
 * one frees the one before.
 */
const struct lw_game_config *lw_reloader_take(struct lw_reloader *reloader);

/* Takes over a config from the config topic. The loop's next take has it. For any other thread. */
void lw_reloader_replace(struct lw_reloader *reloader, struct lw_game_config *config,
                         const char *asker);

/* Loads the folder, as lw_game_config_reload does. The caller owns the result. Likewise. */
struct lw_game_config *lw_reloader_read_folder(struct lw_reloader *reloader,
                                               struct lw_error *error);

/* Only one thread, and not the loop's, may call the next three functions. */

/*
 * Reads the folder, and holds the new config until it is applied or dropped. It refuses a folder
 * with a new error, and any folder while a pushed config is in use.
 */
struct lw_reload_reply lw_reloader_read(struct lw_reloader *reloader, struct lw_arena *arena);

/* Once this returns, the loop's next take has the config that was held, unless a push came first.
 */
void lw_reloader_apply(struct lw_reloader *reloader, const char *asker);

/* Forgets what is held, if anything. */
void lw_reloader_drop(struct lw_reloader *reloader);

/* For any thread: logs a refusal, and shows it in the metrics until a reload is applied. */
void lw_reloader_refuse(struct lw_reloader *reloader, const char *asker, const char *refusal);

/* For any thread: the config that the loop last took. */
struct lw_config_state lw_reloader_state(struct lw_reloader *reloader);
