/* `audit export`. */
#include "base/suggest.h"
#include "base/words.h"
#include "tools/audit/export.h"

static bool choose_format(struct cli_call *call, struct export *export)
{
    const char *format = cli_text(call, "--format");
    if (format == NULL) {
        export->writer.csv = export->path != NULL &&
                             lw_text_ends_with(lw_text_lower(call->arena, export->path), ".csv");
        return true;
    }
    export->writer.csv = lw_text_equal_any_case(format, "csv");
    return export->writer.csv || lw_text_equal_any_case(format, "jsonl") ||
           cli_usage_error(call, "--format is jsonl or csv, not '%s'.", format);
}

static bool choose_entries(struct cli_call *call, struct row_writer *writer)
{
    struct lw_names names = cli_list(call, "--entry");
    writer->entries = names.count == 0 ? ~0U : 0;
    for (size_t i = 0; i < names.count; i++) {
        size_t entry = 0;
        while (entry < ENTRY_COUNT && !lw_text_equal(names.items[i], row_entries[entry]))
            entry++;
        if (entry == ENTRY_COUNT)
            return cli_usage_error(
                call, "There is no kind of row called '%s'%s", names.items[i],
                lw_suggest_among(call->arena, names.items[i], row_entries, ENTRY_COUNT));
        writer->entries |= 1U << entry;
    }
    return true;
}

static const char *describe_options(struct cli_call *call, const struct export *export)
{
    static const char *const flags[] = {"--from",  "--to",    "--server", "--worker",
                                        "--entry", "--realm", "--actor",  "--crate"};
    const char *text = lw_text_format(call->arena, "--prefix %s --format %s",
                                      call->settings->prefix, export->writer.csv ? "csv" : "jsonl");
    if (export->query.player != NULL)
        text = lw_text_format(call->arena, "%s --player %s", text, export->query.player);
    for (size_t i = 0; i < LW_COUNT(flags); i++) {
        struct lw_names values = cli_list(call, flags[i]);
        for (size_t j = 0; j < values.count; j++)
            text = lw_text_format(call->arena, "%s %s %s", text, flags[i], values.items[j]);
    }
    return text;
}

static bool export_log(struct cli_call *call)
{
    struct export export = {
        .query = {.server = cli_text(call, "--server")},
        .writer = {.out = call->out},
        .path = cli_text(call, "--out"),
        .resumes = cli_has(call, "--resume"),
    };
    const char *player = cli_text(call, "--player");
    if (!choose_format(call, &export) || !choose_entries(call, &export.writer) ||
        !cli_audit_query(call, &export.query) || !cli_audit_filters(call, &export.query) ||
        (player != NULL && !cli_audit_player(call, &export.query, player)))
        return false;
    export.writer.player = export.query.player;
    export.writer.realm = export.query.realm;
    export.options = describe_options(call, &export);
    if (!export_run(call, &export))
        return false;
    if (export.path != NULL && call->wants_json)
        fprintf(call->out, "{\"events\":%ju,\"rows\":%ju}\n", (uintmax_t) export.event_count,
                (uintmax_t) export.writer.count);
    else if (export.path != NULL)
        cli_print(call, "Wrote %s to %s, as %s.\n",
                  words_count(call->arena, export.event_count, "event"), export.path,
                  words_count(call->arena, export.writer.count, "row"));
    return true;
}

CLI_TOPIC(audit, "Audit",
          {
              .words = "audit export",
              .summary = "Write the audit log as flat rows, in JSON lines or CSV",
              .help = "Each event gives one row, and one more for each fact, movement, outcome of "
                      "a roll, good, sent command, delivery step and case in it. docs/audit.md "
                      "describes the columns.\n\n"
                      "With --out, FILE.position records how far the export has come. --resume "
                      "goes on from there, after an interruption or to add what is new.",
              .flags = {{"--out", "FILE", "write here, not to standard output"},
                        {"--format", "FORMAT",
                         "jsonl or csv; a FILE that ends in .csv implies csv"},
                        {"--resume", NULL, "add to FILE what it lacks", .needs = "--out",
                         .excludes = "--file"},
                        AUDIT_TIME_FLAGS,
                        {"--player", "PLAYER", "only what concerns this player"},
                        {"--server", "ID", "only what this game server asked for or was handed"},
                        AUDIT_WORKER_FLAG,
                        AUDIT_FILTER_FLAGS,
                        {"--entry", "KIND", "only rows of this kind", .repeats = true},
                        AUDIT_FILE_FLAG},
              .examples = {"audit export --out audit.jsonl --resume",
                           "audit export --from 7d --entry movement --out ledger.csv",
                           "audit export --player Notch --worker crates"},
              .reach = CLI_LIVE,
              .streams = true,
              .run = export_log,
          });
