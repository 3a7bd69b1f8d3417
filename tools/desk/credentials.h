/* Finds out who sent a request, from a bearer token or a session cookie. */
#pragma once

#include "tools/desk/desk.h"

/* Browsers accept a cookie with this prefix only if it is Secure, and for this host alone. */
#define DESK_COOKIE "__Host-lootworks"

struct desk_credentials *desk_credentials_new(void);
void desk_credentials_free(struct desk_credentials *credentials);

/* Sets the request's caller and actor, or refuses it. A change by cookie needs its CSRF token. */
bool desk_identify(struct desk_request *request);

/* The same for a token that came some other way. */
bool desk_identify_by(struct desk_request *request, const char *secret);

/* Makes this desk ask the mailbox again about that secret. */
void desk_credentials_forget(struct desk_request *request, const char *secret);

/*
 * The token is derived from the session cookie, which no other site can read, so any desk can check
 * it.
 */
const char *desk_csrf_token(struct lw_arena *arena, const char *cookie);
