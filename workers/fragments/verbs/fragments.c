/* `fragments`: balances and the leaderboard. */
#include <inttypes.h>

#include "base/words.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "operations/players/many.h"
#include "workers/fragments/offer.h"

enum {
    TOP_DEFAULT_ENTRIES = 10,
    TOP_MAX_ENTRIES = 100000,
    TOP_PAGE_ENTRIES = 1000,
};

static bool read_amount(struct cli_call *call, int64_t min, int64_t *thousandths)
{
    const char *text = cli_text(call, "N");
    return (fragments_parse(text, thousandths) && *thousandths >= min) ||
           cli_usage_error(call, "N takes %s to %s, with at most three decimals, not '%s'.",
                           fragments_format(call->arena, min),
                           fragments_format(call->arena, INT64_MAX), text);
}

static const FragmentsBalance *print_balance(struct cli_call *call,
                                             const struct lw_request *request)
{
    const FragmentsBalance *balance = request->result;
    cli_put(call, "player", json_string(request->subject));
    cli_put_message(call, balance);
    cli_print(call, "%s %s %s fragments.\n", cli_text(call, "PLAYER"), cli_have(call),
              balance->text);
    return balance;
}

/* Prints the balance after the command. Returns NULL if there is none to show. */
static const FragmentsBalance *ask(struct cli_call *call, const void *body)
{
    struct lw_request request = {.worker = "fragments", .body = body};
    if (!cli_ask_about_player(call, &request))
        return NULL;
    return print_balance(call, &request);
}

static bool give(struct cli_call *call)
{
    GiveFragments *body = LW_NEW(call->arena, GiveFragments);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    struct lw_request request = {.worker = "fragments", .body = body};
    bool waits = false;
    if (!read_amount(call, 1, &body->thousandths) ||
        !cli_grant(call, cli_text(call, "PLAYER"), &request, &waits))
        return false;
    if (!waits)
        print_balance(call, &request);
    return true;
}

static bool take(struct cli_call *call)
{
    TakeFragments *body = LW_NEW(call->arena, TakeFragments);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    const FragmentsBalance *balance =
        read_amount(call, 1, &body->thousandths) ? ask(call, body) : NULL;
    if (balance != NULL && balance->missing_thousandths > 0)
        cli_note(call, "There were only %s to take.",
                 fragments_format(call->arena, -balance->change_thousandths));
    return balance != NULL;
}

static bool set(struct cli_call *call)
{
    SetFragments *body = LW_NEW(call->arena, SetFragments);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    return read_amount(call, 0, &body->thousandths) && ask(call, body) != NULL;
}

static bool spend(struct cli_call *call)
{
    SpendFragments *body = LW_NEW(call->arena, SpendFragments);
    body->reason = LW_BORROW(cli_text_or(call, "--reason", ""));
    return read_amount(call, 1, &body->thousandths) && ask(call, body) != NULL;
}

static bool transfer(struct cli_call *call)
{
    SendFragments *body = LW_NEW(call->arena, SendFragments);
    const char *to = NULL;
    if (!read_amount(call, 1, &body->thousandths) ||
        !lw_player_find(call->op, cli_text(call, "RECEIVER"), &to))
        return false;
    body->to = LW_BORROW(to);
    return ask(call, body) != NULL;
}

static bool show(struct cli_call *call)
{
    return ask(call, LW_NEW(call->arena, GetFragments)) != NULL;
}

static bool read_top(struct cli_call *call, size_t limit, FragmentsTop *top)
{
    do {
        GetFragmentsTop *get = LW_NEW(call->arena, GetFragmentsTop);
        size_t left = limit - top->n_entries;
        get->limit = left < TOP_PAGE_ENTRIES ? (uint32_t)left : TOP_PAGE_ENTRIES;
        get->after = top->next;
        struct lw_request request = {.worker = "fragments", .subject = "top", .body = get};
        if (!cli_ask(call, &request))
            return false;
        const FragmentsTop *page = request.result;
        for (size_t i = 0; i < page->n_entries; i++)
            LW_APPEND(call->arena, top->entries, top->n_entries, page->entries[i]);
        top->next = page->next;
        top->partial |= page->partial;
    } while (top->next[0] != '\0' && top->n_entries < limit);
    return true;
}

