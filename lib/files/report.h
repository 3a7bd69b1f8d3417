/* The errors and warnings found in a config folder, and counts of what it defines. */
#pragma once

#include "base/map.h"
#include "base/text.h"

/*
 * The most errors, and the most warnings, that a report keeps. A last one says that there are more.
 */
enum {
    LW_REPORT_FINDINGS_MAX = 20000,
    LW_REPORT_SEARCHES_MAX = 500,
    LW_REPORT_MESSAGE_MAX_BYTES = 1000
};

struct lw_place {
    const char *file; /* Relative to the config folder. */
    int line;         /* From 1, or 0 for the file as a whole. */
};

struct lw_finding {
    struct lw_place place;
    const char *message; /* A sentence in UTF-8, with no control characters. */
    size_t file_count;   /* Of a summary: how many files it stands for. Otherwise 0. */
};

struct lw_findings {
    struct lw_finding *items;
    size_t count;
};

/* How much of the size limits in folder.h and yaml.h this report's files have used so far. */
struct lw_spent {
    size_t read_bytes;
    size_t tree_bytes;
    size_t alias_bytes;
    size_t searches;
    struct lw_map files; /* Those that are counted, since several loaders may read one. */
};

/*
 * Start with {.arena = arena}. The same finding made twice is kept once, so several loaders can
 * read one file into one report. Every string is copied.
 */
struct lw_report {
    struct lw_arena *arena;
    struct lw_findings errors;   /* Something is disabled. */
    struct lw_findings warnings; /* It runs, but perhaps not as its author meant. */
    struct lw_map seen;
    struct lw_map summaries;
    struct lw_map counts;
    struct lw_spent spent;
};

/* With a YAML node at hand, use lw_yaml_error and lw_yaml_warn. */
void lw_report_error(struct lw_report *report, struct lw_place place, const char *format, ...)
    LW_PRINTF(3, 4);
void lw_report_warn(struct lw_report *report, struct lw_place place, const char *format, ...)
    LW_PRINTF(3, 4);

/* Merges warnings with the same message into one, at the first place, with a count of files. */
void lw_report_summary(struct lw_report *report, struct lw_place place, const char *format, ...)
    LW_PRINTF(3, 4);

/* Rations "did you mean" searches of large tables. Returns false once the budget is spent. */
bool lw_report_may_search(struct lw_report *report);

/* Counts something enabled and valid, once per distinct name: ("bosses", "ember_king.yml"). */
void lw_report_count(struct lw_report *report, const char *kind, const char *name);
size_t lw_report_total(const struct lw_report *report, const char *kind);

/* The first error of `after` that `before` lacks, or NULL. An error that only moved is not new. */
const struct lw_finding *lw_report_new_error(const struct lw_report *before,
                                             const struct lw_report *after);

/* The message, and for a summary the number of files. */
const char *lw_finding_message(struct lw_arena *arena, const struct lw_finding *finding);

/* "file:line: message". */
const char *lw_finding_format(struct lw_arena *arena, const struct lw_finding *finding);
