/* Chooses between the pushed config and a folder, and runs a worker's loader on it. */
#include "cli/config.h"

#include "base/checked.h"
#include "operations/config/versions.h"

enum {
    /* These verbs also work with no cluster, so they do not wait long for one. */
    OPTIONAL_TIMEOUT_MS = 3000
};

static const char *source_of(const struct lw_settings *settings, const char *name)
{
    for (size_t i = 0; i < settings->value_count; i++)
        if (lw_text_equal(settings->values[i].name, name))
            return settings->values[i].source;
    return "default";
}

/* For a verb such as `explain`, --config names the folder to show. Others find settings by it. */
static bool may_be_pushed(const struct cli_call *call)
{
    const struct lw_settings *settings = call->settings;
    if (lw_text_equal(settings->config_source, "folder"))
        return false;
    return call->verb->reach >= CLI_LIVE ||
           (!lw_text_equal(source_of(settings, "config"), "--config") &&
            !lw_text_equal(source_of(settings, "brokers"), "default"));
}

/* Returns NULL with no failure if it is certain that no version is in force, and none is required.
 */
static const struct lw_snapshot *read_pushed(struct lw_call *op, bool is_required)
{
    struct lw_config_history history;
    if (!lw_config_history(op, &history) ||
        !(is_required || history.denial != NULL || lw_config_is_pushed(&history)))
        return NULL;
    const ConfigChange *change = lw_config_find(op, &history, NULL);
    return change != NULL ? lw_config_files(op, change) : NULL;
}

bool cli_find_config(struct cli_call *call)
{
    if (call->has_config)
        return true;
    call->has_config = true;
    bool is_offline = call->verb->reach < CLI_LIVE;
    bool is_required = is_offline && lw_text_equal(call->settings->config_source, "pushed");
    struct lw_settings settings = *call->settings;
    if (is_offline && !is_required)
        settings.connect_timeout_ms =
            LW_MIN(settings.connect_timeout_ms, (int64_t)OPTIONAL_TIMEOUT_MS);
    struct lw_session session = *call->op->session;
    session.settings = &settings;
    struct lw_call op = {.session = &session, .arena = call->arena};
    const struct lw_snapshot *pushed =
        is_required || may_be_pushed(call) ? read_pushed(&op, is_required) : NULL;
    if (pushed != NULL) {
        call->config = &pushed->folder;
        if (is_offline) {
            cli_put(call, "config_version", lw_json_string(pushed->version));
            cli_note(call, "This is the pushed config %s. For a folder, give --config DIR.",
                     pushed->version);
        }
        return true;
    }
    if (is_required)
        return cli_fail(call, "%s", op.failure.message);
    /* The live verbs take only the realms' names from it, and an analyst may not read the topic. */
    if (op.failure.kind != LW_FAIL_NONE && is_offline)
        cli_note(call, "Using the local config, which may differ from a pushed one. %s",
                 op.failure.message);
    if (*settings.config != '\0') {
        struct lw_folder *folder = LW_ALLOC(call->arena, struct lw_folder, 1);
        folder->root = settings.config;
        call->config = folder;
    }
    return true;
}

void cli_note_config_errors(struct cli_call *call, const struct lw_report *report)
{
    if (report->errors.count == 0)
        return;
    const char *root = call->config != NULL ? call->config->root : NULL;
    cli_note(call,
             "Errors in the config leave something out. 'lootworks check %s' lists all %zu%s. "
             "The first:\n  %s",
             root != NULL ? root : "DIR", report->errors.count,
             root != NULL ? "" : ", after 'lootworks config pull DIR'",
             lw_finding_format(call->arena, &report->errors.items[0]));
}

const void *cli_load(struct cli_call *call, const void *(*load)(struct lw_loader *loader))
{
    (void)cli_find_config(call);
    struct lw_loader loader;
    lw_loader_init(&loader, call->arena, call->config);
    const void *config = load(&loader);
    cli_note_config_errors(call, loader.report);
    return config;
}
