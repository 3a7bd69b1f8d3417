/* Runs the checks of runtime/identity.c and runtime/witness.c, even if no worker is running. */
#include "operations/cluster/topic_history.h"

#include "base/checked.h"
#include "base/text.h"
#include "kafka/census.h"
#include "kafka/leaders.h"
#include "runtime/progress.h"

struct inquiry {
    struct lw_arena *arena;
    const struct lw_settings *settings;
    rd_kafka_t *admin;
    struct history *history;
    struct lw_error *error;
};

static bool offset_at(const struct inquiry *inquiry, rd_kafka_t *kafka, const char *topic,
                      int32_t partition, int64_t at, int64_t *offset)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new(1);
    rd_kafka_topic_partition_list_add(list, topic, partition)->offset = at;
    bool found = lw_admin_offsets(kafka, inquiry->settings, list, inquiry->error);
    *offset = list->elems[0].offset;
    rd_kafka_topic_partition_list_destroy(list);
    return found;
}

static bool judge_dates(const struct inquiry *inquiry, rd_kafka_t *kafka, enum lw_topic_kind kind,
                        int32_t count)
{
    struct history *history = inquiry->history;
    const char *topic = history->topics[kind];
    enum history_fate *fate = &history->fates[kind];
    for (int32_t i = 0; i < history->partition_count && *fate != HISTORY_UNNOTICED; i++) {
        Progress *progress = history->partitions[i].progress;
        if (progress == NULL)
            continue;
        struct lw_topic_date date = lw_progress_date(progress, kind);
        if (*date.recreated_at_ms != 0)
            *fate = HISTORY_NOTICED;
        int32_t partition = date.partition != NULL ? *date.partition : i;
        int64_t least_end = date.partition != NULL ? *date.born_by_ms != 0 : progress->input_offset;
        int64_t end = 0, first_later = -1;
        if (least_end > 0 && partition < count &&
            (!offset_at(inquiry, kafka, topic, partition, RD_KAFKA_OFFSET_END, &end) ||
             (*date.born_by_ms != 0 &&
              !offset_at(inquiry, kafka, topic, partition, *date.born_by_ms + 1, &first_later))))
            return false;
        if (end < least_end || first_later == 0)
            *fate = HISTORY_UNNOTICED;
    }
    return true;
}

static bool judge_topic(const struct inquiry *inquiry, enum lw_topic_kind kind)
{
    const char *topic = inquiry->history->topics[kind];
    struct lw_topic_layout layout;
    if (!lw_admin_layout(inquiry->admin, inquiry->settings, topic, &layout, inquiry->error))
        return false;
    rd_kafka_topic_partition_list_t *all = lw_admin_partitions(topic, layout.partitions, 0);
    struct lw_leaders leaders;
    bool ok = lw_leaders_confirm(&leaders, inquiry->admin, inquiry->settings, all,
                                 LW_LEADERS_PATIENCE_MS, inquiry->error) &&
              judge_dates(inquiry, leaders.kafka, kind, layout.partitions);
    lw_leaders_close(&leaders);
    rd_kafka_topic_partition_list_destroy(all);
    return ok;
}

/* Each of these comes after a progress record, so they are read before the state topic is. */
static bool read_traces(const struct inquiry *inquiry, int64_t **committed, bool *has_outputs)
{
    const struct history *history = inquiry->history;
    int32_t results = -1, audit = -1;
    *committed = lw_census_offsets(inquiry->arena, inquiry->settings, history->worker,
                                   history->partition_count, inquiry->error);
    bool ok = *committed != NULL &&
              lw_leaders_find_used(inquiry->admin, inquiry->settings,
                                   history->topics[LW_TOPIC_RESULTS], &results, inquiry->error) &&
              lw_leaders_find_used(inquiry->admin, inquiry->settings,
                                   history->topics[LW_TOPIC_AUDIT], &audit, inquiry->error);
    *has_outputs = results >= 0 || audit >= 0;
    return ok;
}

bool history_read(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                  const char *worker, struct history *history, struct lw_error *error)
{
    *history = (struct history){.worker = worker};
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; kind <= LW_TOPIC_STATE; kind++)
        history->topics[kind] = lw_topic_name(arena, settings->prefix, worker, kind);
    struct inquiry inquiry = {arena, settings, kafka, history, error};
    const char *state = history->topics[LW_TOPIC_STATE];
    struct lw_topic_layout layout;
    if (!lw_admin_require(kafka, settings, state, &layout, error))
        return false;
    history->partition_count = layout.partitions;
    int64_t *committed;
    bool has_outputs;
    if (!read_traces(&inquiry, &committed, &has_outputs))
        return false;
    history->partitions =
        lw_recorded_progress(arena, kafka, settings, state, layout.partitions, error);
    if (history->partitions == NULL)
        return false;

    bool any_progress = false, any_lost = false;
    for (int32_t i = 0; i < layout.partitions; i++) {
        any_progress |= history->partitions[i].progress != NULL;
        any_lost |= history->partitions[i].progress == NULL && committed[i] >= 0;
    }
    if (any_lost || (has_outputs && !any_progress))
        history->fates[LW_TOPIC_STATE] = HISTORY_UNNOTICED;
    LW_EACH_DATED_TOPIC(kind)
    if (any_progress && !judge_topic(&inquiry, kind))
        return false;
    return true;
}

const char *history_loss(struct lw_arena *arena, const struct history *history,
                         enum lw_topic_kind kind)
{
    static const char *const LOSSES[] = {
        [LW_TOPIC_COMMANDS] = "The commands that waited in it are lost. Balances are whole.",
        [LW_TOPIC_RESULTS] = "The results that nobody had read are lost. Balances are whole.",
        [LW_TOPIC_AUDIT] = "Its earlier events are lost. Balances are whole.",
        [LW_TOPIC_STATE] = "Its rows are lost, so the worker serves nothing.",
    };
    return lw_text_format(arena, "The topic %s was deleted and made again. %s",
                          history->topics[kind], LOSSES[kind]);
}

const char *history_mend(struct lw_arena *arena, const struct history *history,
                         enum lw_topic_kind kind)
{
    static const char *const FIRST_STEPS[] = {
        [LW_TOPIC_COMMANDS] =
            "Have shops send their recent orders again, and let `lootworks verify "
            "--settled` name what other workers had sent.",
        [LW_TOPIC_RESULTS] = "Game servers ask again by themselves.",
        [LW_TOPIC_AUDIT] = "From now on, give `lootworks verify` a --from.",
    };
    if (kind == LW_TOPIC_STATE)
        return lw_text_format(arena,
                              "Do not flush Redis, which may have the last copy. Stop the worker "
                              "and run `lootworks state mend %s`, or else restore a backup.",
                              history->worker);
    return lw_text_format(arena,
                          "%s Then, with the worker running, run `lootworks topics accept %s`.",
                          FIRST_STEPS[kind], history->worker);
}

bool history_require(struct lw_arena *arena, const struct history *history, enum lw_topic_kind kind,
                     struct lw_error *error)
{
    return history->fates[kind] != HISTORY_UNNOTICED ||
           lw_error_set(error, "%s %s", history_loss(arena, history, kind),
                        history_mend(arena, history, kind));
}
