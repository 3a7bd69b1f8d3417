/* Reads settings from flags, the environment, lootworks.yml and the local stack's file. */
#include "settings/sources.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "files/folder.h"
#include "files/yaml.h"
#include "settings/secrets.h"
#include "settings/table.h"

#define SYSTEM_CONFIG "/etc/lootworks"
#define KAFKA_VARIABLES "LOOTWORKS_RDKAFKA_"
#define REDIS_VARIABLES "LOOTWORKS_REDIS_WORKERS_"
#define REDIS_FLAGS "--redis-workers-"

struct gathering {
    struct lw_arena *arena;
    struct lw_offers *offers;
    struct lw_error *error;
};

const struct lw_setting_value *lw_offers_find(const struct lw_offers *offers, const char *name)
{
    for (size_t i = 0; i < offers->count; i++) {
        if (lw_text_equal(offers->items[i].name, name))
            return &offers->items[i];
    }
    return NULL;
}

static void offer(struct gathering *g, const char *name, const char *text, const char *source)
{
    LW_APPEND(g->arena, g->offers->items, g->offers->count,
              (struct lw_setting_value){lw_text_copy(g->arena, name), lw_text_copy(g->arena, text),
                                        lw_text_copy(g->arena, source)});
}

/* The setting that a flag names, or NULL. */
static const char *name_of_flag(struct lw_arena *arena, const char *flag)
{
    if (lw_text_starts_with(flag, REDIS_FLAGS) && flag[strlen(REDIS_FLAGS)] != '\0')
        return lw_text_format(arena, LW_SETTING_REDIS_FAMILY "%s", flag + strlen(REDIS_FLAGS));
    for (size_t i = 0; i < lw_setting_count; i++) {
        if (lw_text_equal(flag, lw_setting_flag(arena, lw_setting_table[i].name)))
            return lw_setting_table[i].name;
    }
    return NULL;
}

int lw_settings_take_flag(struct lw_arena *arena, struct lw_settings_input *input, int argc,
                          char *const *argv)
{
    if (argc < 1)
        return 0;
    bool property = lw_text_starts_with(argv[0], "-X");
    size_t size = property ? 2 : strcspn(argv[0], "=");
    const char *flag = lw_arena_copy(arena, argv[0], size);
    if (!property && name_of_flag(arena, flag) == NULL)
        return 0;
    bool joined = argv[0][size] != '\0';
    if (!joined && argc < 2)
        return -1;
    const char *value = joined ? argv[0] + size + (property ? 0 : 1) : argv[1];
    LW_APPEND(arena, input->flags, input->flag_count, flag);
    LW_APPEND(arena, input->flags, input->flag_count, lw_text_copy(arena, value));
    return joined ? 1 : 2;
}

/* Backwards, so that the last of a repeated flag counts. */
static bool gather_flags(struct gathering *g, const struct lw_settings_input *input)
{
    for (size_t i = input->flag_count; i >= 2; i -= 2) {
        const char *flag = input->flags[i - 2];
        const char *value = input->flags[i - 1];
        const char *name = name_of_flag(g->arena, flag);
        if (lw_text_equal(flag, "-X")) {
            size_t size = strcspn(value, "=");
            if (size == 0 || value[size] == '\0')
                return lw_error_set(g->error, "-X takes PROPERTY=VALUE.");
            name = lw_text_format(g->arena, LW_SETTING_KAFKA_FAMILY "%.*s", (int)size, value);
            value += size + 1;
        }
        if (name == NULL)
            return lw_error_set(g->error, "%s is not a setting.", flag);
        offer(g, name, value, flag);
    }
    return true;
}

static const char *name_in_family(struct lw_arena *arena, const char *family, const char *rest)
{
    char *member = lw_text_lower(arena, rest);
    for (char *at = member; (at = strchr(at, '_')) != NULL;)
        *at = '.';
    return lw_text_format(arena, "%s%s", family, member);
}

