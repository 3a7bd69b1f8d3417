/* Dates and times of day, as people type them. */
#pragma once

#include "base/zone.h"

struct lw_date {
    int64_t utc_ms;
    int64_t end_ms; /* For a date with no time, the end of that day. Otherwise the same. */
    bool has_zone;  /* The text names a zone or an offset of its own. */
};

/*
 * Reads "2027-03-01T18:00Z", "2027-03-01 18:00 Europe/Berlin", "1 March 2027 6pm", "25/03/2027"
 * and the like. A text that names no zone is in `zone`. Returns NULL on success, or a sentence that
 * says what is wrong. "01/03/2027" is refused, since it could be either of two days.
 */
const char *lw_date_parse(struct lw_arena *arena, const char *text, const struct lw_zone *zone,
                          struct lw_date *date);

/* Turns the no-break spaces and long dashes of text from a web page into plain ones. */
char *lw_date_plain_text(struct lw_arena *arena, const char *text);

/*
 * Reads "18:00", "18:00:30", "6pm", "6:30 PM", "18h30", "noon" or "24:00" at the start of the text,
 * as milliseconds since midnight. Returns what follows it, or NULL if there is no time.
 */
const char *lw_date_read_time(const char *text, int64_t *since_midnight_ms);
