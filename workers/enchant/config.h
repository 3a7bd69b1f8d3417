/* The enchant worker's settings, from EliteMobs/ and enchant.yml. */
#pragma once

#include "elitemobs/catalog.h"
#include "workers/enchant/odds.h"

enum economy {
    ECONOMY_LEDGER,
    ECONOMY_OUTSIDE,
    ECONOMY_UNKNOWN, /* The setting is unreadable. No coin moves on a guess. */
};

/* Templates. An empty one is not sent. */
struct enchant_messages {
    const char *cannot_pay;
    const char *paid;
    const char *success;
    const char *challenge;
    const char *critical;
};

struct enchant_config {
    const struct lw_catalog *catalog;
    enum economy economy;
    const char *currency_name;
    int64_t challenge_timeout_ms;

    bool odds_are_valid; /* If not, no attempt is sold. */
    struct enchant_chances chances;
    double loss_destroys_chance;

    bool announces;
    struct enchant_messages messages;
};

/* Returns a struct enchant_config. */
const void *enchant_config_load(struct lw_loader *loader);
