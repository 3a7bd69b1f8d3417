/* Each kind of change that staff can make, on top of its operation. */
#include "audit/event.h"
#include "base/clock.h"
#include "base/decimal.h"
#include "base/times.h"
#include "game/goods.h"
#include "game/name.h"
#include "game/player.h"
#include "game/workers.h"
#include "operations/balances/compensate.h"
#include "operations/events/boosters.h"
#include "operations/mailbox/cases.h"
#include "operations/orders/state.h"
#include "operations/players/many.h"
#include "operations/workers.h"
#include "tools/desk/actions.h"

enum {
    PLAYERS_SHOWN_MAX = 20,
    CLOCK_SLACK_MS = 60 * 60 * 1000,
};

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
    action->player = order.place->player[0] != '\0' ? order.place->player : order.player;
    action->summary =
        lw_text_format(call->arena, "Give %s %s%s.", lw_player_called(call, order.player),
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

/* A take's receipt lasts a day, and an action that was cut short may be finished weeks later. */
static bool find_earlier_take(struct action *action, bool *found)
{
    struct lw_call *call = action->call;
    struct audit_query query = {.actor = call->actor,
                                .from_ms = action->requested_at_ms - CLOCK_SLACK_MS};
    struct granted granted;
    *found = granted_find_change(call, query, call->request_id, &granted);
    if (!*found && call->failure.kind != LW_FAIL_NOT_FOUND)
        return false;
    call->failure = (struct lw_failure){0};
    return true;
}

static bool take(struct action *action)
{
    struct lw_call *call = action->call;
    bool was_made = false;
    if (action->requested_at_ms != 0 && !find_earlier_take(action, &was_made))
        return false;
    if (was_made) {
        action_detail(action, "This was taken before, so nothing more is taken.");
        return true;
    }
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
    action->player = request.subject;
    action->summary = lw_text_format(
        call->arena, "Take %s %s%s%s from %s%s.",
        lw_decimal_format(call->arena, amount, lw_ledger_unit(ledger), true), crate,
        crate[0] != '\0' ? " " : "", ledger, lw_player_called(call, player), in_realm(call));
    describe_balance_left(action, request.result);
    action_cost(action, lw_limit_unit_named(ledger)->name, amount);
    return true;
}

/* Support may take back a gift of its own without approval, if nothing else has the same id. */
static bool is_own_gift(struct lw_call call, const char *id)
{
    const OrderRecord *record = lw_order_get(&call, id);
    bool own = record != NULL && record->by_staff && record->n_parts > 0;
    for (size_t i = 0; own && i < record->n_parts; i++)
        own = lw_text_equal(record->parts[i]->actor, call.actor);
    return own;
}

/* The player whom the first of lw_revoked_sentences names, or "". */
static const char *first_player(struct lw_arena *arena, const struct lw_revoked *undone)
{
    const char *subject = undone->count > 0 ? undone->parts[0].part.subject : "";
    const char *name = lw_name_of_subject(arena, subject);
    return lw_player_is_id(subject) ? subject : name != NULL ? name : "";
}

static bool undo(struct action *action)
{
    struct lw_call *call = action->call;
    struct lw_revoke_request request = {0};
    struct lw_revoked undone;
    if (!action_text(action, "target", &request.id) ||
        !lw_field_text(call, action->fields, "player", &request.player))
        return false;
    if (request.id[0] == '\0')
        return lw_fail(call, LW_FAIL_BAD_INPUT, "'target' is empty.");
    /* An order is one purchase, whoever it gave to. */
    struct lw_call aside = *call;
    request.all = request.player == NULL && lw_order_get(&aside, request.id) != NULL;
    if (!lw_undo(call, request, &undone))
        return false;
    action->details = lw_revoked_sentences(call, &undone);
    action->player = first_player(call->arena, &undone);
    action->summary = lw_text_format(call->arena, "Undo %s. %s%s", request.id,
                                     action->details.count > 0 ? action->details.items[0] : "",
                                     action->details.count > 1 ? " There is more to it." : "");
    action_cost(action, "undos", undone.has_other_changes || !is_own_gift(*call, request.id));
    return true;
}

/* An approval may come days later, and must reach the players that the preview showed. */
static bool read_fixed_time(struct action *action, const char *key, bool ends, int64_t *ms)
{
    const char *text;
    if (!action_text(action, key, &text) ||
        !lw_field_time(action->call, action->fields, key, ends, ms))
        return false;
    return (strchr(text, '-') != NULL && *ms <= lw_clock_wall_ms()) ||
           lw_fail(action->call, LW_FAIL_BAD_INPUT,
                   "'%s' must be a date or a time in the past, such as 2027-03-01T18:30.", key);
}

static void describe_compensated(struct action *action, const struct lw_compensated *result)
{
    const struct audit_participants *players = &result->players;
    const char *shown[PLAYERS_SHOWN_MAX], **names;
    size_t count = LW_MIN(players->count, LW_COUNT(shown));
    for (size_t i = 0; i < count; i++)
        shown[i] = players->items[i].player;
    struct lw_call aside = *action->call;
    (void)lw_player_names(&aside, (struct lw_names){shown, count}, &names);
    for (size_t i = 0; i < count; i++)
        shown[i] = names[i][0] != '\0' ? names[i] : shown[i];
    if (count > 0)
        action_detail(action, "The players are %s%s.",
                      lw_text_join(aside.arena, shown, count, ", "),
                      count < players->count ? " and others" : "");
    if (result->paid_before > 0)
        action_detail(action, "This id had paid %zu of them before.", result->paid_before);
}

static bool compensate(struct action *action)
{
    struct lw_call *call = action->call;
    struct lw_compensation request = {0};
    struct audit_query *who = &request.who;
    struct lw_shop_order gift = {0};
    struct lw_compensated result;
    bool read = read_fixed_time(action, "from", false, &who->from_ms) &&
                read_fixed_time(action, "to", true, &who->to_ms) &&
                lw_field_text(call, action->fields, "crate", &who->crate) &&
                lw_field_text(call, action->fields, "server", &who->server) &&
                lw_field_text(call, action->fields, "realm", &who->realm) &&
                lw_order_read_lines(call, json_object_get(action->fields, "lines"), true, &gift);
    action->bad_line = gift.bad_line;
    request.gift = gift.place;
    if (!read || !lw_compensate(call, request, &result))
        return false;
    action->summary = lw_text_format(
        call->arena, "Give %s to each of the %zu players who %s%s%s from %s to %s.",
        lw_order_describe(call->arena, gift.place), result.players.count,
        who->crate != NULL ? "opened " : "played", who->crate != NULL ? who->crate : "",
        in_realm(call), times_format(call->arena, "%F %R", who->from_ms),
        times_format(call->arena, "%F %R UTC", who->to_ms));
    describe_compensated(action, &result);
    action_cost(action, "compensations", 1);
    return true;
}

static bool start_booster(struct action *action)
{
    struct lw_call *call = action->call;
    StartBooster *start = LW_NEW(call->arena, StartBooster);
    const char *player = NULL;
    struct lw_request request = {0};
    start->realm = LW_BORROW(call->realm != NULL ? call->realm : "");
    if (!lw_booster_read(call, action->fields, start) ||
        !lw_field_time(call, action->fields, "starts", false, &start->starts_at_ms) ||
        !lw_field_text(call, action->fields, "player", &player) ||
        !lw_booster_start(call, player, start, &request))
        return false;
    action->summary =
        lw_text_format(call->arena, "Start %s, for %s.", lw_booster_describe(call->arena, start),
                       player != NULL ? lw_player_called(call, player) : "everyone");
    const BoosterList *list = request.result;
    if (list != NULL && list->changed != NULL)
        action_detail(action, "It runs from %s to %s.",
                      times_format(call->arena, "%F %R", list->changed->starts_at_ms),
                      times_format(call->arena, "%F %R UTC", list->changed->ends_at_ms));
    return true;
}

static bool end_booster(struct action *action)
{
    const char *id;
    const Booster *ended;
    if (!action_text(action, "of", &id) || !lw_booster_end(action->call, id, &ended))
        return false;
    struct lw_arena *arena = action->call->arena;
    action->summary = ended == NULL
                          ? "No such booster is running, so nothing changes."
                          : lw_text_format(arena, "End the booster of %s.",
                                           lw_booster_text(arena, ended->target, ended->multiplier,
                                                           ended->crate, ended->realm));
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
    if (resolution.player != NULL)
        action->player = resolution.player;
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
    {"give", give},
    {"take", take},
    {"undo", undo},
    {"compensations", compensate},
    {"boosters", start_booster},
    {"end", end_booster},
    {"resolve", resolve},
    {"pause", pause_crate},
    {"resume", resume_crate},
    {NULL, NULL},
};
