/* `booster`: start, end and list boosters. */
#include "base/date.h"
#include "base/duration.h"
#include "base/times.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "operations/events/boosters.h"

static const char *text_of(struct lw_arena *arena, const Booster *booster)
{
    return lw_booster_text(arena, booster->target, booster->multiplier, booster->crate,
                           booster->realm);
}

/* Times are numbers here, and not the strings that Protobuf's JSON makes of them. */
static json_t *json_of(struct lw_arena *arena, const Booster *booster, int64_t now_ms)
{
    return json_pack(
        "{s:o, s:s, s:f, s:o, s:o, s:o, s:o, s:s, s:s, s:I, s:I, s:b}", "id",
        lw_json_string(booster->id), "target", lw_boost_target_names[booster->target], "multiplier",
        booster->multiplier, "realm", lw_json_string(booster->realm), "crate",
        lw_json_string(booster->crate), "player", lw_json_string(booster->player), "name",
        lw_json_string(booster->name), "starts_at", times_iso(arena, booster->starts_at_ms),
        "ends_at", times_iso(arena, booster->ends_at_ms), "starts_at_ms",
        (json_int_t)booster->starts_at_ms, "ends_at_ms", (json_int_t)booster->ends_at_ms, "running",
        booster->starts_at_ms <= now_ms && now_ms < booster->ends_at_ms);
}

static bool read_target(struct cli_call *call, BoostTarget *target)
{
    const char *text = cli_text(call, "fragments|coins|scrap|rare");
    for (size_t i = 1; i < LW_BOOST_TARGETS_END; i++)
        if (lw_text_equal_any_case(text, lw_boost_target_names[i]))
            *target = (BoostTarget)i;
    return *target != BOOST_TARGET_UNSPECIFIED ||
           cli_usage_error(call, "A booster multiplies fragments, coins, scrap or rare, not '%s'.",
                           text);
}

static bool read_time(struct cli_call *call, const char *flag, const struct lw_zone *zone,
                      bool is_end, int64_t *at_ms)
{
    struct lw_date date;
    if (!cli_has(call, flag))
        return true;
    const char *fault = lw_date_parse(call->arena, cli_text(call, flag), zone, &date);
    if (fault != NULL)
        return cli_usage_error(call, "%s: %s", flag, fault);
    *at_ms = is_end ? date.end_ms : date.utc_ms;
    return *at_ms > 0 || cli_usage_error(call, "%s must be after 1970.", flag);
}

static bool read_times(struct cli_call *call, StartBooster *start, const struct lw_zone **zone)
{
    const char *fault = lw_zone_find(call->arena, cli_text_or(call, "--time-zone", "UTC"), zone);
    if (fault != NULL)
        return cli_usage_error(call, "--time-zone: %s", fault);
    if (!cli_has(call, "--for") && !cli_has(call, "--until"))
        return cli_usage_error(call, "Say when the booster ends, with --for or --until.");
    if (cli_has(call, "--for") &&
        (!lw_duration_parse(cli_text(call, "--for"), &start->duration_ms) ||
         start->duration_ms == 0))
        return cli_usage_error(call, "--for takes a duration: " LW_DURATION_FORMS ".");
    return read_time(call, "--from", *zone, false, &start->starts_at_ms) &&
           read_time(call, "--until", *zone, true, &start->ends_at_ms);
}

static bool start(struct cli_call *call)
{
    struct lw_arena *arena = call->arena;
    StartBooster *body = LW_NEW(arena, StartBooster);
    body->realm = LW_BORROW(cli_text_or(call, "--realm", ""));
    body->crate = LW_BORROW(cli_text_or(call, "--crate", ""));
    body->name = LW_BORROW(cli_text_or(call, "--name", ""));
    const char *fault = lw_booster_read_multiplier(cli_text(call, "MULTIPLIER"), &body->multiplier);
    if (fault != NULL)
        return cli_usage_error(call, "%s", fault);
    const struct lw_zone *zone = NULL;
    if (!read_target(call, &body->target) || !read_times(call, body, &zone))
        return false;

    const char *player = cli_text(call, "--player");
    struct lw_request request;
    bool started = lw_booster_start(call->op, player, body, &request);
    cli_put(call, "waiting", json_boolean(request.waiting));
    if (!cli_answered(call, started, &request))
        return false;
    if (request.waiting) {
        cli_print(call, "No player had joined as '%s'. The booster starts when one does.\n",
                  player);
        return true;
    }
    const Booster *booster = ((const BoosterList *)request.result)->changed;
    cli_put(call, "booster", json_of(arena, booster, request.header->decided_at_ms));
    cli_print(call, "%s for %s, from %s until %s.\n", text_of(arena, booster),
              player != NULL ? player : "everyone",
              lw_zone_format(arena, zone, booster->starts_at_ms),
              lw_zone_format(arena, zone, booster->ends_at_ms));
    if (booster->queued)
        cli_print(call, "It waits until an equal booster has ended.\n");
    if (!call->op->dry_run)
        cli_print(call, "Booster id: %s\n", booster->id);
    return true;
}

