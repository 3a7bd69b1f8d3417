/* One function for each kind of fault. */
#include "tests/sim/weather.h"

#include "files/folder.h"

enum {
    OUTAGE_MAX_MS = 15000,
};

static const struct lw_memory_file OTHER_FILES[] = {
    {"crates/vote.yml",
     "rewardSlots: 10-12\ntimeoutSeconds: 5\nrewards:\n  - {id: apple, item: APPLE, amount: 3}\n"
     "  - {id: purse, item: GOLD_NUGGET, grantItem: false, action: [{coins: 70}]}\n",
     0},
    {"yRankup/fragments.yml", "blocks:\n  stone: {material: STONE, chance: 90, amount: 2.5}\n", 0},
    {"enchant.yml", "challengeTimeoutSeconds: 20\n", 0},
};
static const struct lw_folder OTHER_CONFIG = {.files = OTHER_FILES,
                                              .file_count = LW_COUNT(OTHER_FILES)};

static int64_t up_to(struct lab *lab, int64_t most)
{
    return 1 + (int64_t)lab_random(lab, (uint64_t)most);
}

static struct lab_worker *any_worker(struct lab *lab)
{
    return &lab->workers[lab_random(lab, lab->worker_count)];
}

static struct lab_node *any_node(struct lab *lab)
{
    return &any_worker(lab)->nodes[lab_random(lab, LAB_NODES)];
}

static struct lab_server *any_server(struct lab *lab, const struct lab_weather *weather)
{
    return &weather->servers->servers[lab_random(lab, weather->server_count)];
}

static void scale(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    struct lab_node *node = any_node(lab);
    if (node->runtime == NULL) {
        lab_node_start(node);
    } else if (!node->in_step) {
        lab_node_stop(node);
        node->start_at_ms =
            node == node->worker->nodes ? lab->now_ms + up_to(lab, OUTAGE_MAX_MS) : 0;
    }
}

static void take_kafka_away(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    lab->kafka_back_ms = lab->now_ms + up_to(lab, OUTAGE_MAX_MS);
    lab_trace(lab, "Kafka is away for %lld ms", (long long)(lab->kafka_back_ms - lab->now_ms));
}

static void take_redis_away(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    lab->redis_back_ms = lab->now_ms + up_to(lab, OUTAGE_MAX_MS);
    lab_trace(lab, "Redis is away for %lld ms", (long long)(lab->redis_back_ms - lab->now_ms));
}

static void fail_redis_over(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    bool rolls_back = lab_random(lab, 2) == 0;
    lab_trace(lab, "Redis %s", rolls_back ? "rolls back" : "takes a snapshot");
    (rolls_back ? lab_redis_roll_back : lab_redis_snapshot)(lab);
}

static void evict(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    struct lab_copy *copy = &any_worker(lab)->copies[lab_random(lab, LAB_PARTITIONS)];
    bool index = lab_random(lab, 2) == 0;
    lab_trace(lab, "Redis evicts a partition's %s", index ? "index" : "rows");
    sorted_clear(index ? &copy->members : &copy->rows);
    copy->members_evicted |= index;
    if (!index)
        copy->mark = (struct lw_mark){0};
}

static void compact(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    lab_trace(lab, "Kafka compacts");
    for (size_t i = 0; i < lab->worker_count * LAB_PARTITIONS; i++)
        lab_log_compact(&lab->workers[i / LAB_PARTITIONS].logs[LW_TOPIC_STATE][i % LAB_PARTITIONS],
                        &lab->arena, lab->began_ms - LW_TOPIC_TOMBSTONE_RETENTION_MS);
}

static void jump_a_clock(struct lab *lab, const struct lab_weather *weather)
{
    static const int64_t SKEWS_MS[] = {0, 0, 900, 45000, 1200000, 7200000, LAB_SKEW_MAX_MS};
    static const char *const WHOSE[] = {"the broker's", "a worker's", "a game server's"};
    int64_t *skews_ms[] = {&lab->broker_skew_ms, &any_node(lab)->skew_ms, NULL};
    skews_ms[2] = &any_server(lab, weather)->skew_ms;
    uint64_t whose = lab_random(lab, LW_COUNT(WHOSE));
    *skews_ms[whose] = SKEWS_MS[lab_random(lab, LW_COUNT(SKEWS_MS))];
    *skews_ms[whose] *= lab_random(lab, 2) == 0 ? 1 : -1;
    lab_trace(lab, "%s clock is off by %lld ms", WHOSE[whose], (long long)*skews_ms[whose]);
}

static void reload(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    struct lab_worker *worker = any_worker(lab);
    lab_configure(lab, worker, lab_random(lab, 2) == 0 ? &OTHER_CONFIG : worker->usual_config);
    lab_trace(lab, "%s loads config %s", worker->engine.worker->contract->name,
              worker->engine.config_version);
}

static void crash_a_server(struct lab *lab, const struct lab_weather *weather)
{
    size_t server = lab_random(lab, weather->server_count);
    sim_world_crash(weather->world, server, up_to(lab, OUTAGE_MAX_MS));
}

