/* Hand-overs: each is given once, and ends as confirmed, released or doubted. */
#include <stdlib.h>

#include "base/checked.h"
#include "client/state.h"
#include "game/goods.h"

enum {
    STACK_MAX_UNITS = 64 /* Minecraft fails to save a whole inventory that has a stack above 99. */
};

static struct lw_packed pack(struct lw_client *client, const char *player, const void *body)
{
    return lw_client_pack(&client->scratch, lw_client_header(client, &client->scratch, player),
                          NULL, body);
}

static struct lw_packed release(struct lw_client *client, const char *player,
                                const Handover *handover)
{
    ReleaseDelivery *body = LW_NEW(&client->scratch, ReleaseDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    return pack(client, player, body);
}

static struct lw_packed confirm(struct lw_client *client, const char *player,
                                const Handover *handover)
{
    ConfirmDelivery *body = LW_NEW(&client->scratch, ConfirmDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    return pack(client, player, body);
}

static struct lw_packed doubt(struct lw_client *client, const char *player,
                              const Handover *handover, const char *code, const char *message)
{
    DoubtDelivery *body = LW_NEW(&client->scratch, DoubtDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    body->cause = LW_NEW(&client->scratch, Refusal);
    body->cause->code = LW_BORROW(code);
    body->cause->message = LW_BORROW(message);
    return pack(client, player, body);
}

const char *lw_delivery_lane(struct lw_arena *arena, const void *command)
{
    const ConfirmDelivery *confirmed = LW_BODY(command, ConfirmDelivery);
    if (confirmed != NULL)
        return lw_lane_of_handover(arena, confirmed->delivery_id, confirmed->handover);
    const ReleaseDelivery *released = LW_BODY(command, ReleaseDelivery);
    if (released != NULL)
        return lw_lane_of_handover(arena, released->delivery_id, released->handover);
    const DoubtDelivery *doubted = LW_BODY(command, DoubtDelivery);
    if (doubted != NULL)
        return lw_lane_of_handover(arena, doubted->delivery_id, doubted->handover);
    return NULL;
}

/* The player's presence, or NULL if the hand-over must be released. */
static struct lw_presence *taker_of(const struct lw_client *client, const char *player,
                                    const char *visit_id, const Handover *handover)
{
    const struct lw_client_clock *clock = &client->options.clock;
    bool may_give = lw_text_equal_any_case(handover->realm, client->options.realm) &&
                    clock->now_ms(clock->context) < handover->lease_ends_at_ms &&
                    lw_client_is_ready(client, player);
    return may_give ? lw_presence_in(client, player, visit_id) : NULL;
}

static void ask_to_start(struct lw_client *client, const char *player, const Handover *handover)
{
    StartDelivery *start = LW_NEW(&client->scratch, StartDelivery);
    start->delivery_id = handover->delivery_id;
    start->handover = handover->handover;
    start->outside_save = lw_save_outside(client, &client->scratch, handover->goods,
                                          handover->n_goods, &start->n_outside_save);
    lw_client_tell(client, player, start);
}

/*
 * A hand-over to another run's visit is left alone, so a journal from a backup, or a second server
 * with this id, gives and releases nothing twice.
 */
void lw_delivery_arrived(struct lw_client *client, const char *player, const Handover *handover)
{
    struct lw_arena *arena = &client->scratch;
    const char *lane = lw_lane_of_handover(arena, handover->delivery_id, handover->handover);
    if (!lw_presence_is_ours(client, handover->visit_id) || lw_entry_find(client, lane, "") != NULL)
        return;
    /* A claim that outlives its visit is known only by the hand-overs that it brings. */
    if (lw_presence_in(client, player, "") == NULL)
        lw_presence_heard(client, player, handover->visit_id, true);

    const Header *header = lw_client_header(client, arena, player);
    const struct lw_presence *presence = taker_of(client, player, handover->visit_id, handover);
    if (presence == NULL) {
        lw_entry_add(client, lane, header, LW_CLIENT_REQUEST, release(client, player, handover));
        return;
    }
    if (handover->ask_first) {
        ask_to_start(client, player, handover);
        return;
    }
    struct lw_client_entry *entry = lw_entry_add(
        client, lane, header, LW_CLIENT_REQUEST,
        doubt(client, player, handover, LW_CASE_DELIVERY_SAVE_UNKNOWN,
              "The server may have given this, and reported no save. If the player's last save "
              "lacks it, it is still owed."));
    entry->stage = LW_ENTRY_TO_GIVE;
    entry->visit_id = lw_strdup(presence->stay.id);
    entry->needs_proof = presence->stay.save_id != 0;
    entry->handover = lw_client_keep(lw_message_pack(arena, handover));
}

void lw_delivery_answered(struct lw_client *client, const HandoverAnswer *answer)
{
    struct lw_client_entry *entry = lw_entry_find(
        client, lw_lane_of_handover(&client->scratch, answer->delivery_id, answer->handover), "");
    if (entry == NULL || entry->stage != LW_ENTRY_READY)
        return;
    lw_stay_forget(client, entry);
    lw_entry_finish(client, entry);
}

static void split_stacks(struct lw_arena *arena, Handover *handover)
{
    Good **goods = NULL;
    size_t count = 0;
    for (size_t i = 0; i < handover->n_goods; i++) {
        const Item *item = lw_good_as_item(handover->goods[i]);
        if (item == NULL || item->amount <= STACK_MAX_UNITS) {
            LW_APPEND(arena, goods, count, handover->goods[i]);
            continue;
        }
        for (int64_t left = item->amount; left > 0; left -= STACK_MAX_UNITS)
            LW_APPEND(
                arena, goods, count,
                lw_good_item(arena, lw_item_with_amount(arena, item,
                                                        (uint32_t)LW_MIN(left, STACK_MAX_UNITS))));
    }
    handover->goods = goods;
    handover->n_goods = count;
}

static void give(struct lw_client *client, struct lw_client_entry *entry)
{
    LW_ASSERT(!entry->unwritten);
    Handover *handover = LW_UNPACK(&client->scratch, Handover, entry->handover);
    LW_ASSERT(handover != NULL);
    free((void *)entry->handover.data);
    entry->handover = (struct lw_bytes){0};

    const struct lw_client_game *game = &client->options.game;
    const char *player = entry->subject;
    struct lw_presence *presence = taker_of(client, player, entry->visit_id, handover);
    if (presence == NULL) {
        lw_entry_replace(client, entry, release(client, player, handover));
        return;
    }
    split_stacks(&client->scratch, handover);
    if (entry->needs_proof)
        lw_stay_mark(client, presence, entry->lane->key, false, true);
    /* A player who left meanwhile was saved with the unfinished mark. */
    if (game->give(game->context, player, handover) &&
        (!entry->needs_proof || lw_presence_in(client, player, entry->visit_id) != NULL))
        lw_save_await(client, entry, confirm(client, player, handover));
    else
        lw_entry_replace(client, entry,
                         doubt(client, player, handover, LW_CASE_CANNOT_GIVE,
                               "The server could not give this, and may have given a part."));
}

void lw_delivery_give_all(struct lw_client *client)
{
    struct lw_client_entry *entry;
    TAILQ_FOREACH (entry, &client->entries, in_client) {
        if (entry->stage != LW_ENTRY_TO_GIVE)
            continue;
        give(client, entry);
        lw_arena_reset(&client->scratch);
    }
}
