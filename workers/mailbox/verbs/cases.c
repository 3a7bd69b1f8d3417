/* `cases`: value whose fate nobody can tell. */
#include "operations/mailbox/cases.h"
#include "audit/event.h"
#include "base/words.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "game/contracts.h"

#define RESOLUTION "pay|received|discard"

static const struct kind {
    const char *name;
    const char *paying; /* Completes "pay ...". */
} kinds[] = {
    [CASE_KIND_UNSPECIFIED] = {"unknown", NULL},
    [CASE_KIND_GOODS] = {"goods", "deposits the goods"},
    [CASE_KIND_DELIVERY] = {"delivery", "hands the delivery over again"},
    [CASE_KIND_COMMAND] = {"command", "sends the command again"},
    [CASE_KIND_PAID_TWICE] = {"paid twice", NULL},
};

static const struct kind *kind_of(const Case *shown)
{
    return &kinds[(size_t)shown->kind < LW_COUNT(kinds) ? shown->kind : 0];
}

static void print_list(struct cli_call *call, Case *const *cases, size_t count)
{
    static const char *const headings[] = {"Case", "Opened (UTC)", "Kind", "Cause", "Server"};
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    for (size_t i = 0; i < count; i++) {
        grid_cell(&grid, cases[i]->case_id);
        grid_cell(&grid, cli_time(call->arena, cases[i]->opened_at_ms));
        grid_cell(&grid, kind_of(cases[i])->name);
        grid_cell(&grid, cases[i]->cause->code);
        grid_cell(&grid, cases[i]->server_id);
    }
    cli_print(call, "%s.\n",
              words_count(call->arena, count,
                          cli_has(call, "--awaiting-saves") ? "waiting doubt" : "open case"));
    if (count > 0)
        grid_print(call, &grid);
}

static bool list(struct cli_call *call)
{
    const CasePage *page =
        lw_cases_list(call->op, cli_text(call, "PLAYER"), cli_has(call, "--awaiting-saves"));
    if (page == NULL)
        return false;
    json_t *listed = json_array();
    cli_put(call, "cases", listed);
    for (size_t i = 0; i < page->n_cases; i++)
        json_array_append_new(listed, cli_json(page->cases[i]));
    print_list(call, page->cases, page->n_cases);
    cli_put(call, "partial", json_boolean(page->partial));
    if (page->partial)
        cli_note(call, "Part of the mailbox is being restored, so some cases may be missing.");
    return true;
}

static void print_field(struct cli_call *call, const char *label, const char *text)
{
    if (*text != '\0')
        cli_print(call, "  %-10s%s\n", label, text);
}

static const char *command_text(struct lw_arena *arena, const Case *shown)
{
    const struct lw_contract *worker = lw_contract_named(shown->worker);
    const void *command =
        worker != NULL && shown->command.len > 0
            ? lw_message_unpack(arena, worker->command, lw_message_bytes(shown->command))
            : NULL;
    const ProtobufCMessage *body = command != NULL ? lw_message_body(command) : NULL;
    if (body == NULL)
        return "";
    return lw_text_format(arena, "%s %s", body->descriptor->short_name,
                          lw_json_format(arena, body, 0));
}

static void print_case(struct cli_call *call, const Case *shown)
{
    struct lw_arena *arena = call->arena;
    cli_print(call, "%s\n", shown->case_id);
    print_field(call, "kind", kind_of(shown)->name);
    print_field(call, "about", shown->subject);
    print_field(call, "opened",
                lw_text_format(arena, "%s UTC", cli_time(arena, shown->opened_at_ms)));
    print_field(call, "cause",
                lw_text_format(arena, "%s: %s", shown->cause->code, shown->cause->message));
    print_field(call, "server", shown->server_id);
    print_field(call, "realm", shown->realm);
    print_field(call, "worker", shown->worker);
    print_field(call, "request", shown->request_id);
    print_field(call, "delivery", shown->delivery_id);
    print_field(call, "command", command_text(arena, shown));
    for (size_t i = 0; i < shown->n_goods; i++)
        print_field(call, i == 0 ? "goods" : "", event_good_text(arena, shown->goods[i]));
}

static bool show(struct cli_call *call)
{
    const Case *shown = lw_case_get(call->op, cli_text(call, "CASE"));
    if (shown == NULL)
        return false;
    cli_put_message(call, shown);
    print_case(call, shown);
    if (shown->awaits_save)
        cli_print(call, "\nIt needs no operator: the player's save settles it at the next join.\n");
    cli_print(call, "\nWith `lootworks cases resolve`:\n");
    if (kind_of(shown)->paying != NULL)
        print_field(call, "pay", kind_of(shown)->paying);
    print_field(call, "received", "closes it, because the player has the value");
    print_field(call, "discard", "closes it unpaid");
    return true;
}

static bool resolve(struct cli_call *call)
{
    const char *choice = cli_text(call, RESOLUTION);
    struct lw_resolution resolution = {cli_text(call, "CASE"), CASE_RESOLUTION_DISCARD,
                                       cli_text(call, "--player")};
    if (lw_text_equal(choice, "pay"))
        resolution.resolution = CASE_RESOLUTION_PAY;
    else if (lw_text_equal(choice, "received"))
        resolution.resolution = CASE_RESOLUTION_RECEIVED;
    struct lw_request request;
    bool resolved = lw_case_resolve(call->op, resolution, &request);
    if (!(call->op->dry_run ? resolved : cli_answered(call, resolved, &request)))
        return false;

    const Case *closed = request.result;
    cli_put(call, "resolution", json_string(choice));
    cli_put(call, "case", cli_json(closed));
    print_case(call, closed);
    const char *paying =
        resolution.resolution == CASE_RESOLUTION_PAY ? kind_of(closed)->paying : NULL;
    cli_print(call, "\n%s as '%s', which %s.\n",
              call->op->dry_run ? "Would be resolved" : "Resolved", choice,
              paying != NULL ? paying : "pays nothing");
    return true;
}

CLI_TOPIC(cases, "Support",
          {
              .words = "cases list",
              .arguments = "[PLAYER]",
              .summary = "List the cases that wait for an operator",
              .flags = {{"--awaiting-saves", NULL,
                         "those that their player's next join will settle instead"}},
              .examples = {"cases list", "cases list Notch --json"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "cases show",
              .arguments = "CASE",
              .summary = "Show a case, its goods, and the ways to resolve it",
              .examples = {"cases show mailbox:069a79f4-44e9-4726-a5be-fca90e38aaf5:12:1"},
              .reach = CLI_ASKS,
              .run = show,
          },
          {
              .words = "cases resolve",
              .arguments = "CASE " RESOLUTION,
              .summary = "Close a case, and record who did and why",
              .help = "Look at the player's saved data first. Choose pay if it lacks the value, "
                      "received if it has it, and discard to close the case unpaid.",
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--player", "PLAYER", "whom to pay, if the case is about no player"},
                        {"--realm", "REALM", "where to pay what was refused for its realm"}},
              .examples = {"cases resolve mailbox:069a79f4-44e9-4726-a5be-fca90e38aaf5:12:1 pay "
                           "--reason rollback"},
              .reach = CLI_CHANGES,
              .run = resolve,
          });
