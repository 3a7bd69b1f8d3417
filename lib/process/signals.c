/* Waits for signals, and enforces the shutdown deadline. */
#include "process/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

static struct {
    sigset_t set;
    int64_t timeout_ms;
    atomic_bool stop;
    atomic_bool reload;
    atomic_int failure; /* The exit status of a process that stops by itself, or 0. */

    pthread_mutex_t lock; /* For the rest. The thread that ends the process never gives it back. */
    bool deferred;
    void (*farewell)(void *context);
    void *context;
} signals = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Call it with the lock held. */
static _Noreturn void exit_now(int status)
{
    if (signals.farewell != NULL)
        signals.farewell(signals.context);
    _exit(status);
}

static void *wait_for_signals(void *unused)
{
    (void)unused;
    int number = SIGHUP;
    while (sigwait(&signals.set, &number) != 0 || number == SIGHUP)
        signals.reload = true;
    if (signals.failure == 0)
        lw_log(LW_LOG_INFO, "Stopping on %s.", number == SIGTERM ? "SIGTERM" : "SIGINT");
    pthread_mutex_lock(&signals.lock);
    if (!signals.deferred)
        exit_now(EXIT_SUCCESS);
    pthread_mutex_unlock(&signals.lock);
    signals.stop = true;

    int64_t deadline_ms = lw_clock_monotonic_ms() + signals.timeout_ms;
    while (lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(lw_clock_left_ms(deadline_ms));
    lw_log(LW_LOG_ERROR,
           "Not stopped after %d ms, so exiting now. Whatever was not committed is decided again.",
           (int)signals.timeout_ms);
    pthread_mutex_lock(&signals.lock);
    exit_now(signals.failure != 0 ? signals.failure : EXIT_FAILURE);
}

void lw_signals_start(int64_t shutdown_timeout_ms)
{
    signals.timeout_ms = shutdown_timeout_ms;
    (void)signal(SIGPIPE, SIG_IGN);
    sigemptyset(&signals.set);
    sigaddset(&signals.set, SIGTERM);
    sigaddset(&signals.set, SIGINT);
    sigaddset(&signals.set, SIGHUP);
    pthread_t thread;
    LW_ASSERT(pthread_sigmask(SIG_BLOCK, &signals.set, NULL) == 0);
    LW_ASSERT(pthread_create(&thread, NULL, wait_for_signals, NULL) == 0);
    (void)pthread_detach(thread);
}

void lw_signals_defer_stop(void)
{
    pthread_mutex_lock(&signals.lock);
    signals.deferred = true;
    pthread_mutex_unlock(&signals.lock);
}

void lw_signals_set_farewell(void (*farewell)(void *context), void *context)
{
    pthread_mutex_lock(&signals.lock);
    signals.farewell = farewell;
    signals.context = context;
    pthread_mutex_unlock(&signals.lock);
}

void lw_signals_give_up(int status)
{
    signals.failure = status;
    (void)kill(getpid(), SIGTERM);
}

bool lw_signals_stop_asked(void)
{
    return signals.stop;
}

bool lw_signals_take_reload(void)
{
    return atomic_exchange(&signals.reload, false);
}
