/*
 * Claims on players. They have no request ids and are not in the journal. The client resends a
 * claim or a release whenever the mailbox's last answer disagrees with who is on this server, which
 * corrects any claim that was lost, late or repeated.
 */
#include <search.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/log.h"
#include "client/state.h"
#include "game/player.h"

enum {
    /* On a hop the next server's claim can come before this one's quit, and must not be undone. */
    CLAIM_AGAIN_MS = 3000,
    NAME_MAX_BYTES = 100,
};

static struct lw_presence *find(const struct lw_client *client, const char *player)
{
    struct lw_presence *const *found =
        tfind(&player, &client->presence_tree, lw_client_compare_keys);
    return found != NULL ? *found : NULL;
}

static struct lw_presence *find_or_add(struct lw_client *client, const char *player)
{
    struct lw_presence *presence = find(client, player);
    if (presence != NULL)
        return presence;
    presence = lw_calloc(1, sizeof *presence);
    presence->player = lw_strdup(player);
    LW_ASSERT(tsearch(presence, &client->presence_tree, lw_client_compare_keys) != NULL);
    TAILQ_INSERT_TAIL(&client->presences, presence, in_client);
    client->disagreed_count++;
    return presence;
}

static void set_agreed(struct lw_client *client, struct lw_presence *presence, bool agreed)
{
    client->disagreed_count += presence->agreed;
    client->disagreed_count -= agreed;
    presence->agreed = agreed;
    presence->retry = (struct lw_retry){0};
}

static void forget(struct lw_client *client, struct lw_presence *presence)
{
    set_agreed(client, presence, true);
    tdelete(presence, &client->presence_tree, lw_client_compare_keys);
    TAILQ_REMOVE(&client->presences, presence, in_client);
    free(presence->player);
    free(presence->name);
    lw_stay_clear(&presence->stay);
    free(presence->stay.id);
    free(presence);
}

static bool join(struct lw_client *client, const char *player, const char *name,
                 const struct lw_bytes *evidence, struct lw_error *error)
{
    if (!lw_player_is_id(player))
        return lw_error_set(error, "A player's id is a UUID in lower case, with its dashes.");
    /* A name that would get the claim refused must not keep the player from what is owed. */
    bool sendable =
        name != NULL && strlen(name) <= NAME_MAX_BYTES && lw_text_is_utf8(lw_text_bytes(name));
    struct lw_presence *presence = find_or_add(client, player);
    free(presence->name);
    presence->name = lw_strdup(sendable ? name : "");
    presence->here = true;
    set_agreed(client, presence, false);
    lw_save_visit_ended(client, player, true);
    lw_stay_begin(client, presence, evidence);
    return true;
}

bool lw_client_join_with(struct lw_client *client, const char *player, const char *name,
                         struct lw_bytes evidence, struct lw_error *error)
{
    if (client->options.game.store_evidence == NULL)
        return lw_error_set(error, "The game has no `store_evidence`.");
    return join(client, player, name, &evidence, error);
}

bool lw_client_join(struct lw_client *client, const char *player, const char *name,
                    struct lw_error *error)
{
    return join(client, player, name, NULL, error);
}

void lw_client_quit(struct lw_client *client, const char *player)
{
    struct lw_presence *presence = find(client, player);
    if (presence == NULL || !presence->here)
        return;
    lw_stay_store(client, presence);
    lw_stay_clear(&presence->stay);
    lw_save_visit_ended(client, player, false);
    presence->here = false;
    set_agreed(client, presence, false);
}

struct lw_presence *lw_presence_in(const struct lw_client *client, const char *player,
                                   const char *visit_id)
{
    struct lw_presence *presence = find(client, player);
    bool lasts = presence != NULL && presence->here &&
                 (*visit_id == '\0' || lw_text_equal(presence->stay.id, visit_id));
    return lasts ? presence : NULL;
}

bool lw_client_is_ready(const struct lw_client *client, const char *player)
{
    const struct lw_presence *presence = lw_presence_in(client, player, "");
    return presence != NULL && presence->stay.rooted;
}

