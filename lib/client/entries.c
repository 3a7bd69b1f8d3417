/* The unfinished commands, in order and grouped by lane (struct lw_lane in state.h). */
#include <inttypes.h>
#include <search.h>
#include <sodium.h>
#include <stdlib.h>

#include "client/state.h"
#include "game/order.h"

int lw_client_compare_keys(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct lw_bytes lw_client_keep(struct lw_bytes bytes)
{
    return (struct lw_bytes){memcpy(lw_calloc(bytes.size + 1, 1), bytes.data, bytes.size),
                             bytes.size};
}

Header *lw_client_header(const struct lw_client *client, struct lw_arena *arena,
                         const char *subject)
{
    Header *header = LW_NEW(arena, Header);
    header->subject = LW_BORROW(subject);
    header->server_id = header->reply_to = LW_BORROW(client->options.server_id);
    header->realm = LW_BORROW(client->options.realm);
    return header;
}

struct lw_packed lw_client_pack(struct lw_arena *arena, Header *header, const Stake *stake,
                                const void *body)
{
    const struct lw_contract *worker = lw_grant_contract(body);
    LW_ASSERT(worker != NULL);
    return (struct lw_packed){worker, lw_command_pack(arena, worker, header, stake, body)};
}

char *lw_lane_of_request(struct lw_arena *arena, const struct lw_contract *worker,
                         const char *subject)
{
    return lw_text_format(arena, "%s/%s", worker->name, subject);
}

char *lw_lane_of_handover(struct lw_arena *arena, const char *delivery_id, uint64_t handover)
{
    return lw_text_format(arena, "%" PRIu64 "/%s", handover, delivery_id);
}

static struct lw_lane *find_lane(const struct lw_client *client, const char *key)
{
    struct lw_lane *const *found = tfind(&key, &client->lanes, lw_client_compare_keys);
    return found != NULL ? *found : NULL;
}

static struct lw_lane *open_lane(struct lw_client *client, const char *key)
{
    struct lw_lane *lane = find_lane(client, key);
    if (lane != NULL)
        return lane;
    lane = lw_calloc(1, sizeof *lane);
    lane->key = lw_strdup(key);
    TAILQ_INIT(&lane->entries);
    LW_ASSERT(tsearch(lane, &client->lanes, lw_client_compare_keys) != NULL);
    return lane;
}

void lw_entry_replace(struct lw_client *client, struct lw_client_entry *entry,
                      struct lw_packed command)
{
    struct lw_bytes old = entry->command.bytes;
    entry->command = (struct lw_packed){command.worker, lw_client_keep(command.bytes)};
    client->entry_bytes = client->entry_bytes - old.size + command.bytes.size;
    free((void *)old.data);
    entry->stage = LW_ENTRY_READY;
    if (entry->kind == LW_CLIENT_REQUEST)
        entry->unwritten = client->journal.unwritten = true;
}

struct lw_client_entry *lw_entry_add(struct lw_client *client, const char *lane,
                                     const Header *header, enum lw_client_kind kind,
                                     struct lw_packed command)
{
    struct lw_client_entry *entry = lw_calloc(1, sizeof *entry);
    entry->lane = open_lane(client, lane);
    entry->number = ++client->last_number;
    entry->kind = kind;
    entry->subject = lw_strdup(header->subject);
    entry->request_id = lw_strdup(header->request_id);
    lw_entry_replace(client, entry, command);
    TAILQ_INSERT_TAIL(&client->entries, entry, in_client);
    TAILQ_INSERT_TAIL(&entry->lane->entries, entry, in_lane);
    client->entry_count++;
    return entry;
}

char *lw_client_new_id(struct lw_client *client, struct lw_arena *arena)
{
    return lw_text_format(arena, "%s%" PRIu64, client->id_prefix, ++client->last_id);
}

uint64_t lw_client_random(const struct lw_client *client)
{
    const struct lw_client_clock *clock = &client->options.clock;
    if (clock->random != NULL)
        return clock->random(clock->context);
    uint64_t word;
    randombytes_buf(&word, sizeof word);
    return word;
}

void lw_client_tell(struct lw_client *client, const char *player, const void *body)
{
    struct lw_arena arena = {0};
    Header *header = lw_client_header(client, &arena, player);
    header->request_id = lw_client_new_id(client, &arena);
    header->issued_at_ms = client->wall_ms;
    /* In a lane of its own, it waits for nothing else. */
    lw_entry_add(client, header->request_id, header, LW_CLIENT_QUERY,
                 lw_client_pack(&arena, header, NULL, body))
        ->is_own = true;
    lw_arena_deinit(&arena);
}

struct lw_client_entry *lw_entry_find(const struct lw_client *client, const char *lane,
                                      const char *request_id)
{
    const struct lw_lane *found = find_lane(client, lane);
    struct lw_client_entry *entry = found != NULL ? TAILQ_FIRST(&found->entries) : NULL;
    while (entry != NULL && !lw_text_equal(entry->request_id, request_id))
        entry = TAILQ_NEXT(entry, in_lane);
    return entry;
}

void lw_entry_finish(struct lw_client *client, struct lw_client_entry *entry)
{
    struct lw_journal *journal = &client->journal;
    if (entry->kind == LW_CLIENT_REQUEST)
        LW_APPEND(&journal->arena, journal->finished, journal->finished_count, entry->number);

    struct lw_lane *lane = entry->lane;
    TAILQ_REMOVE(&lane->entries, entry, in_lane);
    if (TAILQ_EMPTY(&lane->entries)) {
        tdelete(lane, &client->lanes, lw_client_compare_keys);
        free(lane->key);
        free(lane);
    }
    TAILQ_REMOVE(&client->entries, entry, in_client);
    client->entry_count--;
    client->entry_bytes -= entry->command.bytes.size;
    free(entry->subject);
    free(entry->request_id);
    free(entry->visit_id);
    free((void *)entry->command.bytes.data);
    free((void *)entry->once_saved.bytes.data);
    free((void *)entry->handover.data);
    free(entry);
}
