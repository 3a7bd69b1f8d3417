/* Records a decision's flows of goods in the audit event, and sends deliveries to the mailbox. */
#include "game/settlement.h"

#include "decision/input.h"
#include "decision/wire.h"
#include "game/contracts.h"
#include "game/order.h"
#include "game/player.h"
#include "proto/mailbox.h"

enum {
    /* More than this goes in a further delivery. The largest stake still comes back in one. */
    DEPOSIT_MAX_GOODS = 1000,
    DEPOSIT_MAX_BYTES = LW_COMMAND_MAX_BYTES + 4096,
};

static Flow *add_flow(struct lw_decision *decision, FlowKind kind, const Good *good)
{
    Flow *flow = LW_NEW(decision->arena, Flow);
    flow->kind = kind;
    flow->good = (Good *)good;
    if (kind != FLOW_KIND_STAKED && good->kind_case == GOOD__KIND_ITEM) {
        Item *brief = lw_item_with_amount(decision->arena, good->item, good->item->amount);
        brief->blob = (ProtobufCBinaryData){0};
        brief->n_lore = 0;
        flow->good = lw_good_item(decision->arena, brief);
    }
    LW_APPEND(decision->arena, decision->audit->flows, decision->audit->n_flows, flow);
    return flow;
}

struct lw_settlement *lw_settlement_of(struct lw_decision *decision)
{
    if (decision->settlement != NULL)
        return decision->settlement;
    struct lw_settlement *settlement = LW_ALLOC(decision->arena, struct lw_settlement, 1);
    decision->settlement = settlement;
    for (size_t i = 0; i < lw_stake_item_count(decision); i++)
        settlement->item_amounts_left[i] = decision->stake->items[i]->amount;
    settlement->xp_left = lw_stake_xp(decision);
    settlement->money_left = lw_stake_money(decision);

    size_t count;
    Good **staked = lw_goods_of_stake(decision->arena, decision->stake, &count);
    for (size_t i = 0; i < count; i++)
        add_flow(decision, FLOW_KIND_STAKED, staked[i]);
    return settlement;
}

void lw_settlement_note(struct lw_decision *decision, FlowKind kind, const Good *good)
{
    lw_settlement_of(decision);
    add_flow(decision, kind, good);
}

void lw_settlement_owe(struct lw_decision *decision, const char *player, const char *realm,
                       const Good *good)
{
    LW_ASSERT(lw_player_is_id(player) && lw_good_fault(good) == NULL);
    struct lw_arena *arena = decision->arena;
    struct lw_settlement *settlement = lw_settlement_of(decision);
    const char *key = lw_text_format(arena, "%s%s", player, realm);
    struct lw_parcel *parcel = lw_map_get(&settlement->parcels, key);
    if (parcel == NULL) {
        parcel = LW_ALLOC(arena, struct lw_parcel, 1);
        parcel->player = lw_text_copy(arena, player);
        parcel->realm = lw_text_copy(arena, realm);
        lw_map_put(arena, &settlement->parcels, key, parcel);
    }
    LW_APPEND(arena, parcel->goods, parcel->good_count, (Good *)good);
    add_flow(decision, FLOW_KIND_DELIVERED, good)->player = LW_BORROW(parcel->player);
}

/* Sends the case to the mailbox. */
static void open_case(struct lw_decision *decision, Refusal *cause, Good *const *goods,
                      size_t good_count, struct lw_bytes command)
{
    OpenCase *open = LW_NEW(decision->arena, OpenCase);
    open->case_id = LW_BORROW(lw_reference(decision));
    open->cause = cause;
    open->goods = (Good **)goods;
    open->n_goods = good_count;
    open->worker = decision->audit->worker;
    open->request_id = decision->header->request_id;
    open->command = lw_message_field(command);
    for (size_t i = 0; i < good_count; i++)
        lw_settlement_note(decision, FLOW_KIND_IMPOUNDED, goods[i]);
    lw_send(decision, &lw_mailbox_contract, decision->subject, open);
    lw_audit_case(decision, open->case_id);
}

