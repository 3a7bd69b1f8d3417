/* `player show`: what every worker holds about one player. */
#include "base/checked.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "cli/show/skills.h"
#include "cli/show/words.h"
#include "operations/support/debts.h"
#include "proto/crates.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "proto/mailbox.h"

enum {
    PAGE_DELIVERIES = 1000,
    LINES_MAX = 10 /* Of deliveries, and of cases. The JSON has them all. */
};

enum part {
    PART_COINS,
    PART_CHALLENGE,
    PART_COIN_DEBTS,
    PART_FRAGMENTS,
    PART_FRAGMENT_DEBTS,
    PART_CRATES,
    PART_KEY_DEBTS,
    PART_SKILLS,
    PART_MAILBOX,
    PART_CASES,
    PART_COUNT,
};

/* NULL after a failure, which is reported. */
static const void *result_of(struct cli_call *call, const struct cli_request *request)
{
    if (request->header == NULL || request->header->refusal == NULL)
        return request->result;
    cli_fail(call, "The %s worker refused: %s", request->worker, request->header->refusal->message);
    return NULL;
}

static const void *ask_mailbox(struct cli_call *call, const char *player, const void *body)
{
    struct cli_request request = {.worker = "mailbox", .subject = player, .body = body};
    return cli_ask_all(call, &request, 1) ? result_of(call, &request) : NULL;
}

static ListCases *cases_after(struct lw_arena *arena, const char *after)
{
    ListCases *list = LW_NEW(arena, ListCases);
    list->of_subject = true;
    list->after = LW_BORROW(after);
    return list;
}

static void put(struct cli_call *call, const char *key, const void *message)
{
    cli_put(call, key, lw_json_from_message(message, LW_JSON_DEFAULTS));
}

static bool show_coins(struct cli_call *call, const CoinBalance *coins)
{
    if (coins == NULL)
        return false;
    cli_put(call, "coins", json_integer(coins->coins));
    cli_print(call, "Coins: %s%s\n", words_integer(call->arena, coins->coins),
              coins->outside_economy ? " (an outside economy is in use)" : "");
    return true;
}

static bool show_challenge(struct cli_call *call, const struct cli_request *request)
{
    const ChallengeStatus *open = result_of(call, request);
    if (open == NULL)
        return false;
    if (open->item == NULL) {
        cli_put(call, "challenge", json_null());
        return true;
    }
    put(call, "challenge", open);
    int64_t left_ms = LW_MAX(open->expires_at_ms - request->header->decided_at_ms, 0);
    cli_print(call, "Enchant challenge: %s on %s holds a %s; unless renewed, it aborts in %s s\n",
              open->challenge_id, open->server_id, open->item->material,
              words_integer(call->arena, (left_ms + 999) / 1000));
    return true;
}

static bool show_fragments(struct cli_call *call, const FragmentsBalance *balance)
{
    if (balance == NULL)
        return false;
    cli_put(call, "fragments",
            json_pack("{sI ss}", "thousandths", (json_int_t)balance->thousandths, "text",
                      balance->text));
    cli_print(call, "Fragments: %s\n", balance->text);
    return true;
}

static bool show_crates(struct cli_call *call, const CrateList *list)
{
    struct lw_arena *arena = call->arena;
    if (list == NULL)
        return false;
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
    return true;
}

static bool show_debts(struct cli_call *call, const struct cli_request *parts)
{
    static const enum part asked[] = {PART_COIN_DEBTS, PART_FRAGMENT_DEBTS, PART_KEY_DEBTS};
    json_t *debts = json_array();
    cli_put(call, "debts", debts);
    bool whole = true;
    for (size_t i = 0; i < LW_COUNT(asked); i++) {
        const DebtPage *page = result_of(call, &parts[asked[i]]);
        whole &= page != NULL;
        if (page != NULL)
            debts_show(call, debts, "Debt of", page);
    }
    return whole;
}

static bool show_skills(struct cli_call *call, const struct cli_request *request)
{
    if (result_of(call, request) == NULL)
        return false;
    put(call, "skills", request->result);
    cli_show_skills(call, request->result, request->header->decided_at_ms, false);
    return true;
}

