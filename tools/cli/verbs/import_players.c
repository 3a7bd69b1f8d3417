/* `import players` and `export players`. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "audit/event.h"
#include "cli/show/grid.h"
#include "cli/show/words.h"
#include "decision/input.h"
#include "operations/admin/outfile.h"
#include "operations/admin/scan.h"
#include "operations/players/exported.h"
#include "operations/players/import.h"
#include "tools/audit/rows.h"

enum {
    DOUBLING_ROWS_MIN = 3 /* Fewer can be chance. */
};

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
    int64_t unit = event_ledger_unit(total->ledger->name);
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

static void show_rounding(struct import *import)
{
    struct cli_call *call = import->call;
    json_t *json = json_object();
    cli_put(call, "rounded_away", json);
    for (size_t i = 0; i < import->rounded_away.count; i++) {
        const struct lw_map_entry *entry = &import->rounded_away.entries[i];
        const char *sum =
            lw_decimal_format(call->arena, *(const lw_sum *)entry->value,
                              event_ledger_unit(entry->key) * LW_DECIMAL_DROPPED_PARTS, false);
        json_object_set_new(json, entry->key, json_string(sum));
        cli_print(call, "Values are rounded down, which leaves out %s %s in all.\n", sum,
                  entry->key);
    }
}

static void show_totals(struct import *import, bool dry_run)
{
    static const char *const headings[] = {"Ledger", "Id",    "Rows",      "Changed", "In the file",
                                           "Before", "Added", "Shortfall", "Waiting"};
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
    cli_put(call, "rows_waiting", json_integer((json_int_t)import->rows_waiting));
    if (import->rows_waiting > 0)
        cli_print(call,
                  "Rows that %s for their player's first join: %s. `lootworks grants list` shows "
                  "them.\n",
                  dry_run ? "would wait" : "wait",
                  words_integer(call->arena, (int64_t)import->rows_waiting));
    show_rounding(import);
}

static bool send_all(struct import *import, bool dry_run)
{
    import->totals = (struct lw_map){0};
    import->rows_waiting = import->rows_adding = import->rows_doubling = 0;
    import->rows_kept = import->rows_corrected = import->rows_new = 0;
    return import_send(import, dry_run) && import_send_named(import, dry_run);
}

static bool refuse_bad_rows(struct import *import)
{
    struct cli_call *call = import->call;
    const char *count = words_count(call->arena, import->bad_count, "bad row");
    if (import->bad_count < IMPORT_ERRORS_SHOWN_MAX)
        return cli_fail(call, "%s has %s. Nothing was changed.", import->path, count);
    return cli_fail(call, "%s has at least %s, and the first %d are named. Nothing was changed.",
                    import->path, count, IMPORT_ERRORS_SHOWN_MAX);
}

static bool skip_own_export(struct import *import)
{
    struct cli_call *call = import->call;
    cli_put(call, "own_export", json_true());
    cli_put(call, "totals", json_array());
    cli_put(call, "rows_changed", json_integer(0));
    cli_print(call,
              "%s is an export of this cluster, which has counted these balances already. Nothing "
              "was changed. To add them once more, use --add.\n",
              import->path);
    return true;
}

/* An export that was edited, or that the cluster has no record of, still shows in its numbers. */
static bool looks_like_own_export(const struct import *import)
{
    return import->source[0] == '\0' && import->rows_doubling >= DOUBLING_ROWS_MIN &&
           import->rows_doubling > import->rows_adding / 2;
}

/* A correction leaves most rows as they were. Another server's file under that path does not. */
static bool may_be_other_file(const struct import *import)
{
    return import->source[0] == '\0' && !import->corrects && import->rows_corrected > 0 &&
           import->rows_kept < import->rows_corrected + import->rows_new;
}

