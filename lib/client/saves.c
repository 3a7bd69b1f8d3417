/*
 * Once goods are given or taken, their entry waits for a save of the player. If no save comes, the
 * goods are reported as in doubt.
 */
#include <stdlib.h>

#include "client/state.h"
#include "game/goods.h"

enum {
    /* With evidence there is little to wait for, since the next join can settle it too. */
    LAST_SAVE_WAIT_MS = 3000,
    LEASE_DEFAULT_MS = 2 * 60 * 1000,
};

static void await_last_save(const struct lw_client *client, struct lw_client_entry *entry)
{
    int64_t lease_ms = client->options.lease_ms != 0 ? client->options.lease_ms : LEASE_DEFAULT_MS;
    if (entry->gives_up_ms == 0)
        entry->gives_up_ms =
            client->elapsed_ms + (entry->needs_proof ? LAST_SAVE_WAIT_MS : lease_ms);
}

void lw_save_await(struct lw_client *client, struct lw_client_entry *entry,
                   struct lw_packed once_saved)
{
    struct lw_presence *presence = lw_presence_in(client, entry->subject, entry->visit_id);
    entry->stage = LW_ENTRY_UNSAVED;
    entry->once_saved = (struct lw_packed){once_saved.worker, lw_client_keep(once_saved.bytes)};
    if (presence == NULL)
        await_last_save(client, entry);
    if (!entry->needs_proof) {
        entry->change = ++client->changes;
        return;
    }
    LW_ASSERT(presence != NULL);
    entry->change = ++presence->stay.changes;
    bool is_stake = *entry->request_id != '\0';
    lw_stay_mark(client, presence, is_stake ? entry->request_id : entry->lane->key, is_stake,
                 false);
}

/* The visit's id is NULL for the word of a game that keeps no evidence. */
static void cover(struct lw_client *client, const char *player, const char *visit_id,
                  uint64_t changes)
{
    struct lw_client_entry *entry;
    TAILQ_FOREACH (entry, &client->entries, in_client) {
        if (entry->stage != LW_ENTRY_UNSAVED || entry->change > changes ||
            !lw_text_equal(entry->subject, player) ||
            (visit_id != NULL ? !lw_text_equal(entry->visit_id, visit_id) : entry->needs_proof))
            continue;
        lw_entry_replace(client, entry, entry->once_saved);
        free((void *)entry->once_saved.bytes.data);
        entry->once_saved = (struct lw_packed){0};
        entry->retry = (struct lw_retry){0};
    }
}

void lw_client_saved(struct lw_client *client, const char *player, uint64_t mark)
{
    cover(client, player, NULL, mark);
}

void lw_client_prove(struct lw_client *client, const char *player, struct lw_bytes evidence)
{
    struct lw_arena arena = {0};
    const SaveEvidence *saved = LW_UNPACK(&arena, SaveEvidence, evidence);
    if (saved != NULL && saved->save_id != 0 && *saved->visit_id != '\0') {
        cover(client, player, saved->visit_id, saved->changes);
        struct lw_presence *presence = lw_presence_in(client, player, saved->visit_id);
        if (presence != NULL) {
            presence->stay.proved = presence->stay.rooted = true;
            lw_stay_answer(client, presence);
        }
    }
    lw_arena_deinit(&arena);
}

void lw_save_visit_ended(struct lw_client *client, const char *player, bool by_a_load)
{
    struct lw_client_entry *entry;
    TAILQ_FOREACH (entry, &client->entries, in_client) {
        if (entry->stage != LW_ENTRY_UNSAVED || !lw_text_equal(entry->subject, player))
            continue;
        await_last_save(client, entry);
        /* What was just loaded may lack the change, so no later save can vouch for it. */
        if (by_a_load) {
            entry->change = UINT64_MAX;
            entry->gives_up_ms = -1;
        }
    }
}

/* The request is never sent, so the game gets a refusal in place of its result. */
static void report_stake(struct lw_client *client, struct lw_client_entry *entry)
{
    struct lw_arena *arena = &client->scratch;
    const Header *asked = LW_UNPACK(arena, CommandEnvelope, entry->command.bytes)->header;
    struct lw_client_entry *doubt =
        lw_entry_add(client, lw_lane_of_request(arena, &lw_mailbox_contract, entry->subject), asked,
                     LW_CLIENT_REQUEST, entry->command);
    doubt->is_case = doubt->is_own = true;

    const struct lw_contract *worker = entry->once_saved.worker;
    ResultEnvelope *envelope = lw_message_new(arena, worker->result);
    ResultHeader *header = envelope->header = LW_NEW(arena, ResultHeader);
    header->subject = asked->subject;
    header->request_id = asked->request_id;
    header->refusal = LW_NEW(arena, Refusal);
    header->refusal->code = LW_CASE_STAKE_SAVE_UNKNOWN;
    header->refusal->message =
        entry->needs_proof
            ? "The stake was not saved here. If it was taken, it comes back when the player next "
              "joins."
            : "The stake was never reported as saved, so it is a case for an operator.";
    struct lw_client_result result = {worker, header, envelope, entry->tag};
    lw_acks_except(client, entry);
    lw_entry_finish(client, entry);
    const struct lw_client_game *game = &client->options.game;
    if (game->on_result != NULL)
        game->on_result(game->context, &result);
}

static void want_save(struct lw_client *client, const char *player, struct lw_retry *retry)
{
    const struct lw_client_game *game = &client->options.game;
    if (retry->due_ms > client->elapsed_ms || game->save_wanted == NULL)
        return;
    lw_retry_later(client, retry);
    game->save_wanted(game->context, player);
}

static void tend_entry(struct lw_client *client, struct lw_client_entry *entry)
{
    bool never_asked = entry->gives_up_ms > 0 && entry->retry.wait_ms == 0 && !entry->needs_proof;
    if (entry->gives_up_ms == 0 || never_asked) {
        want_save(client, entry->subject, &entry->retry);
    } else if (entry->gives_up_ms > client->elapsed_ms) {
        return;
    } else if (*entry->request_id != '\0') {
        report_stake(client, entry);
    } else {
        entry->stage = LW_ENTRY_READY;
        entry->retry = (struct lw_retry){0};
    }
}

void lw_save_tend(struct lw_client *client)
{
    for (struct lw_client_entry *entry = TAILQ_FIRST(&client->entries), *next; entry != NULL;
         entry = next) {
        next = TAILQ_NEXT(entry, in_client);
        if (entry->stage == LW_ENTRY_UNSAVED)
            tend_entry(client, entry);
    }
    if (!client->stays_need_saves)
        return;
    client->stays_need_saves = false;
    struct lw_presence *presence;
    TAILQ_FOREACH (presence, &client->presences, in_client) {
        if (!presence->here || (presence->stay.rooted && presence->stay.question_count == 0))
            continue;
        client->stays_need_saves = true;
        want_save(client, presence->player, &presence->stay.save_retry);
    }
}

uint32_t *lw_save_outside(const struct lw_client *client, struct lw_arena *arena,
                          Good *const *goods, size_t good_count, size_t *count)
{
    const struct lw_client_game *game = &client->options.game;
    uint32_t *places = NULL;
    *count = 0;
    for (size_t i = 0; i < good_count; i++)
        if (!lw_good_is_in_save(goods[i]) &&
            (game->saved_with_player == NULL || !game->saved_with_player(game->context, goods[i])))
            LW_APPEND(arena, places, *count, (uint32_t)i);
    return places;
}
