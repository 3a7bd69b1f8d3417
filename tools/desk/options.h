/* The desk's own settings. */
#pragma once

#include <stdbool.h>

struct lw_desk_settings {
    const char *listen, *hosts, *proxies, *certificate_file, *key_file, *tebex_secret_file;
    bool public_odds;
};
