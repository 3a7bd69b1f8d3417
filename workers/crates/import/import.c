/* Finds a plugin's crate files, converts each, and loads the result as a worker would. */
#include "workers/crates/import/import.h"

#include "base/letters.h"
#include "workers/crates/config.h"

enum {
    /* For all that is made from the files. A few bytes of gzip or of aliases can make much. */
    MADE_MAX_BYTES = 96 * 1024 * 1024
};

static const struct lw_yaml *read_file(struct lw_report *report, const struct lw_folder *folder,
                                       const char *path)
{
    struct lw_arena scratch = {0};
    struct lw_bytes bytes;
    const struct lw_yaml *root = NULL;
    if (path != NULL && lw_folder_read(&scratch, report, folder, path, &bytes))
        root = lw_yaml_parse(report, path, bytes);
    lw_arena_deinit(&scratch);
    return root;
}

const struct lw_yaml *import_read_beside(struct importer *importer, const char *path)
{
    struct lw_arena *arena = importer->arena;
    const struct lw_yaml **known = (const struct lw_yaml **)lw_map_get(&importer->beside, path);
    if (known == NULL) {
        known = LW_ALLOC(arena, const struct lw_yaml *, 1);
        lw_map_put(arena, &importer->beside, path, (const void *)known);
        const char *whole = lw_text_format(arena, "%s%s", importer->prefix, path);
        if (strstr(path, "../") == NULL)
            *known = read_file(importer->report, &importer->plugin,
                               lw_folder_find(arena, &importer->plugin, whole));
    }
    return *known;
}

bool import_has_room(struct importer *importer, const struct lw_yaml *node)
{
    if (importer->arena->used_bytes <= importer->limit_bytes)
        return true;
    while (node->parent != NULL)
        node = node->parent;
    if (lw_yaml_error_count(node) == 0)
        lw_yaml_error(node,
                      "With this file, the items and commands pass the limit of %d MiB for one "
                      "import. Import fewer crates at a time.",
                      MADE_MAX_BYTES >> 20);
    return false;
}

bool import_admits_rewards(const struct lw_yaml *rewards)
{
    if (rewards != NULL && rewards->count > CRATE_REWARDS_MAX)
        lw_yaml_error(rewards, "A crate may have at most %d rewards.", CRATE_REWARDS_MAX);
    return rewards != NULL && rewards->count <= CRATE_REWARDS_MAX;
}

static void note_key(struct importer *importer, const char *name, const char *id)
{
    const char *key = lw_text_caseless(importer->arena, name);
    const char *other = lw_map_get(&importer->crates_by_key, key);
    bool is_shared = other != NULL && !lw_text_equal(other, id);
    lw_map_put(importer->arena, &importer->crates_by_key, key, is_shared ? "" : id);
}

/* ExcellentCrates names a crate's keys in one place before 6.4, in another until 7, and a third. */
static void note_keys(struct importer *importer, const struct lw_yaml *root, const char *id)
{
    LW_YAML_EACH (entry, lw_yaml_list(root, "Key.Ids"))
        note_key(importer, entry->text, id);
    LW_YAML_EACH (option, lw_yaml_map(root, "CostOptions"))
        LW_YAML_EACH (entry, lw_yaml_map(option, "Entries"))
            note_key(importer, lw_yaml_word(entry, "Key", ""), id);
    LW_YAML_EACH (entry, lw_yaml_map(root, "key_requirements.keys"))
        note_key(importer, entry->key, id);
}

const char *import_id(struct lw_arena *arena, const char *name)
{
    char *id = lw_text_caseless(arena, name);
    char *out = id;
    for (const char *at = id; *at != '\0';) {
        const char *start = at;
        if (lw_letters_is_alphanumeric(lw_letters_next(&at)))
            out = (char *)memmove(out, start, (size_t)(at - start)) + (at - start);
        else if (out > id)
            *out++ = *start == '-' || *start == '.' ? *start : '_';
    }
    *out = '\0';
    return out > id ? lw_text_clip(arena, id, CRATE_ID_MAX_BYTES) : "crate";
}

static const char *id_of(struct lw_arena *arena, const char *path)
{
    return import_id(arena, lw_path_stem(arena, path));
}

static bool check_id(struct importer *importer, const struct imported_crate *crate)
{
    struct lw_place place = {crate->file, 0};
    const char *first = lw_map_get(&importer->ids, crate->id);
    if (first != crate->file)
        lw_report_error(importer->report, place, "%s already has the id '%s'. Rename one.", first,
                        crate->id);
    else if (!lw_text_equal_any_case(crate->id, lw_path_stem(importer->arena, crate->file)))
        lw_report_warn(importer->report, place, "The crate's id is '%s'.", crate->id);
    return first == crate->file;
}

