/* `fairness`: the commitments and revealed keys that let anyone check a roll. */
#include "operations/events/fairness.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/dice_period.h"
#include "base/times.h"
#include "cli/ask.h"

enum {
    DAYS_BACK_MAX = 3660
};

static void print_period(struct cli_call *call, const DicePeriod *period, bool starts_day)
{
    if (starts_day)
        cli_print(call, "%s\n", period->day);
    cli_print(call, "  %-10s secret %s, commitment %s\n", period->worker, period->secret,
              period->commitment);
    if (period->revealed_parts == LW_DICE_PARTS)
        cli_print(call, "  %-10s key of the whole day %s\n", "", period->key);
    else if (period->revealed_parts > 0)
        cli_print(call, "  %-10s key up to part %-5" PRIu32 " %s\n", "", period->revealed_parts - 1,
                  period->key);
}

static bool show_periods(struct cli_call *call, const struct lw_fairness *fairness, bool whole)
{
    json_t *periods = json_array(), *delays = json_array();
    cli_put(call, "periods", periods);
    cli_put(call, "held_back", delays);
    for (size_t i = 0; i < fairness->count; i++) {
        const DicePeriod *period = fairness->periods[i];
        print_period(call, period,
                     i == 0 || !lw_text_equal(period->day, fairness->periods[i - 1]->day));
        json_array_append_new(periods,
                              lw_json_from_message(period, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES));
    }
    for (size_t i = 0; i < fairness->delays.count; i++) {
        cli_print(call, "%s\n", fairness->delays.items[i]);
        json_array_append_new(delays, lw_json_string(fairness->delays.items[i]));
    }
    return whole;
}

static bool show(struct cli_call *call)
{
    int64_t now_ms = lw_clock_wall_ms(), from_ms = 0;
    if (cli_has(call, "--from") && !times_parse(cli_text(call, "--from"), now_ms, false, &from_ms))
        return cli_usage_error(call, "--from takes a time such as " TIMES_FORMS ".");
    uint32_t first_day = lw_dice_period_at(from_ms) / LW_DICE_PARTS;
    uint32_t today = lw_dice_period_at(now_ms) / LW_DICE_PARTS;
    if (cli_has(call, "--from") && (first_day > today + 1 || first_day + DAYS_BACK_MAX < today))
        return cli_usage_error(call, "--from must be between ten years ago and tomorrow.");
    struct lw_fairness fairness;
    bool whole = lw_fairness_read(call->op, cli_list(call, "--worker"), first_day, &fairness);
    return show_periods(call, &fairness, whole);
}

static bool rotate(struct cli_call *call)
{
    struct lw_fairness fairness;
    bool whole = lw_fairness_rotate(call->op, cli_list(call, "--worker"), &fairness);
    return show_periods(call, &fairness, whole);
}

#define WORKER_FLAG                                             \
    {                                                           \
        "--worker", "NAME", "only this worker", .repeats = true \
    }

CLI_TOPIC(
    fairness, "Audit",
    {
        .words = "fairness show",
        .summary = "Print the dice's commitments, and the keys of periods that are over",
        .help = "Everything that it prints is meant to be public. Publish the JSON every day: "
                "it commits each worker to today's and tomorrow's keys, and reveals "
                "yesterday's. With that file, `lootworks verify --fairness` checks any roll "
                "without the secret.",
        .flags = {{"--from", "TIME", "start at this day (default: yesterday)"}, WORKER_FLAG},
        .examples = {"fairness show", "fairness show --from 30d --json"},
        .reach = CLI_ASKS,
        .run = show,
    },
    {
        .words = "fairness rotate",
        .summary = "End the running dice period now, and reveal its key",
        .help = "Periods end by themselves at midnight UTC. Use this to let players check an "
                "event's rolls at once. The day's commitment covers the next key too. It "
                "prints what `fairness show` prints.",
        .flags = {WORKER_FLAG},
        .examples = {"fairness rotate --json"},
        .reach = CLI_CHANGES,
        .run = rotate,
    });