static const char *check(struct lw_arena *arena, const char *subject, const Stake *stake)
{
    if (!lw_player_is_id(subject))
        return "The subject of a command with a stake must be a player's UUID, in lower case.";
    if (stake->n_items > LW_STAKE_MAX_ITEMS)
        return "A stake has at most 64 items.";
    size_t count;
    Good **goods = lw_goods_of_stake(arena, stake, &count);
    for (size_t i = 0; i < count; i++)
        if (lw_good_fault(goods[i]) != NULL)
            return lw_good_fault(goods[i]);
    return NULL;
}

static void return_leftovers(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const struct lw_settlement *settlement = lw_settlement_of(decision);
    Stake *left = LW_NEW(arena, Stake);
    left->xp_points = settlement->xp_left;
    left->money = settlement->money_left;
    for (size_t i = 0; i < decision->stake->n_items; i++)
        if (settlement->item_amounts_left[i] > 0)
            LW_APPEND(arena, left->items, left->n_items,
                      lw_item_with_amount(arena, decision->stake->items[i],
                                          settlement->item_amounts_left[i]));
    size_t count;
    Good **goods = lw_goods_of_stake(arena, left, &count);
    for (size_t i = 0; i < count; i++)
        lw_settlement_owe(decision, decision->subject, decision->header->realm, goods[i]);
}

/* Such goods must go back to the inventories that they left, even if those have no realm. */
static bool came_from_a_server(const struct lw_decision *decision, const struct lw_parcel *parcel)
{
    bool came = decision->stake != NULL;
    for (size_t i = 0; i < parcel->good_count && !came; i++)
        came = lw_good_as_item(parcel->goods[i]) != NULL && parcel->goods[i]->item->blob.len > 0;
    return came;
}

static void send_parcel(struct lw_decision *decision, const struct lw_parcel *parcel)
{
    const char *realm = decision->realm;
    decision->realm = parcel->realm;
    for (size_t next = 0; next < parcel->good_count;) {
        Deposit *deposit = LW_NEW(decision->arena, Deposit);
        deposit->reason = decision->audit->command;
        deposit->goods = &parcel->goods[next];
        deposit->stays_in_realm = *parcel->realm == '\0' && came_from_a_server(decision, parcel);
        for (size_t bytes = 0; next < parcel->good_count; next++, deposit->n_goods++) {
            bytes += protobuf_c_message_get_packed_size(&parcel->goods[next]->base);
            if (deposit->n_goods == DEPOSIT_MAX_GOODS ||
                (deposit->n_goods > 0 && bytes > DEPOSIT_MAX_BYTES))
                break;
        }
        lw_send(decision, &lw_mailbox_contract, parcel->player, deposit);
    }
    decision->realm = realm;
}

static void settle(struct lw_decision *decision)
{
    if (decision->stake != NULL)
        return_leftovers(decision);
    const struct lw_settlement *settlement = decision->settlement;
    for (size_t i = 0; settlement != NULL && i < settlement->parcels.count; i++)
        send_parcel(decision, settlement->parcels.entries[i].value);
}

static bool impound(struct lw_decision *decision, struct lw_bytes command)
{
    /* A case for a case that was refused could go round for ever. */
    bool is_a_case =
        command.size > 0 && decision->worker->contract == &lw_mailbox_contract &&
        (decision->body == NULL || decision->body->descriptor == LW_DESCRIPTOR(OpenCase));
    if (is_a_case || command.size > LW_BYTES_MAX_BYTES ||
        !lw_subject_is_well_formed(decision->subject))
        return false;
    size_t count;
    Good **goods = lw_goods_of_stake(decision->arena, decision->stake, &count);
    open_case(decision, decision->audit->refusal, goods, count, command);
    return true;
}

const struct lw_custody lw_mailbox_custody = {check, settle, impound, lw_grant_lines,
                                              &lw_mailbox_contract};
