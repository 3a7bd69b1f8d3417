/* `explain fragments`: what one block or mob pays, and why. */
#include <inttypes.h>

#include "base/words.h"
#include "cli/call.h"
#include "workers/fragments/offer.h"

static bool read_offer(struct cli_call *call, const struct fragments_config *config,
                       struct offer *offer)
{
    if (cli_has(call, "--block") == cli_has(call, "--entity"))
        return cli_usage_error(call, "Give one of --block and --entity.");
    int64_t stack = 1;
    if (!cli_integer(call, "--stack", 1, INT32_MAX, &stack))
        return false;
    struct lw_names permissions = cli_list(call, "--permission");
    char *world = LW_BORROW(cli_text_or(call, "--world", ""));
    if (cli_has(call, "--block")) {
        if (stack > 1)
            cli_note(call, "Only mobs stack, so --stack makes no difference to a block.");
        BlockBroken broken = {.material = LW_BORROW(cli_text(call, "--block")),
                              .world = world,
                              .permissions = (char **)permissions.items,
                              .n_permissions = permissions.count,
                              .placed_by_player = cli_has(call, "--placed")};
        *offer = offer_for_block(call->arena, config, &broken);
    } else {
        MobKilled killed = {.entity = LW_BORROW(cli_text(call, "--entity")),
                            .stack = (uint32_t)stack,
                            .world = world,
                            .permissions = (char **)permissions.items,
                            .n_permissions = permissions.count,
                            .sneaking = cli_has(call, "--sneaking")};
        *offer = offer_for_mob(call->arena, config, &killed);
    }
    return true;
}

/* A block that exists and is not listed pays nothing. One that does not exist is a slip. */
static bool check_name(struct cli_call *call, const struct offer *offer)
{
    if (offer->name.fit == LW_MC_KNOWN || offer->source != NULL)
        return true;
    const char *text = cli_text(call, offer->kind == SOURCE_BLOCK ? "--block" : "--entity");
    struct lw_suggestion near = lw_mc_nearest((enum lw_mc_kind)offer->kind,
                                              offer->name.name != NULL ? offer->name.name : text);
    return cli_fail(call, "No %s is called '%s'%s", source_words[offer->kind], text,
                    lw_suggest_ending(call->arena, &near));
}

static void print_offer(struct cli_call *call, const struct offer *offer, int64_t thousandths)
{
    static const char *const reasons[] = {
        [FRAGMENTS_OUTCOME_UNLISTED] = "fragments.yml does not list it",
        [FRAGMENTS_OUTCOME_WORLD_BLACKLISTED] = "that world is on the blacklist",
        [FRAGMENTS_OUTCOME_PLACED_BY_PLAYER] = "a player placed it",
    };
    struct lw_arena *arena = call->arena;
    if (offer->outcome != FRAGMENTS_OUTCOME_PAID) {
        cli_put(call, "reason", json_string(reasons[offer->outcome]));
        cli_print(call, "%s pays nothing: %s.\n", offer->name.name, reasons[offer->outcome]);
        return;
    }
    cli_print(call, "%s pays %s fragments, with a chance of %s.\n", offer->name.name,
              fragments_format(arena, thousandths),
              words_chance(arena, offer->source->chance_percent / 100));
    cli_print(call, "  %s at line %d of fragments.yml\n",
              words_number(arena, offer->source->amount), offer->source->line);
    if (offer->units_per_hit > 1)
        cli_print(call, "  times %" PRIu32 " for the stack\n", offer->units_per_hit);
    if (offer->bonus != NULL)
        cli_print(call, "  plus %s%% for the bonus %s\n",
                  words_number(arena, offer->bonus->percent), offer->bonus->name);
}

static bool explain(struct cli_call *call)
{
    struct offer offer = {0};
    if (!read_offer(call, cli_load(call, fragments_load), &offer) || !check_name(call, &offer))
        return false;
    bool pays = offer.outcome == FRAGMENTS_OUTCOME_PAID;
    int64_t thousandths = 0;
    if (pays && !offer_reward(&offer, 1, LW_BOOST_ONE, &thousandths))
        return cli_fail(call, "That is more than a balance can hold, so it would be refused.");
    cli_put(call, "name", lw_json_string(offer.name.name));
    cli_put(call, "chance", json_real(pays ? offer.source->chance_percent : 0));
    cli_put(call, "amount", json_real((double)thousandths / THOUSANDTHS_PER_FRAGMENT));
    cli_put(call, "thousandths", json_integer(thousandths));
    cli_put(call, "bonus_percent",
            json_real(pays && offer.bonus != NULL ? offer.bonus->percent : 0));
    print_offer(call, &offer, thousandths);
    return true;
}

CLI_TOPIC(explain_fragments, "Config",
          {
              .words = "explain fragments",
              .summary = "Show what one block or mob pays, and why",
              .flags = {{"--block", "M", "a block, by today's name or a legacy one"},
                        {"--entity", "E", "a mob"},
                        {"--permission", "P", "a permission that the player has", .repeats = true},
                        {"--stack", "N", "how many mobs are in the stack", .needs = "--entity"},
                        {"--sneaking", NULL, "the player sneaks", .needs = "--entity"},
                        {"--world", "NAME", "the world, for the blacklist"},
                        {"--placed", NULL, "a player placed the block", .needs = "--block"}},
              .examples = {"explain fragments --block STONE:0",
                           "explain fragments --entity PIG --permission yrankup.vip --stack 8 "
                           "--sneaking"},
              .reach = CLI_READS_CONFIG,
              .run = explain,
          });
