/*
 * A subject's rows go to the partition that its key hashes to under the new count. A partition's
 * own subject, "$p<n>", has two kinds of row. Its counters and receipts stay with that subject.
 * Rows that apply to all players, such as seasons and pauses, are copied to every new partition.
 */
#include "operations/backup/layout.h"

#include <librdkafka/rdkafka.h>

#include "base/checked.h"
#include "decision/admin.h"
#include "decision/receipt.h"
#include "decision/watermark.h"
#include "runtime/progress.h"

static size_t index_of(const char *worker)
{
    size_t index = 0;
    while (!lw_text_equal(lw_contracts[index]->name, worker))
        index++;
    return index;
}

static const char *key_of(struct lw_arena *arena, const BackupEntry *entry)
{
    return lw_arena_copy(arena, entry->key.data, entry->key.len);
}

const char *layout_shared_name(const char *key)
{
    const char *slash = strchr(key, '/');
    if (key[0] != '$' || slash == NULL || slash[1] == '\0' ||
        lw_text_starts_with(slash + 1, LW_RECEIPT_PREFIX))
        return NULL;
    return slash + 1;
}

/* A time that one partition has forgotten must count as too old wherever its players go. */
static void merge_progress(Progress *all, const Progress *one)
{
    all->partition_count = one->partition_count;
    all->has_realms |= one->has_realms;
    all->has_watermarks |= one->has_watermarks;
    all->config_is_pushed |= one->config_is_pushed;
    all->unsealed_until_ms = LW_MAX(all->unsealed_until_ms, one->unsealed_until_ms);
    all->now_ms = LW_MAX(all->now_ms, one->now_ms);
    all->forgotten_request_ms = LW_MAX(all->forgotten_request_ms, one->forgotten_request_ms);
    all->forgotten_click_ms = LW_MAX(all->forgotten_click_ms, one->forgotten_click_ms);
    all->forgotten_grant_ms = LW_MAX(all->forgotten_grant_ms, one->forgotten_grant_ms);
}

static void merge_state(struct layout_worker *worker, PartitionState *state)
{
    if (worker->states++ == 0)
        worker->state = state;
    worker->unsettled |= state->n_seasons != worker->state->n_seasons ||
                         state->paused != worker->state->paused ||
                         state->n_realm_changes != worker->state->n_realm_changes ||
                         state->n_realms != worker->state->n_realms;
    worker->state->sweeping |= state->sweeping;
}

/* A watermark must go wherever the players of its partition go, so every partition gets all. */
static bool merge_watermark(struct lw_arena *arena, struct layout_worker *worker, const char *name,
                            const Row *row)
{
    Row *merged = lw_message_clone(arena, row);
    Watermark *watermark = LW_UNPACK(arena, Watermark, lw_message_bytes(merged->value));
    if (watermark == NULL)
        return false;
    const Row *earlier = lw_map_get(&worker->shared, name);
    if (earlier != NULL) {
        lw_watermark_merge(watermark,
                           LW_UNPACK(arena, Watermark, lw_message_bytes(earlier->value)));
        merged->value = lw_message_field(lw_message_pack(arena, watermark));
        merged->wake_at_ms = LW_MIN(merged->wake_at_ms, earlier->wake_at_ms);
    }
    lw_map_put(arena, &worker->shared, name, merged);
    return true;
}

static bool survey_row(struct layout *layout, struct layout_worker *worker,
                       const BackupEntry *entry, struct lw_arena *scratch)
{
    const char *key = key_of(scratch, entry);
    const Row *row = LW_UNPACK(scratch, Row, lw_message_bytes(entry->value));
    if (row == NULL || row->format == 0 || row->format > LW_ROW_FORMAT)
        return false;
    if (lw_text_equal(key, LW_PROGRESS_KEY)) {
        const Progress *progress = LW_UNPACK(scratch, Progress, lw_message_bytes(row->value));
        if (progress != NULL)
            merge_progress(&worker->progress, progress);
        layout->counts.of[BACKUP_TOPIC_STATE]--;
        return progress != NULL;
    }
    const char *name = layout_shared_name(key);
    if (name != NULL && lw_text_equal(name, LW_PARTITION_ROW_NAME)) {
        PartitionState *state =
            LW_UNPACK(layout->arena, PartitionState, lw_message_bytes(row->value));
        if (state != NULL)
            merge_state(worker, state);
        return state != NULL;
    }
    if (name != NULL && lw_text_starts_with(name, LW_WATERMARK_ROW "/"))
        return merge_watermark(layout->arena, worker, name, row);
    if (name != NULL && lw_text_starts_with(key, "$p0/"))
        lw_map_put(layout->arena, &worker->shared, name, lw_message_clone(layout->arena, row));
    return true;
}

bool layout_survey(struct layout *layout, struct archive *archive)
{
    bool readable = true;
    archive_begin_reading(archive);
    for (const BackupEntry *entry; (entry = archive_next(archive)) != NULL;) {
        layout->counts.of[entry->topic]++;
        if (entry->topic == BACKUP_TOPIC_DEAD_LETTERS || entry->topic == BACKUP_TOPIC_CONFIG)
            continue;
        size_t index = index_of(entry->worker);
        struct layout_worker *worker = &layout->workers[index];
        worker->name = lw_contracts[index]->name;
        worker->present = true;
        worker->audit_starts_late |= entry->audit_starts_late;
        if (entry->topic == BACKUP_TOPIC_STATE)
            readable &= survey_row(layout, worker, entry, &archive->arena);
        if (entry->topic == BACKUP_TOPIC_COMMANDS)
            worker->unsettled |= lw_topic_named_partition(lw_message_bytes(entry->key)) >= 0;
    }
    if (archive->fault == NULL && !readable)
        archive->fault = "has rows of a later release. Restore it with that release.";
    memcpy(&layout->identity, archive->hash, sizeof layout->identity);
    return archive->fault == NULL;
}

