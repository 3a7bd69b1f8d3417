/*
 * The state topics are read in rounds, each to the ends that they have by then:
 *
 *     1  all that there is, which may take long
 *     2  what came meanwhile
 *     3  a little more. The cut is no earlier than this round's end,
 *     4  and no later than this one's. Its rows are held back until the cut is chosen.
 *     5  rounds 3 and 4 again, and past the sending of every command that was looked at
 *
 * Compaction removes a row only for a later one. What it removed in rounds 1 and 2 was therefore
 * replaced before the end of round 3. If it had reached rounds 3 or 4, it would also have removed
 * the last progress record of round 2, which round 5 looks for.
 */
#include "operations/backup/capture.h"

#include <inttypes.h>

#include "decision/growth.h"
#include "operations/link.h"
#include "operations/state/scan.h"
#include "runtime/progress.h"

enum {
    ATTEMPTS_MAX = 5,
    MEMORY_BYTES = SORTER_MEMORY_BYTES / 4, /* For each worker's sorter. */
};

/* Goes before the key and the value of a row that is held back. */
struct held {
    size_t worker;
    int32_t partition;
    int64_t offset;
    size_t key_size;
};

/* What the rounds have seen of one partition. */
struct seen {
    struct cut_step latest;
    int64_t sorted_to; /* The offset of the last record that is among the worker's rows. */
    int64_t witness;   /* The last progress record of round 2, until round 5 finds it. */
};

struct reading {
    struct capture *capture;
    struct lw_call *call;
    struct lw_arena scratch;
    struct cursor state;
    struct seen *seen;
    struct sorter *held;
    bool saw_unsealed;
    uint64_t count;
};

struct lw_names capture_topics(struct lw_call *call, struct lw_names workers,
                               enum lw_topic_kind kind)
{
    struct lw_names topics = {0};
    for (size_t i = 0; i < workers.count; i++)
        LW_APPEND(
            call->arena, topics.items, topics.count,
            lw_topic_name(call->arena, call->session->settings->prefix, workers.items[i], kind));
    return topics;
}

static size_t place_of(const struct capture *capture, size_t worker, int32_t partition)
{
    LW_ASSERT(partition < capture->workers[worker].partition_count);
    return capture->workers[worker].first + (size_t)partition;
}

static size_t place_of_source(const struct capture *capture, const struct cursor *cursor, size_t i)
{
    return place_of(capture, cursor->topics[i], cursor->sources[i].partition);
}

/* Returns false, and leaves `step` alone, for any record but a progress record. */
static bool read_step(struct reading *reading, size_t worker, const struct lw_reader_record *record,
                      struct cut_step *step)
{
    lw_arena_reset(&reading->scratch);
    if (record->key.size != strlen(LW_PROGRESS_KEY) ||
        memcmp(record->key.data, LW_PROGRESS_KEY, record->key.size) != 0)
        return false;
    const Progress *progress = lw_progress_unpack(&reading->scratch, record->value);
    if (progress == NULL)
        return false;
    *step = (struct cut_step){record->offset, progress->input_offset, progress->stream,
                              progress->position};
    if (progress->first_partition_count > 0)
        reading->capture->workers[worker].first_partition_count = progress->first_partition_count;
    return true;
}

static void sort_row(struct reading *reading, size_t worker, const struct lw_reader_record *record)
{
    struct capture *capture = reading->capture;
    scan_sort(capture->workers[worker].rows, &reading->scratch, record);
    reading->seen[place_of(capture, worker, record->partition)].sorted_to = record->offset;
}

static bool take_row(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct reading *reading = context;
    read_step(reading, worker, record,
              &reading->seen[place_of(reading->capture, worker, record->partition)].latest);
    sort_row(reading, worker, record);
    reading->count++;
    if (lw_progress_due(reading->call))
        lw_progress(reading->call, "Read %" PRIu64 " state records.", reading->count);
    return true;
}

static void add_step(struct reading *reading, size_t place, struct cut_step step)
{
    struct cut_partition *partition = &reading->capture->cut.partitions[place];
    if (partition->step_count == 0 ||
        step.offset > partition->steps[partition->step_count - 1].offset)
        LW_APPEND(reading->call->arena, partition->steps, partition->step_count, step);
}

static bool hold_row(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct reading *reading = context;
    size_t place = place_of(reading->capture, worker, record->partition);
    if (read_step(reading, worker, record, &reading->seen[place].latest))
        add_step(reading, place, reading->seen[place].latest);
    struct held held = {worker, record->partition, record->offset, record->key.size};
    size_t size = sizeof held + record->key.size + record->value.size;
    uint8_t *bytes = LW_ALLOC(&reading->scratch, uint8_t, size);
    uint8_t *end = mempcpy(bytes, &held, sizeof held);
    if (record->key.size > 0)
        end = mempcpy(end, record->key.data, record->key.size);
    if (record->value.size > 0)
        memcpy(end, record->value.data, record->value.size);
    sorter_add(reading->held, "", (struct lw_bytes){bytes, size});
    return true;
}

