/*
 * The config topic (config.proto): the pushed versions of the game's config, and which is in force.
 *
 * A push uploads the files, and then appends one small change record. That record is the only step
 * that has an effect, so a push that dies before it changes nothing. Every reader applies the same
 * rule to the same partition, so all agree on which of two simultaneous pushes won, with no lock.
 */
#pragma once

#include "files/snapshot.h"
#include "kafka/conf.h"
#include "proto/config.h"

/* A format that takes the prefix. */
#define LW_CONFIG_LOST                                                                         \
    "A config was pushed, but the topic %s.config is missing or empty. Push it again, or run " \
    "`lootworks config rollback --to-folders`."

enum {
    LW_CONFIG_CHANGE_ID_MAX_BYTES = 63,
    LW_CONFIG_TOPIC_PARTITIONS = 2,
};

struct lw_config_log {
    const ConfigChange **changes; /* Those that count, oldest first. */
    size_t count;
    /* Set if Kafka's ACLs hide the topic. Then, as for a missing topic, there are no changes. */
    const char *denial;
    int64_t end_offset;
    int64_t latest_ms; /* The highest timestamp of any record. */
};

/* Reads all changes into the arena. `kafka` is a handle from lw_admin_open. */
bool lw_config_log_read(struct lw_arena *arena, rd_kafka_t *kafka,
                        const struct lw_settings *settings, struct lw_config_log *log,
                        struct lw_error *error);

/* Whether Kafka confirms that the topic is still as it was read. It costs two small requests. */
bool lw_config_log_is_current(rd_kafka_t *kafka, const struct lw_settings *settings,
                              const struct lw_config_log *log);

/* The change in force, or NULL if there is none. */
const ConfigChange *lw_config_log_last(const struct lw_config_log *log);

/* Reads a version's files into the arena, and checks their hash. Returns NULL on failure. */
const struct lw_snapshot *lw_config_log_download(struct lw_arena *arena,
                                                 const struct lw_settings *settings,
                                                 const char *version, int64_t files_offset,
                                                 struct lw_error *error);

/* Writes a snapshot's packed files, and sets the offset for a ConfigChange. */
bool lw_config_log_upload(const struct lw_settings *settings, struct lw_bytes packed,
                          int64_t *files_offset, struct lw_error *error);

/* Read the log afterwards to learn whether the change counts. After a failure it may still. */
bool lw_config_log_append(const struct lw_settings *settings, const ConfigChange *change,
                          struct lw_error *error);
