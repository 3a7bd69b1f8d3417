/* The table of verbs, written out for people: on the terminal, as a man page and as Markdown. */
#pragma once

#include "cli/call.h"

#define CLI_ABOUT                                                                                 \
    "Checks and explains config folders, and operates a Lootworks cluster. PLAYER is a UUID, or " \
    "a name that the cluster has seen. Live verbs find the stack of deploy/local with no flags."

#define CLI_EXIT_CODES "0 fine; 1 failed, refused or found errors; 2 usage; 78 bad cluster config."

/* One verb's page, or a list of the verbs that start with these words. */
bool cli_help(struct cli_call *call, const char *words);

void cli_write_man_page(struct cli_call *call);
void cli_write_markdown(struct cli_call *call);

/* Breaks lines between words. The text starts at `column`, and later lines at `indent`. */
void cli_write_wrapped(FILE *out, const char *text, size_t column, size_t indent, size_t width);
