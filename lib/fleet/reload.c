/* Orders a reload through Redis, gathers the replies, and gives one verdict for all. */
#include "fleet/reload.h"

#include "base/clock.h"
#include "fleet/roster.h"

enum {
    POLL_MS = 50,
    /* An instance holds its config this much longer than the reload may take to decide. */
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
    const struct lw_reload_plan *plan;
    struct lw_reload_order order;
    enum lw_reload_verdict verdict;
    struct target *targets;
    size_t target_count;
    struct lw_names problems;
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

/* One round for one worker, which also finds instances that have come or gone. */
static bool visit(struct reload *reload, const char *worker, bool *waiting, struct lw_error *error)
{
    const struct lw_reload_plan *plan = reload->plan;
    struct roster roster;
    if (!roster_read(plan->arena, plan->kafka, plan->settings, worker, &roster, error))
        return false;
    if (roster.redis_failure != NULL)
        return lw_error_set(error, "%s", roster.redis_failure);
    for (size_t i = 0; reload->verdict == LW_RELOAD_UNDECIDED && i < roster.count; i++) {
        if (!is_target(reload, worker, roster.instances[i].name))
            LW_APPEND(plan->arena, reload->targets, reload->target_count,
                      {.worker = worker, .instance = roster.instances[i].name});
    }
    struct lw_fleet fleet = roster_open_fleet(plan->arena, plan->settings, worker);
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
    LW_APPEND(reload->plan->arena, reload->problems.items, reload->problems.count, problem);
}

static bool may_wait(const struct lw_reload_plan *plan, int64_t deadline_ms)
{
    return lw_clock_left_ms(deadline_ms) > 0 && (plan->stopping == NULL || !*plan->stopping);
}

static void gather(struct reload *reload, int64_t deadline_ms)
{
    struct lw_names workers = reload->plan->workers;
    for (bool waiting = true; waiting && may_wait(reload->plan, deadline_ms);) {
        waiting = false;
        struct lw_error error;
        for (size_t i = 0; i < workers.count; i++) {
            if (!visit(reload, workers.items[i], &waiting, &error)) {
                add_problem(reload, lw_text_copy(reload->plan->arena, error.text));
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
    if (reload->order.version != NULL)
        return "not switched";
    if (reload->verdict != LW_RELOAD_APPLY)
        return reload->plan->dry_run ? "would reload" : "not reloaded";
    if (reply->applied)
        return "reloaded";
    return target->gone ? "stopped" : "will reload";
}

static void judge_worker(struct reload *reload, const char *worker)
{
    struct lw_arena *arena = reload->plan->arena;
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
        if (*trouble == '\0' && !reload->plan->dry_run && !reply->held)
            trouble = LW_RELOAD_OLD_RELEASE;
        if (*trouble != '\0')
            add_problem(reload, lw_text_format(arena, "%s, instance %s: %s", worker,
                                               target->instance, trouble));
        if (reply->previous == NULL || *reply->refusal != '\0')
            continue;
        differ = differ || (version != NULL && !lw_text_equal(version, reply->version));
        version = reply->version;
    }
    /* A worker that is down takes a pushed version when it starts. */
    if (!any && reload->order.version == NULL)
        add_problem(reload, lw_text_format(arena, "%s has no instance.", worker));
    if (differ)
        add_problem(reload, lw_text_format(arena,
                                           "%s: its instances' folders differ. Give them the same "
                                           "files, and reload again.",
                                           worker));
}

/* One write for each worker decides for all of its instances. */
static void give_verdict(struct reload *reload)
{
    struct lw_names workers = reload->plan->workers;
    reload->verdict = reload->problems.count == 0 ? LW_RELOAD_APPLY : LW_RELOAD_DROP;
    for (size_t i = 0; i < workers.count; i++) {
        struct lw_fleet fleet =
            roster_open_fleet(reload->plan->arena, reload->plan->settings, workers.items[i]);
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
            add_problem(reload, lw_text_format(reload->plan->arena,
                                               "%s, instance %s: It has not confirmed the switch. "
                                               "It follows the others once it reaches Redis.",
                                               target->worker, target->instance));
    }
}

/* The first step: every instance loads its new config, and holds it. */
static void prepare(struct reload *reload)
{
    const struct lw_reload_plan *plan = reload->plan;
    struct lw_names workers = plan->workers;
    reload->order = plan->order;
    reload->order.hold_ms = plan->dry_run ? 0 : plan->timeout_ms + HOLD_MARGIN_MS;
    int64_t deadline_ms = lw_clock_monotonic_ms() + plan->timeout_ms;
    gather(reload, deadline_ms);
    bool reached = reload->problems.count == 0;
    for (size_t i = 0; reached && i < workers.count; i++)
        judge_worker(reload, workers.items[i]);
    if (lw_clock_left_ms(deadline_ms + HOLD_MARGIN_MS / 2) == 0)
        add_problem(reload, "The answers took so long that an instance may have stopped waiting.");
}

static void set_instances(const struct reload *reload, struct lw_reloaded *result)
{
    *result = (struct lw_reloaded){.verdict = result->verdict, .problems = reload->problems};
    for (size_t i = 0; i < reload->target_count; i++) {
        const struct target *target = &reload->targets[i];
        LW_APPEND(reload->plan->arena, result->instances, result->instance_count,
                  {target->worker, target->instance, outcome_of(reload, target), target->reply});
    }
}

void lw_reload_hold(const struct lw_reload_plan *plan, struct lw_reloaded *result)
{
    struct reload reload = {.plan = plan};
    prepare(&reload);
    set_instances(&reload, result);
}

void lw_reload_run(const struct lw_reload_plan *plan, struct lw_reloaded *result)
{
    struct reload reload = {.plan = plan};
    prepare(&reload);
    if (!plan->dry_run)
        give_verdict(&reload);
    if (reload.verdict == LW_RELOAD_APPLY) {
        gather(&reload, lw_clock_monotonic_ms() + plan->timeout_ms);
        judge_switch(&reload);
    }
    result->verdict = reload.verdict;
    set_instances(&reload, result);
}
