/* Some events in order of time, told for people. */
#pragma once

#include "cli/call.h"
#include "proto/audit.h"

/* Start with {.limit = n}. It keeps the latest n. */
struct story {
    size_t limit;
    uint64_t total; /* With those that were dropped. */
    struct lw_arena arena;
    const AuditEvent **events;
    size_t count;
};

/* Copies the event. */
void story_add(struct story *story, const AuditEvent *event);

/* Sorts it, prints it, and puts "events" and "total" in the JSON. */
void story_tell(struct cli_call *call, struct story *story, const char *known_subject);

void story_deinit(struct story *story);

/* A shallow copy without what goes to other subjects than these. */
AuditEvent *story_narrow(struct lw_arena *arena, const AuditEvent *event,
                         const struct lw_map *subjects);
