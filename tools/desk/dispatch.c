/* The checks that every request passes before its endpoint runs. */
#include "base/clock.h"
#include "tools/desk/credentials.h"
#include "tools/desk/limiter.h"
#include "tools/desk/metrics.h"
#include "tools/desk/network.h"
#include "tools/desk/routes.h"

static bool find_route(struct desk_request *request)
{
    const char *allowed;
    request->route = desk_route_find(request->arena, request->method, request->path,
                                     &request->parameter, &allowed);
    if (request->route != NULL)
        return true;
    if (allowed[0] == '\0')
        return desk_refuse(request, 404, "NOT_FOUND",
                           "There is no such endpoint. /v1/openapi.yaml lists them.");
    desk_add_header(request, "Allow", allowed);
    return desk_refuse(request, 405, "WRONG_METHOD", "This endpoint takes %s.", allowed);
}

/* Without this, a site could point its own name at this address and use a visitor's browser. */
static bool check_host(struct desk_request *request)
{
    return request->route->handle == api_ready ||
           desk_network_serves(request->desk->network, desk_header(request, "host")) ||
           desk_refuse(request, 421, "WRONG_HOST",
                       "The desk does not go by this name. Add it to the setting desk.hosts.");
}

static bool check_role(struct desk_request *request)
{
    unsigned roles = request->route->roles;
    if ((lw_role_named(request->caller->role) & roles) != 0)
        return true;
    const char *names[LW_COUNT(lw_role_names)];
    size_t count = 0;
    for (size_t i = 0; i < LW_COUNT(lw_role_names); i++)
        if ((roles >> i & 1) != 0)
            names[count++] = lw_role_names[i];
    return desk_refuse(request, 403, "WRONG_ROLE", "This token's role is %s, and this needs %s.",
                       request->caller->role, lw_text_join(request->arena, names, count, " or "));
}

static bool admit(struct desk_request *request)
{
    if (request->route->roles == 0)
        return true;
    if (!desk_identify(request))
        return false;
    enum desk_rate rate =
        (request->route->flags & DESK_FOR_SHOPS) != 0 ? DESK_RATE_ORDERS : DESK_RATE_STAFF;
    return desk_limit(request, rate, request->caller->name) && check_role(request);
}

static bool read_query(struct desk_request *request)
{
    request->json = json_object();
    for (size_t i = 0; i < request->query.count; i++) {
        const struct lw_map_entry *entry = &request->query.entries[i];
        const char *key = desk_url_decode(request->arena, entry->key, strlen(entry->key));
        const char *value = desk_url_decode(request->arena, entry->value, strlen(entry->value));
        if (key == NULL || value == NULL)
            return lw_fail(&request->call, LW_FAIL_BAD_INPUT, "The query is not UTF-8 text.");
        /* A form sends its empty fields too. */
        if (value[0] != '\0')
            json_object_set_new(request->json, key, json_string(value));
    }
    return true;
}

static bool read_fields(struct desk_request *request)
{
    const struct desk_route *route = request->route;
    if ((route->flags & DESK_RAW_BODY) != 0)
        return true;
    if (lw_text_equal(route->method, "GET")) {
        if (!read_query(request))
            return false;
    } else if (request->query.count > 0) {
        /* Ignoring "?preview=true" would make the change for real. */
        return lw_fail(&request->call, LW_FAIL_BAD_INPUT,
                       "This endpoint takes its fields in the body, not in the query.");
    } else {
        request->json =
            request->body.size > 0 ? lw_fields_parse(&request->call, request->body) : json_object();
    }
    return request->json != NULL &&
           (route->fields == NULL || lw_fields_known(&request->call, request->json, route->fields));
}

void desk_dispatch(struct desk_request *request)
{
    int64_t started_us = lw_clock_monotonic_us();
    request->call = (struct lw_call){
        .session = request->desk->session, .arena = request->arena, .timeout_ms = DESK_TIMEOUT_MS};
    bool served = find_route(request) && check_host(request) && admit(request) &&
                  read_fields(request) && request->route->handle(request);
    if (!served && request->response.status == 0)
        desk_reply_failure(request);
    json_decref(request->json);
    request->json = NULL;
    desk_metrics_count(request->desk->metrics, request->route, request->response.status,
                       lw_clock_monotonic_us() - started_us);
}
