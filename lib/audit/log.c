/* Filters the events of any source. */
#include "audit/event.h"
#include "audit/sources.h"
#include "base/words.h"
#include "kafka/reader.h"

void audit_log_reject(struct audit_log *log, const char *format, ...)
{
    if (log->query.is_repeat)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(&log->arena, format, arguments);
    va_end(arguments);
    const struct audit_listener *listener = &log->query.listener;
    if (listener->reject != NULL)
        listener->reject(listener->context, message);
    else
        lw_log_outage("audit record", LW_LOG_WARNING, "%s It is skipped.", message);
}

void audit_log_fail(struct audit_log *log, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lw_error_set(&log->error, "%s", lw_text_vformat(&log->arena, format, arguments));
    va_end(arguments);
    log->failed = true;
}

struct audit_log audit_log_open(const struct audit_query *query)
{
    struct audit_log log = {.query = *query};
    if (query->file != NULL)
        audit_file_open(&log);
    else if (!audit_index_open(&log))
        audit_topics_open(&log);
    if (log.index_trouble != NULL && !log.failed)
        lw_log_outage("audit index", LW_LOG_WARNING, "%s Reading the whole log instead.",
                      log.index_trouble);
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

bool audit_query_takes(const struct audit_query *query, const AuditEvent *event)
{
    return (query->from_ms == 0 || event->decided_at_ms >= query->from_ms) &&
           (query->to_ms == 0 || event->decided_at_ms < query->to_ms) &&
           audit_query_takes_worker(query, event->worker) &&
           (query->server == NULL || is_on_server(event, query->server)) &&
           (query->realm == NULL || event_is_in_realm(event, query->realm)) &&
           (query->actor == NULL || lw_text_equal_any_case(event->actor, query->actor)) &&
           (query->crate == NULL || event_involves_crate(event, query->crate)) &&
           (query->ids == NULL || event_has_id(event, query->ids)) &&
           (query->player == NULL || event_concerns(event, query->player));
}

static bool next_of_source(struct audit_log *log, const AuditEvent **event)
{
    if (log->file != NULL)
        return audit_file_next(log, event);
    return log->matches != NULL ? audit_index_next(log, event) : audit_topics_next(log, event);
}

static void report_progress(struct audit_log *log)
{
    const struct audit_listener *listener = &log->query.listener;
    if (++log->read_count % AUDIT_PROGRESS_EVERY_EVENTS == 0 && listener->progress != NULL)
        listener->progress(listener->context,
                           lw_text_format(&log->arena, "Read %s.",
                                          words_count(&log->arena, log->read_count, "event")));
}

const AuditEvent *audit_log_next(struct audit_log *log)
{
    while (!log->failed) {
        const AuditEvent *event = NULL;
        lw_arena_reset(&log->arena);
        if (!next_of_source(log, &event))
            break;
        report_progress(log);
        if (event == NULL)
            continue;
        (void)lw_known_tables_learn(&log->tables, &log->arena, event);
        if (audit_query_takes(&log->query, event))
            return event;
    }
    return NULL;
}

bool audit_log_close(struct audit_log *log, struct lw_error *error)
{
    lw_reader_close(log->reader);
    audit_file_close(log->file);
    audit_index_close(log);
    lw_known_tables_deinit(&log->tables);
    lw_arena_deinit(&log->arena);
    lw_arena_deinit(&log->lasting);
    if (log->failed)
        *error = log->error;
    return !log->failed;
}
