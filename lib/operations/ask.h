/* Sends requests to workers in a call's name, and waits for their answers. */
#pragma once

#include "operations/call.h"
#include "proto/goods.h"

/* The subject for a question about the config, which no player's rows should affect. */
#define LW_NOBODY "00000000-0000-0000-0000-000000000000"

enum {
    LW_PEEK_TIMEOUT_MS = 3000 /* How long an optional query waits. */
};

struct lw_request {
    const char *worker; /* Optional, unless several workers take the body. */
    const char *subject;
    const void *body;   /* A member of the worker's command message. */
    const Stake *stake; /* Optional. */
    const char *realm;  /* Optional. By default the call's. */
    /*
     * Optional. By default the call's first request has the call's id, and later ones add ".2",
     * ".3" and so on, so that repeating a whole call repeats each request.
     */
    const char *request_id;
    bool fresh_id;        /* Use a random id instead: for queries, and what is safe to repeat. */
    const char *order_id; /* Optional. */
    const char *spelling; /* If the subject is a player's name: the name as it was typed. */
    bool dry_run;         /* If the call is a dry run, every request is one. */

    /* The answer. */
    const ResultHeader *header; /* NULL if none came. */
    const void *result;         /* The member of the worker's result message, or NULL. */
    const char *failure;        /* Why none came. */
    bool waiting;               /* Set by lw_grant. */
};

/* Sends one request. Fails if it is refused. A dry run that would show a roll has no result. */
bool lw_ask(struct lw_call *call, struct lw_request *request);

/*
 * Sends the requests in order to any mix of workers, 250 at a time, or 1,000 if they are dry runs.
 * A refusal is an answer like any other. It fails if any request gets no answer, and those that
 * were sent with it still get theirs.
 */
bool lw_ask_all(struct lw_call *call, struct lw_request *requests, size_t count);

/* The same with the answers in that arena, for an operation whose requests have no bound. */
bool lw_ask_all_in(struct lw_call *call, struct lw_arena *arena, struct lw_request *requests,
                   size_t count);

/* Sends the body in the call's name, and waits only until Kafka has it. No worker need run. */
bool lw_post(struct lw_call *call, struct lw_request *request);

/* Fails with the first refusal among these answered requests, naming its worker. */
bool lw_all_applied(struct lw_call *call, const struct lw_request *requests, size_t count);

/* Asks the one worker that takes this query, and returns the body of its answer. */
const void *lw_query(struct lw_call *call, const char *subject, const void *body);

/* An optional query. It waits only briefly, and returns NULL without failing the call. */
const void *lw_peek(const struct lw_call *call, const char *subject, const void *body);

/* Whether the request was refused with that code. */
bool lw_refused_as(const struct lw_request *request, const char *code);

/* Whether it was refused only because its order was paid, revoked or erased before. */
bool lw_was_settled(const struct lw_request *request);

/* The subjects that address each of a worker's partitions, in order. */
bool lw_partition_subjects(struct lw_call *call, const char *worker, struct lw_names *subjects);
