/* A refund closes the order at the mailbox, and then revokes what the audit log says it gave. */
#include "audit/event.h"
#include "base/clock.h"
#include "base/json.h"
#include "operations/fields.h"
#include "operations/orders/state.h"

enum {
    RETRY_MS = 100,
    PATIENCE_MS = 5000,
};

static void add_sentence(struct lw_call *call, struct lw_names *sentences, const char *sentence)
{
    LW_APPEND(call->arena, sentences->items, sentences->count, sentence);
}

static void add_changes(struct lw_call *call, const char *verb, const struct lw_revoked_part *each,
                        struct lw_names *sentences)
{
    struct lw_arena *arena = call->arena;
    const BalancesChanged *changed = each->result;
    for (size_t i = 0; i < changed->n_changes; i++) {
        const BalanceChange *change = changed->changes[i];
        const Movement named = {.ledger = change->ledger, .id = change->id, .realm = change->realm};
        const char *spent =
            change->shortfall == 0
                ? ""
                : lw_text_format(arena, " The other %s had been spent%s.",
                                 event_amount_text(arena, change->ledger, change->shortfall),
                                 change->debt > 0 ? ", which leaves a debt" : "");
        add_sentence(call, sentences,
                     lw_text_format(arena, "%s %s %s from %s.%s", verb,
                                    event_amount_text(arena, change->ledger, -change->delta),
                                    event_balance_name(arena, &named), each->part.subject, spent));
    }
}

struct lw_names lw_revoked_sentences(struct lw_call *call, const struct lw_revoked *revoked)
{
    struct lw_arena *arena = call->arena;
    struct lw_names sentences = {0};
    const char *verb = call->dry_run ? "Takes back" : "Took back";
    for (size_t i = 0; i < revoked->count; i++) {
        const struct lw_revoked_part *each = &revoked->parts[i];
        const struct granted_part *part = &each->part;
        if (part->kind == GRANTED_BALANCES)
            add_changes(call, verb, each, &sentences);
        else if (part->kind != GRANTED_DELIVERY)
            add_sentence(
                call, &sentences,
                lw_text_format(arena, "%s %s %s.", verb,
                               part->kind == GRANTED_WAITING ? "what waited for" : "the booster",
                               part->kind == GRANTED_WAITING ? part->subject : part->id));
        for (size_t at = 0; at < part->good_count; at++) {
            const char *good = event_good_text(arena, part->goods[at]);
            add_sentence(call, &sentences,
                         ((const GrantWithdrawn *)each->result)->taken_back
                             ? lw_text_format(arena, "%s %s from the mailbox of %s.", verb, good,
                                              part->subject)
                             : lw_text_format(arena,
                                              "%s already has %s. Take that back in the game.",
                                              part->subject, good));
        }
    }
    return sentences;
}

/* A shop may have paid an id through Kafka or the CLI, but these are surely not a shop's. */
static bool is_made_by_lootworks(const struct lw_call *call, const char *id)
{
    return lw_text_starts_with(id, "cli-") || lw_text_starts_with(id, LW_STAFF_ID_PREFIX) ||
           lw_session_worker(call->session, lw_arena_copy(call->arena, id, strcspn(id, ":"))) !=
               NULL;
}

/* It waits a little for lines that are still on their way to their workers, or to a player. */
static bool take_back(struct lw_call *call, const OrderRecord *record, struct lw_revoked *revoked)
{
    int64_t deadline_ms = lw_clock_monotonic_ms() + PATIENCE_MS;
    while (!lw_revoke(call, (struct lw_revoke_request){.id = record->id, .all = true}, revoked)) {
        bool unknown = call->failure.kind == LW_FAIL_NOT_FOUND;
        if (unknown && record->n_parts == 0) {
            call->failure = (struct lw_failure){0};
            return true;
        }
        if (unknown && !lw_order_is_new(record))
            return lw_fail(call, LW_FAIL_REFUSED,
                           "The order is closed, but it has left the audit log. Take it back with "
                           "`lootworks revoke --file` and an export.");
        if (unknown)
            lw_fail(call, LW_FAIL_UNAVAILABLE, "The order has not reached the audit log yet.");
        if (lw_clock_left_ms(deadline_ms) == 0 || call->failure.kind != LW_FAIL_UNAVAILABLE)
            return false;
        call->failure = (struct lw_failure){0};
        lw_clock_sleep_ms(RETRY_MS);
    }
    return true;
}

json_t *lw_order_refund(struct lw_call *call, const char *id, bool by_shop)
{
    const OrderRecord *record = lw_order_mark(call, id, ORDER_MARK_REFUNDED, by_shop);
    struct lw_revoked revoked = {0};
    if (record == NULL)
        return NULL;
    bool is_ours = record->n_parts > 0 || !by_shop || !is_made_by_lootworks(call, id);
    if (is_ours && !take_back(call, record, &revoked))
        return NULL;
    struct lw_names details = lw_revoked_sentences(call, &revoked);
    bool placed = record->n_parts > 0 || revoked.count > 0;
    if (!placed)
        add_sentence(call, &details,
                     "No order with this id has come. If it does, it pays nothing.");
    return json_pack("{ss ss sb so}", "id", record->id, "state", "refunded", "placed", placed,
                     "details", lw_json_texts(details));
}
