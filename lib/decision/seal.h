/*
 * Tells a worker's own command from a sender's. Private to lib/decision.
 *
 * A worker ends each command with a hash of it, keyed with each of its dice secrets, so any shared
 * secret proves it while secrets rotate. Each sending partition also numbers its commands, and each
 * subject remembers the last number that it took, so a copy of a sealed record does nothing.
 */
#pragma once

#include "decision/work.h"

/* Numbers the command in this partition's stream, then packs and seals it. */
struct lw_bytes lw_seal_pack(struct lw_work *work, const struct lw_contract *to, Header *header,
                             const void *body);

/* Seals other bytes with the current secret. For a command, the purpose is its worker's name. */
struct lw_bytes lw_seal_of(struct lw_work *work, const char *purpose, struct lw_bytes bytes);
bool lw_seal_holds(const struct lw_engine *engine, const char *purpose, struct lw_bytes bytes,
                   struct lw_bytes seal);

/* Returns why a command that claims to come from a worker is rejected, or NULL if it is genuine. */
const char *lw_seal_fault(const struct lw_engine *engine, const Progress *progress,
                          const struct lw_input *input);

/* Starts the grace period in which a partition accepts unsealed commands, if it has not begun. */
void lw_seal_start_grace(Progress *progress, int64_t wall_ms);

/* Whether this sealed command was already applied to the subject. */
bool lw_seal_is_copy(const struct lw_work *work);

/* Records in the subject's head row that this sealed command was applied. */
void lw_seal_note(struct lw_work *work);
