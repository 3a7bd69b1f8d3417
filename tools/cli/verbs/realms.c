/* `realms`: which ledgers each realm keeps for itself, and changes to that. */
#include "base/decimal.h"
#include "base/words.h"
#include "cli/show/grid.h"
#include "game/workers.h"
#include "operations/realms/change.h"
#include "operations/realms/policy.h"

static void put_differences(struct cli_call *call, const struct lw_realm_policy *policy)
{
    struct lw_names differences = lw_realm_policy_differences(call->arena, policy);
    cli_put(call, "differences", cli_json_texts(differences));
    for (size_t i = 0; i < differences.count; i++)
        cli_print(call, "%s\n", differences.items[i]);
}

static void put_policy(struct cli_call *call, const struct lw_realm_policy *policy)
{
    json_t *separate = json_array(), *shared = json_array();
    for (size_t i = 0; i < policy->ledger_count; i++)
        json_array_append_new(policy->ledgers[i].separate ? separate : shared,
                              json_string(policy->ledgers[i].name));
    cli_put(call, "realms",
            cli_json_texts(
                (struct lw_names){(const char **)policy->realms.items, policy->realms.count}));
    cli_put(call, "separate", separate);
    cli_put(call, "shared", shared);
    put_differences(call, policy);
}

static bool show(struct cli_call *call)
{
    struct lw_realm_policy policy;
    bool is_whole = lw_realm_policy_read(call->op, &policy);
    if (policy.ledger_count == 0 && !is_whole)
        return false;
    if (policy.realms.count == 0)
        cli_print(call,
                  "The workers have no " LW_REALMS_FILE ", so all servers share everything.\n");
    else
        cli_print(call, "Realms: %s\n", lw_realms_join(call->arena, policy.realms));
    struct grid grid = GRID(call->arena, "", "");
    for (size_t i = 0; i < policy.ledger_count; i++)
        GRID_ROW(&grid, policy.ledgers[i].name, policy.ledgers[i].separate ? "separate" : "shared");
    grid_print(call, &grid);
    put_policy(call, &policy);
    return is_whole;
}

static void show_moves(struct cli_call *call, const struct lw_realms_changed *changed)
{
    struct grid grid = GRID(call->arena, "Ledger", "From", "To", ">Balances", ">Total");
    json_t *moves = json_array();
    cli_put(call, "moves", moves);
    for (size_t i = 0; i < changed->move_count; i++) {
        const struct lw_realm_move *move = &changed->moves[i];
        int64_t unit = lw_ledger_unit(move->ledger);
        grid_cell(&grid,
                  lw_text_format(call->arena, "%s%s", move->ledger, move->of_debts ? " owed" : ""));
        grid_cell(&grid, move->from[0] != '\0' ? move->from : "(shared)");
        grid_cell(&grid, move->to[0] != '\0' ? move->to : "(shared)");
        grid_cell(&grid, words_integer(call->arena, (int64_t)move->count));
        grid_cell(&grid, lw_decimal_format(call->arena, move->amount, unit, true));
        json_array_append_new(
            moves,
            json_pack("{s:o, s:b, s:o, s:o, s:I, s:s}", "ledger", lw_json_string(move->ledger),
                      "debts", move->of_debts, "from", lw_json_string(move->from), "to",
                      lw_json_string(move->to), "balances", (json_int_t)move->count, "amount",
                      lw_decimal_format(call->arena, move->amount, unit, false)));
    }
    cli_print(call, changed->move_count > 0 ? "These would move:\n" : "No balance would move.\n");
    if (changed->move_count > 0)
        grid_print(call, &grid);
}

