/* Hand-overs: each is given once, and ends as confirmed, released or doubted. */
#include <stdlib.h>

#include "client/state.h"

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

static bool can_give(const struct lw_client *client, const char *player, const Handover *handover)
{
    const struct lw_client_clock *clock = &client->options.clock;
    return lw_presence_is_here(client, player) &&
           lw_text_equal(handover->realm, client->options.realm) &&
           clock->now_ms(clock->context) < handover->lease_ends_at_ms;
}

void lw_delivery_arrived(struct lw_client *client, const char *player, const Handover *handover)
{
    struct lw_arena *arena = &client->scratch;
    const char *lane = lw_lane_of_handover(arena, handover->delivery_id, handover->handover);
    if (lw_entry_find(client, lane, "") != NULL)
        return;
    /* A claim from before a crash is known only by the hand-overs that it brings. */
    if (!lw_presence_is_here(client, player))
        lw_presence_heard(client, player, true);

    const Header *header = lw_client_header(client, arena, player);
    if (!can_give(client, player, handover)) {
        lw_entry_add(client, lane, header, LW_CLIENT_REQUEST, release(client, player, handover));
        return;
    }
    struct lw_client_entry *entry = lw_entry_add(
        client, lane, header, LW_CLIENT_REQUEST,
        doubt(client, player, handover, LW_CASE_DELIVERY_SAVE_UNKNOWN,
              "The server stopped while it gave this. If the player's last save lacks it, it is "
              "still owed."));
    entry->stage = LW_ENTRY_TO_GIVE;
    entry->handover = lw_client_keep(lw_message_pack(arena, handover));
}

void lw_delivery_answered(struct lw_client *client, const HandoverAnswer *answer)
{
    struct lw_client_entry *entry = lw_entry_find(
        client, lw_lane_of_handover(&client->scratch, answer->delivery_id, answer->handover), "");
    if (entry != NULL && entry->stage == LW_ENTRY_READY)
        lw_entry_finish(client, entry);
}

static void give(struct lw_client *client, struct lw_client_entry *entry)
{
    LW_ASSERT(!entry->unwritten);
    const Handover *handover = LW_UNPACK(&client->scratch, Handover, entry->handover);
    LW_ASSERT(handover != NULL);
    free((void *)entry->handover.data);
    entry->handover = (struct lw_bytes){0};

    const struct lw_client_game *game = &client->options.game;
    const char *player = entry->subject;
    if (!can_give(client, player, handover))
        lw_entry_replace(client, entry, release(client, player, handover));
    else if (game->give(game->context, player, handover))
        lw_entry_await_save(client, entry, confirm(client, player, handover));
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
