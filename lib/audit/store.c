/* Shares one indexer among a process's threads. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "audit/snapshot.h"

enum {
    /* Longer than a run that waits for Kafka, and shorter than a first build of a large log. */
    TURN_WAIT_S = 35
};

struct audit_store {
    struct indexer indexer; /* It belongs to the thread that has set `is_running`. */
    atomic_bool interrupted;

    pthread_mutex_t lock; /* Guards the rest. */
    pthread_cond_t finished;
    bool is_running;
    uint64_t runs_begun;
    uint64_t level_run; /* The last that succeeded. */
    struct store_file file;
    bool is_damaged;
};

struct audit_store *audit_store_open(const struct lw_settings *settings)
{
    struct audit_store *store = lw_calloc(1, sizeof(*store));
    store->indexer = (struct indexer){.settings = settings, .interrupted = &store->interrupted};
    LW_ASSERT(pthread_mutex_init(&store->lock, NULL) == 0);
    LW_ASSERT(pthread_cond_init(&store->finished, NULL) == 0);
    return store;
}

const struct lw_settings *store_settings(const struct audit_store *store)
{
    return store->indexer.settings;
}

bool store_has_index(const struct audit_store *store)
{
    return !lw_text_equal_any_case(store_settings(store)->audit_index, "off");
}

/* Called with the lock held, which it lets go of meanwhile. */
static enum indexer_result run(struct audit_store *store, bool only_if_present,
                               const struct audit_listener *listener, struct lw_error *error)
{
    struct indexer *indexer = &store->indexer;
    uint64_t number = ++store->runs_begun;
    bool is_damaged = store->is_damaged;
    store->is_running = true;
    pthread_mutex_unlock(&store->lock);
    enum indexer_result result = indexer_locate(indexer, error);
    bool runs = result == INDEXER_LEVEL && !(only_if_present && access(indexer->path, F_OK) != 0);
    if (runs)
        result = indexer_run(indexer, is_damaged, listener, error);
    pthread_mutex_lock(&store->lock);
    if (runs && result == INDEXER_LEVEL) {
        store->level_run = number;
        store->is_damaged &= !is_damaged;
        snprintf(store->file.path, sizeof(store->file.path), "%s", indexer->path);
        memcpy(store->file.salt, indexer->index.salt, INDEX_SALT_BYTES);
    }
    store->is_running = false;
    pthread_cond_broadcast(&store->finished);
    return result;
}

/* Any run that begins after the call will do, so the threads that wait together share one. */
static enum indexer_result take_turn(struct audit_store *store, bool skips_refresh,
                                     bool only_if_present, const struct audit_listener *listener,
                                     struct lw_error *error)
{
    uint64_t needed_run = skips_refresh && !store->is_damaged ? 1 : store->runs_begun + 1;
    struct timespec deadline = {.tv_sec = time(NULL) + TURN_WAIT_S};
    while (store->level_run < needed_run) {
        if (!store->is_running)
            return run(store, only_if_present, listener, error);
        if (pthread_cond_timedwait(&store->finished, &store->lock, &deadline) != 0) {
            lw_error_set(error, "It is still being built. Try again in a minute.");
            return INDEXER_UNUSABLE;
        }
    }
    return INDEXER_LEVEL;
}

static enum indexer_result explain(enum indexer_result result, struct lw_error *error)
{
    if (result == INDEXER_UNUSABLE)
        lw_error_set(error, "The audit index cannot be used. %s", error->text);
    return result;
}

enum indexer_result store_refresh(struct audit_store *store, bool skips_refresh,
                                  const struct audit_listener *listener, struct store_file *file,
                                  struct lw_error *error)
{
    if (!store_has_index(store)) {
        lw_error_set(error, "The setting audit.index is off.");
        return explain(INDEXER_UNUSABLE, error);
    }
    pthread_mutex_lock(&store->lock);
    enum indexer_result result = take_turn(store, skips_refresh, false, listener, error);
    *file = store->file;
    pthread_mutex_unlock(&store->lock);
    return explain(result, error);
}

bool audit_store_refresh(struct audit_store *store, struct lw_error *error)
{
    struct store_file file;
    return !store_has_index(store) ||
           store_refresh(store, false, NULL, &file, error) == INDEXER_LEVEL;
}

bool audit_store_apply_erasures(struct audit_store *store, struct lw_error *error)
{
    if (!store_has_index(store))
        return true;
    pthread_mutex_lock(&store->lock);
    enum indexer_result result = take_turn(store, false, true, NULL, error);
    /* With no path, there is nowhere that an index could be. */
    bool has_no_file =
        !store->is_running && store->indexer.path == NULL && result == INDEXER_UNUSABLE;
    pthread_mutex_unlock(&store->lock);
    return has_no_file || explain(result, error) == INDEXER_LEVEL;
}

void store_report_damage(struct audit_store *store, const uint8_t *salt)
{
    pthread_mutex_lock(&store->lock);
    store->is_damaged |= memcmp(store->file.salt, salt, INDEX_SALT_BYTES) == 0;
    pthread_mutex_unlock(&store->lock);
}

void audit_store_interrupt(struct audit_store *store)
{
    store->interrupted = true;
}

void audit_store_close(struct audit_store *store)
{
    if (store == NULL)
        return;
    indexer_deinit(&store->indexer);
    pthread_cond_destroy(&store->finished);
    pthread_mutex_destroy(&store->lock);
    free(store);
}
