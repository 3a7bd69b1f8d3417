/* `report`: one page on a period of the audit log. */
#include <errno.h>

#include "base/words.h"
#include "cli/audit.h"
#include "tools/audit/report/sections.h"

static bool read_earlier_cases(struct cli_call *call, const struct audit_query *period,
                               struct digest *digest)
{
    const char *mailbox = "mailbox";
    struct audit_query earlier = *period;
    earlier.will_read_again = true;
    earlier.from_ms = 0;
    earlier.to_ms = period->from_ms;
    earlier.workers = (struct audit_names){&mailbox, 1};
    struct audit_log log = audit_log_open(&earlier);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        digest_add_cases(digest, event);
    return cli_audit_close(call, &log);
}

static bool read_period(struct cli_call *call, const struct audit_query *period,
                        struct digest *digest)
{
    struct audit_log log = audit_log_open(period);
    digest->tables = &log.tables;
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        digest_add(digest, &log.arena, event);
        digest_add_cases(digest, event);
    }
    digest->tables = NULL;
    return cli_audit_close(call, &log);
}

static bool write_file(struct cli_call *call, const char *path, const struct digest *digest)
{
    const char *title = cli_text(call, "--title");
    FILE *out = fopen(path, "w");
    if (out == NULL)
        return cli_fail(call, "Cannot write %s: %s.", path, strerror(errno));
    report_write(out, digest, title != NULL ? title : "Lootworks report");
    bool failed = ferror(out) != 0;
    return (fclose(out) == 0 && !failed) ||
           cli_fail(call, "Cannot write %s: %s.", path, strerror(errno));
}

static bool report(struct cli_call *call)
{
    const char *path = cli_text_or(call, "--out", "report.html");
    struct audit_query period = {0};
    struct digest digest = {.arena = call->arena};
    if (!cli_audit_query(call, &period) || !cli_audit_filters(call, &period))
        return false;
    digest.realm = period.realm;
    bool written = (period.from_ms <= 0 || read_earlier_cases(call, &period, &digest)) &&
                   read_period(call, &period, &digest) && write_file(call, path, &digest);
    size_t open_cases = digest_open_cases(&digest);
    if (written && call->wants_json) {
        cli_put(call, "file", lw_json_string(path));
        json_object_update_new(call->json, report_json(&digest));
    }
    digest_deinit(&digest);
    if (!written)
        return false;
    cli_print(call, "Wrote %s: %s, %s.\n", path, words_count(call->arena, digest.events, "event"),
              words_count(call->arena, open_cases, "open case"));
    return true;
}

CLI_TOPIC(report, "Audit",
          {
              .words = "report",
              .summary = "Write a page of charts on a period",
              .help = "One HTML file that needs nothing else: sources and sinks of each currency, "
                      "published against observed odds, boss fights, skill picks and open cases. "
                      "--json also prints all of these figures.",
              .flags = {AUDIT_TIME_FLAGS,
                        AUDIT_FILTER_FLAGS,
                        {"--out", "FILE", "the page to write; report.html by default"},
                        {"--title", "TEXT", "the page's heading"},
                        AUDIT_FILE_FLAG},
              .examples = {"report --from 7d", "report --from 2026-03-01 --to 2026-03-31"},
              .reach = CLI_LIVE,
              .run = report,
          });
