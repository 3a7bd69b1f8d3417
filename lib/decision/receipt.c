/* Receipts and doubts. */
#include "decision/receipt.h"

#include "base/checked.h"

#define HOUR_MS INT64_C(3600000)
#define REQUEST_LIFE_MS (24 * HOUR_MS)
#define GRANT_LIFE_MS (14 * REQUEST_LIFE_MS)
#define FUTURE_MAX_MS HOUR_MS
/* Receipts expire together, so that a busy partition needs one tick a second for them. */
#define EXPIRY_STEP_MS 1000

static const char *receipt_name(struct lw_arena *arena, const struct lw_input *input)
{
    return lw_table_key(arena, "$receipt", input->header->request_id);
}

static const char *doubt_name(struct lw_arena *arena, const struct lw_input *input)
{
    struct lw_bytes fingerprint = {input->fingerprint, sizeof input->fingerprint};
    return lw_text_format(arena, LW_DOUBT_PREFIX "%s/%s", lw_text_hex(arena, fingerprint),
                          input->header->request_id);
}

void lw_receipt_want(struct lw_needs *needs, const struct lw_input *input)
{
    lw_row_want(needs, receipt_name(needs->arena, input));
    if (input->stake != NULL)
        lw_row_want(needs, doubt_name(needs->arena, input));
}

static Receipt *unpack(struct lw_table *table, const char *key)
{
    const Row *row = lw_table_get(table, key);
    if (row == NULL)
        return NULL;
    Receipt *receipt = LW_UNPACK(table->arena, Receipt, lw_message_bytes(row->value));
    LW_ASSERT(receipt != NULL && receipt->fingerprint.len == LW_FINGERPRINT_BYTES);
    return receipt;
}

static const char *key_of(const struct lw_work *work,
                          const char *(*name)(struct lw_arena *, const struct lw_input *))
{
    struct lw_arena *arena = work->decision.arena;
    return lw_table_key(arena, work->decision.subject, name(arena, work->input));
}

static int64_t life_ms(bool long_lived)
{
    return long_lived ? GRANT_LIFE_MS : REQUEST_LIFE_MS;
}

/* The two differ only while a clock is wrong. Each check takes the one that is kind to the sender.
 */
static int64_t latest_now_ms(const struct lw_work *work)
{
    return LW_MAX(work->decision.now_ms, work->input->record.appended_at_ms);
}

static int64_t earliest_now_ms(const struct lw_work *work)
{
    return LW_MIN(work->decision.now_ms, work->input->record.appended_at_ms);
}

static bool is_from_the_future(const struct lw_work *work)
{
    return work->input->header->issued_at_ms >
           lw_saturating_add(latest_now_ms(work), FUTURE_MAX_MS);
}

static void store(struct lw_work *work, const char *key, const Receipt *receipt, bool expires)
{
    struct lw_slot *slot = lw_table_slot(&work->shard->table, key);
    Row *row = lw_slot_draft(&work->shard->table, slot);
    row->value = lw_message_field(lw_message_pack(work->decision.arena, receipt));
    if (expires) {
        int64_t at_ms = lw_saturating_add(LW_MAX(receipt->issued_at_ms, latest_now_ms(work)),
                                          life_ms(receipt->long_lived) + EXPIRY_STEP_MS);
        lw_shard_wake_at(work->shard, row, at_ms - at_ms % EXPIRY_STEP_MS);
    }
    lw_slot_put(&work->shard->table, slot, row);
}

static void send_again(struct lw_work *work, const Receipt *receipt)
{
    struct lw_decision *decision = &work->decision;
    if (decision->header->reply_to[0] == '\0')
        return;
    const struct lw_contract *contract = decision->worker->contract;
    ResultEnvelope *result =
        lw_message_unpack(decision->arena, contract->result, lw_message_bytes(receipt->result));
    LW_ASSERT(result != NULL && result->header != NULL);
    result->header->repeated = true;
    lw_batch_emit(work->batch, LW_TOPIC_RESULTS, contract->name, decision->header->reply_to,
                  lw_message_pack(decision->arena, result));
}

bool lw_receipt_repeat(struct lw_work *work)
{
    const struct lw_input *input = work->input;
    const char *key = key_of(work, receipt_name);
    Receipt *receipt = unpack(&work->shard->table, key);
    if (receipt == NULL ||
        memcmp(receipt->fingerprint.data, input->fingerprint, LW_FINGERPRINT_BYTES) != 0) {
        receipt =
            input->stake != NULL ? unpack(&work->shard->table, key_of(work, doubt_name)) : NULL;
    } else if (input->header->issued_at_ms > receipt->issued_at_ms && !is_from_the_future(work)) {
        /* This copy would still look new when the receipt expired. */
        receipt->issued_at_ms = input->header->issued_at_ms;
        store(work, key, receipt, true);
    }
    if (receipt != NULL)
        send_again(work, receipt);
    return receipt != NULL;
}

lw_verdict lw_receipt_judge(struct lw_work *work)
{
    if (lw_table_get(&work->shard->table, key_of(work, receipt_name)) != NULL)
        return REFUSAL_ID_REUSED;
    int64_t issued_at_ms = work->input->header->issued_at_ms;
    if (issued_at_ms <= 0)
        return lw_refuse(&work->decision, REFUSAL_TOO_OLD,
                         "A request id needs its time of issue, in header.issued_at_ms.");
    if (is_from_the_future(work))
        return REFUSAL_FROM_THE_FUTURE;

    bool long_lived = work->input->kind == LW_GRANT;
    const Progress *progress = &work->shard->progress;
    int64_t forgotten_ms =
        long_lived ? progress->forgotten_grant_ms : progress->forgotten_request_ms;
    if (issued_at_ms <= LW_MAX(forgotten_ms, work->head->erased_at_ms) ||
        issued_at_ms < lw_saturating_add(earliest_now_ms(work), -life_ms(long_lived)))
        return REFUSAL_TOO_OLD;
    return REFUSAL_NONE;
}

static Receipt *receipt_of(const struct lw_work *work)
{
    const struct lw_input *input = work->input;
    Receipt *receipt = LW_NEW(work->decision.arena, Receipt);
    receipt->fingerprint =
        lw_message_field((struct lw_bytes){input->fingerprint, sizeof input->fingerprint});
    receipt->result = lw_message_field(work->result);
    receipt->issued_at_ms = input->header->issued_at_ms;
    receipt->long_lived = input->kind == LW_GRANT;
    return receipt;
}

void lw_receipt_write(struct lw_work *work)
{
    store(work, key_of(work, receipt_name), receipt_of(work), true);
}

void lw_receipt_write_doubt(struct lw_work *work)
{
    store(work, key_of(work, doubt_name), receipt_of(work), false);
}

/* If time ever goes back, what was forgotten must still count as too old. */
void lw_receipt_expire(struct lw_shard *shard, const char *key)
{
    const Receipt *receipt = unpack(&shard->table, key);
    LW_ASSERT(receipt != NULL);
    int64_t *forgotten_ms = receipt->long_lived ? &shard->progress.forgotten_grant_ms
                                                : &shard->progress.forgotten_request_ms;
    *forgotten_ms = LW_MAX(*forgotten_ms, receipt->issued_at_ms);
    lw_table_put(&shard->table, key, NULL);
}
