/* Results that a later decision gives. */
#include "decision/defer.h"

#include "base/checked.h"
#include "decision/clicks.h"
#include "decision/receipt.h"

enum {
    LISTENERS_MAX = 4,
};

void lw_defer(struct lw_decision *decision)
{
    LW_ASSERT(decision->work->input != NULL && decision->work->input->kind == LW_REQUEST);
    decision->work->deferred = true;
    decision->work->reply = NULL; /* Or a dry run would send what the rule had replied so far. */
}

bool lw_defer_add_listener(const struct lw_work *work, DeferredResult *deferred)
{
    const Header *header = work->decision.header;
    if (header->reply_to[0] == '\0' || header->dry_run)
        return false;
    for (size_t i = 0; i < deferred->n_reply_to; i++)
        if (lw_text_equal(deferred->reply_to[i], header->reply_to))
            return false;
    deferred->n_reply_to = LW_MIN(deferred->n_reply_to, (size_t)LISTENERS_MAX - 1);
    LW_APPEND_COPY(work->decision.arena, deferred->reply_to, deferred->n_reply_to,
                   header->reply_to);
    return true;
}

DeferredResult *lw_defer_new(const struct lw_work *work)
{
    DeferredResult *deferred = LW_NEW(work->decision.arena, DeferredResult);
    lw_defer_add_listener(work, deferred);
    if (work->input->stake == NULL)
        deferred->click = lw_click_new(work);
    return deferred;
}

static void send_result(struct lw_decision *decision, Receipt *receipt,
                        struct lw_late_result result)
{
    struct lw_arena *arena = decision->arena;
    ResultHeader *header =
        LW_UNPACK(arena, ResultEnvelope, lw_message_bytes(receipt->result))->header;
    header->refusal = result.refusal;
    header->sequence = decision->audit->sequence;
    header->decided_at_ms = decision->now_ms;
    header->config_version = decision->audit->config_version;
    struct lw_bytes packed = lw_result_pack(arena, decision->worker, header, result.body);
    decision->work->too_large |= packed.size > LW_OUTPUT_MAX_BYTES;
    receipt->result = lw_message_field(packed);
    for (size_t i = 0; i < receipt->deferred->n_reply_to; i++) {
        header->repeated = i > 0;
        if (i > 0)
            packed = lw_result_pack(arena, decision->worker, header, result.body);
        lw_batch_emit(decision->work->batch, LW_TOPIC_RESULTS, decision->audit->worker,
                      receipt->deferred->reply_to[i], packed);
    }
}

void lw_defer_finish(struct lw_decision *decision, const char *request_id,
                     struct lw_late_result result)
{
    struct lw_arena *arena = decision->arena;
    struct lw_shard *shard = decision->work->shard;
    const char *key =
        lw_text_format(arena, "%s/" LW_RECEIPT_PREFIX "%s", decision->subject, request_id);
    const Row *stored = lw_table_get(&shard->table, key);
    Receipt *receipt =
        stored != NULL ? LW_UNPACK(arena, Receipt, lw_message_bytes(stored->value)) : NULL;
    if (receipt == NULL || receipt->deferred == NULL)
        return;
    send_result(decision, receipt, result);

    Row *row = lw_table_draft(&shard->table, key);
    if (result.free_click && receipt->deferred->click != NULL) {
        int64_t from_ms = LW_MAX(receipt->issued_at_ms, decision->published_ms);
        receipt->click = receipt->deferred->click;
        receipt->click->issued_at_ms = receipt->issued_at_ms;
        receipt->issued_at_ms = 0;
        lw_shard_wake_at(shard, row, lw_saturating_add(from_ms, LW_CLICK_LIFE_MS));
    }
    receipt->deferred = NULL;
    row->value = lw_message_field(lw_message_pack(arena, receipt));
    lw_table_put(&shard->table, key, row);
}

Refusal *lw_take_refusal(struct lw_decision *decision, lw_verdict verdict)
{
    const char *message = decision->work->refusal_message;
    decision->work->refusal_message = NULL;
    return lw_refusal_new(decision->arena, decision->worker, verdict, message);
}

lw_verdict lw_defer_recover(struct lw_work *work, lw_verdict verdict)
{
    const struct lw_input *input = work->input;
    if (verdict == REFUSAL_NONE || !input->internal || input->command->recover == NULL)
        return verdict;
    work->decision.failure = verdict;
    work->reply = NULL;
    work->decision.audit->outcome = LW_BORROW("");
    work->decision.audit->n_facts = 0;
    return lw_work_run(work, input->command->recover);
}

lw_verdict lw_require_worker(struct lw_decision *decision)
{
    if (decision->work->input->internal)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_HEADER, "Only a worker may send this command.");
}
