/* The main loop's latest heartbeat, protected by a lock. */
#include "process/health.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/clock.h"

struct lw_health {
    int64_t patience_ms;
    pthread_mutex_t lock; /* For the rest. */
    int64_t beat_at_ms;
    struct lw_error not_ready;
};

struct lw_health *lw_health_new(int64_t patience_ms)
{
    struct lw_health *health = lw_calloc(1, sizeof *health);
    health->patience_ms = patience_ms;
    pthread_mutex_init(&health->lock, NULL);
    lw_health_beat(health, "Starting.");
    return health;
}

void lw_health_free(struct lw_health *health)
{
    if (health == NULL)
        return;
    pthread_mutex_destroy(&health->lock);
    free(health);
}

void lw_health_beat(struct lw_health *health, const char *not_ready)
{
    pthread_mutex_lock(&health->lock);
    health->beat_at_ms = lw_clock_monotonic_ms();
    if (not_ready != NULL)
        lw_error_set(&health->not_ready, "%s", not_ready);
    else
        health->not_ready.text[0] = '\0';
    pthread_mutex_unlock(&health->lock);
}

enum lw_condition lw_health_read(struct lw_health *health, struct lw_error *reason)
{
    pthread_mutex_lock(&health->lock);
    int64_t silent_ms = lw_clock_monotonic_ms() - health->beat_at_ms;
    *reason = health->not_ready;
    pthread_mutex_unlock(&health->lock);
    if (silent_ms <= health->patience_ms)
        return reason->text[0] == '\0' ? LW_READY : LW_NOT_READY;
    lw_error_set(reason, "The main loop has not run for %d s.", (int)(silent_ms / 1000));
    return LW_STUCK;
}
