/*
 * The cluster's settings. Each comes from the first of these that has it:
 *
 *     --redis-address X          a flag
 *     LOOTWORKS_REDIS_ADDRESS=X  the environment
 *     redis: {address: X}        lootworks.yml in the config folder
 *     LOOTWORKS_REDIS_ADDRESS=X  the file that `deploy/local up` leaves (the CLI only)
 *                                the default in table.c
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/log.h"

enum {
    LW_EXIT_USAGE = 2,
    LW_EXIT_BAD_SETTINGS = 78,
};

/* A value as it was given, and where. Never a secret: those are only ever named by their file. */
struct lw_setting_value {
    const char *name;   /* "redis.address", "librdkafka.security.protocol" */
    const char *text;   /* Empty if it is not set. */
    const char *source; /* "--redis-address", "LOOTWORKS_PREFIX", "x/lootworks.yml:3", "default" */
};

struct lw_kafka_property {
    const char *name;
    const char *value; /* May be a secret. */
};

/* Strings are never NULL; one that is not set is empty. All of them live in `arena`. */
struct lw_settings {
    struct lw_arena arena;

    const char *config;        /* The config folder. Empty means the built-in defaults alone. */
    const char *config_source; /* "auto", "pushed" or "folder". */
    const char *prefix;
    const char *instance; /* Unique among a worker's live processes. */

    const char *brokers;
    struct lw_kafka_property *kafka_properties; /* Passed through to librdkafka. */
    size_t kafka_property_count;

    struct lw_redis_settings {
        /* "host:port", a cluster's "host:port,host:port", "/a/socket" or "sentinel:MASTER". */
        const char *address;
        const char *sentinels; /* "host:port,host:port" */
        const char *user;
        const char *password;
        const char *sentinel_user;
        const char *sentinel_password;
        int64_t timeout_ms;
        bool tls;
        const char *ca_file;
        const char *certificate_file;
        const char *key_file;
        const char *key_password;
        const char *server_name;
    } redis; /* For one worker's, see lw_settings_redis. */

    const char *dice_file; /* See settings/secrets.h. */
    const char *dice_current;

    int64_t partitions;
    int64_t results_partitions; /* These two may be 0: see lw_topic_rules_partitions. */
    int64_t audit_partitions;
    int64_t replication; /* 0 means 3, unless the cluster is set up to be smaller. */
    int64_t commands_retention_days;
    int64_t results_retention_days;
    int64_t audit_retention_days;
    const char *audit_index; /* A folder, "off", or empty for the user's cache. */

    int64_t batch_size;
    int64_t cache_bytes;
    bool static_member; /* `instance` is also its static id in the consumer group. */
    int64_t session_timeout_ms;
    int64_t transaction_timeout_ms;
    int64_t shutdown_timeout_ms;
    int64_t connect_timeout_ms; /* How long a one-off call waits for Kafka. */

    struct lw_desk_settings {
        const char *listen;
        const char *hosts;   /* With commas between. */
        const char *proxies; /* Likewise. */
        const char *certificate_file;
        const char *key_file;
        const char *tebex_secret_file;
        bool public_odds;
    } desk;

    const char *http_listen; /* "host:port", or "off". */
    const char *log_level;
    const char *log_format;

    struct lw_setting_value *values; /* Every setting, in the table's order. */
    size_t value_count;
};

/* What lw_settings_load reads, besides files. */
struct lw_settings_input {
    /* Pairs of a flag and its value, as lw_settings_take_flag gathers them. */
    const char **flags;
    size_t flag_count;
    char *const *environment; /* Ends with NULL, as `environ` does. NULL is an empty one. */
    bool find_local_stack;
};

/*
 * How many of these arguments make up one settings flag: 2 for "--prefix x" or "-X a=b", 1 for
 * "--prefix=x", 0 if the first is no settings flag, -1 if it is one and lacks its value.
 * The flag is added to the input, which then borrows from the arena.
 */
int lw_settings_take_flag(struct lw_arena *arena, struct lw_settings_input *input, int argc,
                          char *const *argv);

/* On failure, exit with LW_EXIT_BAD_SETTINGS. Either way, call lw_settings_deinit. */
bool lw_settings_load(struct lw_settings *settings, const struct lw_settings_input *input,
                      struct lw_error *error);

/* The defaults alone, for a program or a test that then assigns the fields it cares about. */
void lw_settings_init(struct lw_settings *settings);

/* Safe on a zeroed struct. */
void lw_settings_deinit(struct lw_settings *settings);

/* The Redis of that worker: `redis.workers.NAME` if it is set, else the common one. Borrowed. */
struct lw_redis_settings lw_settings_redis(const struct lw_settings *settings, const char *worker);

/* For lw_log_configure. */
struct lw_log_options lw_settings_log(const struct lw_settings *settings, const char *program);

/* Lists every settings flag, for --help. */
void lw_settings_print_help(FILE *stream);
