/* Sorts more records than fit in memory, through unnamed files in $TMPDIR. Equal keys keep order.
 */
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"

enum {
    SORTER_MEMORY_BYTES = 16 * 1024 * 1024
};

struct sorter;

/* Borrowed until the next call. The value has no alignment. */
struct sorted {
    const char *key;
    struct lw_bytes value;
};

/* It holds about so many bytes of records at a time. Never NULL. */
struct sorter *sorter_open(size_t memory_bytes);
void sorter_add(struct sorter *sorter, const char *key, struct lw_bytes value);

/* Ends the adding, and goes to the first record. It may be called again. */
void sorter_rewind(struct sorter *sorter);

/* False at the end, and after a failure. */
bool sorter_next(struct sorter *sorter, struct sorted *record);

/* NULL, or why records are missing, such as a full disk. Ask before trusting the end. */
const char *sorter_failure(const struct sorter *sorter);
void sorter_close(struct sorter *sorter);

/* A file in TMPDIR that goes when it is closed. Returns NULL and sets errno on failure. */
FILE *sorter_temporary_file(struct lw_arena *arena);
