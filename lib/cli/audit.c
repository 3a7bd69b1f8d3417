/* The audit log as verbs use it. */
#include "cli/audit.h"

#include "base/clock.h"
#include "base/suggest.h"
#include "cli/ask.h"
#include "decision/realms_file.h"
#include "game/contracts.h"

static const char *optional(const struct cli_call *call, const char *flag)
{
    return lw_map_get(&call->values, flag) != NULL ? cli_text(call, flag) : NULL;
}

static bool time_flag(struct cli_call *call, const char *flag, bool ends, int64_t *ms)
{
    const char *text = optional(call, flag);
    if (text == NULL)
        return true;
    if (!times_parse(text, lw_clock_wall_ms(), ends, ms))
        return cli_usage_error(call, "%s: '%s' is not a time. Write " TIMES_FORMS ".", flag, text);
    *ms = *ms > 0 ? *ms : 1;
    return true;
}

static bool worker_flag(struct cli_call *call, struct audit_names *workers)
{
    const char *names[LW_CONTRACT_COUNT];
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        names[i] = lw_contracts[i]->name;
    if (optional(call, "--worker") != NULL) {
        struct lw_names given = cli_list(call, "--worker");
        *workers = (struct audit_names){given.items, given.count};
    }
    for (size_t i = 0; i < workers->count; i++)
        if (lw_contract_named(workers->items[i]) == NULL)
            return cli_usage_error(
                call, "There is no worker called '%s'%s", workers->items[i],
                lw_suggest_among(call->arena, workers->items[i], names, LW_COUNT(names)));
    return true;
}

static void reject(void *call, const char *message)
{
    cli_fail(call, "%s It is skipped.", message);
}

static void progress(void *call, const char *message)
{
    cli_note(call, "%s", message);
}

bool cli_audit_query(struct cli_call *call, struct audit_query *query)
{
    query->store = call->op->session->audit;
    query->listener = (struct audit_listener){reject, progress, call};
    query->file = optional(call, "--file");
    if (!worker_flag(call, &query->workers) || !time_flag(call, "--from", false, &query->from_ms) ||
        !time_flag(call, "--to", true, &query->to_ms))
        return false;
    return query->to_ms == 0 || query->from_ms < query->to_ms ||
           cli_usage_error(call, "--from must be before --to.");
}

static const void *load_realms(struct lw_loader *loader)
{
    return lw_realms_file_load(loader);
}

/* An analyst may not ask the workers, so the list is the config's. An export may be from anywhere.
 */
static bool check_realm(struct cli_call *call, const struct audit_query *query)
{
    const struct lw_realms_file *file =
        query->realm != NULL && query->file == NULL ? cli_load(call, load_realms) : NULL;
    if (file == NULL || file->broken || lw_realms_find(file->realms, query->realm) != NULL)
        return true;
    const char *message = lw_realms_unknown(call->arena, file->realms, query->realm);
    cli_put(call, "refusal",
            json_pack("{s:s, s:o}", "code", "UNKNOWN_REALM", "message", lw_json_string(message)));
    return cli_fail(call, "%s", message);
}

static bool filter_flag(struct cli_call *call, const char *flag, const char **value)
{
    const char *text = optional(call, flag);
    *value = text != NULL ? lw_text_trim(call->arena, text) : NULL;
    return *value == NULL || **value != '\0' || cli_usage_error(call, "%s is empty.", flag);
}

bool cli_audit_filters(struct cli_call *call, struct audit_query *query)
{
    return filter_flag(call, "--realm", &query->realm) &&
           filter_flag(call, "--actor", &query->actor) &&
           filter_flag(call, "--crate", &query->crate) && check_realm(call, query);
}

bool cli_audit_player(struct cli_call *call, struct audit_query *query, const char *text)
{
    const char *name;
    struct lw_error error;
    if (!lw_player_parse(call->op, text, &query->player, &name))
        return false;
    if (name != NULL && !audit_find_player(call->arena, query, text, &query->player, &error))
        return cli_fail(call, "%s", error.text);
    if (query->player != NULL)
        return true;
    if (query->file == NULL) /* The name may be older than the log. */
        return lw_player_find(call->op, text, &query->player);
    return cli_fail(call, "%s records no player called exactly '%s'. Give the player's UUID.",
                    query->file, text);
}

bool cli_audit_close(struct cli_call *call, struct audit_log *log)
{
    struct lw_error error;
    return audit_log_close(log, &error) || cli_fail(call, "%s", error.text);
}
