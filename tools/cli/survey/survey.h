/* One config folder as all the workers read it, for `check`, `explain` and `config push`. */
#pragma once

#include "cli/show/sheet.h"

struct survey {
    struct lw_arena *arena;
    const char *folder;        /* Empty for the defaults or a pushed version. */
    struct lw_report *report;  /* Every worker's findings, each once. */
    const void **configs;      /* In the order of lw_workers. */
    struct lw_names defaulted; /* The subsystems that the folder lacks. */
};

struct survey survey_folder(struct lw_arena *arena, const char *folder);

/* The same for any kind of folder. NULL stands for the defaults. */
struct survey survey_files(struct lw_arena *arena, const struct lw_folder *files);

/* Fails the call, with the reason, unless the path is a folder. */
bool survey_is_folder(struct cli_call *call, const char *path);

/* Names the subsystems that fall back to the defaults, and puts them in the JSON as "defaults". */
void survey_show_defaults(struct cli_call *call, const struct survey *survey);

/* Adds what no worker reports: errors in lootworks.yml and tebex.yml, and a folder with no config.
 */
void survey_check_folder(const struct survey *survey);

/* Every worker's chances and prices. */
const struct lw_sheet *survey_sheet(const struct survey *survey);

/* Prints each cell that differs, and puts them in the JSON as "changes". */
void survey_show_changes(struct cli_call *call, const struct lw_sheet *before,
                         const struct lw_sheet *after);

/* The published tables, as HTML. */
void survey_write_page(FILE *out, const struct lw_sheet *sheet, const char *title);
