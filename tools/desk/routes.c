/* Every endpoint, with the roles that may call it. */
#include "tools/desk/routes.h"

#include <microhttpd.h>

enum {
    ANYONE = 0,
    SHOPS = LW_SHOP | LW_ADMIN,
    HELPERS = LW_SUPPORT | LW_ADMIN,
    ANALYSTS = LW_ANALYST | LW_ADMIN,
    STAFF = LW_SUPPORT | LW_ANALYST | LW_ADMIN,
    ALL = LW_SHOP | STAFF,
};

#define CHANGE "id reason preview"
#define PERIOD "from to realm"

// clang-format off
const struct desk_route desk_routes[] = {
    {"POST",   "/v1/orders",                 SHOPS,    api_place_order,  NULL,     DESK_FOR_SHOPS},
    {"GET",    "/v1/orders/{id}",            ALL,      api_get_order,    "",       DESK_FOR_SHOPS},
    {"POST",   "/v1/orders/{id}/refund",     SHOPS,    api_refund_order, "reason", DESK_FOR_SHOPS},
    {"POST",   "/v1/tebex",                  ANYONE,   api_tebex,        NULL,     DESK_RAW_BODY},

    {"POST",   "/v1/session",                ANYONE,   api_sign_in,      "token",  0},
    {"GET",    "/v1/session",                STAFF,    api_session,      "",       DESK_IN_OUTAGE},
    {"DELETE", "/v1/session",                STAFF,    api_sign_out,     "",       0},

    {"GET",    "/v1/players/{player}",       STAFF,    api_player,       "", 0},
    {"GET",    "/v1/players/{player}/timeline", STAFF, api_timeline,
     PERIOD " worker actor crate item cursor limit", 0},
    {"GET",    "/v1/search",                 STAFF,    api_search,       "q", 0},
    {"GET",    "/v1/trace",                  STAFF,    api_trace,        "id", 0},

    {"POST",   "/v1/give",                   HELPERS,  api_action,
     CHANGE " player realm lines", 0},
    {"POST",   "/v1/take",                   HELPERS,  api_action,
     CHANGE " player realm ledger crate amount", 0},
    {"POST",   "/v1/undo",                   HELPERS,  api_action,
     CHANGE " target player", 0},
    {"POST",   "/v1/compensations",          HELPERS,  api_action,
     CHANGE " " PERIOD " crate server lines", 0},

    {"GET",    "/v1/cases",                  HELPERS,  api_cases,        "cursor", 0},
    {"GET",    "/v1/cases/{id}",             HELPERS,  api_case,         "", 0},
    {"POST",   "/v1/cases/{id}/resolve",     HELPERS,  api_action,
     CHANGE " resolution player", 0},
    {"GET",    "/v1/approvals",              HELPERS,  api_approvals,    "cursor", 0},
    {"POST",   "/v1/approvals/{id}/approve", HELPERS,  api_approve,      "note", 0},
    {"POST",   "/v1/approvals/{id}/reject",  HELPERS,  api_reject,       "note", 0},

    {"GET",    "/v1/economy",                ANALYSTS, api_economy,      PERIOD, 0},
    {"GET",    "/v1/economy/outliers",       ANALYSTS, api_outliers,     PERIOD, 0},
    {"GET",    "/v1/economy/balances",       ANALYSTS, api_balances,     "realm", 0},
    {"GET",    "/v1/exports/audit.csv",      ANALYSTS, api_export,
     PERIOD " worker actor crate player", 0},

    {"GET",    "/v1/events",                 STAFF,    api_events,       "", 0},
    {"POST",   "/v1/boosters",               LW_ADMIN, api_action,
     CHANGE " booster multiplier duration starts player realm crate name", 0},
    {"POST",   "/v1/boosters/{id}/end",      LW_ADMIN, api_action,       CHANGE, 0},
    {"POST",   "/v1/crates/{id}/pause",      LW_ADMIN, api_action,       CHANGE, 0},
    {"POST",   "/v1/crates/{id}/resume",     LW_ADMIN, api_action,       CHANGE, 0},

    {"GET",    "/v1/health",                 STAFF,    api_health,       "", DESK_IN_OUTAGE},
    {"GET",    "/v1/odds",                   ANYONE,   api_odds,         "", 0},
    {"GET",    "/v1/openapi.yaml",           ANYONE,   api_openapi,      NULL, 0},
    {"GET",    "/readyz",                    ANYONE,   api_ready,        NULL, 0},
    {"GET",    "/{file}",                    ANYONE,   api_file,         NULL, 0},
    {0},
};
// clang-format on

char *desk_url_decode(struct lw_arena *arena, const char *text, size_t size)
{
    char *decoded = lw_arena_copy(arena, text, size);
    struct lw_bytes bytes = {(const uint8_t *)decoded, MHD_http_unescape(decoded)};
    return lw_text_is_utf8(bytes) ? decoded : NULL;
}

static bool matches(struct lw_arena *arena, const char *pattern, const char *path,
                    const char **parameter)
{
    size_t before = strcspn(pattern, "{");
    if (pattern[before] == '\0')
        return lw_text_equal(pattern, path);
    if (strncmp(pattern, path, before) != 0)
        return false;
    size_t size = strcspn(path + before, "/");
    if (!lw_text_equal(strchr(pattern, '}') + 1, path + before + size))
        return false;
    *parameter = desk_url_decode(arena, path + before, size);
    return *parameter != NULL;
}

const struct desk_route *desk_route_find(struct lw_arena *arena, const char *method,
                                         const char *path, const char **parameter,
                                         const char **allowed)
{
    *allowed = "";
    if (lw_text_equal(method, "HEAD"))
        method = "GET";
    for (const struct desk_route *route = desk_routes; route->method != NULL; route++) {
        *parameter = NULL;
        if (!matches(arena, route->path, path, parameter))
            continue;
        if (lw_text_equal(route->method, method))
            return route;
        if (strstr(*allowed, route->method) == NULL)
            *allowed = lw_text_format(arena, "%s%s%s", *allowed, **allowed != '\0' ? ", " : "",
                                      route->method);
    }
    return NULL;
}
