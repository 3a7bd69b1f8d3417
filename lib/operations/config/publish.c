/*
 * Uploads the files, has every instance load them, appends the change, and waits for the switch.
 * Only the append has an effect, and the instances need nothing more from this process after it.
 */
#include "operations/config/publish.h"

#include "base/clock.h"
#include "fleet/roster.h"
#include "kafka/config_log.h"
#include "operations/workers.h"

enum {
    POLL_MS = 100,
    REREAD_MS = 2000,
};

struct publication {
    struct lw_call *call;
    rd_kafka_t *kafka;
    struct lw_reloaded *result;
    struct lw_config_history history;
    const ConfigChange *change;
};

/* An instance that is running now. */
struct member {
    const char *worker;
    const char *name;
    const struct lw_card *card; /* NULL if it is silent. */
};

struct members {
    struct member *items;
    size_t count;
};

static bool list_members(struct publication *p, struct members *members)
{
    struct lw_call *call = p->call;
    *members = (struct members){0};
    for (size_t i = 0; i < call->session->worker_count; i++) {
        const char *worker = call->session->workers[i]->contract->name;
        struct roster roster;
        struct lw_error error;
        if (!roster_read(call->arena, p->kafka, call->session->settings, worker, &roster, &error))
            return lw_fail_unavailable(call, &error);
        if (roster.redis_failure != NULL)
            return lw_fail(call, LW_FAIL_UNAVAILABLE, "%s", roster.redis_failure);
        for (size_t j = 0; j < roster.count; j++)
            LW_APPEND(call->arena, members->items, members->count,
                      {worker, roster.instances[j].name, roster.instances[j].card});
    }
    return true;
}

static void add_problem(struct publication *p, const struct member *member, const char *problem)
{
    struct lw_arena *arena = p->call->arena;
    LW_APPEND(arena, p->result->problems.items, p->result->problems.count,
              lw_text_format(arena, "%s, instance %s: %s", member->worker, member->name, problem));
}

/* The member's row of the result. One is added if the member has none yet. */
static struct lw_reloaded_instance *row_of(struct publication *p, const struct member *member)
{
    struct lw_reloaded *result = p->result;
    for (size_t i = 0; i < result->instance_count; i++)
        if (lw_text_equal(result->instances[i].worker, member->worker) &&
            lw_text_equal(result->instances[i].instance, member->name))
            return &result->instances[i];
    struct lw_reload_reply reply = {.refusal = ""};
    if (member->card != NULL)
        reply.previous = reply.version = member->card->config_version;
    LW_APPEND(p->call->arena, result->instances, result->instance_count,
              {member->worker, member->name, "unchanged", reply});
    return &result->instances[result->instance_count - 1];
}

static const char *cannot_follow(const struct publication *p, const struct lw_card *card)
{
    if (*card->config_source == '\0')
        return LW_RELOAD_OLD_RELEASE;
    const char *unfit = p->change->version[0] != '\0' ? "folder" : "pushed";
    return lw_text_equal(card->config_source, unfit)
               ? lw_text_format(p->call->arena, "It has `config-source: %s`.", unfit)
               : NULL;
}

/* What the instances' status records show without asking them. A dry run stops after this. */
static bool check_members(struct publication *p)
{
    struct members members;
    if (!list_members(p, &members))
        return false;
    for (const struct member *each = members.items; each < members.items + members.count; each++) {
        struct lw_reloaded_instance *row = row_of(p, each);
        const char *refusal = each->card != NULL ? cannot_follow(p, each->card) : NULL;
        row->outcome = p->call->dry_run ? "would switch" : "not switched";
        if (refusal != NULL) {
            row->outcome = "refused";
            row->reply.refusal = refusal;
            add_problem(p, each, refusal);
        } else if (each->card == NULL) {
            row->outcome = "no answer";
        } else {
            row->reply.version = p->change->version[0] != '\0' ? p->change->version : NULL;
        }
    }
    return true;
}

/* Whether the history has the change with this id, and it is ours or a later one. */
static bool is_ours_or_later(const struct publication *p, const char *id)
{
    bool reached_ours = false;
    for (size_t i = 0; i < p->history.count; i++) {
        reached_ours |= lw_text_equal(p->history.changes[i]->id, p->change->id);
        if (lw_text_equal(p->history.changes[i]->id, id))
            return reached_ours;
    }
    return false;
}

