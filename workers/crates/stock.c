/*
 * Network-wide stock. One subject for each crate counts the wins, so its partition decides all
 * claims in one order. That subject sends a copy of the counts to every partition. Menus read the
 * copy, and draws use it to leave out what is sold out. A stale copy can at worst lead to a claim
 * that fails, because only the stock subject can grant one.
 */
#include "game/stock.h"

#include <inttypes.h>

#include "decision/defer.h"
#include "game/contracts.h"
#include "game/player.h"
#include "workers/crates/rules.h"

enum {
    /* While more than this is left, the partitions get a copy at most once an interval. */
    PLENTY = 100,
    COPY_INTERVAL_MS = 1000,
    RESTOCK_MAX = 1000000000,
};

static const char *stock_row(struct lw_arena *arena, const char *crate)
{
    return lw_text_format(arena, STOCK_ROW "/%s", crate);
}

/* The counts of the subject, which must be the crate's stock subject. */
static lw_verdict own_counts(struct lw_decision *decision, const char *crate, StockCounts **counts)
{
    *counts = LW_NEW(decision->arena, StockCounts);
    (*counts)->crate = LW_BORROW(crate);
    const char *subject = lw_stock_subject(decision->arena, crate);
    if (!crate_is_id(crate) || !lw_text_equal(decision->subject, subject))
        return lw_refuse(decision, REFUSAL_BAD_SUBJECT, "This crate's stock has the subject %s.",
                         subject);
    StockCounts *stored = LW_ROW(decision, StockCounts, stock_row(decision->arena, crate));
    *counts = stored != NULL ? stored : *counts;
    lw_audit_fact(decision, "crate", "%s", crate);
    return REFUSAL_NONE;
}

static StockCount *count_of(struct lw_arena *arena, StockCounts *counts, const char *reward)
{
    for (size_t i = 0; i < counts->n_counts; i++)
        if (lw_text_equal(counts->counts[i]->reward, reward))
            return counts->counts[i];
    StockCount *count = LW_NEW(arena, StockCount);
    count->reward = LW_BORROW(reward);
    LW_APPEND_COPY(arena, counts->counts, counts->n_counts, count);
    return count;
}

static int64_t left_of(const StockCount *count, int64_t limit)
{
    return LW_MAX(lw_saturating_add(lw_saturating_add(limit, count->added), -count->won), 0);
}

/* 0 if no cooldown is running. */
static int64_t ready_at_ms(const StockCount *count, int64_t cooldown_ms, int64_t now_ms)
{
    int64_t ready_ms = lw_saturating_add(count->last_won_ms, cooldown_ms);
    return cooldown_ms > 0 && count->last_won_ms != 0 && ready_ms > now_ms ? ready_ms : 0;
}

static void store(struct lw_decision *decision, StockCounts *counts, bool urgent)
{
    const char *row = stock_row(decision->arena, counts->crate);
    int64_t due_ms = counts->copied_at_ms + COPY_INTERVAL_MS;
    bool copies_now =
        urgent || due_ms <= decision->now_ms || counts->copied_at_ms > decision->now_ms;
    if (copies_now) {
        counts->copied_at_ms = decision->now_ms;
        lw_send_to_partitions(decision, counts);
    }
    lw_row_put(decision, row, counts);
    lw_row_wake_at(decision, row, copies_now ? 0 : due_ms);
}

lw_verdict crates_copy_stock(struct lw_decision *decision)
{
    store(decision, LW_ROW(decision, StockCounts, decision->row), true);
    return REFUSAL_NONE;
}

lw_verdict crates_keep_stock_copy(struct lw_decision *decision)
{
    const StockCounts *counts = LW_COMMAND(decision, StockCounts);
    LW_TRY(lw_require_worker(decision));
    lw_row_put(decision, stock_row(decision->arena, counts->crate), counts);
    return REFUSAL_NONE;
}

