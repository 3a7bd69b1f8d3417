/* A transport that loses, delays and repeats commands. */
#include "tests/sim/servers.h"

#include "decision/decision.h"

enum {
    LATE_MAX_MS = 30000
};

static struct lab_log *results_of(struct lab_server *server, size_t worker, size_t which)
{
    return &server->all->lab->workers[worker].logs[LW_TOPIC_RESULTS][server->partitions[which]];
}

static const struct lab_log *answers_of(const struct lab_server *server, size_t worker)
{
    return &server->all->lab->workers[worker].logs[LW_TOPIC_ANSWERS][server->partitions[0]];
}

static bool start(void *context, const char *server_id, struct lw_client_position *position,
                  struct lw_error *error)
{
    struct lab_server *server = context;
    struct lab *lab = server->all->lab;
    if (lab->now_ms < lab->kafka_back_ms)
        return lw_error_set(error, "Kafka is away");
    server->partitions[0] = lw_topic_partition(lw_text_bytes(server_id), LAB_PARTITIONS);
    server->partitions[1] = lw_topic_partition(lw_text_bytes(LW_ALL_SERVERS), LAB_PARTITIONS);
    for (size_t i = 0; i < lab->worker_count * 2; i++)
        server->offsets[i / 2][i % 2] = results_of(server, i / 2, i % 2)->high;
    for (size_t i = 0; i < lab->worker_count; i++)
        server->answer_offsets[i] = answers_of(server, i)->high;
    /* A stale leader names an old end, so the mailbox's results may be read again from anywhere. */
    int64_t *mailbox = &server->offsets[lab_worker_named(lab, "mailbox") - lab->workers][0];
    if (lab->now_ms < lab->stale_until_ms)
        *mailbox = (int64_t)lab_random(lab, (uint64_t)*mailbox + 1);
    *position = (struct lw_client_position){server->partitions[0], *mailbox};
    return true;
}

static bool is_cut_off(const struct lab_server *server)
{
    const struct lab *lab = server->all->lab;
    return lab->now_ms < lab->kafka_back_ms || lab->now_ms < server->cut_until_ms;
}

static bool send_command(void *context, const struct lw_contract *contract, const char *subject,
                         struct lw_bytes command)
{
    struct lab_server *server = context;
    struct lab_servers *all = server->all;
    struct lab *lab = all->lab;
    if (is_cut_off(server))
        return false;
    struct lab_worker *worker = lab_worker_named(lab, contract->name);
    if (lab_random(lab, 1000) >= all->mishaps_per_thousand) {
        lab_kafka_send(lab, worker, subject, command);
        /* A client waits for a request's result before it reads. Another sender need not. */
        if (lab_random(lab, 4) == 0)
            lab_send_fast_read(lab, worker, subject);
        return true;
    }
    static const char *const MISHAPS[] = {"lost", "late", "repeated"};
    /* A producer repeats nothing by itself, so what has no id is never sent twice. */
    bool has_id = LW_UNPACK(&lab->arena, CommandEnvelope, command)->header->request_id[0] != '\0';
    uint64_t mishap = lab_random(lab, has_id ? 3 : 2);
    lab->faults++;
    lab_trace(lab, "a command to %s about %s is %s", contract->name, subject, MISHAPS[mishap]);
    if (mishap == 2)
        lab_kafka_send(lab, worker, subject, command);
    if (mishap != 0)
        LW_APPEND(&lab->arena, all->late, all->late_count,
                  {lab->now_ms + (int64_t)lab_random(lab, LATE_MAX_MS), worker,
                   lw_text_format(&lab->arena, "%s", subject),
                   lw_arena_copy_bytes(&lab->arena, command)});
    return true;
}

static bool receive_answer(struct lab_server *server, struct lw_client_record *out)
{
    const struct lab *lab = server->all->lab;
    for (size_t worker = 0; worker < lab->worker_count && !is_cut_off(server); worker++) {
        const struct lw_record *record =
            lab_log_next(answers_of(server, worker), &server->answer_offsets[worker]);
        if (record == NULL)
            continue;
        *out = (struct lw_client_record){lab->workers[worker].engine.worker->contract, record->key,
                                         record->value, record->partition, record->offset};
        return true;
    }
    return false;
}

