/*
 * A request whose result depends on another subject. Its rule sends that subject a command and
 * defers. The rule that receives the answer then gives the result, which also becomes the
 * request's receipt. The sender sees one request and one result, and may repeat the request at any
 * time. A rule that defers must set a wake-up that gives the result if no answer comes.
 */
#pragma once

#include "decision/decision.h"
#include "proto/state.h"

/* Sends no result for this decision. Its command must be an LW_REQUEST. */
void lw_defer(struct lw_decision *decision);

struct lw_late_result {
    Refusal *refusal; /* NULL if the request was applied. */
    const void *body; /* May be NULL. It is packed at once. */
    bool free_click;  /* The request moved no value in the end: see decision/clicks.h. */
};

/* Gives the result of the subject's deferred request. Does nothing if that one does not wait. */
void lw_defer_finish(struct lw_decision *decision, const char *request_id,
                     struct lw_late_result result);

/* Turns a verdict, with the sentence that lw_refuse gave it, into a message for someone else. */
Refusal *lw_take_refusal(struct lw_decision *decision, lw_verdict verdict);

/* Refuses a command that only workers may send, unless one did. */
lw_verdict lw_require_worker(struct lw_decision *decision);

/* These three are the engine's own. The last returns whether it changed the list. */
lw_verdict lw_defer_recover(struct lw_work *work, lw_verdict verdict);
DeferredResult *lw_defer_new(const struct lw_work *work);
bool lw_defer_add_listener(const struct lw_work *work, DeferredResult *deferred);
