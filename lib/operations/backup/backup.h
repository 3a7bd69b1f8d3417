/* Backup and restore of a cluster's topics. Every false is reported. */
#pragma once

#include "kafka/admin.h"
#include "operations/backup/archive.h"

/* Fails if an instance of that worker is in its group. */
bool backup_require_stopped(struct cli_call *call, rd_kafka_t *kafka, const char *worker);

bool backup_write(struct cli_call *call, rd_kafka_t *kafka, struct archive *archive,
                  bool with_audit, struct archive_counts *counts);

bool backup_restore(struct cli_call *call, rd_kafka_t *kafka, struct archive *archive,
                    bool dry_run);

/* Fills that worker's state topic, which was made again, from Redis. A false is reported. */
bool backup_mend(struct cli_call *call, rd_kafka_t *kafka, const char *worker, bool dry_run);
