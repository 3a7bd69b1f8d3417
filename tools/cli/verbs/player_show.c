/* `player show`: what every worker holds about one player. */
#include "audit/event.h"
#include "base/checked.h"
#include "base/words.h"
#include "cli/show/debts.h"
#include "cli/show/grid.h"
#include "cli/show/skills.h"
#include "game/contracts.h"
#include "operations/players/overview.h"
#include "proto/crates.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "proto/mailbox.h"

enum {
    LINES_MAX = 10 /* Of deliveries, and of cases. The JSON has them all. */
};

enum part {
    PART_COINS,
    PART_CHALLENGE,
    PART_FRAGMENTS,
    PART_CRATES,
    PART_SKILLS,
    PART_COUNT,
};

static void put(struct cli_call *call, const char *key, const void *message)
{
    cli_put(call, key, lw_json_from_message(message, LW_JSON_DEFAULTS));
}

static void show_coins(struct cli_call *call, const CoinBalance *coins)
{
    if (coins == NULL)
        return;
    cli_put(call, "coins", json_integer(coins->coins));
    cli_print(call, "Coins: %s%s\n", words_integer(call->arena, coins->coins),
              coins->outside_economy ? " (an outside economy is in use)" : "");
}

static void show_challenge(struct cli_call *call, const struct lw_request *request)
{
    const ChallengeStatus *open = request->result;
    if (open == NULL)
        return;
    if (open->item == NULL) {
        cli_put(call, "challenge", json_null());
        return;
    }
    put(call, "challenge", open);
    int64_t left_ms = LW_MAX(open->expires_at_ms - request->header->decided_at_ms, 0);
    cli_print(call, "Enchant challenge: %s on %s holds a %s; unless renewed, it aborts in %s s\n",
              open->challenge_id, open->server_id, open->item->material,
              words_integer(call->arena, (left_ms + 999) / 1000));
}

static void show_fragments(struct cli_call *call, const FragmentsBalance *balance)
{
    if (balance == NULL)
        return;
    cli_put(call, "fragments",
            json_pack("{sI ss}", "thousandths", (json_int_t)balance->thousandths, "text",
                      balance->text));
    cli_print(call, "Fragments: %s\n", balance->text);
}

static void show_crates(struct cli_call *call, const CrateList *list)
{
    struct lw_arena *arena = call->arena;
    if (list == NULL)
        return;
    cli_put_message(call, list);
    struct grid grid = {.arena = arena};
    grid_column(&grid, "Crate", false);
    grid_column(&grid, "Keys", true);
    grid_column(&grid, "Reserved", true);
    grid_column(&grid, "Openings", true);
    for (size_t i = 0; i < list->n_crates; i++) {
        const CrateStats *stats = list->crates[i];
        if (stats->keys == 0 && stats->openings == 0)
            continue;
        grid_cell(&grid, stats->crate);
        grid_cell(&grid, words_integer(arena, stats->keys));
        grid_cell(&grid, words_integer(arena, stats->keys_reserved));
        grid_cell(&grid, words_integer(arena, stats->openings));
    }
    cli_print(call, "Crates:%s\n", grid.cell_count == 0 ? " no keys and no openings" : "");
    if (grid.cell_count > 0)
        grid_print(call, &grid);
}

static void show_skills(struct cli_call *call, const struct lw_request *request)
{
    if (request->result == NULL)
        return;
    put(call, "skills", request->result);
    cli_show_skills(call, request->result, request->header->decided_at_ms, false);
}

static void print_deliveries(struct cli_call *call, const MailboxPage *mailbox)
{
    cli_print(call, "Deliveries owed: %s%zu\n", *mailbox->next != '\0' ? "more than " : "",
              mailbox->n_deliveries);
    for (size_t i = 0; i < mailbox->n_deliveries && i < LINES_MAX; i++) {
        const Delivery *delivery = mailbox->deliveries[i];
        const char *state = "pending";
        if (delivery->state == DELIVERY_STATE_HELD)
            state = lw_text_format(call->arena, "held by %s", delivery->server_id);
        else if (delivery->state == DELIVERY_STATE_IN_DOUBT)
            state = "in doubt";
        cli_print(call, "  %s  %s, from %s\n", delivery->delivery_id, state, delivery->reason);
    }
    if (mailbox->n_deliveries > LINES_MAX || *mailbox->next != '\0')
        cli_print(call, "  'lootworks mailbox list' shows the rest.\n");
}

static void show_cases(struct cli_call *call, const CasePage *all)
{
    json_t *cases = json_array();
    cli_print(call, "Open cases: %zu\n", all->n_cases);
    for (size_t i = 0; i < all->n_cases; i++) {
        const Case *open = all->cases[i];
        json_array_append_new(cases, lw_json_from_message(open, LW_JSON_DEFAULTS));
        if (i < LINES_MAX)
            cli_print(call, "  %s  %s\n", open->case_id,
                      open->cause != NULL ? open->cause->message : "");
    }
    if (all->n_cases > LINES_MAX)
        cli_print(call, "  and %zu more\n", all->n_cases - LINES_MAX);
    cli_put(call, "cases", cases);
}

