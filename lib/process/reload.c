/* Hands configs from the thread that reads them to the loop. */
#include "process/reload.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/text.h"

struct lw_reloader {
    const struct lw_worker *worker;
    const char *folder;

    struct lw_game_config *held; /* Only the thread that reloads uses it. */

    /* Replacing `newest` takes both locks, so either is enough to read it. This one is held long.
     */
    pthread_mutex_t replacing;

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
    pthread_mutex_init(&reloader->replacing, NULL);
    reloader->newest = lw_game_config_read(worker, folder);
    lw_game_config_log(reloader->newest, folder);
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
    pthread_mutex_destroy(&reloader->replacing);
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
        (void)snprintf(reloader->state.change_id, sizeof reloader->state.change_id, "%s",
                       fresh->change_id);
        reloader->state.is_pushed = fresh->is_pushed;
        reloader->state.errors = fresh->report->errors.count;
    }
    pthread_mutex_unlock(&reloader->lock);
    return fresh;
}

/* Call it with `replacing`. */
static void replace(struct lw_reloader *reloader, struct lw_game_config *config, const char *asker)
{
    lw_log(LW_LOG_INFO, "Reloading for %s.", asker);
    lw_game_config_log(config, reloader->folder);
    pthread_mutex_lock(&reloader->lock);
    if (reloader->newest != reloader->taken)
        lw_game_config_free(reloader->newest);
    reloader->newest = config;
    reloader->state.refused = false;
    pthread_mutex_unlock(&reloader->lock);
}

void lw_reloader_replace(struct lw_reloader *reloader, struct lw_game_config *config,
                         const char *asker)
{
    pthread_mutex_lock(&reloader->replacing);
    replace(reloader, config, asker);
    pthread_mutex_unlock(&reloader->replacing);
}

struct lw_game_config *lw_reloader_read_folder(struct lw_reloader *reloader, struct lw_error *error)
{
    pthread_mutex_lock(&reloader->replacing);
    struct lw_game_config *config =
        lw_game_config_reload(reloader->worker, reloader->folder, reloader->newest, error);
    pthread_mutex_unlock(&reloader->replacing);
    return config;
}

struct lw_reload_reply lw_reloader_read(struct lw_reloader *reloader, struct lw_arena *arena)
{
    lw_reloader_drop(reloader);
    pthread_mutex_lock(&reloader->replacing);
    const char *previous = lw_text_copy(arena, reloader->newest->version);
    bool is_pushed = reloader->newest->is_pushed;
    pthread_mutex_unlock(&reloader->replacing);
    struct lw_error error;
    if (is_pushed)
        lw_error_set(&error, "It uses a pushed config, and not its folder. Run `lootworks config "
                             "push`, or `lootworks config rollback --to-folders`.");
    else
        reloader->held = lw_reloader_read_folder(reloader, &error);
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
    struct lw_game_config *config = reloader->held;
    LW_ASSERT(config != NULL);
    reloader->held = NULL;
    pthread_mutex_lock(&reloader->replacing);
    config->change_id = lw_text_copy(&config->arena, reloader->newest->change_id);
    if (reloader->newest->is_pushed)
        lw_game_config_free(config);
    else
        replace(reloader, config, asker);
    pthread_mutex_unlock(&reloader->replacing);
}

void lw_reloader_drop(struct lw_reloader *reloader)
{
    lw_game_config_free(reloader->held);
    reloader->held = NULL;
}

void lw_reloader_refuse(struct lw_reloader *reloader, const char *asker, const char *refusal)
{
    lw_log(LW_LOG_ERROR, "Refused the reload for %s, and kept config %s: %s", asker,
           lw_reloader_state(reloader).version, refusal);
    pthread_mutex_lock(&reloader->lock);
    /* The metric warns that an edit is not in use. With a pushed config the folder does not count.
     */
    reloader->state.refused = !reloader->newest->is_pushed;
    pthread_mutex_unlock(&reloader->lock);
}

struct lw_config_state lw_reloader_state(struct lw_reloader *reloader)
{
    pthread_mutex_lock(&reloader->lock);
    struct lw_config_state state = reloader->state;
    pthread_mutex_unlock(&reloader->lock);
    return state;
}