static bool check_rewards(const struct lw_yaml *root, const struct imported_crate *crate)
{
    size_t winnable = 0;
    for (size_t i = 0; i < crate->reward_count; i++) {
        if (crate->rewards[i].chance > 0)
            winnable++;
        else
            lw_yaml_warn(root,
                         "The plugin never draws the reward '%s', so it is not among the rewards.",
                         crate->rewards[i].id);
    }
    if (winnable == 0)
        lw_yaml_error(root, "The crate has no reward that can be won, so it is not imported.");
    return winnable > 0;
}

/* By its exact spelling, since a getter would take an older version's "Rewards" for "rewards". */
static bool is_version_7(const struct lw_yaml *root)
{
    LW_YAML_EACH (entry, root)
        if (lw_text_equal(entry->key, "rewards") && entry->kind == LW_YAML_MAP)
            return lw_yaml_get(entry, "reward_list") != NULL;
    return false;
}

static bool convert(struct importer *importer, const struct lw_yaml *root,
                    struct imported_crate *crate)
{
    if (!import_has_room(importer, root))
        return false;
    if (lw_yaml_get(root, "Crate") != NULL) {
        import_crazy_crate(importer, root, crate);
    } else if (is_version_7(root)) {
        import_excellent7_crate(importer, root, crate);
    } else if (lw_yaml_get(root, "Rewards.List") != NULL) {
        import_excellent_crate(importer, root, crate);
    } else {
        lw_yaml_warn(root, "This file has no rewards or prizes of ExcellentCrates or CrazyCrates, "
                           "so it is skipped.");
        return false;
    }
    if (lw_yaml_error_count(root) > 0 || !check_rewards(root, crate) || !check_id(importer, crate))
        return false;
    crate->text = import_write(importer->arena, crate);
    if (crate->text == NULL)
        lw_yaml_error(root, "The imported file would be larger than the limit of %d MiB.",
                      LW_FILE_MAX_BYTES >> 20);
    return crate->text != NULL;
}

/* What we would refuse to load is said now, rather than on the day of the move. */
static void load_back(struct lw_report *report, struct imported_crates crates)
{
    struct lw_arena scratch = {0};
    struct lw_arena *arena = &scratch;
    struct lw_memory_file *files = LW_ALLOC(arena, struct lw_memory_file, crates.count);
    for (size_t i = 0; i < crates.count; i++)
        files[i] = (struct lw_memory_file){
            lw_text_format(arena, "crates/%s.yml", crates.items[i].id), crates.items[i].text, 0};
    struct lw_folder folder = {.files = files, .file_count = crates.count};
    struct lw_loader loader;
    lw_loader_init(&loader, arena, &folder);
    crates_load(&loader);
    for (size_t i = 0; i < loader.report->errors.count; i++) {
        const struct lw_finding *error = &loader.report->errors.items[i];
        lw_report_error(report, error->place, "The imported file needs a change: %s",
                        error->message);
    }
    lw_arena_deinit(&scratch);
}

/* Returns the path of the folder of crates, and tells the importer what is around it. */
static const char *find_crates(struct importer *importer, const struct lw_folder *folder)
{
    struct lw_arena *arena = importer->arena;
    const char *newest = lw_folder_find(arena, folder, "objects/crates");
    const char *inner = newest != NULL ? newest : lw_folder_find(arena, folder, "crates");
    importer->plugin = *folder;
    importer->prefix = newest != NULL ? "objects/" : "";
    if (inner == NULL && folder->root != NULL &&
        lw_folder_find(arena, folder, "config.yml") == NULL)
        importer->plugin.root = lw_text_format(arena, "%s/..", folder->root);
    return inner != NULL ? inner : "";
}

struct imported_crates crates_import(struct lw_report *report, const struct lw_folder *folder,
                                     int version)
{
    struct lw_arena *arena = report->arena;
    struct importer importer = {.arena = arena, .report = report, .version = version};
    struct lw_paths paths = lw_folder_list(report, folder, find_crates(&importer, folder));
    const struct lw_yaml **roots = LW_ALLOC(arena, const struct lw_yaml *, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        roots[i] = read_file(report, folder, paths.items[i]);
        const char *id = id_of(arena, paths.items[i]);
        if (roots[i] != NULL && lw_map_get(&importer.ids, id) == NULL)
            lw_map_put(arena, &importer.ids, id, paths.items[i]);
        note_keys(&importer, roots[i], id);
    }

    importer.limit_bytes = arena->used_bytes + MADE_MAX_BYTES;
    struct imported_crates crates = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct imported_crate crate = {
            .id = id_of(arena, paths.items[i]),
            .file = paths.items[i],
            .icon_slot = NO_SLOT,
            .keys_per_opening = 1,
            .rewards_per_opening = 1,
        };
        if (roots[i] != NULL && convert(&importer, roots[i], &crate))
            LW_APPEND(arena, crates.items, crates.count, crate);
    }
    load_back(report, crates);
    return crates;
}
