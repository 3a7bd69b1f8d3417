/* What link.c, which sends, shares with link_listener.c, which reads the results. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "operations/link.h"

enum {
    ADDRESS_MAX_BYTES = 128
};

enum listener_state {
    LISTENER_STOPPED,
    LISTENER_OPENING,
    LISTENER_READING,
};

struct listener {
    struct lw_link *link;
    const struct lw_worker *tables;
    const struct lw_contract *worker;
    const char *command_topic, *result_topic, *answer_topic;
    bool is_prepared; /* The writer has looked the command topic up. Guarded by `writer_lock`. */

    enum listener_state state;
    bool has_thread;
    pthread_t thread;
    bool reads_answers;
    int32_t partition, partition_count;
};

/* One call's commands to one worker. */
struct flight {
    TAILQ_ENTRY(flight) in_link;
    struct listener *listener;
    uintptr_t ticket;
    pthread_cond_t *changed;
    struct lw_arena *arena; /* For the results. NULL if none are wanted. */
    struct lw_exchange **exchanges;
    size_t count;
    int32_t partition, partition_count;
    bool is_fast; /* It has only queries, and they were last sent as fast reads. */

    size_t unacknowledged, unanswered;
    int64_t heard_at_ms; /* When Kafka last acknowledged a command, or the worker answered one. */
    enum lw_failure_kind failure;
    struct lw_error error;
};

struct lw_link {
    const struct lw_session *session;
    struct lw_arena arena;
    const char *address;
    struct listener *listeners; /* One for each of the session's workers. */

    pthread_mutex_t writer_lock; /* Taken before `lock`. */
    struct lw_writer *writer;

    pthread_mutex_t lock; /* Guards the rest, the listeners, and the flights that are listed. */
    pthread_cond_t listener_changed;
    TAILQ_HEAD(, flight) flights;
    uintptr_t last_ticket;
    bool closing;
};

/* All but the last of these need the link's lock to be held. */

static inline bool is_over(const struct flight *flight)
{
    return flight->failure != LW_FAIL_NONE ||
           (flight->arena != NULL ? flight->unanswered : flight->unacknowledged) == 0;
}

static inline void give_up(struct flight *flight, enum lw_failure_kind kind, const char *why)
{
    if (is_over(flight))
        return;
    flight->failure = kind;
    lw_error_set(&flight->error, "%s", why);
    pthread_cond_signal(flight->changed);
}

/* NULL if its call has stopped waiting. */
static inline struct flight *flight_with(struct lw_link *link, uintptr_t ticket)
{
    struct flight *flight = TAILQ_FIRST(&link->flights);
    while (flight != NULL && flight->ticket != ticket)
        flight = TAILQ_NEXT(flight, in_link);
    return flight != NULL && !is_over(flight) ? flight : NULL;
}

void link_start_listener(struct listener *listener);

/* If another thread has the writer, that thread polls it. */
void link_poll_writer(struct lw_link *link);
