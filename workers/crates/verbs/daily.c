/* `daily`: a player's daily rewards and streaks. */
#include "operations/events/daily.h"

#include <inttypes.h>

#include "base/words.h"
#include "cli/ask.h"
#include "workers/crates/daily.h"

static const char *rewards_text(struct lw_arena *arena, char *const *rewards, size_t count)
{
    return count > 0 ? lw_text_join(arena, (const char *const *)rewards, count, ", ") : "nothing";
}

static void print_status(struct cli_call *call, const DailyStatus *status)
{
    struct lw_arena *arena = call->arena;
    cli_print(call, "%s: a streak of %s (best: %" PRIu32 "). %s %s: %s.\n", status->daily,
              words_count(arena, status->streak, "day"), status->best_streak,
              status->ready ? "Ready until" : "Next at",
              lw_zone_format(arena, NULL, status->next_day_at_ms),
              rewards_text(arena, status->next_rewards, status->n_next_rewards));
}

static bool show(struct cli_call *call)
{
    const DailyList *list = lw_daily_list(call->op, cli_text(call, "PLAYER"));
    if (list == NULL)
        return false;
    cli_put_message(call, list);
    for (size_t i = 0; i < list->n_dailies; i++)
        print_status(call, list->dailies[i]);
    if (list->n_dailies == 0)
        cli_print(call, "No daily reward is open. Each is a file in the config's daily/ folder.\n");
    return true;
}

static bool claim(struct cli_call *call)
{
    const char *player = cli_text(call, "PLAYER");
    struct lw_request request;
    bool claimed = lw_daily_claim(call->op, player, cli_text_or(call, "DAILY", ""), &request);
    const DailyStatus *status = request.result;
    cli_put_message(call, status);
    if (!cli_answered(call, claimed, &request))
        return false;
    cli_print(call, "%s %s claimed %s.\n", player, cli_have(call),
              rewards_text(call->arena, status->rewards, status->n_rewards));
    print_status(call, status);
    return true;
}

static bool set(struct cli_call *call)
{
    int64_t days = 0;
    struct lw_request request;
    if (!cli_integer(call, "DAYS", 0, DAILY_DAYS_MAX, &days) ||
        !cli_answered(call,
                      lw_daily_set_streak(call->op, cli_text(call, "PLAYER"),
                                          cli_text_or(call, "DAILY", ""), (uint32_t)days, &request),
                      &request))
        return false;
    cli_put_message(call, request.result);
    print_status(call, request.result);
    return true;
}

CLI_TOPIC(daily, "Events",
          {
              .words = "daily show",
              .arguments = "PLAYER",
              .summary = "Show a player's daily rewards and streaks",
              .flags = {{"--realm", "REALM", "only those that this realm has"}},
              .examples = {"daily show Notch"},
              .reach = CLI_ASKS,
              .run = show,
          },
          {
              .words = "daily claim",
              .arguments = "PLAYER [DAILY]",
              .summary = "Claim today's reward for a player",
              .help = "It counts as the player's own claim, and needs no permission. DAILY may be "
                      "left out if there is only one.",
              .examples = {"daily claim Notch", "daily claim Notch vip --realm skyblock"},
              .reach = CLI_DELIVERS,
              .run = claim,
          },
          {
              .words = "daily set",
              .arguments = "DAYS PLAYER [DAILY]",
              .summary = "Set a player's streak, such as after an outage",
              .help = "It pays nothing, and allows no second claim today.",
              .flags = {{"--reason", "TEXT", "why, for the audit log", .required = true}},
              .examples = {"daily set 12 Notch --reason outage"},
              .reach = CLI_CHANGES,
              .run = set,
          });
