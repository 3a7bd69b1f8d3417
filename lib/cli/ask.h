/* Requests to workers, for verbs whose reach is CLI_ASKS. */
#pragma once

#include "cli/call.h"
#include "proto/envelope.h"
#include "proto/goods.h"

#define CLI_PARTITION_SUBJECT "$p"
/* The subject for a question about the config, which no player's rows should colour. */
#define CLI_NOBODY "00000000-0000-0000-0000-000000000000"

struct cli_request {
    const char *worker; /* "crates" */
    const char *subject;
    const void *body;   /* A member of that worker's command message. */
    const Stake *stake; /* Optional. */
    const char *realm;  /* Optional. By default that of --realm. */
    /*
     * Optional. By default the call's first request has the id of --request-id, or a random one,
     * and later ones add ".2", ".3" and so on, so that repeating a whole verb repeats each request.
     */
    const char *request_id;
    const char *order_id; /* Optional. */
    const char *spelling; /* If the subject is a name's: the name as it was typed. */
    bool dry_run;         /* Under --dry-run, every request is one. */

    /* The answer, in the call's arena. */
    const ResultHeader *header;
    const void *result; /* The member of the worker's result message, or NULL if it has none. */
};

/*
 * Sends one request and waits for its result. A refusal or a time-out is reported and gives false.
 * It puts "request_id", "repeated" and any "refusal" in the JSON. An answer that has nothing to
 * show also gives false, and ends the verb with success: a dry run that rolled the dice, or the
 * repeat of an order that is closed or whose player has been erased.
 */
bool cli_ask(struct cli_call *call, struct cli_request *request);

/*
 * Sends them in order, many at a time, and waits for all. A refusal is an answer like any other.
 * False, and reported, once --timeout passes with no new answer; the unanswered have no header.
 */
bool cli_ask_all(struct cli_call *call, struct cli_request *requests, size_t count);

/* The same with the answers in that arena, for a verb that asks without bound. */
bool cli_ask_all_in(struct cli_call *call, struct lw_arena *arena, struct cli_request *requests,
                    size_t count);

/*
 * As cli_ask_all, for a few requests of which those for one worker stand together. All workers are
 * asked at once, so those that are down cost one time-out between them and stop no other.
 */
bool cli_ask_together(struct cli_call *call, struct cli_request *requests, size_t count);

/* Reports the refusal as the verb's failure, and gives false. */
bool cli_refused(struct cli_call *call, const Refusal *refusal);

/* Whether the refusal only says that the order was settled before, which is no failure. */
bool cli_was_settled(const Refusal *refusal);

/* The value of --request-id, or a random id that stays the same for the whole call. */
const char *cli_request_id(struct cli_call *call);

/* Ends a verb that changes something: says which request id it used, or that it was a dry run. */
void cli_report_change(struct cli_call *call);

/* "has", or under --dry-run "would have". */
const char *cli_have(const struct cli_call *call);

/* The value of --actor, or the login of whoever runs the verb. */
const char *cli_actor(struct cli_call *call);

/* An id that no request has had, for a look-up that is no part of what --request-id names. */
const char *cli_fresh_id(struct lw_arena *arena);

/* A UUID in any letter case, with or without dashes, as workers know it. NULL if it is none. */
const char *cli_uuid(struct lw_arena *arena, const char *text);

/* A LookUpName for a name that lw_name_subject takes, under a fresh id. */
struct cli_request cli_name_look_up(struct lw_arena *arena, const char *name);

/* Whether the answer names one player or says that there is none. False is reported. */
bool cli_name_is_clear(struct cli_call *call, const struct cli_request *look_up);

/* A PLAYER argument, a UUID or a known name, as a UUID in lower case. False is reported. */
bool cli_player(struct cli_call *call, const char *text, const char **uuid);

/* cli_ask, about the player whom the argument PLAYER names. It sets the subject. */
bool cli_ask_about_player(struct cli_call *call, struct cli_request *request);

/* NULL, or why the text is neither a UUID nor one player's name. */
const char *cli_player_fault(struct lw_arena *arena, const char *text);

/* Without asking: sets *uuid, or else *name to the name's subject. False is reported. */
bool cli_player_parse(struct cli_call *call, const char *text, const char **uuid,
                      const char **name);

/*
 * cli_player and cli_ask in one, for a body that GrantByName takes. If no player has joined under
 * the name, the grant waits for the first who does: that is printed, and there is no result.
 */
bool cli_grant(struct cli_call *call, const char *player, struct cli_request *request, bool *waits);

/* The subjects that address each of a worker's partitions, in order. False is reported. */
bool cli_partition_subjects(struct cli_call *call, const char *worker, struct cli_values *subjects);
