/* The report's page, and its sections. */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include "tools/audit/report/digest.h"

enum {
    REPORT_REASONS_LISTED_MAX = 100
};

/* The same figures as the page has. The caller owns the object. */
json_t *report_json(const struct digest *digest);

void report_write(FILE *out, const struct digest *digest, const char *title);

/* Each writes its cards, or a sentence if it has nothing to show. */
void report_currencies(FILE *out, const struct digest *digest);
void report_odds(FILE *out, const struct digest *digest);
void report_bosses(FILE *out, const struct digest *digest);
void report_skills(FILE *out, const struct digest *digest);
void report_cases(FILE *out, const struct digest *digest);

/* A copy of the map's entries, the highest rank first, and by key among equals or with no `rank`.
 */
struct lw_map_entry *report_ranked(struct lw_arena *arena, const struct lw_map *map,
                                   double (*rank)(const void *value));
