/* Receipts and doubts. */
#include "decision/receipt.h"

#include "base/checked.h"
#include "decision/admin.h"
#include "decision/clicks.h"
#include "decision/defer.h"
#include "decision/watermark.h"

#define HOUR_MS INT64_C(3600000)
#define REQUEST_LIFE_MS (24 * HOUR_MS)
#define GRANT_LIFE_MS (14 * REQUEST_LIFE_MS)
#define FUTURE_MAX_MS HOUR_MS
/* Receipts expire together, so that a busy partition needs one tick a second for them. */
#define EXPIRY_STEP_MS 1000
/* A row of this size takes no further request, so the largest result still fits beside it. */
#define ORDER_FULL_BYTES ((size_t)256 * 1024)

static const char *receipt_name(struct lw_arena *arena, const struct lw_input *input)
{
    return lw_table_key(arena, "$receipt", input->receipt_id);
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
    lw_watermark_want(needs, input);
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

static int64_t *issued_at_ms_of(Receipt *receipt)
{
    return receipt->click != NULL ? &receipt->click->issued_at_ms : &receipt->issued_at_ms;
}

/* These two differ only while a clock is wrong. Each check uses the one that refuses less. */
static int64_t latest_now_ms(const struct lw_work *work)
{
    return LW_MAX(work->decision.now_ms, work->input->record.appended_at_ms);
}

static int64_t earliest_now_ms(const struct lw_work *work)
{
    return LW_MIN(work->decision.now_ms, work->input->record.appended_at_ms);
}

/* A call-off has the mailbox's time, which may be right while the broker's clock is behind. */
static bool is_from_the_future(const struct lw_work *work)
{
    const Header *header = work->input->header;
    int64_t now_ms = LW_MAX(latest_now_ms(work), header->called_off ? work->batch->wall_ms : 0);
    return header->issued_at_ms > lw_saturating_add(now_ms, FUTURE_MAX_MS);
}

/* The row's own receipt is number 0, and its `further` ones follow. */
static Receipt *receipt_at(Receipt *first, size_t number)
{
    if (first == NULL || number > first->n_further)
        return NULL;
    return number == 0 ? first : first->further[number - 1];
}

static ResultHeader *result_header(struct lw_arena *arena, const Receipt *receipt)
{
    ResultEnvelope *result = LW_UNPACK(arena, ResultEnvelope, lw_message_bytes(receipt->result));
    LW_ASSERT(result != NULL && result->header != NULL);
    return result->header;
}

static bool is_paid(struct lw_arena *arena, const Receipt *receipt)
{
    return receipt->closes ||
           (receipt->long_lived && result_header(arena, receipt)->refusal == NULL);
}

/* The paid receipt that names no lines, and so stands for every line of that command, or NULL. */
static const Receipt *paid_whole(struct lw_arena *arena, Receipt *first, const char *command)
{
    const Receipt *receipt;
    for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++)
        if (receipt->n_lines == 0 && is_paid(arena, receipt) &&
            lw_text_equal(result_header(arena, receipt)->command, command))
            break;
    return receipt;
}

/*
 * Any clock may be behind, and time jumps when it is corrected. A receipt that expired then would
 * turn a late copy of a paid request into a case, so its life counts from the latest clock. A click
 * has no stake, so it cannot become a case.
 */
static int64_t ends_at_ms(const struct lw_work *work, Receipt *receipt)
{
    int64_t from_ms = LW_MAX(*issued_at_ms_of(receipt), latest_now_ms(work));
    if (receipt->click != NULL)
        return lw_saturating_add(from_ms, LW_CLICK_LIFE_MS);
    return lw_saturating_add(LW_MAX(from_ms, work->batch->wall_ms), life_ms(receipt->long_lived));
}

/* Schedules the row's wake-up for when `expiring` ends, if that is not NULL. */
static Row *store(struct lw_work *work, const char *key, const Receipt *first, Receipt *expiring)
{
    struct lw_slot *slot = lw_table_slot(&work->shard->table, key);
    Row *row = lw_slot_draft(&work->shard->table, slot);
    row->value = lw_message_field(lw_message_pack(work->decision.arena, first));
    if (expiring != NULL) {
        int64_t at_ms = lw_saturating_add(ends_at_ms(work, expiring), EXPIRY_STEP_MS);
        lw_shard_wake_at(work->shard, row, LW_MAX(row->wake_at_ms, at_ms - at_ms % EXPIRY_STEP_MS));
    }
    lw_slot_put(&work->shard->table, slot, row);
    return row;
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
    /* An order may first have come under another request id, by way of a worker. */
    result->header->request_id = decision->header->request_id;
    result->header->dry_run = decision->header->dry_run;
    result->header->echo = decision->header->echo;
    lw_batch_emit(work->batch, LW_TOPIC_RESULTS, contract->name, decision->header->reply_to,
                  lw_message_pack(decision->arena, result));
}

