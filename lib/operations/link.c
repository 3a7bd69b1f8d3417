/*
 * All calls share one producer. Each worker has one thread, which reads one partition of that
 * worker's results and one of its answers to fast reads, and hands each to the call that waits for
 * it.
 *
 * Every command gets a reply address of its own, "<link>.<ticket>.<index>.<salt>", with the salt
 * chosen so that the address hashes to the partition that is read. Two calls may therefore send
 * the same request id at once, and a late result never reaches a later call.
 */
#include "operations/link.h"

#include <stdlib.h>
#include <time.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/topic.h"
#include "kafka/writer.h"
#include "operations/link_parts.h"

enum {
    POLL_EVERY_MS = 10,  /* While Kafka has yet to acknowledge a command. */
    ASK_AGAIN_MS = 1000, /* The answer to a fast read can be lost. */
};

/* NULL if the envelope has no such field, or it is not set. */
static void *message_field(const ProtobufCMessage *envelope, const char *name)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(envelope->descriptor, name);
    return field != NULL ? *(void *const *)(const void *)((const char *)envelope + field->offset)
                         : NULL;
}

Header *lw_command_header(const void *command)
{
    return message_field(command, "header");
}

const Stake *lw_command_stake(const void *command)
{
    return message_field(command, "stake");
}

const ResultHeader *lw_result_header(const void *result)
{
    return message_field(result, "header");
}

bool lw_link_write(struct lw_writer *writer, const struct lw_settings *settings,
                   const struct lw_exchange *exchange, void *tag, struct lw_error *error)
{
    struct lw_arena scratch = {0};
    struct lw_bytes subject = lw_text_bytes(lw_command_header(exchange->command)->subject);
    int32_t named = lw_topic_named_partition(subject);
    struct lw_writer_record record = {
        .topic =
            lw_topic_name(&scratch, settings->prefix, exchange->worker->name, LW_TOPIC_COMMANDS),
        .key = subject,
        .value = lw_message_pack(&scratch, exchange->command),
        .tag = tag,
        .to_partition = named >= 0,
        .partition = named,
    };
    bool queued = lw_writer_send(writer, &record, error);
    lw_arena_deinit(&scratch);
    return queued;
}

static void on_report(void *context, const struct lw_writer_report *report)
{
    struct lw_link *link = context;
    pthread_mutex_lock(&link->lock);
    struct flight *flight = flight_with(link, (uintptr_t)report->tag);
    if (flight != NULL && report->failure != NULL) {
        give_up(flight, LW_FAIL_UNAVAILABLE, report->failure);
    } else if (flight != NULL) {
        flight->heard_at_ms = lw_clock_monotonic_ms();
        flight->unacknowledged--;
    }
    pthread_mutex_unlock(&link->lock);
}

void link_poll_writer(struct lw_link *link)
{
    if (pthread_mutex_trylock(&link->writer_lock) != 0)
        return;
    if (link->writer != NULL)
        lw_writer_poll(link->writer, 0);
    pthread_mutex_unlock(&link->writer_lock);
}

static bool has_only_queries(const struct flight *flight)
{
    for (size_t i = 0; i < flight->count; i++) {
        const ProtobufCMessage *body = lw_message_body(flight->exchanges[i]->command);
        const struct lw_command *command =
            body != NULL ? lw_worker_command(flight->listener->tables, body->descriptor) : NULL;
        if (command == NULL || command->kind != LW_QUERY)
            return false;
    }
    return true;
}

/* Lists the flights, and waits until their listeners read: a result can beat its send's return. */
static void board(struct lw_link *link, struct flight *flights, size_t count)
{
    pthread_mutex_lock(&link->lock);
    for (struct flight *flight = flights; flight < flights + count; flight++) {
        flight->ticket = ++link->last_ticket;
        TAILQ_INSERT_TAIL(&link->flights, flight, in_link);
        if (flight->arena != NULL && flight->listener->state == LISTENER_STOPPED)
            link_start_listener(flight->listener);
    }
    for (struct flight *flight = flights; flight < flights + count; flight++) {
        while (flight->arena != NULL && !is_over(flight) &&
               flight->listener->state == LISTENER_OPENING)
            pthread_cond_wait(&link->listener_changed, &link->lock);
        flight->partition = flight->listener->partition;
        flight->partition_count = flight->listener->partition_count;
        flight->is_fast =
            flight->arena != NULL && flight->listener->reads_answers && has_only_queries(flight);
    }
    pthread_mutex_unlock(&link->lock);
}

static void choose_address(const struct lw_link *link, const struct flight *flight, size_t index,
                           char address[ADDRESS_MAX_BYTES])
{
    unsigned salt = 0;
    do
        (void)snprintf(address, ADDRESS_MAX_BYTES, "%s.%ju.%zu.%u", link->address,
                       (uintmax_t)flight->ticket, index, salt++);
    while (lw_topic_partition(lw_text_bytes(address), flight->partition_count) !=
           flight->partition);
}

