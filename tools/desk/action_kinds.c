/* Each kind of change that staff can make, on top of its operation. */
#include "audit/event.h"
#include "base/decimal.h"
#include "game/boosters.h"
#include "game/goods.h"
#include "game/workers.h"
#include "operations/mailbox/cases.h"
#include "operations/orders/state.h"
#include "operations/player.h"
#include "operations/workers.h"
#include "tools/desk/actions.h"

static void count_goods(struct action *action, const Deposit *deposit)
{
    for (size_t i = 0; i < deposit->n_goods; i++) {
        const Good *good = deposit->goods[i];
        const Item *item = lw_good_as_item(good);
        /* An enchanted or named item may be worth as much as a custom one. */
        bool is_plain = item != NULL && item->n_enchantments + item->n_lore == 0 && !item->name[0];
        action_cost(action,
                    item != NULL                              ? (is_plain ? "materials" : "items")
                    : good->kind_case == GOOD__KIND_XP_POINTS ? "xp"
                    : good->kind_case == GOOD__KIND_MONEY     ? "money"
                                                              : "commands",
                    lw_good_units(good));
    }
}

static void count_grant(struct action *action, const GrantByName *grant)
{
    switch (grant->grant_case) {
    case GRANT_BY_NAME__GRANT_GIVE_KEYS:
        action_cost(action, "keys", grant->give_keys->amount);
        break;
    case GRANT_BY_NAME__GRANT_GIVE_COINS:
        action_cost(action, "coins", grant->give_coins->amount);
        break;
    case GRANT_BY_NAME__GRANT_GIVE_FRAGMENTS:
        action_cost(action, "fragments", grant->give_fragments->thousandths);
        break;
    case GRANT_BY_NAME__GRANT_GIVE_CUSTOM_ITEM:
        action_cost(action, "items", grant->give_custom_item->amount);
        break;
    case GRANT_BY_NAME__GRANT_DEPOSIT:
        count_goods(action, grant->deposit);
        break;
    default:
        action_cost(
            action,
            grant->grant_case == GRANT_BY_NAME__GRANT_SET_SKILL_LEVEL ? "skills" : "boosters", 1);
    }
}

/* " in skyblock", or nothing. */
static const char *in_realm(const struct lw_call *call)
{
    return call->realm != NULL && call->realm[0] != '\0'
               ? lw_text_format(call->arena, " in %s", call->realm)
               : "";
}

static bool give(struct action *action)
{
    struct lw_call *call = action->call;
    struct lw_shop_order order = {0};
    bool placed =
        action_text(action, "player", &order.player) &&
        lw_order_read_lines(call, json_object_get(action->fields, "lines"), true, &order) &&
        lw_order_place(call, &order);
    action->bad_line = order.bad_line;
    if (!placed)
        return false;
    action->summary = lw_text_format(call->arena, "Give %s %s%s.", order.player,
                                     lw_order_describe(call->arena, order.place), in_realm(call));
    for (size_t i = 0; i < order.place->n_grants; i++)
        count_grant(action, order.place->grants[i]);
    if (order.repeated || order.refunded)
        action_detail(action, "This id was used before, so nothing more is given.");
    else if (order.waiting)
        action_detail(action, "Nobody has joined as %s. The first who does gets this.",
                      order.player);
    return true;
}

static const void *take_body(struct lw_call *call, const char *ledger, const char *crate,
                             int64_t amount)
{
    RemoveKeys *keys = LW_NEW(call->arena, RemoveKeys);
    TakeCoins *coins = LW_NEW(call->arena, TakeCoins);
    TakeFragments *fragments = LW_NEW(call->arena, TakeFragments);
    keys->crate = LW_BORROW(crate);
    keys->amount = coins->amount = fragments->thousandths = amount;
    keys->reason = coins->reason = fragments->reason = "staff";
    if (lw_text_equal(ledger, "keys") != (crate[0] == '\0')) {
        if (lw_text_equal(ledger, "keys"))
            return keys;
        if (lw_text_equal(ledger, "coins"))
            return coins;
        if (lw_text_equal(ledger, "fragments"))
            return fragments;
    }
    lw_fail(call, LW_FAIL_BAD_INPUT, "Take coins, fragments, or the keys of a crate.");
    return NULL;
}

