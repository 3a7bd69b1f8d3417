/* `explain skill`: one skill's price and effect at each level. */
#include "base/words.h"
#include "cli/call.h"
#include "cli/show/sheet.h"
#include "workers/skills/explain.h"

static bool explain(struct cli_call *call)
{
    const struct skills_config *config = cli_load(call, skills_load);
    const char *name = cli_text(call, "NAME");
    const struct skill *skill = skill_named(call->arena, config, name);
    if (skill == NULL)
        return cli_fail(call, "%s", skill_unknown(call->arena, config, name));
    if (!skill->enabled)
        return cli_fail(call, "%s is disabled in skills.yml, or has an error there.", skill->name);

    struct lw_sheet sheet = {.arena = call->arena};
    skill_explain(&sheet, config, skill);
    cli_show_sheet(call, &sheet);
    json_t *prices = json_array();
    json_t *levels = json_array();
    int64_t total = 0;
    for (uint32_t level = 1; level <= skill->max_level; level++) {
        int64_t price = skill_price(skill, level - 1);
        total += price;
        json_array_append_new(prices, json_integer(price));
        json_array_append_new(levels, lw_json_from_message(skill_effect(call->arena, skill, level),
                                                           LW_JSON_DEFAULTS));
    }
    cli_put(call, "skill", json_string(skill->name));
    cli_put(call, "prices", prices);
    cli_put(call, "total_price", json_integer(total));
    cli_put(call, "levels", levels);
    cli_print(call, "\nAll its levels cost %s XP points.\n", words_integer(call->arena, total));
    return true;
}

CLI_TOPIC(explain_skill, "Config",
          {
              .words = "explain skill",
              .arguments = "NAME",
              .summary = "Show a skill's price and effect at each level",
              .examples = {"explain skill BrutalStrength", "explain skill netfish --json"},
              .reach = CLI_READS_CONFIG,
              .run = explain,
          });