static bool commit(struct publication *p)
{
    struct lw_call *call = p->call;
    struct lw_error error;
    p->result->verdict = LW_RELOAD_UNDECIDED;
    if (!lw_config_log_append(call->session->settings, p->change, &error))
        lw_fail_unavailable(call, &error);
    if (call->failure.kind != LW_FAIL_NONE || !lw_config_history(call, &p->history))
        return lw_fail(call, LW_FAIL_TIMED_OUT,
                       "%s. The change may be in force, and if so on every instance. See "
                       "`lootworks config history`.",
                       call->failure.message);
    bool won = is_ours_or_later(p, p->change->id);
    p->result->verdict = won ? LW_RELOAD_APPLY : LW_RELOAD_DROP;
    return won || lw_fail(call, LW_FAIL_REFUSED,
                          "Another push or rollback came first, so this one did nothing. See "
                          "`lootworks config history`, and run it again if you still want it.");
}

static bool has_switched(const struct publication *p, const struct member *member)
{
    return member->card != NULL && is_ours_or_later(p, member->card->config_change);
}

static void judge_switch(struct publication *p, struct members members)
{
    for (size_t i = 0; i < p->result->instance_count; i++)
        p->result->instances[i].outcome = "stopped";
    for (const struct member *each = members.items; each < members.items + members.count; each++) {
        struct lw_reloaded_instance *row = row_of(p, each);
        row->reply.applied = has_switched(p, each);
        if (row->reply.applied) {
            row->outcome = row->reply.held ? "switched" : "unchanged";
            continue;
        }
        const char *cause = each->card != NULL ? cannot_follow(p, each->card) : NULL;
        row->outcome = cause != NULL ? "refused" : "will switch";
        add_problem(p, each,
                    cause != NULL
                        ? cause
                        : "It has not confirmed the switch. It follows the others once it "
                          "reaches Kafka.");
    }
}

/* This also waits for instances that have started since the others were asked. */
static bool await_switch(struct publication *p)
{
    struct lw_call *call = p->call;
    int64_t deadline_ms = lw_clock_monotonic_ms() +
                          (call->timeout_ms > 0 ? call->timeout_ms : LW_CALL_TIMEOUT_DEFAULT_MS);
    int64_t reread_at_ms = lw_clock_monotonic_ms() + REREAD_MS;
    lw_config_announce(call, p->history.current);
    for (;;) {
        struct members members;
        if (!list_members(p, &members))
            return false;
        size_t switched = 0;
        for (size_t i = 0; i < members.count; i++)
            switched += has_switched(p, &members.items[i]);
        if (switched == members.count || lw_clock_left_ms(deadline_ms) == 0) {
            judge_switch(p, members);
            return true;
        }
        lw_clock_sleep_ms(POLL_MS);
        if (lw_clock_left_ms(reread_at_ms) > 0)
            continue;
        /* An instance may have gone straight on to a later push. */
        if (!lw_config_history(call, &p->history))
            return false;
        reread_at_ms = lw_clock_monotonic_ms() + REREAD_MS;
    }
}

static bool upload(struct lw_call *call, const struct lw_config_plan *plan)
{
    struct lw_error error;
    return plan->change->is_rollback ||
           lw_config_log_upload(call->session->settings, plan->after->packed,
                                &plan->change->files_offset, &error) ||
           lw_fail_unavailable(call, &error);
}

static bool publish(struct publication *p, const struct lw_config_plan *plan)
{
    struct lw_call *call = p->call;
    struct lw_reloaded *result = p->result;
    if (!check_members(p))
        return false;
    if (call->dry_run || result->problems.count > 0)
        return true;
    if (!lw_config_require_topic(call) || !upload(call, plan))
        return false;
    struct lw_reload_order order = {.version = plan->change->version,
                                    .files_offset = plan->change->files_offset,
                                    .error_count = plan->change->error_count};
    lw_reload_prepare(call, p->kafka, order, result);
    if (result->problems.count == 0 && !(commit(p) && await_switch(p)))
        return false;
    return result->instance_count == 0 || lw_reload_record(call, result);
}

bool lw_config_publish(struct lw_call *call, const struct lw_config_plan *plan,
                       struct lw_reloaded *result)
{
    bool is_new = plan->change != NULL;
    *result = (struct lw_reloaded){.verdict = is_new && !call->dry_run ? LW_RELOAD_DROP
                                                                       : LW_RELOAD_UNDECIDED};
    if (!is_new && call->dry_run)
        return true;
    struct publication p = {.call = call,
                            .kafka = lw_call_kafka(call),
                            .result = result,
                            .history = plan->history,
                            .change = is_new ? plan->change : plan->earlier};
    if (p.kafka == NULL)
        return false;
    bool ok = is_new ? publish(&p, plan) : await_switch(&p);
    rd_kafka_destroy(p.kafka);
    return ok;
}
