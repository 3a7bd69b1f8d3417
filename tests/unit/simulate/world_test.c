/* The simulated network on a testbed: that it settles, replays, and notices what goes wrong. */
#include "client/memory.h"
#include "tests/unit/client/bridge.h"
#include "tools/simulate/world.h"
#include "workers/boss/boss.h"
#include "workers/crates/crates.h"
#include "workers/enchant/enchant.h"
#include "workers/fragments/fragments.h"
#include "workers/mailbox/mailbox.h"
#include "workers/skills/skills.h"
#include "workers/workshop/workshop.h"

enum {
    SERVERS = 3,
    TICK_MS = 50,
    TICKS_MAX = 20000,
};

struct run {
    struct bridge bridge;
    struct port ports[SERVERS + 1];
    struct lw_client_memory disks[SERVERS + 1];
    struct sim_world *world;
    struct sim_report report;
    uint64_t trace_hash;
    /* Changes the events that the world is shown, until it returns true. */
    bool (*forge_event)(AuditEvent *event);
};

static bool connect_server(void *context, size_t server, struct lw_client_transport *transport,
                           struct lw_client_storage *storage, struct lw_error *error)
{
    (void)error;
    struct run *run = context;
    run->ports[server] = (struct port){.bridge = &run->bridge};
    *transport = port_transport(&run->ports[server]);
    *storage = lw_client_memory_storage(&run->disks[server]);
    return true;
}

static void disconnect_server(void *context, size_t server)
{
    (void)context, (void)server;
}

static void trace(void *context, const char *line)
{
    struct run *run = context;
    run->trace_hash = run->trace_hash * 31 + lw_map_hash(lw_text_bytes(line));
}

static void play(struct run *run, uint64_t seed, uint32_t crashes)
{
    static const struct lw_worker *const workers[] = {
        &mailbox_worker, &enchant_worker,   &workshop_worker, &crates_worker,
        &boss_worker,    &fragments_worker, &skills_worker};
    bridge_open(&run->bridge);
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        bridge_start(&run->bridge, workers[i]);
    run->world = sim_world_open(&(struct sim_options){
        .seed = seed,
        .servers = SERVERS,
        .players = 12,
        .realms = 2,
        .actions = 15,
        .pause_ms = 200,
        .crashes = crashes,
        .lease_ms = 5000,
        .host = {run, connect_server, disconnect_server, .trace = trace},
    });
    size_t observed = 0;
    for (int tick = 0; tick < TICKS_MAX; tick++) {
        bridge_advance(&run->bridge, TICK_MS);
        sim_world_step(run->world, run->bridge.bed->now_ms);
        for (; observed < run->bridge.event_count; observed++) {
            if (run->forge_event != NULL && run->forge_event(run->bridge.events[observed]))
                run->forge_event = NULL;
            sim_world_observe(run->world, run->bridge.events[observed]);
        }
        if (sim_world_progress(run->world).phase == SIM_SETTLED)
            break;
    }
    run->report = sim_world_report(run->world, &run->bridge.bed->arena);
    if (run->report.waiting_for != NULL)
        fail_msg("seed %d is waiting for %s", (int)seed, run->report.waiting_for);
}

static void end(struct run *run)
{
    sim_world_close(run->world);
    for (size_t i = 0; i <= SERVERS; i++)
        lw_client_memory_deinit(&run->disks[i]);
    testbed_close(run->bridge.bed);
}

TEST(a_network_with_crashes_settles_with_nothing_lost_or_duplicated)
{
    int64_t doubts = 0;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        struct run run = {0};
        play(&run, seed, 8);
        const struct sim_report *report = &run.report;
        if (report->problem_count > 0)
            fail_msg("seed %d: %s", (int)seed, report->problems[0]);
        assert_int_equal(report->progress.actions, 12 * 15);
        assert_true(report->staked > 0 && report->delivered > 0 && report->balances_compared > 0);
        assert_int_equal(report->progress.cases_opened, 0);
        assert_int_equal(report->tally_count, LW_CONTRACT_COUNT + 1); /* And the events. */
        for (size_t i = 0; i < report->tally_count; i++)
            assert_true(report->tallies[i].commands > 0);
        doubts += report->progress.doubts_settled;
        end(&run);
    }
    assert_true(doubts > 0);
}

