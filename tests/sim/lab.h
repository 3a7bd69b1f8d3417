/*
 * A whole cluster in one thread: the real runtime and rules, over a Kafka, a Redis and clocks in
 * memory. All that varies comes from one seed, so a run can be replayed.
 *
 * Each call that an instance makes through a seam passes a *point*, where a fault can strike. An
 * instance that stalls there runs the rest of the cluster from inside that call.
 */
#pragma once

#include <stddef.h>

#include "base/text.h"
#include "game/contracts.h"
#include "runtime/runtime.h"
#include "runtime/seams.h"
#include "tests/sim/log.h"
#include "tests/support/sorted.h"

enum {
    LAB_PARTITIONS = 3,
    LAB_NODES = 3, /* Of each worker, at most. */
    LAB_WORKERS = LW_CONTRACT_COUNT,
    LAB_ROUND_MS = 50,
    LAB_SESSION_MS = 6000,
    LAB_TRANSACTION_MS = 10000,
    LAB_OPEN_MAX = 1024, /* Transactions. */
    LAB_TRACE_LINES = 400,
};

enum lab_fault {
    LAB_NO_FAULT,
    LAB_CRASH,
    LAB_ERROR, /* The call fails here. What it has done so far stays done. */
    LAB_SHORT_STALL,
    LAB_LONG_STALL, /* Past the session's time-out, and perhaps not past the transaction's. */
    LAB_WIPE,
    LAB_ROLL_BACK, /* Redis, to its last snapshot. */
    LAB_FAULT_KINDS,
};

struct lab_transaction {
    enum lab_fate fate;
    struct lab_worker *worker;
    int64_t began_ms;
    int64_t lands_at_ms; /* Of a commit that is late in the network, or 0. */
    struct lw_position positions[LAB_PARTITIONS];
    size_t position_count;
    struct lab_log **logs;
    size_t log_count;
};

struct lab_cursor {
    bool following;
    bool at_end; /* It has said so. */
    bool stale;  /* It fetches from a broker that is cut off. */
    int64_t offset;
};

/* A commit that runs beside its instance. It takes place at some moment before it is ended. */
struct lab_commit {
    struct lw_outputs outputs;
    struct lw_position *positions;
    size_t count;
    bool is_done;
    enum lw_io io;
    struct lw_error error;
};

/* An instance of a worker. */
struct lab_node {
    struct lw_broker broker;
    struct lw_store store;
    struct lw_time time;
    struct lab *lab;
    struct lab_worker *worker;
    struct lw_runtime *runtime; /* NULL while it is down. */
    bool in_step;
    bool crashed;        /* In this step: nothing more that it does has any effect. */
    int64_t start_at_ms; /* Or 0, to stay down. */
    int64_t skew_ms;
    struct lw_error fatal;

    /* As the group sees it. */
    bool member;
    bool rejoined;
    int64_t heard_ms;
    /* As it sees itself. */
    int64_t next_heartbeat_ms;
    uint64_t generation;
    bool owned[LAB_PARTITIONS];
    struct lw_assignment assignment;
    struct lab_cursor cursors[2][LAB_PARTITIONS];
    struct lab_transaction *transaction; /* The last under its transactional id. */
    struct lab_commit commit;
};

struct lab_copy {
    struct lw_mark mark;
    struct sorted rows;
    struct sorted members;
    bool members_evicted;
    struct lw_bytes progress; /* In the lab's arena. */
};

struct lab_worker {
    struct lw_engine engine;
    const struct lw_folder *usual_config; /* What a reload goes back to. NULL for the defaults. */
    struct lab_log logs[LW_TOPIC_DEAD_LETTERS + 1][LAB_PARTITIONS];
    struct lab_node nodes[LAB_NODES];
    uint64_t generation;
    bool rebalancing;
    struct lw_committed committed[LAB_PARTITIONS];
    struct lw_committed stale_committed[LAB_PARTITIONS];
    struct lab_log lost_state[LAB_PARTITIONS];
    int64_t mend_at_ms; /* When an operator puts that back, or 0. */
    struct lab_copy copies[LAB_PARTITIONS];
    struct lab_copy snapshots[LAB_PARTITIONS];
};

struct lab {
    struct lw_arena arena;
    uint64_t random;
    int64_t began_ms;
    int64_t now_ms; /* The true time. */
    int64_t broker_skew_ms;
    int64_t kafka_back_ms; /* Each is away until then. */
    int64_t redis_back_ms;
    int64_t stale_until_ms;    /* A broker is cut off from the controller until then, */
    uint32_t stale_percent;    /* and this many of the questions go to it. */
    uint64_t recreations;      /* Of topics. */
    size_t kafka_bytes_per_ms; /* What a producer can write, or 0 for no limit. */
    bool lacks_answer_topics;
    size_t fast_reads; /* That lab_send_fast_read has sent. */
    bool full_fetches; /* None ends early. */
    struct lw_dice_keys dice;
    size_t batch_size;
    size_t cache_bytes;
    int32_t partitions_told; /* What the broker says that the command topics have. */

