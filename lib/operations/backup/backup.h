/* Backup and restore of a cluster's topics. Each needs the workers to be stopped. */
#pragma once

#include "operations/backup/layout.h"
#include "operations/workers.h"

/* Writes every row, undecided command and dead letter. The caller flushes the file. */
bool lw_backup(struct lw_call *call, FILE *out, bool with_audit, struct archive_counts *counts);

struct lw_restored {
    struct layout layout; /* What the file holds, and each worker's partition counts. */
    uint64_t written;     /* Records. A repeat writes none. */
};

/* Fills new topics from a backup. If it is cut short, a repeat goes on from there. */
bool lw_restore(struct lw_call *call, const char *path, struct lw_restored *restored);

struct lw_mended {
    const char *topic;
    uint64_t rows;
};

/*
 * Fills a worker's state topic, which was deleted and made again, from Redis. With `force` it takes
 * a copy that is not known to be recent.
 */
bool lw_mend_state(struct lw_call *call, const char *worker, bool force, struct lw_mended *mended);

/* For these three. Fails if an instance of that worker is in its consumer group. */
bool backup_require_stopped(struct lw_call *call, struct rd_kafka_s *kafka, const char *worker);
