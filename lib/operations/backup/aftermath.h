/* What a cluster did after its backup, by its audit log. It does no I/O but on the backup file. */
#pragma once

#include "operations/backup/archive.h"
#include "proto/admin.h"
#include "proto/audit.h"

/* One subject at one worker. */
struct aftermath_subject {
    const char *worker;
    const char *subject;
    uint64_t cut_sequence;
    uint64_t sequence; /* Of its last event. */
    RestoreBalances *now;
    CloseOrder **orders;
    size_t order_count;
};

struct aftermath_delivery {
    DeliveryStepKind state;      /* Its last step that changed anything. */
    const DeliveryStep *deposit; /* NULL if that was before the backup. */
    const char *realm;
};

struct aftermath {
    struct lw_arena *arena;
    struct lw_map subjects; /* By "<worker>/<subject>". */
    struct lw_map players;  /* By UUID, for each with later events: a map of deliveries by id. */
    struct lw_map commands; /* By request id: the SentCommand, or NULL once it is decided. */
    struct lw_map stocks;   /* See operations/backup/stock.h. */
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
