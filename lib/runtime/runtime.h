/*
 * One instance of a worker: it takes partitions, restores them, and decides their commands in
 * transactions. It reaches Kafka, Redis and the clock only through seams, so that the simulator
 * runs this same code. One thread calls it.
 */
#pragma once

#include "base/error.h"
#include "runtime/stats.h"

struct lw_broker; /* kafka/broker.h opens the real one, */
struct lw_store;  /* and redis/store.h this. */

struct lw_time {
    int64_t (*wall_ms)(struct lw_time *time);
    int64_t (*monotonic_us)(struct lw_time *time);
    uint64_t (*random)(struct lw_time *time);
};

/* This machine's clocks and randomness. */
extern struct lw_time lw_real_time;

/* The runtime borrows all of these. */
struct lw_runtime_options {
    struct lw_engine engine;
    struct lw_broker *broker;
    struct lw_store *store;
    struct lw_time *time;
    int32_t partition_count;
    size_t batch_size;
    size_t cache_bytes;
    int64_t transaction_timeout_ms;
};

struct lw_runtime *lw_runtime_new(const struct lw_runtime_options *options);

/*
 * Gives Redis what it still lacks and forgets the rest, so that a next step would restore. Call it
 * before a planned stop: the next owner then starts sooner.
 */
void lw_runtime_settle(struct lw_runtime *runtime);

/* No commit is under way between steps. To stop, call this, then close the broker and the store. */
void lw_runtime_free(struct lw_runtime *runtime);

/*
 * Does one round of work, waiting at most that long for some. Outages are logged and retried.
 * Returns false, with the reason, only if going on could lose data and an operator must act.
 */
bool lw_runtime_step(struct lw_runtime *runtime, int64_t wait_ms, struct lw_error *error);

/* Between steps. The old config is not used again. */
void lw_runtime_set_config(struct lw_runtime *runtime, const void *config, const char *version,
                           const struct lw_realms_file *realms);

enum lw_config_origin {
    LW_CONFIG_CHOSEN_FOLDER, /* An operator said so. */
    LW_CONFIG_PUSHED,
    LW_CONFIG_DEFAULT_FOLDER, /* No push is known. A partition that remembers one waits. */
};

void lw_runtime_set_config_origin(struct lw_runtime *runtime, enum lw_config_origin origin);

/* How many assignments it has had. It decides nothing under a new one until the next step. */
uint64_t lw_runtime_rebalances(const struct lw_runtime *runtime);

/* Good until the next step. */
const struct lw_stats *lw_runtime_stats(struct lw_runtime *runtime);
