/* The verbs for rewards that are limited for the whole network. */
#include "workers/crates/verbs/stock.h"

#include "base/words.h"
#include "base/zone.h"
#include "cli/show/grid.h"
#include "operations/crate_stock.h"

json_t *stock_json(const RewardStock *stock)
{
    return json_pack("{ss ss ss sI sI sI so sI}", "crate", stock->crate, "reward", stock->reward,
                     "name", stock->name, "limit", (json_int_t)stock->limit, "added",
                     (json_int_t)stock->added, "won", (json_int_t)stock->won, "left",
                     stock->limit > 0 ? json_integer(stock->left) : json_null(), "ready_at_ms",
                     (json_int_t)stock->ready_at_ms);
}

const char *stock_words(struct lw_arena *arena, const RewardStock *stock)
{
    if (stock->limit > 0 && stock->left == 0)
        return "sold out";
    const char *left =
        stock->limit == 0
            ? "no limit"
            : lw_text_format(arena, "%s of %s left", words_integer(arena, stock->left),
                             words_integer(arena, stock->left + stock->won));
    return stock->ready_at_ms == 0
               ? left
               : lw_text_format(arena, "%s, next at %s", left,
                                lw_zone_format(arena, NULL, stock->ready_at_ms));
}

static bool show_stock(struct cli_call *call)
{
    const CrateStock *all = lw_crate_stock(call->op, cli_text(call, "CRATE"));
    if (all == NULL)
        return false;
    json_t *rewards = json_array();
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "Crate", false);
    grid_column(&grid, "Reward", false);
    grid_column(&grid, "Won", true);
    grid_column(&grid, "Stock", false);
    for (size_t i = 0; i < all->n_rewards; i++) {
        const RewardStock *stock = all->rewards[i];
        json_array_append_new(rewards, stock_json(stock));
        grid_cell(&grid, stock->crate);
        grid_cell(&grid, stock->reward);
        grid_cell(&grid, words_integer(call->arena, stock->won));
        grid_cell(&grid, stock_words(call->arena, stock));
    }
    cli_put(call, "rewards", rewards);
    if (all->n_rewards > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "No reward has a globalWinLimit or a globalCooldownSeconds.\n");
    return true;
}

static bool restock(struct cli_call *call)
{
    struct lw_restock request = {cli_text(call, "CRATE"), cli_text(call, "REWARD"), 0};
    if (!cli_integer(call, "N", 1, INT32_MAX, &request.amount))
        return false;
    if (cli_has(call, "--take"))
        request.amount = -request.amount;
    struct lw_restocked result;
    if (!lw_crate_restock(call->op, request, &result))
        return false;
    json_object_update_new(call->json, stock_json(result.stock));
    cli_put(call, "repeated", json_boolean(result.repeated));
    cli_print(call, "'%s' in '%s'%s: %s.\n", result.stock->reward, result.stock->crate,
              result.repeated ? ", when this request first came" : "",
              stock_words(call->arena, result.stock));
    return true;
}

CLI_TOPIC(
    stock, "Crates",
    {
        .words = "crate stock",
        .arguments = "[CRATE]",
        .summary = "Show what is left of the rewards that are limited for the whole network",
        .examples = {"crate stock", "crate stock relic"},
        .reach = CLI_ASKS,
        .run = show_stock,
    },
    {
        .words = "crate restock",
        .arguments = "CRATE REWARD N",
        .summary = "Add to the stock of a reward that has a globalWinLimit",
        .help = "The change is stored in the cluster, and lasts through reloads and seasons. With "
                "the same --request-id, a repeat changes nothing.",
        .flags = {{"--take", NULL, "take N from what is left instead"}},
        .examples = {"crate restock relic crown 3 --reason second-wave",
                     "crate restock relic crown 2 --take"},
        .reach = CLI_CHANGES,
        .run = restock,
    });