/* Needs the writer's lock. */
static bool write_commands(struct lw_link *link, struct flight *flight, struct lw_error *error)
{
    const struct lw_settings *settings = link->session->settings;
    struct listener *listener = flight->listener;
    struct lw_writer_options options = {.client_id = link->session->client_id,
                                        .sends_at_once = true,
                                        .on_report = on_report,
                                        .context = link};
    if (link->writer == NULL && (link->writer = lw_writer_open(settings, &options, error)) == NULL)
        return false;
    if (!listener->is_prepared && !lw_writer_prepare(link->writer, listener->command_topic, error))
        return false;
    listener->is_prepared = true;

    bool written = true;
    for (size_t i = 0; written && i < flight->count; i++) {
        Header *header = lw_command_header(flight->exchanges[i]->command);
        char address[ADDRESS_MAX_BYTES], *callers = header->reply_to;
        if (flight->arena != NULL) {
            choose_address(link, flight, i, address);
            header->reply_to = address;
            header->fast_read = flight->is_fast;
        }
        written = lw_link_write(link->writer, settings, flight->exchanges[i],
                                (void *)flight->ticket, error);
        header->reply_to = callers;
        header->fast_read = false;
    }
    lw_writer_poll(link->writer, 0);
    return written;
}

static void launch(struct lw_link *link, struct flight *flight)
{
    pthread_mutex_lock(&link->lock);
    bool over = is_over(flight);
    pthread_mutex_unlock(&link->lock);
    if (over)
        return;
    struct lw_error error;
    pthread_mutex_lock(&link->writer_lock);
    bool written = write_commands(link, flight, &error);
    pthread_mutex_unlock(&link->writer_lock);
    if (written)
        return;
    pthread_mutex_lock(&link->lock);
    give_up(flight, LW_FAIL_UNAVAILABLE, error.text);
    pthread_mutex_unlock(&link->lock);
}

static void time_out(const struct lw_link *link, struct flight *flight, int64_t timeout_ms)
{
    const char *worker = flight->listener->worker->name;
    struct lw_error error;
    lw_error_set(&error,
                 "No answer from the %s worker in %g s. The request is in Kafka and may still be "
                 "applied. Check that lootworks-%s runs with the prefix '%s', and read its log.",
                 worker, (double)timeout_ms / 1000, worker, link->session->settings->prefix);
    give_up(flight, LW_FAIL_TIMED_OUT, error.text);
}

/*
 * Needs the lock. Returns when to look again, or 0 if all are over. The time-out starts once Kafka
 * has the commands. Until then the writer's own delivery time-out bounds the wait.
 */
static int64_t review(const struct lw_link *link, struct flight *flights, size_t count,
                      int64_t timeout_ms)
{
    int64_t now_ms = lw_clock_monotonic_ms(), next_ms = INT64_MAX;
    for (struct flight *flight = flights; flight < flights + count; flight++) {
        int64_t due_ms =
            flight->unacknowledged > 0 ? now_ms + POLL_EVERY_MS : flight->heard_at_ms + timeout_ms;
        if (due_ms <= now_ms)
            time_out(link, flight, timeout_ms);
        if (flight->is_fast)
            due_ms =
                LW_MIN(due_ms, LW_MAX(flight->heard_at_ms + ASK_AGAIN_MS, now_ms + POLL_EVERY_MS));
        if (!is_over(flight))
            next_ms = LW_MIN(next_ms, due_ms);
    }
    return next_ms < INT64_MAX ? next_ms : 0;
}

/* Sends overdue fast reads again as ordinary commands, whose results cannot be lost. */
static void ask_again(struct lw_link *link, struct flight *flight)
{
    pthread_mutex_lock(&link->lock);
    bool is_overdue = flight->is_fast && flight->unacknowledged == 0 &&
                      lw_clock_monotonic_ms() >= flight->heard_at_ms + ASK_AGAIN_MS;
    if (is_overdue) {
        flight->is_fast = false;
        flight->unacknowledged = flight->count;
    }
    pthread_mutex_unlock(&link->lock);
    if (is_overdue)
        launch(link, flight);
}

static void await_flights(struct lw_link *link, struct flight *flights, size_t count,
                          int64_t timeout_ms)
{
    pthread_mutex_lock(&link->lock);
    for (int64_t next_ms; (next_ms = review(link, flights, count, timeout_ms)) != 0;) {
        struct timespec until = {next_ms / 1000, next_ms % 1000 * 1000000};
        if (pthread_cond_clockwait(flights->changed, &link->lock, CLOCK_MONOTONIC, &until) == 0)
            continue;
        pthread_mutex_unlock(&link->lock);
        link_poll_writer(link);
        for (size_t i = 0; i < count; i++)
            ask_again(link, &flights[i]);
        pthread_mutex_lock(&link->lock);
    }
    for (size_t i = 0; i < count; i++)
        TAILQ_REMOVE(&link->flights, &flights[i], in_link);
    pthread_mutex_unlock(&link->lock);
}

