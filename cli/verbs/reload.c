/* `reload`. */
#include "base/clock.h"
#include "cli/ask.h"
#include "cli/cluster/roster.h"
#include "cli/link.h"
#include "cli/show/grid.h"
#include "decision/input.h"
#include "proto/mailbox.h"

enum {
    TIMEOUT_DEFAULT_S = 30,
    TIMEOUT_MAX_S = 3600,
    POLL_MS = 100,
};

struct target {
    const char *worker;
    const char *instance;
    bool gone; /* It stopped before it replied, and will read the folder when it starts. */
    int64_t order_at_ms;
    struct lw_reload_reply reply;
};

struct reload {
    struct cli_call *call;
    rd_kafka_t *kafka;
    struct lw_reload_order order;
    struct target *targets;
    size_t target_count;
    struct cli_values problems;
};

static bool is_listed(const struct roster *roster, const char *instance)
{
    for (size_t i = 0; i < roster->count; i++) {
        if (lw_text_equal(roster->instances[i].name, instance))
            return true;
    }
    return false;
}

static bool is_target(const struct reload *reload, const char *worker, const char *instance)
{
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        if (target->worker == worker && lw_text_equal(target->instance, instance))
            return true;
    }
    return false;
}

/* The order is given again if it has expired, or Redis has lost it. A second reload does no harm.
 */
static bool pursue(struct reload *reload, const struct lw_fleet *fleet, struct target *target,
                   struct lw_error *error)
{
    if (!lw_fleet_read_reply(fleet, target->instance, reload->order.id, &target->reply, error))
        return false;
    if (target->reply.previous != NULL || lw_clock_left_ms(target->order_at_ms) > 0)
        return true;
    target->order_at_ms = lw_clock_monotonic_ms() + LW_FLEET_CARD_LIFE_MS;
    return lw_fleet_order(fleet, target->instance, &reload->order, error);
}

/* One round for one worker, which also finds instances that have come or gone. */
static bool visit(struct reload *reload, const char *worker, bool *waiting, struct lw_error *error)
{
    struct cli_call *call = reload->call;
    struct roster roster;
    if (!roster_read(call->arena, reload->kafka, call->settings, worker, &roster, error))
        return false;
    if (roster.redis_failure != NULL)
        return lw_error_set(error, "%s", roster.redis_failure);
    for (size_t i = 0; i < roster.count; i++) {
        if (!is_target(reload, worker, roster.instances[i].name))
            LW_APPEND(call->arena, reload->targets, reload->target_count,
                      {.worker = worker, .instance = roster.instances[i].name});
    }
    struct lw_fleet fleet = {call->arena, lw_redis_open(lw_settings_redis(call->settings, worker)),
                             call->settings->prefix, worker};
    bool ok = true;
    for (size_t i = 0; ok && i < reload->target_count; i++) {
        struct target *target = &reload->targets[i];
        if (target->worker != worker || target->reply.previous != NULL)
            continue;
        target->gone = !is_listed(&roster, target->instance);
        ok = target->gone || pursue(reload, &fleet, target, error);
        *waiting = *waiting || (!target->gone && target->reply.previous == NULL);
    }
    lw_redis_close(fleet.redis);
    return ok;
}

static void add_problem(struct reload *reload, const char *problem)
{
    LW_APPEND(reload->call->arena, reload->problems.items, reload->problems.count, problem);
}

static void gather(struct reload *reload, struct cli_values workers, int64_t deadline_ms)
{
    for (bool waiting = true; waiting && lw_clock_left_ms(deadline_ms) > 0;) {
        waiting = false;
        struct lw_error error;
        for (size_t i = 0; i < workers.count; i++) {
            if (!visit(reload, workers.items[i], &waiting, &error)) {
                add_problem(reload, lw_text_copy(reload->call->arena, error.text));
                return;
            }
        }
        if (waiting)
            lw_clock_sleep_ms(POLL_MS);
    }
}

static const char *outcome_of(const struct reload *reload, const struct target *target)
{
    const struct lw_reload_reply *reply = &target->reply;
    if (reply->previous == NULL)
        return target->gone ? "stopped" : "no answer";
    if (*reply->refusal != '\0')
        return "refused";
    if (lw_text_equal(reply->previous, reply->version))
        return "unchanged";
    return reload->order.dry_run ? "would reload" : "reloaded";
}

static void judge_worker(struct reload *reload, const char *worker)
{
    struct lw_arena *arena = reload->call->arena;
    const char *version = NULL;
    bool any = false;
    bool differ = false;
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        if (target->worker != worker || target->gone)
            continue;
        any = true;
        const struct lw_reload_reply *reply = &target->reply;
        const char *trouble = reply->previous != NULL ? reply->refusal : "It did not answer.";
        if (*trouble != '\0')
            add_problem(reload, lw_text_format(arena, "%s, instance %s: %s", worker,
                                               target->instance, trouble));
        if (reply->previous == NULL)
            continue;
        differ = differ || (version != NULL && !lw_text_equal(version, reply->version));
        version = reply->version;
    }
    if (!any)
        add_problem(reload, lw_text_format(arena, "%s has no instance.", worker));
    if (differ)
        add_problem(reload, lw_text_format(arena,
                                           "%s: its instances' configs differ. Give them the same "
                                           "files, and reload again.",
                                           worker));
}