/* Which of a request's lines its order has already paid. */
struct overlap {
    const Receipt *receipt; /* One that paid some line of the request's. */
    const char *line;       /* That line, or the one whose terms differ. */
    size_t count;           /* Of the request's lines that are paid. */
    bool terms_differ;
};

static uint64_t line_hash(const struct lw_line *line)
{
    return lw_order_hash(lw_text_bytes(line->what));
}

static struct overlap overlap_of(const struct lw_input *input, Receipt *first)
{
    struct overlap overlap = {0};
    for (size_t i = 0; first != NULL && i < input->lines.count && !overlap.terms_differ; i++) {
        const struct lw_line *line = &input->lines.items[i];
        uint64_t hash = line_hash(line);
        const Receipt *receipt;
        for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++) {
            for (size_t at = 0; at < receipt->n_lines; at++) {
                if (receipt->lines[at] != hash)
                    continue;
                overlap =
                    (struct overlap){receipt, line->what, overlap.count + 1,
                                     at < receipt->n_terms && receipt->terms[at] != line->terms};
            }
        }
    }
    return overlap;
}

/*
 * Two kinds of refused request get no receipt, because a retry with the same fingerprint can
 * succeed: a worker's command after the config is corrected, and a grant to a name that is then
 * spelt more exactly.
 */
static bool keeps_refusals(const struct lw_input *input)
{
    return input->seal.size == 0 && !(input->is_order && input->header->spelling[0] != '\0');
}

static Receipt *same_request(const struct lw_work *work, Receipt *first)
{
    const struct lw_input *input = work->input;
    Receipt *receipt;
    for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++)
        if (memcmp(receipt->fingerprint.data, input->fingerprint, LW_FINGERPRINT_BYTES) == 0 &&
            (keeps_refusals(input) || is_paid(work->decision.arena, receipt)))
            break;
    return receipt;
}

/* Makes a receipt with that refusal, for a request whose first result is no longer stored. */
static Receipt *stand_in(struct lw_work *work, const char *command, lw_verdict verdict)
{
    struct lw_decision *decision = &work->decision;
    ResultHeader *header = LW_NEW(decision->arena, ResultHeader);
    header->subject = decision->header->subject;
    header->command = LW_BORROW(command);
    header->sequence = work->head->sequence;
    header->decided_at_ms = decision->now_ms;
    header->config_version = decision->audit->config_version;
    header->refusal = lw_refusal_new(decision->arena, decision->worker, verdict, NULL);
    Receipt *receipt = LW_NEW(decision->arena, Receipt);
    receipt->result =
        lw_message_field(lw_result_pack(decision->arena, decision->worker, header, NULL));
    return receipt;
}

bool lw_receipt_repeat(struct lw_work *work)
{
    const struct lw_input *input = work->input;
    struct lw_arena *arena = work->decision.arena;
    const char *key = key_of(work, receipt_name);
    Receipt *first = unpack(&work->shard->table, key);
    struct overlap overlap = overlap_of(input, first);
    if (overlap.count > 0 && overlap.count == input->lines.count && !overlap.terms_differ) {
        send_again(work, overlap.receipt);
        return true;
    }
    bool is_kept = input->keeps_receipt && input->stake == NULL;
    if (is_kept && lw_was_erased(&work->decision, receipt_name(arena, input))) {
        send_again(work, stand_in(work, input->name, REFUSAL_ERASED));
        return true;
    }
    const Receipt *whole = is_kept ? paid_whole(arena, first, input->name) : NULL;
    if (whole != NULL && whole->closes) {
        send_again(work, whole);
        return true;
    }
    Receipt *receipt = same_request(work, first);
    if (receipt == NULL) {
        receipt =
            input->stake != NULL ? unpack(&work->shard->table, key_of(work, doubt_name)) : NULL;
    } else if (input->header->issued_at_ms > *issued_at_ms_of(receipt) &&
               !is_from_the_future(work) && !input->header->dry_run && !is_paid(arena, receipt)) {
        /* This copy would still look new when the receipt expired. */
        *issued_at_ms_of(receipt) = input->header->issued_at_ms;
        store(work, key, first, receipt);
    }
    if (receipt == NULL && first == NULL && lw_watermark_find(work) == LW_WATERMARK_COPY)
        receipt = stand_in(work, input->name, REFUSAL_ACKNOWLEDGED);
    if (receipt != NULL && receipt->deferred == NULL)
        send_again(work, receipt);
    else if (receipt != NULL && lw_defer_add_listener(work, receipt->deferred))
        store(work, key, first, NULL);
    return receipt != NULL;
}

