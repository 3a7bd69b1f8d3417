/* SIGTERM, SIGINT and SIGHUP, taken by a thread of their own so that a hung library delays none. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * Call it before any other thread starts. Until lw_signals_defer_stop is called, SIGTERM or SIGINT
 * ends the process at once. After that, the process has the time-out in which to shut down.
 */
void lw_signals_start(int64_t shutdown_timeout_ms);
void lw_signals_defer_stop(void);

/* Sets a function that the signals' thread calls before it ends the process, or NULL for none. */
void lw_signals_set_farewell(void (*farewell)(void *context), void *context);

/*
 * Starts the same shutdown and time-out as SIGTERM, for a process that has decided to stop with
 * this exit status.
 */
void lw_signals_give_up(int status);

bool lw_signals_stop_asked(void);

/* True once for any number of SIGHUPs since the last call. */
bool lw_signals_take_reload(void);
