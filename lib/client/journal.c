/* Decides when to write the journal, and loads it at start-up. */
#include <inttypes.h>

#include "base/checked.h"
#include "client/frames.h"
#include "client/state.h"

enum {
    /* Losing these in a crash costs only a resend, so they can wait. */
    FINISHED_WAIT_MS = 500,
    /* The file is rewritten when it has grown by this much, and has doubled. */
    GROWTH_MIN_BYTES = 256 * 1024,
};

static bool take_up(struct lw_client *client, struct lw_arena *arena, const JournalEntry *stored,
                    struct lw_error *error)
{
    struct lw_packed packed = {lw_contract_named(stored->worker),
                               lw_message_bytes(stored->command)};
    const CommandEnvelope *command =
        packed.worker != NULL ? lw_message_unpack(arena, packed.worker->command, packed.bytes)
                              : NULL;
    if (command == NULL || command->header == NULL)
        return lw_error_set(error,
                            "Entry %" PRIu64 " of the journal is not a command that this client "
                            "knows. Start the client that wrote it.",
                            stored->number);

    const Header *header = command->header;
    const char *lane = *header->request_id == '\0' ? lw_delivery_lane(arena, command) : NULL;
    if (lane == NULL)
        lane = lw_lane_of_request(arena, packed.worker, header->subject);
    const OpenCase *open = LW_BODY(command, OpenCase);
    lw_entry_add(client, lane, header, LW_CLIENT_REQUEST, packed)->is_case =
        open != NULL && open->cause != NULL &&
        lw_text_equal(open->cause->code, LW_CASE_STAKE_SAVE_UNKNOWN);
    return true;
}

bool lw_journal_load(struct lw_client *client, struct lw_error *error)
{
    const struct lw_client_storage *storage = &client->options.storage;
    struct lw_arena *arena = &client->scratch;
    struct lw_bytes file;
    if (!storage->read(storage->context, arena, &file, error))
        return false;
    const JournalFrame *stored = lw_frames_fold(arena, file, error);
    if (stored == NULL)
        return false;
    if (file.size > 0 && !lw_text_equal(stored->server_id, client->options.server_id))
        return lw_error_set(error,
                            "The journal belongs to the server '%s', not to '%s'. If this server "
                            "is a copy of that one, delete the copied journal.",
                            stored->server_id, client->options.server_id);

    /* The clock keeps ids apart even if the journal was lost, and luck even if it was copied. */
    client->run = LW_MAX(lw_saturating_add(stored->run, 1), client->wall_ms);
    client->id_prefix =
        lw_text_format(&client->arena, "%s:%" PRId64 "-%08" PRIx32 ":", client->options.server_id,
                       client->run, (uint32_t)lw_client_random(client));
    client->journal.needs_all = true;
    for (size_t i = 0; i < stored->n_entries; i++)
        if (!take_up(client, arena, stored->entries[i], error))
            return false;
    return true;
}

static JournalFrame *frame_of(const struct lw_client *client, struct lw_arena *arena, bool all)
{
    JournalFrame *frame = LW_NEW(arena, JournalFrame);
    frame->server_id = LW_BORROW(client->options.server_id);
    frame->run = client->run;
    frame->results_offset = -1;
    frame->finished = client->journal.finished;
    frame->n_finished = all ? 0 : client->journal.finished_count;

    const struct lw_client_entry *entry;
    TAILQ_FOREACH (entry, &client->entries, in_client) {
        if (entry->kind != LW_CLIENT_REQUEST || !(all || entry->unwritten))
            continue;
        JournalEntry *stored = LW_NEW(arena, JournalEntry);
        stored->number = entry->number;
        stored->worker = LW_BORROW(entry->command.worker->name);
        stored->command = lw_message_field(entry->command.bytes);
        LW_APPEND(arena, frame->entries, frame->n_entries, stored);
    }
    return frame;
}

static bool is_due(const struct lw_client *client)
{
    const struct lw_journal *journal = &client->journal;
    int64_t waited_ms = client->elapsed_ms - journal->written_at_ms;
    return journal->unwritten || journal->needs_all ||
           (journal->finished_count > 0 && waited_ms >= FINISHED_WAIT_MS);
}

static bool store(struct lw_client *client, struct lw_arena *arena, struct lw_error *error)
{
    const struct lw_client_storage *storage = &client->options.storage;
    struct lw_journal *journal = &client->journal;
    size_t growth = journal->file_bytes - journal->first_frame_bytes;
    if (journal->needs_all || growth > LW_MAX(GROWTH_MIN_BYTES, journal->first_frame_bytes)) {
        struct lw_bytes file = lw_frames_begin(arena, frame_of(client, arena, true));
        journal->file_bytes = journal->first_frame_bytes = file.size;
        return storage->replace(storage->context, file, error);
    }
    struct lw_bytes frame = lw_frames_next(arena, frame_of(client, arena, false));
    journal->file_bytes += frame.size;
    return storage->append(storage->context, frame, error);
}

bool lw_journal_write(struct lw_client *client, struct lw_error *error)
{
    if (!is_due(client))
        return true;
    struct lw_journal *journal = &client->journal;
    journal->needs_all = !store(client, &journal->arena, error);
    journal->finished = NULL;
    journal->finished_count = 0;
    lw_arena_reset(&journal->arena);
    if (journal->needs_all)
        return false;

    struct lw_client_entry *entry;
    TAILQ_FOREACH (entry, &client->entries, in_client)
        entry->unwritten = false;
    journal->unwritten = false;
    journal->written_at_ms = client->elapsed_ms;
    return true;
}
