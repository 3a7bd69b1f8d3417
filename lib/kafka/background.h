/* A thread that runs one job at a time, beside the one thread that gives it jobs. */
#pragma once

#include <stdbool.h>

struct lw_background;

/* Each run calls `job`, and then `done` once lw_background_is_done says so. */
__attribute__((returns_nonnull)) struct lw_background *
lw_background_new(void (*job)(void *context), void (*done)(void *context), void *context);
/* No run may be under way. */
void lw_background_free(struct lw_background *background);

void lw_background_start(struct lw_background *background);
bool lw_background_is_done(struct lw_background *background);
/* Call it once for each start. */
void lw_background_wait(struct lw_background *background);
