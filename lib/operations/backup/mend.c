/*
 * Fills a state topic that was made again from the worker's copy in Redis. Redis can be behind, so
 * each partition's copy must stand at the offset that the consumer group has for it.
 */
#include "kafka/census.h"
#include "kafka/writer.h"
#include "operations/backup/backup.h"
#include "operations/cluster/topic_history.h"
#include "redis/store.h"
#include "runtime/progress.h"

struct mend {
    struct lw_call *call;
    struct history history;
    struct lw_store *store;
    struct lw_writer *writer;
    Progress **copies; /* By partition. NULL where there is nothing to write. */
    int32_t partition;
    uint64_t rows;
    struct lw_error error;
};

/* A new lineage makes workers rebuild Redis. It is not random, so a repeat recognises its work. */
static uint64_t mended_lineage(uint64_t lineage)
{
    return lineage + 2;
}

static bool plan_partition(struct mend *mend, int32_t partition, int64_t committed, bool force)
{
    const char *topic = mend->history.topics[LW_TOPIC_STATE];
    const Progress *held = mend->history.partitions[partition].progress;
    struct lw_mark mark;
    struct lw_bytes stored;
    const char *key = LW_PROGRESS_KEY;
    if (mend->store->read(mend->store, mend->call->arena, partition, &key, 1, &stored, &mark,
                          &mend->error) != LW_IO_OK)
        return false;
    Progress *copy = lw_progress_unpack(mend->call->arena, stored);
    if (held != NULL && (copy == NULL || held->lineage != mended_lineage(copy->lineage)))
        return lw_error_set(&mend->error, "%s has rows of its own, so there is nothing to mend.",
                            topic);
    bool never_used = mark.whole && mark.lineage == 0 && committed < 0;
    if (never_used)
        return true;
    if (!mark.whole || copy == NULL)
        return lw_error_set(&mend->error,
                            "Redis has no whole copy of partition %d of %s. Restore a backup with "
                            "`lootworks state restore`.",
                            partition, topic);
    if (copy->partition_count != mend->history.partition_count)
        return lw_error_set(&mend->error, "%s had %d partitions. Make it again with as many.",
                            topic, copy->partition_count);
    if (copy->input_offset != committed && !force)
        return lw_error_set(&mend->error,
                            "Redis's copy of partition %d of %s %s. With --force, the commands "
                            "since that copy are decided again. Some may pay or charge twice, and "
                            "some may be lost. `lootworks state restore` and `state reconcile` "
                            "avoid that.",
                            partition, topic,
                            committed < 0 ? "may be behind, and Kafka no longer has the group's "
                                            "offsets, which would tell"
                                          : "is not at the group's offset");
    copy->lineage = mended_lineage(copy->lineage);
    mend->copies[partition] = copy;
    return true;
}

static bool plan(struct mend *mend, rd_kafka_t *kafka, const char *worker, bool force)
{
    struct lw_call *call = mend->call;
    if (!history_read(call->arena, kafka, call->session->settings, worker, &mend->history,
                      &mend->error))
        return false;
    int32_t count = mend->history.partition_count;
    const int64_t *committed =
        lw_census_offsets(call->arena, call->session->settings, worker, count, &mend->error);
    const char *cluster_id =
        lw_admin_cluster_id(call->arena, call->session->settings, &mend->error);
    if (committed == NULL || cluster_id == NULL)
        return false;
    mend->store = lw_store_open(call->session->settings, worker, cluster_id);
    mend->copies = LW_ALLOC(call->arena, Progress *, (size_t)count);
    bool any = false;
    for (int32_t i = 0; i < count; i++) {
        if (!plan_partition(mend, i, committed[i], force))
            return false;
        any |= mend->copies[i] != NULL;
    }
    return any || lw_error_set(&mend->error,
                               "Redis has no rows of %s. Restore a backup with `lootworks state "
                               "restore`.",
                               worker);
}

static bool put(struct mend *mend, struct lw_bytes key, struct lw_bytes value)
{
    struct lw_writer_record record = {mend->history.topics[LW_TOPIC_STATE], key, value,
                                      .to_partition = true, mend->partition};
    return mend->writer == NULL || lw_writer_send(mend->writer, &record, &mend->error);
}

static bool put_row(void *context, struct lw_bytes key, struct lw_bytes value)
{
    struct mend *mend = context;
    mend->rows++;
    return put(mend, key, value);
}

static bool put_progress(struct mend *mend, bool restoring)
{
    Progress *progress = mend->copies[mend->partition];
    progress->restoring = restoring;
    return put(mend, lw_text_bytes(LW_PROGRESS_KEY), lw_progress_pack(mend->call->arena, progress));
}

static bool open_partition(struct mend *mend)
{
    return put_progress(mend, true);
}

static bool fill_partition(struct mend *mend)
{
    return lw_store_each_row(mend->store, mend->partition, put_row, mend, &mend->error);
}

static bool close_partition(struct mend *mend)
{
    return put_progress(mend, false);
}

static bool for_each_copy(struct mend *mend, bool (*step)(struct mend *))
{
    for (mend->partition = 0; mend->partition < mend->history.partition_count; mend->partition++)
        if (mend->copies[mend->partition] != NULL && !step(mend))
            return false;
    return mend->writer == NULL || lw_writer_flush(mend->writer, &mend->error);
}

static bool mend_with(struct lw_call *call, rd_kafka_t *kafka, const char *worker, bool force,
                      struct lw_mended *mended)
{
    struct mend mend = {.call = call};
    bool ok = plan(&mend, kafka, worker, force);
    if (ok && !call->dry_run) {
        mend.writer =
            lw_writer_open(call->session->settings,
                           &(struct lw_writer_options){.client_id = "lootworks-mend"}, &mend.error);
        ok = mend.writer != NULL;
    }
    ok = ok && for_each_copy(&mend, open_partition) && for_each_copy(&mend, fill_partition) &&
         for_each_copy(&mend, close_partition);
    lw_writer_close(mend.writer);
    lw_store_close(mend.store);
    *mended = (struct lw_mended){mend.history.topics[LW_TOPIC_STATE], mend.rows};
    return ok || lw_fail(call, LW_FAIL_REFUSED, "%s", mend.error.text);
}

bool lw_mend_state(struct lw_call *call, const char *worker, bool force, struct lw_mended *mended)
{
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return false;
    bool ok = backup_require_stopped(call, kafka, worker) &&
              mend_with(call, kafka, worker, force, mended);
    rd_kafka_destroy(kafka);
    return ok;
}
