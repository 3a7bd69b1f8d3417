/*
 * Workers send each other commands, so their topics agree only while none of them commits. A backup
 * checks that none did, and keeps the commands that were on their way.
 */
#include "operations/backup/backup.h"

#include <inttypes.h>

#include "base/checked.h"
#include "decision/record.h"
#include "kafka/census.h"
#include "kafka/leaders.h"
#include "kafka/reader.h"
#include "operations/cluster/topic_history.h"
#include "operations/state/scan.h"
#include "operations/state/sorter.h"
#include "operations/workers.h"
#include "runtime/progress.h"

struct backup {
    struct lw_call *call;
    rd_kafka_t *kafka;
    struct archive *archive;
    struct archive_counts counts;
    struct lw_arena scratch;
    const char *worker;
    struct lw_reader_source *undecided; /* For each of its command partitions. */
    int32_t partitions;
};

bool backup_require_stopped(struct lw_call *call, rd_kafka_t *kafka, const char *worker)
{
    struct lw_census group;
    struct lw_error error;
    if (!lw_census_take(call->arena, kafka, call->session->settings, worker, &group, &error))
        return lw_fail_unavailable(call, &error);
    return group.member_count == 0 ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "The %s worker is running, as %s. Stop every worker first. One that was killed "
                   "counts until its session ends.",
                   worker, group.members[0].instance);
}

static const char *topic_of(struct backup *backup, enum lw_topic_kind kind)
{
    return lw_topic_name(backup->call->arena, backup->call->session->settings->prefix,
                         backup->worker, kind);
}

/* The sum of the partitions' first or end offsets. It also sets `partitions`. */
static bool sum_offsets(struct backup *backup, enum lw_topic_kind kind, int64_t which, int64_t *sum)
{
    const char *topic = topic_of(backup, kind);
    struct lw_topic_layout layout;
    struct lw_error error;
    if (!lw_admin_require(backup->kafka, backup->call->session->settings, topic, &layout, &error))
        return lw_fail_unavailable(backup->call, &error);
    backup->partitions = layout.partitions;
    rd_kafka_topic_partition_list_t *list = lw_admin_partitions(topic, layout.partitions, which);
    bool ok = lw_leaders_offsets(backup->kafka, backup->call->session->settings, list, &error);
    for (int i = 0; ok && i < list->cnt; i++)
        *sum += list->elems[i].offset;
    rd_kafka_topic_partition_list_destroy(list);
    return ok || lw_fail_unavailable(backup->call, &error);
}

/* Every transaction ends in a state topic, so this grows with each. */
static bool count_commits(struct backup *backup, struct lw_names workers, int64_t *count)
{
    for (size_t i = 0; i < workers.count; i++) {
        backup->worker = workers.items[i];
        if (!backup_require_stopped(backup->call, backup->kafka, backup->worker) ||
            !sum_offsets(backup, LW_TOPIC_STATE, RD_KAFKA_OFFSET_END, count))
            return false;
    }
    return true;
}

static BackupEntry *new_entry(struct backup *backup, BackupTopic topic, struct lw_bytes key,
                              struct lw_bytes value)
{
    lw_arena_reset(&backup->scratch);
    BackupEntry *entry = LW_NEW(&backup->scratch, BackupEntry);
    entry->topic = topic;
    entry->worker = LW_BORROW(backup->worker);
    entry->key = lw_message_field(key);
    entry->value = lw_message_field(value);
    return entry;
}

static void add(struct backup *backup, const BackupEntry *entry)
{
    archive_write(backup->archive, entry);
    backup->counts.of[entry->topic]++;
    if (lw_progress_due(backup->call))
        lw_progress(backup->call, "So far: %s.",
                    archive_counts_text(backup->call->arena, &backup->counts));
}

static bool add_row(void *context, const struct scan_row *row)
{
    struct backup *backup = context;
    add(backup, new_entry(backup, BACKUP_TOPIC_STATE, lw_text_bytes(row->key), row->stored));
    if (!lw_text_equal(row->key, LW_PROGRESS_KEY))
        return true;
    backup->counts.of[BACKUP_TOPIC_STATE]--;
    const Progress *progress = LW_UNPACK(row->arena, Progress, lw_message_bytes(row->row->value));
    if (progress == NULL || progress->restoring || row->partition >= backup->partitions)
        return lw_fail(backup->call, LW_FAIL_REFUSED,
                       "Partition %" PRId32 " of %s is damaged or partly restored.", row->partition,
                       topic_of(backup, LW_TOPIC_STATE));
    backup->undecided[row->partition].from = LW_FROM_OFFSET;
    backup->undecided[row->partition].at = progress->input_offset;
    return true;
}

static bool is_tick(const struct lw_reader_record *record)
{
    return record->value.size == 0 && record->key.size == strlen(LW_TICK_KEY) &&
           memcmp(record->key.data, LW_TICK_KEY, record->key.size) == 0;
}

