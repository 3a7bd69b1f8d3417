/* Cases: value whose fate no program can tell, and which waits for an operator. */
#pragma once

#include "operations/ask.h"
#include "proto/mailbox.h"

/*
 * Every open case, or with a player only theirs. With `awaiting_saves`, those that their player's
 * next join will settle instead. NULL on failure.
 */
const CasePage *lw_cases_list(struct lw_call *call, const char *player, bool awaiting_saves);

const Case *lw_case_get(struct lw_call *call, const char *case_id);

struct lw_resolution {
    const char *case_id;
    CaseResolution resolution;
    const char *player; /* Whom to pay, if the case is about no player. Otherwise NULL. */
};

/* Needs a reason. The answer's result is the Case. */
bool lw_case_resolve(struct lw_call *call, struct lw_resolution resolution,
                     struct lw_request *answer);

/*
 * lw_ask for a change whose body has its own `dry_run`. The mailbox answers such a dry run with the
 * refusal DRY_RUN and a result, which counts as success here.
 */
bool lw_mailbox_change(struct lw_call *call, struct lw_request *request);
