/* `import players` and `export players`. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/words.h"
#include "cli/outfile.h"
#include "cli/show/grid.h"
#include "decision/input.h"
#include "game/workers.h"
#include "operations/import/amount.h"
#include "operations/import/import.h"

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct lw_map_entry *)a)->key, ((const struct lw_map_entry *)b)->key);
}

/* Levels are set and not added, so only their sum in the file means anything. */
static json_t *show_total(struct grid *grid, const struct import_total *total)
{
    static const char *const names[] = {"in_file", "imported_before", "added", "shortfall",
                                        "waiting"};
    struct lw_arena *arena = grid->arena;
    int64_t unit = lw_ledger_unit(total->ledger->name);
    lw_sum before = total->in_file - total->moved + total->shortfall - total->waiting;
    lw_sum sums[] = {total->in_file, before, total->moved, total->shortfall, total->waiting};
    json_t *json = json_pack("{s:s, s:o, s:I, s:I}", "ledger", total->ledger->name, "id",
                             lw_json_string(total->id), "rows", (json_int_t)total->rows,
                             "rows_changed", (json_int_t)total->rows_changed);
    grid_cell(grid, total->ledger->name);
    grid_cell(grid, total->id);
    grid_cell(grid, words_integer(arena, (int64_t)total->rows));
    grid_cell(grid, words_integer(arena, (int64_t)total->rows_changed));
    for (size_t i = 0; i < LW_COUNT(sums); i++) {
        bool applies = i == 0 || !total->ledger->of_levels;
        grid_cell(grid, applies ? lw_decimal_format(arena, sums[i], unit, true) : "-");
        if (applies)
            json_object_set_new(json, names[i],
                                json_string(lw_decimal_format(arena, sums[i], unit, false)));
    }
    return json;
}

static void show_rounding(struct cli_call *call, const struct lw_imported *import)
{
    json_t *json = json_object();
    cli_put(call, "rounded_away", json);
    for (size_t i = 0; i < import->rounded_away.count; i++) {
        const struct lw_map_entry *entry = &import->rounded_away.entries[i];
        const char *sum =
            lw_decimal_format(call->arena, *(const lw_sum *)entry->value,
                              lw_ledger_unit(entry->key) * LW_DECIMAL_DROPPED_PARTS, false);
        json_object_set_new(json, entry->key, json_string(sum));
        cli_print(call, "Values are rounded down, which leaves out %s %s in all.\n", sum,
                  entry->key);
    }
}

static void show_totals(struct cli_call *call, const struct lw_imported *import)
{
    bool dry_run = call->op->dry_run;
    struct grid grid = GRID(call->arena, "Ledger", "Id", ">Rows", ">Changed", ">In the file",
                            ">Before", ">Added", ">Shortfall", ">Waiting");
    size_t count = import->totals.count;
    struct lw_map_entry *entries =
        lw_arena_copy(call->arena, import->totals.entries, count * sizeof *entries);
    qsort(entries, count, sizeof *entries, by_key);
    json_t *totals = json_array();
    uint64_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        const struct import_total *total = entries[i].value;
        json_array_append_new(totals, show_total(&grid, total));
        changed += total->rows_changed;
    }
    cli_put(call, "totals", totals);
    cli_put(call, "rows_changed", json_integer((json_int_t)changed));
    if (count > 0)
        grid_print(call, &grid);
    cli_print(call, "%s, of which %s %s a balance.\n",
              words_count(call->arena, import->row_count, "row"),
              words_integer(call->arena, (int64_t)changed), dry_run ? "would change" : "changed");
    cli_put(call, "rows_waiting", json_integer((json_int_t)import->rows_waiting));
    if (import->rows_waiting > 0)
        cli_print(call,
                  "Rows that %s for their player's first join: %s. `lootworks grants list` shows "
                  "them.\n",
                  dry_run ? "would wait" : "wait",
                  words_integer(call->arena, (int64_t)import->rows_waiting));
    show_rounding(call, import);
}

static void show_own_export(struct cli_call *call, const char *path)
{
    cli_put(call, "own_export", json_true());
    cli_put(call, "totals", json_array());
    cli_put(call, "rows_changed", json_integer(0));
    cli_print(call,
              "%s is an export of this cluster, which has counted these balances already. Nothing "
              "was changed. To add them once more, use --add.\n",
              path);
}

static void show_errors(struct cli_call *call, const char *path, const struct lw_imported *import)
{
    json_t *errors = json_array();
    cli_put(call, "errors", errors);
    for (size_t i = 0; i < import->error_count; i++) {
        const struct import_error *error = &import->errors[i];
        if (i < IMPORT_ERRORS_SHOWN_MAX)
            cli_note(call, "%s:%" PRId64 ": %s", path, error->line, error->message);
        json_array_append_new(errors, json_pack("{s:o, s:I, s:o}", "file", lw_json_string(path),
                                                "line", (json_int_t)error->line, "message",
                                                lw_json_string(error->message)));
    }
}