static void print_top(struct cli_call *call, const FragmentsTop *top, const char *const *names)
{
    cli_put_message(call, top);
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "Place", true);
    grid_column(&grid, "Fragments", true);
    grid_column(&grid, "Name", false);
    grid_column(&grid, "UUID", false);
    for (size_t i = 0; i < top->n_entries; i++) {
        json_object_set_new(json_array_get(json_object_get(call->json, "entries"), i), "name",
                            lw_json_string(names[i]));
        grid_cell(&grid, lw_text_format(call->arena, "%zu", i + 1));
        grid_cell(&grid, top->entries[i]->text);
        grid_cell(&grid, names[i]);
        grid_cell(&grid, top->entries[i]->player);
    }
    if (top->n_entries > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "Nobody has fragments.\n");
}

static bool show_top(struct cli_call *call)
{
    int64_t limit = TOP_DEFAULT_ENTRIES;
    FragmentsTop *top = LW_NEW(call->arena, FragmentsTop);
    if (!cli_integer(call, "N", 1, TOP_MAX_ENTRIES, &limit) || !read_top(call, (size_t)limit, top))
        return false;
    if (top->partial)
        cli_note(call, "Some players are left out, while a partition is restored or a split or "
                       "merge is applied.");
    struct lw_names players = {0};
    const char **names = LW_ALLOC(call->arena, const char *, top->n_entries);
    for (size_t i = 0; i < top->n_entries; i++) {
        LW_APPEND(call->arena, players.items, players.count, top->entries[i]->player);
        names[i] = "";
    }
    bool named = cli_has(call, "--no-names") || lw_player_names(call->op, players, &names);
    print_top(call, top, names);
    return named;
}

CLI_TOPIC(fragments, "Fragments",
          {
              .words = "fragments give",
              .arguments = "N PLAYER",
              .summary = "Add fragments to a player's balance",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments give 12.5 Notch",
                           "fragments give 500 Notch --request-id order-1042"},
              .reach = CLI_CHANGES,
              .ledger = "fragments",
              .run = give,
          },
          {
              .words = "fragments take",
              .arguments = "N PLAYER",
              .summary = "Take fragments from a player, or all that they have if that is fewer",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments take 200 Notch --reason fine"},
              .reach = CLI_CHANGES,
              .ledger = "fragments",
              .run = take,
          },
          {
              .words = "fragments set",
              .arguments = "N PLAYER",
              .summary = "Replace a player's balance of fragments",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments set 0 Notch"},
              .reach = CLI_CHANGES,
              .ledger = "fragments",
              .run = set,
          },
          {
              .words = "fragments spend",
              .arguments = "N PLAYER",
              .summary = "Charge a player a price in full, or fail",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments spend 1000 Notch --reason rankup"},
              .reach = CLI_CHANGES,
              .ledger = "fragments",
              .run = spend,
          },
          {
              .words = "fragments send",
              .arguments = "N PLAYER RECEIVER",
              .summary = "Move fragments from one player to another",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments send 50 Notch jeb_"},
              .reach = CLI_CHANGES,
              .ledger = "fragments",
              .run = transfer,
          },
          {
              .words = "fragments show",
              .arguments = "PLAYER",
              .summary = "Show a player's balance of fragments",
              .flags = {CLI_REALM_FLAG},
              .examples = {"fragments show Notch"},
              .reach = CLI_ASKS,
              .ledger = "fragments",
              .run = show,
          },
          {
              .words = "fragments top",
              .arguments = "[N]",
              .summary = "List the 10 players, or the N, with the most fragments",
              .flags = {CLI_REALM_FLAG,
                        {"--no-names", NULL, "do not ask the mailbox for the players' names"}},
              .examples = {"fragments top", "fragments top 100 --json"},
              .reach = CLI_ASKS,
              .ledger = "fragments",
              .run = show_top,
          });
