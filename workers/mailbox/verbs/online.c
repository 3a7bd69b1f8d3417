/* `online`: who is online, and gifts to all of them. */
#include "operations/events/online.h"

#include "base/decimal.h"
#include "base/words.h"
#include "base/zone.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "elitemobs/catalog.h"
#include "game/goods.h"
#include "game/workers.h"

static bool give(struct cli_call *call, const void *grant)
{
    struct lw_request request;
    size_t players;
    if (!cli_answered(call, lw_online_give(call->op, grant, &request, &players), &request))
        return false;
    cli_put(call, "players", json_integer((json_int_t)players));
    cli_print(call, "%s to %s.\n",
              request.header->repeated ? "It went"
              : call->op->dry_run      ? "It would go"
                                       : "Gave it",
              words_count(call->arena, players, "player"));
    return true;
}

static bool give_keys(struct cli_call *call)
{
    GiveKeys *grant = LW_NEW(call->arena, GiveKeys);
    grant->crate = LW_BORROW(cli_text(call, "CRATE"));
    grant->reason = lw_call_reason(call->op);
    return cli_integer(call, "N", 1, INT64_MAX, &grant->amount) && give(call, grant);
}

static bool give_coins(struct cli_call *call)
{
    GiveCoins *grant = LW_NEW(call->arena, GiveCoins);
    grant->reason = lw_call_reason(call->op);
    return cli_integer(call, "N", 1, INT64_MAX, &grant->amount) && give(call, grant);
}

static bool give_fragments(struct cli_call *call)
{
    GiveFragments *grant = LW_NEW(call->arena, GiveFragments);
    grant->reason = lw_call_reason(call->op);
    if (lw_decimal_parse(cli_text(call, "AMOUNT"), lw_ledger_unit("fragments"), &grant->thousandths,
                         NULL) != LW_DECIMAL_OK ||
        grant->thousandths == 0)
        return cli_usage_error(call, "AMOUNT is at least 0.001, with at most three decimals.");
    return give(call, grant);
}

static bool give_item(struct cli_call *call)
{
    int64_t amount = 1, level = 1;
    if (!cli_integer(call, "N", 1, LW_ITEM_MAX_AMOUNT, &amount) ||
        !cli_integer(call, "--level", 0, LW_CUSTOM_ITEM_LEVEL_MAX, &level))
        return false;
    GiveCustomItem *grant = LW_NEW(call->arena, GiveCustomItem);
    grant->custom_item_id = LW_BORROW(cli_text(call, "ITEM"));
    grant->amount = (uint32_t)amount;
    grant->level = (uint32_t)level;
    return give(call, grant);
}

static bool list(struct cli_call *call)
{
    static const char *const headings[] = {"Player", "Server", "Realm", "Since"};
    struct lw_online online;
    if (!lw_online_list(call->op, &online))
        return false;
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *players = json_array();
    cli_put(call, "players", players);
    for (size_t i = 0; i < online.count; i++) {
        const OnlinePlayer *player = online.players[i];
        json_array_append_new(players,
                              lw_json_from_message(player, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES));
        grid_cell(&grid, player->player);
        grid_cell(&grid, player->server_id);
        grid_cell(&grid, player->realm);
        grid_cell(&grid, lw_zone_format(call->arena, NULL, player->since_ms));
    }
    if (online.count > 0)
        grid_print(call, &grid);
    cli_print(call, "%s online.\n", words_count(call->arena, online.count, "player"));
    return true;
}

static bool release(struct cli_call *call)
{
    struct lw_request request;
    const char *server = cli_text(call, "SERVER");
    if (!cli_answered(call, lw_online_release(call->op, server, &request), &request))
        return false;
    cli_print(call, "The players of %s now count as offline.\n", server);
    return true;
}

#define GIFT_HELP                                                                                  \
    "Each player who is online now gets it once, in the realm that they are in. A repeat with "    \
    "the same --request-id gives nothing, and `lootworks revoke` with that id takes it back from " \
    "all of them."
#define REALM_FLAG                                           \
    {                                                        \
        "--realm", "REALM", "only the players in this realm" \
    }

CLI_TOPIC(
    online, "Events",
    {
        .words = "online give keys",
        .arguments = "CRATE N",
        .summary = "Give keys to everyone who is online",
        .help = GIFT_HELP,
        .flags = {REALM_FLAG},
        .examples = {"online give keys vote 1 --request-id vote-party-12"},
        .reach = CLI_CHANGES,
        .run = give_keys,
    },
    {
        .words = "online give coins",
        .arguments = "N",
        .summary = "Give coins to everyone who is online",
        .help = GIFT_HELP,
        .flags = {REALM_FLAG},
        .examples = {"online give coins 500 --realm skyblock"},
        .reach = CLI_CHANGES,
        .run = give_coins,
    },
    {
        .words = "online give fragments",
        .arguments = "AMOUNT",
        .summary = "Give fragments to everyone who is online",
        .help = GIFT_HELP,
        .flags = {REALM_FLAG},
        .examples = {"online give fragments 2.5"},
        .reach = CLI_CHANGES,
        .run = give_fragments,
    },
    {
        .words = "online give item",
        .arguments = "ITEM N",
        .summary = "Give an item from EliteMobs/customitems to everyone who is online",
        .help = GIFT_HELP,
        .flags = {REALM_FLAG, {"--level", "N", "the level of an item that scales; 1 by default"}},
        .examples = {"online give item elite_lucky_ticket 1"},
        .reach = CLI_CHANGES,
        .run = give_item,
    },
    {
        .words = "online list",
        .summary = "List the players who are online",
        .flags = {REALM_FLAG},
        .examples = {"online list --realm skyblock"},
        .reach = CLI_ASKS,
        .run = list,
    },
    {
        .words = "online release",
        .arguments = "SERVER",
        .summary = "Count the players of a crashed server as offline",
        .help = "A server does this itself when it starts again. If it is in fact running, it "
                "claims its players again within seconds.",
        .examples = {"online release skyblock-3"},
        .reach = CLI_CHANGES,
        .run = release,
    });
