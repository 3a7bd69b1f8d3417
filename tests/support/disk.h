/* Folders on disk for a test. Whatever goes wrong fails it. */
#pragma once

#include "base/arena.h"

/* A new, empty folder, which the caller removes. */
char *disk_make_folder(struct lw_arena *arena);
void disk_remove_folder(const char *path);

/* Returns the path. */
const char *disk_write(const char *path, const char *text);

/* $LW_SHARED, which holds other people's files. Skips the test where it is unset. */
const char *disk_shared_folder(void);
