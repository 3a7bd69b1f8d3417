/* What a cluster did after its backup, by its audit log. It does no I/O but on the backup file. */
#pragma once

#include "decision/worker.h"
#include "operations/backup/archive.h"
#include "proto/admin.h"
#include "proto/audit.h"
#include "proto/mailbox.h"

#define RECONCILE_ID_PREFIX "restore-"

/* One subject at one worker. */
struct aftermath_subject {
    const char *worker;
    const char *subject;
    uint64_t cut_sequence;
    uint64_t sequence; /* Of its last event. */
    RestoreBalances *now;
    CloseOrder **orders;
    size_t order_count;
    struct lw_map rows;        /* By name, each LoggedRow's last value since any erasure. */
    struct lw_map erased_rows; /* The same from before the last erasure. */
    bool was_erased;
    bool ends_erased; /* Its last event is an erasure. */
};

struct aftermath_case {
    const char *case_id;
    const Case *last; /* NULL if it only was closed after the backup. */
    bool is_open;
};

struct aftermath_delivery {
    DeliveryStepKind state;      /* Its last step that changed anything. */
    const DeliveryStep *deposit; /* NULL if that was before the backup. */
    const char *realm;
};

struct aftermath {
    struct lw_arena *arena;
    struct lw_map backed_up; /* By "<worker>/<subject>": each head in the backup. */
    struct lw_map subjects;  /* The same way: those with later events, a player at every worker. */
    struct lw_map players;   /* By UUID, for each with later events: a map of deliveries by id. */
    struct lw_map commands;  /* By request id: the SentCommand, or NULL once it is decided. */
    struct lw_map stocks;    /* See operations/backup/stock.h. */
    struct lw_map cases;     /* By id, those that changed. */
    struct lw_map erased;    /* The subjects that any worker erased. */
    struct lw_map seasons;   /* The event that started each, in order. NULL if it was undone. */
    struct lw_map pauses;    /* The last event that paused or resumed each worker or crate. */
    struct lw_map omitted;   /* "<worker>/<subject>/<name>" of rows too large for their event. */
    uint64_t events;
    const char *gap; /* Set if the log lacks an event. */
};

/* Reads each subject's head. False leaves the archive's `fault`. */
bool aftermath_start(struct aftermath *aftermath, struct archive *archive);

/* Takes any event of the log, in its subject's order. */
void aftermath_add(struct aftermath *aftermath, const AuditEvent *event);

/* The subject's last sequence number in the backup, or 0. */
uint64_t aftermath_cut_sequence(const struct aftermath *aftermath, const char *worker,
                                const char *subject);

/* Whether the player was erased, and this worker has had no event about them since. */
bool aftermath_ends_erased(const struct aftermath *aftermath, const char *worker,
                           const char *player);

/* The case that this row holds, or NULL if it is of another kind. */
const Case *aftermath_case_in(struct lw_arena *arena, const struct lw_worker *worker,
                              const char *name, const Row *row);
