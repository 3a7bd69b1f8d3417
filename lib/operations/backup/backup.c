/*
 * Audit events and dead letters that were read before the capture began all belong in the backup.
 * For later ones, the rows and offsets at the cut (see cut.h) decide whether they do.
 */
#include "operations/backup/backup.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/clock.h"
#include "decision/record.h"
#include "kafka/census.h"
#include "operations/backup/capture.h"
#include "operations/backup/config.h"
#include "operations/cluster/topic_history.h"
#include "operations/state/scan.h"
#include "proto/audit.h"
#include "runtime/progress.h"

enum {
    SESSION_GRACE_MS = 2000,
    LOOK_EVERY_MS = 200,
};

struct backup {
    struct lw_call *call;
    struct lw_names workers;
    struct archive *archive;
    struct archive_counts counts;
    struct lw_arena scratch;
    struct capture capture;
    struct sorter *waiting;   /* Entries that are written later. */
    int64_t *latest_ms;       /* For each command partition. */
    struct lw_map *sequences; /* For each worker, by the subjects of its later events. */
    size_t worker;            /* Whose rows are being written. */
};

/* A static member that stops alone stays in its group, so this waits for its session to end. */
bool backup_require_stopped(struct lw_call *call, rd_kafka_t *kafka, const char *worker)
{
    struct lw_census group;
    struct lw_error error;
    const struct lw_settings *settings = call->session->settings;
    int64_t deadline_ms = lw_clock_monotonic_ms() + settings->session_timeout_ms + SESSION_GRACE_MS;
    for (;; lw_clock_sleep_ms(LOOK_EVERY_MS)) {
        if (!lw_census_take(call->arena, kafka, settings, worker, &group, &error))
            return lw_fail_unavailable(call, &error);
        if (group.member_count != 1 || !group.members[0].is_static ||
            lw_clock_left_ms(deadline_ms) == 0)
            break;
    }
    return group.member_count == 0 ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "The %s worker is running, as %s. Stop every worker first. One that was killed "
                   "counts until its session ends.",
                   worker, group.members[0].instance);
}

bool backup_require_all_stopped(struct lw_call *call, rd_kafka_t *kafka)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        if (!backup_require_stopped(call, kafka, lw_contracts[i]->name))
            return false;
    return true;
}

static BackupEntry *new_entry(struct backup *backup, BackupTopic topic, const char *worker,
                              const struct lw_reader_record *record)
{
    lw_arena_reset(&backup->scratch);
    BackupEntry *entry = LW_NEW(&backup->scratch, BackupEntry);
    entry->topic = topic;
    entry->worker = LW_BORROW(worker);
    entry->key = lw_message_field(record->key);
    entry->value = lw_message_field(record->value);
    entry->timestamp_ms = record->timestamp_ms;
    return entry;
}

static bool add(struct backup *backup, const BackupEntry *entry)
{
    archive_write(backup->archive, entry);
    backup->counts.of[entry->topic]++;
    if (lw_progress_due(backup->call))
        lw_progress(backup->call, "So far: %s.",
                    archive_counts_text(backup->call->arena, &backup->counts));
    return true;
}

static size_t number_of(const struct backup *backup, const char *worker)
{
    size_t i = 0;
    while (i < backup->workers.count && !lw_text_equal(backup->workers.items[i], worker))
        i++;
    return i;
}

/* Whether a subject's head, at the cut, had counted this event. */
static bool is_counted(struct backup *backup, const BackupEntry *entry)
{
    const AuditEvent *event =
        LW_UNPACK(&backup->scratch, AuditEvent, lw_message_bytes(entry->value));
    const uint64_t *sequence =
        lw_map_get(&backup->sequences[number_of(backup, entry->worker)], event->subject);
    return event->sequence <= *sequence;
}

/* Writes the entries that wait, less the audit events from after the cut. */
static bool add_waiting(struct backup *backup)
{
    sorter_rewind(backup->waiting);
    for (struct sorted sorted; sorter_next(backup->waiting, &sorted);) {
        lw_arena_reset(&backup->scratch);
        const BackupEntry *entry = LW_UNPACK(&backup->scratch, BackupEntry, sorted.value);
        LW_ASSERT(entry != NULL);
        if (entry->topic != BACKUP_TOPIC_AUDIT || is_counted(backup, entry))
            add(backup, entry);
    }
    const char *failure = sorter_failure(backup->waiting);
    return failure == NULL || lw_fail(backup->call, LW_FAIL_UNAVAILABLE, "%s", failure);
}

static bool take_event(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct backup *backup = context;
    return add(backup,
               new_entry(backup, BACKUP_TOPIC_AUDIT, backup->workers.items[worker], record));
}

static bool take_later_event(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct backup *backup = context;
    const BackupEntry *entry =
        new_entry(backup, BACKUP_TOPIC_AUDIT, backup->workers.items[worker], record);
    const AuditEvent *event = LW_UNPACK(&backup->scratch, AuditEvent, record->value);
    if (event == NULL)
        return true;
    struct lw_arena *arena = backup->call->arena;
    struct lw_map_entry *known = lw_map_enter(arena, &backup->sequences[worker], event->subject);
    if (known->value == NULL)
        known->value = LW_ALLOC(arena, uint64_t, 1);
    sorter_add(backup->waiting, "", lw_message_pack(&backup->scratch, entry));
    return true;
}

static bool take_dead_letter(void *context, size_t topic, const struct lw_reader_record *record)
{
    (void)topic;
    struct backup *backup = context;
    const BackupEntry *entry = new_entry(backup, BACKUP_TOPIC_DEAD_LETTERS, "", record);
    const DeadLetter *letter = LW_UNPACK(&backup->scratch, DeadLetter, record->value);
    size_t worker = letter != NULL ? number_of(backup, letter->worker) : SIZE_MAX;
    bool is_later =
        worker < backup->capture.worker_count &&
        letter->offset >= capture_input_offset(&backup->capture, worker, letter->partition);
    return is_later || add(backup, entry);
}

