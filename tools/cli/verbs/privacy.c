/* `player export` and `player erase`. */
#include <inttypes.h>

#include "base/words.h"
#include "cli/call.h"
#include "operations/players/erase.h"
#include "operations/players/stored.h"

static json_t *value_json(const void *message)
{
    return message != NULL ? lw_json_from_message(message, LW_JSON_PROTO_NAMES) : json_null();
}

static json_t *row_json(const struct lw_stored_row *row)
{
    json_t *value = value_json(row->value);
    if (row->further_count > 0)
        json_object_set_new(value, "further", json_array());
    for (size_t i = 0; i < row->further_count; i++)
        json_array_append_new(json_object_get(value, "further"), value_json(row->further[i]));
    return json_pack("{s:o, s:o, s:o}", "subject", lw_json_string(row->subject), "row",
                     lw_json_string(row->name), "value", value);
}

static void put_player(struct cli_call *call, const char *uuid)
{
    cli_put(call, "player", uuid != NULL ? json_string(uuid) : json_null());
}

static bool export_player(struct cli_call *call)
{
    struct lw_stored stored;
    if (!lw_player_stored(call->op, cli_text(call, "PLAYER"), &stored))
        return false;
    put_player(call, stored.player);
    json_t *workers = json_object();
    cli_put(call, "workers", workers);
    for (size_t i = 0; i < stored.workers.count; i++)
        json_object_set_new(workers, stored.workers.items[i], json_array());
    for (size_t i = 0; i < stored.row_count; i++)
        json_array_append_new(json_object_get(workers, stored.rows[i].worker),
                              row_json(&stored.rows[i]));
    cli_put(call, "erased_marks", json_integer((json_int_t)stored.mark_count));
    if (!call->wants_json) {
        json_dumpf(call->json, call->out, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        fputc('\n', call->out);
    }
    return true;
}

static bool erase_player(struct cli_call *call)
{
    struct lw_erased erased;
    bool done = lw_player_erase(call->op, cli_text(call, "PLAYER"), &erased);
    put_player(call, erased.player);
    if (!done)
        return false;
    struct lw_arena *arena = call->arena;
    cli_put(call, "erased_marks", json_integer((json_int_t)erased.earlier_marks));
    cli_put(call, "rows", json_integer((json_int_t)erased.rows));
    cli_put(call, "balances", json_integer((json_int_t)erased.balances));
    cli_put(call, "debts", json_integer((json_int_t)erased.debts));
    cli_put(call, "deliveries", json_integer((json_int_t)erased.deliveries));
    cli_put(call, "waiting_grants", json_integer((json_int_t)erased.waiting_grants));
    cli_print(call, "%s %s: %s, %" PRIu64 " pending in the mailbox, %s and %s.\n",
              call->op->dry_run ? "Would erase" : "Erased",
              erased.player != NULL ? erased.player : erased.name,
              words_count(arena, erased.balances, "balance"), erased.deliveries,
              words_count(arena, erased.waiting_grants, "waiting grant"),
              words_count(arena, erased.rows, "other row"));
    if (erased.debts > 0)
        cli_print(call, "That also ends %s of the player's.\n",
                  words_count(arena, erased.debts, "debt"));
    if (erased.player == NULL)
        cli_note(call,
                 "No player has this name, so this covers only what was kept under the name.");
    return true;
}

CLI_TOPIC(privacy, "Players",
          {
              .words = "player export",
              .arguments = "PLAYER",
              .summary = "Print, as JSON, all that the workers store about a player",
              .help = "For the player's history, add `lootworks audit export --player PLAYER`.",
              .examples = {"player export Notch"},
              .reach = CLI_ASKS,
              .run = export_player,
          },
          {
              .words = "player erase",
              .arguments = "PLAYER",
              .summary = "Delete a player's balances, rows, deliveries and name at every worker",
              .help = "It cannot be undone. It refuses while an opening, a challenge, a hand-over "
                      "or a case of the player's is open. The audit log and backups forget later, "
                      "when they expire. A hash of each order's id stays, so that none pays again.",
              .flags = {CLI_REQUIRED_REASON_FLAG},
              .examples = {"player erase Notch --reason request-77 --dry-run"},
              .reach = CLI_CHANGES,
              .run = erase_player,
          });
