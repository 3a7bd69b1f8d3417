/* Secrets, which only ever come from files. No error quotes what a file holds. */
#pragma once

#include "settings/settings.h"

enum {
    LW_SECRET_MAX_BYTES = 64 * 1024,
};

/* The file's text without its last line ending, in the arena. NULL if it is unreadable or empty. */
char *lw_secret_read(struct lw_arena *arena, const char *path, struct lw_error *error);
