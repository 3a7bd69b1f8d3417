/*
 * probe
 *
 * Leaves one block break in each partition, says so on standard error, and tells when the first
 * and the last were answered. The program under test is started in between.
 */
#include "tests/bench/driver/driver.h"

static void send_to_each_partition(struct driver *driver)
{
    const struct workload *workload = workload_named("first-blocks");
    struct sender *sender = sender_open(driver, false);
    sender_prepare(sender, workload->worker);
    for (int64_t player = 0, partition = 0; partition < sender->partition_count; player++) {
        const char *subject = player_header(&driver->scratch, player)->subject;
        if (lw_topic_partition(lw_text_bytes(subject), sender->partition_count) != partition)
            continue;
        sender_play(sender, workload, player, INT32_MAX);
        partition++;
    }
    sender_close(sender);
}

void run_probe(struct driver *driver)
{
    const struct lw_contract *workers[] = {&lw_fragments_contract, NULL};
    struct results results = results_open(driver, workers);
    send_to_each_partition(driver);
    (void)fputs("Sent.\n", stderr);

    int64_t first_ms = 0;
    for (int64_t answered = 0; answered < driver->settings.partitions;) {
        const ResultEnvelope *result = results_next(&results, 100);
        if (result == NULL)
            continue;
        if (result->header->sequence < 2)
            fail("the state of %s was not restored", result->header->subject);
        if (answered++ == 0)
            first_ms = lw_clock_wall_ms();
    }
    printf("{\"first_at_ms\":%lld,\"last_at_ms\":%lld}\n", (long long)first_ms,
           (long long)lw_clock_wall_ms());
    lw_reader_close(results.reader);
}
