/* A player's balance: give, take, set, spend and send, and the leaderboard. */
#include "base/checked.h"
#include "decision/boost.h"
#include "decision/season.h"
#include "game/contracts.h"
#include "game/player.h"
#include "game/purchase.h"
#include "proto/fragments.h"
#include "workers/fragments/amount.h"
#include "workers/fragments/rules.h"

enum {
    REASON_MAX_BYTES = 200,
    TOP_DEFAULT_ENTRIES = 10,
};

static int64_t balance_of(struct lw_decision *decision)
{
    return lw_ledger_balance(decision, FRAGMENTS_LEDGER, "");
}

static const char *reason_or(struct lw_decision *decision, const char *reason, const char *fallback)
{
    return reason[0] != '\0' ? lw_text_clip(decision->arena, reason, REASON_MAX_BYTES) : fallback;
}

static FragmentsBalance *reply_balance(struct lw_decision *decision, int64_t change)
{
    FragmentsBalance *balance = LW_REPLY(decision, FragmentsBalance);
    balance->thousandths = balance_of(decision);
    balance->change_thousandths = change;
    balance->text = fragments_format(decision->arena, balance->thousandths);
    return balance;
}

/* The player's own server did not ask, and this worker does not know which one that is. */
static FragmentsBalance *announce_balance(struct lw_decision *decision, int64_t change)
{
    FragmentsBalance *balance = reply_balance(decision, change);
    if (change != 0)
        lw_notify(decision, LW_ALL_SERVERS, balance);
    return balance;
}

static lw_verdict require_positive(struct lw_decision *decision, int64_t thousandths)
{
    if (thousandths <= 0)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "The amount must be at least 0.001.");
    return REFUSAL_NONE;
}

static lw_verdict pay_in_full(struct lw_decision *decision, int64_t thousandths, const char *reason)
{
    LW_TRY(require_positive(decision, thousandths));
    int64_t missing = thousandths - balance_of(decision);
    if (missing > 0) {
        FragmentsBalance *balance = reply_balance(decision, 0);
        balance->missing_thousandths = missing;
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH, "The balance is %s fragments, %s too few.",
                         balance->text, fragments_format(decision->arena, missing));
    }
    LW_TRY(lw_ledger_debit(decision, FRAGMENTS_LEDGER, "", thousandths, reason));
    reply_balance(decision, -thousandths);
    return REFUSAL_NONE;
}

lw_verdict fragments_give(struct lw_decision *decision)
{
    const GiveFragments *give = LW_COMMAND(decision, GiveFragments);
    LW_TRY(require_positive(decision, give->thousandths));
    if (give->sent_in_season != 0 &&
        lw_season_reset_since(decision, give->sent_in_season, FRAGMENTS_LEDGER, "")) {
        lw_audit_outcome(decision, "reset_by_season");
        lw_audit_fact(decision, "amount", "%s",
                      fragments_format(decision->arena, give->thousandths));
        return fragments_get(decision);
    }
    int64_t thousandths = give->thousandths;
    if (give->earned)
        LW_TRY(lw_boost_earnings(decision, &thousandths));
    LW_TRY(lw_ledger_credit(decision, FRAGMENTS_LEDGER, "", thousandths,
                            reason_or(decision, give->reason, "grant")));
    announce_balance(decision, thousandths);
    return REFUSAL_NONE;
}

lw_verdict fragments_take(struct lw_decision *decision)
{
    const TakeFragments *take = LW_COMMAND(decision, TakeFragments);
    LW_TRY(require_positive(decision, take->thousandths));
    int64_t balance = balance_of(decision);
    int64_t taken = LW_MIN(take->thousandths, balance);
    LW_TRY(lw_ledger_debit(decision, FRAGMENTS_LEDGER, "", taken,
                           reason_or(decision, take->reason, "take")));
    announce_balance(decision, -taken)->missing_thousandths = take->thousandths - taken;
    return REFUSAL_NONE;
}

lw_verdict fragments_set(struct lw_decision *decision)
{
    const SetFragments *set = LW_COMMAND(decision, SetFragments);
    if (set->thousandths < 0)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "A balance cannot be negative.");
    int64_t before = balance_of(decision);
    LW_TRY(lw_ledger_set(decision, FRAGMENTS_LEDGER, "", set->thousandths,
                         reason_or(decision, set->reason, "set")));
    announce_balance(decision, set->thousandths - before);
    return REFUSAL_NONE;
}

lw_verdict fragments_spend(struct lw_decision *decision)
{
    const SpendFragments *spend = LW_COMMAND(decision, SpendFragments);
    LW_TRY(lw_deliver_purchase(decision, spend->goods, spend->n_goods));
    return pay_in_full(decision, spend->thousandths, reason_or(decision, spend->reason, "spend"));
}

/* The credit is sent in the debit's transaction. If it would overflow, it becomes a case. */
lw_verdict fragments_send(struct lw_decision *decision)
{
    const SendFragments *send = LW_COMMAND(decision, SendFragments);
    if (!lw_player_is_id(send->to) || lw_text_equal(send->to, decision->subject))
        return REFUSAL_BAD_RECEIVER;
    LW_TRY(pay_in_full(decision, send->thousandths, "sent"));

    GiveFragments *give = LW_NEW(decision->arena, GiveFragments);
    give->thousandths = send->thousandths;
    give->reason = LW_BORROW("received");
    give->sent_in_season = lw_season_number(decision);
    lw_send(decision, &lw_fragments_contract, send->to, give);
    return REFUSAL_NONE;
}

lw_verdict fragments_get(struct lw_decision *decision)
{
    reply_balance(decision, 0);
    return REFUSAL_NONE;
}

lw_verdict fragments_get_top(struct lw_decision *decision)
{
    const GetFragmentsTop *get = LW_COMMAND(decision, GetFragmentsTop);
    if (get->limit > LW_PAGE_MAX_ROWS)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "A page has at most %d entries.",
                         LW_PAGE_MAX_ROWS);
    struct lw_page page = lw_ledger_top(decision, FRAGMENTS_LEDGER, get->after,
                                        get->limit != 0 ? get->limit : TOP_DEFAULT_ENTRIES);

    FragmentsTop *top = LW_REPLY(decision, FragmentsTop);
    for (size_t i = 0; i < page.count; i++) {
        FragmentsTopEntry *entry = LW_NEW(decision->arena, FragmentsTopEntry);
        entry->player = LW_BORROW(page.entries[i].subject);
        entry->thousandths = page.entries[i].score;
        entry->text = fragments_format(decision->arena, entry->thousandths);
        LW_APPEND(decision->arena, top->entries, top->n_entries, entry);
    }
    if (page.next != NULL)
        top->next = LW_BORROW(page.next);
    top->partial = page.partial;
    return REFUSAL_NONE;
}
