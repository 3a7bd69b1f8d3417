/* A client's start and end, and the steps of a poll. */
#include <stdlib.h>

#include "base/checked.h"
#include "client/state.h"
#include "decision/decision.h"
#include "decision/input.h"
#include "game/player.h"

enum {
    /* A backlog is read over several ticks, so that the game keeps its pace. */
    POLL_MAX_RECORDS = 4096,
    STEP_MAX_MS = 60 * 1000, /* More than this between two polls is a jump of the clock. */
    LEASE_MIN_MS = 5 * 1000,
    LEASE_MAX_MS = 60 * 60 * 1000,
};

static bool is_utf8_label(const char *text, size_t max_bytes)
{
    return lw_text_is_label(text, max_bytes) && lw_text_is_utf8(lw_text_bytes(text));
}

static bool check_options(const struct lw_client_options *options, struct lw_error *error)
{
    const char *id = options->server_id;
    if (id == NULL || *id == '\0' || *id == '$' || lw_text_equal(id, LW_ALL_SERVERS) ||
        !is_utf8_label(id, LW_CLIENT_SERVER_ID_MAX_BYTES))
        return lw_error_set(error, "A server's id is 1 to 100 bytes of UTF-8 with no control "
                                   "character. It is not \"*\", and does not start with \"$\".");
    if (options->realm != NULL && !is_utf8_label(options->realm, LW_HEADER_TEXT_MAX_BYTES))
        return lw_error_set(error,
                            "A realm is at most 200 bytes of UTF-8 with no control character.");
    if (options->lease_ms != 0 &&
        (options->lease_ms < LEASE_MIN_MS || options->lease_ms > LEASE_MAX_MS))
        return lw_error_set(error, "A lease is 0, or from %d to %d ms.", LEASE_MIN_MS,
                            LEASE_MAX_MS);
    return options->game.give != NULL || lw_error_set(error, "The game has no `give`.");
}

struct lw_client *lw_client_open(const struct lw_client_options *options, struct lw_error *error)
{
    if (!check_options(options, error))
        return NULL;
    struct lw_client *client = lw_calloc(1, sizeof *client);
    TAILQ_INIT(&client->entries);
    TAILQ_INIT(&client->presences);
    client->options = *options;
    client->options.server_id = lw_text_copy(&client->arena, options->server_id);
    client->options.realm = lw_text_copy(&client->arena, options->realm ? options->realm : "");
    client->wall_ms = options->clock.now_ms(options->clock.context);

    /* What was said to an earlier run is not for this one, so no offset is kept to go back to. */
    struct lw_client_position end = {.offset = -1};
    if (lw_journal_load(client, error) &&
        options->transport.start(options->transport.context, client->options.server_id, &end,
                                 error) &&
        lw_journal_write(client, error))
        return client;
    lw_client_close(client);
    return NULL;
}

void lw_client_close(struct lw_client *client)
{
    if (client == NULL)
        return;
    LW_ASSERT(!client->polling);
    while (!TAILQ_EMPTY(&client->entries))
        lw_entry_finish(client, TAILQ_FIRST(&client->entries));
    lw_presence_clear(client);
    free(client->acks.owed);
    lw_arena_deinit(&client->journal.arena);
    lw_arena_deinit(&client->admitting);
    lw_arena_deinit(&client->scratch);
    lw_arena_deinit(&client->arena);
    free(client);
}

/* False if the result is the game's, and not the client's own. */
static bool take_own(struct lw_client *client, const ResultEnvelope *result)
{
    const char *player = result->header->subject;
    if (*result->header->request_id != '\0' || !lw_player_is_id(player))
        return false;
    bool is_news = lw_presence_hear(client, player, result->header->sequence);
    if (LW_BODY(result, Handover) != NULL && !is_news)
        return true;
    if (LW_BODY(result, Handover) != NULL)
        lw_delivery_arrived(client, player, LW_BODY(result, Handover));
    else if (LW_BODY(result, HandoverAnswer) != NULL)
        lw_delivery_answered(client, LW_BODY(result, HandoverAnswer));
    else if (LW_BODY(result, PlayerClaimed) != NULL)
        lw_presence_claimed(client, player, LW_BODY(result, PlayerClaimed));
    else if (LW_BODY(result, CheckSave) != NULL)
        lw_stay_asked(client, player, LW_BODY(result, CheckSave));
    else if (LW_BODY(result, PlayerClaimEnded) != NULL)
        lw_presence_heard(client, player, LW_BODY(result, PlayerClaimEnded)->visit_id, false);
    else
        return false;
    return true;
}

