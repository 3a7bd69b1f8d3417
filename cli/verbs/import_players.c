/* `import players` and `export players`. */
#include <errno.h>
#include <stdlib.h>

#include "cli/admin/outfile.h"
#include "cli/admin/scan.h"
#include "cli/audit/event.h"
#include "cli/audit/rows.h"
#include "cli/players/import.h"
#include "cli/show/grid.h"
#include "cli/show/words.h"
#include "decision/input.h"

static int by_key(const void *a, const void *b)
{
    return strcmp(((const struct lw_map_entry *)a)->key, ((const struct lw_map_entry *)b)->key);
}

/* Levels are set and not added, so only their sum in the file means anything. */
static json_t *show_total(struct grid *grid, const struct import_total *total)
{
    static const char *const names[] = {"in_file", "imported_before", "added", "shortfall"};
    struct lw_arena *arena = grid->arena;
    int64_t unit = event_ledger_unit(total->ledger->name);
    amount_sum sums[] = {total->in_file, total->in_file - total->moved + total->shortfall,
                         total->moved, total->shortfall};
    json_t *json = json_pack("{s:s, s:o, s:I, s:I}", "ledger", total->ledger->name, "id",
                             lw_json_string(total->id), "rows", (json_int_t)total->rows,
                             "rows_changed", (json_int_t)total->rows_changed);
    grid_cell(grid, total->ledger->name);
    grid_cell(grid, total->id);
    grid_cell(grid, words_integer(arena, (int64_t)total->rows));
    grid_cell(grid, words_integer(arena, (int64_t)total->rows_changed));
    for (size_t i = 0; i < LW_COUNT(sums); i++) {
        bool applies = i == 0 || !total->ledger->of_levels;
        grid_cell(grid, applies ? amount_format(arena, sums[i], unit, true) : "-");
        if (applies)
            json_object_set_new(json, names[i],
                                json_string(amount_format(arena, sums[i], unit, false)));
    }
    return json;
}

static void show_totals(struct import *import, bool dry_run)
{
    static const char *const headings[] = {"Ledger",      "Id",     "Rows",  "Changed",
                                           "In the file", "Before", "Added", "Shortfall"};
    struct cli_call *call = import->call;
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], i >= 2);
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
}

static bool check_and_send(struct import *import, FILE *in)
{
    struct cli_call *call = import->call;
    bool dry_run = admin_dry_run(call);
    if (!import_read(import, in) || !import_send(import, true))
        return false;
    if (import->bad_count > 0)
        return cli_fail(call, "%s has %s. Nothing was changed.", import->path,
                        words_count(call->arena, import->bad_count, "bad row"));
    if (!dry_run && !import_send(import, false)) {
        cli_note(call, "The import stopped part of the way. Run it again to finish it.");
        return false;
    }
    show_totals(import, dry_run);
    return import->bad_count == 0 ||
           cli_fail(call,
                    "%s that passed the check could not be imported, and all others were. Mend "
                    "the cause and run it again.",
                    words_count(call->arena, import->bad_count, "row"));
}

static bool read_flags(struct cli_call *call, struct import *import)
{
    import->source = cli_has(call, "--source") ? cli_text(call, "--source") : "";
    if (cli_has(call, "--source") && !lw_subject_is_well_formed(import->source))
        return cli_usage_error(call, "--source is 1 to 100 letters, digits and \"-_.:\".");
    const char *decimal = cli_text(call, "--decimal");
    if (decimal == NULL)
        return true;
    import->decimal = lw_text_equal(decimal, "point") ? '.' : ',';
    return import->decimal == '.' || lw_text_equal(decimal, "comma") ||
           cli_usage_error(call, "--decimal is point or comma, not '%s'.", decimal);
}

