/*
 * Other processes may write the same file between any two of our transactions. So each one loads
 * the checkpoints afresh, and passes over the records that are indexed already.
 *
 * Offsets mean nothing in another log, such as a topic that was made again. So the reader starts at
 * each partition's last indexed record, and nothing is added or answered until it has seen that
 * very record. If it finds another, the file is emptied and rebuilt.
 */
#include "audit/indexer.h"

#include <stdlib.h>
#include <sys/statvfs.h>

#include "audit/sources.h"
#include "base/clock.h"
#include "base/topic.h"
#include "base/words.h"
#include "game/contracts.h"
#include "kafka/leaders.h"
#include "kafka/reader.h"

#define DISK_RESERVE_BYTES (UINT64_C(1) << 30)

enum {
    BATCH_MAX_EVENTS = 200000,
    BATCH_MAX_BYTES = 128 * 1024 * 1024,
    /* A reader further behind the checkpoint than this is opened again, rather than read on. */
    SKIP_MAX_RECORDS = 20000,
    /* Opening a reader confirms the leaders and the log, which is trusted only this long. */
    READER_MAX_AGE_MS = 30000,
    READER_MAX_IDLE_MS = 5000,
    /* A dead producer's transaction hides all after it until the broker's next sweep. */
    ABORT_SWEEP_MS = 10000,
    POLL_MS = 1,
    BUSY_SLEEP_MS = 2,
    /* Queries wait behind a refresh, so a long export must not hold one up. */
    SCRUB_WAIT_MS = 250,
    TRIES_MAX = 3,
};

enum step {
    STEP_LEVEL,
    STEP_MORE,
    STEP_OTHER_LOG,
    STEP_READER_FAILED,
    STEP_FAILED,
    STEP_NO_KAFKA,
};

/* One run. The partitions are in the order of the sources' ids, which never changes. */
struct run {
    struct indexer *indexer;
    const struct audit_listener *listener;
    struct lw_error *error;
    struct lw_arena arena;
    struct lw_arena scratch;
    struct partition {
        const char *worker;
        const char *topic;
        int32_t number;
        int64_t first_offset;
        int64_t end_offset;
    } * partitions;
    size_t count;
    uint64_t added;
};

static int on_busy(void *context, int tries)
{
    struct indexer *indexer = context;
    if (tries == 0)
        indexer->busy_until_ms =
            lw_clock_monotonic_ms() +
            (indexer->is_scrubbing ? SCRUB_WAIT_MS : indexer->settings->connect_timeout_ms);
    lw_clock_sleep_ms(BUSY_SLEEP_MS);
    return !*indexer->interrupted && lw_clock_left_ms(indexer->busy_until_ms) > 0;
}

static void close_reader(struct indexer *indexer)
{
    lw_reader_close(indexer->reader);
    indexer->reader = NULL;
    free(indexer->places);
    indexer->places = NULL;
}

static void disconnect(struct indexer *indexer)
{
    close_reader(indexer);
    if (indexer->admin != NULL)
        rd_kafka_destroy(indexer->admin);
    indexer->admin = NULL;
}

void indexer_deinit(struct indexer *indexer)
{
    disconnect(indexer);
    sql_close(&indexer->index.sql);
    lw_arena_deinit(&indexer->arena);
    indexer->path = NULL;
}

enum indexer_result indexer_locate(struct indexer *indexer, struct lw_error *error)
{
    if (indexer->admin != NULL)
        return INDEXER_LEVEL;
    indexer_deinit(indexer);
    const struct lw_settings *settings = indexer->settings;
    indexer->admin = lw_admin_open(settings, AUDIT_CLIENT_ID, error);
    /* The cluster's id comes with any metadata. */
    const char *topic = lw_topic_name(&indexer->arena, settings->prefix, "mailbox", LW_TOPIC_AUDIT);
    struct lw_topic_layout layout;
    if (indexer->admin == NULL)
        return INDEXER_NO_KAFKA;
    int64_t deadline_ms = lw_clock_monotonic_ms() + settings->connect_timeout_ms;
    if (!lw_admin_layout(indexer->admin, settings, topic, &layout, error)) {
        disconnect(indexer);
        /* A refusal comes at once, and a scan of other workers' topics may still be allowed. */
        return lw_clock_left_ms(deadline_ms) > settings->connect_timeout_ms / 2 ? INDEXER_UNUSABLE
                                                                                : INDEXER_NO_KAFKA;
    }
    char *id = rd_kafka_clusterid(indexer->admin, (int)settings->connect_timeout_ms);
    indexer->path =
        index_path(&indexer->arena, settings, id != NULL ? id : settings->brokers, error);
    rd_kafka_mem_free(indexer->admin, id);
    if (indexer->path == NULL) {
        disconnect(indexer);
        return INDEXER_UNUSABLE;
    }
    index_remove_unused(indexer->path);
    return INDEXER_LEVEL;
}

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

