/* Reads and writes the two partitions of the config topic. */
#include "kafka/config_log.h"

#include <sodium.h>

#include "base/checked.h"
#include "base/message.h"
#include "base/topic.h"
#include "kafka/admin.h"
#include "kafka/reader.h"
#include "kafka/writer.h"

#define CLIENT_ID "lootworks-config"

enum {
    CHANGES_PARTITION = 0,
    FILES_PARTITION = 1,
    /* Well under the 1 MB that hosted brokers allow for a record. */
    PART_BYTES = 512 * 1024,
    UPLOAD_ID_BYTES = 12,
    QUICK_CHECK_MS = 1000,
};

static const char *topic_of(struct lw_arena *arena, const struct lw_settings *settings)
{
    return lw_topic_name(arena, settings->prefix, "", LW_TOPIC_CONFIG);
}

const ConfigChange *lw_config_log_last(const struct lw_config_log *log)
{
    return log->count > 0 ? log->changes[log->count - 1] : NULL;
}

/* The first change needs no parent, so the log stays readable if its start is deleted. */
static bool counts(const struct lw_config_log *log, const ConfigChange *change)
{
    const ConfigChange *last = lw_config_log_last(log);
    return change != NULL && change->id[0] != '\0' &&
           lw_text_is_label(change->id, LW_CONFIG_CHANGE_ID_MAX_BYTES) &&
           (last == NULL || lw_text_equal(change->parent_id, last->id));
}

static bool read_changes(struct lw_arena *arena, const struct lw_settings *settings,
                         struct lw_config_log *log, struct lw_error *error)
{
    struct lw_reader_source source = {.topic = topic_of(arena, settings),
                                      .partitions = LW_PARTITIONS_ONE,
                                      .partition = CHANGES_PARTITION};
    struct lw_reader *reader = lw_reader_open(settings, CLIENT_ID, &source, 1, error);
    if (reader == NULL)
        return false;
    struct lw_reader_record record;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD) {
        const ConfigChange *change = LW_UNPACK(arena, ConfigChange, record.value);
        if (counts(log, change))
            LW_APPEND(arena, log->changes, log->count, change);
        log->latest_ms = LW_MAX(log->latest_ms, record.timestamp_ms);
    }
    size_t count;
    log->end_offset = lw_reader_positions(reader, &count)->end_offset;
    lw_reader_close(reader);
    return status != LW_READER_FAILED;
}

/* `offset` goes in as a question for lw_admin_offsets, and comes out as the answer. */
static bool look_up(rd_kafka_t *kafka, const struct lw_settings *settings, int64_t wait_ms,
                    int64_t *offset, struct lw_error *error)
{
    struct lw_arena arena = {0};
    rd_kafka_topic_partition_list_t *list =
        lw_admin_partitions(topic_of(&arena, settings), CHANGES_PARTITION + 1, *offset);
    bool ok = lw_admin_offsets_within(kafka, settings, list, wait_ms, error);
    *offset = list->elems[CHANGES_PARTITION].offset;
    rd_kafka_topic_partition_list_destroy(list);
    lw_arena_deinit(&arena);
    return ok;
}

bool lw_config_log_read(struct lw_arena *arena, rd_kafka_t *kafka,
                        const struct lw_settings *settings, struct lw_config_log *log,
                        struct lw_error *error)
{
    *log = (struct lw_config_log){0};
    struct lw_topic_layout layout;
    if (!lw_admin_layout(kafka, settings, topic_of(arena, settings), &layout, error)) {
        if (lw_text_ends_with(error->text,
                              rd_kafka_err2str(RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED)))
            log->denial = lw_text_copy(arena, error->text);
        return log->denial != NULL;
    }
    if (layout.partitions == 0)
        return true;
    int64_t end = RD_KAFKA_OFFSET_END;
    return look_up(kafka, settings, settings->connect_timeout_ms, &end, error) &&
           (end == 0 || read_changes(arena, settings, log, error));
}

/* A topic that was deleted and filled again may have the same end, but its records are newer. */
bool lw_config_log_is_current(rd_kafka_t *kafka, const struct lw_settings *settings,
                              const struct lw_config_log *log)
{
    struct lw_error ignored;
    int64_t end = RD_KAFKA_OFFSET_END;
    int64_t newer = log->latest_ms + 1;
    return look_up(kafka, settings, QUICK_CHECK_MS, &end, &ignored) && end == log->end_offset &&
           look_up(kafka, settings, QUICK_CHECK_MS, &newer, &ignored) && newer < 0;
}

struct download {
    const char *upload_id; /* That of the first part. */
    uint8_t *data;
    size_t size;
    size_t total;
};

