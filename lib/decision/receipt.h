/*
 * Receipts make a repeat harmless. Private to lib/decision.
 *
 * Each request id has one row. An order's row has a receipt for each request that brought new lines
 * or was refused, and those that paid are kept for ever.
 *
 * If the worker cannot tell whether a request is a repeat, it writes no receipt, since the id may
 * belong to another request. If that request has a stake, it writes a "doubt" instead: a receipt
 * under the id and the fingerprint that never expires, so that the request opens only one case
 * however often it is resent.
 */
#pragma once

#include "decision/rows.h"
#include "decision/work.h"

#define LW_RECEIPT_PREFIX "$receipt/"
#define LW_DOUBT_PREFIX "$doubt/"

void lw_receipt_want(struct lw_needs *needs, const struct lw_input *input);

/* Sends the first result again if the request was decided before, or all its lines were paid. */
bool lw_receipt_repeat(struct lw_work *work);

/* Returns REFUSAL_NONE if the request cannot be a repeat of one whose receipt has expired. */
lw_verdict lw_receipt_judge(struct lw_work *work);

/*
 * Returns when the request was first issued. For a call-off, that is the original request's time.
 */
int64_t lw_receipt_first_issued_ms(const struct lw_input *input);

/* Each stores the work's result. */
void lw_receipt_write(struct lw_work *work);
void lw_receipt_write_doubt(struct lw_work *work);

/*
 * Writes a receipt in that row, so that this command is refused with CLOSED from now on. Returns
 * false if none was needed.
 */
bool lw_receipt_close(struct lw_work *work, const char *row, const char *command);

void lw_receipt_expire(struct lw_shard *shard, const char *key);

/*
 * Deletes an acknowledged receipt, and extends the watermark's times to cover it. Returns false if
 * the row must stay, because it also closes an order or still waits for its result.
 */
bool lw_receipt_release(struct lw_work *work, const char *key, Watermark *watermark);

/*
 * Advances the subject's erasure time past the requests in this receipt row, so that they cannot be
 * replayed. Returns whether any of them paid.
 */
bool lw_receipt_forget(struct lw_work *work, const char *key);
