/* The desk's tokens. The cluster keeps only the hash of each secret. */
#pragma once

#include <jansson.h>

#include "game/desk.h"
#include "operations/ask.h"

enum {
    /*
     * A desk caches the mailbox's answer about a token for this long, counted from when it asked.
     */
    LW_TOKEN_LEASE_MS = 1000
};

/* What support's daily limits are counted in. */
struct lw_limit_unit {
    const char *name;
    int64_t scale;         /* The stored amount that people call 1. */
    int64_t daily_default; /* As people count it. */
};

/* Ends with a NULL name. */
extern const struct lw_limit_unit lw_limit_units[];

/* Returns NULL if there is no such unit. */
const struct lw_limit_unit *lw_limit_unit_named(const char *name);

/* {"keys": 10, "fragments": 12.5}. The caller owns it. */
json_t *lw_allowances_json(Allowance *const *list, size_t count);

/* 256 random bits as text, after the prefix. */
const char *lw_secret_new(struct lw_arena *arena, const char *prefix);
const char *lw_secret_hash(struct lw_arena *arena, const char *secret);

/* Each of the `limits`, such as "keys=20", replaces a default of the role support. */
const DeskToken *lw_token_add(struct lw_call *call, const char *name, const char *role,
                              const char *shop, struct lw_names limits, const char **secret);

/* Returns only once no desk accepts the token or its sessions any more. */
const DeskToken *lw_token_revoke(struct lw_call *call, const char *name);

const TokenList *lw_token_list(struct lw_call *call);
