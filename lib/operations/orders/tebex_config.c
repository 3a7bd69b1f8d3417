/* Reads tebex.yml, and checks each package's lines as an order's. */
#include "operations/orders/tebex_config.h"

#include "base/json.h"
#include "operations/orders/order.h"

/* Every scalar becomes text, which an order accepts for a number too. */
static json_t *json_of(const struct lw_yaml *node)
{
    if (node->kind == LW_YAML_NULL)
        return json_null();
    if (node->kind == LW_YAML_SCALAR)
        return lw_json_string(node->text);
    json_t *json = node->kind == LW_YAML_LIST ? json_array() : json_object();
    LW_YAML_EACH (item, node) {
        if (node->kind == LW_YAML_LIST)
            json_array_append_new(json, json_of(item));
        else
            json_object_set_new(json, lw_text_lower(lw_yaml_arena(node), item->key), json_of(item));
    }
    return json;
}

static const char *read_lines(const struct lw_yaml *list, const char *realm)
{
    struct lw_call call = {.arena = lw_yaml_arena(list), .realm = realm};
    struct lw_shop_order order = {0};
    json_t *lines = json_of(list);
    if (list->count > 0 && !lw_order_read_lines(&call, lines, false, &order))
        lw_yaml_error(order.bad_line > 0 ? list->items[order.bad_line - 1] : list, "%s",
                      call.failure.message);
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_object_get(json_array_get(lines, i), "quantity") != NULL)
            lw_yaml_error(list->items[i], "The quantity comes from Tebex. Use 'amount' here.");
    return lw_json_dump_and_free(call.arena, lines);
}

/* A package is a list of lines, or {realm, lines}. */
static void read_package(struct tebex_config *config, const struct lw_yaml *entry)
{
    struct lw_arena *arena = lw_yaml_arena(entry);
    struct tebex_package *package = LW_ALLOC(arena, struct tebex_package, 1);
    const struct lw_yaml *lines = entry;
    package->realm = "";
    if (entry->kind == LW_YAML_MAP) {
        package->realm = lw_text_caseless(arena, lw_yaml_word(entry, "realm", ""));
        lines = lw_yaml_get(entry, "lines");
        lw_yaml_refuse_unknown(entry, "");
    }
    if (!lw_text_is_made_of(entry->key, "0123456789"))
        lw_yaml_error(entry, "'%s' is not the id of a package, which is a number.", entry->key);
    if (lines == NULL || lines->kind != LW_YAML_LIST) {
        lw_yaml_error(entry, "The package %s needs a list of lines, or [] for none.", entry->key);
        return;
    }
    package->lines = read_lines(lines, package->realm);
    lw_map_put(arena, &config->packages, entry->key, package);
}

/* Whether the setting has the second of its two values, and not its default. */
static bool chooses(const struct lw_yaml *root, const char *key, const char *usual,
                    const char *other)
{
    return lw_yaml_choice(root, key, 0, (const char *const[]){usual, other}, 2) == 1;
}

const struct tebex_config *tebex_config_load(struct lw_loader *loader)
{
    struct tebex_config *config = LW_ALLOC(loader->arena, struct tebex_config, 1);
    const struct lw_yaml *root = lw_loader_read(loader, TEBEX_FILE);
    if (root == NULL)
        return config;
    config->ignores_others = chooses(root, "other-packages", "refuse", "ignore");
    config->by_name = chooses(root, "players-by", "uuid", "name");
    config->takes_back_at_dispute = chooses(root, "take-back-when-dispute", "lost", "opened");
    LW_YAML_EACH (entry, lw_yaml_map(root, "packages"))
        read_package(config, entry);
    lw_yaml_refuse_unknown(root, "");
    return config;
}

const struct tebex_config *tebex_config_read(struct lw_arena *arena, const char *folder,
                                             const char **fault)
{
    struct lw_loader loader;
    lw_loader_init(&loader, arena, folder[0] != '\0' ? &(struct lw_folder){.root = folder} : NULL);
    const struct tebex_config *config = tebex_config_load(&loader);
    const struct lw_findings *errors = &loader.report->errors;
    *fault = errors->count > 0 ? lw_finding_format(arena, &errors->items[0]) : NULL;
    return config;
}
