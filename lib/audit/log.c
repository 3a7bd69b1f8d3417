/* Filters the events of either source. */
#include "audit/event.h"
#include "audit/sources.h"
#include "base/clock.h"
#include "base/suggest.h"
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

static bool worker_flag(struct cli_call *call, struct cli_values *workers)
{
    const char *names[LW_CONTRACT_COUNT];
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        names[i] = lw_contracts[i]->name;
    if (optional(call, "--worker") != NULL)
        *workers = cli_list(call, "--worker");
    for (size_t i = 0; i < workers->count; i++)
        if (lw_contract_named(workers->items[i]) == NULL)
            return cli_usage_error(
                call, "There is no worker called '%s'%s", workers->items[i],
                lw_suggest_among(call->arena, workers->items[i], names, LW_COUNT(names)));
    return true;
}

bool audit_query_flags(struct cli_call *call, struct audit_query *query)
{
    query->file = optional(call, "--file");
    if (!worker_flag(call, &query->workers) || !time_flag(call, "--from", false, &query->from_ms) ||
        !time_flag(call, "--to", true, &query->to_ms))
        return false;
    return query->to_ms == 0 || query->from_ms < query->to_ms ||
           cli_usage_error(call, "--from must be before --to.");
}

void audit_log_reject(struct audit_log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(&log->arena, format, arguments);
    va_end(arguments);
    if (log->query.reject != NULL)
        log->query.reject(log->query.context, message);
    else
        cli_fail(log->call, "%s It is skipped.", message);
}

void audit_log_fail(struct audit_log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cli_fail(log->call, "%s", lw_text_vformat(&log->arena, format, arguments));
    va_end(arguments);
    log->failed = true;
}

struct audit_log audit_log_open(struct cli_call *call, const struct audit_query *query)
{
    struct audit_log log = {.call = call, .query = *query};
    if (query->file != NULL)
        audit_file_open(&log);
    else
        audit_topics_open(&log);
    return log;
}

bool audit_query_takes_worker(const struct audit_query *query, const char *worker)
{
    for (size_t i = 0; i < query->workers.count; i++)
        if (lw_text_equal(query->workers.items[i], worker))
            return true;
    return query->workers.count == 0;
}

static bool is_on_server(const AuditEvent *event, const char *server)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        if (lw_text_equal(event->delivery_steps[i]->server_id, server))
            return true;
    return lw_text_equal(event->server_id, server);
}

static bool is_wanted(const struct audit_query *query, const AuditEvent *event)
{
    return (query->from_ms == 0 || event->decided_at_ms >= query->from_ms) &&
           (query->to_ms == 0 || event->decided_at_ms < query->to_ms) &&
           audit_query_takes_worker(query, event->worker) &&
           (query->server == NULL || is_on_server(event, query->server)) &&
           (query->player == NULL || event_concerns(event, query->player));
}

const AuditEvent *audit_log_next(struct audit_log *log)
{
    while (!log->failed) {
        const AuditEvent *event = NULL;
        lw_arena_reset(&log->arena);
        if (!(log->file != NULL ? audit_file_next(log, &event) : audit_topics_next(log, &event)))
            break;
        if (event != NULL && is_wanted(&log->query, event))
            return event;
    }
    return NULL;
}

bool audit_log_close(struct audit_log *log)
{
    lw_reader_close(log->reader);
    audit_file_close(log->file);
    lw_arena_deinit(&log->arena);
    return !log->failed;
}
