/* What the driver's jobs share. Each prints one JSON object, and any failure ends the program. */
#pragma once

#include <time.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/topic.h"
#include "game/contracts.h"
#include "kafka/admin.h"
#include "kafka/reader.h"

enum {
    SERVERS = 10,
    WATCHED_MAX = 16,
    /* Without progress for this long, the program under test is taken to be stuck. */
    STUCK_MS = 120 * 1000,
};

struct driver {
    struct lw_settings settings;
    char **options; /* "name=value", up to a NULL. */
    struct lw_arena arena;
    struct lw_arena scratch; /* For one record. */
    struct lw_error error;
};

/* main.c */
__attribute__((noreturn)) void fail(const char *format, ...) LW_PRINTF(1, 2);
void require(const struct driver *driver, bool succeeded);
void require_kafka(rd_kafka_error_t *failure);
const char *option(const struct driver *driver, const char *name);
int64_t number(const struct driver *driver, const char *name);
const char *topic(struct driver *driver, const struct lw_contract *worker, enum lw_topic_kind kind);

/* workloads.c: the nth command of a workload is the same in every run. */
struct workload {
    const char *name;
    const struct lw_contract *worker;
    void *(*command)(struct lw_arena *arena, int64_t n, int64_t player, Header *header);
    bool in_turn; /* It takes the players in order, not at random. */
};

const struct workload *workload_named(const char *name);
int64_t workload_player(const struct workload *workload, int64_t n, int64_t players);
Header *player_header(struct lw_arena *arena, int64_t player);
int64_t player_number(const char *id);
void name_request(struct lw_arena *arena, Header *header, const char *kind, int64_t n);

/* sender.c: a game server's producer. */
struct sender {
    struct driver *driver;
    rd_kafka_t *kafka;
    rd_kafka_topic_t *topics[LW_CONTRACT_COUNT];
    int32_t partition_count;
    int64_t *ends; /* By partition: past the last record that Kafka has acknowledged. */
};

struct sender *sender_open(struct driver *driver, bool transactional);
void sender_prepare(struct sender *sender, const struct lw_contract *worker);
void sender_send(struct sender *sender, const struct lw_contract *worker, const Header *header,
                 const void *body);
/* Returns the player. */
int64_t sender_play(struct sender *sender, const struct workload *workload, int64_t n,
                    int64_t players);
void sender_flush(struct sender *sender);
void sender_close(struct sender *sender);

/* results.c: a game server's consumer. */
struct results {
    struct driver *driver;
    const struct lw_contract *const *workers;
    struct lw_reader *reader;
    int64_t heard_at_ms;
};

/* From now on. The list ends with NULL. */
struct results results_open(struct driver *driver, const struct lw_contract *const *workers);
/* The worker's own envelope, in the scratch arena, or NULL if none came. A refusal is a failure. */
const ResultEnvelope *results_next(struct results *results, int wait_ms);

/* scan.c: reads all that a topic holds now. */
struct scan {
    struct driver *driver;
    struct lw_reader *reader;
    struct lw_reader_record record;
};

struct scan scan_open(struct driver *driver, const char *topic_name);
/* Resets the scratch arena. Returns false at the topic's end. */
bool scan_next(struct scan *scan);
/* Sums of these compare sets of records, whatever their order. */
uint64_t salted_hash(struct lw_bytes bytes, uint64_t salt);

/* meter.c: the time, and the CPU time of the processes in the option `pids`. */
struct meter {
    int64_t began_us;
    size_t count;
    clockid_t clocks[WATCHED_MAX];
    double began_cpu_seconds[WATCHED_MAX];
};

struct meter meter_start(struct driver *driver);
/* Each prints members of a JSON object. */
void meter_print(const struct meter *meter);
void latencies_print(int64_t *latencies_us, size_t count);

/* The jobs, one file each. */
void run_backlog(struct driver *driver);
void run_balances(struct driver *driver);
void run_bare_loop(struct driver *driver);
void run_digest(struct driver *driver);
void run_openings(struct driver *driver);
void run_paced(struct driver *driver);
void run_probe(struct driver *driver);
