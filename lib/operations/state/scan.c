/* A state topic may hold many values of one key, so its records are sorted, and the last counts. */
#include "operations/state/scan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/words.h"
#include "decision/admin.h"
#include "game/workers.h"
#include "kafka/reader.h"
#include "operations/cluster/topic_history.h"
#include "operations/state/sorter.h"
#include "operations/workers.h"
#include "runtime/progress.h"

/* Before each key, so that a partition's own rows, which start with '$', come before its others. */
#define PARTITION_FORMAT "%010" PRId32
enum {
    PARTITION_DIGITS = 10
};

struct pass {
    struct lw_call *call;
    const struct scan *scan;
    const char *topic;
    struct sorter *sorter;
    struct lw_arena scratch;
    const PartitionState *state;
    int32_t state_partition;
};

bool scan_wants_heads(void *context, const char *key)
{
    (void)context;
    const char *slash = strchr(key, '/');
    return slash != NULL && slash[1] == '\0';
}

static bool is_partition_state(const char *key)
{
    return key[0] == '$' && lw_text_ends_with(key, "/" LW_PARTITION_ROW_NAME);
}

/* A topic that was made again must not pass for one whose players have nothing. */
static bool is_truly_empty(struct pass *pass, struct lw_error *error)
{
    struct lw_call *call = pass->call;
    rd_kafka_t *kafka = lw_admin_open(call->session->settings, call->session->client_id, error);
    if (kafka == NULL)
        return false;
    struct history history;
    bool empty = history_read(call->arena, kafka, call->session->settings, pass->scan->worker,
                              &history, error) &&
                 history_require(call->arena, &history, LW_TOPIC_STATE, error);
    rd_kafka_destroy(kafka);
    return empty;
}

void scan_sort(struct sorter *sorter, struct lw_arena *scratch,
               const struct lw_reader_record *record)
{
    const char *key = lw_arena_copy(scratch, record->key.data, record->key.size);
    sorter_add(sorter, lw_text_format(scratch, PARTITION_FORMAT "%s", record->partition, key),
               record->value);
}

static bool collect(struct pass *pass)
{
    const struct scan *scan = pass->scan;
    struct lw_reader_source source = {
        .topic = pass->topic,
        .partitions = scan->only_subject != NULL ? LW_PARTITIONS_OF_KEY : LW_PARTITIONS_ALL,
        .key = scan->only_subject,
    };
    struct lw_error error;
    struct lw_reader *reader = lw_reader_open(pass->call->session->settings,
                                              pass->call->session->client_id, &source, 1, &error);
    enum lw_reader_status status = LW_READER_FAILED;
    struct lw_reader_record record;
    uint64_t count = 0;
    while (reader != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD) {
        count++;
        lw_arena_reset(&pass->scratch);
        const char *key = lw_arena_copy(&pass->scratch, record.key.data, record.key.size);
        if (scan->wants == NULL || is_partition_state(key) || scan->wants(scan->context, key))
            scan_sort(pass->sorter, &pass->scratch, &record);
        if (lw_progress_due(pass->call))
            lw_progress(pass->call, "Read %s of %s.", words_count(&pass->scratch, count, "record"),
                        pass->topic);
    }
    lw_reader_close(reader);
    return (status != LW_READER_FAILED && (count > 0 || is_truly_empty(pass, &error))) ||
           lw_fail_unavailable(pass->call, &error);
}

static bool visit(struct pass *pass, const struct sorted *latest)
{
    struct lw_arena *arena = &pass->scratch;
    if (latest->value.size == 0)
        return true;
    struct scan_row row = {
        .arena = arena,
        .worker = lw_worker_named(pass->scan->worker),
        .partition = (int32_t)strtol(lw_arena_copy(arena, latest->key, PARTITION_DIGITS), NULL, 10),
        .key = latest->key + PARTITION_DIGITS,
        .subject = "",
        .row = LW_UNPACK(arena, Row, latest->value),
        .stored = latest->value,
    };
    const char *slash = strchr(row.key, '/');
    if (row.row == NULL || row.row->format == 0 || row.row->format > LW_ROW_FORMAT ||
        (slash == NULL && !lw_text_equal(row.key, LW_PROGRESS_KEY)))
        return lw_fail(pass->call, LW_FAIL_REFUSED,
                       "%s has the row '%s', which no worker of this release wrote. If a later "
                       "one did, use its CLI.",
                       pass->topic, row.key);
    row.name = slash != NULL ? slash + 1 : row.key;
    if (slash != NULL)
        row.subject = lw_arena_copy(arena, row.key, (size_t)(slash - row.key));

    if (is_partition_state(row.key))
        pass->state =
            LW_UNPACK(pass->call->arena, PartitionState, lw_message_bytes(row.row->value));
    else if (row.partition != pass->state_partition)
        pass->state = NULL;
    pass->state_partition = row.partition;
    row.state = pass->state != NULL ? pass->state : LW_NEW(arena, PartitionState);
    const struct scan *scan = pass->scan;
    return (scan->wants != NULL && !scan->wants(scan->context, row.key)) ||
           scan->visit(scan->context, &row);
}

static bool visit_latest(struct pass *pass)
{
    struct sorted latest = {0}, next;
    sorter_rewind(pass->sorter);
    while (sorter_next(pass->sorter, &next)) {
        if (latest.key != NULL && !lw_text_equal(latest.key, next.key) && !visit(pass, &latest))
            return false;
        lw_arena_reset(&pass->scratch);
        latest = (struct sorted){
            lw_text_copy(&pass->scratch, next.key),
            {lw_arena_copy(&pass->scratch, next.value.data, next.value.size), next.value.size}};
    }
    if (sorter_failure(pass->sorter) != NULL)
        return lw_fail(pass->call, LW_FAIL_UNAVAILABLE, "%s", sorter_failure(pass->sorter));
    return latest.key == NULL || visit(pass, &latest);
}

static struct pass new_pass(struct lw_call *call, const struct scan *scan, struct sorter *sorter)
{
    const char *topic =
        lw_topic_name(call->arena, call->session->settings->prefix, scan->worker, LW_TOPIC_STATE);
    return (struct pass){call, scan, topic, .sorter = sorter};
}

bool scan_sorted(struct lw_call *call, const struct scan *scan, struct sorter *sorter)
{
    struct pass pass = new_pass(call, scan, sorter);
    bool ok = visit_latest(&pass);
    lw_arena_deinit(&pass.scratch);
    return ok;
}

bool scan_rows(struct lw_call *call, const struct scan *scan)
{
    struct pass pass = new_pass(call, scan, sorter_open(SORTER_MEMORY_BYTES));
    bool ok = collect(&pass) && visit_latest(&pass);
    sorter_close(pass.sorter);
    lw_arena_deinit(&pass.scratch);
    return ok;
}

const Head *scan_head(const struct scan_row *row)
{
    Head *head = row->name[0] == '\0'
                     ? LW_UNPACK(row->arena, Head, lw_message_bytes(row->row->value))
                     : NULL;
    if (head != NULL)
        lw_head_catch_up(row->arena, row->worker, row->state, head);
    return head;
}
