/* A package's term is named by its id. The value is its realm, a line break, and its lines. */
#include "operations/fields.h"
#include "tools/desk/tebex.h"

#define PLAYERS_BY "players-by"

static void add_term(struct lw_arena *arena, struct lw_shop_id *payment_id, const char *name,
                     const char *value)
{
    OrderTerm *term = LW_NEW(arena, OrderTerm);
    term->name = LW_BORROW(name);
    term->value = LW_BORROW(value);
    LW_APPEND(arena, payment_id->terms, payment_id->term_count, term);
}

void tebex_terms_of(struct lw_call *call, const struct tebex_config *config, const json_t *payment,
                    struct lw_shop_id *payment_id)
{
    const json_t *products = json_object_get(payment, "products");
    payment_id->terms = NULL;
    payment_id->term_count = 0;
    add_term(call->arena, payment_id, PLAYERS_BY, config->by_name ? "name" : "uuid");
    for (size_t i = 0; i < json_array_size(products); i++) {
        const char *id = "";
        const struct tebex_package *package =
            lw_field_text(call, json_array_get(products, i), "id", &id)
                ? lw_map_get(&config->packages, id)
                : NULL;
        if (package != NULL && !lw_text_equal(package->lines, "[]"))
            add_term(call->arena, payment_id, id,
                     lw_text_format(call->arena, "%s\n%s", package->realm, package->lines));
    }
}

/* NULL if the term is not a package's. */
static const struct tebex_package *package_in(struct lw_arena *arena, const OrderTerm *term)
{
    const char *end = strrchr(term->value, '\n');
    if (end == NULL)
        return NULL;
    struct tebex_package *package = LW_ALLOC(arena, struct tebex_package, 1);
    package->realm = lw_arena_copy(arena, term->value, (size_t)(end - term->value));
    package->lines = end + 1;
    return package;
}

const struct tebex_config *tebex_config_under(struct lw_arena *arena,
                                              const struct tebex_config *config,
                                              const struct lw_shop_id *payment_id)
{
    struct tebex_config *fixed = lw_arena_copy(arena, config, sizeof *config);
    fixed->packages = (struct lw_map){0};
    for (size_t i = 0; i < config->packages.count; i++)
        lw_map_put(arena, &fixed->packages, config->packages.entries[i].key,
                   config->packages.entries[i].value);
    for (size_t i = 0; i < payment_id->term_count; i++) {
        const OrderTerm *term = payment_id->terms[i];
        const struct tebex_package *package = package_in(arena, term);
        if (package != NULL)
            lw_map_put(arena, &fixed->packages, term->name, package);
        else if (lw_text_equal(term->name, PLAYERS_BY))
            fixed->by_name = lw_text_equal(term->value, "name");
    }
    return fixed;
}

struct lw_names tebex_realms_of(struct lw_arena *arena, const struct lw_shop_id *payment_id)
{
    struct lw_map seen = {0};
    lw_map_enter(arena, &seen, "");
    for (size_t i = 0; i < payment_id->term_count; i++) {
        const struct tebex_package *package = package_in(arena, payment_id->terms[i]);
        if (package != NULL)
            lw_map_enter(arena, &seen, package->realm);
    }
    struct lw_names realms = {0};
    for (size_t i = 0; i < seen.count; i++)
        LW_APPEND(arena, realms.items, realms.count, seen.entries[i].key);
    return realms;
}
