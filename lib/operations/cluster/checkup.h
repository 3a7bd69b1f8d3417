/* The checks that lw_doctor runs. */
#pragma once

#include "fleet/roster.h"
#include "operations/call.h"
#include "operations/cluster/doctor.h"

#define CHECKUP_MEND_ACLS "If Kafka refused, see `lootworks topics acls operator`."

struct checkup {
    struct lw_call *call;
    struct lw_arena *arena;
    const struct lw_settings *settings;
    struct lw_names workers;

    struct lw_dice_keys dice; /* Empty if this machine has no file. */
    const char *cluster_id;   /* NULL if Kafka did not answer. */
    rd_kafka_t *kafka;        /* Likewise. */
    bool has_topics;

    struct lw_doctor_report report;
    void (*on_finding)(void *context, const struct lw_doctor_finding *finding);
};

/* Adds one finding. `mend` is NULL if all is fine, or if the message says what to do. */
void checkup_report(struct checkup *checkup, enum checkup_level level, const char *check,
                    const char *mend, const char *format, ...) LW_PRINTF(5, 6);

/*
 * Reports a clock that is `ahead_ms` ahead of this machine's, unless the difference is small.
 * Returns true if it is small.
 */
bool checkup_clock(struct checkup *checkup, const char *whose, int64_t ahead_ms);

/* In this order, since each uses what the earlier ones found. */
void checkup_dice(struct checkup *checkup);
void checkup_kafka(struct checkup *checkup);
void checkup_redis(struct checkup *checkup);
void checkup_workers(struct checkup *checkup);
void checkup_mailbox(struct checkup *checkup); /* Silent if the mailbox does not answer. */
void checkup_realms(struct checkup *checkup);  /* Silent if a worker does not answer. */
void checkup_pauses(struct checkup *checkup);  /* Likewise. */
