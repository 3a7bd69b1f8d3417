/* Builds responses, and turns an operation's failure into one. */
#include "tools/desk/desk.h"

static const struct {
    const char *code;
    unsigned status;
} refusal_statuses[] = {
    {"ID_REUSED", 409},      {"IN_USE", 409},          {"ALREADY_DECIDED", 409},
    {"OWN_ACTION", 403},     {"NO_SUCH_TOKEN", 403},   {"NO_SUCH_CASE", 404},
    {"NO_SUCH_ACTION", 404}, {"UNKNOWN_COMMAND", 503},
};

bool desk_reply(struct desk_request *request, unsigned status, json_t *json)
{
    LW_ASSERT(json != NULL);
    request->response.status = status;
    request->response.type = "application/json";
    request->response.body = lw_text_bytes(
        lw_text_format(request->arena, "%s\n", lw_json_dump_and_free(request->arena, json)));
    return true;
}

bool desk_refuse(struct desk_request *request, unsigned status, const char *code,
                 const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(request->arena, format, arguments);
    va_end(arguments);
    json_t *error = json_pack("{ss so}", "code", code, "message", lw_json_string(message));
    if (request->bad_line > 0)
        json_object_set_new(error, "line", json_integer((json_int_t)request->bad_line));
    if (status == 401)
        desk_add_header(request, "WWW-Authenticate", "Bearer");
    if (status == 429 || status == 503)
        desk_add_header(request, "Retry-After", "1");
    desk_reply(request, status, json_pack("{so}", "error", error));
    return false;
}

bool desk_reply_failure(struct desk_request *request)
{
    const struct lw_failure *failure = &request->call.failure;
    LW_ASSERT(failure->kind != LW_FAIL_NONE);
    if (failure->kind == LW_FAIL_BAD_INPUT)
        return desk_refuse(request, 400, "BAD_REQUEST", "%s", failure->message);
    if (failure->kind == LW_FAIL_NOT_FOUND)
        return desk_refuse(request, 404, "NOT_FOUND", "%s", failure->message);
    if (failure->kind != LW_FAIL_REFUSED) {
        lw_log_outage("cluster", LW_LOG_WARNING, "%s", failure->message);
        /* The message names brokers and files, which are no stranger's business. */
        return desk_refuse(request, 503, "UNAVAILABLE", "%s Send the same request again.",
                           request->caller != NULL ? failure->message
                                                   : "The cluster did not answer.");
    }
    const char *code = failure->refusal != NULL ? failure->refusal->code : "REFUSED";
    unsigned status = 422;
    for (size_t i = 0; i < LW_COUNT(refusal_statuses); i++)
        if (lw_text_equal(refusal_statuses[i].code, code))
            status = refusal_statuses[i].status;
    return desk_refuse(request, status, code, "%s", failure->message);
}

bool desk_reply_view(struct desk_request *request, json_t *json, const struct lw_error *error)
{
    return json != NULL ? desk_reply(request, 200, json)
                        : lw_fail_unavailable(&request->call, error);
}

void desk_add_header(struct desk_request *request, const char *name, const char *value)
{
    LW_ASSERT(!lw_text_has_control(value));
    LW_APPEND(request->arena, request->response.headers, request->response.header_count,
              {name, value});
}

const char *desk_header(const struct desk_request *request, const char *name)
{
    const char *value = lw_map_get(&request->headers, name);
    return value != NULL ? value : "";
}