/* A paid receipt with no lines may be for any line of its command. */
static bool may_have_paid(const struct lw_work *work, const Receipt *receipt)
{
    struct lw_arena *arena = work->decision.arena;
    return (receipt->n_lines == 0 || work->input->lines.count == 0) && is_paid(arena, receipt) &&
           lw_text_equal(result_header(arena, receipt)->command, work->input->name);
}

/* Judges a request whose id has a row, but which repeats none of the receipts in it. */
static lw_verdict judge_further(struct lw_work *work, Receipt *first)
{
    if (!work->input->is_order || !first->long_lived)
        return REFUSAL_ID_REUSED;
    struct overlap overlap = overlap_of(work->input, first);
    if (overlap.count > 0)
        return lw_refuse(&work->decision, REFUSAL_ID_REUSED,
                         overlap.terms_differ
                             ? "This order has given '%s' before, in another amount."
                             : "This order has given '%s' before. Send the rest without it.",
                         overlap.line);
    const Receipt *receipt;
    for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++)
        if (may_have_paid(work, receipt))
            return REFUSAL_ID_REUSED;
    if (lw_message_size(first) > ORDER_FULL_BYTES)
        return lw_refuse(&work->decision, REFUSAL_TOO_LARGE, "This order has too many lines.");
    return REFUSAL_NONE;
}

int64_t lw_receipt_first_issued_ms(const struct lw_input *input)
{
    const Header *header = input->header;
    return header->called_off ? header->first_issued_at_ms : header->issued_at_ms;
}

/*
 * A call-off may come any number of days after its request. The request cannot have been decided
 * and forgotten if it was issued after the subject's last stake, or after every expired receipt.
 */
static bool may_undo_a_forgotten_request(const struct lw_work *work, int64_t forgotten_ms)
{
    int64_t first_ms = lw_receipt_first_issued_ms(work->input);
    return work->input->header->called_off && work->input->stake != NULL &&
           first_ms <= work->head->staked_at_ms && first_ms <= forgotten_ms;
}

static lw_verdict judge_age(struct lw_work *work)
{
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
    /* The mailbox's clock may be behind, so a call-off is old only if its receipt may be gone. */
    bool looks_old = !work->input->header->called_off &&
                     issued_at_ms < lw_saturating_add(earliest_now_ms(work), -life_ms(long_lived));
    forgotten_ms = LW_MAX(forgotten_ms, work->head->erased_at_ms);
    if (looks_old || issued_at_ms <= forgotten_ms ||
        may_undo_a_forgotten_request(work, forgotten_ms) || lw_click_may_be_forgotten(work))
        return REFUSAL_TOO_OLD;
    return REFUSAL_NONE;
}

lw_verdict lw_receipt_judge(struct lw_work *work)
{
    Receipt *first = unpack(&work->shard->table, key_of(work, receipt_name));
    if (first != NULL)
        LW_TRY(judge_further(work, first));
    else if (lw_watermark_find(work) == LW_WATERMARK_REUSED)
        return REFUSAL_ID_REUSED;
    const Header *header = work->input->header;
    bool has_no_age = work->input->internal || (header->dry_run && header->issued_at_ms == 0);
    return has_no_age ? REFUSAL_NONE : judge_age(work);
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
    const struct lw_input *input = work->input;
    struct lw_arena *arena = work->decision.arena;
    bool applied = work->decision.audit->refusal == NULL;
    if (!applied && !keeps_refusals(input))
        return;
    Receipt *receipt = receipt_of(work);
    receipt->deferred = work->deferred ? lw_defer_new(work) : NULL;
    receipt->long_lived |= applied && input->keeps_receipt;
    receipt->click = receipt->long_lived ? NULL : lw_click_of(work);
    if (receipt->click != NULL)
        receipt->issued_at_ms = 0;
    for (size_t i = 0; applied && i < input->lines.count; i++) {
        LW_APPEND(arena, receipt->lines, receipt->n_lines, line_hash(&input->lines.items[i]));
        if (!work->terms_open)
            LW_APPEND(arena, receipt->terms, receipt->n_terms, input->lines.items[i].terms);
    }
    const char *key = key_of(work, receipt_name);
    Receipt *first = input->is_order ? unpack(&work->shard->table, key) : NULL;
    if (first != NULL)
        LW_APPEND_COPY(arena, first->further, first->n_further, receipt);
    Row *row = store(work, key, first != NULL ? first : receipt,
                     applied && receipt->long_lived ? NULL : receipt);
    if (lw_watermark_may_replace(work))
        lw_watermark_index(work, row);
}