static void describe_balance_left(struct action *action, const void *result)
{
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)result)->descriptor;
    int64_t left = type == LW_DESCRIPTOR(CrateStats) ? ((const CrateStats *)result)->keys
                   : type == LW_DESCRIPTOR(CoinBalance)
                       ? ((const CoinBalance *)result)->coins
                       : ((const FragmentsBalance *)result)->thousandths;
    int64_t unit = type == LW_DESCRIPTOR(FragmentsBalance) ? lw_ledger_unit("fragments") : 1;
    action_detail(action, "That leaves %s.",
                  lw_decimal_format(action->call->arena, left, unit, true));
}

static bool take(struct action *action)
{
    struct lw_call *call = action->call;
    const char *player, *ledger, *crate = "";
    int64_t amount = 0;
    if (!action_text(action, "player", &player) || !action_text(action, "ledger", &ledger) ||
        !lw_field_text(call, action->fields, "crate", &crate) ||
        !lw_field_require(call, action->fields, "amount") ||
        !lw_field_amount(call, action->fields, "amount", lw_ledger_unit(ledger), 1, INT64_MAX,
                         &amount))
        return false;
    struct lw_request request = {.body = take_body(call, ledger, crate, amount)};
    if (request.body == NULL || !lw_ask_about(call, player, &request))
        return false;
    action->summary =
        lw_text_format(call->arena, "Take %s %s%s%s from %s%s.",
                       lw_decimal_format(call->arena, amount, lw_ledger_unit(ledger), true), crate,
                       crate[0] != '\0' ? " " : "", ledger, player, in_realm(call));
    describe_balance_left(action, request.result);
    action_cost(action, lw_limit_unit_named(ledger)->name, amount);
    return true;
}

static bool resolve(struct action *action)
{
    static const struct lw_token ways[] = {
        [CASE_RESOLUTION_PAY] = {"pay", "Pay the case {id}."},
        [CASE_RESOLUTION_RECEIVED] = {"received", "Close the case {id}: the player has the goods."},
        [CASE_RESOLUTION_DISCARD] = {"discard", "Close the case {id} unpaid."},
    };
    struct lw_call *call = action->call;
    struct lw_resolution resolution = {0};
    struct lw_request answer;
    const char *way;
    if (!action_text(action, "of", &resolution.case_id) ||
        !action_text(action, "resolution", &way) ||
        !lw_field_text(call, action->fields, "player", &resolution.player))
        return false;
    for (size_t i = CASE_RESOLUTION_PAY; i < LW_COUNT(ways); i++)
        if (lw_text_equal(ways[i].name, way))
            resolution.resolution = (CaseResolution)i;
    if (resolution.resolution == CASE_RESOLUTION_UNSPECIFIED)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "'resolution' is pay, received or discard.");
    if (!lw_case_resolve(call, resolution, &answer))
        return false;
    action->summary = lw_text_fill(call->arena, ways[resolution.resolution].value,
                                   &(struct lw_token){"{id}", resolution.case_id}, 1);
    const Case *closed = answer.result;
    for (size_t i = 0; closed != NULL && i < closed->n_goods; i++)
        action_detail(action, "It is about %s.", event_good_text(call->arena, closed->goods[i]));
    action_cost(action, "cases", 1);
    return true;
}

static bool switch_crate(struct action *action, bool paused)
{
    struct lw_call *call = action->call;
    const char *crate;
    if (!action_text(action, "of", &crate))
        return false;
    PauseCrate *pause = LW_NEW(call->arena, PauseCrate);
    ResumeCrate *resume = LW_NEW(call->arena, ResumeCrate);
    pause->crate = resume->crate = LW_BORROW(crate);
    pause->reason = resume->reason = lw_call_reason(call);
    action->summary =
        lw_text_format(call->arena, "%s the crate %s.", paused ? "Pause" : "Resume", crate);
    if (paused)
        action_detail(action, "Players keep their keys, and openings under way still finish.");
    return lw_tell_partitions(call, paused ? &pause->base : &resume->base);
}

static bool pause_crate(struct action *action)
{
    return switch_crate(action, true);
}

static bool resume_crate(struct action *action)
{
    return switch_crate(action, false);
}

/* Each is named as the last part of its route's path. */
const struct action_kind action_kinds[] = {
    {"give", give},         {"take", take},           {"resolve", resolve},
    {"pause", pause_crate}, {"resume", resume_crate}, {NULL, NULL},
};
