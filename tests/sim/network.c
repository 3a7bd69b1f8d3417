/* The seed chooses the network's shape and its weather too. */
#include "tests/sim/network.h"

#include "game/workers.h"
#include "tests/sim/archive.h"
#include "tests/sim/events.h"
#include "tests/sim/fairness.h"
#include "tests/sim/realms.h"
#include "tests/sim/weather.h"
#include "tools/audit/verify/verifier.h"

enum {
    ROUNDS_PER_RESTOCK = 400,
    ROUNDS_PER_ROTATION = 20,
    BEFORE_MIDNIGHT_MS = (24 * 60 * 60 - 15) * 1000,
    ARCHIVE_AT_MS = 20 * 1000,
    ROUNDS_PER_REALM_ACT = 60,
    STORM_MAX_MS = 90 * 1000,
    SETTLE_MAX_MS = 20 * 60 * 1000,
};

#define ONE_OF(lab, ...) \
    ((const uint32_t[]){ \
        __VA_ARGS__})[lab_random((lab), LW_COUNT(((const uint32_t[]){__VA_ARGS__})))]

struct network {
    struct lab *lab;
    struct lab_servers servers;
    struct lab_weather weather;
    struct lab_realms realms; /* Its lab is NULL in a run with no realms.yml. */
    struct lab_events events;
    struct lab_fairness fairness;
    struct lw_verifier *verifier;
    struct lw_arena scratch;
    int64_t audit_offsets[LAB_WORKERS][LAB_PARTITIONS];
    bool stormy;
    uint32_t rounds_per_fault;
};

static void read_audit_log(struct network *network)
{
    for (size_t i = 0; i < network->lab->worker_count * LAB_PARTITIONS; i++) {
        size_t worker = i / LAB_PARTITIONS;
        const struct lab_log *log =
            &network->lab->workers[worker].logs[LW_TOPIC_AUDIT][i % LAB_PARTITIONS];
        const struct lw_record *record;
        while ((record = lab_log_next(log, &network->audit_offsets[worker][i % LAB_PARTITIONS])) !=
               NULL) {
            const AuditEvent *event = LW_UNPACK(&network->scratch, AuditEvent, record->value);
            lw_verifier_feed(network->verifier, event);
            lab_events_observe(&network->events, event);
            sim_world_observe(network->weather.world, event);
            lw_arena_reset(&network->scratch);
        }
    }
}

static void each_round(void *context)
{
    struct network *network = context;
    struct lab *lab = network->lab;
    if (network->stormy && (lab->now_ms - lab->began_ms > STORM_MAX_MS ||
                            sim_world_progress(network->weather.world).phase > SIM_PLAYING)) {
        network->stormy = false;
        lab_weather_clear(&network->weather);
    }
    if (network->stormy && lab_random(lab, network->rounds_per_fault) == 0)
        lab_weather_strike(&network->weather);
    if (network->stormy && network->realms.lab != NULL &&
        lab_random(lab, ROUNDS_PER_REALM_ACT) == 0)
        lab_realms_act(&network->realms);
    if (network->stormy && network->events.lab != NULL && lab_random(lab, ROUNDS_PER_RESTOCK) == 0)
        lab_events_restock(&network->events);
    if (network->stormy && lab_random(lab, ROUNDS_PER_ROTATION) == 0)
        lab_fairness_act(&network->fairness);
    lab_fairness_tend(&network->fairness);
    lab_servers_tend(&network->servers);
    read_audit_log(network);
    sim_world_step(network->weather.world, lab->now_ms);
}

void lab_add_all_workers(struct lab *lab)
{
    for (size_t i = 0; i < LAB_WORKERS; i++)
        lab_add(lab, lw_workers[i], NULL);
}

static void open_cluster(struct lab *lab)
{
    lab->batch_size = ONE_OF(lab, 1, 3, 20, 1000);
    lab->cache_bytes = ONE_OF(lab, 1, 16384, 262144);
    lab->faults_per_million = ONE_OF(lab, 0, 1000, 4000, 12000);
    lab_add_all_workers(lab);
    for (size_t i = 0; i < LAB_WORKERS; i++)
        if (lab_random(lab, 2) == 0)
            lab_node_start(&lab->workers[i].nodes[1]);
}

static void open_world(struct network *network)
{
    struct lab *lab = network->lab;
    struct sim_options options = {
        .seed = lab_random(lab, UINT64_MAX), .run = 1, .host = lab_servers_host(&network->servers)};
    options.servers = 2 + lab_random(lab, LAB_SERVERS - 1);
    options.players = ONE_OF(lab, 2, 6, 12);
    options.realms = ONE_OF(lab, 1, 2);
    options.actions = (uint32_t)(180 / options.players);
    options.pause_ms = 30000 / options.actions;
    options.crates_may_go = true;
    options.is_alone = true;
    options.lease_ms = ONE_OF(lab, 5000, 20000);
    options.keeps_no_evidence = lab_random(lab, 5) == 0;
    options.has_outside_goods = !options.keeps_no_evidence && lab_random(lab, 4) == 0;
    options.saves_go_wrong = lab_random(lab, 3) == 0;
    options.shares_a_server_id = network->servers.share_an_id = lab_random(lab, 5) == 0;
    network->weather = (struct lab_weather){&network->servers, sim_world_open(&options),
                                            options.servers, (uint32_t)lab_random(lab, UINT32_MAX)};
    network->weather.kinds |= (uint32_t)lab_random(lab, UINT32_MAX);
    if (options.realms == 2 && lab_random(lab, 4) != 0) {
        network->realms = (struct lab_realms){.lab = lab, .world = network->weather.world};
        lab_realms_open(&network->realms);
    }
    network->rounds_per_fault = ONE_OF(lab, 15, 40, 150);
    network->servers.mishaps_per_thousand = ONE_OF(lab, 0, 10, 80);
}