static bool end(struct cli_call *call)
{
    const Booster *ended;
    if (!lw_booster_end(call->op, cli_text(call, "ID"), &ended))
        return false;
    cli_put(call, "ended", json_boolean(ended != NULL));
    if (ended == NULL) {
        cli_print(call, "No booster with this id is running or waiting, so nothing changed.\n");
        return true;
    }
    cli_put(call, "booster", json_of(call->arena, ended, INT64_MAX));
    cli_print(call, "%s %s.\n", call->op->dry_run ? "Would end" : "Ended",
              text_of(call->arena, ended));
    return true;
}

static void list_booster(struct grid *grid, const Booster *booster, int64_t now_ms)
{
    struct lw_arena *arena = grid->arena;
    bool waits = booster->starts_at_ms > now_ms;
    grid_cell(grid, text_of(arena, booster));
    grid_cell(grid, booster->player[0] != '\0' ? "the player" : "everyone");
    grid_cell(grid, waits ? lw_zone_format(arena, NULL, booster->starts_at_ms) : "running");
    grid_cell(grid, lw_duration_text(arena, booster->ends_at_ms -
                                                (waits ? booster->starts_at_ms : now_ms)));
    grid_cell(grid, booster->id);
    grid_cell(grid, booster->name);
}

static bool list(struct cli_call *call)
{
    static const char *const headings[] = {"Booster", "For", "Starts", "Time left", "Id", "Name"};
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    struct lw_boosters boosters;
    bool whole = lw_boosters_list(call->op, cli_text(call, "--player"), &boosters);
    json_t *json = json_array();
    cli_put(call, "boosters", json);
    for (size_t i = 0; i < boosters.count; i++) {
        list_booster(&grid, boosters.items[i], boosters.now_ms);
        json_array_append_new(json, json_of(call->arena, boosters.items[i], boosters.now_ms));
    }
    if (boosters.count > 0)
        grid_print(call, &grid);
    else if (whole)
        cli_print(call, "No booster is running or waiting.\n");
    return whole;
}

CLI_TOPIC(
    booster, "Events",
    {
        .words = "booster start",
        .arguments = "fragments|coins|scrap|rare MULTIPLIER",
        .summary = "Multiply what players earn, for a while",
        .help = "It is for the whole network unless you give --realm or --player, and it ends "
                "by itself. `rare` multiplies the weights of crates' rare rewards. Grants, "
                "transfers and refunds are never multiplied.\n\n"
                "Different boosters multiply with each other, up to 100. Equal ones do not: "
                "with --for alone, a booster waits until an equal one has ended. With a "
                "shop's --request-id it starts once, and `lootworks revoke` ends it.",
        .flags = {{"--for", "DURATION", "how long it lasts: " LW_DURATION_FORMS},
                  {"--from", "TIME", "when it starts (default: now)"},
                  {"--until", "TIME", "when it ends; a date alone includes that day",
                   .excludes = "--for"},
                  {"--time-zone", "ZONE", "of times that name none (default: UTC)"},
                  {"--realm", "REALM", "only in this realm"},
                  {"--player", "PLAYER", "only for this player"},
                  {"--crate", "CRATE", "with `rare`: only this crate"},
                  {"--name", "TEXT", "what players see it as"}},
        .examples = {"booster start fragments 2 --for 48h --realm skyblock",
                     "booster start coins 1.5 --from 2027-03-05T18:00 --until 2027-03-07 "
                     "--time-zone Europe/Berlin",
                     "booster start rare 3 --crate vote --for 1h --player Notch "
                     "--request-id order-1842"},
        .reach = CLI_CHANGES,
        .run = start,
    },
    {
        .words = "booster end",
        .arguments = "ID",
        .summary = "End a booster early, or cancel one that has not begun",
        .help = "Players keep what they have earned. `lootworks booster list` shows the ids.",
        .flags = {{"--reason", "TEXT", "why, for the audit log", .required = true}},
        .examples = {"booster end fragments:network:1:1 --reason mistake"},
        .reach = CLI_CHANGES,
        .run = end,
    },
    {
        .words = "booster list",
        .summary = "List the boosters that are running or waiting",
        .flags = {{"--player", "PLAYER", "add this player's own"},
                  {"--realm", "REALM", "leave out those of other realms"}},
        .examples = {"booster list", "booster list --player Notch --json"},
        .reach = CLI_ASKS,
        .run = list,
    });
