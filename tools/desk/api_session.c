/* Signing in and out, for browsers. */
#include <strings.h>

#include "tools/desk/credentials.h"
#include "tools/desk/limiter.h"
#include "tools/desk/routes.h"

#define JSON_TYPE "application/json"

static bool set_session(struct desk_request *request, const char *cookie, const char *token)
{
    struct lw_arena *arena = request->arena;
    SetSession *session = LW_NEW(arena, SetSession);
    session->hash = LW_BORROW(lw_secret_hash(arena, cookie));
    session->token_hash = LW_BORROW(token != NULL ? lw_secret_hash(arena, token) : "");
    if (!lw_ask(&request->call, &(struct lw_request){.subject = LW_DESK_SUBJECT, .body = session}))
        return false;
    desk_add_header(
        request, "Set-Cookie",
        lw_text_format(arena,
                       DESK_COOKIE "=%s; Path=/; Max-Age=%d; Secure; HttpOnly; SameSite=Strict",
                       token != NULL ? cookie : "", token != NULL ? LW_DESK_SESSION_MS / 1000 : 0));
    return true;
}

bool api_session(struct desk_request *request)
{
    const DeskToken *caller = request->caller;
    const char *csrf =
        request->in_session ? desk_csrf_token(request->arena, request->cookie) : NULL;
    return desk_reply(request, 200,
                      json_pack("{ss ss so ss?}", "name", caller->name, "role", caller->role,
                                "limits", lw_allowances_json(caller->limits, caller->n_limits),
                                "csrf_token", csrf));
}

bool api_sign_in(struct desk_request *request)
{
    /* Another site's form cannot send this type, so it cannot sign a visitor in as somebody else.
     */
    if (strncasecmp(desk_header(request, "content-type"), JSON_TYPE, strlen(JSON_TYPE)) != 0)
        return desk_refuse(request, 415, "WRONG_TYPE", "Send this as " JSON_TYPE ".");
    const char *token = "";
    if (!lw_field_text(&request->call, request->json, "token", &token))
        return false;
    token = lw_text_trim(request->arena, token);
    if (!desk_identify_by(request, token) ||
        !desk_limit(request, DESK_RATE_STAFF, request->caller->name))
        return false;
    if (lw_role_named(request->caller->role) == LW_SHOP)
        return desk_refuse(request, 403, "WRONG_ROLE", "A shop's token cannot sign in.");
    request->cookie = lw_secret_new(request->arena, "");
    request->in_session = true;
    return set_session(request, request->cookie, token) && api_session(request);
}

bool api_sign_out(struct desk_request *request)
{
    if (request->in_session) {
        if (!set_session(request, request->cookie, NULL))
            return false;
        desk_credentials_forget(request, request->cookie);
    }
    return desk_reply(request, 200, json_object());
}
