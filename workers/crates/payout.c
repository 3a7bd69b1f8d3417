/*
 * Pays rewards, milestones and buttons: goods through the mailbox, coins and fragments through
 * their workers.
 */
#include <inttypes.h>

#include "decision/realm.h"
#include "decision/roll.h"
#include "game/boosters.h"
#include "game/contracts.h"
#include "game/player.h"
#include "game/stake.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "workers/crates/command.h"
#include "workers/crates/rules.h"

/* The numbers are rolled as the reward is paid, so nobody has seen them while it can be refunded.
 */
static const char *with_numbers_rolled(struct lw_decision *decision, const char *command)
{
    const char *done = "";
    struct crate_range range;
    for (const char *at;
         (at = strstr(command, CRATE_RANDOM_TOKEN)) != NULL && crate_read_range(at, &range);
         command = range.end) {
        const char *purpose = lw_text_format(decision->arena, "amount:%" PRIu32, range.sides);
        done = lw_text_format(decision->arena, "%s%.*s%" PRId64, done, (int)(at - command), command,
                              range.min + lw_roll_below(decision, purpose, range.sides));
    }
    return done[0] != '\0' ? lw_text_format(decision->arena, "%s%s", done, command) : command;
}

static const Good *with_tokens_filled(struct lw_decision *decision, const Good *good,
                                      const char *player_name)
{
    const char *command = crate_command_of(good);
    if (command == NULL)
        return good;
    const char *name = lw_player_name(decision->arena, player_name);
    const struct lw_token tokens[] = {
        {"{player}", name != NULL ? name : decision->subject},
        {"{uuid}", decision->subject},
    };
    command = lw_text_fill(decision->arena, with_numbers_rolled(decision, command), tokens,
                           LW_COUNT(tokens));
    return good->kind_case == GOOD__KIND_PLAYER_COMMAND
               ? lw_good_player_command(decision->arena, command)
               : lw_good_console_command(decision->arena, command);
}

static const Good *with_serial(struct lw_decision *decision, const Item *item)
{
    Item *stamped = lw_item_with_amount(decision->arena, item, item->amount);
    stamped->serial = LW_BORROW(lw_reference(decision));
    return lw_good_item(decision->arena, stamped);
}

static void deliver_goods(struct lw_decision *decision, const CratePayout *payout,
                          const char *player_name)
{
    size_t serials = 0;
    for (size_t i = 0; i < payout->n_goods; i++) {
        const Good *good = payout->goods[i];
        bool is_marked = serials < payout->n_serial_goods && payout->serial_goods[serials] == i;
        serials += is_marked;
        lw_deliver(decision, is_marked && good->kind_case == GOOD__KIND_ITEM
                                 ? with_serial(decision, good->item)
                                 : with_tokens_filled(decision, good, player_name));
    }
}

static void send_coins(struct lw_decision *decision, int64_t amount, const char *reason,
                       bool earned)
{
    GiveCoins *give = LW_NEW(decision->arena, GiveCoins);
    give->amount = amount;
    give->reason = LW_BORROW(reason);
    give->earned = earned;
    lw_send(decision, &lw_enchant_contract, decision->subject, give);
}

static void send_fragments(struct lw_decision *decision, int64_t thousandths, const char *reason,
                           bool earned)
{
    GiveFragments *give = LW_NEW(decision->arena, GiveFragments);
    give->thousandths = thousandths;
    give->reason = LW_BORROW(reason);
    give->earned = earned;
    lw_send(decision, &lw_fragments_contract, decision->subject, give);
}

static void send_booster(struct lw_decision *decision, const CrateBooster *prize)
{
    StartBooster *start = lw_message_clone(decision->arena, prize->start);
    if (prize->in_this_realm)
        start->realm =
            LW_BORROW(decision->realm[0] != '\0' ? decision->realm : LW_BOOSTER_NO_REALM);
    lw_send(decision, lw_booster_contract(start->target), decision->subject, start);
}

lw_verdict crates_require_realm_for(struct lw_decision *decision, const CratePayout *payout)
{
    if (payout->coins > 0)
        LW_TRY(lw_realm_require_for(decision, "coins"));
    if (payout->fragment_thousandths > 0)
        LW_TRY(lw_realm_require_for(decision, "fragments"));
    return REFUSAL_NONE;
}

/* The config's limits on amounts and on actions keep these sums far from overflow. */
lw_verdict crates_pay(struct lw_decision *decision, const CratePayout *const *payouts, size_t count,
                      const char *player_name, const char *reason, bool earned)
{
    int64_t coins = 0;
    int64_t fragment_thousandths = 0;
    for (size_t i = 0; i < count; i++) {
        const CratePayout *payout = payouts[i];
        deliver_goods(decision, payout, player_name);
        for (size_t j = 0; j < payout->n_keys; j++)
            LW_TRY(lw_ledger_credit(decision, KEYS_LEDGER, payout->keys[j]->crate,
                                    payout->keys[j]->amount, reason));
        for (size_t j = 0; j < payout->n_boosters; j++)
            send_booster(decision, payout->boosters[j]);
        coins += payout->coins;
        fragment_thousandths += payout->fragment_thousandths;
    }
    if (coins > 0)
        send_coins(decision, coins, reason, earned);
    if (fragment_thousandths > 0)
        send_fragments(decision, fragment_thousandths, reason, earned);
    return REFUSAL_NONE;
}
