/*
 * Checks that the goods that enter a decision equal those that leave it, and that only goods that
 * were held are taken out of a hold.
 */
#include "game/goods.h"
#include "base/message.h"
#include "tools/audit/verify/checks.h"

/* Of one unit. Blob and lore are left out, because a flow has them only where an item is staked. */
static uint64_t identity_of(struct lw_arena *scratch, const Good *good)
{
    Good unit = *good;
    Item item;
    if (good->kind_case == GOOD__KIND_ITEM) {
        item = *good->item;
        item.amount = 1;
        item.blob = (ProtobufCBinaryData){0};
        item.n_lore = 0;
        unit.item = &item;
    } else if (good->kind_case == GOOD__KIND_XP_POINTS || good->kind_case == GOOD__KIND_MONEY) {
        unit.money = 1;
    }
    /* Odd, so that no two quantities of it have the same digest. */
    return lw_map_hash(lw_message_pack(scratch, &unit)) | 1;
}

uint64_t good_digest(struct lw_arena *scratch, const Good *good)
{
    return good != NULL ? identity_of(scratch, good) * (uint64_t)lw_good_units(good) : 0;
}

static void check_hold(struct lw_verifier *verifier, const Flow *flow)
{
    struct open_list *held = &lists_of(verifier, verifier->subject)->held;
    const char *id =
        lw_text_format(&verifier->scratch, "%" PRIx64, identity_of(&verifier->scratch, flow->good));
    struct open_item *hold = open_item_find(held, id);
    if (hold == NULL)
        hold = open_item_add(held, id);
    uint64_t quantity = (uint64_t)lw_good_units(flow->good);
    if (flow->kind == FLOW_KIND_HELD) {
        hold->number += quantity;
    } else if (quantity <= hold->number) {
        hold->number -= quantity;
    } else {
        hold->number = 0;
        if (history_is_whole(verifier->subject))
            violate(verifier, "goods", "More is taken out of a reservation than was put in.");
    }
    if (hold->number == 0)
        open_item_remove(held, hold);
}

static bool is_sent_to_mailbox(const AuditEvent *event, const char *player)
{
    for (size_t i = 0; i < event->n_sent; i++) {
        if (lw_text_equal(event->sent[i]->worker, "mailbox") &&
            (player == NULL || lw_text_equal(event->sent[i]->subject, player)))
            return true;
    }
    return lw_text_equal(event->worker, "mailbox");
}

static void check_flow(struct lw_verifier *verifier, const Flow *flow)
{
    const AuditEvent *event = verifier->event;
    if (flow->kind == FLOW_KIND_HELD || flow->kind == FLOW_KIND_UNHELD)
        check_hold(verifier, flow);
    if (flow->kind == FLOW_KIND_DELIVERED && !is_sent_to_mailbox(event, flow->player))
        violate(verifier, "goods", "A good is delivered to %s, but nothing goes to that mailbox.",
                flow->player);
    if (flow->kind == FLOW_KIND_IMPOUNDED &&
        (event->n_case_ids == 0 || !is_sent_to_mailbox(event, NULL)))
        violate(verifier, "goods", "A good is impounded, but no case is opened.");
    if (flow->kind == FLOW_KIND_CONSUMED && event->refusal != NULL)
        violate(verifier, "goods", "A refused command consumed a good.");
}

void check_goods(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    uint64_t difference = 0;
    bool staked = false;
    for (size_t i = 0; i < event->n_flows; i++) {
        const Flow *flow = event->flows[i];
        if (flow->good == NULL || flow->kind < FLOW_KIND_STAKED ||
            flow->kind > FLOW_KIND_IMPOUNDED) {
            violate(verifier, "goods", "A flow has no good, or is of no known kind.");
            continue;
        }
        bool comes_in = flow->kind == FLOW_KIND_STAKED || flow->kind == FLOW_KIND_CREATED ||
                        flow->kind == FLOW_KIND_UNHELD;
        uint64_t digest = good_digest(&verifier->scratch, flow->good);
        difference += comes_in ? digest : 0 - digest;
        staked |= flow->kind == FLOW_KIND_STAKED;
        check_flow(verifier, flow);
    }
    verifier->result.stakes += staked;
    if (difference != 0)
        violate(verifier, "goods",
                "What was staked, made or taken from a hold is not what was consumed, held, "
                "delivered or impounded.");
}
