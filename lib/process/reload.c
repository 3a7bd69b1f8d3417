/* Hands configs from the threads that read them to the loop. */
#include "process/reload.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"

struct lw_reloader {
    const struct lw_worker *worker;
    const char *folder;

    /* Held for a whole reload. Only a reload makes `newest` old, so it may read that unlocked. */
    pthread_mutex_t reading;

    pthread_mutex_t lock; /* For the rest. */
    struct lw_game_config *newest;
    struct lw_game_config *taken;
    struct lw_config_state state;
};

struct lw_reloader *lw_reloader_new(const struct lw_worker *worker, const char *folder)
{
    struct lw_reloader *reloader = lw_calloc(1, sizeof *reloader);
    reloader->worker = worker;
    reloader->folder = folder;
    pthread_mutex_init(&reloader->reading, NULL);
    pthread_mutex_init(&reloader->lock, NULL);
    reloader->newest = lw_game_config_load(worker, folder);
    return reloader;
}

void lw_reloader_free(struct lw_reloader *reloader)
{
    if (reloader == NULL)
        return;
    if (reloader->taken != reloader->newest)
        lw_game_config_free(reloader->taken);
    lw_game_config_free(reloader->newest);
    pthread_mutex_destroy(&reloader->reading);
    pthread_mutex_destroy(&reloader->lock);
    free(reloader);
}

const struct lw_game_config *lw_reloader_take(struct lw_reloader *reloader)
{
    pthread_mutex_lock(&reloader->lock);
    struct lw_game_config *fresh = reloader->newest != reloader->taken ? reloader->newest : NULL;
    if (fresh != NULL) {
        lw_game_config_free(reloader->taken);
        reloader->taken = fresh;
        (void)snprintf(reloader->state.version, sizeof reloader->state.version, "%s",
                       fresh->version);
        reloader->state.errors = fresh->report->errors.count;
    }
    pthread_mutex_unlock(&reloader->lock);
    return fresh;
}

/* Takes NULL for a reload that was refused. */
static void offer(struct lw_reloader *reloader, struct lw_game_config *fresh)
{
    pthread_mutex_lock(&reloader->lock);
    reloader->state.refused = fresh == NULL;
    if (fresh != NULL) {
        if (reloader->newest != reloader->taken)
            lw_game_config_free(reloader->newest);
        reloader->newest = fresh;
    }
    pthread_mutex_unlock(&reloader->lock);
}

struct lw_reload_reply lw_reloader_run(struct lw_reloader *reloader, struct lw_arena *arena,
                                       const char *asker, bool dry_run)
{
    pthread_mutex_lock(&reloader->reading);
    const char *previous = lw_text_copy(arena, reloader->newest->version);
    struct lw_error error;
    struct lw_game_config *fresh =
        lw_game_config_reload(reloader->worker, reloader->folder, reloader->newest, &error);
    struct lw_reload_reply reply = {
        .previous = previous,
        .version = fresh != NULL ? lw_text_copy(arena, fresh->version) : previous,
        .refusal = fresh != NULL ? "" : lw_text_copy(arena, error.text),
    };
    if (dry_run) {
        lw_game_config_free(fresh);
    } else if (fresh != NULL) {
        lw_log(LW_LOG_INFO, "Reloading for %s.", asker);
        lw_game_config_log(fresh, reloader->folder);
        offer(reloader, fresh);
    } else {
        lw_log(LW_LOG_ERROR, "Refused the reload for %s, and kept config %s: %s", asker, previous,
               error.text);
        offer(reloader, NULL);
    }
    pthread_mutex_unlock(&reloader->reading);
    return reply;
}

struct lw_config_state lw_reloader_state(struct lw_reloader *reloader)
{
    pthread_mutex_lock(&reloader->lock);
    struct lw_config_state state = reloader->state;
    pthread_mutex_unlock(&reloader->lock);
    return state;
}