static bool check_and_send(struct import *import, FILE *in)
{
    struct cli_call *call = import->call;
    bool dry_run = admin_dry_run(call), adds = cli_has(call, "--add"), is_export = false;
    if (!import_read(import, in))
        return false;
    if (import->bad_count == 0 && import->worker != NULL && !adds &&
        !exported_look_up(call, import->worker, import->file->rows_hash, &is_export))
        return false;
    if (is_export)
        return skip_own_export(import);
    if (import->bad_count < IMPORT_ERRORS_SHOWN_MAX && !send_all(import, true))
        return false;
    if (import->bad_count > 0)
        return refuse_bad_rows(import);
    if (may_be_other_file(import))
        return cli_fail(call,
                        "%s would change %s that an earlier file of this name brought, and most of "
                        "it differs from that file. Nothing was changed. If it is another "
                        "server's, give it a --source, so that the two add up. If it corrects that "
                        "file, add --correct.",
                        import->path, words_count(call->arena, import->rows_corrected, "balance"));
    if (!adds && looks_like_own_export(import))
        return cli_fail(call,
                        "Most rows of %s would add just what their player has, so it looks like an "
                        "export of this cluster. Nothing was changed. If it is not, use --add.",
                        import->path);
    if (!dry_run && !send_all(import, false)) {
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
    import->corrects = cli_has(call, "--correct");
    const char *decimal = cli_text(call, "--decimal");
    if (decimal == NULL)
        return true;
    import->decimal = lw_text_equal(decimal, "point") ? '.' : ',';
    return import->decimal == '.' || lw_text_equal(decimal, "comma") ||
           cli_usage_error(call, "--decimal is point or comma, not '%s'.", decimal);
}

/* 0 for a pipe, whose name says nothing about what comes through it. */
static uint64_t path_hash(const char *path, FILE *in)
{
    struct stat status;
    char whole[PATH_MAX];
    bool has_name = in != stdin && !lw_text_starts_with(path, "/dev/") &&
                    fstat(fileno(in), &status) == 0 && S_ISREG(status.st_mode) &&
                    realpath(path, whole) != NULL;
    return has_name ? lw_order_hash(lw_text_bytes(whole)) : 0;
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
    import.named = sorter_open(SORTER_MEMORY_BYTES);
    import.file = LW_NEW(call->arena, ImportedFile);
    import.file->path_hash = path_hash(import.path, in);
    bool ok = check_and_send(&import, in);
    cli_put(call, "rows", json_integer((json_int_t)import.row_count));
    cli_put(call, "bad_rows", json_integer((json_int_t)import.bad_count));
    sorter_close(import.rows);
    sorter_close(import.named);
    if (!piped)
        (void)fclose(in);
    return ok;
}

struct export
{
    FILE *out; /* NULL in a dry run. */
    uint64_t rows;
    uint64_t rows_hash;
    uint64_t debts;
};

static bool write_balances(void *context, const struct scan_row *row)
{
    struct export *export = context;
    const Head *head = scan_head(row);
    export->debts += head != NULL ? head->n_debts : 0;
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        export->rows++;
        export->rows_hash += exported_row_hash(row->arena, row->subject, balance);
        if (export->out == NULL)
            continue;
        fprintf(export->out, "%s,%s,", row->subject, balance->ledger);
        if (balance->id[0] != '\0')
            rows_write_csv_text(export->out, balance->id);
        fprintf(export->out, ",%s\n",
                lw_decimal_format(row->arena, balance->amount, event_ledger_unit(balance->ledger),
                                  false));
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
    struct cli_values with_rows = {0};
    for (size_t i = 0; i < workers.count; i++) {
        uint64_t rows_before = export->rows;
        struct scan scan = {workers.items[i], NULL, scan_wants_heads, write_balances, export};
        if (admin_worker(scan.worker)->ledger_count > 0 && !scan_rows(call, &scan))
            return false;
        if (export->rows > rows_before)
            LW_APPEND(call->arena, with_rows.items, with_rows.count, scan.worker);
    }
    for (size_t i = 0; export->out != NULL && i < with_rows.count; i++)
        if (!exported_record(call, with_rows.items[i], export->rows_hash))
            return false;
    return true;
}

static bool export_players(struct cli_call *call)
{
    bool dry_run = admin_dry_run(call);
    const char *path = dry_run ? NULL : cli_text(call, "FILE");
    struct outfile file = {.out = dry_run ? NULL : call->out};
    if (path != NULL && !outfile_open(call, path, &file))
        return false;
    struct export export = {.out = file.out};
    bool ok = write_players(call, &export);
    if (ok && export.debts > 0)
        cli_note(call, "The export leaves out %s, which `lootworks debts list` shows.",
                 words_count(call->arena, export.debts, "debt"));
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

CLI_TOPIC(
    import_players, "Moving in and out",
    {
        .words = "import players",
        .arguments = "FILE",
        .summary = "Load players' balances, openings and skills from a CSV file",
        .help = "The columns are player, ledger, id and value. The whole file is checked "
                "first, and one bad row stops it all. An amount is added to what the player "
                "has earned here; a level or a group's slot is set. No milestone fires.\n\n"
                "Coins and fragments are rounded down, and the total is shown. A row for a name "
                "that has not joined yet waits for its first join.\n\n"
                "The same file again changes nothing, nor does an export of this cluster. A "
                "file that you edit and import again corrects, and needs --correct if most of its "
                "amounts differ. Give files that should add up "
                "a --source each. A FILE of - is standard input.",
        .flags = {{"--source", "NAME", "where these balances come from, such as skyblock"},
                  {"--correct", NULL, "this file replaces another that had no --source",
                   .excludes = "--source"},
                  {"--add", NULL, "import it even if it is an export of this cluster"},
                  {"--decimal", "MARK", "point or comma: how to read 1.234 and 1,234"}},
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
