/* Asks Kafka which audit partitions there are, and where each starts and ends. */
#include "audit/indexer_run.h"
#include "audit/sources.h"
#include "base/topic.h"
#include "game/contracts.h"
#include "kafka/leaders.h"

static bool list_partitions(struct run *run, struct lw_map *all)
{
    const struct lw_settings *settings = run->indexer->settings;
    const char *topic = NULL;
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        struct lw_topic_layout layout;
        topic = lw_topic_name(&run->arena, settings->prefix, lw_contracts[i]->name, LW_TOPIC_AUDIT);
        if (!lw_admin_layout(run->indexer->admin, settings, topic, &layout, run->error))
            return false;
        for (int32_t number = 0; number < layout.partitions; number++) {
            struct partition partition = {lw_contracts[i]->name, topic, number, 0, 0};
            lw_map_put(&run->arena, all, audit_partition_name(&run->arena, topic, number),
                       lw_arena_copy(&run->arena, &partition, sizeof(partition)));
        }
    }
    return all->count > 0 || audit_fail_no_topic(run->error, topic);
}

static bool ask_offsets(struct run *run, int64_t which, bool confirms)
{
    struct indexer *indexer = run->indexer;
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)run->count);
    for (struct partition *at = run->partitions; at < run->partitions + run->count; at++)
        rd_kafka_topic_partition_list_add(list, at->topic, at->number)->offset = which;
    bool found = (confirms ? lw_leaders_offsets
                           : lw_admin_offsets)(indexer->admin, indexer->settings, list, run->error);
    for (size_t i = 0; i < run->count; i++) {
        struct partition *at = &run->partitions[i];
        *(which == RD_KAFKA_OFFSET_END ? &at->end_offset : &at->first_offset) =
            list->elems[i].offset;
    }
    rd_kafka_topic_partition_list_destroy(list);
    return found;
}

/* A sum of the topics' ids, which changes when one is made again. 0 if Kafka does not say. */
static uint64_t sum_topic_ids(struct run *run)
{
    const char **names = NULL;
    size_t count = 0;
    for (size_t i = 0; i < run->count; i++)
        if (run->partitions[i].number == 0)
            LW_APPEND(&run->arena, names, count, run->partitions[i].topic);
    rd_kafka_TopicCollection_t *topics = rd_kafka_TopicCollection_of_topic_names(names, count);
    struct lw_admin_request request;
    struct lw_error ignored;
    lw_admin_begin(&request, run->indexer->admin, run->indexer->settings);
    rd_kafka_DescribeTopics(run->indexer->admin, topics, request.options, request.queue);
    uint64_t sum = 0;
    if (lw_admin_wait(&request, run->indexer->settings, "describe the audit topics", &ignored)) {
        const rd_kafka_TopicDescription_t **described = rd_kafka_DescribeTopics_result_topics(
            rd_kafka_event_DescribeTopics_result(request.answer), &count);
        for (size_t i = 0; i < count; i++)
            sum += (uint64_t)rd_kafka_Uuid_least_significant_bits(
                rd_kafka_TopicDescription_topic_id(described[i]));
    }
    lw_admin_end(&request);
    rd_kafka_TopicCollection_destroy(topics);
    return sum;
}

/* An open reader would go on in a new topic. One that opens checks the last record it indexed. */
static void drop_reader_of_old_topics(struct run *run)
{
    uint64_t sum = sum_topic_ids(run);
    if (sum == 0 || sum != run->indexer->topic_ids)
        indexer_close_reader(run->indexer);
    run->indexer->topic_ids = sum;
}

static bool is_shorter(const struct run *run, struct index_sources sources)
{
    for (size_t i = 0; i < sources.count; i++)
        if (run->partitions[i].end_offset < sources.items[i].next_offset)
            return true;
    return false;
}

enum step indexer_survey(struct run *run, struct index_sources sources)
{
    struct lw_map all = {0};
    run->partitions = NULL;
    run->count = 0;
    if (!list_partitions(run, &all))
        return STEP_FAILED;
    for (size_t i = 0; i < sources.count; i++) {
        const struct index_source *source = &sources.items[i];
        struct lw_map_entry *entry = lw_map_enter(
            &run->arena, &all, audit_partition_name(&run->arena, source->topic, source->partition));
        if (entry->value == NULL)
            return STEP_OTHER_LOG;
        LW_APPEND(&run->arena, run->partitions, run->count, *(struct partition *)entry->value);
        entry->value = NULL;
    }
    for (size_t i = 0; i < all.count; i++)
        if (all.entries[i].value != NULL)
            LW_APPEND(&run->arena, run->partitions, run->count,
                      *(struct partition *)all.entries[i].value);
    if (!ask_offsets(run, RD_KAFKA_OFFSET_BEGINNING, false) ||
        !ask_offsets(run, RD_KAFKA_OFFSET_END, false))
        return STEP_FAILED;
    drop_reader_of_old_topics(run);
    /* A broker that was cut off reports old ends, so only confirmed leaders can void the index. */
    if (is_shorter(run, sources) && !ask_offsets(run, RD_KAFKA_OFFSET_END, true))
        return STEP_FAILED;
    return is_shorter(run, sources) ? STEP_OTHER_LOG : STEP_MORE;
}
