/*
 * The new count is a multiple of the old, so each new partition takes its subjects from one old
 * partition, its parent, and starts as a copy of that one's progress, seasons and pauses.
 *
 *     1  Add the partitions.    Until step 2, workers refuse topics that differ from their rows.
 *     2  Mark every partition.  No worker starts on a marked partition.
 *     3  Move the rows.         A row's copy and its tombstone are in one transaction.
 *     4  Copy the undecided commands of moved subjects, and remove the marks, in one transaction.
 *
 * So a repeat after a crash finds either finished work or the marks, and then does steps 3 and 4
 * again. The result and audit topics keep their partitions, so their readers notice nothing.
 */
#include "operations/backup/grow.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/clock.h"
#include "decision/admin.h"
#include "decision/growth.h"
#include "kafka/reader.h"
#include "kafka/writer.h"
#include "operations/backup/backup.h"
#include "operations/cluster/topic_history.h"
#include "operations/state/scan.h"
#include "runtime/progress.h"

enum {
    TRANSACTION_MAX_BYTES = 16 * 1024 * 1024
};

/* One worker's growth. */
struct growth {
    struct lw_call *call;
    rd_kafka_t *kafka;
    struct lw_writer *writer;
    struct lw_grown *done;
    int32_t count;
    struct history history;
    bool marked;        /* An earlier run has done step 2. */
    Progress *progress; /* For each of the `count` partitions. */
    size_t uncommitted_bytes;
    struct lw_record *held; /* The commands that were sent to the new partitions. */
    size_t held_count;
    struct lw_arena scratch;
};

static bool put(struct growth *growth, enum lw_topic_kind kind, int32_t partition,
                struct lw_bytes key, struct lw_bytes value)
{
    struct lw_writer_record record = {growth->history.topics[kind], key, value,
                                      .to_partition = true, partition};
    growth->uncommitted_bytes += key.size + value.size;
    struct lw_error error;
    return lw_writer_send(growth->writer, &record, &error) ||
           lw_fail_unavailable(growth->call, &error);
}

static bool commit(struct growth *growth)
{
    growth->uncommitted_bytes = 0;
    struct lw_error error;
    return lw_writer_commit(growth->writer, &error) || lw_fail_unavailable(growth->call, &error);
}

/* Writes each partition's progress record, with or without the mark, and commits. */
static bool commit_progress(struct growth *growth, bool marked)
{
    for (int32_t i = 0; i < growth->count; i++) {
        Progress progress = growth->progress[i];
        progress.restoring = marked;
        progress.growing_to = marked ? growth->count : 0;
        progress.partition_count = marked ? growth->done->before : growth->count;
        if (!put(growth, LW_TOPIC_STATE, i, lw_text_bytes(LW_PROGRESS_KEY),
                 lw_progress_pack(&growth->scratch, &progress)))
            return false;
    }
    return commit(growth);
}

/* A partition that was never used starts as a worker would start it. */
static Progress first_progress(struct growth *growth)
{
    Progress progress = *LW_NEW(&growth->scratch, Progress);
    progress.unsealed_until_ms = lw_clock_wall_ms();
    progress.lineage = (uint64_t)progress.unsealed_until_ms << 1 | 1;
    return progress;
}

/* It keeps the parent's times and dice period, and has a command log and a stream of its own. */
static Progress child_progress(Progress parent, int32_t partition)
{
    parent.lineage += (uint64_t)partition << 1;
    parent.input_offset = parent.copied_before_offset = 0;
    parent.commands_born_by_ms = parent.commands_recreated_at_ms = 0;
    parent.stream = parent.position = 0;
    return parent;
}

static void plan_progress(struct growth *growth)
{
    int32_t before = growth->done->before;
    growth->progress = LW_ALLOC(growth->call->arena, Progress, (size_t)growth->count);
    for (int32_t i = 0; i < growth->count; i++) {
        Progress *progress = &growth->progress[i];
        if (i >= before) {
            *progress = child_progress(growth->progress[i % before], i);
            continue;
        }
        const Progress *stored = growth->history.partitions[i].progress;
        *progress = stored != NULL ? *stored : first_progress(growth);
        progress->partition_count = growth->count;
        progress->row_count = 0; /* Rows move, and the next owner counts them again. */
        if (progress->first_partition_count == 0)
            progress->first_partition_count = before;
    }
}

