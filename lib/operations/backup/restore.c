/*
 * A restore writes only if each partition's existing records are a prefix of what it would write.
 * So it never mixes with another cluster's records, and it resumes an interrupted run.
 */
#include <errno.h>
#include <inttypes.h>

#include "base/map.h"
#include "base/words.h"
#include "kafka/reader.h"
#include "kafka/topic_rules.h"
#include "kafka/writer.h"
#include "operations/backup/backup.h"
#include "operations/backup/config.h"
#include "operations/backup/layout.h"
#include "operations/workers.h"

struct target_partition {
    uint64_t held; /* Records that were there before. */
    uint64_t held_digest;
    uint64_t laid; /* Records of the layout, so far in this pass. */
    uint64_t laid_digest;
};

struct target {
    const char *name;
    int32_t count;
    struct target_partition *partitions;
    struct lw_reader_position first; /* Of partition 0. */
};

struct restore {
    struct lw_call *call;
    rd_kafka_t *kafka;
    struct archive *archive;
    struct layout layout;
    struct lw_map targets;    /* By topic. */
    struct lw_writer *writer; /* NULL while the topics are only compared. */
    struct lw_arena scratch;
    uint64_t written;
};

static uint64_t digest(uint64_t before, struct lw_bytes key, struct lw_bytes value)
{
    uint64_t parts[] = {before, lw_map_hash(key), lw_map_hash(value)};
    return lw_map_hash((struct lw_bytes){(const uint8_t *)parts, sizeof parts});
}

static const char *topic_name(struct restore *restore, const char *worker, enum lw_topic_kind kind)
{
    lw_arena_reset(&restore->scratch);
    return lw_topic_name(&restore->scratch, restore->call->session->settings->prefix, worker, kind);
}

static bool read_held(struct restore *restore, struct target *target, struct lw_error *error)
{
    struct lw_reader *reader =
        lw_reader_open(restore->call->session->settings, "lootworks-restore",
                       &(struct lw_reader_source){.topic = target->name}, 1, error);
    if (reader == NULL)
        return false;
    enum lw_reader_status status;
    struct lw_reader_record record;
    while ((status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD) {
        bool is_filler = record.offset == 0 && record.key.data == NULL && record.value.data == NULL;
        if (is_filler || record.partition >= target->count)
            continue;
        struct target_partition *partition = &target->partitions[record.partition];
        partition->held++;
        partition->held_digest = digest(partition->held_digest, record.key, record.value);
    }
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(reader, &count);
    for (size_t i = 0; i < count; i++)
        if (positions[i].partition == 0)
            target->first = positions[i];
    lw_reader_close(reader);
    return status != LW_READER_FAILED;
}

/* A topic that is missing will be made with `*count` partitions. One that exists sets it. */
static bool add_target(struct restore *restore, const char *worker, enum lw_topic_kind kind,
                       int32_t *count)
{
    struct lw_call *call = restore->call;
    struct target *target = LW_ALLOC(call->arena, struct target, 1);
    target->name = lw_topic_name(call->arena, call->session->settings->prefix, worker, kind);
    struct lw_topic_layout layout;
    struct lw_error error;
    if (!lw_admin_layout(restore->kafka, call->session->settings, target->name, &layout, &error))
        return lw_fail_unavailable(call, &error);
    target->count = *count = layout.partitions > 0 ? layout.partitions : *count;
    target->partitions = LW_ALLOC(call->arena, struct target_partition, (size_t)target->count);
    lw_map_put(call->arena, &restore->targets, target->name, target);
    return layout.partitions == 0 || read_held(restore, target, &error) ||
           lw_fail_unavailable(call, &error);
}

static bool add_worker(struct restore *restore, struct layout_worker *worker)
{
    const struct lw_settings *settings = restore->call->session->settings;
    worker->partitions = lw_topic_rules_partitions(settings, LW_TOPIC_STATE);
    worker->audit_partitions = lw_topic_rules_partitions(settings, LW_TOPIC_AUDIT);
    if (!add_target(restore, worker->name, LW_TOPIC_STATE, &worker->partitions))
        return false;
    int32_t command_partitions = worker->partitions;
    if (!add_target(restore, worker->name, LW_TOPIC_COMMANDS, &command_partitions) ||
        !add_target(restore, worker->name, LW_TOPIC_AUDIT, &worker->audit_partitions))
        return false;
    if (command_partitions != worker->partitions)
        return lw_fail(restore->call, LW_FAIL_REFUSED,
                       "The command and state topics of %s differ in their partition counts.",
                       worker->name);
    bool some_lack_it =
        worker->states > 0 && worker->states != (size_t)worker->progress.partition_count;
    if (layout_moves(worker) && (worker->unsettled || some_lack_it))
        return lw_fail(restore->call, LW_FAIL_REFUSED,
                       "At the backup, a season or a pause had not reached every partition of %s. "
                       "Restore it with %" PRId32 " partitions, let the workers run, and back up "
                       "again.",
                       worker->name, worker->progress.partition_count);
    return true;
}

static bool add_targets(struct restore *restore)
{
    struct layout *layout = &restore->layout;
    restore->targets = (struct lw_map){0};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (layout->workers[i].present && !add_worker(restore, &layout->workers[i]))
            return false;
    layout->dead_letter_partitions =
        lw_topic_rules_partitions(restore->call->session->settings, LW_TOPIC_DEAD_LETTERS);
    return add_target(restore, "", LW_TOPIC_DEAD_LETTERS, &layout->dead_letter_partitions);
}

static bool take(void *context, const struct layout_record *record)
{
    struct restore *restore = context;
    struct target *target =
        lw_map_get(&restore->targets, topic_name(restore, record->worker, record->kind));
    struct target_partition *partition = &target->partitions[record->partition];
    if (partition->laid++ < partition->held) {
        partition->laid_digest = digest(partition->laid_digest, record->key, record->value);
        return true;
    }
    if (restore->writer == NULL)
        return true;
    struct lw_writer_record out = {target->name,         record->key,       record->value,
                                   .to_partition = true, record->partition, record->timestamp_ms};
    struct lw_error error;
    if (!lw_writer_send(restore->writer, &out, &error))
        return lw_fail_unavailable(restore->call, &error);
    restore->written++;
    if (lw_progress_due(restore->call))
        lw_progress(restore->call, "Wrote %s.",
                    words_count(&restore->scratch, restore->written, "record"));
    return true;
}

static bool flush(struct restore *restore)
{
    struct lw_error error;
    return restore->writer == NULL || lw_writer_flush(restore->writer, &error) ||
           lw_fail_unavailable(restore->call, &error);
}

static bool add_config(struct restore *restore)
{
    return restore->layout.counts.of[BACKUP_TOPIC_CONFIG] == 0 ||
           restore_config(restore->call, restore->archive);
}

/* A worker that waited for its topics may have started on them before they were marked. */
static bool lay_out(struct restore *restore)
{
    const struct layout *layout = &restore->layout;
    return layout_open(layout, take, restore) && flush(restore) &&
           (restore->writer == NULL ||
            (backup_require_all_stopped(restore->call, restore->kafka) && add_config(restore))) &&
           layout_fill(layout, restore->archive, take, restore) && flush(restore) &&
           layout_close(layout, take, restore) && flush(restore);
}

static bool compare(struct restore *restore)
{
    if (!add_targets(restore) || !lay_out(restore))
        return false;
    for (size_t i = 0; i < restore->targets.count; i++) {
        const struct target *target = restore->targets.entries[i].value;
        for (int32_t j = 0; j < target->count; j++) {
            struct target_partition *partition = &target->partitions[j];
            if (partition->laid < partition->held ||
                partition->laid_digest != partition->held_digest)
                return lw_fail(restore->call, LW_FAIL_REFUSED,
                               "%s holds records that are not from this backup. Restore under "
                               "another --prefix, or delete this prefix's topics first.",
                               target->name);
            partition->laid = 0;
        }
    }
    return true;
}

static bool delete_first_record(struct restore *restore, const char *topic, struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *below = lw_admin_partitions(topic, 1, 1);
    bool ok =
        lw_admin_delete_records(restore->kafka, restore->call->session->settings, below, error);
    rd_kafka_topic_partition_list_destroy(below);
    return ok;
}

/* Readers tell that a log has lost its start by its first offset, so a filler takes offset 0. */
static bool mark_late_start(struct restore *restore, const char *worker)
{
    const struct target *target =
        lw_map_get(&restore->targets, topic_name(restore, worker, LW_TOPIC_AUDIT));
    struct lw_writer_record filler = {.topic = target->name, .to_partition = true};
    struct lw_error error;
    bool ok = target->first.end_offset > 0 || (lw_writer_send(restore->writer, &filler, &error) &&
                                               lw_writer_flush(restore->writer, &error));
    return (ok && (target->first.first_offset > 0 ||
                   delete_first_record(restore, target->name, &error))) ||
           lw_fail_unavailable(restore->call, &error);
}

static bool create_topics(struct restore *restore)
{
    struct lw_call *call = restore->call;
    struct lw_names names = {0};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (restore->layout.workers[i].present)
            LW_APPEND(call->arena, names.items, names.count, lw_contracts[i]->name);
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_create(call->arena, call->session->settings, names.items, names.count, &topics,
                          &error))
        return lw_fail_unavailable(call, &error);
    return topics.worst->health <= LW_TOPIC_RISKY ||
           lw_fail(call, LW_FAIL_REFUSED, "%s: %s", topics.worst->name, topics.worst->problem);
}