static bool is_tick(const struct lw_reader_record *record)
{
    return record->value.size == 0 && record->key.size == strlen(LW_TICK_KEY) &&
           memcmp(record->key.data, LW_TICK_KEY, record->key.size) == 0;
}

/* By time, because partitions that were added in place leave one player's commands in two. */
static bool take_command(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct backup *backup = context;
    const BackupEntry *entry =
        new_entry(backup, BACKUP_TOPIC_COMMANDS, backup->workers.items[worker], record);
    /* A broker's clock may have gone back, and a partition's order must not. */
    int64_t *latest_ms = &backup->latest_ms[record->source];
    *latest_ms = LW_MAX(*latest_ms, record->timestamp_ms);
    if (!is_tick(record) && capture_has_command(&backup->capture, &backup->scratch, worker, record))
        sorter_add(backup->waiting, lw_text_format(&backup->scratch, "%020" PRId64, *latest_ms),
                   lw_message_pack(&backup->scratch, entry));
    return true;
}

static bool add_row(void *context, const struct scan_row *row)
{
    struct backup *backup = context;
    const char *worker = backup->workers.items[backup->worker];
    add(backup, new_entry(backup, BACKUP_TOPIC_STATE, worker,
                          &(struct lw_reader_record){.key = lw_text_bytes(row->key),
                                                     .value = row->stored}));
    uint64_t *sequence =
        row->name[0] == '\0' ? lw_map_get(&backup->sequences[backup->worker], row->subject) : NULL;
    const Head *head = sequence != NULL ? scan_head(row) : NULL;
    if (head != NULL)
        *sequence = head->sequence;
    if (!lw_text_equal(row->key, LW_PROGRESS_KEY))
        return true;
    backup->counts.of[BACKUP_TOPIC_STATE]--;
    const Progress *progress = lw_progress_unpack(row->arena, row->stored);
    return (progress != NULL && !progress->restoring) ||
           lw_fail(backup->call, LW_FAIL_REFUSED,
                   "Partition %" PRId32 " of the state of %s is damaged or partly restored.",
                   row->partition, worker);
}

static bool add_rows(struct backup *backup)
{
    for (backup->worker = 0; backup->worker < backup->workers.count; backup->worker++) {
        struct scan scan = {
            .worker = backup->workers.items[backup->worker], .visit = add_row, .context = backup};
        if (!scan_sorted(backup->call, &scan, backup->capture.workers[backup->worker].rows))
            return false;
    }
    return true;
}

/* A backup of a new state topic would be empty, and one of a new command topic would skip some. */
static bool require_own_topics(struct backup *backup)
{
    struct lw_call *call = backup->call;
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return false;
    struct history history;
    struct lw_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < backup->workers.count; i++)
        ok = history_read(call->arena, kafka, call->session->settings, backup->workers.items[i],
                          &history, &error) &&
             history_require(call->arena, &history, LW_TOPIC_STATE, &error) &&
             history_require(call->arena, &history, LW_TOPIC_COMMANDS, &error);
    rd_kafka_destroy(kafka);
    return ok || lw_fail_unavailable(call, &error);
}

static bool add_all(struct backup *backup, bool with_audit)
{
    struct lw_call *call = backup->call;
    const char *dead_topic =
        lw_topic_name(call->arena, call->session->settings->prefix, "", LW_TOPIC_DEAD_LETTERS);
    struct cursor dead = cursor_on(call, (struct lw_names){&dead_topic, 1}, LW_FROM_START);
    struct cursor audit =
        cursor_on(call, capture_topics(call, backup->workers, LW_TOPIC_AUDIT), LW_FROM_START);
    backup->sequences = LW_ALLOC(call->arena, struct lw_map, backup->workers.count);
    archive_begin_writing(backup->archive);
    if ((with_audit && !cursor_read(call, &audit, take_event, backup)) ||
        !cursor_read(call, &dead, take_dead_letter, backup) ||
        !capture_take(call, backup->workers, &backup->capture))
        return false;
    backup->latest_ms = LW_ALLOC(call->arena, int64_t, backup->capture.commands.count);
    if ((with_audit && !cursor_read(call, &audit, take_later_event, backup)) ||
        !cursor_read(call, &dead, take_dead_letter, backup) ||
        !cursor_read(call, &backup->capture.commands, take_command, backup) || !add_rows(backup) ||
        !add_waiting(backup) || !backup_config(call, backup->archive))
        return false;
    for (size_t i = 0; i < backup->workers.count; i++) {
        BackupEntry *entry = new_entry(backup, BACKUP_TOPIC_NONE, backup->workers.items[i],
                                       &(struct lw_reader_record){0});
        entry->audit_starts_late = audit.lost_start[i] || !with_audit;
        add(backup, entry);
    }
    archive_end_writing(backup->archive);
    return true;
}

bool lw_backup(struct lw_call *call, FILE *out, bool with_audit, struct archive_counts *counts)
{
    struct archive archive = {.file = out};
    struct backup backup = {
        .call = call, .archive = &archive, .waiting = sorter_open(SORTER_MEMORY_BYTES)};
    bool ok = lw_workers_present(call, &backup.workers) && require_own_topics(&backup) &&
              add_all(&backup, with_audit);
    *counts = backup.counts;
    capture_close(&backup.capture);
    sorter_close(backup.waiting);
    archive_deinit(&archive);
    lw_arena_deinit(&backup.scratch);
    return ok;
}
