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
    atomic_bool deferred;
    atomic_bool stop;
    atomic_bool reload;
    atomic_int failure; /* The exit status of a process that stops by itself, or 0. */
} signals;

static void *wait_for_signals(void *unused)
{
    (void)unused;
    int number = SIGHUP;
    while (sigwait(&signals.set, &number) != 0 || number == SIGHUP)
        signals.reload = true;
    if (signals.failure == 0)
        lw_log(LW_LOG_INFO, "Stopping on %s.", number == SIGTERM ? "SIGTERM" : "SIGINT");
    if (!signals.deferred)
        _exit(EXIT_SUCCESS);
    signals.stop = true;

    int64_t deadline_ms = lw_clock_monotonic_ms() + signals.timeout_ms;
    while (lw_clock_left_ms(deadline_ms) > 0)
        lw_clock_sleep_ms(lw_clock_left_ms(deadline_ms));
    lw_log(LW_LOG_ERROR,
           "Not stopped after %d ms, so exiting now. Whatever was not committed is decided again.",
           (int)signals.timeout_ms);
    _exit(signals.failure != 0 ? signals.failure : EXIT_FAILURE);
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
    signals.deferred = true;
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
