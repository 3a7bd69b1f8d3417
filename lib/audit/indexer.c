/* Connects, opens the file, and decides what to do when a run goes wrong. */
#include "audit/indexer_run.h"
#include "audit/sources.h"
#include "base/clock.h"
#include "base/topic.h"

enum {
    /* Opening a reader confirms the leaders and the log, which is trusted only this long. */
    READER_MAX_AGE_MS = 30000,
    READER_MAX_IDLE_MS = 5000,
    BUSY_SLEEP_MS = 2,
    /* Queries wait behind a refresh, so a long export must not hold one up. */
    SCRUB_WAIT_MS = 250,
    TRIES_MAX = 3,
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

static void disconnect(struct indexer *indexer)
{
    indexer_close_reader(indexer);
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
    enum step step = indexer_survey(run, sources);
    while (step == STEP_MORE)
        step = indexer_add_batch(run);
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
        indexer_close_reader(indexer);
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
