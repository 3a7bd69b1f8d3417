/* `explain crate`. */
#include "cli/show/sheet.h"
#include "workers/crates/explain.h"
#include "workers/crates/odds.h"

static void put_rewards(struct cli_call *call, const struct crate *crate)
{
    struct crate_luck luck = crate_luck_of(call->arena, crate, NULL, 0);
    const double *chances = crate_next_odds(call->arena, crate, &luck).chances;
    const double *long_run = crate_long_run_chances(call->arena, crate, &luck);
    json_t *rewards = json_array();
    for (size_t i = 0; i < crate->reward_count; i++)
        json_array_append_new(rewards, json_pack("{ss ss sf sf sb}", "id", crate->rewards[i].id,
                                                 "rarity", crate->rewards[i].draw->prize->rarity,
                                                 "chance", chances[i], "long_run_chance",
                                                 long_run[i], "rare", crate->rewards[i].rare));
    cli_put(call, "crate", json_string(crate->id));
    cli_put(call, "keep_rarity_odds", json_boolean(crate->keeps_rarity_odds));
    cli_put(call, "rewards", rewards);
}

static bool explain_crate(struct cli_call *call)
{
    const struct crates_config *config = cli_load(call, crates_load);
    const char *id = cli_text(call, "ID");
    const struct crate *crate = crates_find(call->arena, config, id);
    if (crate == NULL)
        return cli_fail(call, "No crate is called '%s'%s", id,
                        lw_suggest_key(call->arena, id, &config->crates));
    if (crate->state == CRATE_BROKEN)
        return cli_fail(call, "%s has errors, which 'lootworks check' lists.", crate->file);
    struct lw_sheet sheet = {.arena = call->arena};
    crate_explain(&sheet, crate);
    cli_show_sheet(call, &sheet);
    put_rewards(call, crate);
    return true;
}

CLI_TOPIC(explain_crate, "Config",
          {
              .words = "explain crate",
              .arguments = "ID",
              .summary = "Show a crate's rewards and their chances",
              .help = "The chances are a new player's. 'crate odds' shows one player's own.",
              .examples = {"explain crate relic"},
              .reach = CLI_READS_CONFIG,
              .run = explain_crate,
          });
