/* `compensate`: one gift for everyone whom a query of the audit log finds. */
#include "operations/balances/compensate.h"

#include "base/words.h"
#include "cli/audit.h"
#include "cli/show/grid.h"
#include "operations/orders/order.h"

enum {
    LISTED_MAX = 20 /* The JSON has them all. */
};

/* "keys:vote=3" is the order line {"keys": "vote", "amount": 3}. NULL if it is malformed. */
static json_t *line_of(struct lw_arena *arena, const char *text)
{
    if (text[0] == '{')
        return json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    char *kind = lw_text_copy(arena, text), *number = strrchr(kind, '=');
    if (number == NULL)
        return NULL;
    *number++ = '\0';
    json_t *amount = json_loads(number, JSON_DECODE_ANY, NULL);
    char *id = strchr(kind, ':');
    if (id == NULL)
        return json_pack("{s:o}", kind, amount);
    *id++ = '\0';
    return json_pack("{s:s, s:o}", kind, id, "amount", amount);
}

static bool read_gift(struct cli_call *call, struct lw_shop_order *order)
{
    json_t *lines = json_array();
    cli_put(call, "lines", lines);
    struct lw_names given = cli_list(call, "--give");
    for (size_t i = 0; i < given.count; i++)
        if (json_array_append_new(lines, line_of(call->arena, given.items[i])) != 0)
            return cli_usage_error(call, "--give takes WHAT=N, as in keys:vote=1, and not '%s'.",
                                   given.items[i]);
    return lw_order_read_lines(call->op, lines, true, order);
}

static void show_players(struct cli_call *call, const struct audit_participants *players)
{
    struct grid grid = GRID(call->arena, "Player", ">Times", "Last (UTC)", "Realm");
    json_t *list = json_array();
    cli_put(call, "recipients", list);
    for (size_t i = 0; i < players->count; i++) {
        const struct audit_participant *each = &players->items[i];
        json_array_append_new(list, json_pack("{s:s, s:I, s:o}", "player", each->player, "count",
                                              (json_int_t)each->count, "realm",
                                              lw_json_string(each->realm)));
        if (i < LISTED_MAX)
            GRID_ROW(&grid, each->player, words_integer(call->arena, each->count),
                     cli_time(call->arena, each->last_at_ms), each->realm);
    }
    if (players->count > 0)
        grid_print(call, &grid);
    if (players->count > LISTED_MAX)
        cli_print(call, "  and %zu more, which --json lists\n", players->count - LISTED_MAX);
}

static bool compensate(struct cli_call *call)
{
    struct lw_compensation request = {0};
    struct lw_shop_order order = {0};
    if (!cli_audit_query(call, &request.who) || !read_gift(call, &order))
        return false;
    /* --realm and --actor describe the gift here, and are no filters. */
    request.who.realm = cli_text(call, "--in");
    request.who.actor = NULL;
    request.who.crate = cli_text(call, "--crate");
    request.who.server = cli_text(call, "--server");
    request.gift = order.place;
    struct lw_compensated result;
    if (!lw_compensate(call->op, request, &result))
        return false;
    cli_put(call, "players", json_integer((json_int_t)result.players.count));
    cli_put(call, "paid_before", json_integer((json_int_t)result.paid_before));
    if (result.players.count == 0)
        return cli_fail(call, "The audit log has no such player in that period, so nothing was "
                              "given. Times are in UTC.");
    show_players(call, &result.players);
    cli_print(call, "%s %s to each of %s.\n", call->op->dry_run ? "Would give" : "Gave",
              lw_order_describe(call->arena, order.place),
              words_count(call->arena, result.players.count - result.paid_before, "player"));
    if (result.paid_before > 0)
        cli_print(call, "This id had already paid %s.\n",
                  words_count(call->arena, result.paid_before, "other player"));
    return true;
}

CLI_TOPIC(
    compensate, "Support",
    {
        .words = "compensate",
        .summary = "Give the same to everyone who opened a crate, or played, in a period",
        .help = "Each player gets it once, however often they took part. --dry-run lists "
                "them. All of it is under one request id: a repeat under that id pays only "
                "those who were missed, and `lootworks undo` takes all of it back.\n\n"
                "A gift is keys:CRATE=N, coins=N, fragments=N, item:ID=N, or any line of an "
                "order in JSON. It goes to the realm in which the player last took part, "
                "unless --realm names another.",
        .flags = {{"--give", "WHAT=N", "what each player gets", .required = true, .repeats = true},
                  {"--from", "TIME", "the period's start: a date, a time, or an age such as 2h",
                   .required = true},
                  {"--to", "TIME", "the period's end (default: now)"},
                  {"--crate", "CRATE", "only those who opened this crate"},
                  {"--in", "REALM", "only what happened in this realm"},
                  {"--server", "ID", "only what happened on this server"},
                  AUDIT_WORKER_FLAG,
                  AUDIT_FILE_FLAG,
                  CLI_REQUIRED_REASON_FLAG},
        .examples = {"compensate --crate vote --from 2026-03-01T18:00 --to 2026-03-01T19:00 "
                     "--give keys:vote=1 --reason wrong-weights --dry-run"},
        .reach = CLI_DELIVERS,
        .run = compensate,
    });
