/* The `crate` verbs. */
#include <inttypes.h>

#include "base/times.h"
#include "base/words.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "game/colours.h"
#include "game/player.h"
#include "operations/crate_stock.h"
#include "operations/players/many.h"
#include "operations/workers.h"
#include "proto/crates.h"
#include "workers/crates/config.h"
#include "workers/crates/verbs/stock.h"

#define PERMISSION_FLAG                                                              \
    {                                                                                \
        "--permission", "NODE",                                                      \
            "treat the player as having this permission; by default they have none", \
            .repeats = true                                                          \
    }
#define TIME_FORMAT "%Y-%m-%d %H:%M:%S UTC"

/* Protobuf's mapping makes 64-bit numbers strings, and scripts expect numbers. */
static json_t *stats_json(const CrateStats *stats)
{
    json_t *json = lw_json_from_message(stats, LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES);
    const struct {
        const char *key;
        int64_t value;
    } numbers[] = {
        {"keys", stats->keys},
        {"openings", stats->openings},
        {"keys_used", stats->keys_used},
        {"last_open", stats->last_open},
        {"milestone", stats->milestone},
        {"ready_at_ms", stats->ready_at_ms},
        {"opens_at_ms", stats->opens_at_ms},
        {"closes_at_ms", stats->closes_at_ms},
        {"cost_coins", stats->cost_coins},
        {"cost_fragment_thousandths", stats->cost_fragment_thousandths},
    };
    for (size_t i = 0; i < LW_COUNT(numbers); i++)
        json_object_set_new(json, numbers[i].key, json_integer(numbers[i].value));
    return json;
}

/* At the top, and under "stats", where `crate open` has them. */
static void put_stats(struct cli_call *call, const CrateStats *stats)
{
    json_t *json = stats_json(stats);
    json_object_update(call->json, json);
    cli_put(call, "stats", json);
}

/* Sends the body about PLAYER, and returns the result's body. NULL if there is none to show. */
static const void *ask_about_player(struct cli_call *call, const void *body)
{
    struct lw_request request = {.body = body};
    if (!cli_ask_about_player(call, &request))
        return NULL;
    cli_put_message(call, request.result);
    return request.result;
}

/* The keys are in each player's partition by now, so an answer from there comes after them. */
static bool await_keys(struct cli_call *call, const GiveKeys *keys, const struct lw_map *targets)
{
    GetCrateStats *get = LW_NEW(call->arena, GetCrateStats);
    get->crate = keys->crate;
    return lw_ask_each(call->op, targets, get) != NULL;
}

static bool give_to_many(struct cli_call *call, GiveKeys *keys, const struct lw_map *targets)
{
    GiveKeysToMany *many = LW_NEW(call->arena, GiveKeysToMany);
    many->keys = keys;
    for (size_t i = 0; i < targets->count; i++)
        LW_APPEND(call->arena, many->players, many->n_players, LW_BORROW(targets->entries[i].key));
    struct lw_request request = {.subject = "cli", .body = many};
    size_t paid = 0;
    cli_put(call, "players", json_integer((json_int_t)targets->count));
    /* The worker passes the keys on unanswered, so a dry run first finds what the order has paid.
     */
    if (!lw_grant_check_each(call->op, targets, keys, &paid))
        return false;
    cli_put(call, "paid_before", json_integer((json_int_t)paid));
    if (!cli_ask(call, &request) || !await_keys(call, keys, targets))
        return false;
    cli_put(call, "repeated", json_boolean(request.header->repeated || paid == targets->count));
    cli_print(call, "Gave %s for '%s' to each of %s.\n",
              words_count(call->arena, (uint64_t)keys->amount, "key"), keys->crate,
              words_count(call->arena, targets->count, "player"));
    if (paid > 0)
        cli_print(call, "%zu of them had these keys from this order already, and got no more.\n",
                  paid);
    return true;
}

