/* Drives the simulated network: its clients' Kafka and journals, the audit log, and the tick. */
#include "tools/simulate/live/network.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/topic.h"
#include "client/memory.h"
#include "client/real.h"
#include "kafka/reader.h"

enum {
    TICK_MS = 20,
    TICK_MAX_EVENTS = 5000,
    TERMINAL_EVERY_MS = 200,
    LOG_EVERY_MS = 5000,
};

struct machine {
    struct lw_client_kafka *kafka;
    struct lw_client_file *file;
    struct lw_client_memory memory;
};

struct network {
    struct cli_call *call;
    const struct network_run *run;
    struct sim_world *world;
    struct machine *machines;
    struct lw_reader *audit;
    struct lw_arena scratch;
    bool on_terminal;
    /* Monotonic. */
    int64_t started_ms, shown_ms, moved_ms;
    struct sim_progress progress;
};

static volatile sig_atomic_t stops_asked;

static void ask_to_stop(int signal_number)
{
    (void)signal_number;
    stops_asked++;
}

static bool connect_server(void *context, size_t server, struct lw_client_transport *transport,
                           struct lw_client_storage *storage, struct lw_error *error)
{
    (void)error;
    struct network *network = context;
    struct machine *machine = &network->machines[server];
    machine->kafka = lw_client_kafka_open(network->call->settings);
    *transport = lw_client_kafka_transport(machine->kafka);
    *storage = machine->file != NULL ? lw_client_file_storage(machine->file)
                                     : lw_client_memory_storage(&machine->memory);
    return true;
}

static void disconnect_server(void *context, size_t server)
{
    struct machine *machine = &((struct network *)context)->machines[server];
    lw_client_kafka_close(machine->kafka);
    machine->kafka = NULL;
}

static void trace(void *context, const char *line)
{
    cli_note(((struct network *)context)->call, "%s", line);
}

static bool open_journals(struct network *network, struct lw_error *error)
{
    const struct network_run *run = network->run;
    for (size_t i = 0; run->journals != NULL && i <= run->options.servers; i++) {
        const char *path = lw_text_format(network->call->arena, "%s/%08" PRIx32 "-%zu.journal",
                                          run->journals, run->options.run, i + 1);
        if ((network->machines[i].file = lw_client_file_open(path, error)) == NULL)
            return false;
    }
    return true;
}

/* Every worker's, since a play's worker may send commands to any other. */
static bool open_audit(struct network *network, struct lw_error *error)
{
    const struct cli_call *call = network->call;
    struct lw_reader_source sources[LW_CONTRACT_COUNT];
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        sources[i] =
            (struct lw_reader_source){.topic = lw_topic_name(call->arena, call->settings->prefix,
                                                             lw_contracts[i]->name, LW_TOPIC_AUDIT),
                                      .from = LW_FROM_END};
    network->audit = lw_reader_open_for(LW_READER_LASTING, call->settings, "lootworks-simulate",
                                        sources, LW_CONTRACT_COUNT, error);
    return network->audit != NULL;
}

static void read_audit(struct network *network, int64_t until_ms)
{
    for (int i = 0; i < TICK_MAX_EVENTS; i++) {
        struct lw_reader_record record;
        struct lw_error error;
        enum lw_reader_status status =
            lw_reader_next(network->audit, lw_clock_left_ms(until_ms), &record, &error);
        if (status == LW_READER_FAILED)
            lw_log_outage("audit", LW_LOG_ERROR, "%s", error.text);
        if (status != LW_READER_RECORD)
            return;
        const AuditEvent *event = LW_UNPACK(&network->scratch, AuditEvent, record.value);
        if (event != NULL)
            sim_world_observe(network->world, event);
        lw_arena_reset(&network->scratch);
    }
}

