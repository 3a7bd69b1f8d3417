/*
 * The config that a worker plays by, and its replacement. A large folder takes longer to read than
 * a game tick lasts, so another thread reads it, and the loop only swaps a pointer.
 */
#pragma once

#include "process/game_config.h"
#include "redis/fleet.h"

struct lw_reloader;

struct lw_config_state {
    char version[32];
    size_t errors;
    bool refused; /* The last reload was. */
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

/* Only one thread, and not the loop's, may call the next four functions. */

/* Reads the folder. Unless the new config is refused, it is held until it is applied or dropped. */
struct lw_reload_reply lw_reloader_read(struct lw_reloader *reloader, struct lw_arena *arena);

/* Once this returns, the loop's next take has the config that was held. */
void lw_reloader_apply(struct lw_reloader *reloader, const char *asker);

/* Forgets what is held, if anything. */
void lw_reloader_drop(struct lw_reloader *reloader);

/* Logs a refusal, and shows it in the metrics until a reload is applied. */
void lw_reloader_refuse(struct lw_reloader *reloader, const char *asker, const char *refusal);

/* For any thread: the config that the loop last took. */
struct lw_config_state lw_reloader_state(struct lw_reloader *reloader);
