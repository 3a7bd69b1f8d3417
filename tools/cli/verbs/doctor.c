/* `doctor`. */
#include "operations/cluster/doctor.h"

#include "base/words.h"
#include "cli/call.h"

static void show_finding(void *context, const struct lw_doctor_finding *finding)
{
    struct cli_call *call = context;
    cli_print(call, "%-8s %-10s %s\n", finding->level_name, finding->check, finding->message);
    if (finding->mend != NULL)
        cli_print(call, "%-19s %s\n", "", finding->mend);
    (void)fflush(call->out);
    json_array_append_new(
        json_object_get(call->json, "findings"),
        json_pack("{s:s, s:s, s:o, s:o}", "level", finding->level_name, "check", finding->check,
                  "message", lw_json_string(finding->message), "mend",
                  finding->mend != NULL ? lw_json_string(finding->mend) : json_null()));
}

static bool doctor(struct cli_call *call)
{
    cli_put(call, "findings", json_array());
    struct lw_doctor_report report;
    if (!lw_doctor(call->op, (struct lw_doctor_request){cli_list(call, "WORKER"), show_finding},
                   &report))
        return false;
    size_t faults = report.counts[CHECKUP_FAULT], warnings = report.counts[CHECKUP_WARNING];
    cli_put(call, "faults", json_integer((json_int_t)faults));
    cli_put(call, "warnings", json_integer((json_int_t)warnings));
    cli_print(call, "\n%s, %s.\n", words_count(call->arena, faults, "fault"),
              words_count(call->arena, warnings, "warning"));
    return faults == 0;
}

CLI_TOPIC(
    doctor, "Cluster",
    {
        .words = "doctor",
        .arguments = "[WORKER...]",
        .summary = "Check Kafka, Redis, topics, clocks and workers, and say how to mend faults",
        .help = "It exits with 1 if it finds a fault. To read the brokers' clocks it appends "
                "a tick to each partition of one command topic, which changes nothing.",
        .examples = {"doctor", "doctor crates mailbox --json"},
        .reach = CLI_LIVE,
        .settings = {"--topics-", "--session-timeout-"},
        .run = doctor,
    });
