/* `reload`. */
#include "base/clock.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "decision/input.h"
#include "game/contracts.h"
#include "operations/cluster/roster.h"
#include "operations/link.h"
#include "proto/mailbox.h"

enum {
    TIMEOUT_DEFAULT_S = 30,
    TIMEOUT_MAX_S = 3600,
    POLL_MS = 50,
    /* An instance holds its config this much longer than the verb may take to decide. */
    HOLD_MARGIN_MS = 10000,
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
    bool dry_run;
    enum lw_reload_verdict verdict;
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

static bool is_awaited(const struct reload *reload, const struct target *target)
{
    return reload->verdict == LW_RELOAD_APPLY ? !target->reply.applied
                                              : target->reply.previous == NULL;
}

/* The order or the verdict is given again if it has expired, or Redis has lost it. */
static bool pursue(struct reload *reload, const struct lw_fleet *fleet, struct target *target,
                   struct lw_error *error)
{
    struct lw_reload_reply reply;
    if (!lw_fleet_read_reply(fleet, target->instance, reload->order.id, &reply, error))
        return false;
    if (reply.previous != NULL)
        target->reply = reply;
    if (!is_awaited(reload, target))
        return true;
    if (reload->verdict == LW_RELOAD_APPLY)
        return lw_fleet_give_verdict(fleet, reload->order.id, reload->verdict, error);
    if (lw_clock_left_ms(target->order_at_ms) > 0)
        return true;
    target->order_at_ms = lw_clock_monotonic_ms() + LW_FLEET_CARD_LIFE_MS;
    return lw_fleet_order(fleet, target->instance, &reload->order, error);
}

/* The caller closes its Redis. */
static struct lw_fleet open_fleet(const struct cli_call *call, const char *worker)
{
    return (struct lw_fleet){call->arena, lw_redis_open(lw_settings_redis(call->settings, worker)),
                             call->settings->prefix, worker};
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
    for (size_t i = 0; reload->verdict == LW_RELOAD_UNDECIDED && i < roster.count; i++) {
        if (!is_target(reload, worker, roster.instances[i].name))
            LW_APPEND(call->arena, reload->targets, reload->target_count,
                      {.worker = worker, .instance = roster.instances[i].name});
    }
    struct lw_fleet fleet = open_fleet(call, worker);
    bool ok = true;
    for (size_t i = 0; ok && i < reload->target_count; i++) {
        struct target *target = &reload->targets[i];
        if (target->worker != worker || !is_awaited(reload, target))
            continue;
        target->gone = !is_listed(&roster, target->instance);
        ok = target->gone || pursue(reload, &fleet, target, error);
        *waiting = *waiting || (!target->gone && is_awaited(reload, target));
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
    if (reload->verdict != LW_RELOAD_APPLY)
        return reload->dry_run ? "would reload" : "not reloaded";
    if (reply->applied)
        return "reloaded";
    return target->gone ? "stopped" : "will reload";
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
        if (*trouble == '\0' && !reload->dry_run && !reply->held)
            trouble = "It is of an earlier release. Finish the upgrade first.";
        if (*trouble != '\0')
            add_problem(reload, lw_text_format(arena, "%s, instance %s: %s", worker,
                                               target->instance, trouble));
        if (reply->previous == NULL || *reply->refusal != '\0')
            continue;
        differ = differ || (version != NULL && !lw_text_equal(version, reply->version));
        version = reply->version;
    }
    if (!any)
        add_problem(reload, lw_text_format(arena, "%s has no instance.", worker));
    if (differ)
        add_problem(reload, lw_text_format(arena,
                                           "%s: its instances' folders differ. Give them the same "
                                           "files, and reload again.",
                                           worker));
}

/* One write for each worker decides for all of its instances. */
static void give_verdict(struct reload *reload, struct cli_values workers)
{
    reload->verdict = reload->problems.count == 0 ? LW_RELOAD_APPLY : LW_RELOAD_DROP;
    for (size_t i = 0; i < workers.count; i++) {
        struct lw_fleet fleet = open_fleet(reload->call, workers.items[i]);
        struct lw_error error;
        /* A failed "apply" is tried again, and with no verdict an instance drops what it holds. */
        (void)lw_fleet_give_verdict(&fleet, reload->order.id, reload->verdict, &error);
        lw_redis_close(fleet.redis);
    }
}

static void judge_switch(struct reload *reload)
{
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        if (!target->gone && !target->reply.applied)
            add_problem(reload, lw_text_format(reload->call->arena,
                                               "%s, instance %s: It has not confirmed the switch. "
                                               "It follows the others once it reaches Redis.",
                                               target->worker, target->instance));
    }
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
    if (reload->verdict == LW_RELOAD_DROP)
        cli_note(call, "No instance changed its config.");
    cli_put(call, "dry_run", json_boolean(reload->dry_run));
    cli_put(call, "applied", json_boolean(reload->verdict == LW_RELOAD_APPLY));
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
    return lw_link_post(
        call->op, &(struct lw_exchange){.worker = &lw_mailbox_contract, .command = command}, 1);
}

static bool run(struct cli_call *call)
{
    double timeout_s = TIMEOUT_DEFAULT_S;
    if (!cli_number(call, "--timeout", 0.1, TIMEOUT_MAX_S, &timeout_s))
        return false;
    if (strlen(cli_actor(call)) > LW_HEADER_TEXT_MAX_BYTES || lw_text_has_control(cli_actor(call)))
        return cli_usage_error(call, "--actor takes at most %d bytes, and no control character.",
                               LW_HEADER_TEXT_MAX_BYTES);
    int64_t timeout_ms = (int64_t)(timeout_s * 1000);
    bool dry_run = cli_has(call, "--dry-run");
    struct lw_error error;
    struct reload reload = {
        .call = call,
        .kafka = lw_admin_open(call->settings, "lootworks-cli", &error),
        .order = {cli_fresh_id(call->arena), cli_actor(call),
                  dry_run ? 0 : timeout_ms + HOLD_MARGIN_MS},
        .dry_run = dry_run,
    };
    if (reload.kafka == NULL)
        return cli_fail(call, "%s", error.text);
    struct cli_values workers = roster_workers(call);
    int64_t started_ms = lw_clock_monotonic_ms();
    gather(&reload, workers, started_ms + timeout_ms);
    bool reached = reload.problems.count == 0;
    for (size_t i = 0; reached && i < workers.count; i++)
        judge_worker(&reload, workers.items[i]);
    if (lw_clock_left_ms(started_ms + timeout_ms + HOLD_MARGIN_MS / 2) == 0)
        add_problem(&reload, "The answers took so long that an instance may have stopped waiting.");
    if (!dry_run)
        give_verdict(&reload, workers);
    if (reload.verdict == LW_RELOAD_APPLY) {
        gather(&reload, workers, lw_clock_monotonic_ms() + timeout_ms);
        judge_switch(&reload);
    }
    rd_kafka_destroy(reload.kafka);
    show(&reload);
    bool recorded = dry_run || reload.target_count == 0 || record(&reload);
    return recorded && reload.problems.count == 0;
}

CLI_TOPIC(
    reload, "Cluster",
    {
        .words = "reload",
        .arguments = "[WORKER...]",
        .summary = "Have every instance read its config folder again",
        .help = "Each instance reads its own folder, so copy the files to every host first. The "
                "reload applies everywhere or nowhere: every instance must answer, none may find "
                "a new error, and those of each worker must find the same files. Otherwise it "
                "exits with 1. With no WORKER, it reloads all seven.",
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