static void print_change(struct cli_call *call, const struct lw_request *request, const char *did,
                         int64_t amount, const char *player)
{
    const CrateStats *stats = request->result;
    put_stats(call, stats);
    cli_print(call, "%s %s for '%s'%s; %s %s %s.\n", did,
              words_count(call->arena, (uint64_t)amount, "key"), stats->crate,
              request->header->repeated ? " when this request first came" : "", player,
              request->header->repeated ? "then had" : cli_have(call),
              words_integer(call->arena, stats->keys));
}

static bool give(struct cli_call *call)
{
    GiveKeys *keys = LW_NEW(call->arena, GiveKeys);
    keys->crate = LW_BORROW(cli_text(call, "CRATE"));
    keys->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    if (!cli_integer(call, "N", 1, INT64_MAX, &keys->amount))
        return false;
    struct lw_names players = cli_list(call, "PLAYER");
    struct lw_map targets = {0};
    if (players.count > 1)
        return lw_players_find(call->op, cli_list(call, "PLAYER"), &targets) &&
               give_to_many(call, keys, &targets);

    struct lw_request request = {.body = keys};
    bool waits;
    if (!cli_grant(call, players.items[0], &request, &waits))
        return false;
    if (!waits)
        print_change(call, &request, cli_has(call, "--dry-run") ? "Would give" : "Gave",
                     keys->amount, players.items[0]);
    return true;
}

static const char *removed(const struct cli_call *call)
{
    return cli_has(call, "--dry-run") ? "Would remove" : "Removed";
}

static bool remove_from_many(struct cli_call *call, struct lw_request *requests,
                             const struct lw_map *targets, int64_t amount)
{
    json_t *refused = json_array();
    for (size_t i = 0; i < targets->count; i++) {
        const char *player = targets->entries[i].value;
        const Refusal *refusal = requests[i].header->refusal;
        if (refusal == NULL) {
            cli_print(call, "%s %s from %s.\n", removed(call),
                      words_count(call->arena, (uint64_t)amount, "key"), player);
            continue;
        }
        cli_note(call, "%s: %s", player, refusal->message);
        json_array_append_new(refused,
                              json_pack("{ss ss}", "player", player, "code", refusal->code));
    }
    size_t count = json_array_size(refused);
    cli_put(call, "refused", refused);
    return count == 0 || cli_fail(call, "Nothing was removed from %zu of the %zu players.", count,
                                  targets->count);
}

static bool remove_keys(struct cli_call *call)
{
    RemoveKeys *keys = LW_NEW(call->arena, RemoveKeys);
    keys->crate = LW_BORROW(cli_text(call, "CRATE"));
    keys->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    struct lw_map targets = {0};
    if (!cli_integer(call, "N", 1, INT64_MAX, &keys->amount) ||
        !lw_players_find(call->op, cli_list(call, "PLAYER"), &targets))
        return false;
    struct lw_request *requests = lw_ask_each(call->op, &targets, keys);
    if (requests == NULL)
        return false;
    if (targets.count != 1)
        return remove_from_many(call, requests, &targets, keys->amount);
    const Refusal *refusal = requests->header->refusal;
    if (!cli_answered(call, refusal == NULL || lw_fail_refused(call->op, refusal), requests))
        return false;
    print_change(call, requests, removed(call), keys->amount, targets.entries[0].value);
    return true;
}

static void print_prize(struct cli_call *call, const CratePrize *prize)
{
    cli_print(call, "Won %s",
              prize->name[0] != '\0' ? lw_without_colours(call->arena, prize->name) : prize->id);
    if (prize->rarity[0] != '\0')
        cli_print(call, " (%s)", lw_without_colours(call->arena, prize->rarity));
    cli_print(call, "%s.\n", prize->guaranteed ? ", guaranteed by pity" : "");
}