static bool receive_result(struct lab_server *server, struct lw_client_record *out)
{
    const struct lab *lab = server->all->lab;
    size_t partitions = server->partitions[0] == server->partitions[1] ? 1 : 2;
    for (size_t worker = 0; worker < lab->worker_count && !is_cut_off(server); worker++) {
        for (size_t which = 0; which < partitions; which++) {
            const struct lw_contract *contract = lab->workers[worker].engine.worker->contract;
            int64_t oldest = results_of(server, worker, which)->low;
            if (server->offsets[worker][which] < oldest) {
                server->offsets[worker][which] = oldest;
                *out = (struct lw_client_record){.worker = contract, .offset = -1};
                return true;
            }
            const struct lw_record *record =
                lab_log_next(results_of(server, worker, which), &server->offsets[worker][which]);
            if (record == NULL)
                continue;
            *out = (struct lw_client_record){contract, record->key, record->value,
                                             record->partition, record->offset};
            return true;
        }
    }
    return false;
}

/* The two topics have no order between them, so odd servers read answers first. */
static bool receive(void *context, struct lw_client_record *out)
{
    struct lab_server *server = context;
    if ((server - server->all->servers) % 2 == 1 && receive_answer(server, out))
        return true;
    return receive_result(server, out) || receive_answer(server, out);
}

static bool reads_answers(void *context, const struct lw_contract *worker)
{
    (void)context;
    (void)worker;
    return true;
}

static bool connect_server(void *context, size_t number, struct lw_client_transport *transport,
                           struct lw_client_storage *storage, struct lw_error *error)
{
    (void)error;
    struct lab_servers *all = context;
    LW_ASSERT(number < LW_COUNT(all->servers));
    struct lab_server *server = &all->servers[number];
    server->all = all;
    *transport = (struct lw_client_transport){server, start, send_command, receive, reads_answers};
    *storage = lw_client_memory_storage(&server->journal);
    return true;
}

static void disconnect_server(void *context, size_t number)
{
    (void)context;
    (void)number;
}

static int64_t skew_ms(void *context, size_t number)
{
    return ((const struct lab_servers *)context)->servers[number].skew_ms;
}

static void trace(void *context, const char *line)
{
    lab_trace(((struct lab_servers *)context)->lab, "%s", line);
}

struct sim_host lab_servers_host(struct lab_servers *servers)
{
    return (struct sim_host){servers, connect_server, disconnect_server, skew_ms, trace};
}

static void copy_journal(struct lw_client_memory *to, const struct lw_client_memory *from)
{
    struct lw_client_storage storage = lw_client_memory_storage(to);
    struct lw_error error;
    LW_ASSERT(storage.replace(storage.context, (struct lw_bytes){from->data, from->size}, &error));
}

void lab_servers_back_up(struct lab_servers *servers, size_t number)
{
    size_t source = servers->share_an_id && number < 2 ? lab_random(servers->lab, 2) : number;
    lab_trace(servers->lab, "server %zu takes a backup of server %zu's journal", number, source);
    copy_journal(&servers->servers[number].backup, &servers->servers[source].journal);
}

void lab_servers_restore(struct lab_servers *servers, struct sim_world *world, size_t number,
                         int64_t down_ms)
{
    sim_world_crash(world, number, down_ms);
    if (sim_world_needs_journal(world, number))
        return;
    lab_trace(servers->lab, "server %zu's journal is restored from its backup", number);
    copy_journal(&servers->servers[number].journal, &servers->servers[number].backup);
}

void lab_servers_tend(struct lab_servers *servers)
{
    struct lab *lab = servers->lab;
    for (size_t i = servers->late_arrived; i < servers->late_count; i++) {
        struct lab_late_command command = servers->late[i];
        if (lab->now_ms < command.at_ms)
            continue;
        lab_kafka_send(lab, command.worker, command.subject, command.value);
        servers->late[i] = servers->late[servers->late_arrived++];
    }
}

void lab_servers_deinit(struct lab_servers *servers)
{
    for (size_t i = 0; i < LW_COUNT(servers->servers); i++) {
        lw_client_memory_deinit(&servers->servers[i].journal);
        lw_client_memory_deinit(&servers->servers[i].backup);
    }
}