/* Gives each unanswered command its failure, and the call the first of them. */
static bool report_failures(struct lw_call *call, const struct flight *flights, size_t count)
{
    bool succeeded = true;
    for (const struct flight *flight = flights + count; flight-- > flights;) {
        if (flight->failure == LW_FAIL_NONE)
            continue;
        succeeded = lw_fail(call, flight->failure, "%s", flight->error.text);
        for (size_t i = 0; i < flight->count; i++)
            if (flight->exchanges[i]->result == NULL)
                flight->exchanges[i]->failure = call->failure.message;
    }
    return succeeded;
}

bool lw_link_exchange(struct lw_call *call, struct lw_arena *arena, struct lw_exchange *exchanges,
                      size_t count)
{
    struct lw_link *link = call->session->link;
    struct lw_arena scratch = {0};
    pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
    struct flight *flights = LW_ALLOC(&scratch, struct flight, call->session->worker_count);
    size_t flight_count = 0;
    for (struct lw_exchange *exchange = exchanges; exchange < exchanges + count; exchange++) {
        struct listener *listener = link->listeners;
        while (listener->worker != exchange->worker)
            LW_ASSERT(++listener < link->listeners + call->session->worker_count);
        struct flight *flight = flights;
        while (flight < flights + flight_count && flight->listener != listener)
            flight++;
        if (flight == flights + flight_count)
            flights[flight_count++] =
                (struct flight){.listener = listener, .changed = &changed, .arena = arena};
        exchange->result = exchange->failure = NULL;
        LW_APPEND(&scratch, flight->exchanges, flight->count, exchange);
        flight->unacknowledged = flight->unanswered = flight->count;
    }

    board(link, flights, flight_count);
    for (size_t i = 0; i < flight_count; i++)
        launch(link, &flights[i]);
    await_flights(link, flights, flight_count,
                  call->timeout_ms > 0 ? call->timeout_ms : LW_CALL_TIMEOUT_DEFAULT_MS);
    bool succeeded = report_failures(call, flights, flight_count);
    pthread_cond_destroy(&changed);
    lw_arena_deinit(&scratch);
    return succeeded;
}

bool lw_link_post(struct lw_call *call, struct lw_exchange *exchanges, size_t count)
{
    return lw_link_exchange(call, NULL, exchanges, count);
}

struct lw_link *lw_link_open(const struct lw_session *session)
{
    struct lw_link *link = lw_calloc(1, sizeof *link);
    struct lw_arena *arena = &link->arena;
    link->session = session;
    link->address = lw_fresh_id(session, arena);
    LW_ASSERT(strlen(link->address) < ADDRESS_MAX_BYTES / 2);
    link->listeners = LW_ALLOC(arena, struct listener, session->worker_count);
    for (size_t i = 0; i < session->worker_count; i++) {
        const struct lw_contract *worker = session->workers[i]->contract;
        const char *prefix = session->settings->prefix;
        link->listeners[i] = (struct listener){
            .link = link,
            .tables = session->workers[i],
            .worker = worker,
            .command_topic = lw_topic_name(arena, prefix, worker->name, LW_TOPIC_COMMANDS),
            .result_topic = lw_topic_name(arena, prefix, worker->name, LW_TOPIC_RESULTS),
            .answer_topic = lw_topic_name(arena, prefix, worker->name, LW_TOPIC_ANSWERS),
        };
    }
    pthread_mutex_init(&link->writer_lock, NULL);
    pthread_mutex_init(&link->lock, NULL);
    pthread_cond_init(&link->listener_changed, NULL);
    TAILQ_INIT(&link->flights);
    return link;
}

void lw_link_close(struct lw_link *link)
{
    pthread_mutex_lock(&link->lock);
    link->closing = true;
    pthread_mutex_unlock(&link->lock);
    pthread_mutex_lock(&link->writer_lock);
    lw_writer_close(link->writer);
    link->writer = NULL;
    pthread_mutex_unlock(&link->writer_lock);
    for (size_t i = 0; i < link->session->worker_count; i++)
        if (link->listeners[i].has_thread)
            pthread_join(link->listeners[i].thread, NULL);
    pthread_cond_destroy(&link->listener_changed);
    pthread_mutex_destroy(&link->lock);
    pthread_mutex_destroy(&link->writer_lock);
    lw_arena_deinit(&link->arena);
    free(link);
}
