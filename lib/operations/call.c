/* A call's failure, request id and progress. */
#include "operations/call.h"

#include <sodium.h>

#include "audit/log.h"
#include "base/clock.h"

enum {
    FRESH_ID_BYTES = 10,
    PROGRESS_EVERY_MS = 2000,
};

bool lw_fail(struct lw_call *call, enum lw_failure_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    call->failure =
        (struct lw_failure){kind, lw_text_vformat(call->arena, format, arguments), NULL};
    va_end(arguments);
    return false;
}

bool lw_fail_unavailable(struct lw_call *call, const struct lw_error *error)
{
    return lw_fail(call, LW_FAIL_UNAVAILABLE, "%s", error->text);
}

bool lw_fail_refused(struct lw_call *call, const Refusal *refusal)
{
    lw_fail(call, LW_FAIL_REFUSED, "Refused (%s): %s", refusal->code, refusal->message);
    call->failure.refusal = lw_message_clone(call->arena, refusal);
    return false;
}

bool lw_audit_close(struct lw_call *call, struct audit_log *log)
{
    struct lw_error error;
    return audit_log_close(log, &error) || lw_fail_unavailable(call, &error);
}

const char *lw_call_request_id(struct lw_call *call)
{
    if (call->request_id == NULL)
        call->request_id = lw_fresh_id(call->session, call->arena);
    call->used_request_id = true;
    return call->request_id;
}

char *lw_call_reason(const struct lw_call *call)
{
    return LW_BORROW(call->reason != NULL ? call->reason : "");
}

const char *lw_fresh_id(const struct lw_session *session, struct lw_arena *arena)
{
    uint8_t random[FRESH_ID_BYTES];
    randombytes_buf(random, sizeof random);
    return lw_text_format(arena, "%s-%s", session->name,
                          lw_text_hex(arena, (struct lw_bytes){random, sizeof random}));
}

bool lw_progress_due(struct lw_call *call)
{
    int64_t now_ms = lw_clock_monotonic_ms();
    bool due = call->next_progress_ms != 0 && now_ms >= call->next_progress_ms;
    if (due || call->next_progress_ms == 0)
        call->next_progress_ms = now_ms + PROGRESS_EVERY_MS;
    return due && call->progress != NULL;
}

void lw_progress(struct lw_call *call, const char *format, ...)
{
    if (call->progress == NULL)
        return;
    struct lw_arena scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    call->progress(call->context, lw_text_vformat(&scratch, format, arguments));
    va_end(arguments);
    lw_arena_deinit(&scratch);
}
