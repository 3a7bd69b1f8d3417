/* Asks each worker that rolls for its dice periods. */
#include "operations/events/fairness.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/dice_period.h"
#include "game/contracts.h"
#include "operations/workers.h"

enum {
    DAYS_PER_QUERY = 100,
    POLL_MS = 20,
    /* A worker writes a partition's period to Redis just after it has answered. */
    COPY_WAIT_MS = 5000,
};

struct dealer {
    const char *worker;
    uint32_t next;    /* The period that all its partitions are to reach, or 0. */
    uint32_t reached; /* The period that all have reached, by their answers. 0 if some gave none. */
    uint32_t today;
    const DicePeriods *state;
};

struct dealers {
    struct dealer *items;
    size_t count;
};

/* The mailbox never rolls. */
static bool find_dealers(struct lw_call *call, struct lw_names named, struct dealers *dealers)
{
    for (size_t i = 0; i < named.count; i++) {
        const struct lw_worker *worker = lw_session_worker(call->session, named.items[i]);
        if (worker == NULL || worker->contract == &lw_mailbox_contract)
            return lw_fail(call, LW_FAIL_BAD_INPUT, "'%s' is not a worker that rolls dice.",
                           named.items[i]);
    }
    struct lw_names workers;
    if (!(named.count > 0 ? lw_workers_chosen(call, named, &workers)
                          : lw_workers_present(call, &workers)))
        return false;
    for (size_t i = 0; i < workers.count; i++)
        if (!lw_text_equal(workers.items[i], lw_mailbox_contract.name))
            LW_APPEND(call->arena, dealers->items, dealers->count, {.worker = workers.items[i]});
    return true;
}

static const DicePeriods *query(struct lw_call *call, const char *worker, uint32_t first_day,
                                uint32_t days)
{
    GetDicePeriods *get = LW_NEW(call->arena, GetDicePeriods);
    get->first_day = first_day;
    get->days = days;
    struct lw_request request = {
        .worker = worker, .subject = LW_NOBODY, .body = get, .fresh_id = true};
    return lw_ask(call, &request) ? request.result : NULL;
}

static void note_answers(struct dealer *dealer, const struct lw_request *requests, size_t count)
{
    dealer->reached = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        if (!lw_text_equal(requests[i].worker, dealer->worker))
            continue;
        const ResultHeader *header = requests[i].header;
        uint32_t period = header != NULL ? lw_dice_period_at(header->decided_at_ms) : 0;
        dealer->today = LW_MAX(dealer->today, period / LW_DICE_PARTS);
        bool applied = header != NULL && header->refusal == NULL;
        uint32_t reached = LW_MAX(period, dealer->next);
        dealer->reached = LW_MIN(dealer->reached, applied ? reached : 0);
    }
}

static bool wait_for_state(struct lw_call *call, struct dealer *dealer)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + COPY_WAIT_MS;
    while ((dealer->state = query(call, dealer->worker, 0, 1)) != NULL &&
           (dealer->state->oldest_running < dealer->reached || dealer->state->first_secret == 0) &&
           lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(POLL_MS);
    return dealer->state != NULL;
}

/* An idle partition learns that a day has ended only from a command, so each one gets one. */
static bool advance(struct lw_call *call, struct dealers dealers)
{
    struct lw_request *requests = NULL;
    size_t count = 0;
    for (size_t i = 0; i < dealers.count; i++) {
        struct lw_names subjects;
        if (!lw_partition_subjects(call, dealers.items[i].worker, &subjects))
            return false;
        EndDicePeriod *end = LW_NEW(call->arena, EndDicePeriod);
        end->next = dealers.items[i].next;
        for (size_t j = 0; j < subjects.count; j++)
            LW_APPEND(call->arena, requests, count,
                      {.worker = dealers.items[i].worker,
                       .subject = subjects.items[j],
                       .body = end,
                       .fresh_id = true});
    }
    bool all = lw_ask_all(call, requests, count) && lw_all_applied(call, requests, count);
    for (size_t i = 0; i < dealers.count; i++) {
        note_answers(&dealers.items[i], requests, count);
        if (dealers.items[i].reached > 0)
            all &= wait_for_state(call, &dealers.items[i]);
    }
    return all;
}

static void note_delay(struct lw_call *call, const struct dealer *dealer,
                       struct lw_fairness *fairness)
{
    const DicePeriods *state = dealer->state;
    if (state->first_secret < state->oldest_running || state->oldest_running < dealer->reached)
        LW_APPEND(call->arena, fairness->delays.items, fairness->delays.count,
                  lw_text_format(call->arena, "The %s worker holds back a key until %s.",
                                 dealer->worker,
                                 state->first_secret > 0 && state->oldest_running >= dealer->reached
                                     ? "an opening that was drawn with it has ended"
                                     : "all its partitions are restored"));
}

static int by_day(const void *first, const void *second)
{
    const DicePeriod *a = *(DicePeriod *const *)first, *b = *(DicePeriod *const *)second;
    int order = strcmp(a->day, b->day);
    order = order != 0 ? order : strcmp(a->worker, b->worker);
    return order != 0 ? order : strcmp(a->secret, b->secret);
}

static bool add_periods(struct lw_call *call, const struct dealer *dealer, uint32_t first_day,
                        struct lw_fairness *fairness)
{
    uint32_t last_day = LW_MAX(dealer->today + 1, dealer->state->running / LW_DICE_PARTS);
    for (uint32_t day = first_day != 0 ? first_day : dealer->today - 1; day <= last_day;
         day += DAYS_PER_QUERY) {
        const DicePeriods *page =
            query(call, dealer->worker, day, LW_MIN(last_day + 1 - day, (uint32_t)DAYS_PER_QUERY));
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_periods; i++)
            LW_APPEND(call->arena, fairness->periods, fairness->count, page->periods[i]);
    }
    note_delay(call, dealer, fairness);
    return true;
}

static bool collect(struct lw_call *call, struct dealers dealers, uint32_t first_day,
                    struct lw_fairness *fairness)
{
    bool all = true;
    for (size_t i = 0; i < dealers.count; i++)
        if (dealers.items[i].state != NULL)
            all &= add_periods(call, &dealers.items[i], first_day, fairness);
    if (fairness->count > 1)
        qsort(fairness->periods, fairness->count, sizeof(DicePeriod *), by_day);
    return all;
}

bool lw_fairness_read(struct lw_call *call, struct lw_names workers, uint32_t first_day,
                      struct lw_fairness *fairness)
{
    *fairness = (struct lw_fairness){0};
    struct dealers dealers = {0};
    if (!find_dealers(call, workers, &dealers))
        return false;
    bool all = advance(call, dealers);
    return collect(call, dealers, first_day, fairness) && all;
}

bool lw_fairness_rotate(struct lw_call *call, struct lw_names workers, struct lw_fairness *fairness)
{
    *fairness = (struct lw_fairness){0};
    struct dealers dealers = {0}, answering = {0};
    if (!find_dealers(call, workers, &dealers))
        return false;
    bool all = advance(call, dealers);
    for (size_t i = 0; i < dealers.count; i++) {
        struct dealer *dealer = &dealers.items[i];
        if (dealer->state == NULL)
            continue;
        dealer->next = call->dry_run ? 0 : dealer->state->running + 1;
        LW_APPEND(call->arena, answering.items, answering.count, *dealer);
    }
    all &= advance(call, answering);
    return collect(call, answering, 0, fairness) && all;
}