static void print_heading(struct cli_call *call, const char *player, const MailboxPage *mailbox)
{
    if (mailbox == NULL || mailbox->name[0] == '\0')
        cli_print(call, "%s\n", player);
    else
        cli_print(call, "%s (%s)\n", mailbox->name, player);
    if (mailbox == NULL)
        return;
    if (mailbox->server_id[0] == '\0')
        cli_print(call, "Server: none\n");
    else
        cli_print(call, "Server: %s%s%s\n", mailbox->server_id,
                  mailbox->realm[0] != '\0' ? ", in the realm " : "", mailbox->realm);
}

static void show_parts(struct cli_call *call, const struct lw_request *parts)
{
    show_coins(call, parts[PART_COINS].result);
    show_challenge(call, &parts[PART_CHALLENGE]);
    show_fragments(call, parts[PART_FRAGMENTS].result);
    show_crates(call, parts[PART_CRATES].result);
    show_skills(call, &parts[PART_SKILLS]);
}

static bool has_own_part(const char *ledger)
{
    return lw_text_equal(ledger, "coins") || lw_text_equal(ledger, "fragments") ||
           lw_text_equal(ledger, "keys");
}

/* The JSON lists every currency in the worker's table. The text adds those not printed above. */
static void show_currencies(struct cli_call *call, const struct lw_request *request, json_t *all)
{
    const struct lw_worker *worker = lw_session_worker(call->op->session, request->worker);
    const BalanceList *list = request->result;
    const char *realm = call->op->realm;
    for (size_t i = 0; list != NULL && i < list->n_balances; i++) {
        const Balance *balance = list->balances[i];
        const struct lw_ledger *ledger = lw_worker_ledger(worker, balance->ledger);
        if (ledger == NULL || !ledger->currency ||
            (realm != NULL && balance->realm[0] != '\0' &&
             !lw_text_equal_any_case(balance->realm, realm)))
            continue;
        const char *text = event_amount_text(call->arena, ledger->name, balance->amount);
        json_array_append_new(all, json_pack("{s:s, s:o, s:o, s:I, s:s}", "ledger", ledger->name,
                                             "id", lw_json_string(balance->id), "realm",
                                             lw_json_string(balance->realm), "amount",
                                             (json_int_t)balance->amount, "text", text));
        const Movement named = {
            .ledger = balance->ledger, .id = balance->id, .realm = balance->realm};
        if (!has_own_part(ledger->name))
            cli_print(call, "Balance: %s %s\n", text, event_balance_name(call->arena, &named));
    }
}

static void show_realms(struct cli_call *call, const struct lw_overview *overview)
{
    if (overview->realm_count == 0)
        return;
    json_t *whole = call->json, *realms = json_object();
    cli_put(call, "realms", realms);
    for (size_t i = 0; i < overview->realm_count; i++) {
        call->json = json_object();
        json_object_set_new(realms, overview->realms[i].name, call->json);
        cli_print(call, "\nIn %s:\n", overview->realms[i].name);
        show_parts(call, overview->realms[i].queries);
    }
    call->json = whole;
}

static bool show(struct cli_call *call)
{
    struct lw_arena *arena = call->arena;
    struct lw_request parts[PART_COUNT + LW_CONTRACT_COUNT] = {
        [PART_COINS] = {.body = LW_NEW(arena, GetCoins)},
        [PART_CHALLENGE] = {.body = LW_NEW(arena, GetChallenge)},
        [PART_FRAGMENTS] = {.body = LW_NEW(arena, GetFragments)},
        [PART_CRATES] = {.body = LW_NEW(arena, ListCrates)},
        [PART_SKILLS] = {.body = LW_NEW(arena, GetSkillProgress)},
    };
    size_t count = PART_COUNT;
    for (const struct lw_worker *const *worker = call->op->session->workers; *worker != NULL;
         worker++)
        if (lw_worker_has_currency(*worker))
            parts[count++] =
                (struct lw_request){(*worker)->contract->name, .body = LW_NEW(arena, ListBalances)};
    struct lw_overview_request request = {cli_text(call, "PLAYER"), parts, count, call->wants_json};
    struct lw_overview overview;
    if (!lw_player_overview(call->op, request, &overview))
        return false;
    for (size_t i = 0; i < overview.problems.count; i++)
        cli_fail(call, "%s", overview.problems.items[i]);
    cli_put(call, "player", json_string(overview.player));
    print_heading(call, overview.player, overview.mailbox);
    show_parts(call, parts);
    json_t *balances = json_array();
    cli_put(call, "balances", balances);
    for (size_t i = PART_COUNT; i < count; i++)
        show_currencies(call, &parts[i], balances);
    cli_show_debts(call, "debts", "Debt of", &overview.debts);
    if (overview.mailbox != NULL) {
        put(call, "mailbox", overview.mailbox);
        print_deliveries(call, overview.mailbox);
    }
    if (overview.cases != NULL)
        show_cases(call, overview.cases);
    show_realms(call, &overview);
    return overview.problems.count == 0;
}

CLI_TOPIC(
    player_show, "Players",
    {
        .words = "player show",
        .arguments = "PLAYER",
        .summary = "Show a player's coins, fragments, keys, debts, skills, deliveries and cases",
        .help = "An open enchant challenge is listed too. All workers are asked at once. If "
                "one does not answer, the other workers' parts are still shown, and the exit "
                "code is 1.",
        .flags = {CLI_REALM_FLAG},
        .examples = {"player show Notch", "player show Notch --json"},
        .reach = CLI_ASKS,
        .ledger = "coins",
        .run = show,
    });
