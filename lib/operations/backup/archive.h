/* The backup file: see backup.proto. */
#pragma once

#include <sodium.h>
#include <stdio.h>

#include "base/map.h"
#include "base/message.h"
#include "base/text.h"
#include "base/topic.h"
#include "proto/backup.h"

struct archive {
    FILE *file;
    crypto_generichash_state hashing;
    struct lw_arena arena;                  /* Holds the latest entry, and is reset for the next. */
    uint8_t hash[crypto_generichash_BYTES]; /* Once it has ended. */
    const char *fault;                      /* Of reading: the end of a sentence about the file. */
};

/* How many entries there are of each BackupTopic. */
struct archive_counts {
    uint64_t of[BACKUP_TOPIC_CONFIG + 1];
};

/* Start with {.file = file}. The caller checks ferror. */
void archive_begin_writing(struct archive *archive);
void archive_write(struct archive *archive, const BackupEntry *entry);
void archive_end_writing(struct archive *archive);

/* Goes to the start of the file. */
void archive_begin_reading(struct archive *archive);

/* NULL at the end, or with a `fault`. Only the end shows that the entries were undamaged. */
const BackupEntry *archive_next(struct archive *archive);

/* Leaves the file open. */
void archive_deinit(struct archive *archive);

enum lw_topic_kind archive_topic_kind(BackupTopic topic);

/* "7 workers, 120 rows, ..." */
const char *archive_counts_text(struct lw_arena *arena, const struct archive_counts *counts);
