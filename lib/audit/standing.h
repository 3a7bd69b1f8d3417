/* A trace's conclusion: the current state of each of its deliveries, cases and items. */
#pragma once

#include <jansson.h>

#include "audit/story.h"

struct standing {
    const char *state;       /* One word, for programs. */
    const char *phrase;      /* "was given and confirmed by server survival" */
    const AuditEvent *event; /* The story's event that led to it. */
};

/* In the arena. Each map has a struct standing for each id. */
struct standings {
    struct lw_arena *arena;
    struct lw_map items;
    struct lw_map deliveries;
    struct lw_map cases;
};

/* From a sorted story. Of items, it follows only the one with that serial. */
struct standings standings_of(struct lw_arena *arena, const struct story *story,
                              const char *serial);

/* [{"id", "state", "detail", "since"}], which the caller owns. */
json_t *standings_json(struct lw_arena *arena, const struct lw_map *map);