static bool write_all(struct restore *restore)
{
    struct lw_error error;
    restore->writer =
        lw_writer_open(restore->call->session->settings,
                       &(struct lw_writer_options){.client_id = "lootworks-restore"}, &error);
    if (restore->writer == NULL)
        return lw_fail_unavailable(restore->call, &error);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (restore->layout.workers[i].audit_starts_late &&
            !mark_late_start(restore, lw_contracts[i]->name))
            return false;
    return lay_out(restore);
}

static bool restore_from(struct lw_call *call, struct archive *archive,
                         struct lw_restored *restored)
{
    struct restore restore = {.call = call,
                              .kafka = lw_call_kafka(call),
                              .archive = archive,
                              .layout.arena = call->arena};
    if (restore.kafka == NULL)
        return false;
    bool ok = layout_survey(&restore.layout, archive) &&
              backup_require_all_stopped(call, restore.kafka) &&
              (call->dry_run || create_topics(&restore)) && compare(&restore) &&
              (call->dry_run || write_all(&restore));
    *restored = (struct lw_restored){restore.layout, restore.written};
    lw_writer_close(restore.writer);
    rd_kafka_destroy(restore.kafka);
    lw_arena_deinit(&restore.scratch);
    return ok;
}

bool lw_restore(struct lw_call *call, const char *path, struct lw_restored *restored)
{
    struct archive archive = {.file = fopen(path, "re")};
    if (archive.file == NULL)
        return lw_fail(call, LW_FAIL_NOT_FOUND, "Cannot read %s: %s.", path, strerror(errno));
    bool ok = restore_from(call, &archive, restored);
    if (!ok && archive.fault != NULL)
        lw_fail(call, LW_FAIL_REFUSED, "%s %s", path, archive.fault);
    archive_deinit(&archive);
    (void)fclose(archive.file);
    return ok;
}