/* Reads what the topics hold now, and refuses what cannot grow to the count. */
static bool survey(struct growth *growth)
{
    struct lw_call *call = growth->call;
    struct history *history = &growth->history;
    const char *worker = growth->done->worker;
    struct lw_topic_layout commands;
    struct lw_error error;
    if (!history_read(call->arena, growth->kafka, call->session->settings, worker, history,
                      &error) ||
        !lw_admin_require(growth->kafka, call->session->settings,
                          history->topics[LW_TOPIC_COMMANDS], &commands, &error))
        return lw_fail_unavailable(call, &error);
    if (!history_require(call->arena, history, LW_TOPIC_STATE, &error) ||
        !history_require(call->arena, history, LW_TOPIC_COMMANDS, &error))
        return lw_fail(call, LW_FAIL_REFUSED, "%s", error.text);

    int32_t before = LW_MIN(commands.partitions, history->partition_count);
    for (int32_t i = 0; i < history->partition_count; i++) {
        const Progress *progress = history->partitions[i].progress;
        if (progress == NULL)
            continue;
        before = LW_MIN(before, progress->partition_count);
        growth->marked |= progress->restoring;
        if (progress->restoring && progress->growing_to == 0)
            return lw_fail(call, LW_FAIL_REFUSED,
                           "The state of %s is only partly restored. Finish that first.", worker);
        if (progress->restoring && progress->growing_to != growth->count)
            return lw_fail(call, LW_FAIL_REFUSED,
                           "An earlier growth of %s was interrupted. First run `lootworks topics "
                           "grow %" PRId32 "` again.",
                           worker, progress->growing_to);
    }
    growth->done->before = before;
    int32_t has = LW_MAX(commands.partitions, history->partition_count);
    if (growth->count < has || growth->count % before != 0)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "The topics of %s can grow only to a multiple of %" PRId32
                       " that is at least %" PRId32 ". For another count, use `lootworks state "
                       "backup` and `lootworks state restore`.",
                       worker, before, has);
    plan_progress(growth);
    return true;
}

typedef bool command_visitor(struct growth *growth, const struct lw_input *input);

