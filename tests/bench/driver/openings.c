/*
 * openings players= first= events= rate= pids=
 *
 * Plays the server's side of each opening: reserve, reveal, take the hand-over, confirm. With a
 * rate it is an open loop, whose first second is left out, and the latency runs from the reveal to
 * the hand-over. With rate=0 it keeps a window of openings under way. Players take turns, and must
 * have keys and a claim.
 */
#include "proto/crates.h"
#include "proto/mailbox.h"
#include "tests/bench/driver/driver.h"

enum {
    WINDOW = 4000
};

struct turn {
    int64_t opening;
    int64_t revealed_us;
    bool busy;
};

struct run {
    struct driver *driver;
    struct sender *sender;
    int64_t players;
    int64_t first;
    int64_t rate;
    int64_t began_us;
    int64_t begun;
    int64_t confirmed;
    struct turn *turns; /* By player. */
    int64_t *latencies_us;
};

static bool next_is_due(const struct run *run)
{
    bool busy = run->turns[run->begun % run->players].busy;
    if (run->rate == 0)
        return !busy && run->begun - run->confirmed < WINDOW;
    bool due = run->began_us + run->begun * 1000000 / run->rate <= lw_clock_monotonic_us();
    if (due && busy)
        fail("the cluster is a whole round of players behind %lld openings a second",
             (long long)run->rate);
    return due;
}

static void reserve(struct run *run)
{
    struct lw_arena *scratch = &run->driver->scratch;
    lw_arena_reset(scratch);
    int64_t player = run->begun % run->players;
    run->turns[player] = (struct turn){.opening = run->begun, .busy = true};
    Header *header = player_header(scratch, player);
    name_request(scratch, header, "reserve", run->first + run->begun++);
    ReserveOpening *body = LW_NEW(scratch, ReserveOpening);
    body->crate = "bench";
    sender_send(run->sender, &lw_crates_contract, header, body);
}

static void answer(struct run *run, const ResultEnvelope *result)
{
    struct lw_arena *scratch = &run->driver->scratch;
    int64_t player = player_number(result->header->subject);
    LW_ASSERT(player < run->players);
    struct turn *turn = &run->turns[player];
    const OpeningReserved *reserved = LW_BODY(result, OpeningReserved);
    const Handover *handover = LW_BODY(result, Handover);
    const HandoverAnswer *settled = LW_BODY(result, HandoverAnswer);
    if (reserved != NULL) {
        Header *header = player_header(scratch, player);
        name_request(scratch, header, "reveal", run->first + turn->opening);
        RevealOpening *reveal = LW_NEW(scratch, RevealOpening);
        reveal->opening_id = reserved->opening_id;
        turn->revealed_us = lw_clock_monotonic_us();
        sender_send(run->sender, &lw_crates_contract, header, reveal);
    } else if (handover != NULL) {
        run->latencies_us[turn->opening] = lw_clock_monotonic_us() - turn->revealed_us;
        ConfirmDelivery *confirm = LW_NEW(scratch, ConfirmDelivery);
        confirm->delivery_id = handover->delivery_id;
        confirm->handover = handover->handover;
        sender_send(run->sender, &lw_mailbox_contract, player_header(scratch, player), confirm);
    } else if (settled != NULL) {
        if (settled->ignored || !turn->busy)
            fail("the confirmation of %s did not end an opening", settled->delivery_id);
        turn->busy = false;
        run->confirmed++;
    }
}

void run_openings(struct driver *driver)
{
    struct run run = {
        .driver = driver,
        .sender = sender_open(driver, false),
        .players = number(driver, "players"),
        .first = number(driver, "first"),
        .rate = number(driver, "rate"),
    };
    int64_t count = number(driver, "events");
    LW_ASSERT(count > run.rate);
    run.turns = LW_ALLOC(&driver->arena, struct turn, (size_t)run.players);
    run.latencies_us = LW_ALLOC(&driver->arena, int64_t, (size_t)count);
    const struct lw_contract *workers[] = {&lw_crates_contract, &lw_mailbox_contract, NULL};
    sender_prepare(run.sender, workers[0]);
    sender_prepare(run.sender, workers[1]);
    struct results results = results_open(driver, workers);

    struct meter meter = meter_start(driver);
    run.began_us = meter.began_us;
    while (run.confirmed < count) {
        while (run.begun < count && next_is_due(&run))
            reserve(&run);
        const ResultEnvelope *result = results_next(&results, 1);
        if (result != NULL)
            answer(&run, result);
    }
    printf("{\"events\":%lld,", (long long)count);
    meter_print(&meter);
    printf(",");
    latencies_print(run.latencies_us + run.rate, (size_t)(count - run.rate));
    printf("}\n");
    lw_reader_close(results.reader);
    sender_close(run.sender);
}
