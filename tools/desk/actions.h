/*
 * Changes by staff. All go the same way: a preview is a dry run, an admin's change is made at once,
 * and support's is first counted against the daily limits, or waits for approval.
 */
#pragma once

#include "tools/desk/routes.h"

/* One run of a change, dry or real. The call has its id, actor, reason and realm. */
struct action {
    struct lw_call *call;
    const json_t *fields;    /* The body, with the path's parameter as "of". */
    int64_t requested_at_ms; /* When the mailbox recorded the action, or 0 if it has not. */
    size_t bad_line;

    /* The change fills these in. */
    const char *summary; /* An imperative sentence: "Give Notch 3 vote keys." */
    const char *player;  /* Whom the summary names, so that an erasure finds the action. */
    struct lw_names details;
    Allowance **costs;
    size_t cost_count;
};

struct action_kind {
    const char *name;
    bool (*run)(struct action *action);
};

/* Ends with a NULL name. */
extern const struct action_kind action_kinds[];

void action_detail(struct action *action, const char *format, ...) LW_PRINTF(2, 3);

/* Adds to what the change counts for. The unit is one of lw_limit_units. */
void action_cost(struct action *action, const char *unit, int64_t amount);

/* The field's text, which must be there. */
bool action_text(struct action *action, const char *key, const char **text);
