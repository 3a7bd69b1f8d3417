/* Where the desk may listen, who may connect to it, and which names it goes by. */
#pragma once

#include <sys/socket.h>

#include "base/error.h"
#include "settings/settings.h"

/* Reads the settings into the arena. Returns NULL after setting the error. */
struct desk_network *desk_network_new(struct lw_arena *arena,
                                      const struct lw_desk_settings *settings,
                                      struct lw_error *error);

/* Whether tokens sent to this address are safe: it is loopback, or there is TLS or a proxy. */
bool desk_network_may_listen(const struct desk_network *network, const struct sockaddr *address);

/* Without TLS, only this machine and the declared proxies may connect. */
bool desk_network_accepts(const struct desk_network *network, const struct sockaddr *peer);

/* Whether a Host header names this desk: "localhost", an IP address, or one of desk.hosts. */
bool desk_network_serves(const struct desk_network *network, const char *host);

/*
 * The sender's address, for rate limits. If the peer is a declared proxy, it is the last address
 * in X-Forwarded-For that is no proxy's. Of an IPv6 address only the network is kept.
 */
const char *desk_network_client(const struct desk_network *network, struct lw_arena *arena,
                                const struct sockaddr *peer, const char *forwarded_for);
