/*
 * Tells a worker's own command from a sender's. Private to lib/decision.
 *
 * A worker ends each command with a hash of it, keyed with each of its dice secrets, so any shared
 * secret proves it while secrets rotate. Each sending partition also numbers its commands, and each
 * subject remembers the last number that it took, so a copy of a sealed record does nothing.
 */
#pragma once

#include "decision/work.h"

/* Gives the header its place in the partition's stream, and returns the sealed command. */
struct lw_bytes lw_seal_pack(struct lw_work *work, const struct lw_contract *to, Header *header,
                             const void *body);

/* NULL, or why a command that claims to be a worker's is not believed. */
const char *lw_seal_fault(const struct lw_engine *engine, const Progress *progress,
                          const struct lw_input *input);

/* Starts the time for which a partition takes unsealed commands, unless that has begun. */
void lw_seal_start_grace(Progress *progress, int64_t wall_ms);

/* Whether the subject has taken this sealed command before. */
bool lw_seal_is_copy(const struct lw_work *work);

/* Notes in the head that the subject has taken it. */
void lw_seal_note(struct lw_work *work);
