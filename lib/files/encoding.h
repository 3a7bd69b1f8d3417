/* Text files as editors save them. */
#pragma once

#include "files/report.h"

/*
 * The text in UTF-8, in the arena, with no byte order mark and with "\n" line ends. Reads UTF-8,
 * UTF-16 and, with a warning, Windows-1252. For anything else it reports why and returns NULL.
 */
char *lw_encoding_decode(struct lw_arena *arena, struct lw_report *report, const char *file,
                         struct lw_bytes bytes);
