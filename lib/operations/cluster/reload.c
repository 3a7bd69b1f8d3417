/* Runs a reload for a call, and records it. */
#include "operations/cluster/reload.h"

#include "kafka/admin.h"
#include "operations/workers.h"
#include "proto/mailbox.h"

/* It waits for Kafka and not for the mailbox, so a reload works while that worker is down. */
bool lw_reload_record(struct lw_call *call, const struct lw_reloaded *reloaded)
{
    RecordReload *body = LW_NEW(call->arena, RecordReload);
    body->reason = lw_call_reason(call);
    for (size_t i = 0; i < reloaded->instance_count; i++) {
        const struct lw_reloaded_instance *each = &reloaded->instances[i];
        bool replied = each->reply.previous != NULL;
        LW_APPEND(call->arena, body->instances, body->n_instances,
                  lw_text_format(call->arena, "%s %s %s %s %s", each->worker, each->instance,
                                 each->outcome, replied ? each->reply.previous : "-",
                                 each->reply.version != NULL ? each->reply.version : "-"));
    }
    return lw_post(call, &(struct lw_request){.subject = "config", .body = body, .fresh_id = true});
}

static struct lw_reload_plan plan_of(struct lw_call *call, struct lw_reload_order order)
{
    order.id = lw_fresh_id(call->session, call->arena);
    order.actor = call->actor != NULL ? call->actor : "";
    return (struct lw_reload_plan){
        .arena = call->arena,
        .settings = call->session->settings,
        .order = order,
        .timeout_ms = call->timeout_ms > 0 ? call->timeout_ms : LW_CALL_TIMEOUT_DEFAULT_MS,
    };
}

void lw_reload_prepare(struct lw_call *call, rd_kafka_t *kafka, struct lw_reload_order order,
                       struct lw_reloaded *result)
{
    struct lw_reload_plan plan = plan_of(call, order);
    plan.kafka = kafka;
    (void)lw_workers_chosen(call, (struct lw_names){0}, &plan.workers);
    lw_reload_hold(&plan, result);
}

bool lw_reload_workers(struct lw_call *call, struct lw_names workers, struct lw_reloaded *result)
{
    *result = (struct lw_reloaded){0};
    struct lw_reload_plan plan = plan_of(call, (struct lw_reload_order){0});
    plan.dry_run = call->dry_run;
    if (!lw_workers_chosen(call, workers, &plan.workers) ||
        (plan.kafka = lw_call_kafka(call)) == NULL)
        return false;
    lw_reload_run(&plan, result);
    rd_kafka_destroy(plan.kafka);
    return call->dry_run || result->instance_count == 0 || lw_reload_record(call, result);
}