static bool is_shorter(const struct run *run, struct index_sources sources)
{
    for (size_t i = 0; i < sources.count; i++)
        if (run->partitions[i].end_offset < sources.items[i].next_offset)
            return true;
    return false;
}

/* The sources must be loaded first: another process may index past the ends that this finds. */
static enum step survey(struct run *run, struct index_sources sources)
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
    /* A broker that was cut off reports old ends, so only confirmed leaders can void the index. */
    if (is_shorter(run, sources) && !ask_offsets(run, RD_KAFKA_OFFSET_END, true))
        return STEP_FAILED;
    return is_shorter(run, sources) ? STEP_OTHER_LOG : STEP_MORE;
}

/* A source for each partition. False if another process has found other partitions than we did. */
static bool load_sources(struct run *run, struct index_sources *sources)
{
    *sources = index_sources_load(&run->indexer->index, &run->arena);
    for (size_t i = 0; i < run->count; i++) {
        const struct partition *at = &run->partitions[i];
        if (i == sources->count)
            LW_APPEND(&run->arena, sources->items, sources->count,
                      {.id = (int64_t)i,
                       .topic = at->topic,
                       .partition = at->number,
                       .next_offset = -1,
                       .last_offset = -1});
        if (!lw_text_equal(sources->items[i].topic, at->topic) ||
            sources->items[i].partition != at->number)
            return false;
    }
    return sources->count == run->count;
}

static bool reader_fits(const struct indexer *indexer, struct index_sources sources)
{
    if (indexer->reader == NULL || indexer->place_count != sources.count ||
        memcmp(indexer->reader_salt, indexer->index.salt, INDEX_SALT_BYTES) != 0)
        return false;
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(indexer->reader, &count);
    for (size_t i = 0; i < count; i++)
        if (indexer->places[i].offset > sources.items[i].last_offset ||
            positions[i].next_offset + SKIP_MAX_RECORDS < sources.items[i].last_offset)
            return false;
    return true;
}

static bool open_reader(struct run *run, struct index_sources sources)
{
    struct indexer *indexer = run->indexer;
    close_reader(indexer);
    indexer->places = lw_calloc(run->count, sizeof(*indexer->places));
    indexer->place_count = run->count;
    struct lw_reader_source *plan = LW_ALLOC(&run->arena, struct lw_reader_source, run->count);
    for (size_t i = 0; i < run->count; i++) {
        const struct partition *at = &run->partitions[i];
        int64_t last = sources.items[i].last_offset;
        indexer->places[i].offset = -1;
        plan[i] = (struct lw_reader_source){
            .topic = at->topic,
            .partitions = LW_PARTITIONS_ONE,
            .partition = at->number,
            .from = last >= at->first_offset ? LW_FROM_OFFSET : LW_FROM_START,
            .at = last,
        };
    }
    indexer->reader =
        lw_reader_open(indexer->settings, AUDIT_CLIENT_ID, plan, run->count, run->error);
    if (indexer->reader == NULL)
        return false;
    memcpy(indexer->reader_salt, indexer->index.salt, INDEX_SALT_BYTES);
    indexer->reader_opened_ms = lw_clock_monotonic_ms();
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(indexer->reader, &count);
    for (size_t i = 0; i < count; i++) {
        struct partition *at = &run->partitions[i];
        at->first_offset = LW_MAX(at->first_offset, positions[i].first_offset);
        at->end_offset = LW_MAX(at->end_offset, positions[i].end_offset);
    }
    return true;
}

/* Whether the reader has seen the source's last record, or that is beyond checking. */
static bool is_confirmed(const struct index_source *source, const struct indexer_place *place)
{
    return source->last_offset < source->first_offset ||
           (place->offset == source->last_offset && place->checksum == source->last_checksum);
}

static enum step judge(const struct run *run, struct index_sources sources)
{
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(run->indexer->reader, &count);
    enum step step = STEP_LEVEL;
    for (size_t i = 0; i < count; i++) {
        bool confirmed = is_confirmed(&sources.items[i], &run->indexer->places[i]);
        if (!confirmed && positions[i].next_offset > sources.items[i].last_offset)
            return STEP_OTHER_LOG;
        if (!confirmed || LW_MAX(positions[i].next_offset, sources.items[i].next_offset) <
                              run->partitions[i].end_offset)
            step = STEP_MORE;
    }
    return step;
}

