/* `dead-letters`: the records that no worker could decide. */
#include "operations/mailbox/dead_letters.h"

#include <errno.h>
#include <inttypes.h>

#include "base/words.h"
#include "cli/show/grid.h"
#include "decision/input.h"

enum {
    LISTED_DEFAULT = 50,
    LISTED_MAX = 10000,
    KEY_SHOWN_MAX_BYTES = 40,
    MENDED_MAX_BYTES = 4 * LW_COMMAND_MAX_BYTES,
};

/* A key is any bytes that a sender chose. */
static const char *key_text(struct lw_arena *arena, const DeadLetter *dead)
{
    struct lw_bytes key = {dead->key.data, LW_MIN(dead->key.len, (size_t)KEY_SHOWN_MAX_BYTES)};
    const char *text = lw_arena_copy(arena, key.data, key.size);
    return lw_text_is_utf8(key) && !lw_text_has_control(text)
               ? text
               : lw_text_format(arena, "0x%s", lw_text_hex(arena, key));
}

static json_t *letter_json(const struct lw_dead_letter *letter, bool whole)
{
    const DeadLetterReplay *replay = letter->replay;
    DeadLetter shown = *letter->dead;
    if (!whole)
        shown.value = (ProtobufCBinaryData){0};
    json_t *json = cli_json(&shown);
    if (!whole)
        json_object_del(json, "value");
    json_object_set_new(json, "id", json_string(letter->id));
    json_object_set_new(json, "replay",
                        replay != NULL && replay->done_before ? cli_json(replay) : json_null());
    return json;
}

static bool list(struct cli_call *call)
{
    struct lw_arena *arena = call->arena;
    int64_t limit = LISTED_DEFAULT;
    struct lw_dead_letters letters;
    if (!cli_integer(call, "--limit", 1, LISTED_MAX, &limit) ||
        !lw_dead_letters_list(call->op, cli_text(call, "WORKER"), (size_t)limit, &letters))
        return false;
    /* The letters are worth seeing even while the mailbox is down. */
    bool answered = lw_dead_letters_ask_replays(call->op, letters.items, letters.count);

    struct grid grid = GRID(arena, "Id", "Appended", "Worker", "Cause", "Key", "Replayed by");
    json_t *all = json_array();
    for (size_t i = 0; i < letters.count; i++) {
        const struct lw_dead_letter *letter = &letters.items[i];
        const DeadLetter *dead = letter->dead;
        GRID_ROW(&grid, letter->id, cli_time(arena, dead->appended_at_ms), dead->worker,
                 dead->cause->code, key_text(arena, dead),
                 letter->replay != NULL ? letter->replay->actor : "?");
        json_array_append_new(all, letter_json(letter, false));
    }
    cli_put(call, "dead_letters", all);
    cli_put(call, "total", json_integer((json_int_t)letters.total));
    if (letters.count > 0)
        grid_print(call, &grid);
    cli_print(call, "%s%s.\n", words_count(arena, letters.total, "dead letter"),
              letters.total > letters.count ? ". These are the newest; --limit shows more" : "");
    return answered;
}

static bool show(struct cli_call *call)
{
    struct lw_dead_letter *letter = lw_dead_letter_find(call->op, cli_text(call, "ID"));
    if (letter == NULL)
        return false;
    bool answered = lw_dead_letters_ask_replays(call->op, letter, 1);
    const DeadLetter *dead = letter->dead;
    const DeadLetterReplay *replay = letter->replay;
    const CommandEnvelope *command = lw_dead_letter_command(call->op, dead);
    json_object_update_new(call->json, letter_json(letter, true));
    cli_put(call, "command", command != NULL ? lw_json_from_message(command, 0) : json_null());

    cli_print(call, "%s: %s\n", dead->cause->code, dead->cause->message);
    cli_print(call, "From %s/%" PRId32 " at offset %" PRId64 ", appended %s, with the key '%s'.\n",
              dead->topic, dead->partition, dead->offset,
              cli_time(call->arena, dead->appended_at_ms), key_text(call->arena, dead));
    if (replay != NULL && replay->done_before)
        cli_print(call, "%s replayed it on %s: %s\n", replay->actor,
                  cli_time(call->arena, replay->replayed_at_ms), replay->reason);
    if (command != NULL)
        cli_print(call, "%s\n", lw_json_format(call->arena, command, 0));
    else
        cli_print(call, "Its %s are not a command. --json has them in base64.\n",
                  words_count(call->arena, dead->value.len, "byte"));
    return answered;
}

static bool read_mended(struct cli_call *call, const struct lw_worker *worker, const void **command)
{
    const char *path = cli_text(call, "--mended");
    FILE *in = fopen(path, "r");
    if (in == NULL)
        return cli_fail(call, "Cannot read %s: %s.", path, strerror(errno));
    uint8_t *text = LW_ALLOC(call->arena, uint8_t, MENDED_MAX_BYTES);
    size_t size = fread(text, 1, MENDED_MAX_BYTES, in);
    (void)fclose(in);
    const char *fault;
    *command = lw_json_parse(call->arena, worker->contract->command, (struct lw_bytes){text, size},
                             &fault);
    return *command != NULL || cli_fail(call, "%s: %s", path, fault);
}

static bool replay(struct cli_call *call)
{
    struct lw_dead_letter *letter = lw_dead_letter_find(call->op, cli_text(call, "ID"));
    if (letter == NULL)
        return false;
    const struct lw_worker *worker = lw_session_worker(call->op->session, letter->dead->worker);
    const void *mended = NULL;
    if ((worker != NULL && cli_has(call, "--mended") && !read_mended(call, worker, &mended)) ||
        !lw_dead_letter_replay(call->op, letter, mended))
        return false;
    const DeadLetterReplay *done = letter->replay;
    cli_put_message(call, done);
    if (done->done_before)
        cli_print(call, "%s replayed it on %s, so nothing was sent.\n", done->actor,
                  cli_time(call->arena, done->replayed_at_ms));
    else
        cli_print(call, "%s it to %s. `lootworks trace` with its request id shows the outcome.\n",
                  call->op->dry_run ? "Would send" : "Sent", letter->dead->worker);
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
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--mended", "FILE", "send this command, in JSON, in its place"}},
              .examples = {"dead-letters replay 3fa9c1d27be04a55 --reason misrouted"},
              .reach = CLI_CHANGES,
              .run = replay,
          });
