/* One test's cluster: a prefix on the shared broker, a Redis of its own, a config and workers. */
#pragma once

#include <jansson.h>

#include "settings/settings.h"
#include "tests/integration/harness/child.h"

enum {
    /* All different, so that nothing can take one topic's count for another's. */
    CLUSTER_PARTITIONS = 4,
    CLUSTER_RESULTS_PARTITIONS = 2,
    CLUSTER_AUDIT_PARTITIONS = 3,
    CLUSTER_SESSION_TIMEOUT_MS = 6000,
};

struct cluster {
    struct lw_arena arena;       /* For the test's own use too. It lasts until cluster_close. */
    struct lw_settings settings; /* Those of the programs, for the libraries in lib/. */
    const char *folder;          /* For any file that the test needs. */
    const char *config;          /* The config folder, inside it. */
    const char *bin;             /* Where the programs are. */
    struct child *redis;
    struct child *broker; /* NULL on the shared one. */

    const char **environment;
    size_t variable_count;
    struct child **children;
    size_t child_count;
    const char **workers; /* Those that have topics. */
    size_t worker_count;
    struct traffic *traffic;
};

/* The name, of letters and dashes, must be no other test's. It starts Redis, and no worker. */
struct cluster *cluster_open(const char *name);

/* Stops each worker that runs, which must exit with 0, and deletes the topics. */
void cluster_close(struct cluster *cluster);

/* For programs that start from now on, and `settings`: cluster_set(cluster, "LOOTWORKS_X", "1"). */
void cluster_set(struct cluster *cluster, const char *variable, const char *value);

/*
 * Moves a cluster that has no topics yet to a broker of its own, which a test may stop. It takes
 * some seconds. The settings, "name=value" and then NULL, override ours; NULL is none.
 */
struct child *cluster_own_broker(struct cluster *cluster, const char *const *settings);

/* Adds or replaces a file in the config folder. A subsystem with no file takes our defaults. */
void cluster_file(struct cluster *cluster, const char *path, const char *text);

/* Creates that worker's topics, and the mailbox's. Starting or asking a worker does it too. */
void cluster_topics(struct cluster *cluster, const char *worker);

void cluster_delete_topic(struct cluster *cluster, const char *name);

/* Grows a topic in place to one more than CLUSTER_PARTITIONS, as no operator should. */
void cluster_add_partition(struct cluster *cluster, const char *name);

/* One more process of that worker. Spawning does not wait for it to be ready; starting does. */
struct child *cluster_spawn(struct cluster *cluster, const char *worker);
struct child *cluster_start(struct cluster *cluster, const char *worker);

/* Starts several at once. `children` in the cluster has them. */
#define START(cluster, ...) cluster_start_all((cluster), WORDS(__VA_ARGS__))
void cluster_start_all(struct cluster *cluster, const char *const *workers);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Any program, in the background, with the cluster's settings and with `bin` first on its PATH. */
#define SPAWN(cluster, ...) cluster_program((cluster), WORDS(__VA_ARGS__))
struct child *cluster_program(struct cluster *cluster, const char *const *arguments);

/* These wait for the end: RUN(cluster, "lootworks", "verify"), SHELL(cluster, "a | b"). */
#define RUN(cluster, ...) child_wait(SPAWN((cluster), __VA_ARGS__))
#define SHELL(cluster, script) RUN((cluster), "bash", "-euo", "pipefail", "-c", (script))

/* Fails the test, showing the output, unless the status is this one. Returns standard output. */
const char *run_expect(struct run run, int status);

/* The object that a run printed. It lasts until the cluster is closed. */
json_t *cluster_json(struct cluster *cluster, const char *text);

/* Sends one command to the cluster's Redis, and returns the reply as text. */
#define REDIS(cluster, ...) cluster_redis((cluster), WORDS(__VA_ARGS__))
const char *cluster_redis(struct cluster *cluster, const char *const *words);

/* Runs `lootworks verify`, which must find no violation. Returns how many events it checked. */
int64_t cluster_verify(struct cluster *cluster);
