/* Adds, lists and revokes the desk's tokens. */
#include "operations/tokens.h"

#include <sodium.h>

#include "base/clock.h"
#include "base/decimal.h"
#include "operations/fields.h"

enum {
    SECRET_BYTES = 32,
    /* Allows for machines whose clocks run at slightly different rates. */
    LEASE_MARGIN_MS = 50,
};

const struct lw_limit_unit lw_limit_units[] = {
    {"keys", 1, 10},         {"coins", 1, 10000}, {"fragments", 1000, 1000}, {"items", 1, 5},
    {"materials", 1, 64},    {"xp", 1, 1000},     {"money", 1, 0},           {"skills", 1, 0},
    {"boosters", 1, 0},      {"commands", 1, 0},  {"cases", 1, 20},          {"undos", 1, 0},
    {"compensations", 1, 0}, {NULL, 0, 0},
};

const struct lw_limit_unit *lw_limit_unit_named(const char *name)
{
    for (const struct lw_limit_unit *unit = lw_limit_units; unit->name != NULL; unit++)
        if (lw_text_equal_any_case(unit->name, name))
            return unit;
    return NULL;
}

json_t *lw_allowances_json(Allowance *const *list, size_t count)
{
    json_t *json = json_object();
    for (size_t i = 0; i < count; i++) {
        const struct lw_limit_unit *unit = lw_limit_unit_named(list[i]->unit);
        json_object_set_new(json, list[i]->unit,
                            lw_json_amount(list[i]->amount, unit != NULL ? unit->scale : 1));
    }
    return json;
}

const char *lw_secret_new(struct lw_arena *arena, const char *prefix)
{
    uint8_t random[SECRET_BYTES];
    randombytes_buf(random, sizeof random);
    return lw_text_format(arena, "%s%s", prefix,
                          lw_text_hex(arena, (struct lw_bytes){random, sizeof random}));
}

/* The secret is random, so a fast hash is as safe as a slow one. */
const char *lw_secret_hash(struct lw_arena *arena, const char *secret)
{
    uint8_t hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, (const uint8_t *)secret, strlen(secret), NULL, 0);
    return lw_text_hex(arena, (struct lw_bytes){hash, sizeof hash});
}

/* The token has one limit for each unit, in the table's order. */
static bool change_limit(struct lw_call *call, DeskToken *token, const char *text)
{
    size_t count;
    char **parts = lw_text_split(call->arena, text, '=', &count);
    const struct lw_limit_unit *unit = lw_limit_unit_named(parts[0]);
    if (unit != NULL && count == 2 &&
        lw_decimal_parse(parts[1], unit->scale, &token->limits[unit - lw_limit_units]->amount,
                         NULL) == LW_DECIMAL_OK)
        return true;
    const char *names[LW_COUNT(lw_limit_units)];
    for (size_t i = 0; i < token->n_limits; i++)
        names[i] = token->limits[i]->unit;
    return lw_fail(call, LW_FAIL_BAD_INPUT,
                   "'%s' is not a limit such as keys=20. The units are %s.", text,
                   lw_text_join(call->arena, names, token->n_limits, ", "));
}

static bool set_limits(struct lw_call *call, DeskToken *token, struct lw_names limits)
{
    if (lw_role_named(token->role) != LW_SUPPORT)
        return limits.count == 0 ||
               lw_fail(call, LW_FAIL_BAD_INPUT, "Only the role support has daily limits.");
    for (const struct lw_limit_unit *unit = lw_limit_units; unit->name != NULL; unit++) {
        Allowance *limit = LW_NEW(call->arena, Allowance);
        limit->unit = LW_BORROW(unit->name);
        limit->amount = unit->daily_default * unit->scale;
        LW_APPEND(call->arena, token->limits, token->n_limits, limit);
    }
    for (size_t i = 0; i < limits.count; i++)
        if (!change_limit(call, token, limits.items[i]))
            return false;
    return true;
}

const DeskToken *lw_token_add(struct lw_call *call, const char *name, const char *role,
                              const char *shop, struct lw_names limits, const char **secret)
{
    AddToken *add = LW_NEW(call->arena, AddToken);
    DeskToken *token = add->token = LW_NEW(call->arena, DeskToken);
    token->name = LW_BORROW(name);
    token->role = lw_text_lower(call->arena, role);
    if (lw_role_named(token->role) == 0) {
        lw_fail(call, LW_FAIL_BAD_INPUT, "There is no role '%s'. The roles are %s.", role,
                lw_text_join(call->arena, lw_role_names, LW_COUNT(lw_role_names), ", "));
        return NULL;
    }
    token->shop = lw_text_lower(call->arena, shop);
    if (shop[0] != '\0' && lw_role_named(token->role) != LW_SHOP) {
        lw_fail(call, LW_FAIL_BAD_INPUT, "Only a token with the role shop belongs to a shop.");
        return NULL;
    }
    *secret = lw_secret_new(call->arena, "lw_");
    token->hash = LW_BORROW(lw_secret_hash(call->arena, *secret));
    struct lw_request request = {.subject = LW_DESK_SUBJECT, .body = add};
    return set_limits(call, token, limits) && lw_ask(call, &request) ? request.result : NULL;
}

const DeskToken *lw_token_revoke(struct lw_call *call, const char *name)
{
    RevokeToken *revoke = LW_NEW(call->arena, RevokeToken);
    revoke->name = LW_BORROW(name);
    struct lw_request request = {.subject = LW_DESK_SUBJECT, .body = revoke};
    if (!lw_ask(call, &request))
        return NULL;
    int64_t lease_ends_ms = lw_clock_monotonic_ms() + LW_TOKEN_LEASE_MS + LEASE_MARGIN_MS;
    while (!call->dry_run && lw_clock_left_ms(lease_ends_ms) > 0)
        lw_clock_sleep_ms(lw_clock_left_ms(lease_ends_ms));
    return request.result;
}

const TokenList *lw_token_list(struct lw_call *call)
{
    return lw_query(call, LW_DESK_SUBJECT, LW_NEW(call->arena, ListTokens));
}