/* With a sorter, the entries go there, under their time. */
static bool add_records(struct backup *backup, BackupTopic topic,
                        const struct lw_reader_source *sources, size_t count, struct sorter *sorter)
{
    struct lw_error error;
    struct lw_reader *reader =
        lw_reader_open(backup->call->session->settings, "lootworks-backup", sources, count, &error);
    enum lw_reader_status status = LW_READER_FAILED;
    int64_t *latest_ms = LW_ALLOC(backup->call->arena, int64_t, count);
    struct lw_reader_record record;
    while (reader != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD) {
        BackupEntry *entry = new_entry(backup, topic, record.key, record.value);
        entry->timestamp_ms = record.timestamp_ms;
        /* A broker's clock may have gone back, and a partition's order must not. */
        latest_ms[record.source] = LW_MAX(latest_ms[record.source], record.timestamp_ms);
        if (sorter == NULL)
            add(backup, entry);
        else if (!is_tick(&record))
            sorter_add(sorter,
                       lw_text_format(&backup->scratch, "%020" PRId64, latest_ms[record.source]),
                       lw_message_pack(&backup->scratch, entry));
    }
    lw_reader_close(reader);
    return status != LW_READER_FAILED || lw_fail_unavailable(backup->call, &error);
}

/* By time, because partitions that were added in place leave one player's commands in two. */
static bool add_commands(struct backup *backup)
{
    struct sorter *sorter = sorter_open(SORTER_MEMORY_BYTES);
    bool ok = add_records(backup, BACKUP_TOPIC_COMMANDS, backup->undecided,
                          (size_t)backup->partitions, sorter);
    sorter_rewind(sorter);
    for (struct sorted sorted; ok && sorter_next(sorter, &sorted);) {
        lw_arena_reset(&backup->scratch);
        const BackupEntry *entry = LW_UNPACK(&backup->scratch, BackupEntry, sorted.value);
        LW_ASSERT(entry != NULL);
        add(backup, entry);
    }
    if (ok && sorter_failure(sorter) != NULL)
        ok = lw_fail(backup->call, LW_FAIL_UNAVAILABLE, "%s", sorter_failure(sorter));
    sorter_close(sorter);
    return ok;
}

static bool add_topic(struct backup *backup, BackupTopic topic)
{
    struct lw_reader_source all = {.topic = topic_of(backup, archive_topic_kind(topic))};
    return add_records(backup, topic, &all, 1, NULL);
}

/* A backup of a new state topic would be empty, and one of a new command topic would skip some. */
static bool require_own_topics(struct backup *backup)
{
    struct lw_call *call = backup->call;
    struct history history;
    struct lw_error error;
    return (history_read(call->arena, backup->kafka, call->session->settings, backup->worker,
                         &history, &error) &&
            history_require(call->arena, &history, LW_TOPIC_STATE, &error) &&
            history_require(call->arena, &history, LW_TOPIC_COMMANDS, &error)) ||
           lw_fail_unavailable(call, &error);
}

/* The audit log's start is looked at last, since retention goes on while it is read. */
static bool add_worker(struct backup *backup, bool with_audit)
{
    int64_t unused = 0, expired = 0;
    if (!require_own_topics(backup) ||
        !sum_offsets(backup, LW_TOPIC_COMMANDS, RD_KAFKA_OFFSET_END, &unused))
        return false;
    backup->undecided =
        LW_ALLOC(backup->call->arena, struct lw_reader_source, (size_t)backup->partitions);
    for (int32_t i = 0; i < backup->partitions; i++)
        backup->undecided[i] = (struct lw_reader_source){
            .topic = topic_of(backup, LW_TOPIC_COMMANDS), LW_PARTITIONS_ONE, .partition = i};
    struct scan scan = {.worker = backup->worker, .visit = add_row, .context = backup};
    if (!scan_rows(backup->call, &scan) || !add_commands(backup) ||
        (with_audit && !add_topic(backup, BACKUP_TOPIC_AUDIT)) ||
        !sum_offsets(backup, LW_TOPIC_AUDIT, RD_KAFKA_OFFSET_BEGINNING, &expired))
        return false;
    BackupEntry *entry =
        new_entry(backup, BACKUP_TOPIC_NONE, (struct lw_bytes){0}, (struct lw_bytes){0});
    entry->audit_starts_late = expired > 0 || !with_audit;
    add(backup, entry);
    return true;
}

static bool add_all(struct backup *backup, bool with_audit)
{
    struct lw_names workers;
    int64_t before = 0, after = 0;
    if (!lw_workers_present(backup->call, &workers) || !count_commits(backup, workers, &before))
        return false;
    archive_begin_writing(backup->archive);
    for (size_t i = 0; i < workers.count; i++) {
        backup->worker = workers.items[i];
        if (!add_worker(backup, with_audit))
            return false;
    }
    backup->worker = "";
    if (!add_topic(backup, BACKUP_TOPIC_DEAD_LETTERS) || !count_commits(backup, workers, &after))
        return false;
    if (after != before)
        return lw_fail(backup->call, LW_FAIL_REFUSED,
                       "A worker's transaction ended during the backup, so its "
                       "parts may disagree. Run it again.");
    archive_end_writing(backup->archive);
    return true;
}

bool lw_backup(struct lw_call *call, FILE *out, bool with_audit, struct archive_counts *counts)
{
    struct archive archive = {.file = out};
    struct backup backup = {.call = call, .kafka = lw_call_kafka(call), .archive = &archive};
    if (backup.kafka == NULL)
        return false;
    bool ok = add_all(&backup, with_audit);
    *counts = backup.counts;
    rd_kafka_destroy(backup.kafka);
    archive_deinit(&archive);
    lw_arena_deinit(&backup.scratch);
    return ok;
}