static void show_progress(struct network *network, int64_t now_ms)
{
    static const char *const phases[] = {"starting", "playing", "settling", "settled"};
    const struct sim_progress *progress = &network->progress;
    if (now_ms - network->shown_ms < (network->on_terminal ? TERMINAL_EVERY_MS : LOG_EVERY_MS))
        return;
    network->shown_ms = now_ms;
    fprintf(network->call->err,
            "%s%3" PRId64 " s %-8s %3" PRId64 "%%  %zu online  %" PRId64 " commands  %" PRId64
            " deliveries%s",
            network->on_terminal ? "\r" : "", (now_ms - network->started_ms) / 1000,
            phases[progress->phase], progress->actions * 100 / LW_MAX(progress->actions_planned, 1),
            progress->online, progress->commands, progress->deliveries,
            network->on_terminal ? "\033[K" : "\n");
    fflush(network->call->err);
}

/* While players act, the time-out counts from the last answer. Otherwise it is for a whole phase.
 */
static bool has_timed_out(struct network *network, int64_t now_ms)
{
    struct sim_progress before = network->progress;
    struct sim_progress progress = network->progress = sim_world_progress(network->world);
    if (progress.phase != before.phase ||
        (progress.phase == SIM_PLAYING && progress.answers != before.answers))
        network->moved_ms = now_ms;
    return now_ms - network->moved_ms > network->run->timeout_ms;
}

static void run_ticks(struct network *network)
{
    int64_t wall_at_zero_ms = lw_clock_wall_ms() - lw_clock_monotonic_ms();
    network->started_ms = network->shown_ms = network->moved_ms = lw_clock_monotonic_ms();
    while (network->progress.phase != SIM_SETTLED && stops_asked < 2) {
        int64_t now_ms = lw_clock_monotonic_ms();
        if (stops_asked > 0)
            sim_world_wind_down(network->world);
        sim_world_step(network->world, wall_at_zero_ms + now_ms);
        if (has_timed_out(network, now_ms))
            break;
        show_progress(network, now_ms);
        read_audit(network, now_ms + TICK_MS);
    }
    if (network->on_terminal)
        fputs("\r\033[K", network->call->err);
}

static bool judge(struct cli_call *call, const struct sim_report *report)
{
    if (report->waiting_for != NULL)
        return cli_fail(call,
                        "The run did not settle: it was waiting for %s. `lootworks status` shows "
                        "whether every worker is running.",
                        report->waiting_for);
    return report->problem_total == 0 ||
           cli_fail(call, "The run found %" PRId64 " problems.", report->problem_total);
}

static bool play(struct network *network)
{
    struct sim_options options = network->run->options;
    options.host = (struct sim_host){.context = network,
                                     .connect = connect_server,
                                     .disconnect = disconnect_server,
                                     .trace = network->run->traces ? trace : NULL};
    network->world = sim_world_open(&options);

    struct sigaction stop = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, on_int, on_term;
    stops_asked = 0;
    sigaction(SIGINT, &stop, &on_int);
    sigaction(SIGTERM, &stop, &on_term);
    run_ticks(network);
    sigaction(SIGINT, &on_int, NULL);
    sigaction(SIGTERM, &on_term, NULL);

    struct sim_report report = sim_world_report(network->world, network->call->arena);
    network_summarize(network->call, &options, &report,
                      lw_clock_monotonic_ms() - network->started_ms);
    return judge(network->call, &report);
}

bool network_play(struct cli_call *call, const struct network_run *run)
{
    struct network network = {
        .call = call,
        .run = run,
        .machines = LW_ALLOC(call->arena, struct machine, run->options.servers + 1),
        .on_terminal = isatty(fileno(call->err)) && !run->traces,
    };
    struct lw_error error;
    bool fine = open_journals(&network, &error) && open_audit(&network, &error)
                    ? play(&network)
                    : cli_fail(call, "%s", error.text);
    sim_world_close(network.world);
    lw_reader_close(network.audit);
    for (size_t i = 0; i <= run->options.servers; i++) {
        lw_client_file_close(network.machines[i].file);
        lw_client_memory_deinit(&network.machines[i].memory);
    }
    lw_arena_deinit(&network.scratch);
    return fine;
}
