/* Openings that end with no reveal. No key was spent, so the keys only lose their reservation. */
#include "game/contracts.h"
#include "workers/crates/rules.h"

enum {
    OPENINGS_PER_STEP = 200,
    SERVER_ID_MAX_BYTES = 200,
};

static const char *const cause_names[] = {
    [OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_UNSPECIFIED] = "cancelled",
    [OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_DISCONNECT] = "disconnect",
    [OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_TIMEOUT] = "timeout",
    [OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_RESTART] = "restart",
};

static void refund(struct lw_decision *decision, const CrateOpening *opening,
                   OpeningRefundCause cause, OpeningRefunded *refunded)
{
    lw_row_delete(decision, OPENING_ROW);
    refunded->opening_id = opening->id;
    refunded->crate = opening->crate;
    refunded->keys = crates_keys_held(opening);
    refunded->cause = cause;
    bool has_result_due =
        opening->progress != NULL && opening->progress->waiting_request_id[0] != '\0';
    if (!has_result_due && !lw_text_equal(opening->reply_to, decision->header->reply_to))
        lw_notify(decision, opening->reply_to, refunded);
    lw_audit_outcome(decision, "refunded");
    crates_audit_opening(decision, opening);
    lw_audit_fact(decision, "cause", "%s", cause_names[cause]);
    if (opening->progress != NULL)
        crates_undo_progress(decision, opening);
}

lw_verdict crates_cancel(struct lw_decision *decision)
{
    const CancelOpening *cancel = LW_COMMAND(decision, CancelOpening);
    const CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    OpeningRefunded *refunded = LW_REPLY(decision, OpeningRefunded);
    /* Once the reveal is in the log it wins, even while it waits for stock. */
    if (opening == NULL || (opening->progress != NULL && opening->progress->revealing))
        return REFUSAL_NONE;
    bool meant = cancel->opening_id[0] != '\0'
                     ? lw_text_equal(cancel->opening_id, opening->id)
                     : lw_text_equal(decision->header->server_id, opening->server_id);
    if (meant)
        refund(decision, opening, cancel->cause, refunded);
    return REFUSAL_NONE;
}

void crates_withdraw(struct lw_decision *decision, const CrateOpening *opening)
{
    refund(decision, opening, OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_UNSPECIFIED,
           LW_NEW(decision->arena, OpeningRefunded));
}

lw_verdict crates_time_out(struct lw_decision *decision)
{
    const CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    if (opening->progress != NULL && opening->progress->failure != NULL)
        crates_withdraw(decision, opening);
    else
        refund(decision, opening, OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_TIMEOUT,
               LW_NEW(decision->arena, OpeningRefunded));
    return REFUSAL_NONE;
}

/* The server's players are in every partition, and only a partition knows its openings exactly. */
lw_verdict crates_refund_server(struct lw_decision *decision)
{
    const RefundServerOpenings *command = LW_COMMAND(decision, RefundServerOpenings);
    RefundPartitionOpenings *step = LW_NEW(decision->arena, RefundPartitionOpenings);
    step->server_id =
        command->server_id[0] != '\0' ? command->server_id : decision->header->server_id;
    step->issued_before_ms = decision->header->issued_at_ms;
    if (step->server_id[0] == '\0' || strlen(step->server_id) > SERVER_ID_MAX_BYTES)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "Name a server, in 1 to %d bytes.",
                         SERVER_ID_MAX_BYTES);
    lw_audit_fact(decision, "server", "%s", step->server_id);
    lw_send_to_partitions(decision, step);
    return REFUSAL_NONE;
}

lw_verdict crates_refund_partition(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const RefundPartitionOpenings *step = LW_COMMAND(decision, RefundPartitionOpenings);
    struct lw_page page =
        lw_index_read(decision, OPENING_ROW, LW_THIS_PARTITION, step->after, OPENINGS_PER_STEP);
    for (size_t i = 0; i < page.count; i++) {
        const struct lw_entry *entry = &page.entries[i];
        const CrateOpening *opening = LW_UNPACK(arena, CrateOpening, entry->value);
        if (entry->score >= step->issued_before_ms ||
            !lw_text_equal(opening->server_id, step->server_id))
            continue;
        CancelOpening *cancel = LW_NEW(arena, CancelOpening);
        cancel->opening_id = opening->id;
        cancel->cause = OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_RESTART;
        lw_send(decision, &lw_crates_contract, entry->subject, cancel);
    }
    if (page.next != NULL) {
        RefundPartitionOpenings *next = lw_message_clone(arena, step);
        next->after = LW_BORROW(page.next);
        lw_send(decision, &lw_crates_contract, decision->subject, next);
    }
    return REFUSAL_NONE;
}
