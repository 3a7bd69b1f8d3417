/* Reads realms.yml and the limits that refer to it. */
#include "decision/realms_file.h"

#include "base/text.h"

const char *const lw_separable[] = {"coins", "fragments", "keys", "skills", "openings"};

const char *lw_realms_find(struct lw_texts names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (lw_text_equal(names.items[i], name))
            return names.items[i];
    for (size_t i = 0; i < names.count; i++)
        if (lw_text_equal_any_case(names.items[i], name))
            return names.items[i];
    return NULL;
}

const char *lw_realms_join(struct lw_arena *arena, struct lw_texts names)
{
    return lw_text_join(arena, (const char *const *)names.items, names.count, ", ");
}

const char *lw_realms_unknown(struct lw_arena *arena, struct lw_texts realms, const char *name)
{
    return lw_text_format(
        arena, "No realm is called '%s'%s The realms are: %s.",
        lw_text_clip(arena, name, LW_REALM_MAX_BYTES),
        lw_suggest_among(arena, name, (const char *const *)realms.items, realms.count),
        lw_realms_join(arena, realms));
}

static void add_once(struct lw_arena *arena, struct lw_texts *names, const char *name)
{
    if (lw_realms_find(*names, name) == NULL)
        LW_APPEND(arena, names->items, names->count, lw_text_caseless(arena, name));
}

/* Each name in the list as a node. "a, b" without brackets is read as two names. */
static const struct lw_yaml **names_in(const struct lw_yaml *list, size_t *count)
{
    const struct lw_yaml **names = NULL;
    *count = 0;
    LW_YAML_EACH (entry, list) {
        struct lw_arena *arena = lw_yaml_arena(entry);
        size_t part_count;
        char **parts = lw_text_split(arena, lw_yaml_text(entry, "", ""), ',', &part_count);
        for (size_t i = 0; i < part_count; i++) {
            const char *name = lw_text_trim(arena, parts[i]);
            if (name[0] != '\0')
                LW_APPEND(arena, names, *count, lw_yaml_part(entry, name));
        }
    }
    return names;
}

static void read_realms(const struct lw_yaml *root, struct lw_realms_file *file)
{
    size_t count;
    const struct lw_yaml **names = names_in(lw_yaml_list(root, "realms"), &count);
    for (size_t i = 0; i < count; i++) {
        if (i == LW_REALMS_MAX) {
            lw_yaml_error(names[i], "A network has at most %d realms.", LW_REALMS_MAX);
            return;
        }
        const char *name = names[i]->text;
        if (lw_text_is_label(name, LW_REALM_MAX_BYTES) && strpbrk(name, "/#@") == NULL)
            add_once(lw_yaml_arena(root), &file->realms, name);
        else
            lw_yaml_error(names[i], "A realm's name has at most %d bytes, and no '/', '#' or '@'.",
                          LW_REALM_MAX_BYTES);
    }
}

static void read_separate(const struct lw_yaml *root, struct lw_realms_file *file)
{
    size_t count;
    const struct lw_yaml **names = names_in(lw_yaml_list(root, "separate"), &count);
    for (size_t i = 0; i < count; i++) {
        int choice = lw_yaml_choice(names[i], "", -1, lw_separable, LW_COUNT(lw_separable));
        if (choice >= 0)
            add_once(lw_yaml_arena(root), &file->separate, lw_separable[choice]);
    }
    if (count > 0 && file->realms.count == 0)
        lw_yaml_error(lw_yaml_at(root, "separate"),
                      "Nothing can be separate until 'realms' lists the realms.");
}

const struct lw_realms_file *lw_realms_file_load(struct lw_loader *loader)
{
    struct lw_arena *arena = loader->arena;
    struct lw_realms_file *file = lw_map_get(&loader->shared, LW_REALMS_FILE);
    if (file != NULL)
        return file;
    /* Ignoring this slip would merge the economies that the file was meant to keep apart. */
    bool is_misnamed = !lw_loader_has(loader, LW_REALMS_FILE);
    if (is_misnamed && !lw_loader_has(loader, "realm.yml"))
        return NULL;
    if (is_misnamed)
        lw_report_error(loader->report, (struct lw_place){"realm.yml", 0},
                        "Rename this file to " LW_REALMS_FILE ".");
    file = LW_ALLOC(arena, struct lw_realms_file, 1);
    lw_map_put(arena, &loader->shared, LW_REALMS_FILE, file);
    const struct lw_yaml *root = lw_loader_read(loader, LW_REALMS_FILE);
    if (root != NULL) {
        read_realms(root, file);
        read_separate(root, file);
        lw_yaml_refuse_unknown(root, "");
    }
    file->broken = root == NULL || lw_yaml_error_count(root) > 0;
    if (file->broken)
        file->realms.count = file->separate.count = 0;
    file->hash = 1 | lw_map_hash(lw_text_bytes(
                         lw_text_format(arena, "%s/%s", lw_realms_join(arena, file->realms),
                                        lw_realms_join(arena, file->separate))));
    for (size_t i = 0; i < file->realms.count; i++)
        lw_report_count(loader->report, "realms", file->realms.items[i]);
    return file;
}

struct lw_texts lw_realm_limit_read(struct lw_loader *loader, const struct lw_yaml *node)
{
    const struct lw_realms_file *file = lw_realms_file_load(loader);
    const struct lw_yaml *list = lw_yaml_list(node, "realms");
    struct lw_texts limit = {0};
    size_t count;
    const struct lw_yaml **names = names_in(list, &count);
    if (list != NULL && count == 0)
        lw_yaml_error(list, "List at least one realm, or leave 'realms' out to allow all.");
    for (size_t i = 0; i < count && limit.count <= LW_REALMS_MAX; i++) {
        const char *name = names[i]->text;
        if (file != NULL && file->realms.count > 0 && lw_realms_find(file->realms, name) == NULL)
            lw_yaml_error(names[i], "%s", lw_realms_unknown(loader->arena, file->realms, name));
        add_once(loader->arena, &limit, name);
    }
    return limit;
}
