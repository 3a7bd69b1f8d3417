/* Joins each worker's roster with its lag. */
#include "operations/cluster/status.h"

#include "operations/workers.h"

static void add_problem(struct lw_arena *arena, struct lw_status *status, const char *problem)
{
    for (size_t i = 0; i < status->problems.count; i++)
        if (lw_text_equal(status->problems.items[i], problem))
            return;
    LW_APPEND(arena, status->problems.items, status->problems.count, problem);
}

static struct lw_instance_status instance_status(const struct roster *roster,
                                                 const struct roster_instance *instance,
                                                 struct lw_census_lag lags)
{
    struct lw_instance_status status = {.name = instance->name,
                                        .trouble = roster_trouble(roster, instance),
                                        .has_card = instance->card != NULL};
    if (instance->member != NULL)
        status.member = *instance->member;
    if (instance->card != NULL)
        status.card = *instance->card;
    for (size_t i = 0; i < status.member.partition_count; i++)
        if (status.member.partitions[i] < lags.partition_count)
            status.lag += lags.records[status.member.partitions[i]];
    return status;
}

static void add_worker(struct lw_arena *arena, struct lw_status *status,
                       const struct roster *roster, struct lw_census_lag lags)
{
    struct lw_worker_status worker = {
        .name = roster->worker,
        .partitions = lags.partition_count,
        .rebalancing = roster->rebalancing,
        .configs_differ = roster_differs(roster, offsetof(struct lw_card, config_version)),
    };
    for (int32_t i = 0; i < lags.partition_count; i++)
        worker.lag += lags.records[i];
    for (size_t i = 0; i < roster->count; i++) {
        struct lw_instance_status instance = instance_status(roster, &roster->instances[i], lags);
        LW_APPEND(arena, worker.instances, worker.instance_count, instance);
        worker.rate += instance.card.rate;
        if (instance.trouble != NULL && roster->redis_failure == NULL)
            add_problem(arena, status,
                        lw_text_format(arena, "%s, instance %s: %s", worker.name, instance.name,
                                       instance.trouble));
    }
    if (roster->count == 0)
        add_problem(arena, status, lw_text_format(arena, "%s has no instance.", worker.name));
    if (roster->redis_failure != NULL)
        add_problem(arena, status, roster->redis_failure);
    if (worker.configs_differ)
        add_problem(arena, status,
                    lw_text_format(arena,
                                   "%s: its instances' configs differ. Give them the same files, "
                                   "then run `lootworks reload %s`.",
                                   worker.name, worker.name));
    LW_APPEND(arena, status->workers, status->worker_count, worker);
}

bool lw_status(struct lw_call *call, struct lw_names workers, struct lw_status *status)
{
    const struct lw_settings *settings = call->session->settings;
    *status = (struct lw_status){0};
    rd_kafka_t *kafka = lw_workers_chosen(call, workers, &workers) ? lw_call_kafka(call) : NULL;
    if (kafka == NULL)
        return false;
    for (size_t i = 0; i < workers.count; i++) {
        struct lw_census_lag lags;
        struct roster roster;
        struct lw_error error;
        if (!lw_census_lag(call->arena, kafka, settings, workers.items[i], &lags, &error) ||
            !roster_read(call->arena, kafka, settings, workers.items[i], &roster, &error)) {
            /* The other workers would each wait as long, to say the same. */
            add_problem(call->arena, status, lw_text_copy(call->arena, error.text));
            break;
        }
        add_worker(call->arena, status, &roster, lags);
    }
    rd_kafka_destroy(kafka);
    return true;
}