/* Returns whether the unit is granted. Sets *urgent if the partitions should hear of it at once. */
static bool grant(struct lw_decision *decision, StockCounts *counts, const StockUnit *unit,
                  const char *opening_id, bool *urgent)
{
    StockCount *count = count_of(decision->arena, counts, unit->reward);
    bool granted = (unit->limit == 0 || left_of(count, unit->limit) > 0) &&
                   ready_at_ms(count, unit->cooldown_ms, decision->now_ms) == 0;
    lw_audit_fact(decision, granted ? "granted" : "denied", "%" PRId64 " %" PRId64 " %s",
                  unit->limit, unit->cooldown_ms, unit->reward);
    if (!granted)
        return false;
    count->won++;
    count->last_won_ms = decision->now_ms;
    count->last_opening = lw_order_hash(lw_text_bytes(opening_id));
    *urgent |= unit->cooldown_ms > 0 || left_of(count, unit->limit) <= PLENTY;
    return true;
}

lw_verdict crates_claim_stock(struct lw_decision *decision)
{
    const ClaimStock *claim = LW_COMMAND(decision, ClaimStock);
    StockCounts *counts;
    LW_TRY(lw_require_worker(decision));
    LW_TRY(own_counts(decision, claim->crate, &counts));
    if (!lw_player_is_id(claim->player))
        return REFUSAL_BAD_FIELD;
    lw_audit_fact(decision, "opening", "%s", claim->opening_id);

    StockClaimed *answer = LW_NEW(decision->arena, StockClaimed);
    answer->crate = claim->crate;
    answer->opening_id = claim->opening_id;
    bool urgent = false;
    for (size_t i = 0; i < claim->n_units; i++) {
        if (!grant(decision, counts, claim->units[i], claim->opening_id, &urgent)) {
            answer->sold_out = claim->units[i]->reward;
            break;
        }
        LW_APPEND(decision->arena, answer->granted, answer->n_granted, claim->units[i]->reward);
    }
    /* The copy goes first, so that the winner's own partition has it before the answer. */
    if (answer->n_granted > 0)
        store(decision, counts, urgent);
    lw_send(decision, &lw_crates_contract, claim->player, answer);
    lw_audit_outcome(decision, answer->n_granted == claim->n_units ? "stock_claimed" : "sold_out");
    return REFUSAL_NONE;
}

lw_verdict crates_return_stock(struct lw_decision *decision)
{
    const ReturnStock *returned = LW_COMMAND(decision, ReturnStock);
    StockCounts *counts;
    LW_TRY(lw_require_worker(decision));
    LW_TRY(own_counts(decision, returned->crate, &counts));
    lw_audit_outcome(decision, "stock_returned");
    lw_audit_fact(decision, "opening", "%s", returned->opening_id);
    for (size_t i = 0; i < returned->n_rewards; i++) {
        StockCount *count = count_of(decision->arena, counts, returned->rewards[i]);
        count->won = LW_MAX(count->won - 1, 0);
        if (count->last_opening == lw_order_hash(lw_text_bytes(returned->opening_id)))
            count->last_won_ms = 0;
        lw_audit_fact(decision, "stock", "%s", count->reward);
    }
    store(decision, counts, true);
    return REFUSAL_NONE;
}

static RewardStock *describe(struct lw_decision *decision, const struct crate *crate,
                             const struct crate_reward *reward, const StockCount *count)
{
    RewardStock *stock = LW_NEW(decision->arena, RewardStock);
    stock->crate = LW_BORROW(crate->id);
    stock->reward = LW_BORROW(reward->id);
    stock->name = LW_BORROW(crate_prize_label(reward->draw->prize));
    stock->limit = reward->stock_limit;
    stock->added = count->added;
    stock->won = count->won;
    stock->left = reward->stock_limit > 0 ? left_of(count, reward->stock_limit) : 0;
    stock->ready_at_ms = ready_at_ms(count, reward->stock_cooldown_ms, decision->now_ms);
    return stock;
}