/* Other LOOTWORKS_ variables belong to scripts, and an empty one is unset, as in Compose files. */
static bool gather_variable(struct gathering *g, const char *assignment, const char *file)
{
    size_t size = strcspn(assignment, "=");
    if (!lw_text_starts_with(assignment, "LOOTWORKS_") || strlen(assignment) <= size + 1)
        return true;
    const char *variable = lw_arena_copy(g->arena, assignment, size);
    const char *name = NULL;
    if (lw_text_starts_with(variable, KAFKA_VARIABLES))
        name =
            name_in_family(g->arena, LW_SETTING_KAFKA_FAMILY, variable + strlen(KAFKA_VARIABLES));
    if (lw_text_starts_with(variable, REDIS_VARIABLES))
        name =
            name_in_family(g->arena, LW_SETTING_REDIS_FAMILY, variable + strlen(REDIS_VARIABLES));
    for (size_t i = 0; i < lw_setting_count; i++) {
        const char *known = lw_setting_variable(g->arena, lw_setting_table[i].name);
        if (lw_text_equal(known, variable))
            name = lw_setting_table[i].name;
        else if (lw_text_equal(known, lw_text_format(g->arena, "%s_FILE", variable)))
            return lw_error_set(g->error, "%s: secrets come from files. Set %s instead.", variable,
                                known);
    }
    if (name != NULL)
        offer(g, name, assignment + size + 1, file != NULL ? file : variable);
    return true;
}

static const char *variable_of(const struct lw_settings_input *input, const char *start)
{
    for (char *const *at = input->environment; at != NULL && *at != NULL; at++) {
        if (lw_text_starts_with(*at, start) && (*at)[strlen(start)] != '\0')
            return *at + strlen(start);
    }
    return NULL;
}

static const char *local_stack_file(struct lw_arena *arena, const struct lw_settings_input *input)
{
    const char *folder;
    if ((folder = variable_of(input, "LOOTWORKS_LOCAL_DIR=")) != NULL)
        return lw_text_format(arena, "%s/env", folder);
    if ((folder = variable_of(input, "XDG_STATE_HOME=")) != NULL)
        return lw_text_format(arena, "%s/lootworks/local/env", folder);
    if ((folder = variable_of(input, "HOME=")) != NULL)
        return lw_text_format(arena, "%s/.local/state/lootworks/local/env", folder);
    return NULL;
}

static bool gather_local_stack(struct gathering *g, const struct lw_settings_input *input)
{
    const char *path = input->find_local_stack ? local_stack_file(g->arena, input) : NULL;
    if (path == NULL || access(path, F_OK) != 0)
        return true;
    const char *text = lw_secret_read(g->arena, path, g->error);
    if (text == NULL)
        return false;
    size_t count;
    char **lines = lw_text_split(g->arena, text, '\n', &count);
    for (size_t i = 0; i < count; i++) {
        if (!gather_variable(g, lines[i], path))
            return false;
    }
    return true;
}

static bool names_a_file(const char *name)
{
    return lw_text_ends_with(name, "-file") || lw_text_ends_with(name, ".file") ||
           lw_text_ends_with(name, ".location");
}

/* A scalar, or a list of them joined with commas. NULL for anything else. */
static const char *text_of_node(struct lw_arena *arena, const struct lw_yaml *node)
{
    if (node->kind == LW_YAML_SCALAR)
        return node->text;
    const char *text = "";
    for (size_t i = 0; i < node->count; i++) {
        if (node->items[i]->kind != LW_YAML_SCALAR || strlen(text) > LW_SETTING_TEXT_MAX_BYTES)
            return NULL;
        text = lw_text_format(arena, "%s%s%s", text, i > 0 ? "," : "", node->items[i]->text);
    }
    return text;
}

static bool fail_unknown(struct gathering *g, const char *source, const char *name)
{
    struct lw_suggestion near = {.unknown = name};
    for (size_t i = 0; i < lw_setting_count; i++)
        lw_suggest_offer(&near, lw_setting_table[i].name);
    const char *as_file = lw_text_format(g->arena, "%s-file", name);
    if (lw_setting_find(as_file) != NULL)
        return lw_error_set(g->error, "%s: secrets come from files. Set %s instead.", source,
                            as_file);
    return lw_error_set(g->error, "%s: '%s' is not a setting%s", source, name,
                        lw_suggest_ending(g->arena, &near));
}

