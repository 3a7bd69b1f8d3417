/* A session's Kafka connections: they carry whole command messages out, and their results back. */
#pragma once

#include "operations/call.h"

struct lw_writer;

/* A worker's command message, and what became of it. */
struct lw_exchange {
    const struct lw_contract *worker;
    void *command;       /* Needs a header with a subject and a request id. */
    const void *result;  /* The worker's result message, or NULL if none came. */
    const char *failure; /* Why none came, in the call's arena. */
};

/* For the session. Opening connects to nothing. */
struct lw_link *lw_link_open(const struct lw_session *session);
void lw_link_close(struct lw_link *link);

/*
 * Sends the commands in order, and unpacks their results into `arena`. It gives up on a worker once
 * the call's time-out passes with no new result from it. One worker's failure stops no other.
 */
bool lw_link_exchange(struct lw_call *call, struct lw_arena *arena, struct lw_exchange *exchanges,
                      size_t count);

/* Sends the commands as they are, and waits only until Kafka has them. No worker need run. */
bool lw_link_post(struct lw_call *call, struct lw_exchange *exchanges, size_t count);

/* Queues a command on the caller's own writer, for the partition that its subject belongs to. */
bool lw_link_write(struct lw_writer *writer, const struct lw_settings *settings,
                   const struct lw_exchange *exchange, void *tag, struct lw_error *error);

/* The header of any worker's command or result message. NULL if it has none. */
Header *lw_command_header(const void *command);
const ResultHeader *lw_result_header(const void *result);

/* NULL if the command has none. */
const Stake *lw_command_stake(const void *command);