/* Passes on the rows that were held back: those up to the cut, or all before another attempt. */
static bool release_rows(struct reading *reading, bool all)
{
    const struct capture *capture = reading->capture;
    sorter_rewind(reading->held);
    for (struct sorted next; sorter_next(reading->held, &next);) {
        struct held held;
        memcpy(&held, next.value.data, sizeof held);
        const struct cut_partition *partition =
            &capture->cut.partitions[place_of(capture, held.worker, held.partition)];
        if (!all && held.offset > partition->steps[partition->chosen].offset)
            continue;
        const uint8_t *key = next.value.data + sizeof held;
        lw_arena_reset(&reading->scratch);
        sort_row(
            reading, held.worker,
            &(struct lw_reader_record){
                .partition = held.partition,
                .offset = held.offset,
                .key = {key, held.key_size},
                .value = {key + held.key_size, next.value.size - sizeof held - held.key_size}});
    }
    const char *failure = sorter_failure(reading->held);
    return failure == NULL || lw_fail(reading->call, LW_FAIL_UNAVAILABLE, "%s", failure);
}

static bool take_late_step(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct reading *reading = context;
    size_t place = place_of(reading->capture, worker, record->partition);
    struct cut_step step;
    if (read_step(reading, worker, record, &step))
        add_step(reading, place, step);
    if (record->offset == reading->seen[place].witness)
        reading->seen[place].witness = -1;
    return true;
}

/* NULL unless a worker sent the command. */
static const Header *worker_header(const struct capture *capture, struct lw_arena *scratch,
                                   size_t worker, struct lw_bytes value)
{
    const void *command =
        lw_message_unpack(scratch, capture->workers[worker].worker->contract->command, value);
    const Header *header = command != NULL ? lw_command_header(command) : NULL;
    return header != NULL && header->origin[0] != '\0' ? header : NULL;
}

static bool take_arrival(void *context, size_t worker, const struct lw_reader_record *record)
{
    struct reading *reading = context;
    struct cut_partition *partition =
        &reading->capture->cut.partitions[place_of(reading->capture, worker, record->partition)];
    lw_arena_reset(&reading->scratch);
    const Header *header =
        worker_header(reading->capture, &reading->scratch, worker, record->value);
    if (header == NULL)
        return true;
    reading->saw_unsealed |= header->stream == 0;
    if (record->offset < partition->steps[partition->chosen].input_offset)
        LW_APPEND(reading->call->arena, partition->arrivals, partition->arrival_count,
                  {record->offset, header->stream, header->position});
    return true;
}

static void note_ends(const struct capture *capture, const struct cursor *cursor, int64_t *ends)
{
    for (size_t i = 0; i < cursor->count; i++)
        ends[place_of_source(capture, cursor, i)] = cursor->sources[i].at;
}

static void move_to_inputs(struct capture *capture, bool of_chosen)
{
    for (size_t i = 0; i < capture->commands.count; i++) {
        const struct cut_partition *partition =
            &capture->cut.partitions[place_of_source(capture, &capture->commands, i)];
        capture->commands.sources[i].at =
            partition->steps[of_chosen ? partition->chosen : 0].input_offset;
    }
}

/* Rounds 3 to 5. */
static bool read_around_cut(struct reading *reading)
{
    struct capture *capture = reading->capture;
    struct lw_call *call = reading->call;
    struct cursor again = cursor_copy(call, &reading->state);
    for (size_t i = 0; i < again.count; i++) {
        struct seen *seen = &reading->seen[place_of_source(capture, &again, i)];
        seen->witness = seen->latest.offset;
        again.sources[i].at = seen->witness >= 0 ? seen->witness : again.sources[i].at;
    }
    if (!cursor_read(call, &capture->commands, NULL, NULL) ||
        !cursor_read(call, &reading->state, take_row, reading))
        return false;
    note_ends(capture, &capture->commands, capture->early_ends);
    for (size_t i = 0; i < capture->cut.count; i++) {
        capture->cut.partitions[i] = (struct cut_partition){0};
        add_step(reading, i, reading->seen[i].latest);
    }
    if (!cursor_read(call, &reading->state, hold_row, reading))
        return false;
    for (size_t i = 0; i < capture->cut.count; i++)
        capture->cut.partitions[i].chosen = capture->cut.partitions[i].step_count - 1;
    move_to_inputs(capture, false);
    if (!cursor_read(call, &capture->commands, take_arrival, reading))
        return false;
    note_ends(capture, &capture->commands, capture->late_ends);
    return cursor_read(call, &again, take_late_step, reading);
}

static bool is_sound(const struct reading *reading)
{
    const struct cut *cut = &reading->capture->cut;
    for (size_t i = 0; i < cut->count; i++) {
        const struct cut_partition *partition = &cut->partitions[i];
        /* Release 0.1.0 does not number its commands, so its cut holds only while nothing moves. */
        if (reading->seen[i].witness >= 0 ||
            reading->seen[i].sorted_to > partition->steps[partition->chosen].offset ||
            (reading->saw_unsealed && partition->step_count > 1))
            return false;
    }
    return true;
}

