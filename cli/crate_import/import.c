/* Finds a plugin's crate files, converts each, and loads the result as a worker would. */
#include "cli/crate_import/import.h"

#include "workers/crates/config.h"

static const struct lw_yaml *read_file(struct lw_report *report, const struct lw_folder *folder,
                                       const char *path)
{
    struct lw_bytes bytes;
    if (path == NULL || !lw_folder_read(report->arena, report, folder, path, &bytes))
        return NULL;
    return lw_yaml_parse(report, path, bytes);
}

/* Given the folder of crates itself, the plugin's settings are one folder up. */
static const struct lw_yaml *read_rarities(struct lw_report *report, const struct lw_folder *folder,
                                           bool is_plugin_folder)
{
    struct lw_arena *arena = report->arena;
    struct lw_folder above = {0};
    if (!is_plugin_folder && folder->root != NULL &&
        lw_folder_find(arena, folder, "config.yml") == NULL) {
        above.root = lw_text_format(arena, "%s/..", folder->root);
        folder = &above;
    }
    const char *settings = lw_folder_find(arena, folder, "config.yml");
    const struct lw_yaml *rarities =
        lw_yaml_map(read_file(report, folder, settings), "Rewards.Rarities");
    /* Version 4 has them in a file of their own. */
    return rarities != NULL
               ? rarities
               : read_file(report, folder, lw_folder_find(arena, folder, "rarity.yml"));
}

static void note_keys(struct importer *importer, const struct lw_yaml *root, const char *id)
{
    LW_YAML_EACH (entry, lw_yaml_list(root, "Key.Ids")) {
        const char *key = lw_text_lower(importer->arena, entry->text);
        bool is_shared = lw_map_get(&importer->crates_by_key, key) != NULL;
        lw_map_put(importer->arena, &importer->crates_by_key, key, is_shared ? "" : id);
    }
}

/* The file's stem in lower case, with '_' for what an id cannot have. */
static const char *id_of(struct lw_arena *arena, const char *path)
{
    char *id = lw_text_lower(arena, lw_path_stem(arena, path));
    for (char *at = id; *at != '\0'; at++)
        if (strchr("abcdefghijklmnopqrstuvwxyz0123456789-_.", *at) == NULL)
            *at = '_';
    return id;
}

static bool check_id(struct importer *importer, const struct imported_crate *crate)
{
    struct lw_place place = {crate->file, 0};
    const char *first = lw_map_get(&importer->ids, crate->id);
    if (!crate_is_id(crate->id))
        lw_report_error(
            importer->report, place,
            "The file's name cannot be a crate's id. Rename it, in ASCII letters and digits.");
    else if (first != crate->file)
        lw_report_error(importer->report, place, "%s already has the id '%s'. Rename one.", first,
                        crate->id);
    else if (!lw_text_equal_any_case(crate->id, lw_path_stem(importer->arena, crate->file)))
        lw_report_warn(importer->report, place, "The crate's id is '%s'.", crate->id);
    return crate_is_id(crate->id) && first == crate->file;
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

static bool convert(struct importer *importer, const struct lw_yaml *root,
                    struct imported_crate *crate)
{
    if (lw_yaml_get(root, "Crate") != NULL) {
        import_crazy_crate(importer, root, crate);
    } else if (lw_yaml_get(root, "Rewards.List") != NULL) {
        import_excellent_crate(importer, root, crate);
    } else {
        lw_yaml_warn(root, "This is no crate of ExcellentCrates or CrazyCrates, so it is skipped.");
        return false;
    }
    if (lw_yaml_error_count(root) > 0 || !check_rewards(root, crate) || !check_id(importer, crate))
        return false;
    crate->text = import_write(importer->arena, crate);
    return true;
}

/* What we would refuse to load is said now, rather than on the day of the move. */
static void load_back(struct lw_report *report, struct imported_crates crates)
{
    struct lw_arena *arena = report->arena;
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
}

static struct importer new_importer(struct lw_report *report)
{
    struct lw_loader defaults;
    lw_loader_init(&defaults, report->arena, NULL);
    return (struct importer){
        .arena = report->arena, .report = report, .enchantments = lw_enchantments_load(&defaults)};
}

struct imported_crates crates_import(struct lw_report *report, const struct lw_folder *folder)
{
    struct lw_arena *arena = report->arena;
    struct importer importer = new_importer(report);
    const char *inner = lw_folder_find(arena, folder, "crates");
    struct lw_paths paths = lw_folder_list(report, folder, inner != NULL ? inner : "");
    const struct lw_yaml **roots = LW_ALLOC(arena, const struct lw_yaml *, paths.count);
    bool needs_settings = false;
    for (size_t i = 0; i < paths.count; i++) {
        roots[i] = read_file(report, folder, paths.items[i]);
        needs_settings |= lw_yaml_get(roots[i], "Rewards.List") != NULL;
        const char *id = id_of(arena, paths.items[i]);
        if (roots[i] != NULL && lw_map_get(&importer.ids, id) == NULL)
            lw_map_put(arena, &importer.ids, id, paths.items[i]);
        note_keys(&importer, roots[i], id);
    }
    if (needs_settings)
        importer.rarities = read_rarities(report, folder, inner != NULL);

    struct imported_crates crates = {0};
    for (size_t i = 0; i < paths.count; i++) {
        struct imported_crate crate = {
            .id = id_of(arena, paths.items[i]), .file = paths.items[i], .icon_slot = NO_SLOT};
        if (roots[i] != NULL && convert(&importer, roots[i], &crate))
            LW_APPEND(arena, crates.items, crates.count, crate);
    }
    load_back(report, crates);
    return crates;
}
