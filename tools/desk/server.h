/* The desk's HTTP server. */
#pragma once

#include "tools/desk/desk.h"

/* Starts listening on desk.listen, and logs where. Returns NULL after setting the error. */
struct desk_server *desk_server_start(struct desk *desk, struct lw_error *error);

/* Takes no more connections, and waits for the requests that are being served. Accepts NULL. */
void desk_server_stop(struct desk_server *server);
