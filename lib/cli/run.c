/* A whole command line, from parsing to the exit code. */
#include "cli/run.h"

#include <errno.h>
#include <math.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/ask.h"
#include "cli/complete.h"
#include "cli/config.h"
#include "cli/help.h"
#include "cli/parse.h"
#include "cli/realms.h"

enum {
    TIMEOUT_MAX_S = 24 * 60 * 60
};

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

static void note_progress(void *context, const char *sentence)
{
    cli_note(context, "%s", sentence);
}

static bool apply_shared_flags(struct cli_call *call, struct lw_call *op)
{
    static const char *const labels[] = {"--request-id", "--actor", "--realm"};
    for (size_t i = 0; i < LW_COUNT(labels); i++)
        if (!lw_text_is_label(cli_text_or(call, labels[i], ""), LW_CALL_LABEL_MAX_BYTES))
            return cli_usage_error(call, "%s takes at most %d bytes, and no control character.",
                                   labels[i], LW_CALL_LABEL_MAX_BYTES);
    if (strlen(cli_text_or(call, "--reason", "")) > LW_CALL_REASON_MAX_BYTES)
        return cli_usage_error(call, "--reason takes at most %d bytes.", LW_CALL_REASON_MAX_BYTES);
    if (*cli_text_or(call, "--request-id", "random") == '\0')
        return cli_usage_error(call, "--request-id is empty, so it would not stop a repeat.");
    double timeout_s = 0;
    if (!cli_number(call, "--timeout", 0.001, TIMEOUT_MAX_S, &timeout_s))
        return false;
    const struct passwd *user = call->verb->reach >= CLI_LIVE ? getpwuid(getuid()) : NULL;
    op->actor = cli_text_or(call, "--actor",
                            user != NULL ? lw_text_copy(call->arena, user->pw_name) : "operator");
    op->reason = cli_text(call, "--reason");
    op->request_id = cli_text(call, "--request-id");
    op->realm = cli_text(call, "--realm");
    op->dry_run = cli_has(call, "--dry-run");
    op->timeout_ms = llround(timeout_s * 1000);
    return true;
}

static void report_failure(struct cli_call *call)
{
    const struct lw_call *op = call->op;
    if (op->failure.refusal != NULL)
        cli_put(call, "refusal", lw_json_from_message(op->failure.refusal, LW_JSON_DEFAULTS));
    if (op->failure.kind == LW_FAIL_BAD_INPUT)
        cli_usage_error(call, "%s", op->failure.message);
    else if (op->failure.kind == LW_FAIL_TIMED_OUT && op->used_request_id)
        cli_fail(call,
                 "%s To ask again without the risk of applying it twice, add --request-id %s.",
                 op->failure.message, op->request_id);
    else if (op->failure.kind != LW_FAIL_NONE)
        cli_fail(call, "%s", op->failure.message);
}

static bool run_in_session(struct cli_call *call)
{
    struct lw_call op = {.session = lw_session_open("cli", call->settings, call->workers),
                         .arena = call->arena,
                         .progress = note_progress,
                         .context = call};
    call->op = &op;
    bool succeeded = apply_shared_flags(call, &op) &&
                     (call->verb->reach != CLI_READS_CONFIG || cli_find_config(call)) &&
                     (realms_run_verb(call) || call->ended);
    report_failure(call);
    if (call->verb->reach >= CLI_CHANGES && !call->verb->streams)
        cli_report_change(call);
    lw_session_close(op.session);
    call->op = NULL;
    return succeeded;
}

static bool run_verb(struct cli_call *call, struct lw_settings_input *input,
                     struct lw_settings *settings)
{
    struct lw_error error;
    input->find_local_stack = call->verb->reach >= CLI_READS_CONFIG;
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
    return run_in_session(call);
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
    call.workers = process->workers;
    call.table = cli_table_new(&arena, topics);

    if (!dispatch(&call, process, &settings) && call.status == EXIT_SUCCESS)
        call.status = EXIT_FAILURE;
    bool streamed = call.settings != NULL && call.verb->streams;
    if (call.wants_json && !streamed)
        fprintf(call.out, "%s\n", lw_json_dump(&arena, call.json));
    if (fflush(call.out) != 0 || ferror(call.out))
        cli_fail(&call, "Cannot write the output: %s.", strerror(errno));

    lw_log_configure(&(struct lw_log_options){.level = LW_LOG_INFO});
    json_decref(call.json);
    lw_settings_deinit(&settings);
    lw_arena_deinit(&arena);
    return call.status;
}
