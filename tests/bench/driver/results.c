/* Reads committed results through the reader that the client uses. */
#include "tests/bench/driver/driver.h"

struct results results_open(struct driver *driver, const struct lw_contract *const *workers)
{
    struct lw_reader_source sources[LW_CONTRACT_COUNT];
    size_t count = 0;
    for (; workers[count] != NULL; count++)
        sources[count] = (struct lw_reader_source){
            .topic = topic(driver, workers[count], LW_TOPIC_RESULTS), .from = LW_FROM_END};
    struct lw_reader *reader =
        lw_reader_open(&driver->settings, "bench", sources, count, &driver->error);
    require(driver, reader != NULL);
    return (struct results){driver, workers, reader, lw_clock_monotonic_ms()};
}

const ResultEnvelope *results_next(struct results *results, int wait_ms)
{
    struct driver *driver = results->driver;
    struct lw_reader_record record;
    enum lw_reader_status status =
        lw_reader_next(results->reader, wait_ms, &record, &driver->error);
    require(driver, status != LW_READER_FAILED);
    if (status == LW_READER_IDLE) {
        if (lw_clock_monotonic_ms() - results->heard_at_ms > STUCK_MS)
            fail("no result came for %d s", STUCK_MS / 1000);
        return NULL;
    }
    results->heard_at_ms = lw_clock_monotonic_ms();
    lw_arena_reset(&driver->scratch);
    const ResultEnvelope *result =
        lw_message_unpack(&driver->scratch, results->workers[record.source]->result, record.value);
    if (result == NULL || result->header == NULL)
        fail("%s has a record that is no result", record.topic);
    if (result->header->refusal != NULL)
        fail("%s was refused: %s", result->header->command, result->header->refusal->message);
    return result;
}