static const ListMailbox *deliveries_after(struct lw_arena *arena, const char *after)
{
    ListMailbox *list = LW_NEW(arena, ListMailbox);
    list->after = LW_BORROW(after);
    list->limit = PAGE_DELIVERIES;
    return list;
}

/* The first page, and for --json all that follow, as one. NULL if the mailbox does not answer. */
static const MailboxPage *read_mailbox(struct cli_call *call, const char *player,
                                       const MailboxPage *page)
{
    MailboxPage *all = LW_NEW(call->arena, MailboxPage);
    while (page != NULL) {
        for (size_t i = 0; i < page->n_deliveries; i++)
            LW_APPEND(call->arena, all->deliveries, all->n_deliveries, page->deliveries[i]);
        all->name = page->name;
        all->server_id = page->server_id;
        all->realm = page->realm;
        all->next = page->next;
        if (page->next[0] == '\0' || !call->wants_json)
            return all;
        page = ask_mailbox(call, player, deliveries_after(call->arena, page->next));
    }
    return NULL;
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

static bool show_cases(struct cli_call *call, const char *player, const CasePage *page)
{
    CasePage *all = LW_NEW(call->arena, CasePage);
    for (;; page = ask_mailbox(call, player, cases_after(call->arena, page->next))) {
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_cases; i++)
            LW_APPEND(call->arena, all->cases, all->n_cases, page->cases[i]);
        if (page->next[0] == '\0')
            break;
    }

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
    return true;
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

/* A worker that does not answer fails the verb, and hides no other worker's part. */
static bool show(struct cli_call *call)
{
    const char *player = NULL;
    if (!cli_player(call, cli_text(call, "PLAYER"), &player))
        return false;
    cli_put(call, "player", json_string(player));
    struct lw_arena *arena = call->arena;
    struct cli_request parts[PART_COUNT] = {
        [PART_COINS] = {"enchant", player, .body = LW_NEW(arena, GetCoins)},
        [PART_CHALLENGE] = {"enchant", player, .body = LW_NEW(arena, GetChallenge)},
        [PART_FRAGMENTS] = {"fragments", player, .body = LW_NEW(arena, GetFragments)},
        [PART_CRATES] = {"crates", player, .body = LW_NEW(arena, ListCrates)},
        [PART_COIN_DEBTS] = {"enchant", player, .body = LW_NEW(arena, ListDebts)},
        [PART_FRAGMENT_DEBTS] = {"fragments", player, .body = LW_NEW(arena, ListDebts)},
        [PART_KEY_DEBTS] = {"crates", player, .body = LW_NEW(arena, ListDebts)},
        [PART_SKILLS] = {"skills", player, .body = LW_NEW(arena, GetSkillProgress)},
        [PART_MAILBOX] = {"mailbox", player, .body = deliveries_after(arena, "")},
        [PART_CASES] = {"mailbox", player, .body = cases_after(arena, "")},
    };
    bool whole = cli_ask_all(call, parts, PART_COUNT);
    const MailboxPage *mailbox = read_mailbox(call, player, result_of(call, &parts[PART_MAILBOX]));
    print_heading(call, player, mailbox);

    whole &= show_coins(call, result_of(call, &parts[PART_COINS]));
    whole &= show_challenge(call, &parts[PART_CHALLENGE]);
    whole &= show_fragments(call, result_of(call, &parts[PART_FRAGMENTS]));
    whole &= show_crates(call, result_of(call, &parts[PART_CRATES]));
    whole &= show_debts(call, parts);
    whole &= show_skills(call, &parts[PART_SKILLS]);
    if (mailbox == NULL)
        return false;
    put(call, "mailbox", mailbox);
    print_deliveries(call, mailbox);
    return show_cases(call, player, result_of(call, &parts[PART_CASES])) && whole;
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
        .examples = {"player show Notch", "player show Notch --json"},
        .reach = CLI_ASKS,
        .run = show,
    });