static void back_up_a_journal(struct lab *lab, const struct lab_weather *weather)
{
    lab_servers_back_up(weather->servers, lab_random(lab, weather->server_count));
}

static void restore_a_journal(struct lab *lab, const struct lab_weather *weather)
{
    size_t server = lab_random(lab, weather->server_count);
    lab_servers_restore(weather->servers, weather->world, server, up_to(lab, OUTAGE_MAX_MS));
}

static void cut_a_server_off(struct lab *lab, const struct lab_weather *weather)
{
    struct lab_server *server = any_server(lab, weather);
    server->cut_until_ms = lab->now_ms + up_to(lab, 2 * (int64_t)OUTAGE_MAX_MS);
    lab_trace(lab, "server %d is cut off for %lld ms", (int)(server - weather->servers->servers),
              (long long)(server->cut_until_ms - lab->now_ms));
}

/* It keeps the ends that it had, so one that was cut off long ago may come back into reach. */
static void cut_a_broker_off(struct lab *lab, const struct lab_weather *weather)
{
    (void)weather;
    if (lab->now_ms >= lab->stale_until_ms && lab_random(lab, 4) != 0)
        lab_cut_off_broker(lab);
    lab->stale_until_ms = lab->now_ms + up_to(lab, 2 * (int64_t)OUTAGE_MAX_MS);
    lab->stale_percent = (uint32_t)up_to(lab, 100);
    lab_trace(lab, "a stale broker answers %u%% of the questions for %lld ms", lab->stale_percent,
              (long long)(lab->stale_until_ms - lab->now_ms));
}

/* Senders send theirs again, but one worker's command to another would be lost with its topic. */
static bool holds_a_workers_command(const struct lab_worker *worker)
{
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        const struct lab_log *log = &worker->logs[LW_TOPIC_COMMANDS][i];
        for (const struct lab_entry *entry = log->entries; entry < log->entries + log->count;
             entry++)
            if (entry->fate != NULL && entry->record.value.size > 0 &&
                entry->record.offset >= worker->committed[i].offset)
                return true;
    }
    return false;
}

static bool has_audit_events(const struct lab_worker *worker)
{
    bool any = false;
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        any |= worker->logs[LW_TOPIC_AUDIT][i].high > worker->logs[LW_TOPIC_AUDIT][i].origin;
    return any;
}

/* A topic is told from its successor by their records' times, so the clocks must not jump too. */
static void recreate_a_topic(struct lab *lab, const struct lab_weather *weather)
{
    struct lab_worker *worker = any_worker(lab);
    enum lw_topic_kind topic = (enum lw_topic_kind)lab_random(lab, LW_TOPIC_STATE + 1);
    if (lab->open_count > 0 || worker->mend_at_ms != 0 ||
        (topic == LW_TOPIC_COMMANDS &&
         (lab_weather_moves_clocks(weather) || holds_a_workers_command(worker))) ||
        (topic == LW_TOPIC_STATE && !has_audit_events(worker)))
        return;
    lab_recreate(lab, worker, topic);
    if (topic != LW_TOPIC_STATE)
        return;
    worker->mend_at_ms = lab->now_ms + up_to(lab, OUTAGE_MAX_MS);
    if (lab_random(lab, 2) == 0)
        lab_redis_wipe(lab);
}

static void (*const FAULTS[])(struct lab *, const struct lab_weather *) = {scale,
                                                                           scale,
                                                                           scale,
                                                                           take_kafka_away,
                                                                           take_redis_away,
                                                                           fail_redis_over,
                                                                           fail_redis_over,
                                                                           evict,
                                                                           compact,
                                                                           jump_a_clock,
                                                                           reload,
                                                                           crash_a_server,
                                                                           cut_a_server_off,
                                                                           cut_a_broker_off,
                                                                           recreate_a_topic,
                                                                           back_up_a_journal,
                                                                           restore_a_journal};

bool lab_weather_moves_clocks(const struct lab_weather *weather)
{
    size_t kind = 0;
    while (FAULTS[kind] != jump_a_clock)
        kind++;
    return (weather->kinds >> kind & 1) != 0;
}

void lab_weather_strike(const struct lab_weather *weather)
{
    struct lab *lab = weather->servers->lab;
    uint64_t kind = lab_random(lab, LW_COUNT(FAULTS));
    if ((weather->kinds >> kind & 1) == 0)
        return;
    lab->faults++;
    FAULTS[kind](lab, weather);
}

void lab_weather_clear(const struct lab_weather *weather)
{
    struct lab *lab = weather->servers->lab;
    lab_trace(lab, "the faults stop");
    lab->faults_per_million = weather->servers->mishaps_per_thousand = 0;
    lab->broker_skew_ms = 0;
    for (size_t i = 0; i < weather->server_count; i++)
        weather->servers->servers[i].skew_ms = 0;
    for (size_t i = 0; i < lab->worker_count * LAB_NODES; i++)
        lab->workers[i / LAB_NODES].nodes[i % LAB_NODES].skew_ms = 0;
}
