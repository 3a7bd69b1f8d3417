/* Writes commands, and keeps every result until a test takes it. */
#include "tests/integration/harness/traffic.h"

#include "base/map.h"
#include "game/contracts.h"
#include "kafka/reader.h"
#include "kafka/writer.h"

/* The results that share a server, and a request or a type of notice. */
struct queue {
    struct answer *answers;
    size_t count;
    size_t taken;
};

struct traffic {
    struct lw_writer *writer;
    struct lw_map prepared; /* The topics that the writer has looked up. */
    struct lw_reader *readers[LW_CONTRACT_COUNT];
    struct lw_map seen; /* Each result's place in its topic, since a new reader starts over. */
    struct lw_map queues;
    size_t request_count;
};

static struct traffic *traffic_of(struct cluster *cluster)
{
    if (cluster->traffic == NULL)
        cluster->traffic = LW_ALLOC(&cluster->arena, struct traffic, 1);
    return cluster->traffic;
}

void traffic_disconnect(struct cluster *cluster)
{
    struct traffic *traffic = traffic_of(cluster);
    struct lw_error ignored;
    if (traffic->writer != NULL)
        (void)lw_writer_flush(traffic->writer, &ignored);
    lw_writer_close(traffic->writer);
    traffic->writer = NULL;
    traffic->prepared = (struct lw_map){0};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        lw_reader_close(traffic->readers[i]);
        traffic->readers[i] = NULL;
    }
}

const char *cluster_player(struct cluster *cluster, size_t n)
{
    return lw_text_format(&cluster->arena, "00000000-0000-4000-8000-%012zu", n);
}

static const char *topic_of(struct cluster *cluster, const char *worker, enum lw_topic_kind kind)
{
    cluster_topics(cluster, worker);
    return lw_topic_name(&cluster->arena, cluster->settings.prefix, worker, kind);
}

void cluster_append(struct cluster *cluster, const char *worker, enum lw_topic_kind kind,
                    int32_t partition, struct lw_bytes key, struct lw_bytes value)
{
    struct traffic *traffic = traffic_of(cluster);
    struct lw_error error;
    if (traffic->writer == NULL)
        traffic->writer = lw_writer_open(&cluster->settings,
                                         &(struct lw_writer_options){.client_id = "tests"}, &error);
    struct lw_writer_record record = {.topic = topic_of(cluster, worker, kind),
                                      .key = key,
                                      .value = value,
                                      .to_partition = partition >= 0,
                                      .partition = partition};
    if (traffic->writer == NULL ||
        (lw_map_get(&traffic->prepared, record.topic) == NULL &&
         !lw_writer_prepare(traffic->writer, record.topic, &error)) ||
        !lw_writer_send(traffic->writer, &record, &error))
        harness_fail("%s", error.text);
    lw_map_put(&cluster->arena, &traffic->prepared, record.topic, record.topic);
}

void cluster_flush(struct cluster *cluster)
{
    struct lw_writer *writer = traffic_of(cluster)->writer;
    struct lw_error error;
    if (writer != NULL && !lw_writer_flush(writer, &error))
        harness_fail("%s", error.text);
}

static char *or_else(struct lw_arena *arena, const char *text, const char *otherwise)
{
    return lw_text_copy(arena, text != NULL ? text : otherwise);
}

struct ticket cluster_pack(struct cluster *cluster, struct ask ask)
{
    struct lw_arena *arena = &cluster->arena;
    const struct lw_contract *worker =
        ask.worker != NULL ? ask.worker->contract
                           : lw_contract_taking(((const ProtobufCMessage *)ask.body)->descriptor);
    require(worker != NULL);
    Header *header = LW_NEW(arena, Header);
    header->subject = or_else(arena, ask.subject, PLAYER);
    header->request_id =
        or_else(arena, ask.request_id,
                lw_text_format(arena, "request-%zu", ++traffic_of(cluster)->request_count));
    header->issued_at_ms = ask.issued_at_ms != 0 ? ask.issued_at_ms : lw_clock_wall_ms();
    header->server_id = header->reply_to = or_else(arena, ask.server, "a");
    header->realm = or_else(arena, ask.realm, "");
    header->actor = or_else(arena, ask.actor, "");
    return (struct ticket){worker, header,
                           lw_command_pack(arena, worker, header, ask.stake, ask.body)};
}

struct ticket cluster_post(struct cluster *cluster, struct ticket ticket)
{
    struct lw_bytes key = lw_text_bytes(ticket.header->subject);
    cluster_append(cluster, ticket.worker->name, LW_TOPIC_COMMANDS, lw_topic_named_partition(key),
                   key, ticket.value);
    return ticket;
}

/* A request's results are filed under its subject and id, and a notice under its type. */
static struct queue *queue_of(struct cluster *cluster, const struct lw_contract *worker,
                              const char *server, const char *subject, const char *name)
{
    const char *key =
        lw_text_format(&cluster->arena, "%s\n%s\n%s\n%s", worker->name, server, subject, name);
    struct queue *queue = lw_map_get(&traffic_of(cluster)->queues, key);
    if (queue == NULL) {
        queue = LW_ALLOC(&cluster->arena, struct queue, 1);
        lw_map_put(&cluster->arena, &traffic_of(cluster)->queues, key, queue);
    }
    return queue;
}

