/*
 * Tells the workers which requests are settled, so that they can delete the receipts. See
 * AcknowledgeRequests in admin.proto.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/topic.h"
#include "client/state.h"
#include "decision/decision.h"
#include "decision/input.h"
#include "proto/admin.h"

enum {
    ACKNOWLEDGE_EVERY_MS = 5000
};

static const char *series_of(const struct lw_client *client, struct lw_arena *arena)
{
    int run_bytes = (int)strlen(client->id_prefix) - 1;
    return lw_text_format(arena, "%.*s" LW_SERIES_SUFFIX, run_bytes, client->id_prefix);
}

uint64_t lw_acks_number(struct lw_client *client, struct lw_arena *arena, Header *header)
{
    client->acks.issued_by_ms = LW_MAX(client->acks.issued_by_ms, header->issued_at_ms);
    header->request_id =
        lw_text_format(arena, "%s%" PRIu64, series_of(client, arena), ++client->last_id);
    return client->last_id;
}

void lw_acks_except(struct lw_client *client, const struct lw_client_entry *entry)
{
    struct lw_acks *acks = &client->acks;
    if (entry->series_number == 0)
        return;
    if (acks->except_count < LW_COUNT(acks->except))
        acks->except[acks->except_count++] = entry->series_number;
    else if (acks->ceiling == 0 || entry->series_number < acks->ceiling)
        acks->ceiling = entry->series_number;
}

void lw_acks_answered(struct lw_client *client, const struct lw_client_entry *entry,
                      const ResultHeader *result)
{
    struct lw_acks *acks = &client->acks;
    if (result->dead_lettered)
        lw_acks_except(client, entry);
    int32_t partition = lw_topic_named_partition(lw_text_bytes(result->acknowledge_to));
    if (entry->series_number == 0 || partition < 0)
        return;
    if (acks->owed_count == 0)
        acks->due_ms = client->elapsed_ms + ACKNOWLEDGE_EVERY_MS;
    struct lw_ack_owed *owed = acks->owed, *end = owed + acks->owed_count;
    while (owed < end && (owed->worker != entry->series_worker || owed->partition != partition))
        owed++;
    if (owed < end) {
        owed->last_number = LW_MAX(owed->last_number, entry->series_number);
        return;
    }
    acks->owed = realloc(acks->owed, (acks->owed_count + 1) * sizeof *acks->owed);
    LW_ASSERT(acks->owed != NULL);
    acks->owed[acks->owed_count++] =
        (struct lw_ack_owed){entry->series_worker, partition, entry->series_number, 0};
}

/* Each worker has its own, so that one which is down does not hold back the others'. */
static uint64_t lowest_unsettled(const struct lw_client *client, const struct lw_contract *worker)
{
    uint64_t lowest = client->acks.ceiling != 0 ? client->acks.ceiling : client->last_id + 1;
    const struct lw_client_entry *entry;
    /* Entries are in the order of their numbers. */
    TAILQ_FOREACH (entry, &client->entries, in_client)
        if (entry->series_number != 0 && entry->series_worker == worker)
            return LW_MIN(lowest, entry->series_number);
    return lowest;
}

static bool send_one(struct lw_client *client, const struct lw_ack_owed *owed, uint64_t below)
{
    struct lw_arena *arena = &client->scratch;
    AcknowledgeRequests *body = LW_NEW(arena, AcknowledgeRequests);
    body->series = LW_BORROW(series_of(client, arena));
    body->below = below;
    body->except = client->acks.except;
    body->n_except = client->acks.except_count;
    Header *header =
        lw_client_header(client, arena, lw_topic_partition_key(arena, owed->partition));
    header->reply_to = "";
    header->issued_at_ms = LW_MAX(client->acks.issued_by_ms, client->wall_ms);
    const struct lw_client_transport *transport = &client->options.transport;
    return transport->send(transport->context, owed->worker, header->subject,
                           lw_command_pack(arena, owed->worker, header, NULL, body));
}

void lw_acks_send_due(struct lw_client *client)
{
    struct lw_acks *acks = &client->acks;
    /* A request that the journal still holds is resent after a crash, and needs its result. */
    if (acks->owed_count == 0 || acks->due_ms > client->elapsed_ms ||
        client->journal.finished_count > 0)
        return;
    acks->due_ms = client->elapsed_ms + ACKNOWLEDGE_EVERY_MS;
    size_t kept = 0;
    for (size_t i = 0; i < acks->owed_count; i++) {
        struct lw_ack_owed owed = acks->owed[i];
        uint64_t below = lowest_unsettled(client, owed.worker);
        if (below > owed.sent_below && send_one(client, &owed, below))
            owed.sent_below = below;
        if (owed.sent_below <= owed.last_number)
            acks->owed[kept++] = owed;
    }
    acks->owed_count = kept;
}
