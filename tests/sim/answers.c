/* Fast reads: the answer topic, a reader that follows commands closely, and what answers must obey.
 */
#include "base/checked.h"
#include "proto/audit.h"
#include "tests/sim/lab.h"

enum {
    /* How long after it last passed the group's fence an instance may answer. */
    DEPOSED_MAX_MS = 3000,
};

static const char *name_of(const struct lab_worker *worker)
{
    return worker->engine.worker->contract->name;
}

static uint64_t committed_sequence(struct lw_arena *arena, const struct lab_worker *worker,
                                   const char *subject)
{
    const char *key = lw_table_key(arena, subject, "");
    const struct lab_log *log =
        &worker->logs[LW_TOPIC_STATE][lw_topic_partition(lw_text_bytes(subject), LAB_PARTITIONS)];
    for (size_t i = log->count; i-- > 0;) {
        const struct lab_entry *entry = &log->entries[i];
        if ((entry->fate != NULL && *entry->fate != LAB_COMMITTED) ||
            !lw_text_equal((const char *)entry->record.key.data, key))
            continue;
        const Row *row = LW_UNPACK(arena, Row, entry->record.value);
        return LW_UNPACK(arena, Head, lw_message_bytes(row->value))->sequence;
    }
    return 0;
}

bool lab_answer(struct lw_broker *broker, struct lw_bytes key, struct lw_bytes value)
{
    struct lab_node *node = LAB_NODE_OF(broker, broker);
    struct lab *lab = node->lab;
    struct lab_worker *worker = node->worker;
    if (node->crashed || lab->lacks_answer_topics)
        return false;
    const ResultHeader *header = LW_UNPACK(&lab->arena, ResultEnvelope, value)->header;
    if (node->transaction == NULL || lab->now_ms - node->transaction->began_ms > DEPOSED_MAX_MS)
        lab_problem(lab, "%s: an instance answers long after it last passed the fence",
                    name_of(worker));
    if (lab->recreations == 0 &&
        header->sequence > committed_sequence(&lab->arena, worker, header->subject))
        lab_problem(lab, "%s: read %s of %s is answered from rows that are not committed",
                    name_of(worker), header->request_id, header->subject);
    if (lab->now_ms < lab->kafka_back_ms)
        return true; /* It is lost. */
    int32_t partition = lw_topic_partition(key, LAB_PARTITIONS);
    struct lw_record record = {partition, 0, lab->now_ms + lab->broker_skew_ms, key, value};
    lab_log_append(&worker->logs[LW_TOPIC_ANSWERS][partition], &lab->arena, record, NULL);
    return true;
}

void lab_send_fast_read(struct lab *lab, struct lab_worker *worker, const char *subject)
{
    const struct lw_worker *rules = worker->engine.worker;
    size_t first = lab_random(lab, rules->command_count);
    for (size_t i = 0; i < rules->command_count; i++) {
        const struct lw_command *command = &rules->commands[(first + i) % rules->command_count];
        if (command->kind != LW_QUERY || command->subject != LW_SUBJECT_OWN ||
            (rules->is_subject != NULL && !rules->is_subject(subject)))
            continue;
        Header *header = LW_NEW(&lab->arena, Header);
        header->subject = LW_BORROW(subject);
        header->request_id = lw_text_format(&lab->arena, "read-%zu", ++lab->fast_reads);
        header->issued_at_ms = lab->now_ms;
        header->server_id = header->reply_to = LW_BORROW("reader");
        header->fast_read = true;
        lab_kafka_send(lab, worker, subject,
                       lw_command_pack(&lab->arena, rules->contract, header, NULL,
                                       lw_message_new(&lab->arena, command->type)));
        return;
    }
}

/* Where the copies of one request are in its command partition. */
struct span {
    int64_t first;
    int64_t last;
};

struct history {
    struct lw_arena *arena;
    struct lw_map spans;  /* By subject and request id. */
    struct lw_map events; /* By subject: a struct events. */
};

struct events {
    const AuditEvent **items;
    size_t count;
};

static const char *request_key(struct history *history, const char *subject, const char *id)
{
    return lw_text_format(history->arena, "%s %s", subject, id);
}

static void note_command(struct history *history, const struct lw_record *record)
{
    const CommandEnvelope *command = LW_UNPACK(history->arena, CommandEnvelope, record->value);
    if (command == NULL || command->header == NULL || command->header->request_id[0] == '\0')
        return;
    const char *key = request_key(history, command->header->subject, command->header->request_id);
    struct span *span = lw_map_get(&history->spans, key);
    if (span == NULL) {
        lw_map_put(history->arena, &history->spans, key,
                   span = LW_ALLOC(history->arena, struct span, 1));
        span->first = record->offset;
    }
    span->last = record->offset;
}

static void note_event(struct history *history, const struct lw_record *record)
{
    const AuditEvent *event = LW_UNPACK(history->arena, AuditEvent, record->value);
    struct events *events = lw_map_get(&history->events, event->subject);
    if (events == NULL)
        lw_map_put(history->arena, &history->events, event->subject,
                   events = LW_ALLOC(history->arena, struct events, 1));
    if (!lw_text_starts_with(event->command, "wake:"))
        LW_APPEND(history->arena, events->items, events->count, event);
}

static void check_answer(struct lab *lab, struct history *history, const struct lw_record *record)
{
    const ResultHeader *answer = LW_UNPACK(history->arena, ResultEnvelope, record->value)->header;
    const struct span *read =
        lw_map_get(&history->spans, request_key(history, answer->subject, answer->request_id));
    const struct events *events = lw_map_get(&history->events, answer->subject);
    for (size_t i = 0; read != NULL && events != NULL && i < events->count; i++) {
        const AuditEvent *event = events->items[i];
        if (event->sequence <= answer->sequence)
            continue;
        const struct span *write =
            lw_map_get(&history->spans, request_key(history, event->subject, event->request_id));
        if (write != NULL && write->last < read->first)
            lab_problem(lab, "%s: read %s of %s misses the earlier request %s", event->worker,
                        answer->request_id, answer->subject, event->request_id);
    }
}

#define EACH_RECORD(worker, topic, record)                                                       \
    for (int64_t partition = 0, offset = 0; partition < LAB_PARTITIONS; partition++, offset = 0) \
        for (const struct lw_record *record;                                                     \
             ((record) = lab_log_next(&(worker)->logs[topic][partition], &offset)) != NULL;)

void lab_check_answers(struct lab *lab)
{
    for (size_t i = 0; i < lab->worker_count && lab->recreations == 0; i++) {
        const struct lab_worker *worker = &lab->workers[i];
        struct history history = {.arena = &lab->arena};
        EACH_RECORD (worker, LW_TOPIC_COMMANDS, record)
            note_command(&history, record);
        EACH_RECORD (worker, LW_TOPIC_AUDIT, record)
            note_event(&history, record);
        EACH_RECORD (worker, LW_TOPIC_ANSWERS, record)
            check_answer(lab, &history, record);
    }
}