/* Returns whether more parts are needed. */
static bool take_part(struct lw_arena *arena, struct download *download, const ConfigPart *part)
{
    if (download->upload_id == NULL) {
        if (part == NULL || part->total_bytes > LW_SNAPSHOT_MAX_BYTES)
            return false;
        download->upload_id = lw_text_copy(arena, part->upload_id);
        download->total = part->total_bytes;
        download->data = lw_arena_take(arena, download->total);
    }
    if (part == NULL || !lw_text_equal(part->upload_id, download->upload_id))
        return true;
    if (part->data.len == 0 || part->data.len > download->total - download->size)
        return false;
    memcpy(download->data + download->size, part->data.data, part->data.len);
    download->size += part->data.len;
    return download->size < download->total;
}

const struct lw_snapshot *lw_config_log_download(struct lw_arena *arena,
                                                 const struct lw_settings *settings,
                                                 const char *version, int64_t files_offset,
                                                 struct lw_error *error)
{
    struct lw_reader_source source = {.topic = topic_of(arena, settings),
                                      .partitions = LW_PARTITIONS_ONE,
                                      .partition = FILES_PARTITION,
                                      .from = LW_FROM_OFFSET,
                                      .at = files_offset};
    struct lw_reader *reader = lw_reader_open(settings, CLIENT_ID, &source, 1, error);
    if (reader == NULL)
        return NULL;
    struct download download = {0};
    struct lw_arena scratch = {0};
    struct lw_reader_record record;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD &&
           take_part(arena, &download, LW_UNPACK(&scratch, ConfigPart, record.value)))
        lw_arena_reset(&scratch);
    lw_arena_deinit(&scratch);
    lw_reader_close(reader);
    if (status == LW_READER_FAILED)
        return NULL;
    const struct lw_snapshot *snapshot =
        download.size > 0 ? lw_snapshot_open(arena, (struct lw_bytes){download.data, download.size})
                          : NULL;
    if (snapshot != NULL && lw_text_equal(snapshot->version, version))
        return snapshot;
    lw_error_set(error, "%s no longer has the files of config %s. Push them again.", source.topic,
                 version);
    return NULL;
}

static void note_offset(void *context, const struct lw_writer_report *report)
{
    (void)context;
    if (report->tag != NULL)
        *(int64_t *)report->tag = report->offset;
}

static struct lw_writer *open_writer(const struct lw_settings *settings, struct lw_error *error)
{
    return lw_writer_open(
        settings, &(struct lw_writer_options){.client_id = CLIENT_ID, .on_report = note_offset},
        error);
}

/* It waits for each record, so that a large upload over a slow link does not time out. */
static bool write_record(struct lw_writer *writer, const struct lw_settings *settings,
                         struct lw_writer_record record, const void *message,
                         struct lw_error *error)
{
    struct lw_arena arena = {0};
    record.topic = topic_of(&arena, settings);
    record.value = lw_message_pack(&arena, message);
    record.to_partition = true;
    bool ok = lw_writer_send(writer, &record, error) && lw_writer_flush(writer, error);
    lw_arena_deinit(&arena);
    return ok;
}

bool lw_config_log_upload(const struct lw_settings *settings, struct lw_bytes packed,
                          int64_t *files_offset, struct lw_error *error)
{
    struct lw_arena arena = {0};
    uint8_t id[UPLOAD_ID_BYTES];
    randombytes_buf(id, sizeof id);
    ConfigPart *part = LW_NEW(&arena, ConfigPart);
    part->upload_id = lw_text_hex(&arena, (struct lw_bytes){id, sizeof id});
    part->total_bytes = packed.size;
    struct lw_writer *writer = open_writer(settings, error);
    bool ok = writer != NULL;
    for (size_t done = 0; ok && done < packed.size; done += PART_BYTES) {
        part->data = lw_message_field(
            (struct lw_bytes){packed.data + done, LW_MIN(packed.size - done, (size_t)PART_BYTES)});
        struct lw_writer_record record = {.partition = FILES_PARTITION,
                                          .tag = done == 0 ? files_offset : NULL};
        ok = write_record(writer, settings, record, part, error);
    }
    lw_writer_close(writer);
    lw_arena_deinit(&arena);
    return ok;
}

bool lw_config_log_append(const struct lw_settings *settings, const ConfigChange *change,
                          struct lw_error *error)
{
    struct lw_writer *writer = open_writer(settings, error);
    bool ok =
        writer != NULL &&
        write_record(writer, settings, (struct lw_writer_record){.partition = CHANGES_PARTITION},
                     change, error);
    lw_writer_close(writer);
    return ok;
}
