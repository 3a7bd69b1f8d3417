/* A call's connections to the workers, opened when they are first needed. */
#pragma once

#include "cli/call.h"
#include "game/contracts.h"
#include "proto/envelope.h"

struct cli_link {
    const char *reply_to; /* This call's alone, so that it reads no other call's results. */
    size_t default_id_count;
    const char *default_id;
    struct lw_writer *writer;
    const struct lw_contract *prepared; /* Whose command topic the writer last looked up. */
    struct lw_reader *readers[LW_CONTRACT_COUNT];
};

/* A command, and its result once it has come. Both are the worker's envelopes. */
struct cli_exchange {
    const void *command;
    const void *result;
};

/* The exchanges with one worker. */
struct cli_errand {
    const struct lw_contract *worker;
    struct cli_exchange *exchanges;
    size_t count;
    size_t waiting; /* These two are the link's own. */
    int64_t deadline_ms;
};

/* Never NULL. It connects to nothing yet. */
struct cli_link *cli_link(struct cli_call *call);

/* Field 1 of any worker's command, which the caller may set. */
Header **cli_command_header(const void *command);
const ResultHeader *cli_result_header(const void *result);

/* Every false below is reported. */

/* Queues a command that has a header. */
bool cli_link_send(struct cli_call *call, const struct lw_contract *worker, const void *command);
bool cli_link_flush(struct cli_call *call);

/*
 * Sends commands that have request ids and the link's reply_to, and unpacks their results into the
 * arena. It gives up when --timeout passes with no new one.
 */
bool cli_link_exchange(struct cli_call *call, const struct lw_contract *worker,
                       struct lw_arena *arena, struct cli_exchange *exchanges, size_t count);

/* The same with several workers at once, each in one errand. One that fails stops no other. */
bool cli_link_run_errands(struct cli_call *call, struct lw_arena *arena, struct cli_errand *errands,
                          size_t count);

/* Takes NULL. */
void cli_link_close(struct cli_link *link);