static bool is_over(const struct network *network)
{
    return sim_world_progress(network->weather.world).phase == SIM_SETTLED &&
           network->servers.late_arrived == network->servers.late_count &&
           lab_is_quiet(network->lab);
}

static void check(struct network *network)
{
    struct lab *lab = network->lab;
    read_audit_log(network);
    struct sim_report report = sim_world_report(network->weather.world, &lab->arena);
    if (report.problem_count > 0)
        lab_problem(lab, "the world: %s", report.problems[0]);
    const struct lw_verification *verification = lw_verifier_finish(network->verifier);
    if (verification->violation_count > 0 &&
        (is_over(network) || !lw_text_equal(verification->violations[0].kind, "command")))
        lab_problem(lab, "verify: %s, %s: %s", verification->violations[0].worker,
                    verification->violations[0].subject, verification->violations[0].message);
    if (!is_over(network))
        lab_problem(lab, "it does not settle: %s",
                    report.waiting_for != NULL ? report.waiting_for : "a worker is behind");
    lab_events_check(&network->events);
    lab_check_books(lab);
    lab_check_copies(lab);
    lab_check_answers(lab);
    if (lab->recreations == 0)
        lab_realms_check(lab);
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++) {
        int64_t offset = 0;
        const struct lab_log *log =
            &lab->workers[i / LAB_PARTITIONS].logs[LW_TOPIC_DEAD_LETTERS][i % LAB_PARTITIONS];
        for (const struct lw_record *letter; (letter = lab_log_next(log, &offset)) != NULL;) {
            const char *cause = LW_UNPACK(&lab->arena, DeadLetter, letter->value)->cause->message;
            if (lab->recreations == 0 || strstr(cause, "was made again") == NULL)
                lab_problem(lab, "a dead letter: %s", cause);
        }
    }
}

static void play_until_settled(struct network *network, const char *archive_path)
{
    struct lab *lab = network->lab;
    int64_t until_ms = lab->now_ms + STORM_MAX_MS + SETTLE_MAX_MS;
    while (!is_over(network) && lab->problem == NULL && lab->now_ms < until_ms) {
        lab_run(lab, 1000);
        if (archive_path == NULL || lab->now_ms - lab->began_ms < ARCHIVE_AT_MS ||
            lab->open_count > 0)
            continue;
        if (!lab_archive_save(&network->servers, archive_path))
            lab_problem(lab, "cannot write %s", archive_path);
        archive_path = NULL;
    }
}

void lab_play_network(struct lab *lab, const char *archive_path, struct lab_totals *totals)
{
    struct network network = {.lab = lab, .servers.lab = lab, .fairness.lab = lab, .stormy = true};
    /* The event crates go by the usual start. Half of the other runs cross midnight instead. */
    bool has_events = lab_random(lab, 2) == 0;
    if (!has_events && lab_random(lab, 2) == 0)
        lab->began_ms = lab->now_ms += BEFORE_MIDNIGHT_MS;
    open_cluster(lab);
    if (has_events)
        lab_events_open(&network.events, lab);
    open_world(&network);
    network.verifier = lw_verifier_open(
        (struct lw_verify_options){.keys = &lab->dice,
                                   .settled = true,
                                   .clocks_jumped = lab_weather_moves_clocks(&network.weather)});
    lab->each_round = each_round;
    lab->context = &network;
    play_until_settled(&network, archive_path);
    /* A worker whose clock was ahead has set time-outs that are as far ahead. */
    if (!is_over(&network) && lab_weather_moves_clocks(&network.weather)) {
        lab->now_ms += LAB_SKEW_MAX_MS;
        play_until_settled(&network, NULL);
    }
    check(&network);
    if (lab->problem == NULL)
        lab_fairness_check(&network.fairness);

    struct sim_progress progress = sim_world_progress(network.weather.world);
    totals->commands += progress.commands;
    totals->audit_events += progress.audit_events;
    totals->deliveries += progress.deliveries;
    totals->cases += progress.cases_opened;
    totals->faults += (int64_t)lab->faults;
    totals->seconds += (lab->now_ms - lab->began_ms) / 1000;

    lab->each_round = NULL;
    lab->context = NULL;
    sim_world_close(network.weather.world);
    lw_verifier_close(network.verifier);
    lab_servers_deinit(&network.servers);
    lw_arena_deinit(&network.scratch);
}
