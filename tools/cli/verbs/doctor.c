/* `doctor`. */
#include "cli/show/words.h"
#include "operations/cluster/checkup.h"

static bool doctor(struct cli_call *call)
{
    struct checkup checkup = {
        .call = call,
        .arena = call->arena,
        .settings = call->settings,
        .workers = roster_workers(call),
        .findings = json_array(),
    };
    cli_put(call, "findings", checkup.findings);
    checkup_dice(&checkup);
    checkup_kafka(&checkup);
    checkup_redis(&checkup);
    checkup_workers(&checkup);
    for (size_t i = 0; i < checkup.workers.count; i++)
        if (checkup.has_topics && lw_text_equal(checkup.workers.items[i], "mailbox"))
            checkup_mailbox(&checkup);
    if (checkup.kafka != NULL)
        rd_kafka_destroy(checkup.kafka);

    size_t faults = checkup.counts[CHECKUP_FAULT];
    size_t warnings = checkup.counts[CHECKUP_WARNING];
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
