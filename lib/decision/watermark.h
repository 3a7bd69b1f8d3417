/*
 * Watermarks replace the receipts that their sender has acknowledged.
 *
 * A sender numbers its requests in a series: "survival:17-4f-ack:" and 1, 2, 3. Each receipt is
 * listed in an index that has the series' name. When the sender reports that all requests below
 * some number are settled (AcknowledgeRequests), the partition stores that number in one row and
 * deletes those receipts. A later copy of such a request finds the watermark and changes nothing.
 * The row expires when its last receipt would have, and from then on a copy is too old.
 */
#pragma once

#include "decision/rows.h"
#include "decision/work.h"

#define LW_WATERMARK_ROW "$acknowledged"

enum lw_watermark_finding {
    LW_WATERMARK_NONE,   /* The request's id has not been acknowledged. */
    LW_WATERMARK_COPY,   /* It has, so the request must change nothing. */
    LW_WATERMARK_REUSED, /* It has, but this request was issued afterwards, so it is another one. */
};

void lw_watermark_want(struct lw_needs *needs, const struct lw_input *input);
enum lw_watermark_finding lw_watermark_find(struct lw_work *work);

/* Whether a watermark may later replace this request's receipt. */
bool lw_watermark_may_replace(const struct lw_work *work);

/* Lists the request's new receipt row in its series' index. */
void lw_watermark_index(const struct lw_work *work, Row *receipt_row);

/* The rule of AcknowledgeRequests, and the row's wake-up. */
lw_rule lw_watermark_raise, lw_watermark_wake;

/* Makes `into` cover all that `from` covers. Both are of one series. It borrows from `from`. */
void lw_watermark_merge(Watermark *into, const Watermark *from);
