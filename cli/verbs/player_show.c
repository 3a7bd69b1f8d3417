/* `player show`: what every worker holds about one player. */
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "cli/show/skills.h"
#include "cli/show/words.h"
#include "proto/crates.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "proto/mailbox.h"

enum {
    LINES_MAX = 10 /* Of deliveries, and of cases. The JSON has them all. */
};

/* The request's `result` is NULL after a failure, which is reported. */
static struct cli_request ask(struct cli_call *call, const char *worker, const char *player,
                              const void *body)
{
    struct cli_request request = {.worker = worker, .subject = player, .body = body};
    if (cli_ask_all(call, &request, 1) && request.header->refusal != NULL) {
        cli_fail(call, "The %s worker refused: %s", worker, request.header->refusal->message);
        request.result = NULL;
    }
    return request;
}

static void put(struct cli_call *call, const char *key, const void *message)
{
    cli_put(call, key, lw_json_from_message(message, LW_JSON_DEFAULTS));
}

static bool show_coins(struct cli_call *call, const char *player)
{
    const CoinBalance *coins = ask(call, "enchant", player, LW_NEW(call->arena, GetCoins)).result;
    if (coins == NULL)
        return false;
    cli_put(call, "coins", json_integer(coins->coins));
    cli_print(call, "Coins: %s%s\n", words_integer(call->arena, coins->coins),
              coins->outside_economy ? " (an outside economy is in use)" : "");
    return true;
}

static bool show_fragments(struct cli_call *call, const char *player)
{
    const FragmentsBalance *balance =
        ask(call, "fragments", player, LW_NEW(call->arena, GetFragments)).result;
    if (balance == NULL)
        return false;
    cli_put(call, "fragments",
            json_pack("{sI ss}", "thousandths", (json_int_t)balance->thousandths, "text",
                      balance->text));
    cli_print(call, "Fragments: %s\n", balance->text);
    return true;
}

static bool show_crates(struct cli_call *call, const char *player)
{
    struct lw_arena *arena = call->arena;
    const CrateList *list = ask(call, "crates", player, LW_NEW(arena, ListCrates)).result;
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

static bool show_skills(struct cli_call *call, const char *player)
{
    struct cli_request request = ask(call, "skills", player, LW_NEW(call->arena, GetSkillProgress));
    if (request.result == NULL)
        return false;
    put(call, "skills", request.result);
    cli_show_skills(call, request.result, request.header->decided_at_ms, false);
    return true;
}

/* Every page as one, or NULL. */
static const MailboxPage *read_mailbox(struct cli_call *call, const char *player)
{
    MailboxPage *all = LW_NEW(call->arena, MailboxPage);
    do {
        ListMailbox *list = LW_NEW(call->arena, ListMailbox);
        list->after = all->next;
        const MailboxPage *page = ask(call, "mailbox", player, list).result;
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_deliveries; i++)
            LW_APPEND(call->arena, all->deliveries, all->n_deliveries, page->deliveries[i]);
        all->next = page->next;
        all->name = page->name;
        all->server_id = page->server_id;
        all->realm = page->realm;
    } while (all->next[0] != '\0');
    return all;
}

static void print_deliveries(struct cli_call *call, const MailboxPage *mailbox)
{
    cli_print(call, "Deliveries owed: %zu\n", mailbox->n_deliveries);
    for (size_t i = 0; i < mailbox->n_deliveries && i < LINES_MAX; i++) {
        const Delivery *delivery = mailbox->deliveries[i];
        const char *state = "pending";
        if (delivery->state == DELIVERY_STATE_HELD)
            state = lw_text_format(call->arena, "held by %s", delivery->server_id);
        else if (delivery->state == DELIVERY_STATE_IN_DOUBT)
            state = "in doubt";
        cli_print(call, "  %s  %s, from %s\n", delivery->delivery_id, state, delivery->reason);
    }
    if (mailbox->n_deliveries > LINES_MAX)
        cli_print(call, "  and %zu more\n", mailbox->n_deliveries - LINES_MAX);
}

static bool show_cases(struct cli_call *call, const char *player)
{
    CasePage *all = LW_NEW(call->arena, CasePage);
    do {
        ListCases *list = LW_NEW(call->arena, ListCases);
        list->of_subject = true;
        list->after = all->next;
        const CasePage *page = ask(call, "mailbox", player, list).result;
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_cases; i++)
            LW_APPEND(call->arena, all->cases, all->n_cases, page->cases[i]);
        all->next = page->next;
    } while (all->next[0] != '\0');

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
    const MailboxPage *mailbox = read_mailbox(call, player);
    print_heading(call, player, mailbox);

    bool whole = show_coins(call, player);
    whole &= show_fragments(call, player);
    whole &= show_crates(call, player);
    whole &= show_skills(call, player);
    if (mailbox == NULL)
        return false;
    put(call, "mailbox", mailbox);
    print_deliveries(call, mailbox);
    return show_cases(call, player) && whole;
}

CLI_TOPIC(player_show, "Players",
          {
              .words = "player show",
              .arguments = "PLAYER",
              .summary = "Show a player's coins, fragments, keys, skills, deliveries and cases",
              .help = "If a worker does not answer, the other workers' parts are still shown, and "
                      "the exit code is 1.",
              .examples = {"player show Notch", "player show Notch --json"},
              .reach = CLI_ASKS,
              .run = show,
          });
