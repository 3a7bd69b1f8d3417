/* A small lab for tests that set up one situation: the crates and mailbox workers, and one crate.
 */
#pragma once

#include "proto/crates.h"
#include "tests/sim/lab.h"
#include "tests/support/test.h"

enum {
    SCENE_PLAYERS = 6 /* Enough to reach every partition. */
};

struct scene {
    struct lab *lab;
    struct lab_worker *crates;
    unsigned requests;
    bool calls_off; /* Each request that it sends, as the mailbox does. */
    int64_t sender_skew_ms;
};

struct scene scene_open(uint64_t seed);

/* Runs until all is decided and copied. Fails the test, with the trace, on any problem. */
void scene_settle(struct scene *scene);

/* Settles, checks the copies and the books, and frees. */
void scene_close(struct scene *scene);

const char *scene_player(struct scene *scene, size_t number);

/* Each sends one request for each player, and runs nothing. */
void scene_give_keys(struct scene *scene, int64_t amount);
void scene_reserve(struct scene *scene, bool reveal_now);

/* From the state topic. Fails the test unless every player has that many. */
void scene_expect_keys(struct scene *scene, int64_t amount);

/* Committed records of one kind, in all partitions of the crates worker. */
size_t scene_count(const struct scene *scene, enum lw_topic_kind topic);

/* Of the first instance. */
const struct lw_stats *scene_stats(const struct scene *scene);

/* Stops the first instance cleanly, and starts it again. */
void scene_restart(struct scene *scene);

/* A settled scene in which every player has five keys. */
struct scene scene_with_keys(void);

/* Lets that much time pass at once, with no instance put out of its group, and runs a little. */
void scene_skip(struct scene *scene, int64_t ms);

/* By the gauges, which the worker counts in Redis. */
int64_t scene_open_reservations(const struct scene *scene);