static bool apply(struct cli_call *call, RealmChange *change)
{
    struct lw_realms_changed changed;
    if (!lw_realms_change(call->op, change, &changed))
        return false;
    bool moves_more = changed.boosters + changed.deliveries > 0;
    cli_put(call, "changed", json_boolean(!changed.in_force_before || moves_more));
    if (change->kind == REALM_CHANGE_KIND_RETIRE) {
        cli_put(call, "boosters", json_integer((json_int_t)changed.boosters));
        cli_put(call, "deliveries", json_integer((json_int_t)changed.deliveries));
    }
    if (moves_more)
        cli_print(call, "%s %s and %s to %s.\n", call->op->dry_run ? "Would move" : "Moved",
                  words_count(call->arena, changed.boosters, "booster"),
                  words_count(call->arena, changed.deliveries, "waiting payout"), change->into);
    if (changed.in_force_before)
        cli_print(call, moves_more ? "No balance moves.\n"
                                   : "That is in force already, so nothing moves.\n");
    else if (call->op->dry_run)
        show_moves(call, &changed);
    else
        cli_print(call, "Done. Moved the balances of %s.\n",
                  words_count(call->arena, changed.players, "player"));
    if (call->op->dry_run)
        return true;
    cli_put(call, "players", json_integer((json_int_t)changed.players));
    struct lw_realm_policy policy;
    if (lw_realm_policy_peek(call->op, changed.workers, &policy))
        put_differences(call, &policy);
    return true;
}

static RealmChange *change_of(struct cli_call *call, RealmChangeKind kind)
{
    RealmChange *change = LW_NEW(call->arena, RealmChange);
    change->kind = kind;
    if (kind == REALM_CHANGE_KIND_RETIRE)
        change->retired = LW_BORROW(cli_text(call, "REALM"));
    else
        change->ledger = LW_BORROW(cli_text(call, "LEDGER"));
    if (kind != REALM_CHANGE_KIND_MERGE)
        change->into = LW_BORROW(cli_text_or(call, "--into", ""));
    return change;
}

static bool split(struct cli_call *call)
{
    RealmChange *change = change_of(call, REALM_CHANGE_KIND_SPLIT);
    change->copy = cli_has(call, "--copy");
    if (!change->copy && change->into[0] == '\0')
        return cli_usage_error(call,
                               "Say where the existing balances go: --into REALM, or --copy.");
    return apply(call, change);
}

static bool merge(struct cli_call *call)
{
    return apply(call, change_of(call, REALM_CHANGE_KIND_MERGE));
}

static bool retire(struct cli_call *call)
{
    return apply(call, change_of(call, REALM_CHANGE_KIND_RETIRE));
}

CLI_TOPIC(
    realms, "Realms",
    {
        .words = "realms show",
        .summary = "List the realms, and which ledgers each keeps for itself",
        .help = "This is the policy that the workers have stored. Any difference from their "
                "realms.yml is listed, with the verb that ends it.",
        .examples = {"realms show"},
        .reach = CLI_ASKS,
        .run = show,
    },
    {
        .words = "realms split",
        .arguments = "LEDGER",
        .summary = "Give each realm its own balances of a shared ledger",
        .help = "A ledger is coins, fragments, keys, skills or openings. The existing balances "
                "and debts go to one realm, and the other realms start at 0. Skills and openings "
                "can be copied to every realm instead.\n\n"
                "The split holds at once. The verb then waits until every player's move is in "
                "the audit log. --dry-run lists what would move where.",
        .flags = {{"--into", "REALM", "the realm that takes the existing balances"},
                  {"--copy", NULL, "give every realm a copy", .excludes = "--into"},
                  CLI_REQUIRED_REASON_FLAG},
        .examples = {"realms split fragments --into survival --reason skyblock --dry-run",
                     "realms split skills --copy --reason skyblock"},
        .reach = CLI_CHANGES,
        .run = split,
    },
    {
        .words = "realms merge",
        .arguments = "LEDGER",
        .summary = "Make all realms share a separate ledger",
        .help = "Each player's amounts and debts are added up, and of skill levels the highest "
                "stays. --dry-run lists what would move where.",
        .flags = {CLI_REQUIRED_REASON_FLAG},
        .examples = {"realms merge keys --reason one-shop --dry-run"},
        .reach = CLI_CHANGES,
        .run = merge,
    },
    {
        .words = "realms retire",
        .arguments = "REALM",
        .summary = "End or rename a realm, and merge its balances into another",
        .help =
            "Take the realm out of realms.yml, and reload or push it first. Its boosters and the "
            "deliveries that wait for it move too.",
        .flags = {{"--into", "REALM", "the realm that takes its balances", .required = true},
                  CLI_REQUIRED_REASON_FLAG},
        .examples = {"realms retire prison --into survival --reason closed"},
        .reach = CLI_CHANGES,
        .run = retire,
    });