static CratePermissions *permissions_of(struct cli_call *call)
{
    struct lw_names held = cli_list(call, "--permission");
    CratePermissions *permissions = LW_NEW(call->arena, CratePermissions);
    permissions->held = (char **)held.items;
    permissions->n_held = held.count;
    permissions->lacks_all_others = true;
    return permissions;
}

static bool open_crate(struct cli_call *call)
{
    int64_t count = 1;
    if (!cli_integer(call, "--count", 1, UINT32_MAX, &count))
        return false;
    ReserveOpening *reserve = LW_NEW(call->arena, ReserveOpening);
    reserve->crate = LW_BORROW(cli_text(call, "CRATE"));
    reserve->count = (uint32_t)count;
    reserve->reveal_now = true;
    reserve->permissions = permissions_of(call);
    if (lw_player_name(call->arena, cli_text(call, "PLAYER")) != NULL)
        reserve->player_name = LW_BORROW(cli_text(call, "PLAYER"));
    const OpeningRevealed *revealed = ask_about_player(call, reserve);
    if (revealed == NULL)
        return false;
    put_stats(call, revealed->stats);
    cli_put(call, "opening_id", json_string(revealed->opening_id));
    for (size_t i = 0; i < revealed->n_prizes; i++)
        print_prize(call, revealed->prizes[i]);
    for (size_t i = 0; i < revealed->n_milestones; i++)
        cli_print(call, "Reached the milestone of %s.\n",
                  words_count(call->arena, (uint64_t)revealed->milestones[i], "opening"));
    cli_print(call, "%s left.\n", words_count(call->arena, (uint64_t)revealed->stats->keys, "key"));
    return true;
}

static const char *state_of(struct lw_arena *arena, const CrateStats *stats)
{
    if (stats->keys_reserved > 0)
        return lw_text_format(arena, "opening %" PRIu32, stats->keys_reserved);
    if (stats->max_open_at_once == 0)
        return "unavailable";
    if (stats->paused)
        return "paused";
    if (stats->closed && stats->opens_at_ms == 0)
        return "closed";
    if (stats->closed)
        return lw_text_format(arena, "opens at %s",
                              times_format(arena, TIME_FORMAT, stats->opens_at_ms));
    if (stats->ready_at_ms != 0)
        return lw_text_format(arena, "ready at %s",
                              times_format(arena, TIME_FORMAT, stats->ready_at_ms));
    const char *ready = stats->closes_at_ms == 0
                            ? "ready"
                            : lw_text_format(arena, "ready until %s",
                                             times_format(arena, TIME_FORMAT, stats->closes_at_ms));
    const char *cost = crate_cost_text(arena, stats->cost_coins, stats->cost_fragment_thousandths);
    return cost[0] != '\0' ? lw_text_format(arena, "%s, costs %s", ready, cost) : ready;
}

static void print_stats(struct cli_call *call, const CrateStats *const *rows, size_t count)
{
    struct lw_arena *arena = call->arena;
    struct grid grid = {.arena = arena};
    const char *numbers[] = {"Keys", "Openings", "Keys used", "Milestone", "Pity misses"};
    grid_column(&grid, "Crate", false);
    for (size_t i = 0; i < LW_COUNT(numbers); i++)
        grid_column(&grid, numbers[i], true);
    grid_column(&grid, "Last open", false);
    grid_column(&grid, "State", false);
    for (size_t i = 0; i < count; i++) {
        const CrateStats *stats = rows[i];
        const int64_t values[] = {stats->keys, stats->openings, stats->keys_used, stats->milestone,
                                  stats->pity_misses};
        grid_cell(&grid, stats->crate);
        for (size_t j = 0; j < LW_COUNT(values); j++)
            grid_cell(&grid, words_integer(arena, values[j]));
        grid_cell(&grid, stats->last_open != 0 ? times_format(arena, TIME_FORMAT, stats->last_open)
                                               : "never");
        grid_cell(&grid, state_of(arena, stats));
    }
    grid_print(call, &grid);
}