static void file_result(struct cluster *cluster, const struct lw_contract *worker,
                        const struct lw_reader_record *record)
{
    struct lw_arena *arena = &cluster->arena;
    const char *place = lw_text_format(arena, "%s %d %lld", worker->name, record->partition,
                                       (long long)record->offset);
    if (lw_map_get(&cluster->traffic->seen, place) != NULL)
        return;
    lw_map_put(arena, &cluster->traffic->seen, place, place);

    const ResultEnvelope *result = lw_message_unpack(arena, worker->result, record->value);
    require(result != NULL && result->header != NULL);
    const ResultHeader *header = result->header;
    struct answer answer = {lw_arena_copy(arena, record->key.data, record->key.size), header,
                            result};
    struct queue *queue =
        queue_of(cluster, worker, answer.server, header->subject, header->request_id);
    if (header->command[0] != '\0' || header->refusal != NULL)
        LW_APPEND(arena, queue->answers, queue->count, answer);
    const ProtobufCMessage *body = lw_message_body(result);
    if (header->request_id[0] == '\0' && body != NULL) {
        queue = queue_of(cluster, worker, answer.server, "", body->descriptor->name);
        LW_APPEND(arena, queue->answers, queue->count, answer);
    }
}

static struct lw_reader *open_reader(struct cluster *cluster, const char *worker,
                                     enum lw_topic_kind kind)
{
    struct lw_reader_source source = {.topic = topic_of(cluster, worker, kind)};
    struct lw_error error;
    struct lw_reader *reader = lw_reader_open(&cluster->settings, "tests", &source, 1, &error);
    if (reader == NULL)
        harness_fail("%s", error.text);
    return reader;
}

/* A worker that crashed fails the test now, and not when patience ends. */
static void require_workers_alive(struct cluster *cluster)
{
    for (size_t i = 0; i < cluster->child_count; i++) {
        struct child *child = cluster->children[i];
        if (child->is_worker && child->pid != 0 && !child_runs(child))
            harness_fail("%s has ended, with status %d", child->name, child->status);
    }
}

static struct answer take(struct cluster *cluster, const struct lw_contract *worker,
                          struct queue *queue, const char *what)
{
    size_t index = 0;
    while (lw_contracts[index] != worker)
        index++;
    struct lw_reader **reader = &traffic_of(cluster)->readers[index];
    if (*reader == NULL)
        *reader = open_reader(cluster, worker->name, LW_TOPIC_RESULTS);
    cluster_flush(cluster);

    int64_t give_up_ms = lw_clock_monotonic_ms() + PATIENCE_MS;
    while (queue->taken == queue->count) {
        if (lw_clock_left_ms(give_up_ms) == 0)
            harness_fail("no result came from %s for %s", worker->name, what);
        struct lw_reader_record record;
        struct lw_error error;
        enum lw_reader_status status = lw_reader_next(*reader, PROBE_EVERY_MS, &record, &error);
        if (status == LW_READER_FAILED)
            harness_fail("%s", error.text);
        if (status == LW_READER_RECORD)
            file_result(cluster, worker, &record);
        else
            require_workers_alive(cluster);
    }
    return queue->answers[queue->taken++];
}

struct answer cluster_answer(struct cluster *cluster, struct ticket ticket)
{
    const Header *header = ticket.header;
    struct queue *queue =
        queue_of(cluster, ticket.worker, header->reply_to, header->subject, header->request_id);
    return take(cluster, ticket.worker, queue, header->request_id);
}

struct answer cluster_notice(struct cluster *cluster, const char *worker, const char *server,
                             const ProtobufCMessageDescriptor *type)
{
    const struct lw_contract *contract = lw_contract_named(worker);
    require(contract != NULL);
    return take(cluster, contract, queue_of(cluster, contract, server, "", type->name), type->name);
}

static void *read_topic(struct cluster *cluster, const char *worker, enum lw_topic_kind kind,
                        const ProtobufCMessageDescriptor *type, size_t *count)
{
    struct lw_reader *reader = open_reader(cluster, worker, kind);
    void **messages = NULL;
    *count = 0;
    struct lw_reader_record record;
    struct lw_error error;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD) {
        void *message = lw_message_unpack(&cluster->arena, type, record.value);
        require(message != NULL);
        LW_APPEND(&cluster->arena, messages, *count, message);
    }
    lw_reader_close(reader);
    if (status == LW_READER_FAILED)
        harness_fail("%s", error.text);
    return messages;
}

AuditEvent **cluster_audit(struct cluster *cluster, const char *worker, size_t *count)
{
    return read_topic(cluster, worker, LW_TOPIC_AUDIT, LW_DESCRIPTOR(AuditEvent), count);
}

CommandEnvelope **cluster_commands(struct cluster *cluster, const char *worker, size_t *count)
{
    return read_topic(cluster, worker, LW_TOPIC_COMMANDS, LW_DESCRIPTOR(CommandEnvelope), count);
}

DeadLetter **cluster_dead_letters(struct cluster *cluster, size_t *count)
{
    return read_topic(cluster, "mailbox", LW_TOPIC_DEAD_LETTERS, LW_DESCRIPTOR(DeadLetter), count);
}

ResultEnvelope **cluster_results(struct cluster *cluster, const char *worker, size_t *count)
{
    const struct lw_contract *contract = lw_contract_named(worker);
    require(contract != NULL);
    return read_topic(cluster, worker, LW_TOPIC_RESULTS, contract->result, count);
}
