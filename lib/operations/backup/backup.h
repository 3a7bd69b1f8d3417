/* Backup and restore of a cluster's topics. */
#pragma once

#include "operations/backup/layout.h"
#include "operations/workers.h"

/*
 * Writes every row, undecided command, audit event and dead letter, as of one consistent cut. The
 * workers may go on meanwhile. The caller flushes the file.
 */
bool lw_backup(struct lw_call *call, FILE *out, bool with_audit, struct archive_counts *counts);

struct lw_restored {
    struct layout layout; /* What the file holds, and each worker's partition counts. */
    uint64_t written;     /* Records. A repeat writes none. */
};

/* Fills new topics from a backup. If it is cut short, a repeat goes on from there. */
bool lw_restore(struct lw_call *call, const char *path, struct lw_restored *restored);

struct lw_reconciled {
    uint64_t events;    /* Of the old log, from after the backup. */
    uint64_t players;   /* Whom those are about. */
    uint64_t subjects;  /* Whose balances were set, at one worker each. */
    uint64_t orders;    /* Lines that will not pay again. */
    uint64_t withdrawn; /* Deliveries that the old cluster had ended, or made too. */
    uint64_t deposited; /* Deliveries that still waited there. */
    uint64_t cases;     /* Deliveries that a server held there, and cases still open there. */
    uint64_t closed_cases;
    uint64_t rows;             /* Such as daily claims, waiting grants and tokens. */
    uint64_t erased;           /* Players. */
    uint64_t seasons;          /* At one worker each. */
    struct lw_names omitted;   /* Rows that were too large for the audit log. */
    struct lw_names undecided; /* Commands between the old workers that none decided. */
};

/*
 * Brings a cluster that was restored from this backup up to the end of the audit log under the old
 * prefix. Its workers must run, and no game server. A repeat changes nothing.
 */
bool lw_reconcile(struct lw_call *call, const char *path, const char *old_prefix,
                  struct lw_reconciled *done);

struct lw_mended {
    const char *topic;
    uint64_t rows;
};

/*
 * Fills a worker's state topic, which was deleted and made again, from Redis. With `force` it takes
 * a copy that is not known to be recent.
 */
bool lw_mend_state(struct lw_call *call, const char *worker, bool force, struct lw_mended *mended);

/* These fail if an instance of that worker, or of any, is in its consumer group. */
bool backup_require_stopped(struct lw_call *call, struct rd_kafka_s *kafka, const char *worker);
bool backup_require_all_stopped(struct lw_call *call, struct rd_kafka_s *kafka);
