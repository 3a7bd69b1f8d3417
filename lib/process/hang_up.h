/*
 * SIGHUP reloads all of the worker's instances or none, as `lootworks reload WORKER` does. That
 * runs on a thread of its own, because the steward must answer for this instance meanwhile.
 */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "process/reload.h"
#include "settings/settings.h"

/* The first three fields are borrowed. Zero the rest. */
struct lw_hang_up {
    const struct lw_settings *settings;
    const char *worker;
    struct lw_reloader *reloader;

    bool has_thread;
    pthread_t thread;
    atomic_bool finished;
    atomic_bool stopping;
};

/* Starts a reload if a SIGHUP has come and no earlier one is running. It does not wait. */
void lw_hang_up_poll(struct lw_hang_up *hang_up);

/* Cuts short the reload that is running, if any, and waits for its thread. */
void lw_hang_up_stop(struct lw_hang_up *hang_up);
