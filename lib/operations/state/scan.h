/* Reads a worker's rows from its state topic, in bounded memory. No worker need run. */
#pragma once

#include "operations/call.h"
#include "proto/admin.h"

/* Borrowed for the length of the visit. */
struct scan_row {
    struct lw_arena *arena; /* The visitor's to use. */
    const struct lw_worker *worker;
    int32_t partition;
    const char *key;
    const char *subject; /* "" for a progress record. */
    const char *name;    /* "" for a head. */
    const Row *row;
    struct lw_bytes stored;
    const PartitionState *state; /* Of the row's partition. */
};

struct scan {
    const char *worker;
    const char *only_subject; /* Optional. Reads only the partition that has it. */
    /* Optional. Spares the sorting of rows that the visitor would skip. */
    bool (*wants)(void *context, const char *key);
    /* Gets each row's latest value, by partition and then by key. To stop, it fails the call. */
    bool (*visit)(void *context, const struct scan_row *row);
    void *context;
};

bool scan_rows(struct lw_call *call, const struct scan *scan);

/* For a caller that reads the topic itself: it sorts each record, and then visits the rows. */
struct lw_reader_record;
struct sorter;
void scan_sort(struct sorter *sorter, struct lw_arena *scratch,
               const struct lw_reader_record *record);
bool scan_sorted(struct lw_call *call, const struct scan *scan, struct sorter *sorter);

/* For `wants`. */
bool scan_wants_heads(void *context, const char *key);

/* A head after the seasons, splits and merges that it has missed. NULL for another row. */
const Head *scan_head(const struct scan_row *row);
