/* `explain enchant`: the price and the odds at one weight. */
#include <inttypes.h>

#include "cli/show/sheet.h"
#include "workers/enchant/explain.h"

static bool explain(struct cli_call *call)
{
    int64_t number = 0;
    if (!cli_integer(call, "--weight", 0, INT64_MAX, &number))
        return false;
    if (number > ENCHANT_WEIGHT_MAX)
        return cli_fail(call,
                        "An item of weight %" PRId64 " cannot be enchanted: above %d, the price "
                        "passes 2,147,483,647.",
                        number, ENCHANT_WEIGHT_MAX);
    const struct enchant_config *config = cli_load(call, enchant_config_load);
    if (!config->odds_are_valid)
        return cli_fail(call, "Nothing can be enchanted until the chances in %s are valid.",
                        LW_SPECIAL_ITEMS_FILE);

    uint32_t weight = (uint32_t)number;
    bool has_ticket = cli_has(call, "--ticket");
    struct lw_sheet sheet = {.arena = call->arena};
    enchant_explain_weight(&sheet, config, weight, has_ticket);
    cli_show_sheet(call, &sheet);

    struct enchant_odds odds = enchant_odds(&config->chances, weight, has_ticket);
    cli_put(call, "weight", json_integer(weight));
    cli_put(call, "ticket", json_boolean(has_ticket));
    cli_put(call, "price", json_integer(enchant_price(weight)));
    for (enum enchant_fate fate = 0; fate < FATE_COUNT; fate++)
        cli_put(call, enchant_fate_names[fate], json_integer(enchant_percent(&odds, fate)));
    return true;
}

CLI_TOPIC(explain_enchant, "Config",
          {
              .words = "explain enchant",
              .summary = "Show the price and the odds of one enchanting attempt",
              .flags = {{"--weight", "W", "the sum of the item's enchantment levels",
                         .required = true},
                        {"--ticket", NULL, "with a lucky ticket"}},
              .examples = {"explain enchant --weight 10", "explain enchant --weight 16 --ticket"},
              .reach = CLI_READS_CONFIG,
              .run = explain,
          });
