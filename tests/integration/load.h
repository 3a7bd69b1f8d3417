/* A load on the crates worker whose exact outcome is known, whatever happens to the cluster. */
#pragma once

#include "proto/crates.h"
#include "tests/integration/harness/harness.h"

/* Its crate has one reward, a diamond. */
#define CRATE "plain"

struct load {
    struct cluster *cluster;
    size_t rounds;
    struct ticket *tickets;
    size_t count;
    size_t answered;
};

/* A cluster with that crate, and with small batches, so that a backlog takes many. */
struct cluster *load_cluster(const char *name);

/* In each round, every player is given two keys and opens one. It waits for no result. */
void load_post(struct load *load, size_t rounds);

/* Waits until so many more are applied, or all. */
void load_await(struct load *load, size_t count);
void load_await_all(struct load *load);

/* Each request had one result, each balance is right, each diamond is owed once, and verify agrees.
 */
void load_check(struct load *load);

GiveKeys *give_keys(struct cluster *cluster, const char *crate, int64_t amount);
ReserveOpening *reserve_opening(struct cluster *cluster, const char *crate, bool reveal_now);
const CrateStats *crate_stats(struct cluster *cluster, const char *crate, const char *player);

/* How many of that material wait in the player's mailbox. */
int64_t owed(struct cluster *cluster, const char *player, const char *material);

/* How many partitions that worker process decides for. */
int serving(struct child *worker);
