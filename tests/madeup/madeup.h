/*
 * Writes a made-up audit log straight to the audit topics, far faster than workers could play it.
 * Its events have the shapes and the links of real ones, and replay from a seed.
 */
#pragma once

#include "base/message.h"
#include "kafka/writer.h"
#include "proto/audit.h"

/* Set the first four fields, and call madeup_open. Whatever fails ends the program. */
struct madeup {
    uint64_t seed;
    size_t player_count;
    int64_t now_ms;  /* The time of the next event. */
    int64_t step_ms; /* Between events. */

    uint64_t event_count;
    uint64_t order_count; /* The orders so far are "order-1" and up. */
    uint64_t sword_count; /* The serials so far are "sword-1" and up. */

    const struct lw_settings *settings;
    struct lw_writer *writer;
    struct lw_arena arena; /* Of one episode. */
    struct lw_arena lasting;
    const char **topics;
    const char **players;
    uint64_t *sequences; /* For each player and worker. */
};

void madeup_open(struct madeup *log, const struct lw_settings *settings);

/* Adds episodes until there are that many more events, and waits until Kafka has them. */
void madeup_play(struct madeup *log, uint64_t event_count);

/* A new event at the log's time, for a test to fill in. It lasts until the next madeup_play. */
AuditEvent *madeup_event(struct madeup *log, const char *worker, const char *subject,
                         const char *command);
void madeup_fact(struct madeup *log, AuditEvent *event, const char *name, const char *value);
void madeup_movement(struct madeup *log, AuditEvent *event, const char *ledger, const char *id,
                     int64_t delta, const char *reason);
void madeup_flow(struct madeup *log, AuditEvent *event, FlowKind kind, Good *good);

/* Writes it. Kafka has it after the next madeup_play, which may ask for 0 events. */
void madeup_write(struct madeup *log, const AuditEvent *event);

/* Whole episodes. Player n is log->players[n], and is called "Player<n>". */
void madeup_join(struct madeup *log, size_t player);
void madeup_mine(struct madeup *log, size_t player, int64_t thousandths);
void madeup_open_crate(struct madeup *log, size_t player, const char *crate, uint32_t pick);
void madeup_transfer(struct madeup *log, size_t from, size_t to, int64_t thousandths);

void madeup_close(struct madeup *log);
