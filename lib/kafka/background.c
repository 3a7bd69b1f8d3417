/* Two semaphores pass the job's memory from one thread to the other and back. */
#include "kafka/background.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/assert.h"

struct lw_background {
    void (*job)(void *context);
    void (*done)(void *context);
    void *context;
    pthread_t thread;
    sem_t started;
    sem_t ended;
    atomic_bool is_done;
    bool must_stop;
};

/* Only a signal makes the wait fail. */
static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *run(void *argument)
{
    struct lw_background *background = argument;
    for (await(&background->started); !background->must_stop; await(&background->started)) {
        background->job(background->context);
        background->is_done = true;
        (void)sem_post(&background->ended);
        background->done(background->context);
    }
    return NULL;
}

struct lw_background *lw_background_new(void (*job)(void *context), void (*done)(void *context),
                                        void *context)
{
    struct lw_background *background = lw_calloc(1, sizeof *background);
    *background = (struct lw_background){.job = job, .done = done, .context = context};
    LW_ASSERT(sem_init(&background->started, 0, 0) == 0 && sem_init(&background->ended, 0, 0) == 0);
    LW_ASSERT(pthread_create(&background->thread, NULL, run, background) == 0);
    return background;
}

void lw_background_free(struct lw_background *background)
{
    if (background == NULL)
        return;
    background->must_stop = true;
    (void)sem_post(&background->started);
    (void)pthread_join(background->thread, NULL);
    (void)sem_destroy(&background->started);
    (void)sem_destroy(&background->ended);
    free(background);
}

void lw_background_start(struct lw_background *background)
{
    background->is_done = false;
    (void)sem_post(&background->started);
}

bool lw_background_is_done(struct lw_background *background)
{
    return background->is_done;
}

void lw_background_wait(struct lw_background *background)
{
    await(&background->ended);
}
