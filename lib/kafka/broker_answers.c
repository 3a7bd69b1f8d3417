/*
 * The answer topic may be missing, or closed to this worker, as just after an upgrade. So an empty
 * record tries it first, and again after any failure. Until that succeeds, reads are answered in
 * transactions.
 */
#include "kafka/broker_answers.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"

/* No reply address starts with "$". */
#define TRIAL_KEY "$trial"

enum {
    /* By then the sender asks again. */
    DELIVERY_TIMEOUT_MS = 3000,
    TRIAL_EVERY_MS = 5000,
    /* Below librdkafka's own limits, at which a send would wait. */
    QUEUED_MAX_RECORDS = 10000,
    QUEUED_MAX_BYTES = 4 * 1024 * 1024,
};

/* The tag is the record's size. */
static void on_report(void *context, const struct lw_writer_report *report)
{
    struct lw_answers *answers = context;
    answers->queued_records--;
    answers->queued_bytes -= (uintptr_t)report->tag;
    answers->is_writable = report->failure == NULL;
    if (answers->is_writable)
        lw_log_recovered("answers", "Reads are answered at once again.");
    else
        lw_log_outage("answers", LW_LOG_WARNING,
                      "Reads wait for a transaction, because %s takes no records: %s",
                      answers->topic, report->failure);
}

static bool queue(struct lw_answers *answers, struct lw_bytes key, struct lw_bytes value)
{
    struct lw_writer_record record = {answers->topic, key, value,
                                      .tag = (void *)(uintptr_t)value.size};
    answers->queued_records++;
    answers->queued_bytes += value.size;
    struct lw_error error;
    if (lw_writer_send(answers->writer, &record, &error))
        return true;
    on_report(answers, &(struct lw_writer_report){.tag = record.tag, .failure = error.text});
    return false;
}

static void try_topic(struct lw_answers *answers)
{
    if (lw_clock_monotonic_ms() < answers->next_trial_ms)
        return;
    answers->next_trial_ms = lw_clock_monotonic_ms() + TRIAL_EVERY_MS;
    struct lw_writer_options options = {.client_id = answers->settings->instance,
                                        .delivery_timeout_ms = DELIVERY_TIMEOUT_MS,
                                        .sends_at_once = true,
                                        .on_report = on_report,
                                        .context = answers};
    struct lw_error error;
    if (answers->writer == NULL)
        answers->writer = lw_writer_open(answers->settings, &options, &error);
    if (answers->writer != NULL)
        (void)queue(answers, lw_text_bytes(TRIAL_KEY), lw_text_bytes(""));
    else
        lw_log_outage("answers", LW_LOG_WARNING, "Reads wait for a transaction. %s", error.text);
}

bool lw_answers_send(struct lw_answers *answers, struct lw_bytes key, struct lw_bytes value)
{
    if (answers->writer != NULL)
        lw_writer_poll(answers->writer, 0);
    if (!answers->is_writable) {
        try_topic(answers);
        return false;
    }
    return answers->queued_records < QUEUED_MAX_RECORDS &&
           answers->queued_bytes < QUEUED_MAX_BYTES && queue(answers, key, value);
}

void lw_answers_close(struct lw_answers *answers)
{
    struct lw_error ignored;
    /* An answer that was dropped here would cost its sender a second try. */
    if (answers->writer != NULL && answers->is_writable)
        (void)lw_writer_flush(answers->writer, &ignored);
    lw_writer_close(answers->writer);
    answers->writer = NULL;
}