static bool gather_node(struct gathering *g, const char *folder, const char *name,
                        const struct lw_yaml *node)
{
    if (node->kind == LW_YAML_NULL)
        return true;
    if (node->kind == LW_YAML_MAP) {
        for (size_t i = 0; i < node->count; i++) {
            const char *key = lw_text_lower(g->arena, node->items[i]->key);
            const char *inner = *name != '\0' ? lw_text_format(g->arena, "%s.%s", name, key) : key;
            if (!gather_node(g, folder, inner, node->items[i]))
                return false;
        }
        return true;
    }
    const char *source =
        lw_text_format(g->arena, "%s/%s:%d", folder, node->place.file, node->place.line);
    if (lw_setting_find(name) == NULL && !lw_text_starts_with(name, LW_SETTING_KAFKA_FAMILY) &&
        !lw_text_starts_with(name, LW_SETTING_REDIS_FAMILY))
        return fail_unknown(g, source, name);
    if (lw_text_equal(name, "config"))
        return lw_error_set(g->error,
                            "%s: this file is found through 'config', so it cannot set "
                            "it. Use --config or LOOTWORKS_CONFIG.",
                            source);
    const char *text = text_of_node(g->arena, node);
    if (text == NULL)
        return lw_error_set(g->error, "%s: %s takes a value or a short list.", source, name);
    /* "probe" is librdkafka's word for the system's certificates. */
    if (names_a_file(name) && *text != '/' && *text != '\0' && !lw_text_equal(text, "probe"))
        text = lw_text_format(g->arena, "%s/%s", folder, text);
    offer(g, name, text, source);
    return true;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool gather_yaml(struct gathering *g)
{
    const struct lw_setting_value *config = lw_offers_find(g->offers, "config");
    if (config == NULL || *config->text == '\0')
        return true;
    const struct lw_folder folder = {.root = config->text};
    if (!is_folder(folder.root) || access(folder.root, R_OK | X_OK) != 0)
        return lw_error_set(g->error, "%s: '%s' is not a folder that can be read.", config->source,
                            folder.root);
    const char *path = lw_folder_find(g->arena, &folder, "lootworks.yml");
    if (path == NULL)
        return true;
    struct lw_report report = {.arena = g->arena};
    struct lw_bytes bytes;
    const struct lw_yaml *root = NULL;
    if (lw_folder_read(g->arena, &report, &folder, path, &bytes))
        root = lw_yaml_parse(&report, path, bytes);
    if (report.errors.count > 0)
        return lw_error_set(g->error, "%s/%s", folder.root,
                            lw_finding_format(g->arena, &report.errors.items[0]));
    return root == NULL || gather_node(g, folder.root, "", root);
}

/* Half of the local stack and half of another cluster would be neither. */
static void adopt_local_stack(struct gathering *g, const struct lw_offers *local)
{
    const struct lw_setting_value *chosen = lw_offers_find(g->offers, "brokers");
    const struct lw_setting_value *its = lw_offers_find(local, "brokers");
    if (chosen != NULL && (its == NULL || !lw_text_equal(chosen->text, its->text)))
        return;
    for (size_t i = 0; i < local->count; i++)
        LW_APPEND(g->arena, g->offers->items, g->offers->count, local->items[i]);
}

bool lw_offers_gather(struct lw_arena *arena, const struct lw_settings_input *input,
                      struct lw_offers *offers, struct lw_error *error)
{
    struct lw_offers local = {0};
    struct gathering g = {arena, offers, error};
    if (!gather_flags(&g, input) ||
        !gather_local_stack(&(struct gathering){arena, &local, error}, input))
        return false;
    for (char *const *at = input->environment; at != NULL && *at != NULL; at++) {
        if (!gather_variable(&g, *at, NULL))
            return false;
    }
    /* The local stack outranks the lootworks.yml of its own folder, as it does for its workers. */
    if (lw_offers_find(offers, "config") == NULL && lw_offers_find(&local, "config") != NULL)
        adopt_local_stack(&g, &local);
    if (lw_offers_find(offers, "config") == NULL && is_folder(SYSTEM_CONFIG))
        offer(&g, "config", SYSTEM_CONFIG, "default");
    if (!gather_yaml(&g))
        return false;
    adopt_local_stack(&g, &local);
    return true;
}
