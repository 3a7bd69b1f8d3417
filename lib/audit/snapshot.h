/* The index as it stands at one moment, for one thread to query. */
#pragma once

#include <limits.h>

#include "audit/index.h"
#include "audit/indexer.h"

struct snapshot {
    struct audit_store *store;
    struct index index;

    /* Private. The reader fetches the events whose copies an erasure has overwritten. */
    struct lw_reader *reader;
    bool fetch_failed;
    struct lw_error fetch_error;
};

/*
 * Refreshes the index first, unless `skips_refresh` is set and an earlier refresh has succeeded.
 * The listener may be NULL. Close the snapshot only if the result is INDEXER_LEVEL.
 */
enum indexer_result snapshot_open(struct snapshot *snapshot, struct audit_store *store,
                                  bool skips_refresh, const struct audit_listener *listener,
                                  struct lw_error *error);

/* The event, in the arena. NULL if it has expired, is left out, or the snapshot has failed. */
const AuditEvent *snapshot_event(struct snapshot *snapshot, struct lw_arena *arena, int64_t event,
                                 bool omits_erased);

/* The keys of the postings that hold every event of the query. None if the index cannot answer it.
 */
size_t snapshot_keys(const struct snapshot *snapshot, struct lw_arena *arena,
                     const struct audit_query *query, int64_t **keys);

struct index_range snapshot_range(const struct audit_query *query);

/* False if anything failed. The next refresh rebuilds an index that was found damaged. */
bool snapshot_close(struct snapshot *snapshot, struct lw_error *error);

/* In store.c. */

const struct lw_settings *store_settings(const struct audit_store *store);
bool store_has_index(const struct audit_store *store);

/* The index file's path, and the salt that it had when it was last up to date with the log. */
struct store_file {
    char path[PATH_MAX];
    uint8_t salt[INDEX_SALT_BYTES];
};

enum indexer_result store_refresh(struct audit_store *store, bool skips_refresh,
                                  const struct audit_listener *listener, struct store_file *file,
                                  struct lw_error *error);
void store_report_damage(struct audit_store *store, const uint8_t *salt);