/* False if the record shows that this is another log. */
static bool take(struct run *run, struct index_batch *batch, struct index_source *source,
                 const struct lw_reader_record *record)
{
    struct index *index = &run->indexer->index;
    struct indexer_place *place = &run->indexer->places[record->source];
    bool is_new = record->offset > source->last_offset;
    if (is_new && !is_confirmed(source, place))
        return false;
    *place = (struct indexer_place){record->offset,
                                    index_checksum(index, record->offset, record->value)};
    if (!is_new)
        return true;
    source->last_offset = place->offset;
    source->last_checksum = place->checksum;
    lw_arena_reset(&run->scratch);
    const char *fault = NULL;
    const AuditEvent *event =
        audit_record_decode(&run->scratch, run->partitions[record->source].worker, record, &fault);
    if (event != NULL)
        index_batch_add(batch, &run->scratch, source, event, record->value);
    else
        SQL_RUN(&index->sql, "INSERT INTO rejects VALUES (?, ?, ?, ?)", SQL_INT(source->id),
                SQL_INT(record->offset), SQL_INT(record->timestamp_ms), SQL_TEXT(fault));
    return true;
}

static enum step pull(struct run *run, struct index_batch *batch, struct index_sources sources)
{
    struct indexer *indexer = run->indexer;
    const struct lw_settings *settings = indexer->settings;
    int64_t silent_ms = 0;
    /* The first call does not wait. It is there to learn of any failure since the last run. */
    for (int wait_ms = 0;; wait_ms = POLL_MS) {
        struct lw_reader_record record;
        enum lw_reader_status status =
            lw_reader_next(indexer->reader, wait_ms, &record, run->error);
        if (status == LW_READER_IDLE)
            lw_reader_pass_markers(indexer->reader);
        if (status == LW_READER_FAILED)
            return STEP_READER_FAILED;
        if (status == LW_READER_RECORD && !take(run, batch, &sources.items[record.source], &record))
            return STEP_OTHER_LOG;
        /* A record leaves its own partition behind, unless it is that partition's last. */
        bool is_behind = status == LW_READER_RECORD &&
                         record.offset + 1 < run->partitions[record.source].end_offset;
        enum step step = is_behind ? STEP_MORE : judge(run, sources);
        if (step != STEP_MORE || batch->event_count >= BATCH_MAX_EVENTS ||
            batch->bytes >= BATCH_MAX_BYTES || indexer->index.sql.failed || *indexer->interrupted)
            return step;
        if (status == LW_READER_RECORD || silent_ms == 0)
            silent_ms = status == LW_READER_RECORD ? 0 : lw_clock_monotonic_ms();
        else if (lw_clock_monotonic_ms() - silent_ms >
                 settings->connect_timeout_ms + settings->transaction_timeout_ms + ABORT_SWEEP_MS)
            break;
    }
    lw_kafka_fail(run->error, settings, RD_KAFKA_RESP_ERR__TIMED_OUT, "read the audit topics");
    return STEP_NO_KAFKA;
}

static void save_sources(struct run *run, struct index_sources sources,
                         const struct index_source *before)
{
    struct index *index = &run->indexer->index;
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(run->indexer->reader, &count);
    bool expires = false;
    for (size_t i = 0; i < count; i++) {
        struct index_source *source = &sources.items[i];
        source->next_offset = LW_MAX(source->next_offset, positions[i].next_offset);
        expires |= source->first_offset != before[i].first_offset;
        if (source->next_offset != before[i].next_offset ||
            source->first_offset != before[i].first_offset)
            index_source_save(index, source);
    }
    if (!expires)
        return;
    index_expire(index, sources);
    for (size_t i = 0; i < count; i++)
        index_source_save(index, &sources.items[i]);
}

/* The index must never be what fills a disk. */
static bool has_room(struct run *run)
{
    struct statvfs disk;
    return statvfs(run->indexer->path, &disk) != 0 ||
           disk.f_bavail * disk.f_frsize >= DISK_RESERVE_BYTES ||
           disk.f_bavail >= disk.f_blocks / 20 ||
           lw_error_set(run->error, "Its disk is almost full. Set audit.index to another folder.");
}

