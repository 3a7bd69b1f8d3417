/* `coins`: a player's balance at the enchant worker. */
#include "workers/enchant/coins.h"
#include "base/words.h"
#include "cli/ask.h"
#include "cli/realms.h"
#include "cli/show/grid.h"
#include "game/colours.h"
#include "operations/balances/top.h"
#include "operations/players/many.h"
#include "proto/enchant.h"

enum {
    TOP_DEFAULT_ENTRIES = 10,
    TOP_MAX_ENTRIES = 100000,
};

static const CoinBalance *put_answer(struct cli_call *call, const struct lw_request *request)
{
    cli_put(call, "player", json_string(request->subject));
    cli_put_message(call, request->result);
    return request->result;
}

/* Returns NULL if there is no balance to show. */
static const CoinBalance *ask(struct cli_call *call, const void *body)
{
    struct lw_request request = {.worker = "enchant", .body = body};
    if (!cli_ask_about_player(call, &request))
        return NULL;
    return put_answer(call, &request);
}

static bool print_balance(struct cli_call *call, const CoinBalance *balance)
{
    if (balance == NULL)
        return false;
    const char *player = cli_text(call, "PLAYER");
    const char *coins = words_integer(call->arena, balance->coins);
    if (balance->outside_economy)
        cli_print(call, "An outside economy keeps the money of %s. The ledger still has %s.\n",
                  player, coins);
    else
        cli_print(call, "%s %s %s %s.\n", player, cli_have(call), coins,
                  lw_without_colours(call->arena, balance->currency_name));
    return true;
}

/* An outside economy's money is delivered, so it has a realm even with no realms.yml. */
static bool check_realm(struct cli_call *call)
{
    if (!cli_has(call, "--realm"))
        return true;
    struct lw_request request = {"enchant", LW_NOBODY, LW_NEW(call->arena, GetCoins),
                                 .fresh_id = true};
    if (!lw_ask_all(call->op, &request, 1))
        return false;
    const CoinBalance *balance = request.result;
    return balance == NULL || balance->outside_economy || realms_check_balances(call);
}

static bool give_to_many(struct cli_call *call, const GiveCoins *body)
{
    struct lw_map players;
    size_t paid;
    if (!lw_players_find(call->op, cli_list(call, "PLAYER"), &players) ||
        !lw_grant_to_each(call->op, &players, body, &paid))
        return false;
    cli_put(call, "players", json_integer((json_int_t)players.count));
    cli_put(call, "paid_before", json_integer((json_int_t)paid));
    cli_put(call, "repeated", json_boolean(paid == players.count));
    cli_print(call, "%s %s to each of %s.\n", call->op->dry_run ? "Would give" : "Gave",
              words_count(call->arena, (uint64_t)body->amount, "coin"),
              words_count(call->arena, players.count, "player"));
    if (paid > 0)
        cli_print(call, "%zu of them had these coins from this order already, and got no more.\n",
                  paid);
    return true;
}

static bool give(struct cli_call *call)
{
    GiveCoins *body = LW_NEW(call->arena, GiveCoins);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    struct lw_request request = {.worker = "enchant", .body = body};
    bool waits;
    if (!cli_integer(call, "N", 1, INT64_MAX, &body->amount) || !check_realm(call))
        return false;
    if (cli_list(call, "PLAYER").count > 1)
        return give_to_many(call, body);
    if (!cli_grant(call, cli_text(call, "PLAYER"), &request, &waits))
        return false;
    if (waits)
        return true;
    const CoinBalance *balance = put_answer(call, &request);
    if (!balance->outside_economy)
        return print_balance(call, balance);
    cli_print(call, "The mailbox delivers %s to %s, as money of the outside economy.\n",
              words_integer(call->arena, body->amount), cli_text(call, "PLAYER"));
    return true;
}

static bool take(struct cli_call *call)
{
    TakeCoins *body = LW_NEW(call->arena, TakeCoins);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    return cli_integer(call, "N", 1, INT64_MAX, &body->amount) &&
           print_balance(call, ask(call, body));
}