static bool import_players(struct cli_call *call)
{
    struct import import = {.call = call, .path = cli_text(call, "FILE")};
    if (!read_flags(call, &import))
        return false;
    bool piped = lw_text_equal(import.path, "-");
    FILE *in = piped ? stdin : fopen(import.path, "r");
    if (in == NULL)
        return cli_fail(call, "Cannot read %s: %s.", import.path, strerror(errno));
    import.errors = json_array();
    cli_put(call, "errors", import.errors);
    import.rows = sorter_open(SORTER_MEMORY_BYTES);
    bool ok = check_and_send(&import, in);
    cli_put(call, "rows", json_integer((json_int_t)import.row_count));
    cli_put(call, "bad_rows", json_integer((json_int_t)import.bad_count));
    sorter_close(import.rows);
    if (!piped)
        (void)fclose(in);
    return ok;
}

struct export
{
    FILE *out; /* NULL in a dry run. */
    uint64_t rows;
};

static bool write_balances(void *context, const struct scan_row *row)
{
    struct export *export = context;
    const Head *head = scan_head(row);
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        export->rows++;
        if (export->out == NULL)
            continue;
        fprintf(export->out, "%s,%s,", row->subject, balance->ledger);
        if (balance->id[0] != '\0')
            rows_write_csv_text(export->out, balance->id);
        fprintf(
            export->out, ",%s\n",
            amount_format(row->arena, balance->amount, event_ledger_unit(balance->ledger), false));
    }
    return true;
}

static bool write_players(struct cli_call *call, struct export *export)
{
    struct cli_values workers;
    if (!admin_present_workers(call, &workers))
        return false;
    if (export->out != NULL)
        fputs("player,ledger,id,value\n", export->out);
    for (size_t i = 0; i < workers.count; i++) {
        struct scan scan = {workers.items[i], NULL, scan_wants_heads, write_balances, export};
        if (admin_worker(scan.worker)->ledger_count > 0 && !scan_rows(call, &scan))
            return false;
    }
    return true;
}

static bool export_players(struct cli_call *call)
{
    bool dry_run = admin_dry_run(call);
    const char *path = dry_run ? NULL : cli_text(call, "FILE");
    struct outfile file = {.out = dry_run ? NULL : call->out};
    if (path != NULL && !outfile_open(call, path, &file))
        return false;
    struct export export = {file.out, 0};
    bool ok = write_players(call, &export);
    if (path != NULL)
        ok = outfile_close(call, &file, ok);
    if (!ok || (path == NULL && !dry_run))
        return ok;
    cli_put(call, "rows", json_integer((json_int_t) export.rows));
    if (call->wants_json)
        fprintf(call->out, "%s\n", lw_json_dump(call->arena, call->json));
    cli_print(call, "%s %s.\n", dry_run ? "Would write" : "Wrote",
              words_count(call->arena, export.rows, "row"));
    return true;
}

CLI_TOPIC(import_players, "Moving in and out",
          {
              .words = "import players",
              .arguments = "FILE",
              .summary = "Load players' balances, openings and skills from a CSV file",
              .help = "The columns are player, ledger, id and value. The whole file is checked "
                      "first, and one bad row stops it all. An amount is added to what the player "
                      "has earned here; a level or a group's slot is set. No milestone fires.\n\n"
                      "The same file again changes nothing, and a corrected one corrects. Give "
                      "files that should add up a --source each. A FILE of - is standard input.",
              .flags = {ADMIN_DRY_RUN_FLAG,
                        {"--source", "NAME", "where these balances come from, such as skyblock"},
                        {"--decimal", "MARK", "point or comma: how to read 1.234 and 1,234"},
                        {"--reason", "TEXT", "why, for the audit log"}},
              .examples = {"import players players.csv --dry-run",
                           "import players skyblock.csv --source skyblock --decimal comma"},
              .reach = CLI_CHANGES,
              .run = import_players,
          },
          {
              .words = "export players",
              .arguments = "[FILE]",
              .summary = "Write every player's balances as the CSV that import players reads",
              .help = "With no FILE it writes to standard output. It reads the state topics, so "
                      "no worker need run.",
              .flags = {{"--dry-run", NULL, "only count the rows"}},
              .examples = {"export players players.csv"},
              .reach = CLI_LIVE,
              .streams = true,
              .run = export_players,
          });
