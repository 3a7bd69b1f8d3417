/*
 * Moves one batch of records from Kafka into the index.
 *
 * Other processes may write the same file between any two of our transactions. So each one loads
 * the checkpoints afresh, and passes over the records that are indexed already.
 *
 * Offsets mean nothing in another log, such as a topic that was made again. So the reader starts at
 * each partition's last indexed record, and nothing is added or answered until it has seen that
 * very record. If it finds another, the file is emptied and rebuilt.
 */
#include <stdlib.h>
#include <sys/statvfs.h>

#include "audit/indexer_run.h"
#include "audit/sources.h"
#include "base/clock.h"
#include "base/words.h"

#define DISK_RESERVE_BYTES (UINT64_C(1) << 30)

enum {
    BATCH_MAX_EVENTS = 200000,
    BATCH_MAX_BYTES = 128 * 1024 * 1024,
    /* A reader further behind the checkpoint than this is opened again, rather than read on. */
    SKIP_MAX_RECORDS = 20000,
    /* A dead producer's transaction hides all after it until the broker's next sweep. */
    ABORT_SWEEP_MS = 10000,
    POLL_MS = 1,
};

void indexer_close_reader(struct indexer *indexer)
{
    lw_reader_close(indexer->reader);
    indexer->reader = NULL;
    free(indexer->places);
    indexer->places = NULL;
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
    indexer_close_reader(indexer);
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
    /* A command opens one reader, and is waited for. Only a server opens more. */
    indexer->reader =
        lw_reader_open_for(indexer->reader_opened_ms == 0 ? LW_READER_BRIEF : LW_READER_LASTING,
                           indexer->settings, AUDIT_CLIENT_ID, plan, run->count, run->error);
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

enum step indexer_add_batch(struct run *run)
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
