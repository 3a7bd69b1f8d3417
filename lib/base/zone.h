/*
 * Time zones, with daylight saving. Finding a zone reads the system's tzdata, so do it while the
 * config loads. All other functions do no I/O, and rules may call them.
 *
 * A local time is what the zone's clocks show, counted in milliseconds since 1970-01-01 00:00.
 */
#pragma once

#include "base/text.h"

#define LW_MINUTE_MS INT64_C(60000)
#define LW_HOUR_MS (60 * LW_MINUTE_MS)
#define LW_DAY_MS (24 * LW_HOUR_MS)

/* Never changes and is never freed. NULL means UTC wherever a zone is taken. */
struct lw_zone;

/*
 * Finds "Europe/Berlin" in any letter case, "UTC", or a fixed offset such as "UTC-3" or "+05:30".
 * Returns NULL on success, or a sentence that says what is wrong with the name.
 */
const char *lw_zone_find(struct lw_arena *arena, const char *name, const struct lw_zone **zone);

const char *lw_zone_name(const struct lw_zone *zone);

int64_t lw_zone_local_ms(const struct lw_zone *zone, int64_t utc_ms);

/* A local time that occurs twice gives the first. One that the clocks skip gives the skip's end. */
int64_t lw_zone_utc_ms(const struct lw_zone *zone, int64_t local_ms);

/* The local date, in days since 1970-01-01. Day 0 was a Thursday. */
int64_t lw_zone_day(const struct lw_zone *zone, int64_t utc_ms);

/* For messages: "2027-03-01 19:00 Europe/Berlin". Seconds appear only if they are not 0. */
char *lw_zone_format(struct lw_arena *arena, const struct lw_zone *zone, int64_t utc_ms);
