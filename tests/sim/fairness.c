/* Ends dice periods under faults, and holds the workers to what they published. */
#include "tests/sim/fairness.h"

#include <inttypes.h>

#include "base/checked.h"
#include "tools/audit/verify/verifier.h"

#define ASKER "fairness"

enum {
    ANSWER_MS = 1000,
    /*
     * An abandoned opening keeps its key secret until it times out. A worker whose clock was just
     * corrected takes five minutes to trust it, and the time-out waits for that.
     */
    TRIES_MAX = 5 * 60 + 120,
};

static void send_to(struct lab_fairness *fairness, size_t worker, const char *subject,
                    const void *body)
{
    struct lab *lab = fairness->lab;
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW(subject);
    header->reply_to = LW_BORROW(ASKER);
    header->request_id = lw_text_format(&lab->arena, ASKER "-%" PRIu64, ++fairness->commands);
    header->issued_at_ms = lab->now_ms;
    lab_kafka_send(lab, &lab->workers[worker], subject,
                   lw_command_pack(&lab->arena, lab->workers[worker].engine.worker->contract,
                                   header, NULL, body));
}

/* Wrong clocks can put a roll two days to either side of the run's own. */
static void ask(struct lab_fairness *fairness, size_t worker)
{
    struct lab *lab = fairness->lab;
    GetDicePeriods *get = LW_NEW(&lab->arena, GetDicePeriods);
    get->first_day = lw_dice_period_at(lab->began_ms) / LW_DICE_PARTS - 2;
    get->days = 7;
    send_to(fairness, worker, lw_text_format(&lab->arena, "asker-%" PRIu64, lab_random(lab, 8)),
            get);
}

static void end_period(struct lab_fairness *fairness, size_t worker, int32_t partition,
                       uint32_t next)
{
    EndDicePeriod *end = LW_NEW(&fairness->lab->arena, EndDicePeriod);
    end->next = next;
    send_to(fairness, worker, lw_topic_partition_key(&fairness->lab->arena, partition), end);
}

void lab_fairness_act(struct lab_fairness *fairness)
{
    struct lab *lab = fairness->lab;
    size_t worker = lab_random(lab, lab->worker_count);
    uint32_t running = fairness->dealers[worker].running;
    for (int32_t i = 0; i < LAB_PARTITIONS; i++)
        if (lab_random(lab, 5) != 0)
            end_period(fairness, worker, i, LW_MAX(running, lw_dice_period_at(lab->now_ms)) + 1);
    ask(fairness, worker);
}

static void take_answer(struct lab_fairness *fairness, size_t worker, const DicePeriods *periods)
{
    struct lab *lab = fairness->lab;
    struct lab_dealer *dealer = &fairness->dealers[worker];
    dealer->running = LW_MAX(dealer->running, periods->running);
    struct lab_reveal reveal = {0};
    for (size_t i = 0; i < periods->n_periods; i++) {
        const DicePeriod *period = periods->periods[i];
        const char *fault = lw_published_dice_add(&lab->arena, &fairness->published, period);
        uint32_t day = 0;
        if (fault != NULL || !lw_dice_day_parse(period->day, &day))
            lab_problem(lab, "fairness: %s", fault != NULL ? fault : period->day);
        if (period->key[0] != '\0')
            reveal.first_secret = day * LW_DICE_PARTS + period->revealed_parts;
    }
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        reveal.audit_ends[i] = lab->workers[worker].logs[LW_TOPIC_AUDIT][i].high;
    if (dealer->reveal_count == 0 ||
        reveal.first_secret > dealer->reveals[dealer->reveal_count - 1].first_secret)
        LW_APPEND(&lab->arena, dealer->reveals, dealer->reveal_count, reveal);
}

void lab_fairness_tend(struct lab_fairness *fairness)
{
    struct lab *lab = fairness->lab;
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++) {
        size_t worker = i / LAB_PARTITIONS;
        const struct lab_log *log =
            &lab->workers[worker].logs[LW_TOPIC_RESULTS][i % LAB_PARTITIONS];
        int64_t *offset = &fairness->dealers[worker].result_offsets[i % LAB_PARTITIONS];
        for (const struct lw_record *record; (record = lab_log_next(log, offset)) != NULL;) {
            if (!lw_text_equal((const char *)record->key.data, ASKER))
                continue;
            const DicePeriods *periods = LW_BODY(
                lw_message_unpack(&lab->arena, lab->workers[worker].engine.worker->contract->result,
                                  record->value),
                DicePeriods);
            if (periods != NULL)
                take_answer(fairness, worker, periods);
        }
    }
}

static void reveal_all(struct lab_fairness *fairness)
{
    struct lab *lab = fairness->lab;
    uint32_t last[LAB_WORKERS] = {0};
    bool done = false;
    for (size_t tries = 0; !done && tries < TRIES_MAX; tries++) {
        done = true;
        for (size_t i = 0; i < lab->worker_count; i++) {
            struct lab_dealer *dealer = &fairness->dealers[i];
            if (tries == 0)
                dealer->running = 0;
            if (last[i] == 0)
                last[i] = dealer->running;
            if (last[i] != 0 && dealer->reveals[dealer->reveal_count - 1].first_secret > last[i])
                continue;
            for (int32_t j = 0; j < LAB_PARTITIONS; j++)
                end_period(fairness, i, j, last[i] + 1);
            ask(fairness, i);
            done = false;
        }
        lab_run(lab, done ? 0 : ANSWER_MS);
    }
}

static void check_secrecy(struct lab_fairness *fairness, size_t worker, size_t partition,
                          int64_t offset, const AuditEvent *event)
{
    const struct lab_dealer *dealer = &fairness->dealers[worker];
    const char *secret;
    uint32_t period = 0;
    if (!lw_dice_id_parse(&fairness->lab->arena, event->dice_key_id, &secret, &period))
        lab_problem(fairness->lab, "a roll has the key '%s', which is no period's",
                    event->dice_key_id);
    for (size_t i = 0; i < dealer->reveal_count; i++)
        if (period < dealer->reveals[i].first_secret &&
            offset >= dealer->reveals[i].audit_ends[partition])
            lab_problem(fairness->lab, "%s rolled with %s after it revealed that key",
                        event->worker, event->dice_key_id);
}

void lab_fairness_check(struct lab_fairness *fairness)
{
    struct lab *lab = fairness->lab;
    reveal_all(fairness);
    struct lw_verifier *verifier = lw_verifier_open(
        (struct lw_verify_options){.published = &fairness->published, .rolls_only = true});
    struct lw_arena scratch = {0};
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++) {
        const struct lab_log *log =
            &lab->workers[i / LAB_PARTITIONS].logs[LW_TOPIC_AUDIT][i % LAB_PARTITIONS];
        int64_t offset = 0;
        for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;) {
            const AuditEvent *event = LW_UNPACK(&scratch, AuditEvent, record->value);
            lw_verifier_feed(verifier, event);
            if (event->n_rolls > 0)
                check_secrecy(fairness, i / LAB_PARTITIONS, i % LAB_PARTITIONS, offset - 1, event);
            lw_arena_reset(&scratch);
        }
    }
    const struct lw_verification *result = lw_verifier_finish(verifier);
    if (result->violation_count > 0)
        lab_problem(lab, "verify from public data: %s", result->violations[0].message);
    else if (result->rolls_recomputed != result->rolls)
        lab_problem(lab, "verify from public data: %s", result->unchecked[0]);
    lw_verifier_close(verifier);
    lw_arena_deinit(&scratch);
}