static bool set(struct cli_call *call)
{
    SetCoins *body = LW_NEW(call->arena, SetCoins);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    return cli_integer(call, "N", 0, INT64_MAX, &body->amount) &&
           print_balance(call, ask(call, body));
}

static bool show(struct cli_call *call)
{
    return print_balance(call, ask(call, LW_NEW(call->arena, GetCoins)));
}

static bool show_top(struct cli_call *call)
{
    int64_t limit = TOP_DEFAULT_ENTRIES;
    struct lw_top top;
    if (!cli_integer(call, "N", 1, TOP_MAX_ENTRIES, &limit) ||
        !lw_top(call->op, COINS_LEDGER, (size_t)limit, &top))
        return false;
    struct lw_names players = {0};
    bool by_realm = false;
    for (size_t i = 0; i < top.count; i++) {
        LW_APPEND(call->arena, players.items, players.count, top.entries[i].player);
        by_realm |= top.entries[i].realm[0] != '\0';
    }
    const char **names = NULL;
    bool named = cli_has(call, "--no-names") || lw_player_names(call->op, players, &names);
    struct grid grid =
        GRID(call->arena, ">Place", ">Coins", "Name", "UUID", by_realm ? "Realm" : NULL);
    json_t *entries = json_array();
    cli_put(call, "entries", entries);
    for (size_t i = 0; i < top.count; i++) {
        const struct lw_top_entry *entry = &top.entries[i];
        const char *name = names != NULL ? names[i] : "";
        GRID_ROW(&grid, words_integer(call->arena, i + 1),
                 words_integer(call->arena, entry->amount), name, entry->player,
                 by_realm ? entry->realm : NULL);
        json_array_append_new(entries,
                              json_pack("{s:s, s:o, s:I, s:o}", "player", entry->player, "name",
                                        lw_json_string(name), "coins", (json_int_t)entry->amount,
                                        "realm", lw_json_string(entry->realm)));
    }
    if (top.count > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "Nobody has coins.\n");
    return named;
}

CLI_TOPIC(coins, "Coins and items",
          {
              .words = "coins give",
              .arguments = "N PLAYER...",
              .summary = "Add coins to players' balances",
              .help = "With an outside economy, the player gets that much money through the "
                      "mailbox instead. If one of several players is unknown or would be refused, "
                      "nobody gets any.",
              .examples = {"coins give 500 Notch", "coins give 500 Notch --request-id order-1042"},
              .reach = CLI_DELIVERS,
              .ledger = "coins",
              .run = give,
          },
          {
              .words = "coins take",
              .arguments = "N PLAYER",
              .summary = "Take coins from a player, all of them or none",
              .flags = {CLI_REALM_FLAG},
              .examples = {"coins take 200 Notch --reason fine"},
              .reach = CLI_CHANGES,
              .ledger = "coins",
              .run = take,
          },
          {
              .words = "coins set",
              .arguments = "N PLAYER",
              .summary = "Replace a player's balance",
              .flags = {CLI_REALM_FLAG},
              .examples = {"coins set 0 Notch"},
              .reach = CLI_CHANGES,
              .ledger = "coins",
              .run = set,
          },
          {
              .words = "coins show",
              .arguments = "PLAYER",
              .summary = "Show a player's balance",
              .flags = {CLI_REALM_FLAG},
              .examples = {"coins show Notch"},
              .reach = CLI_ASKS,
              .ledger = "coins",
              .run = show,
          },
          {
              .words = "coins top",
              .arguments = "[N]",
              .summary = "List the 10 players, or the N, with the most coins",
              .flags = {CLI_REALM_FLAG,
                        {"--no-names", NULL, "do not ask the mailbox for the players' names"}},
              .examples = {"coins top", "coins top 100 --json"},
              .reach = CLI_ASKS,
              .ledger = "coins",
              .run = show_top,
          });
