/* A listening TCP socket for an HTTP server. libmicrohttpd would not say why it cannot bind one. */
#pragma once

#include <netdb.h>
#include <sys/socket.h>

#include "base/error.h"
#include "settings/address.h"

struct lw_listener {
    int socket; /* The caller closes it, or hands it to the server. */
    struct sockaddr_storage bound;
    char address[LW_HOST_MAX_BYTES + NI_MAXSERV + 4]; /* HOST:PORT, with the port that it got. */
};

/* `text` is a valid HOST:PORT. The error is only the cause: "Address already in use". */
bool lw_listener_open(const char *text, struct lw_listener *listener, struct lw_error *cause);
