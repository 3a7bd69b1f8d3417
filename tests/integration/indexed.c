/* What the suites on the audit index share. */
#include "tests/integration/indexed.h"

#include "kafka/admin.h"

static const char *const workers[] = {"mailbox", "enchant", "crates", "boss", "fragments"};

static void begin(struct indexed *bed, uint64_t seed)
{
    bed->log = (struct madeup){.seed = seed,
                               .player_count = INDEXED_PLAYERS,
                               .now_ms = lw_clock_wall_ms() - INT64_C(86400000),
                               .step_ms = 10};
    madeup_open(&bed->log, &bed->cluster->settings);
    bed->store = audit_store_open(&bed->cluster->settings);
}

void indexed_open(struct indexed *bed, const char *name, uint64_t seed)
{
    struct cluster *cluster = cluster_open(name);
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        cluster_topics(cluster, workers[i]);
    *bed = (struct indexed){.cluster = cluster, .arena = &cluster->arena, .kept = json_array()};
    begin(bed, seed);
}

void indexed_expire(struct indexed *bed, const char *worker)
{
    const struct lw_settings *settings = &bed->cluster->settings;
    rd_kafka_topic_partition_list_t *ends = rd_kafka_topic_partition_list_new(0);
    for (size_t i = 0; i < LW_COUNT(workers); i++) {
        const char *topic = lw_topic_name(bed->arena, settings->prefix, workers[i], LW_TOPIC_AUDIT);
        for (int32_t n = 0; n < CLUSTER_AUDIT_PARTITIONS; n++)
            if (worker == NULL || lw_text_equal(worker, workers[i]))
                rd_kafka_topic_partition_list_add(ends, topic, n)->offset = RD_KAFKA_OFFSET_END;
    }
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(settings, "tests", &error);
    /* A topic that was just made refuses this until its leader is ready. */
    EVENTUALLY(lw_admin_delete_records(admin, settings, ends, &error));
    rd_kafka_topic_partition_list_destroy(ends);
    rd_kafka_destroy(admin);
}

void indexed_restart(struct indexed *bed, uint64_t seed)
{
    audit_store_close(bed->store);
    madeup_close(&bed->log);
    run_expect(RUN(bed->cluster, "rm", "-rf", "--", bed->cluster->settings.audit_index), 0);
    indexed_expire(bed, NULL);
    begin(bed, seed);
}

void indexed_close(struct indexed *bed)
{
    json_decref(bed->kept);
    audit_store_close(bed->store);
    madeup_close(&bed->log);
    cluster_close(bed->cluster);
}

json_t *indexed_view(struct indexed *bed, json_t *view, const struct lw_error *error)
{
    if (view == NULL)
        harness_fail("%s", error->text);
    json_array_append_new(bed->kept, view);
    return view;
}

static void erase_subject(struct madeup *log, const char *worker, const char *subject)
{
    AuditEvent *event = madeup_event(log, worker, subject, "erase_subject");
    event->outcome = LW_BORROW("erased");
    madeup_write(log, event);
}

void indexed_erase(struct indexed *bed, size_t player)
{
    struct madeup *log = &bed->log;
    const char *name = lw_text_format(bed->arena, "name:player%zu", player);
    erase_subject(log, "crates", log->players[player]);
    erase_subject(log, "mailbox", log->players[player]);
    AuditEvent *forget = madeup_event(log, "mailbox", name, "forget_name");
    madeup_fact(log, forget, "player", log->players[player]);
    madeup_write(log, forget);
    erase_subject(log, "mailbox", name);
    madeup_play(log, 0);
}
