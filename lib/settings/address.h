/* Network addresses as settings write them. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

#define LW_ADDRESS_SENTINEL "sentinel:"

enum {
    LW_HOST_MAX_BYTES = 255,
};

struct lw_address {
    char host[LW_HOST_MAX_BYTES + 1]; /* An IPv6 address has no brackets here. */
    int port;
};

/* "host:port" or "[::1]:port". The port may be 0. */
bool lw_address_parse(const char *text, struct lw_address *address);

/* The reverse: an IPv6 address gets its brackets. */
const char *lw_address_format(struct lw_arena *arena, const char *host, int port);
