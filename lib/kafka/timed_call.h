/* A call that may never return, made on a thread that the caller can leave behind. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/*
 * True if `call` returned before `give_up`, which is asked every now and then, said so. Otherwise
 * the context is no longer the caller's: once `call` does return, its thread gives it to
 * `clean_up`.
 */
bool lw_timed_call_run(void (*call)(void *context), void (*clean_up)(void *context), void *context,
                       bool (*give_up)(void *context, int64_t waited_ms));

/* How many calls were left behind and have not cleaned up yet. */
int lw_timed_calls_abandoned(void);
