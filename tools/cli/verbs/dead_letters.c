/* `dead-letters`: the records that no worker could decide. */
#include <errno.h>
#include <inttypes.h>
#include <sodium.h>

#include "base/checked.h"
#include "cli/show/grid.h"
#include "cli/show/words.h"
#include "decision/input.h"
#include "decision/wire.h"
#include "kafka/reader.h"
#include "operations/admin/admin.h"
#include "operations/support/desk.h"

enum {
    ID_BYTES = 8,
    LISTED_DEFAULT = 50,
    LISTED_MAX = 10000,
    KEY_SHOWN_MAX_BYTES = 40,
    MENDED_MAX_BYTES = 4 * LW_COMMAND_MAX_BYTES,
    /* What a replay leaves for its own header and reason. */
    REPLAYED_MAX_BYTES = LW_COMMAND_MAX_BYTES - 4096,
};

struct letter {
    struct lw_arena arena;
    const char *id; /* From its content, so that it outlasts a restore into other topics. */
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

/* Moves the letters into the call's arena. */
static void keep(struct cli_call *call, struct letters *letters)
{
    for (struct letter *letter = letters->items; letter < letters->items + letters->count;
         letter++) {
        letter->id = lw_text_copy(call->arena, letter->id);
        letter->dead = lw_message_clone(call->arena, letter->dead);
        lw_arena_deinit(&letter->arena);
    }
}

static bool read_letters(struct cli_call *call, struct letters *letters)
{
    letters->items = LW_ALLOC(call->arena, struct letter, letters->limit + 1);
    struct lw_reader_source source = {
        .topic = lw_topic_name(call->arena, call->settings->prefix, "", LW_TOPIC_DEAD_LETTERS)};
    struct lw_error error;
    struct lw_reader *reader = lw_reader_open(call->settings, "lootworks-cli", &source, 1, &error);
    enum lw_reader_status status = LW_READER_FAILED;
    struct lw_reader_record record;
    while (reader != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD)
        offer(letters, record.value);
    lw_reader_close(reader);
    keep(call, letters);
    return status != LW_READER_FAILED || cli_fail(call, "%s", error.text);
}

static const struct letter *find_letter(struct cli_call *call)
{
    struct letters letters = {.limit = 1, .id = cli_text(call, "ID")};
    if (!read_letters(call, &letters))
        return NULL;
    if (letters.count == 0)
        cli_fail(call, "No dead letter has the id '%s'. See `lootworks dead-letters list`.",
                 letters.id);
    return letters.count > 0 ? letters.items : NULL;
}

static struct cli_request about(struct cli_call *call, const struct letter *letter,
                                const void *body)
{
    return (struct cli_request){.worker = "mailbox",
                                .subject =
                                    lw_text_format(call->arena, "dead-letter:%s", letter->id),
                                .body = body};
}

/* A key is any bytes that a sender chose. */
static const char *key_text(struct lw_arena *arena, const DeadLetter *dead)
{
    struct lw_bytes key = {dead->key.data, LW_MIN(dead->key.len, (size_t)KEY_SHOWN_MAX_BYTES)};
    const char *text = lw_arena_copy(arena, key.data, key.size);
    return lw_text_is_utf8(key) && !lw_text_has_control(text)
               ? text
               : lw_text_format(arena, "0x%s", lw_text_hex(arena, key));
}

static json_t *letter_json(const struct letter *letter, const DeadLetterReplay *replay, bool whole)
{
    DeadLetter shown = *letter->dead;
    if (!whole)
        shown.value = (ProtobufCBinaryData){0};
    json_t *json = desk_json(&shown);
    if (!whole)
        json_object_del(json, "value");
    json_object_set_new(json, "id", json_string(letter->id));
    json_object_set_new(json, "replay",
                        replay != NULL && replay->done_before ? desk_json(replay) : json_null());
    return json;
}

static bool list(struct cli_call *call)
{
    static const char *const headings[] = {"Id",    "Appended", "Worker",
                                           "Cause", "Key",      "Replayed by"};
    struct lw_arena *arena = call->arena;
    int64_t limit = LISTED_DEFAULT;
    if (!cli_integer(call, "--limit", 1, LISTED_MAX, &limit))
        return false;
    struct letters letters = {.limit = (size_t)limit, .worker = cli_text(call, "WORKER")};
    if (!read_letters(call, &letters))
        return false;
    struct cli_request *requests = LW_ALLOC(arena, struct cli_request, letters.count);
    for (size_t i = 0; i < letters.count; i++)
        requests[i] = about(call, &letters.items[i], LW_NEW(arena, GetDeadLetterReplay));
    /* The letters are worth seeing even while the mailbox is down. */
    bool answered = admin_ask_all(call, arena, requests, letters.count);

    struct grid grid = {.arena = arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *all = json_array();
    for (size_t i = 0; i < letters.count; i++) {
        const DeadLetter *dead = letters.items[i].dead;
        const DeadLetterReplay *replay = requests[i].result;
        const char *cells[] = {letters.items[i].id,   desk_time(arena, dead->appended_at_ms),
                               dead->worker,          dead->cause->code,
                               key_text(arena, dead), replay != NULL ? replay->actor : "?"};
        for (size_t j = 0; j < LW_COUNT(cells); j++)
            grid_cell(&grid, cells[j]);
        json_array_append_new(all, letter_json(&letters.items[i], replay, false));
    }
    cli_put(call, "dead_letters", all);
    cli_put(call, "total", json_integer((json_int_t)letters.total));
    if (letters.count > 0)
        grid_print(call, &grid);
    cli_print(call, "%s%s.\n", words_count(arena, letters.total, "dead letter"),
              letters.total > letters.count ? ". These are the newest; --limit shows more" : "");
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

static bool show(struct cli_call *call)
{
    const struct letter *letter = find_letter(call);
    if (letter == NULL)
        return false;
    const DeadLetter *dead = letter->dead;
    struct cli_request request = about(call, letter, LW_NEW(call->arena, GetDeadLetterReplay));
    bool answered = admin_ask(call, &request);
    const DeadLetterReplay *replay = request.result;
    const CommandEnvelope *command =
        command_in(call->arena, admin_worker(dead->worker), lw_message_bytes(dead->value));
    json_object_update_new(call->json, letter_json(letter, replay, true));
    cli_put(call, "command", command != NULL ? lw_json_from_message(command, 0) : json_null());

    cli_print(call, "%s: %s\n", dead->cause->code, dead->cause->message);
    cli_print(call, "From %s/%" PRId32 " at offset %" PRId64 ", appended %s, with the key '%s'.\n",
              dead->topic, dead->partition, dead->offset,
              desk_time(call->arena, dead->appended_at_ms), key_text(call->arena, dead));
    if (replay != NULL && replay->done_before)
        cli_print(call, "%s replayed it on %s: %s\n", replay->actor,
                  desk_time(call->arena, replay->replayed_at_ms), replay->reason);
    if (command != NULL)
        cli_print(call, "%s\n", lw_json_format(call->arena, command, 0));
    else
        cli_print(call, "Its %s are no command. --json has them in base64.\n",
                  words_count(call->arena, dead->value.len, "byte"));
    return answered;
}

static bool read_mended(struct cli_call *call, const struct lw_worker *worker,
                        struct lw_bytes *value)
{
    const char *path = cli_text(call, "--mended");
    FILE *in = fopen(path, "r");
    if (in == NULL)
        return cli_fail(call, "Cannot read %s: %s.", path, strerror(errno));
    uint8_t *text = LW_ALLOC(call->arena, uint8_t, MENDED_MAX_BYTES);
    size_t size = fread(text, 1, MENDED_MAX_BYTES, in);
    (void)fclose(in);
    const char *fault;
    const void *command = lw_json_parse(call->arena, worker->contract->command,
                                        (struct lw_bytes){text, size}, &fault);
    if (command == NULL)
        return cli_fail(call, "%s: %s", path, fault);
    *value = lw_message_pack(call->arena, command);
    return true;
}

/* The worker's own admission, so that the one replay is not spent on another dead letter. */
static bool check_replayable(struct cli_call *call, const struct lw_worker *worker,
                             struct lw_bytes value)
{
    const CommandEnvelope *command = command_in(call->arena, worker, value);
    const char *subject =
        command != NULL && command->header != NULL ? command->header->subject : "";
    struct lw_input input = lw_input_read(
        call->arena, worker, 1, (struct lw_record){.key = lw_text_bytes(subject), .value = value});
    if (input.dead)
        return cli_fail(call,
                        "It would be a dead letter again. %s Give a mended command with "
                        "--mended.",
                        input.fault_message != NULL
                            ? input.fault_message
                            : lw_worker_refusal(worker, input.fault)->meaning);
    return value.size <= REPLAYED_MAX_BYTES ||
           cli_fail(call, "A replay carries at most %d bytes, and this has %zu.",
                    REPLAYED_MAX_BYTES, value.size);
}

static bool replay(struct cli_call *call)
{
    const struct letter *letter = find_letter(call);
    if (letter == NULL)
        return false;
    const struct lw_worker *worker = admin_worker(letter->dead->worker);
    if (worker == NULL)
        return cli_fail(call, "This release has no worker '%s'.", letter->dead->worker);
    struct lw_bytes value = lw_message_bytes(letter->dead->value);
    if ((cli_has(call, "--mended") && !read_mended(call, worker, &value)) ||
        !check_replayable(call, worker, value))
        return false;

    ReplayDeadLetter *body = LW_NEW(call->arena, ReplayDeadLetter);
    body->worker = letter->dead->worker;
    body->reason = admin_reason(call);
    body->dry_run = admin_dry_run(call);
    for (size_t at = 0; at < value.size; at += LW_BYTES_MAX_BYTES) {
        struct lw_bytes part = {value.data + at,
                                LW_MIN(value.size - at, (size_t)LW_BYTES_MAX_BYTES)};
        LW_APPEND(call->arena, body->parts, body->n_parts, lw_message_field(part));
    }
    struct cli_request request = about(call, letter, body);
    if (!admin_ask(call, &request))
        return false;
    const DeadLetterReplay *done = request.result;
    cli_put_message(call, done);
    if (done->done_before)
        cli_print(call, "%s replayed it on %s, so nothing was sent.\n", done->actor,
                  desk_time(call->arena, done->replayed_at_ms));
    else
        cli_print(call, "%s it to %s. `lootworks trace` with its request id shows the outcome.\n",
                  body->dry_run ? "Would send" : "Sent", body->worker);
    return true;
}

CLI_TOPIC(dead_letters, "Support",
          {
              .words = "dead-letters list",
              .arguments = "[WORKER]",
              .summary = "List the records that no worker could decide, newest first",
              .flags = {{"--limit", "N", "show so many; 50 by default"}},
              .examples = {"dead-letters list crates"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "dead-letters show",
              .arguments = "ID",
              .summary = "Show a dead letter's cause, origin and command",
              .examples = {"dead-letters show 3fa9c1d27be04a55"},
              .reach = CLI_ASKS,
              .run = show,
          },
          {
              .words = "dead-letters replay",
              .arguments = "ID",
              .summary = "Send a dead letter's command to its worker again, once",
              .help = "It goes under the right key and to the right partition. It keeps its "
                      "request id and time of issue, so it is not applied if a resend already "
                      "was. If it is too old by now, its stake becomes a case.",
              .flags = {DESK_CHANGE_FLAGS,
                        {"--mended", "FILE", "send this command, in JSON, in its place"}},
              .examples = {"dead-letters replay 3fa9c1d27be04a55 --reason misrouted"},
              .reach = CLI_CHANGES,
              .run = replay,
          });
