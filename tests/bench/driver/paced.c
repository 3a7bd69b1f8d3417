/*
 * paced workload= players= first= rate= seconds= pids= stop=
 *
 * An open loop: command n is due at n / rate, whatever has been answered. Its latency runs from
 * then until its result is read, so a stall of the sender counts too. The first second is left
 * out, since the driver's own connections are still opening. Then the process `stop` gets a
 * SIGTERM, unless that is 0, so that the latencies include a takeover.
 */
#include <signal.h>

#include "tests/bench/driver/driver.h"

/* A player's results come in the order of the commands, so each has a queue of those unanswered. */
struct queue {
    size_t first; /* A command's number plus one, or 0. */
    size_t last;
};

struct run {
    int64_t rate;
    int64_t began_us;
    struct queue *queues;
    size_t *next_in_queue;
    int64_t *latencies_us;
};

static int64_t due_us(const struct run *run, size_t n)
{
    return run->began_us + (int64_t)n * 1000000 / run->rate;
}

static void note_sent(struct run *run, int64_t player, size_t n)
{
    struct queue *queue = &run->queues[player];
    *(queue->first == 0 ? &queue->first : &run->next_in_queue[queue->last - 1]) = n + 1;
    queue->last = n + 1;
}

static void note_answered(struct run *run, int64_t player)
{
    struct queue *queue = &run->queues[player];
    if (queue->first == 0)
        fail("a result came for a command that was not sent");
    size_t n = queue->first - 1;
    queue->first = run->next_in_queue[n];
    run->latencies_us[n] = lw_clock_monotonic_us() - due_us(run, n);
}

void run_paced(struct driver *driver)
{
    const struct workload *workload = workload_named(option(driver, "workload"));
    int64_t players = number(driver, "players");
    int64_t first = number(driver, "first");
    pid_t leaver = (pid_t)number(driver, "stop");
    struct run run = {.rate = number(driver, "rate")};
    size_t left_out = (size_t)run.rate;
    size_t count = left_out + (size_t)(run.rate * number(driver, "seconds"));
    run.queues = LW_ALLOC(&driver->arena, struct queue, (size_t)players);
    run.next_in_queue = LW_ALLOC(&driver->arena, size_t, count);
    run.latencies_us = LW_ALLOC(&driver->arena, int64_t, count);

    struct sender *sender = sender_open(driver, false);
    sender_prepare(sender, workload->worker);
    const struct lw_contract *workers[] = {workload->worker, NULL};
    struct results results = results_open(driver, workers);
    struct meter meter = meter_start(driver);
    run.began_us = meter.began_us;
    for (size_t sent = 0, answered = 0; answered < count;) {
        for (; sent < count && due_us(&run, sent) <= lw_clock_monotonic_us(); sent++) {
            if (sent == left_out && leaver != 0 && kill(leaver, SIGTERM) != 0)
                fail("cannot stop the process %d", (int)leaver);
            note_sent(&run, sender_play(sender, workload, first + (int64_t)sent, players), sent);
        }
        const ResultEnvelope *result = results_next(&results, 1);
        if (result == NULL)
            continue;
        int64_t player = player_number(result->header->subject);
        LW_ASSERT(player < players);
        note_answered(&run, player);
        answered++;
    }
    printf("{\"events\":%zu,", count);
    meter_print(&meter);
    printf(",");
    latencies_print(run.latencies_us + left_out, count - left_out);
    printf("}\n");
    lw_reader_close(results.reader);
    sender_close(sender);
}