static bool find_cut(struct reading *reading)
{
    for (int attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        sorter_close(reading->held);
        reading->held = sorter_open(MEMORY_BYTES);
        if (!cursor_read(reading->call, &reading->state, take_row, reading) ||
            !read_around_cut(reading))
            return false;
        bool found = cut_choose(&reading->capture->cut) && is_sound(reading);
        if (!release_rows(reading, !found))
            return false;
        if (found) {
            move_to_inputs(reading->capture, true);
            return true;
        }
    }
    return lw_fail(
        reading->call, LW_FAIL_REFUSED, "%s",
        reading->saw_unsealed
            ? "Workers of release 0.1.0 are running. Finish the upgrade, or stop every worker."
            : "Kafka kept compacting the newest rows while they were read. Run it again.");
}

/* The two topics of a worker differ in their partition counts while partitions are being added. */
static void count_partitions(struct capture *capture, const struct cursor *cursor)
{
    for (size_t i = 0; i < cursor->count; i++) {
        int32_t *count = &capture->workers[cursor->topics[i]].partition_count;
        *count = cursor->sources[i].partition < *count ? *count : cursor->sources[i].partition + 1;
    }
}

static bool lay_out(struct reading *reading, struct lw_names workers)
{
    struct capture *capture = reading->capture;
    struct lw_call *call = reading->call;
    capture->commands =
        cursor_on(call, capture_topics(call, workers, LW_TOPIC_COMMANDS), LW_FROM_END);
    reading->state = cursor_on(call, capture_topics(call, workers, LW_TOPIC_STATE), LW_FROM_END);
    if (!cursor_read(call, &capture->commands, NULL, NULL) ||
        !cursor_read(call, &reading->state, NULL, NULL))
        return false;
    count_partitions(capture, &capture->commands);
    count_partitions(capture, &reading->state);
    for (size_t i = 0; i < reading->state.count; i++)
        reading->state.sources[i].from = LW_FROM_START;
    size_t count = 0;
    for (size_t i = 0; i < capture->worker_count; i++) {
        capture->workers[i].first = count;
        count += (size_t)capture->workers[i].partition_count;
    }
    capture->cut = (struct cut){call->arena, LW_ALLOC(call->arena, struct cut_partition, count),
                                .count = count};
    capture->early_ends = LW_ALLOC(call->arena, int64_t, count);
    capture->late_ends = LW_ALLOC(call->arena, int64_t, count);
    reading->seen = LW_ALLOC(call->arena, struct seen, count);
    for (size_t i = 0; i < count; i++)
        reading->seen[i] = (struct seen){.latest.offset = -1, .sorted_to = -1, .witness = -1};
    return true;
}

bool capture_take(struct lw_call *call, struct lw_names workers, struct capture *capture)
{
    *capture = (struct capture){call, LW_ALLOC(call->arena, struct capture_worker, workers.count),
                                .worker_count = workers.count};
    for (size_t i = 0; i < workers.count; i++)
        capture->workers[i] =
            (struct capture_worker){.worker = lw_session_worker(call->session, workers.items[i]),
                                    .rows = sorter_open(MEMORY_BYTES)};
    struct reading reading = {.capture = capture, .call = call, .held = sorter_open(MEMORY_BYTES)};
    bool ok = lay_out(&reading, workers) && cursor_read(call, &reading.state, take_row, &reading) &&
              find_cut(&reading);
    sorter_close(reading.held);
    lw_arena_deinit(&reading.scratch);
    return ok;
}

void capture_close(struct capture *capture)
{
    for (size_t i = 0; i < capture->worker_count; i++)
        sorter_close(capture->workers[i].rows);
}

int64_t capture_input_offset(const struct capture *capture, size_t worker, int32_t partition)
{
    if (partition < 0 || partition >= capture->workers[worker].partition_count)
        return 0;
    const struct cut_partition *at = &capture->cut.partitions[place_of(capture, worker, partition)];
    return at->steps[at->chosen].input_offset;
}

/* A server's later command may answer a result that the cut does not have. */
bool capture_has_command(const struct capture *capture, struct lw_arena *scratch, size_t worker,
                         const struct lw_reader_record *record)
{
    /* After a growth, a moved subject's command counts once it is in the new partition. */
    Progress counts = {.partition_count = capture->workers[worker].partition_count,
                       .first_partition_count = capture->workers[worker].first_partition_count};
    if (lw_growth_moved(&counts,
                        &(struct lw_record){.partition = record->partition, .key = record->key}))
        return false;
    size_t place = place_of(capture, worker, record->partition);
    const Header *header = worker_header(capture, scratch, worker, record->value);
    if (header == NULL)
        return record->offset < capture->early_ends[place];
    return record->offset < capture->late_ends[place] &&
           !cut_excludes(&capture->cut, header->stream, header->position);
}