/* Visits the undecided commands of partitions `from` to `to - 1`, and gives each one's end. */
static bool read_commands(struct growth *growth, int32_t from, int32_t to, command_visitor *visit,
                          int64_t *ends)
{
    struct lw_call *call = growth->call;
    struct lw_reader_source *sources = NULL;
    size_t count = 0;
    for (int32_t i = from; i < to; i++)
        LW_APPEND(call->arena, sources, count,
                  {growth->history.topics[LW_TOPIC_COMMANDS], LW_PARTITIONS_ONE, i,
                   .from = LW_FROM_OFFSET, .at = growth->progress[i].input_offset});
    struct lw_error error;
    struct lw_reader *reader =
        lw_reader_open(call->session->settings, "lootworks-grow", sources, count, &error);
    if (reader == NULL)
        return lw_fail_unavailable(call, &error);
    const struct lw_worker *worker = lw_session_worker(call->session, growth->done->worker);
    enum lw_reader_status status;
    struct lw_reader_record record;
    while ((status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD) {
        lw_arena_reset(&growth->scratch);
        struct lw_input input = lw_input_read(&growth->scratch, worker, growth->count,
                                              (struct lw_record){.partition = record.partition,
                                                                 .offset = record.offset,
                                                                 .key = record.key,
                                                                 .value = record.value});
        if (!visit(growth, &input))
            break;
    }
    const struct lw_reader_position *positions = lw_reader_positions(reader, &count);
    for (size_t i = 0; ends != NULL && i < count; i++)
        ends[positions[i].partition] = positions[i].end_offset;
    lw_reader_close(reader);
    return status == LW_READER_IDLE ||
           (status == LW_READER_FAILED && lw_fail_unavailable(call, &error));
}

/*
 * A command that was sent to every old partition would never reach the new ones. Game servers send
 * acknowledgements all the time, but each is for one partition, and may be lost without harm.
 */
static bool refuse_broadcast(struct growth *growth, const struct lw_input *input)
{
    return input->dead || input->kind == LW_QUERY ||
           (input->command != NULL && input->command->type == LW_DESCRIPTOR(AcknowledgeRequests)) ||
           lw_topic_named_partition(input->record.key) < 0 ||
           lw_fail(growth->call, LW_FAIL_REFUSED,
                   "The command %s has not reached every partition of %s yet. Start the workers, "
                   "stop them once they are ready, and run this again.",
                   input->name, growth->done->worker);
}

static bool is_needed(const struct growth *growth)
{
    return growth->done->before < growth->count;
}

static bool check(struct growth *growth)
{
    return survey(growth) &&
           (!is_needed(growth) || growth->marked ||
            read_commands(growth, 0, growth->done->before, refuse_broadcast, NULL));
}

/* A worker that starts from now on stops again, because its command topic has changed. */
static bool add_partitions(struct growth *growth)
{
    struct lw_call *call = growth->call;
    const struct lw_settings *settings = call->session->settings;
    const char *const *topics = growth->history.topics;
    struct lw_error error;
    if (!lw_admin_grow(growth->kafka, settings, topics[LW_TOPIC_COMMANDS], growth->count, &error))
        return lw_fail_unavailable(call, &error);
    if (!backup_require_stopped(call, growth->kafka, growth->done->worker) || !survey(growth))
        return false;
    return (lw_admin_grow(growth->kafka, settings, topics[LW_TOPIC_STATE], growth->count, &error) &&
            lw_writer_prepare(growth->writer, topics[LW_TOPIC_COMMANDS], &error) &&
            lw_writer_prepare(growth->writer, topics[LW_TOPIC_STATE], &error)) ||
           lw_fail_unavailable(call, &error);
}

/* A sweep goes on from the same key in parent and child, and each counts only its own work. */
static bool share_row(struct growth *growth, const struct scan_row *row)
{
    struct lw_bytes value = row->stored;
    if (lw_text_equal(row->name, LW_PARTITION_ROW_NAME)) {
        PartitionState state = *row->state;
        state.swept = 0;
        Row copy = *row->row;
        copy.value = lw_message_field(lw_message_pack(row->arena, &state));
        value = lw_message_pack(row->arena, &copy);
    }
    int32_t before = growth->done->before;
    for (int32_t child = row->partition + before; child < growth->count; child += before) {
        const char *key =
            lw_table_key(row->arena, lw_topic_partition_key(row->arena, child), row->name);
        if (!put(growth, LW_TOPIC_STATE, child, lw_text_bytes(key), value))
            return false;
    }
    return true;
}

static int32_t home_of(const struct growth *growth, const char *key)
{
    return lw_topic_partition((struct lw_bytes){(const uint8_t *)key, strcspn(key, "/")},
                              growth->count);
}

/* Most rows that stay need not be sorted. */
static bool may_move(void *context, const char *key)
{
    const struct growth *growth = context;
    return key[0] == '$' ? strchr(key, '/') != NULL : home_of(growth, key) >= growth->done->before;
}

static bool move_row(void *context, const struct scan_row *row)
{
    struct growth *growth = context;
    if (row->partition >= growth->done->before)
        return true;
    if (layout_shared_name(row->key) != NULL)
        return share_row(growth, row);
    int32_t home = home_of(growth, row->key);
    if (home == row->partition)
        return true;
    growth->done->rows++;
    if (lw_progress_due(growth->call))
        lw_progress(growth->call, "Moved %" PRIu64 " rows of %s.", growth->done->rows,
                    growth->done->worker);
    struct lw_bytes key = lw_text_bytes(row->key);
    return put(growth, LW_TOPIC_STATE, home, key, row->stored) &&
           put(growth, LW_TOPIC_STATE, row->partition, key, (struct lw_bytes){0}) &&
           (growth->uncommitted_bytes < TRANSACTION_MAX_BYTES || commit(growth));
}

/* Exactly those that the parent will skip: see lw_growth_forward. */
static bool copy_moved(struct growth *growth, const struct lw_input *input)
{
    const struct lw_record *record = &input->record;
    const Progress *progress = &growth->progress[record->partition];
    if (input->fault != REFUSAL_MISROUTED || !lw_growth_moved(progress, record))
        return true;
    /* An earlier growth has copied this one already, unless its subject stayed then. */
    if (record->offset < progress->copied_before_offset &&
        lw_topic_partition(record->key, growth->done->before) != record->partition)
        return true;
    growth->done->commands++;
    return put(growth, LW_TOPIC_COMMANDS, lw_topic_partition(record->key, growth->count),
               record->key, record->value);
}

static bool hold_command(struct growth *growth, const struct lw_input *input)
{
    struct lw_record record = input->record;
    record.key = lw_arena_copy_bytes(growth->call->arena, record.key);
    record.value = lw_arena_copy_bytes(growth->call->arena, record.value);
    LW_APPEND(growth->call->arena, growth->held, growth->held_count, record);
    return true;
}

/*
 * Senders that know the new count have already written to the new partitions. Their commands are
 * appended again after the older ones, and the originals are skipped. A worker's command that came
 * out of order would be taken for a copy, and dropped.
 */
static bool move_commands(struct growth *growth)
{
    int32_t before = growth->done->before;
    int64_t *ends = LW_ALLOC(growth->call->arena, int64_t, (size_t)growth->count);
    if (!read_commands(growth, before, growth->count, hold_command, ends) ||
        !read_commands(growth, 0, before, copy_moved, ends))
        return false;
    for (size_t i = 0; i < growth->held_count; i++) {
        const struct lw_record *held = &growth->held[i];
        if (!put(growth, LW_TOPIC_COMMANDS, held->partition, held->key, held->value))
            return false;
    }
    for (int32_t i = 0; i < growth->count; i++) {
        Progress *progress = &growth->progress[i];
        *(i < before ? &progress->copied_before_offset : &progress->input_offset) = ends[i];
    }
    return true;
}

static bool grow(struct growth *growth)
{
    struct scan rows = {growth->done->worker, .wants = may_move, .visit = move_row,
                        .context = growth};
    return !is_needed(growth) || (add_partitions(growth) && commit_progress(growth, true) &&
                                  scan_rows(growth->call, &rows) && commit(growth) &&
                                  move_commands(growth) && commit_progress(growth, false));
}

/* It opens before anything is read, so that it ends the transaction of an interrupted run. */
static bool open_writer(struct lw_call *call, struct lw_writer **writer)
{
    const struct lw_settings *settings = call->session->settings;
    struct lw_writer_options options = {
        .client_id = "lootworks-grow",
        .transactional_id = lw_text_format(call->arena, "%s.grow", settings->prefix)};
    struct lw_error error;
    *writer = lw_writer_open(settings, &options, &error);
    return *writer != NULL || lw_fail_unavailable(call, &error);
}

struct lw_grown *lw_grow(struct lw_call *call, struct lw_names workers, int32_t count)
{
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return NULL;
    struct lw_grown *done = LW_ALLOC(call->arena, struct lw_grown, workers.count);
    struct growth *growths = LW_ALLOC(call->arena, struct growth, workers.count);
    struct lw_writer *writer = NULL;
    bool ok =
        call->dry_run || (backup_require_all_stopped(call, kafka) && open_writer(call, &writer));
    for (size_t i = 0; ok && i < workers.count; i++) {
        done[i].worker = workers.items[i];
        growths[i] = (struct growth){call, kafka, writer, &done[i], .count = count};
        ok = call->dry_run ? survey(&growths[i]) : check(&growths[i]);
    }
    for (size_t i = 0; i < workers.count; i++) {
        ok = ok && (call->dry_run || grow(&growths[i]));
        lw_arena_deinit(&growths[i].scratch);
    }
    lw_writer_close(writer);
    rd_kafka_destroy(kafka);
    return ok ? done : NULL;
}
