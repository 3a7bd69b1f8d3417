/* TLS for connections to Redis. The server's certificate and its name are always verified. */
#pragma once

#include <hiredis/hiredis.h>

#include "base/error.h"
#include "settings/settings.h"

/* Whether the certificates and the key can be loaded. It connects to nothing. */
bool lw_redis_tls_check(const struct lw_redis_settings *settings, struct lw_error *error);

/* Does the handshake on a connected socket. It reads the files again, so renewals take effect. */
bool lw_redis_tls_start(redisContext *context, const struct lw_redis_settings *settings,
                        const char *host, struct lw_error *error);

/* OpenSSL's reason for this thread's last failure, or NULL. The failure is then forgotten. */
const char *lw_redis_tls_take_reason(void);