static enum step fill(struct run *run, struct index_sources sources)
{
    struct index_source *before =
        lw_arena_copy(&run->arena, sources.items, sources.count * sizeof(*sources.items));
    for (size_t i = 0; i < sources.count; i++) {
        struct index_source *source = &sources.items[i];
        source->first_offset = LW_MAX(source->first_offset, run->partitions[i].first_offset);
        /* An erasure in this batch looks events up through their source's row. */
        if (source->next_offset < 0)
            index_source_save(&run->indexer->index, source);
    }
    struct index_batch batch = {.index = &run->indexer->index};
    enum step step = pull(run, &batch, sources);
    index_batch_flush(&batch);
    save_sources(run, sources, before);
    const struct audit_listener *listener = run->listener;
    bool is_due = (run->added + batch.event_count) / AUDIT_PROGRESS_EVERY_EVENTS >
                  run->added / AUDIT_PROGRESS_EVERY_EVENTS;
    run->added += batch.event_count;
    if (is_due && listener != NULL && listener->progress != NULL)
        listener->progress(listener->context,
                           lw_text_format(&run->arena,
                                          "Indexed %s. Later queries read only new ones.",
                                          words_count(&run->arena, run->added, "event")));
    return step;
}

static enum step add_batch(struct run *run)
{
    struct indexer *indexer = run->indexer;
    if (*indexer->interrupted) {
        lw_error_set(run->error, "The program is stopping.");
        return STEP_NO_KAFKA;
    }
    if (!has_room(run))
        return STEP_FAILED;
    index_begin(&indexer->index, true);
    struct index_sources sources;
    enum step step = STEP_READER_FAILED;
    if (!load_sources(run, &sources))
        lw_error_set(run->error, "The audit topics keep changing.");
    else if (!indexer->index.sql.failed &&
             (reader_fits(indexer, sources) || open_reader(run, sources)))
        step = fill(run, sources);
    return sql_commit(&indexer->index.sql) ? step : STEP_FAILED;
}

static bool was_deleted(struct sql *sql)
{
    int moved = 0;
    sqlite3_file_control(sql->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

static void open_file(struct indexer *indexer)
{
    if (indexer->index.sql.db != NULL && !was_deleted(&indexer->index.sql))
        return;
    sql_close(&indexer->index.sql);
    index_create(&indexer->index, indexer->path, on_busy, indexer);
}

static enum step try_once(struct run *run)
{
    struct indexer *indexer = run->indexer;
    open_file(indexer);
    index_begin(&indexer->index, false);
    struct index_sources sources = index_sources_load(&indexer->index, &run->arena);
    if (!sql_commit(&indexer->index.sql))
        return STEP_FAILED;
    enum step step = survey(run, sources);
    while (step == STEP_MORE)
        step = add_batch(run);
    indexer->is_scrubbing = true;
    if (step == STEP_LEVEL)
        index_scrub(&indexer->index);
    indexer->is_scrubbing = false;
    return indexer->index.sql.failed ? STEP_FAILED : step;
}

static void start_over(struct indexer *indexer)
{
    open_file(indexer);
    if (indexer->index.sql.db != NULL)
        index_clear(&indexer->index, indexer->path);
    sql_close(&indexer->index.sql);
}

enum indexer_result indexer_run(struct indexer *indexer, bool is_damaged,
                                const struct audit_listener *listener, struct lw_error *error)
{
    int64_t now_ms = lw_clock_monotonic_ms();
    if (now_ms - indexer->reader_opened_ms > READER_MAX_AGE_MS ||
        now_ms - indexer->reader_used_ms > READER_MAX_IDLE_MS)
        close_reader(indexer);
    struct run run = {.indexer = indexer, .listener = listener, .error = error};
    struct sql *sql = &indexer->index.sql;
    enum indexer_result result = INDEXER_UNUSABLE;
    for (int tries = 0; tries < TRIES_MAX; tries++) {
        result = indexer_locate(indexer, error);
        if (result != INDEXER_LEVEL)
            break;
        if (is_damaged)
            start_over(indexer);
        enum step step = try_once(&run);
        if (step == STEP_LEVEL)
            break;
        result = step == STEP_NO_KAFKA ? INDEXER_NO_KAFKA : INDEXER_UNUSABLE;
        is_damaged = sql->damaged || step == STEP_OTHER_LOG;
        if (sql->failed)
            lw_error_set(error, "%s: %s", indexer->path, sql->error.text);
        else if (step == STEP_OTHER_LOG)
            lw_error_set(error, "The audit topics keep changing.");
        if (is_damaged)
            start_over(indexer);
        /* The brokers at this address may now be another cluster's, which has another file. */
        disconnect(indexer);
        bool may_mend = is_damaged || step == STEP_READER_FAILED;
        is_damaged = false;
        if (!may_mend)
            break;
    }
    indexer->reader_used_ms = lw_clock_monotonic_ms();
    lw_arena_deinit(&run.scratch);
    lw_arena_deinit(&run.arena);
    return result;
}
