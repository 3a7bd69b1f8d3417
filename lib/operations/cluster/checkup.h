/* The checks of `lootworks doctor`. */
#pragma once

#include "operations/cluster/roster.h"

#define CHECKUP_MEND_ACLS "If Kafka refused, see `lootworks topics acls operator`."

enum checkup_level {
    CHECKUP_FINE,
    CHECKUP_WARNING,
    CHECKUP_FAULT,
};

struct checkup {
    struct cli_call *call;
    struct lw_arena *arena;
    const struct lw_settings *settings;
    struct cli_values workers;

    struct lw_dice_keys dice; /* Empty if this machine has no file. */
    const char *cluster_id;   /* NULL if Kafka did not answer. */
    rd_kafka_t *kafka;        /* Likewise. */
    bool has_topics;

    json_t *findings;
    size_t counts[CHECKUP_FAULT + 1];
};

/* Prints and counts one finding. Only what is fine has no `mend`, unless the message says how. */
void checkup_report(struct checkup *checkup, enum checkup_level level, const char *check,
                    const char *mend, const char *format, ...) LW_PRINTF(5, 6);

/* Reports a clock that is that far ahead of this machine's, unless it is close. True if it is. */
bool checkup_clock(struct checkup *checkup, const char *whose, int64_t ahead_ms);

/* In this order, since each uses what the earlier ones found. */
void checkup_dice(struct checkup *checkup);
void checkup_kafka(struct checkup *checkup);
void checkup_redis(struct checkup *checkup);
void checkup_workers(struct checkup *checkup);
void checkup_mailbox(struct checkup *checkup); /* Silent if the mailbox does not answer. */