    struct lab_worker workers[LAB_WORKERS];
    size_t worker_count;
    struct lab_transaction *open[LAB_OPEN_MAX];
    size_t open_count;

    /* Optional: the rest of the world, which gets its turn in every round. */
    void (*each_round)(void *context);
    void *context;

    uint32_t faults_per_million; /* Of points. */
    enum lab_fault planned;      /* Strikes at one point, */
    uint64_t planned_point;      /* counted from 1. */
    uint64_t points;
    uint64_t faults;
    size_t most_arena_bytes; /* That a batch or a restore had after a read of rows. */
    int stalls;              /* In progress. */

    bool trace_aloud;
    char trace[LAB_TRACE_LINES][200];
    size_t trace_count;
    const char *problem; /* The first. */
};

#define LAB_NODE_OF(seam, field) \
    ((struct lab_node *)(void *)((char *)(seam)-offsetof(struct lab_node, field)))

/* lab.c */
struct lab *lab_open(uint64_t seed);
void lab_close(struct lab *lab);
/* Takes the config from the folder, or from our defaults if that is NULL. */
struct lw_folder;
struct lab_worker *lab_add(struct lab *lab, const struct lw_worker *rules,
                           const struct lw_folder *folder);
void lab_configure(struct lab *lab, struct lab_worker *worker, const struct lw_folder *folder);
struct lab_worker *lab_worker_named(struct lab *lab, const char *name);
void lab_round(struct lab *lab);
void lab_run(struct lab *lab, int64_t ms);
/* In [0, bound). */
uint64_t lab_random(struct lab *lab, uint64_t bound);
void lab_trace(struct lab *lab, const char *format, ...) LW_PRINTF(2, 3);
void lab_print_trace(const struct lab *lab);
void lab_problem(struct lab *lab, const char *format, ...) LW_PRINTF(2, 3);

/* node.c */
void lab_node_init(struct lab *lab, struct lab_worker *worker, struct lab_node *node);
void lab_node_start(struct lab_node *node);
void lab_node_step(struct lab_node *node);
void lab_node_crash(struct lab_node *node, int64_t down_ms); /* 0 is for good. */
void lab_node_stop(struct lab_node *node);                   /* Cleanly, between its steps. */
void lab_node_trace(const struct lab_node *node, const char *format, ...) LW_PRINTF(2, 3);
/* False, with the error set, if the call is to fail here. */
bool lab_point(struct lab_node *node, const char *name, struct lw_error *error);

/* group.c */
enum lw_io lab_group_serve(struct lw_broker *broker, struct lw_assignment *assignment,
                           struct lw_error *error);
void lab_group_leave(struct lab_node *node);
void lab_group_tend(struct lab *lab, struct lab_worker *worker);

/* kafka.c */
extern const struct lw_broker lab_broker;
void lab_kafka_tend(struct lab *lab);
/* As a game server's producer does. */
void lab_kafka_send(struct lab *lab, struct lab_worker *worker, const char *key,
                    struct lw_bytes value);

/* answers.c */
/* The broker's `answer`. It notes a problem if the rows are not committed, or the lease is over. */
bool lab_answer(struct lw_broker *broker, struct lw_bytes key, struct lw_bytes value);
/* Sends one of the worker's queries about that subject, if it has any. */
void lab_send_fast_read(struct lab *lab, struct lab_worker *worker, const char *subject);
/* Notes a problem if an answer misses a request that came before its read. */
void lab_check_answers(struct lab *lab);

/* topics.c */
/* From now on, the ends and offsets of this moment are what a stale broker reports. */
void lab_cut_off_broker(struct lab *lab);
bool lab_meets_stale_broker(struct lab *lab);
struct lab_log lab_log_as_told(const struct lab_log *log, bool stale);
void lab_expire_offsets(struct lab_worker *worker);
void lab_recreate(struct lab *lab, struct lab_worker *worker, enum lw_topic_kind topic);
/* As `lootworks state mend` does. */
void lab_mend_state(struct lab *lab, struct lab_worker *worker);
struct lw_last_progress lab_last_progress(struct lw_arena *arena, const struct lab_log *log);

/* redis.c */
extern const struct lw_store lab_store;
void lab_redis_wipe(struct lab *lab);
void lab_redis_snapshot(struct lab *lab);
void lab_redis_roll_back(struct lab *lab);
void lab_copy_clear(struct lab_copy *copy);

/* model.c: checks from the logs alone. Each notes a problem if it finds one. */
/* Whether every command has been decided, and no transaction is open. */
bool lab_is_quiet(const struct lab *lab);
void lab_check_copies(struct lab *lab);
void lab_check_books(struct lab *lab);
