/* One thread for each call. Whichever side is the last to need the errand frees it. */
#include "kafka/errand.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/arena.h"
#include "base/assert.h"

struct errand {
    void (*call)(void *context);
    void (*clean_up)(void *context);
    void *context;
    pthread_mutex_t lock; /* For the rest. */
    pthread_cond_t changed;
    bool returned;
    bool left_behind;
};

static atomic_int strays;

static void errand_free(struct errand *errand)
{
    pthread_cond_destroy(&errand->changed);
    pthread_mutex_destroy(&errand->lock);
    free(errand);
}

static void *run(void *argument)
{
    struct errand *errand = argument;
    errand->call(errand->context);
    pthread_mutex_lock(&errand->lock);
    errand->returned = true;
    bool left_behind = errand->left_behind;
    pthread_cond_signal(&errand->changed);
    pthread_mutex_unlock(&errand->lock);
    if (left_behind) {
        errand->clean_up(errand->context);
        errand_free(errand);
        strays--;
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

bool lw_errand_run(void (*call)(void *context), void (*clean_up)(void *context), void *context,
                   int64_t wait_ms)
{
    struct errand *errand = lw_calloc(1, sizeof *errand);
    *errand = (struct errand){.call = call, .clean_up = clean_up, .context = context};
    pthread_mutex_init(&errand->lock, NULL);
    pthread_cond_init(&errand->changed, NULL);
    struct timespec deadline = after(wait_ms);
    pthread_t thread;
    LW_ASSERT(pthread_create(&thread, NULL, run, errand) == 0);
    (void)pthread_detach(thread);

    pthread_mutex_lock(&errand->lock);
    while (!errand->returned &&
           pthread_cond_clockwait(&errand->changed, &errand->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    bool returned = errand->returned;
    errand->left_behind = !returned;
    strays += !returned;
    pthread_mutex_unlock(&errand->lock);
    if (returned)
        errand_free(errand);
    return returned;
}

int lw_errand_strays(void)
{
    return strays;
}