bool layout_moves(const struct layout_worker *worker)
{
    return worker->progress.partition_count != 0 &&
           worker->progress.partition_count != worker->partitions;
}

static bool put_row(const struct layout_worker *worker, int32_t partition, const char *key,
                    struct lw_bytes value, layout_sink *sink, void *context)
{
    return sink(context, &(struct layout_record){worker->name, LW_TOPIC_STATE, partition,
                                                 lw_text_bytes(key), value, 0});
}

/* A new lineage makes every worker rebuild what Redis has. */
static bool put_progress(const struct layout *layout, bool restoring, layout_sink *sink,
                         void *context)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const struct layout_worker *worker = &layout->workers[i];
        Progress *progress = LW_NEW(layout->arena, Progress);
        merge_progress(progress, &worker->progress);
        progress->partition_count = worker->partitions;
        progress->lineage = (layout->identity + ((uint64_t)worker->partitions << 1)) | 1;
        progress->restoring = restoring;
        struct lw_bytes value = lw_progress_pack(layout->arena, progress);
        for (int32_t partition = 0; worker->present && partition < worker->partitions; partition++)
            if (!put_row(worker, partition, LW_PROGRESS_KEY, value, sink, context))
                return false;
    }
    return true;
}

bool layout_open(const struct layout *layout, layout_sink *sink, void *context)
{
    return put_progress(layout, true, sink, context);
}

bool layout_close(const struct layout *layout, layout_sink *sink, void *context)
{
    return put_progress(layout, false, sink, context);
}

/* A sweep that had not ended starts again, since its place was in an old partition's order. */
static const Row *state_row(struct lw_arena *arena, const struct layout_worker *worker)
{
    PartitionState state = *worker->state;
    state.swept_to = LW_BORROW("");
    state.swept = 0;
    Row *row = LW_NEW(arena, Row);
    row->format = state.n_realm_changes > 0 ? LW_ROW_FORMAT : LW_ROW_FORMAT_SHARED;
    row->value = lw_message_field(lw_message_pack(arena, &state));
    row->wake_at_ms = state.sweeping ? LW_MAX(worker->progress.now_ms, 1) : 0;
    return row;
}

static bool put_everywhere(struct lw_arena *arena, const struct layout_worker *worker,
                           const char *name, const Row *row, layout_sink *sink, void *context)
{
    struct lw_bytes value = lw_message_pack(arena, row);
    for (int32_t partition = 0; partition < worker->partitions; partition++)
        if (!put_row(worker, partition,
                     lw_table_key(arena, lw_topic_partition_key(arena, partition), name), value,
                     sink, context))
            return false;
    return true;
}

static bool put_shared(struct lw_arena *arena, const struct layout_worker *worker,
                       layout_sink *sink, void *context)
{
    for (size_t i = 0; i < worker->shared.count; i++)
        if (!put_everywhere(arena, worker, worker->shared.entries[i].key,
                            worker->shared.entries[i].value, sink, context))
            return false;
    return worker->state == NULL || put_everywhere(arena, worker, LW_PARTITION_ROW_NAME,
                                                   state_row(arena, worker), sink, context);
}

/* "$p<n>" names a partition only for commands and rows. Its audit events go by their key's hash. */
static int32_t partition_of(BackupTopic topic, struct lw_bytes subject, int32_t count)
{
    if (topic == BACKUP_TOPIC_AUDIT && subject.size > 0)
        return rd_kafka_msg_partitioner_murmur2(NULL, subject.data, subject.size, count, NULL,
                                                NULL);
    return lw_topic_partition(subject, count);
}

static bool put_entry(const struct layout *layout, const BackupEntry *entry,
                      struct lw_arena *scratch, layout_sink *sink, void *context)
{
    bool is_dead = entry->topic == BACKUP_TOPIC_DEAD_LETTERS;
    const struct layout_worker *worker = is_dead ? NULL : &layout->workers[index_of(entry->worker)];
    if (entry->topic == BACKUP_TOPIC_NONE)
        return !layout_moves(worker) || put_shared(layout->arena, worker, sink, context);
    struct lw_bytes routed = lw_message_bytes(entry->key);
    if (entry->topic == BACKUP_TOPIC_STATE) {
        const char *key = key_of(scratch, entry);
        if (lw_text_equal(key, LW_PROGRESS_KEY) ||
            (layout_moves(worker) && layout_shared_name(key) != NULL))
            return true;
        routed.size = strcspn(key, "/");
    }
    int32_t count = is_dead                              ? layout->dead_letter_partitions
                    : entry->topic == BACKUP_TOPIC_AUDIT ? worker->audit_partitions
                                                         : worker->partitions;
    return sink(context,
                &(struct layout_record){entry->worker, archive_topic_kind(entry->topic),
                                        partition_of(entry->topic, routed, count),
                                        lw_message_bytes(entry->key),
                                        lw_message_bytes(entry->value), entry->timestamp_ms});
}

bool layout_fill(const struct layout *layout, struct archive *archive, layout_sink *sink,
                 void *context)
{
    archive_begin_reading(archive);
    for (const BackupEntry *entry; (entry = archive_next(archive)) != NULL;)
        if (entry->topic != BACKUP_TOPIC_CONFIG &&
            !put_entry(layout, entry, &archive->arena, sink, context))
            return false;
    if (archive->fault == NULL &&
        memcmp(&layout->identity, archive->hash, sizeof layout->identity) != 0)
        archive->fault = "changed while it was read.";
    return archive->fault == NULL;
}
