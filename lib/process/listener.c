/* Resolves an address, and listens on it. */
#include "process/listener.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool bind_to(const struct addrinfo *found, struct lw_listener *listener,
                    struct lw_error *cause)
{
    socklen_t size = sizeof listener->bound;
    int fd = listener->socket =
        socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&listener->bound, &size) == 0)
        return true;
    lw_error_set(cause, "%s", strerror(errno));
    if (fd >= 0)
        (void)close(fd);
    return false;
}

bool lw_listener_open(const char *text, struct lw_listener *listener, struct lw_error *cause)
{
    struct lw_address address;
    LW_ASSERT(lw_address_parse(text, &address));
    char port[NI_MAXSERV];
    (void)snprintf(port, sizeof port, "%d", address.port);
    struct addrinfo *found;
    int code =
        getaddrinfo(address.host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (code != 0)
        return lw_error_set(cause, "%s", gai_strerror(code));
    bool bound = bind_to(found, listener, cause);
    freeaddrinfo(found);
    if (!bound)
        return false;
    (void)getnameinfo((struct sockaddr *)&listener->bound, sizeof listener->bound, NULL, 0, port,
                      sizeof port, NI_NUMERICSERV);
    (void)snprintf(listener->address, sizeof listener->address, "%.*s:%s",
                   (int)(strrchr(text, ':') - text), text, port);
    return true;
}
