/* A whole command line, from parsing to the exit code. */
#include "cli/run.h"

#include <errno.h>
#include <stdlib.h>

#include "audit/store.h"
#include "cli/ask.h"
#include "cli/complete.h"
#include "cli/help.h"
#include "cli/link.h"
#include "cli/parse.h"
#include "cli/realms.h"

const char *cli_version(void)
{
    return LW_VERSION;
}

static bool print_version(struct cli_call *call)
{
    cli_put(call, "version", json_string(LW_VERSION));
    cli_print(call, "lootworks %s\n", LW_VERSION);
    return true;
}

static bool run_verb(struct cli_call *call, struct lw_settings_input *input,
                     struct lw_settings *settings)
{
    struct lw_error error;
    input->find_local_stack = call->verb->reach >= CLI_LIVE;
    /* Such a verb reads no setting, so a broken lootworks.yml must not stop it. */
    if (call->verb->reach == CLI_OFFLINE) {
        lw_settings_init(settings);
    } else if (!lw_settings_load(settings, input, &error)) {
        cli_fail(call, "%s", error.text);
        call->status = LW_EXIT_BAD_SETTINGS;
        return false;
    }
    struct lw_log_options log = lw_settings_log(settings, "lootworks");
    log.stream = call->err;
    if (log.format == LW_LOG_AUTO)
        log.format = LW_LOG_TEXT;
    /* A verb reports its own failure once, so the libraries' lines would only repeat it. */
    if (log.level == LW_LOG_INFO)
        log.level = LW_LOG_WARNING;
    lw_log_configure(&log);

    call->settings = settings;
    bool succeeded = call->verb->run(call) || call->ended;
    if (succeeded && cli_has(call, "--realm"))
        realms_warn(call, cli_text(call, "--realm"));
    if (call->verb->reach >= CLI_CHANGES && !call->verb->streams)
        cli_report_change(call);
    return succeeded;
}

static bool dispatch(struct cli_call *call, const struct cli_process *process,
                     struct lw_settings *settings)
{
    if (process->argc > 0 && lw_text_equal(process->argv[0], CLI_COMPLETE_WORD)) {
        cli_complete(call, process->argc - 1, process->argv + 1);
        return true;
    }
    struct cli_line line = {.settings.environment = process->environment};
    if (!cli_parse(call, process->argc, process->argv, &line))
        return false;
    if (line.wants_version)
        return print_version(call);
    if (line.wants_help) {
        call->wants_json = false;
        return cli_help(call, line.words);
    }
    return run_verb(call, &line.settings, settings);
}

int cli_run(const struct cli_topic *const *topics, const struct cli_process *process)
{
    struct lw_arena arena = {0};
    struct lw_settings settings = {0};
    struct cli_call call = {
        .arena = &arena, .out = process->out, .err = process->err, .json = json_object()};
    call.table = cli_table_new(&arena, topics);

    if (!dispatch(&call, process, &settings) && call.status == EXIT_SUCCESS)
        call.status = EXIT_FAILURE;
    bool streamed = call.settings != NULL && call.verb->streams;
    if (call.wants_json && !streamed)
        fprintf(call.out, "%s\n", lw_json_dump(&arena, call.json));
    if (fflush(call.out) != 0 || ferror(call.out))
        cli_fail(&call, "Cannot write the output: %s.", strerror(errno));

    cli_link_close(call.link);
    audit_store_close(call.audit);
    lw_log_configure(&(struct lw_log_options){.level = LW_LOG_INFO});
    json_decref(call.json);
    lw_settings_deinit(&settings);
    lw_arena_deinit(&arena);
    return call.status;
}