TEST(a_seed_replays)
{
    struct run runs[3] = {0};
    for (size_t i = 0; i < LW_COUNT(runs); i++) {
        play(&runs[i], i < 2 ? 7 : 8, 0);
        end(&runs[i]);
    }
    assert_true(runs[0].trace_hash == runs[1].trace_hash);
    assert_true(runs[0].trace_hash != runs[2].trace_hash);
}

/* The log then says that more or less was delivered than the player was given. */
static bool change_a_deposit(AuditEvent *event, int change)
{
    Good *good = event->n_delivery_steps > 0 && event->delivery_steps[0]->n_goods > 0
                     ? event->delivery_steps[0]->goods[0]
                     : NULL;
    if (good == NULL || *event->origin != '\0' || good->item->amount < 2)
        return false;
    good->item->amount = (uint32_t)((int)good->item->amount + change);
    return true;
}

static bool owe_one_more(AuditEvent *event)
{
    return change_a_deposit(event, 1);
}

static bool owe_one_less(AuditEvent *event)
{
    return change_a_deposit(event, -1);
}

static bool promise_more(AuditEvent *event)
{
    for (size_t i = 0; i < event->n_flows; i++) {
        Flow *flow = event->flows[i];
        if (flow->kind == FLOW_KIND_DELIVERED && flow->good->kind_case == GOOD__KIND_ITEM) {
            flow->good->item->amount += 2;
            return true;
        }
    }
    return false;
}

static bool hide_a_stake(AuditEvent *event)
{
    if (event->n_flows == 0 || event->flows[0]->kind != FLOW_KIND_STAKED ||
        event->flows[0]->good->kind_case != GOOD__KIND_ITEM ||
        event->flows[0]->good->item->amount != 1)
        return false;
    event->flows[0]->kind = FLOW_KIND_CREATED;
    return true;
}

TEST(a_unit_that_is_lost_or_duplicated_is_counted)
{
    const struct {
        bool (*forge)(AuditEvent *);
        int64_t lost, duplicated;
    } rows[] = {
        {owe_one_more, 1, 0}, {owe_one_less, 0, 1}, {promise_more, 2, 0}, {hide_a_stake, 1, 0}};
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        struct run run = {.forge_event = rows[i].forge};
        play(&run, 1, 0);
        /* Not every run has an event of the kind that is forged. */
        for (uint64_t seed = 2; run.forge_event != NULL && seed <= 10; seed++) {
            end(&run);
            run = (struct run){.forge_event = rows[i].forge};
            play(&run, seed, 0);
        }
        assert_null(run.forge_event);
        assert_int_equal(run.report.lost, rows[i].lost);
        assert_int_equal(run.report.duplicated, rows[i].duplicated);
        assert_int_equal(run.report.problem_total, 1);
        assert_contains(run.report.problems[0], "should have");
        end(&run);
    }
}

/* Each coin counts double, so the log follows on from itself, and only the worker disagrees. */
static bool double_all_coins(AuditEvent *event)
{
    for (size_t i = 0; i < event->n_movements; i++) {
        if (!lw_text_equal(event->movements[i]->ledger, "coins"))
            continue;
        event->movements[i]->delta *= 2;
        event->movements[i]->balance *= 2;
    }
    return false;
}

TEST(a_balance_that_its_worker_does_not_have_is_a_problem)
{
    struct run run = {.forge_event = double_all_coins};
    play(&run, 1, 0);
    require(run.report.problem_count > 0);
    assert_contains(run.report.problems[0], "The enchant worker says");
    end(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_network_with_crashes_settles_with_nothing_lost_or_duplicated),
        cmocka_unit_test(a_seed_replays),
        cmocka_unit_test(a_unit_that_is_lost_or_duplicated_is_counted),
        cmocka_unit_test(a_balance_that_its_worker_does_not_have_is_a_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
