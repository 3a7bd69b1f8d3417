/* Sends the answers to fast reads, outside any transaction. */
#pragma once

#include "kafka/writer.h"

/* The caller sets the first two fields, and zeroes the rest. */
struct lw_answers {
    const struct lw_settings *settings;
    const char *topic;

    struct lw_writer *writer; /* Opened by the first answer. */
    bool is_writable;         /* Kafka took the last record that it has reported on. */
    int64_t next_trial_ms;
    size_t queued_records;
    size_t queued_bytes;
};

/* Never waits. False if the topic is not known to take records, or too many are queued. */
bool lw_answers_send(struct lw_answers *answers, struct lw_bytes key, struct lw_bytes value);

void lw_answers_close(struct lw_answers *answers);