RewardStock **crates_stocks(struct lw_decision *decision, const struct crate *crate)
{
    struct lw_arena *arena = decision->arena;
    RewardStock **stocks = LW_ALLOC(arena, RewardStock *, crate->reward_count);
    if (!crate->has_stock)
        return stocks;
    const char *row = stock_row(arena, crate->id);
    const StockCounts *copy = lw_text_equal(decision->subject, lw_stock_subject(arena, crate->id))
                                  ? LW_ROW(decision, StockCounts, row)
                                  : LW_PARTITION_ROW(decision, StockCounts, row);
    struct lw_map counts = {0};
    for (size_t i = 0; copy != NULL && i < copy->n_counts; i++)
        lw_map_put(arena, &counts, copy->counts[i]->reward, copy->counts[i]);
    const StockCount *untouched = LW_NEW(arena, StockCount);
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        const StockCount *count = lw_map_get(&counts, reward->id);
        if (crate_reward_has_stock(reward))
            stocks[i] = describe(decision, crate, reward, count != NULL ? count : untouched);
    }
    return stocks;
}

static void list_stock(struct lw_decision *decision, const struct crate *crate, CrateStock *list)
{
    RewardStock **stocks = crates_stocks(decision, crate);
    for (size_t i = 0; i < crate->reward_count; i++)
        if (stocks[i] != NULL)
            LW_APPEND(decision->arena, list->rewards, list->n_rewards, stocks[i]);
}

lw_verdict crates_get_stock(struct lw_decision *decision)
{
    const char *id = LW_COMMAND(decision, GetCrateStock)->crate;
    const struct crate *wanted = NULL;
    if (id[0] != '\0')
        LW_TRY(crates_sound(decision, id, &wanted));
    const struct lw_map *crates = &((const struct crates_config *)decision->config)->crates;
    CrateStock *list = LW_REPLY(decision, CrateStock);
    for (size_t i = 0; i < crates->count; i++) {
        const struct crate *crate = crates->entries[i].value;
        if (crate->state != CRATE_BROKEN && crate->has_stock && (wanted == NULL || crate == wanted))
            list_stock(decision, crate, list);
    }
    return REFUSAL_NONE;
}

static lw_verdict find_limited(struct lw_decision *decision, const struct crate *crate,
                               const char *id, const struct crate_reward **reward)
{
    *reward = lw_map_get(&crate->rewards_by_id, id);
    if (*reward != NULL && (*reward)->stock_limit > 0)
        return REFUSAL_NONE;
    if (*reward != NULL)
        lw_refuse(decision, REFUSAL_NO_STOCK, "The reward '%s' has no globalWinLimit.", id);
    else
        lw_refuse(decision, REFUSAL_NO_STOCK, "The crate '%s' has no reward '%s'%s", crate->id,
                  lw_text_clip(decision->arena, id, CRATE_ID_MAX_BYTES),
                  lw_suggest_key(decision->arena, id, &crate->rewards_by_id));
    return REFUSAL_NO_STOCK;
}

lw_verdict crates_restock(struct lw_decision *decision)
{
    const RestockReward *restock = LW_COMMAND(decision, RestockReward);
    const struct crate *crate;
    const struct crate_reward *reward;
    StockCounts *counts;
    LW_TRY(crates_sound(decision, restock->crate, &crate));
    LW_TRY(find_limited(decision, crate, restock->reward, &reward));
    LW_TRY(own_counts(decision, crate->id, &counts));
    if (restock->amount == 0 || restock->amount > RESTOCK_MAX)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "Add 1 to %d, or take some away.",
                         RESTOCK_MAX);
    StockCount *count = count_of(decision->arena, counts, reward->id);
    int64_t left = left_of(count, reward->stock_limit);
    if (restock->amount < -left)
        return lw_refuse(decision, REFUSAL_NOT_ENOUGH, "Only %" PRId64 " of '%s' are left.", left,
                         reward->id);

    /* If the limit was lowered below the wins, the shortfall must not swallow what is added. */
    int64_t added = left + restock->amount + count->won - reward->stock_limit;
    lw_audit_outcome(decision, "restocked");
    lw_audit_fact(decision, "stock", "%s", reward->id);
    lw_audit_fact(decision, "amount", "%" PRId64, added - count->added);
    count->added = added;
    store(decision, counts, true);
    CrateStock *list = LW_REPLY(decision, CrateStock);
    LW_APPEND(decision->arena, list->rewards, list->n_rewards,
              describe(decision, crate, reward, count));
    return REFUSAL_NONE;
}
