/* One thread for each call. Whichever side is the last to need the call frees it. */
#include "kafka/timed_call.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/arena.h"
#include "base/assert.h"
#include "base/clock.h"

enum {
    ASK_EVERY_MS = 100
};

struct timed_call {
    void (*call)(void *context);
    void (*clean_up)(void *context);
    void *context;
    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t changed;
    bool returned;
    bool left_behind;
};

static atomic_int abandoned;

static void free_call(struct timed_call *timed)
{
    pthread_cond_destroy(&timed->changed);
    pthread_mutex_destroy(&timed->lock);
    free(timed);
}

static void *run(void *argument)
{
    struct timed_call *timed = argument;
    timed->call(timed->context);
    pthread_mutex_lock(&timed->lock);
    timed->returned = true;
    bool left_behind = timed->left_behind;
    pthread_cond_signal(&timed->changed);
    pthread_mutex_unlock(&timed->lock);
    if (left_behind) {
        timed->clean_up(timed->context);
        free_call(timed);
        abandoned--;
    }
    return NULL;
}

static struct timespec after(int64_t wait_ms)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t ns = now.tv_nsec + wait_ms % 1000 * 1000000;
    return (struct timespec){now.tv_sec + wait_ms / 1000 + ns / 1000000000, ns % 1000000000};
}

bool lw_timed_call_run(void (*call)(void *context), void (*clean_up)(void *context), void *context,
                       bool (*give_up)(void *context, int64_t waited_ms))
{
    struct timed_call *timed = lw_calloc(1, sizeof *timed);
    *timed = (struct timed_call){.call = call, .clean_up = clean_up, .context = context};
    pthread_mutex_init(&timed->lock, NULL);
    pthread_cond_init(&timed->changed, NULL);
    int64_t began_ms = lw_clock_monotonic_ms();
    pthread_t thread;
    LW_ASSERT(pthread_create(&thread, NULL, run, timed) == 0);
    (void)pthread_detach(thread);

    pthread_mutex_lock(&timed->lock);
    while (!timed->returned && !give_up(context, lw_clock_monotonic_ms() - began_ms)) {
        struct timespec next = after(ASK_EVERY_MS);
        (void)pthread_cond_clockwait(&timed->changed, &timed->lock, CLOCK_MONOTONIC, &next);
    }
    bool returned = timed->returned;
    timed->left_behind = !returned;
    abandoned += !returned;
    pthread_mutex_unlock(&timed->lock);
    if (returned)
        free_call(timed);
    return returned;
}

int lw_timed_calls_abandoned(void)
{
    return abandoned;
}
