/* Reads the dead-letter topic, and replays its commands. */
#include "operations/mailbox/dead_letters.h"

#include <sodium.h>

#include "base/checked.h"
#include "decision/input.h"
#include "decision/wire.h"
#include "kafka/reader.h"
#include "operations/workers.h"

enum {
    ID_BYTES = 8,
    /* What a replay leaves for its own header and reason. */
    REPLAYED_MAX_BYTES = LW_COMMAND_MAX_BYTES - 4096,
};

struct letter {
    struct lw_arena arena;
    const char *id;
    const DeadLetter *dead;
};

/* The newest letters that match, newest first. */
struct letters {
    struct letter *items;
    size_t count;
    size_t limit;
    uint64_t total;
    const char *id;
    const char *worker;
};

static void offer(struct letters *letters, struct lw_bytes record)
{
    struct letter letter = {0};
    uint8_t hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, record.data, record.size, NULL, 0);
    letter.id = lw_text_hex(&letter.arena, (struct lw_bytes){hash, ID_BYTES});
    DeadLetter *dead = LW_UNPACK(&letter.arena, DeadLetter, record);
    if (dead == NULL || dead->cause == NULL ||
        (letters->id != NULL && !lw_text_equal_any_case(letters->id, letter.id)) ||
        (letters->worker != NULL && !lw_text_equal(letters->worker, dead->worker))) {
        lw_arena_deinit(&letter.arena);
        return;
    }
    letter.dead = dead;
    letters->total++;
    size_t at = letters->count++;
    for (; at > 0 && letters->items[at - 1].dead->appended_at_ms <= dead->appended_at_ms; at--)
        letters->items[at] = letters->items[at - 1];
    letters->items[at] = letter;
    if (letters->count > letters->limit)
        lw_arena_deinit(&letters->items[--letters->count].arena);
}

static bool read_letters(struct lw_call *call, struct letters letters,
                         struct lw_dead_letters *found)
{
    const struct lw_session *session = call->session;
    letters.items = LW_ALLOC(call->arena, struct letter, letters.limit + 1);
    struct lw_reader_source source = {
        .topic = lw_topic_name(call->arena, session->settings->prefix, "", LW_TOPIC_DEAD_LETTERS)};
    struct lw_error error;
    struct lw_reader *reader =
        lw_reader_open(session->settings, session->client_id, &source, 1, &error);
    enum lw_reader_status status = LW_READER_FAILED;
    struct lw_reader_record record;
    while (reader != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD)
        offer(&letters, record.value);
    lw_reader_close(reader);
    *found = (struct lw_dead_letters){.total = letters.total};
    for (struct letter *letter = letters.items; letter < letters.items + letters.count; letter++) {
        LW_APPEND(call->arena, found->items, found->count,
                  {lw_text_copy(call->arena, letter->id),
                   lw_message_clone(call->arena, letter->dead), NULL});
        lw_arena_deinit(&letter->arena);
    }
    return status != LW_READER_FAILED || lw_fail_unavailable(call, &error);
}

bool lw_dead_letters_list(struct lw_call *call, const char *worker, size_t limit,
                          struct lw_dead_letters *letters)
{
    return read_letters(call, (struct letters){.limit = limit, .worker = worker}, letters);
}

struct lw_dead_letter *lw_dead_letter_find(struct lw_call *call, const char *id)
{
    struct lw_dead_letters found;
    if (!read_letters(call, (struct letters){.limit = 1, .id = id}, &found))
        return NULL;
    if (found.count == 0)
        lw_fail(call, LW_FAIL_NOT_FOUND,
                "No dead letter has the id '%s'. See `lootworks dead-letters list`.", id);
    return found.items;
}

static struct lw_request about(struct lw_call *call, const struct lw_dead_letter *letter,
                               const void *body)
{
    return (struct lw_request){.subject = lw_text_format(call->arena, "dead-letter:%s", letter->id),
                               .body = body,
                               .fresh_id = true};
}

bool lw_dead_letters_ask_replays(struct lw_call *call, struct lw_dead_letter *letters, size_t count)
{
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = about(call, &letters[i], LW_NEW(call->arena, GetDeadLetterReplay));
    bool answered = lw_ask_all(call, requests, count);
    for (size_t i = 0; i < count; i++)
        letters[i].replay = requests[i].result;
    return answered;
}

/* NULL if it does not decode. */
static const CommandEnvelope *command_in(struct lw_arena *arena, const struct lw_worker *worker,
                                         struct lw_bytes value)
{
    if (worker == NULL || value.size == 0 ||
        lw_wire_check(arena, worker->contract->command, value).undecodable)
        return NULL;
    return lw_message_unpack(arena, worker->contract->command, value);
}

const CommandEnvelope *lw_dead_letter_command(struct lw_call *call, const DeadLetter *dead)
{
    return command_in(call->arena, lw_session_worker(call->session, dead->worker),
                      lw_message_bytes(dead->value));
}

/* The worker's own admission, so that the one replay is not spent on another dead letter. */
static bool check_replayable(struct lw_call *call, const struct lw_worker *worker,
                             struct lw_bytes value)
{
    const CommandEnvelope *command = command_in(call->arena, worker, value);
    const char *subject =
        command != NULL && command->header != NULL ? command->header->subject : "";
    struct lw_input input = lw_input_read(
        call->arena, worker, 1, (struct lw_record){.key = lw_text_bytes(subject), .value = value});
    if (input.dead)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "It would be a dead letter again. %s Give a mended command with "
                       "--mended.",
                       input.fault_message != NULL
                           ? input.fault_message
                           : lw_worker_refusal(worker, input.fault)->meaning);
    return value.size <= REPLAYED_MAX_BYTES ||
           lw_fail(call, LW_FAIL_REFUSED, "A replay carries at most %d bytes, and this has %zu.",
                   REPLAYED_MAX_BYTES, value.size);
}

bool lw_dead_letter_replay(struct lw_call *call, struct lw_dead_letter *letter, const void *mended)
{
    const struct lw_worker *worker = lw_session_worker(call->session, letter->dead->worker);
    if (worker == NULL)
        return lw_fail(call, LW_FAIL_REFUSED, "This release has no worker '%s'.",
                       letter->dead->worker);
    struct lw_bytes value = mended != NULL ? lw_message_pack(call->arena, mended)
                                           : lw_message_bytes(letter->dead->value);
    if (!check_replayable(call, worker, value))
        return false;

    ReplayDeadLetter *body = LW_NEW(call->arena, ReplayDeadLetter);
    body->worker = letter->dead->worker;
    body->reason = lw_call_reason(call);
    body->dry_run = call->dry_run;
    for (size_t at = 0; at < value.size; at += LW_BYTES_MAX_BYTES) {
        struct lw_bytes part = {value.data + at,
                                LW_MIN(value.size - at, (size_t)LW_BYTES_MAX_BYTES)};
        LW_APPEND(call->arena, body->parts, body->n_parts, lw_message_field(part));
    }
    struct lw_request request = about(call, letter, body);
    bool applied = lw_apply(call, &request);
    letter->replay = request.result;
    return applied;
}
