/* A worker's game config, loaded whole into an arena of its own so that it can be swapped. */
#pragma once

#include "base/error.h"
#include "decision/realms_file.h"
#include "decision/worker.h"
#include "files/snapshot.h"

struct lw_game_config {
    struct lw_arena arena;
    const void *config;
    const struct lw_realms_file *realms; /* NULL if there is no realms.yml. */
    const char *version;
    const struct lw_report *report;
    bool is_pushed;
    const char *change_id; /* Of the config topic's change that it follows, or empty. */
};

/* A broken file disables only itself. `folder` may be empty, for the defaults. */
__attribute__((returns_nonnull)) struct lw_game_config *
lw_game_config_read(const struct lw_worker *worker, const char *folder);

/* Loads a pushed version. The config borrows nothing from the snapshot. */
__attribute__((returns_nonnull)) struct lw_game_config *
lw_game_config_of_snapshot(const struct lw_worker *worker, const struct lw_snapshot *snapshot);

/*
 * Loads the folder again. NULL if the folder is gone, or has an error that `current` does not have.
 */
struct lw_game_config *lw_game_config_reload(const struct lw_worker *worker, const char *folder,
                                             const struct lw_game_config *current,
                                             struct lw_error *error);

/* Logs the config's findings and its version. */
void lw_game_config_log(struct lw_game_config *loaded, const char *folder);

/* NULL is allowed. */
void lw_game_config_free(struct lw_game_config *config);