bool lw_presence_hear(struct lw_client *client, const char *player, uint64_t sequence)
{
    struct lw_presence *presence = lw_presence_in(client, player, "");
    if (presence == NULL)
        return true;
    presence->stay.heard_sequence = LW_MAX(presence->stay.heard_sequence, sequence);
    return presence->stay.heard_sequence == sequence;
}

bool lw_presence_is_ours(const struct lw_client *client, const char *visit_id)
{
    return *visit_id == '\0' || lw_text_starts_with(visit_id, client->id_prefix);
}

void lw_presence_heard(struct lw_client *client, const char *player, const char *visit_id,
                       bool claimed)
{
    struct lw_presence *presence = claimed ? find_or_add(client, player) : find(client, player);
    if (presence == NULL)
        return;
    if (presence->stay.id == NULL)
        presence->stay.id = lw_strdup(visit_id);
    if (*visit_id != '\0' && *presence->stay.id != '\0' &&
        !lw_text_equal(visit_id, presence->stay.id))
        return;
    /* An answer that was read before the command was even sent is an earlier one's. */
    bool asked = presence->retry.wait_ms > 0;
    if (!presence->here) {
        if (!claimed && asked)
            forget(client, presence);
    } else if (claimed && asked) {
        set_agreed(client, presence, true);
    } else if (!claimed && presence->agreed) {
        set_agreed(client, presence, false);
        presence->retry = (struct lw_retry){client->elapsed_ms + CLAIM_AGAIN_MS, CLAIM_AGAIN_MS};
    }
}

void lw_presence_claimed(struct lw_client *client, const char *player, const PlayerClaimed *claimed)
{
    if (!lw_presence_is_ours(client, claimed->visit_id)) {
        if (client->has_claimed)
            lw_log_outage("client-twin", LW_LOG_WARNING,
                          "Another server may have the id %s. Give each its own.",
                          client->options.server_id);
        return;
    }
    client->has_claimed = true;
    lw_presence_heard(client, player, claimed->visit_id, true);
    struct lw_presence *presence = lw_presence_in(client, player, claimed->visit_id);
    if (presence != NULL && claimed->settled)
        lw_stay_forget_earlier_handovers(&presence->stay);
}

void lw_presence_claim_all_again(struct lw_client *client)
{
    struct lw_presence *presence;
    TAILQ_FOREACH (presence, &client->presences, in_client)
        set_agreed(client, presence, false);
}

static const void *claim_or_release(struct lw_client *client, const struct lw_presence *presence)
{
    if (!presence->here) {
        ReleasePlayer *release = LW_NEW(&client->scratch, ReleasePlayer);
        release->visit_id = presence->stay.id;
        return release;
    }
    ClaimPlayer *claim = LW_NEW(&client->scratch, ClaimPlayer);
    claim->name = presence->name;
    claim->lease_ms = client->options.lease_ms;
    claim->visit = lw_stay_visit(&client->scratch, &presence->stay);
    return claim;
}

void lw_presence_send_due(struct lw_client *client)
{
    if (client->disagreed_count == 0)
        return;
    const struct lw_client_transport *transport = &client->options.transport;
    struct lw_presence *presence;
    TAILQ_FOREACH (presence, &client->presences, in_client) {
        if (presence->agreed || presence->retry.due_ms > client->elapsed_ms ||
            (presence->here && !presence->stay.rooted))
            continue;
        Header *header = lw_client_header(client, &client->scratch, presence->player);
        struct lw_packed packed =
            lw_client_pack(&client->scratch, header, NULL, claim_or_release(client, presence));
        if (!transport->send(transport->context, packed.worker, presence->player, packed.bytes))
            return;
        lw_retry_later(client, &presence->retry);
    }
}

void lw_presence_clear(struct lw_client *client)
{
    while (!TAILQ_EMPTY(&client->presences))
        forget(client, TAILQ_FIRST(&client->presences));
}
