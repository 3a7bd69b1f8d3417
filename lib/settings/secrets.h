/* Secrets, which only ever come from files. No error quotes what a file holds. */
#pragma once

#include "base/dice.h"
#include "settings/settings.h"

enum {
    LW_SECRET_MAX_BYTES = 64 * 1024,
};

/* The file's text without its last line ending, in the arena. NULL if it is unreadable or empty. */
char *lw_secret_read(struct lw_arena *arena, const char *path, struct lw_error *error);

/*
 * Reads `dice.file`, in which each line is an id, a space and a secret, and '#' starts a comment.
 * Every key is loaded, which is all that checking old rolls needs.
 */
bool lw_secret_dice_keys(const struct lw_settings *settings, struct lw_dice_keys *keys,
                         struct lw_error *error);

/* For programs that roll dice: the same, with `current` set from `dice.current` or to the only key.
 */
bool lw_secret_dice_current(const struct lw_settings *settings, struct lw_dice_keys *keys,
                            struct lw_error *error);
