/* Dead letters: records that no worker could decide. The mailbox remembers which were replayed. */
#pragma once

#include "operations/ask.h"
#include "proto/mailbox.h"

struct lw_dead_letter {
    const char *id; /* From its content, so that it outlasts a restore into other topics. */
    const DeadLetter *dead;
    const DeadLetterReplay *replay; /* NULL if the mailbox was not asked or did not answer. */
};

struct lw_dead_letters {
    struct lw_dead_letter *items; /* The newest, newest first. */
    size_t count;
    uint64_t total;
};

/* `worker` may be NULL for all. */
bool lw_dead_letters_list(struct lw_call *call, const char *worker, size_t limit,
                          struct lw_dead_letters *letters);
struct lw_dead_letter *lw_dead_letter_find(struct lw_call *call, const char *id);

/* Sets each letter's `replay`. It is a step of its own, since the mailbox may be down. */
bool lw_dead_letters_ask_replays(struct lw_call *call, struct lw_dead_letter *letters,
                                 size_t count);

/* The letter's command message, or NULL if it does not decode. */
const CommandEnvelope *lw_dead_letter_command(struct lw_call *call, const DeadLetter *dead);

/*
 * Sends the letter's command to its worker again, once, and sets its `replay`. `mended` is NULL, or
 * a command message of that worker to send in its place. Needs a reason.
 */
bool lw_dead_letter_replay(struct lw_call *call, struct lw_dead_letter *letter, const void *mended);