/* The lines of an order share an id, and a line that was resent is answered more than once. */
static bool answers_another(struct lw_client *client, const struct lw_client_entry *entry,
                            const ResultHeader *header)
{
    const CommandEnvelope *sent =
        header->echo != 0 ? LW_UNPACK(&client->scratch, CommandEnvelope, entry->command.bytes)
                          : NULL;
    return sent != NULL && sent->header != NULL && sent->header->echo != header->echo;
}

/* False if the game does not wait for this result, as when it answers a resend. */
static bool finish_request(struct lw_client *client, struct lw_client_result *result)
{
    const ResultHeader *header = result->header;
    struct lw_client_entry *entry =
        lw_entry_find(client, lw_lane_of_request(&client->scratch, result->worker, header->subject),
                      header->request_id);
    if (entry == NULL && result->worker == &lw_mailbox_contract)
        entry = lw_entry_find(client, header->request_id, header->request_id);
    if (entry == NULL || entry->stage != LW_ENTRY_READY || answers_another(client, entry, header) ||
        (entry->is_case && header->refusal != NULL &&
         !lw_text_equal(header->refusal->code, "ID_REUSED")))
        return false;
    result->tag = entry->tag;
    bool is_the_games = !entry->is_own;
    lw_acks_answered(client, entry, header);
    lw_stay_forget(client, entry);
    lw_entry_finish(client, entry);
    return is_the_games;
}

static bool has_key(const struct lw_client_record *record, const char *key)
{
    return record->key.size == strlen(key) && memcmp(record->key.data, key, record->key.size) == 0;
}

static void take_record(struct lw_client *client, const struct lw_client_record *record)
{
    bool from_mailbox = record->worker == &lw_mailbox_contract;
    if (record->offset < 0) {
        if (from_mailbox)
            lw_presence_claim_all_again(client);
        return;
    }
    if (!has_key(record, client->options.server_id) &&
        (from_mailbox || !has_key(record, LW_ALL_SERVERS)))
        return;
    const ResultEnvelope *envelope =
        lw_message_unpack(&client->scratch, record->worker->result, record->value);
    if (envelope == NULL || envelope->header == NULL ||
        (from_mailbox && take_own(client, envelope)))
        return;

    struct lw_client_result result = {record->worker, envelope->header, envelope, NULL};
    const struct lw_client_game *game = &client->options.game;
    if ((*result.header->request_id == '\0' || finish_request(client, &result)) &&
        game->on_result != NULL)
        game->on_result(game->context, &result);
}

static void receive(struct lw_client *client)
{
    const struct lw_client_transport *transport = &client->options.transport;
    struct lw_client_record record;
    for (int i = 0; i < POLL_MAX_RECORDS && transport->receive(transport->context, &record); i++) {
        take_record(client, &record);
        lw_arena_reset(&client->scratch);
    }
}

static void advance_time(struct lw_client *client)
{
    int64_t now_ms = client->options.clock.now_ms(client->options.clock.context), step_ms;
    if (lw_checked_sub(now_ms, client->wall_ms, &step_ms) && step_ms > 0)
        client->elapsed_ms += LW_MIN(step_ms, STEP_MAX_MS);
    client->wall_ms = now_ms;
}

static bool take_steps(struct lw_client *client, struct lw_error *error)
{
    advance_time(client);
    receive(client);
    if (!lw_journal_write(client, error))
        return false;
    lw_delivery_give_all(client);
    lw_save_tend(client);
    if (!lw_journal_write(client, error))
        return false;
    /* Claims go first, so that a delivery that is released does not come straight back. */
    lw_presence_send_due(client);
    lw_outbox_send_due(client);
    lw_acks_send_due(client);
    return true;
}

bool lw_client_poll(struct lw_client *client, struct lw_error *error)
{
    LW_ASSERT(!client->polling);
    client->polling = true;
    bool written = take_steps(client, error);
    lw_arena_reset(&client->scratch);
    client->polling = false;
    return written;
}

bool lw_client_saving(struct lw_client *client, uint64_t *mark, struct lw_error *error)
{
    *mark = client->changes;
    return !client->journal.unwritten || lw_journal_write(client, error);
}

size_t lw_client_unsettled(const struct lw_client *client)
{
    return client->entry_count + client->disagreed_count +
           (client->journal.finished_count > 0 || client->journal.needs_all);
}
