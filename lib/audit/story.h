/* Some events in order of time. */
#pragma once

#include "base/map.h"
#include "proto/audit.h"

/* Start with {.limit = n}. It keeps the latest n. */
struct story {
    size_t limit;
    uint64_t total; /* Including those that were dropped. */
    struct lw_arena arena;
    const AuditEvent **events;
    size_t count;
};

/* Copies the event. */
void story_add(struct story *story, const AuditEvent *event);

/* Call it after the last story_add: it sorts the events, and drops all but the latest. */
void story_sort(struct story *story);

void story_deinit(struct story *story);

/* A shallow copy of the event, keeping only the parts that concern these subjects. */
AuditEvent *story_narrow(struct lw_arena *arena, const AuditEvent *event,
                         const struct lw_map *subjects);
