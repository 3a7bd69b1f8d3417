/* The thread that reads one worker's results and answers, and hands each to its call. */
#include <signal.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "kafka/reader.h"
#include "operations/link_parts.h"

enum {
    READ_SLICE_MS = 20 /* How soon a listener notices that the link is closing. */
};

/* Needs the link's lock. */
static void take_result(struct flight *flight, size_t index, struct lw_bytes value)
{
    struct lw_exchange *exchange = flight->exchanges[index];
    const void *result = lw_message_unpack(flight->arena, exchange->worker->result, value);
    const ResultHeader *header = result != NULL ? lw_result_header(result) : NULL;
    if (exchange->result != NULL || header == NULL ||
        !lw_text_equal(header->request_id, lw_command_header(exchange->command)->request_id))
        return;
    exchange->result = result;
    flight->heard_at_ms = lw_clock_monotonic_ms();
    if (--flight->unanswered == 0)
        pthread_cond_signal(flight->changed);
}

static void hand_out(struct listener *listener, const struct lw_reader_record *record)
{
    struct lw_link *link = listener->link;
    size_t length = strlen(link->address);
    char key[ADDRESS_MAX_BYTES] = {0};
    if (record->key.size <= length || record->key.size >= sizeof key ||
        memcmp(record->key.data, link->address, length) != 0)
        return;
    memcpy(key, record->key.data, record->key.size);
    char *end;
    uintptr_t ticket = strtoull(key + length + 1, &end, 10);
    size_t index = *end == '.' ? strtoull(end + 1, NULL, 10) : SIZE_MAX;
    pthread_mutex_lock(&link->lock);
    struct flight *flight = flight_with(link, ticket);
    if (flight != NULL && flight->listener == listener && flight->arena != NULL &&
        index < flight->count)
        take_result(flight, index, record->value);
    pthread_mutex_unlock(&link->lock);
}

/* Returns when the link closes or the reader fails. A broker's outage is no failure. */
static void read_results(struct listener *listener, struct lw_reader *reader,
                         struct lw_error *error)
{
    struct lw_link *link = listener->link;
    size_t count;
    const struct lw_reader_position *position = lw_reader_positions(reader, &count);
    pthread_mutex_lock(&link->lock);
    listener->partition = position->partition;
    listener->partition_count = position->partition_count;
    /* A reply address is chosen for one partition, so the two topics must have equally many. */
    listener->reads_answers = count > 1 && position[1].partition_count == position->partition_count;
    listener->state = LISTENER_READING;
    pthread_cond_broadcast(&link->listener_changed);
    for (enum lw_reader_status status = LW_READER_IDLE;
         status != LW_READER_FAILED && !link->closing;) {
        pthread_mutex_unlock(&link->lock);
        struct lw_reader_record record;
        status = lw_reader_next(reader, READ_SLICE_MS, &record, error);
        if (status == LW_READER_RECORD)
            hand_out(listener, &record);
        else
            link_poll_writer(link); /* Or librdkafka's events would pile up while nobody calls. */
        pthread_mutex_lock(&link->lock);
    }
    pthread_mutex_unlock(&link->lock);
}

static void *run_listener(void *context)
{
    struct listener *listener = context;
    struct lw_link *link = listener->link;
    struct lw_reader_source source = {.topic = listener->result_topic,
                                      .partitions = LW_PARTITIONS_OF_KEY,
                                      .key = link->address,
                                      .from = LW_FROM_END};
    struct lw_reader_source sources[] = {source, source};
    sources[1].topic = listener->answer_topic;
    sources[1].optional = true;
    struct lw_error error = {""};
    bool is_brief = lw_text_equal(link->session->name, "cli");
    struct lw_reader *reader =
        lw_reader_open_for(is_brief ? LW_READER_BRIEF : LW_READER_LASTING, link->session->settings,
                           link->session->client_id, sources, LW_COUNT(sources), &error);
    if (reader != NULL)
        read_results(listener, reader, &error);
    lw_reader_close(reader);

    pthread_mutex_lock(&link->lock);
    listener->state = LISTENER_STOPPED;
    for (struct flight *each = TAILQ_FIRST(&link->flights); each != NULL;
         each = TAILQ_NEXT(each, in_link))
        if (each->listener == listener && each->arena != NULL)
            give_up(each, LW_FAIL_UNAVAILABLE, error.text);
    pthread_cond_broadcast(&link->listener_changed);
    pthread_mutex_unlock(&link->lock);
    return NULL;
}

/* The thread blocks all signals, which are the program's own to handle. */
void link_start_listener(struct listener *listener)
{
    if (listener->has_thread)
        pthread_join(listener->thread, NULL);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    listener->has_thread = pthread_create(&listener->thread, NULL, run_listener, listener) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    LW_ASSERT(listener->has_thread);
    listener->state = LISTENER_OPENING;
}