static bool show_stats(struct cli_call *call)
{
    GetCrateStats *get = LW_NEW(call->arena, GetCrateStats);
    get->crate = LW_BORROW(cli_text(call, "CRATE"));
    const CrateStats *stats = ask_about_player(call, get);
    if (stats == NULL)
        return false;
    put_stats(call, stats);
    print_stats(call, &stats, 1);
    return true;
}

static bool list_crates(struct cli_call *call)
{
    struct lw_request request = {.subject = LW_NOBODY, .body = LW_NEW(call->arena, ListCrates)};
    const char *player = cli_text(call, "PLAYER");
    if ((player != NULL && !lw_player_find(call->op, player, &request.subject)) ||
        !cli_ask(call, &request))
        return false;
    const CrateList *list = request.result;
    json_t *crates = json_array();
    for (size_t i = 0; i < list->n_crates; i++)
        json_array_append_new(crates, stats_json(list->crates[i]));
    cli_put(call, "crates", crates);
    if (player != NULL)
        print_stats(call, (const CrateStats *const *)list->crates, list->n_crates);
    for (size_t i = 0; player == NULL && i < list->n_crates; i++)
        cli_print(call, "%s (%s)\n", list->crates[i]->crate,
                  state_of(call->arena, list->crates[i]));
    return true;
}

/* What limits the reward for this player, or "". */
static const char *limits_of(struct lw_arena *arena, const CrateRewardOdds *reward)
{
    if (reward->bar == CRATE_REWARD_BAR_CLOSED && reward->opens_at_ms != 0)
        return lw_text_format(arena, "opens at %s",
                              times_format(arena, TIME_FORMAT, reward->opens_at_ms));
    if (reward->bar == CRATE_REWARD_BAR_CLOSED)
        return "closed";
    if (reward->bar == CRATE_REWARD_BAR_NO_PERMISSION)
        return "barred by permissions";
    if (reward->bar == CRATE_REWARD_BAR_WIN_LIMIT)
        return "won to its limit";
    if (reward->stock != NULL)
        return stock_words(arena, reward->stock);
    if (reward->bar == CRATE_REWARD_BAR_COOLDOWN)
        return "in its cooldown";
    return reward->closes_at_ms == 0
               ? ""
               : lw_text_format(arena, "until %s",
                                times_format(arena, TIME_FORMAT, reward->closes_at_ms));
}

static bool show_odds(struct cli_call *call)
{
    GetCrateOdds *get = LW_NEW(call->arena, GetCrateOdds);
    get->crate = LW_BORROW(cli_text(call, "CRATE"));
    get->permissions = permissions_of(call);
    const CrateOdds *odds = ask_about_player(call, get);
    if (odds == NULL)
        return false;
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "Reward", false);
    grid_column(&grid, "Rarity", false);
    grid_column(&grid, "Next draw", true);
    grid_column(&grid, "Long run", true);
    bool has_limits = false;
    for (size_t i = 0; i < odds->n_rewards; i++)
        has_limits |= limits_of(call->arena, odds->rewards[i])[0] != '\0';
    if (has_limits)
        grid_column(&grid, "Limits", false);
    for (size_t i = 0; i < odds->n_rewards; i++) {
        if (odds->rewards[i]->stock != NULL)
            json_object_set_new(json_array_get(json_object_get(call->json, "rewards"), i), "stock",
                                stock_json(odds->rewards[i]->stock));
        grid_cell(&grid, odds->rewards[i]->id);
        grid_cell(&grid, lw_without_colours(call->arena, odds->rewards[i]->rarity));
        grid_cell(&grid, words_chance(call->arena, odds->rewards[i]->chance));
        grid_cell(&grid, words_chance(call->arena, odds->rewards[i]->long_run_chance));
        if (has_limits)
            grid_cell(&grid, limits_of(call->arena, odds->rewards[i]));
    }
    grid_print(call, &grid);
    if (odds->guaranteed)
        cli_print(call, "Pity narrows the next draw.\n");
    return true;
}