bool lw_receipt_close(struct lw_work *work, const char *row, const char *command)
{
    struct lw_arena *arena = work->decision.arena;
    const char *key = lw_table_key(arena, work->decision.subject, row);
    Receipt *first = unpack(&work->shard->table, key);
    if (paid_whole(arena, first, command) != NULL)
        return false;
    Receipt *receipt = stand_in(work, command, REFUSAL_CLOSED);
    receipt->fingerprint = lw_message_field(
        (struct lw_bytes){LW_ALLOC(arena, uint8_t, LW_FINGERPRINT_BYTES), LW_FINGERPRINT_BYTES});
    receipt->long_lived = receipt->closes = true;
    if (first != NULL)
        LW_APPEND_COPY(arena, first->further, first->n_further, receipt);
    store(work, key, first != NULL ? first : receipt, NULL);
    return true;
}

void lw_receipt_write_doubt(struct lw_work *work)
{
    store(work, key_of(work, doubt_name), receipt_of(work), NULL);
}

/* If time ever goes back, what was forgotten must still count as too old. */
void lw_receipt_expire(struct lw_shard *shard, const char *key)
{
    struct lw_arena *arena = shard->table.arena;
    Receipt *first = unpack(&shard->table, key), *kept = NULL, *receipt;
    LW_ASSERT(first != NULL);
    if (first->click != NULL)
        lw_click_forget(shard, key, first->click, REQUEST_LIFE_MS);
    for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++) {
        if (!is_paid(arena, receipt)) {
            int64_t *forgotten_ms = receipt->long_lived ? &shard->progress.forgotten_grant_ms
                                                        : &shard->progress.forgotten_request_ms;
            *forgotten_ms = LW_MAX(*forgotten_ms, receipt->issued_at_ms);
        } else if (kept == NULL) {
            kept = lw_arena_copy(arena, receipt, sizeof *receipt);
            kept->further = NULL;
            kept->n_further = 0;
        } else {
            LW_APPEND(arena, kept->further, kept->n_further, receipt);
        }
    }
    Row *row = kept != NULL ? lw_table_draft(&shard->table, key) : NULL;
    if (row != NULL) {
        row->value = lw_message_field(lw_message_pack(arena, kept));
        row->wake_at_ms = 0;
    }
    lw_table_put(&shard->table, key, row);
}

bool lw_receipt_release(struct lw_work *work, const char *key, Watermark *watermark)
{
    struct lw_table *table = &work->shard->table;
    Receipt *receipt = unpack(table, key);
    LW_ASSERT(receipt != NULL);
    if (receipt->n_further > 0 || receipt->deferred != NULL)
        return false;
    int64_t issued_at_ms = *issued_at_ms_of(receipt);
    int64_t from_ms = LW_MAX(issued_at_ms, LW_MAX(work->decision.now_ms, work->batch->wall_ms));
    watermark->replaced_issued_at_ms = LW_MAX(watermark->replaced_issued_at_ms, issued_at_ms);
    watermark->ends_at_ms =
        LW_MAX(LW_MAX(watermark->ends_at_ms, lw_table_get(table, key)->wake_at_ms),
               lw_saturating_add(from_ms, REQUEST_LIFE_MS));
    lw_table_put(table, key, NULL);
    return true;
}

bool lw_receipt_forget(struct lw_work *work, const char *key)
{
    Receipt *first = unpack(&work->shard->table, key), *receipt;
    bool paid = false;
    for (size_t number = 0; (receipt = receipt_at(first, number)) != NULL; number++) {
        work->head->erased_at_ms = LW_MAX(work->head->erased_at_ms, *issued_at_ms_of(receipt));
        paid |= is_paid(work->decision.arena, receipt);
    }
    return paid;
}
