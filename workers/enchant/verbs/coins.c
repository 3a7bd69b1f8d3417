/* `coins`: a player's balance at the enchant worker. */
#include "cli/ask.h"
#include "cli/realms.h"
#include "cli/show/words.h"
#include "proto/enchant.h"

static const CoinBalance *put_answer(struct cli_call *call, const struct lw_request *request)
{
    cli_put(call, "player", json_string(request->subject));
    cli_put_message(call, request->result);
    return request->result;
}

/* NULL is reported. */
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
                  words_plain(call->arena, balance->currency_name));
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

static bool give(struct cli_call *call)
{
    GiveCoins *body = LW_NEW(call->arena, GiveCoins);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    struct lw_request request = {.worker = "enchant", .body = body};
    bool waits;
    if (!cli_integer(call, "N", 1, INT64_MAX, &body->amount) || !check_realm(call) ||
        !cli_grant(call, cli_text(call, "PLAYER"), &request, &waits))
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

CLI_TOPIC(coins, "Coins and items",
          {
              .words = "coins give",
              .arguments = "N PLAYER",
              .summary = "Add coins to a player's balance",
              .help = "With an outside economy, the player gets that much money through the "
                      "mailbox instead.",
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
          });
