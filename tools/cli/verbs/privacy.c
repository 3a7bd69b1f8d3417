/* `player export` and `player erase`. */
#include "cli/show/words.h"
#include "decision/rows.h"
#include "operations/admin/admin.h"
#include "operations/players/holdings.h"
#include "operations/support/desk.h"
#include "proto/boss.h"

static bool export_player(struct cli_call *call)
{
    struct holdings holdings;
    if (!holdings_read(call, &holdings))
        return false;
    if (holdings.player == NULL && holdings.row_count == 0)
        return cli_fail(call, "No player has joined as '%s'. Check the spelling, or give the UUID.",
                        cli_text(call, "PLAYER"));
    if (!call->wants_json) {
        json_dumpf(call->json, call->out, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        fputc('\n', call->out);
    }
    return true;
}

struct erasure {
    struct cli_request *steps;
    size_t count;
    uint64_t rows;
    uint64_t balances;
    uint64_t debts;
};

static EraseSubject *plan_subject(struct cli_call *call, struct erasure *erasure,
                                  const char *worker, const char *subject)
{
    EraseSubject *erase = LW_NEW(call->arena, EraseSubject);
    erase->reason = admin_reason(call);
    LW_APPEND(call->arena, erasure->steps, erasure->count,
              {.worker = worker, .subject = subject, .body = erase});
    return erase;
}

/* A name that the player has given up, or shares with another, keeps all but the receipts that
 * mention them. */
static void plan_orders(struct cli_call *call, const struct holdings *holdings,
                        struct erasure *erasure)
{
    EraseSubject *erase = NULL;
    for (size_t i = 0; i < holdings->order_count; i++) {
        const struct named_order *order = &holdings->orders[i];
        if (erase == NULL || erase->n_only_orders == LW_PAGE_MAX_ROWS ||
            !lw_text_equal(order->name, holdings->orders[i - 1].name))
            erase = plan_subject(call, erasure, "mailbox", order->name);
        LW_APPEND(call->arena, erase->only_orders, erase->n_only_orders, LW_BORROW(order->id));
    }
}

/* The name goes last, so that a run that was cut short can be repeated by that name. */
static void plan(struct cli_call *call, const struct holdings *holdings, struct erasure *erasure)
{
    for (size_t i = 0; i < holdings->encounters.count; i++) {
        ForgetDamager *forget = LW_NEW(call->arena, ForgetDamager);
        forget->player = LW_BORROW(holdings->player);
        forget->reason = admin_reason(call);
        LW_APPEND(call->arena, erasure->steps, erasure->count,
                  {.worker = "boss", .subject = holdings->encounters.items[i], .body = forget});
    }
    for (size_t i = 0; holdings->player != NULL && i < holdings->workers.count; i++)
        if (!lw_text_equal(holdings->workers.items[i], "mailbox"))
            plan_subject(call, erasure, holdings->workers.items[i], holdings->player);
    if (holdings->player != NULL)
        plan_subject(call, erasure, "mailbox", holdings->player);
    plan_orders(call, holdings, erasure);
    for (size_t i = 0; i < holdings->names.count; i++)
        if (lw_map_get(&holdings->awaited, holdings->names.items[i]) == NULL)
            plan_subject(call, erasure, "mailbox", holdings->names.items[i]);
    if (holdings->player == NULL)
        plan_subject(call, erasure, "mailbox", holdings->name);
}

static bool run_step(struct cli_call *call, struct erasure *erasure, struct cli_request *step,
                     bool dry_run)
{
    if (((const ProtobufCMessage *)step->body)->descriptor == LW_DESCRIPTOR(ForgetDamager))
        ((ForgetDamager *)step->body)->dry_run = dry_run;
    else
        ((EraseSubject *)step->body)->dry_run = dry_run;
    int64_t next_ms = 0;
    for (bool more = true; more;) {
        if (!admin_ask(call, step))
            return false;
        const SubjectErased *erased = step->result;
        erasure->rows += erased->rows;
        erasure->balances += erased->balances;
        erasure->debts += erased->debts;
        more = erased->more && !dry_run;
        if (admin_progress_due(&next_ms))
            cli_note(call, "Still erasing at %s.", step->worker);
    }
    return true;
}

static bool run_steps(struct cli_call *call, struct erasure *erasure, bool dry_run)
{
    erasure->rows = erasure->balances = erasure->debts = 0;
    for (size_t i = 0; i < erasure->count; i++)
        if (!run_step(call, erasure, &erasure->steps[i], dry_run))
            return false;
    return true;
}

static size_t count_rows(const struct holdings *holdings, const char *prefix)
{
    size_t count = 0, i;
    const json_t *row;
    json_array_foreach (json_object_get(holdings->json, "mailbox"), i, row)
        count += lw_text_starts_with(json_string_value(json_object_get(row, "row")), prefix);
    return count;
}

static bool erase_player(struct cli_call *call)
{
    struct holdings holdings;
    bool read = holdings_read(call, &holdings);
    size_t deliveries = count_rows(&holdings, "delivery/"),
           grants = count_rows(&holdings, "grant/");
    json_object_del(call->json, "workers");
    if (!read)
        return false;
    if (holdings.player == NULL && holdings.row_count == 0)
        return cli_fail(call, "No player has joined as '%s'. Check the spelling, or give the UUID.",
                        cli_text(call, "PLAYER"));
    struct erasure erasure = {0};
    plan(call, &holdings, &erasure);
    bool dry_run = admin_dry_run(call);
    /* Whatever is still open refuses before anything is gone. */
    if (!run_steps(call, &erasure, true) || (!dry_run && !run_steps(call, &erasure, false)))
        return false;

    struct lw_arena *arena = call->arena;
    cli_put(call, "rows", json_integer((json_int_t)erasure.rows));
    cli_put(call, "balances", json_integer((json_int_t)erasure.balances));
    cli_put(call, "debts", json_integer((json_int_t)erasure.debts));
    cli_put(call, "deliveries", json_integer((json_int_t)deliveries));
    cli_put(call, "waiting_grants", json_integer((json_int_t)grants));
    cli_print(call, "%s %s: %s, %zu pending in the mailbox, %s and %s.\n",
              dry_run ? "Would erase" : "Erased",
              holdings.player != NULL ? holdings.player : holdings.name,
              words_count(arena, erasure.balances, "balance"), deliveries,
              words_count(arena, grants, "waiting grant"),
              words_count(arena, erasure.rows, "other row"));
    if (erasure.debts > 0)
        cli_print(call, "That also ends %s of the player's.\n",
                  words_count(arena, erasure.debts, "debt"));
    if (holdings.player == NULL)
        cli_note(call, "No player has this name, so only what was kept under the name is meant.");
    return true;
}

CLI_TOPIC(privacy, "Players",
          {
              .words = "player export",
              .arguments = "PLAYER",
              .summary = "Print, as JSON, all that the workers store about a player",
              .help = "For the player's history, add `lootworks audit export --player PLAYER`.",
              .examples = {"player export Notch"},
              .reach = CLI_ASKS,
              .run = export_player,
          },
          {
              .words = "player erase",
              .arguments = "PLAYER",
              .summary = "Delete a player's balances, rows, deliveries and name at every worker",
              .help = "It cannot be undone. It refuses while an opening, a challenge, a hand-over "
                      "or a case of the player's is open. The audit log and backups forget later, "
                      "when they expire. A hash of each order's id stays, so that none pays again.",
              .flags = {DESK_CHANGE_FLAGS},
              .examples = {"player erase Notch --reason request-77 --dry-run"},
              .reach = CLI_CHANGES,
              .run = erase_player,
          });