static bool read_flags(struct cli_call *call, struct lw_import_request *request)
{
    *request = (struct lw_import_request){.path = cli_text(call, "FILE"),
                                          .source = cli_text_or(call, "--source", ""),
                                          .corrects = cli_has(call, "--correct"),
                                          .adds = cli_has(call, "--add")};
    if (cli_has(call, "--source") && !lw_subject_is_well_formed(request->source))
        return cli_usage_error(call, "--source is 1 to 100 letters, digits and \"-_.:\".");
    const char *decimal = cli_text(call, "--decimal");
    if (decimal == NULL)
        return true;
    request->decimal = lw_text_equal(decimal, "point") ? '.' : ',';
    return request->decimal == '.' || lw_text_equal(decimal, "comma") ||
           cli_usage_error(call, "--decimal is point or comma, not '%s'.", decimal);
}

static bool import_players(struct cli_call *call)
{
    struct lw_import_request request;
    if (!read_flags(call, &request))
        return false;
    request.in = lw_text_equal(request.path, "-") ? stdin : fopen(request.path, "re");
    if (request.in == NULL)
        return cli_fail(call, "Cannot read %s: %s.", request.path, strerror(errno));
    struct lw_imported import;
    bool ok = lw_import_players(call->op, &request, &import);
    if (request.in != stdin)
        (void)fclose(request.in);
    show_errors(call, request.path, &import);
    if (import.own_export)
        show_own_export(call, request.path);
    if (import.has_totals)
        show_totals(call, &import);
    if (import.interrupted)
        cli_note(call, "The import stopped part of the way. Run it again to finish it.");
    cli_put(call, "rows", json_integer((json_int_t)import.row_count));
    cli_put(call, "bad_rows", json_integer((json_int_t)import.bad_count));
    return ok;
}

static bool export_players(struct cli_call *call)
{
    bool dry_run = call->op->dry_run;
    cli_put(call, "dry_run", json_boolean(dry_run));
    const char *path = dry_run ? NULL : cli_text(call, "FILE");
    struct outfile file = {.out = dry_run ? NULL : call->out};
    if (path != NULL && !outfile_open(call, path, &file))
        return false;
    struct lw_exported exported;
    bool ok = lw_export_players(call->op, file.out, &exported);
    if (ok && exported.debts > 0)
        cli_note(call, "The export leaves out %s, which `lootworks debts list` shows.",
                 words_count(call->arena, exported.debts, "debt"));
    if (path != NULL)
        ok = outfile_close(call, &file, ok);
    if (!ok || (path == NULL && !dry_run))
        return ok;
    cli_put(call, "rows", json_integer((json_int_t)exported.rows));
    if (call->wants_json)
        fprintf(call->out, "%s\n", lw_json_dump(call->arena, call->json));
    cli_print(call, "%s %s.\n", dry_run ? "Would write" : "Wrote",
              words_count(call->arena, exported.rows, "row"));
    return true;
}

CLI_TOPIC(
    import_players, "Moving in and out",
    {
        .words = "import players",
        .arguments = "FILE",
        .summary = "Load players' balances, openings and skills from a CSV file",
        .help = "The columns are player, ledger, id, value and, optionally, realm. The whole file "
                "is checked "
                "first, and one bad row stops it all. An amount is added to what the player "
                "has earned here; a level or a group's slot is set. No milestone fires.\n\n"
                "Coins and fragments are rounded down, and the total is shown. A row for a name "
                "that has not joined yet waits for its first join.\n\n"
                "The same file again changes nothing, nor does an export of this cluster. A "
                "file that you edit and import again corrects, and needs --correct if most of its "
                "amounts differ. Give files that should add up "
                "a --source each. A FILE of - is standard input.",
        .flags = {{"--realm", "REALM", "the realm of every row"},
                  {"--source", "NAME", "where these balances come from, such as skyblock"},
                  {"--correct", NULL, "this file replaces another that had no --source",
                   .excludes = "--source"},
                  {"--add", NULL, "import it even if it is an export of this cluster"},
                  {"--decimal", "MARK", "point or comma: how to read 1.234 and 1,234"}},
        .examples = {"import players players.csv --dry-run",
                     "import players skyblock.csv --realm skyblock --decimal comma"},
        .reach = CLI_CHANGES,
        .run = import_players,
    },
    {
        .words = "export players",
        .arguments = "[FILE]",
        .summary = "Write every player's balances as the CSV that import players reads",
        .help = "With no FILE it writes to standard output. It reads the state topics, so "
                "no worker need run. If realms keep a ledger separate, there is a further column, "
                "realm.",
        .flags = {{"--dry-run", NULL, "only count the rows"},
                  {"--realm", "REALM", "only this realm's balances and the shared ones"}},
        .examples = {"export players players.csv"},
        .reach = CLI_LIVE,
        .streams = true,
        .run = export_players,
    });