static void show(struct reload *reload)
{
    struct cli_call *call = reload->call;
    struct grid grid = {.arena = call->arena};
    static const char *const headings[] = {"Worker", "Instance", "Outcome", "Before", "After"};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *instances = json_array();
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        const struct lw_reload_reply *reply = &target->reply;
        const char *cells[] = {target->worker, target->instance, outcome_of(reload, target),
                               reply->previous, reply->version};
        for (size_t j = 0; j < LW_COUNT(cells); j++)
            grid_cell(&grid, cells[j] != NULL ? cells[j] : "-");
        json_array_append_new(
            instances, json_pack("{s:s, s:o, s:s, s:s?, s:s?, s:s?}", "worker", target->worker,
                                 "instance", lw_json_string(target->instance), "outcome", cells[2],
                                 "previous_version", reply->previous, "config_version",
                                 reply->version, "refusal", reply->refusal));
    }
    if (reload->target_count > 0)
        grid_print(call, &grid);
    json_t *problems = json_array();
    for (size_t i = 0; i < reload->problems.count; i++) {
        cli_note(call, "%s", reload->problems.items[i]);
        json_array_append_new(problems, lw_json_string(reload->problems.items[i]));
    }
    cli_put(call, "dry_run", json_boolean(reload->order.dry_run));
    cli_put(call, "instances", instances);
    cli_put(call, "problems", problems);
}

/* It waits for Kafka and not for the mailbox, so a reload works while that worker is down. */
static bool record(const struct reload *reload)
{
    struct cli_call *call = reload->call;
    RecordReload *body = LW_NEW(call->arena, RecordReload);
    body->reason = LW_BORROW(cli_has(call, "--reason") ? cli_text(call, "--reason") : "");
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        bool replied = target->reply.previous != NULL;
        LW_APPEND(call->arena, body->instances, body->n_instances,
                  lw_text_format(call->arena, "%s %s %s %s %s", target->worker, target->instance,
                                 outcome_of(reload, target), replied ? target->reply.previous : "-",
                                 replied ? target->reply.version : "-"));
    }
    MailboxCommand *command = LW_NEW(call->arena, MailboxCommand);
    command->header = LW_NEW(call->arena, Header);
    command->header->subject = "config";
    command->header->request_id = LW_BORROW(cli_fresh_id(call->arena));
    command->header->issued_at_ms = lw_clock_wall_ms();
    command->header->server_id = "cli";
    command->header->actor = LW_BORROW(cli_actor(call));
    lw_message_set_body(command, body);
    return cli_link_send(call, &lw_mailbox_contract, command) && cli_link_flush(call);
}

static bool run(struct cli_call *call)
{
    double timeout_s = TIMEOUT_DEFAULT_S;
    if (!cli_number(call, "--timeout", 0.1, TIMEOUT_MAX_S, &timeout_s))
        return false;
    if (strlen(cli_actor(call)) > LW_HEADER_TEXT_MAX_BYTES || lw_text_has_control(cli_actor(call)))
        return cli_usage_error(call, "--actor takes at most %d bytes, and no control character.",
                               LW_HEADER_TEXT_MAX_BYTES);
    struct lw_error error;
    struct reload reload = {
        .call = call,
        .kafka = lw_admin_open(call->settings, "lootworks-cli", &error),
        .order = {cli_fresh_id(call->arena), cli_actor(call), cli_has(call, "--dry-run")},
    };
    if (reload.kafka == NULL)
        return cli_fail(call, "%s", error.text);
    struct cli_values workers = roster_workers(call);
    gather(&reload, workers, lw_clock_monotonic_ms() + (int64_t)(timeout_s * 1000));
    rd_kafka_destroy(reload.kafka);
    bool reached = reload.problems.count == 0;
    for (size_t i = 0; reached && i < workers.count; i++)
        judge_worker(&reload, workers.items[i]);
    show(&reload);
    bool recorded = reload.order.dry_run || reload.target_count == 0 || record(&reload);
    return recorded && reload.problems.count == 0;
}

CLI_TOPIC(
    reload, "Cluster",
    {
        .words = "reload",
        .arguments = "[WORKER...]",
        .summary = "Have every instance read its config folder again",
        .help = "Each instance reads its own folder, as on SIGHUP, so copy the files to every "
                "host first. One that finds a new error keeps its old config.\n\n"
                "It exits with 1 unless every instance answered, none refused, and those of "
                "each worker have one version. With no WORKER, it reloads all seven.",
        .flags = {{.name = "--dry-run", .help = "have them read the folder, and change nothing"},
                  {.name = "--actor",
                   .value = "NAME",
                   .help = "who asks, for the logs (default: your login)"},
                  {.name = "--reason", .value = "TEXT", .help = "why, for the audit log"},
                  {.name = "--timeout",
                   .value = "SECONDS",
                   .help = "how long to wait for the answers (default: 30)"}},
        .examples = {"reload crates --dry-run", "reload"},
        .reach = CLI_LIVE,
        .run = run,
    });
