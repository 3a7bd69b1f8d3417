/* Hands configs from the thread that reads them to the loop. */
#include "process/reload.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"

struct lw_reloader {
    const struct lw_worker *worker;
    const char *folder;

    /* The reading thread's own. Only it replaces `newest`, so it may read that unlocked. */
    struct lw_game_config *held;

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
    lw_game_config_free(reloader->held);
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

struct lw_reload_reply lw_reloader_read(struct lw_reloader *reloader, struct lw_arena *arena)
{
    lw_reloader_drop(reloader);
    const char *previous = lw_text_copy(arena, reloader->newest->version);
    struct lw_error error;
    reloader->held =
        lw_game_config_reload(reloader->worker, reloader->folder, reloader->newest, &error);
    if (reloader->held == NULL)
        return (struct lw_reload_reply){
            .previous = previous, .version = previous, .refusal = lw_text_copy(arena, error.text)};
    return (struct lw_reload_reply){.previous = previous,
                                    .version = lw_text_copy(arena, reloader->held->version),
                                    .refusal = "",
                                    .held = true};
}

void lw_reloader_apply(struct lw_reloader *reloader, const char *asker)
{
    LW_ASSERT(reloader->held != NULL);
    lw_log(LW_LOG_INFO, "Reloading for %s.", asker);
    lw_game_config_log(reloader->held, reloader->folder);
    pthread_mutex_lock(&reloader->lock);
    if (reloader->newest != reloader->taken)
        lw_game_config_free(reloader->newest);
    reloader->newest = reloader->held;
    reloader->state.refused = false;
    pthread_mutex_unlock(&reloader->lock);
    reloader->held = NULL;
}

void lw_reloader_drop(struct lw_reloader *reloader)
{
    lw_game_config_free(reloader->held);
    reloader->held = NULL;
}

void lw_reloader_refuse(struct lw_reloader *reloader, const char *asker, const char *refusal)
{
    lw_log(LW_LOG_ERROR, "Refused the reload for %s, and kept config %s: %s", asker,
           reloader->newest->version, refusal);
    pthread_mutex_lock(&reloader->lock);
    reloader->state.refused = true;
    pthread_mutex_unlock(&reloader->lock);
}

struct lw_config_state lw_reloader_state(struct lw_reloader *reloader)
{
    pthread_mutex_lock(&reloader->lock);
    struct lw_config_state state = reloader->state;
    pthread_mutex_unlock(&reloader->lock);
    return state;
}