static bool switch_crate(struct cli_call *call, bool paused)
{
    const char *crate = cli_text(call, "CRATE");
    if (!lw_crate_pause(call->op, crate, paused))
        return false;
    cli_put(call, "paused", json_boolean(paused));
    if (cli_has(call, "--dry-run"))
        cli_print(call, "Would %s '%s'.\n", paused ? "pause" : "resume", crate);
    else
        cli_print(call,
                  paused ? "Paused '%s'. Openings under way still settle.\n" : "Resumed '%s'.\n",
                  crate);
    return true;
}

static bool pause_crate(struct cli_call *call)
{
    return switch_crate(call, true);
}

static bool resume_crate(struct cli_call *call)
{
    return switch_crate(call, false);
}

CLI_TOPIC(
    crate, "Crates",
    {
        .words = "crate give",
        .arguments = "CRATE N PLAYER...",
        .summary = "Give keys to players, online or not",
        .help = "An order pays each player once for each crate: with the same --request-id, a "
                "repeat gives nothing more, by name or by UUID, alone or with others, at any age. "
                "Keys for one name that has not joined yet wait for its first join.",
        .flags = {CLI_REALM_FLAG},
        .examples = {"crate give vote 3 Notch", "crate give relic 1 Notch --request-id order-1842"},
        .reach = CLI_CHANGES,
        .ledger = "keys",
        .run = give,
    },
    {
        .words = "crate remove",
        .arguments = "CRATE N PLAYER...",
        .summary = "Take keys from each player who has that many",
        .flags = {CLI_REALM_FLAG},
        .examples = {"crate remove vote 1 Notch"},
        .reach = CLI_CHANGES,
        .ledger = "keys",
        .run = remove_keys,
    },
    {
        .words = "crate open",
        .arguments = "CRATE PLAYER",
        .summary = "Spend a player's key, and send the reward to the mailbox",
        .flags = {{"--count", "N", "how many keys to use at once"}, PERMISSION_FLAG},
        .examples = {"crate open vote Notch", "crate open vote Notch --count 10"},
        .reach = CLI_DELIVERS,
        .run = open_crate,
    },
    {
        .words = "crate stats",
        .arguments = "CRATE PLAYER",
        .summary = "Show a player's keys, openings and milestone for one crate",
        .flags = {CLI_REALM_FLAG},
        .examples = {"crate stats vote Notch"},
        .reach = CLI_ASKS,
        .ledger = "keys",
        .run = show_stats,
    },
    {
        .words = "crate list",
        .arguments = "[PLAYER]",
        .summary = "List the crates, with a player's standing in each",
        .flags = {CLI_REALM_FLAG},
        .examples = {"crate list", "crate list Notch"},
        .reach = CLI_ASKS,
        .ledger = "keys",
        .run = list_crates,
    },
    {
        .words = "crate odds",
        .arguments = "CRATE PLAYER",
        .summary = "Show the odds of a player's next draw, under pity, limits and stock",
        .flags = {CLI_REALM_FLAG, PERMISSION_FLAG},
        .examples = {"crate odds relic Notch"},
        .reach = CLI_ASKS,
        .ledger = "keys",
        .run = show_odds,
    },
    {
        .words = "crate pause",
        .arguments = "CRATE",
        .summary = "Refuse new openings of one crate, and settle those under way",
        .help = "Keys can still be given and removed. The pause lasts through restarts and "
                "reloads. If this is interrupted, run it again.",
        .examples = {"crate pause relic --reason wrong-weights"},
        .reach = CLI_CHANGES,
        .run = pause_crate,
    },
    {
        .words = "crate resume",
        .arguments = "CRATE",
        .summary = "Let a paused crate be opened again",
        .examples = {"crate resume relic"},
        .reach = CLI_CHANGES,
        .run = resume_crate,
    });
