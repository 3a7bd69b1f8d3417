/* Chooses between the user's files and ours, and hashes what it reads. */
#include "files/loader.h"

#include <errno.h>
#include <sys/stat.h>

#include <sodium.h>

struct source {
    const struct lw_folder *folder;
    const char *path;
    bool may_hold_secrets;
};

/* A folder that holds one of these is the subsystem itself, not the folder above it. */
static const struct {
    const char *subsystem;
    const char *sign;
} signs[] = {
    {"EliteMobs", "custombosses"},
    {"EliteMobs", "customitems"},
    {"EliteMobs", "SpecialItemSystems.yml"},
    {"yRankup", "fragments.yml"},
};

/* Returns the top-level folder of our default file `index`, if that is the folder's first file. */
static const char *subsystem_folder(struct lw_arena *arena, size_t index)
{
    const char *path = lw_folder_defaults.files[index].path;
    size_t size = strcspn(path, "/");
    bool repeats =
        index > 0 && strncmp(path, lw_folder_defaults.files[index - 1].path, size + 1) == 0;
    return path[size] == '/' && !repeats ? lw_arena_copy(arena, path, size) : NULL;
}

/* The subsystem that the user's folder is, or NULL if it is a folder of subsystems. */
static const char *given_directly(struct lw_arena *arena, const struct lw_folder *user)
{
    for (size_t i = 0; i < lw_folder_defaults.file_count; i++) {
        const char *folder = subsystem_folder(arena, i);
        if (folder != NULL && lw_folder_find(arena, user, folder) != NULL)
            return NULL;
    }
    for (size_t i = 0; i < LW_COUNT(signs); i++) {
        if (lw_folder_find(arena, user, signs[i].sign) != NULL)
            return signs[i].subsystem;
    }
    char *root = lw_text_copy(arena, user->root != NULL ? user->root : "");
    for (size_t size = strlen(root); size > 0 && root[size - 1] == '/'; size--)
        root[size - 1] = '\0';
    for (size_t i = 0; i < lw_folder_defaults.file_count; i++) {
        const char *folder = subsystem_folder(arena, i);
        if (folder != NULL && lw_text_equal_any_case(lw_path_name(root), folder))
            return folder;
    }
    return NULL;
}

static void check_root(struct lw_loader *loader, const char *root)
{
    struct stat status;
    int error = stat(root, &status) != 0 ? errno : 0;
    if (error == 0 && !S_ISDIR(status.st_mode))
        error = ENOTDIR;
    if (error != 0)
        lw_report_error(loader->report, (struct lw_place){root, 0},
                        "The config folder cannot be read: %s.", strerror(error));
}

void lw_loader_init(struct lw_loader *loader, struct lw_arena *arena, const struct lw_folder *user)
{
    *loader = (struct lw_loader){.arena = arena, .user = user, .defaults = &lw_folder_defaults};
    loader->report = LW_ALLOC(arena, struct lw_report, 1);
    loader->report->arena = arena;
    if (user != NULL && user->root != NULL)
        check_root(loader, user->root);
    if (user != NULL)
        loader->user_subsystem = given_directly(arena, user);
}

void lw_loader_keep_files(struct lw_loader *loader)
{
    loader->kept = LW_ALLOC(loader->arena, struct lw_kept, 1);
}

bool lw_loader_supplies(const struct lw_loader *loader, const char *subsystem)
{
    bool supplies = loader->user_subsystem != NULL
                        ? lw_text_equal_any_case(subsystem, loader->user_subsystem)
                        : loader->user != NULL &&
                              lw_folder_find(loader->arena, loader->user, subsystem) != NULL;
    if (supplies && loader->kept != NULL)
        lw_map_put(loader->arena, &loader->kept->subsystems, subsystem, loader);
    return supplies;
}

static struct source locate(const struct lw_loader *loader, const char *path)
{
    size_t size = strcspn(path, "/");
    if (!lw_loader_supplies(loader, lw_arena_copy(loader->arena, path, size)))
        return (struct source){.folder = loader->defaults, .path = path};
    bool is_main_file = lw_text_equal(path + size, "/config.yml");
    if (loader->user_subsystem != NULL)
        path += size + (path[size] == '/');
    return (struct source){loader->user, path, is_main_file};
}

bool lw_loader_has(const struct lw_loader *loader, const char *path)
{
    struct source source = locate(loader, path);
    return lw_folder_find(loader->arena, source.folder, source.path) != NULL;
}

static void hash_file(struct lw_loader *loader, const char *path, struct lw_bytes bytes)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof(loader->hash));
    crypto_generichash_update(&state, loader->hash, sizeof(loader->hash));
    crypto_generichash_update(&state, (const uint8_t *)path, strlen(path) + 1);
    crypto_generichash_update(&state, bytes.data, bytes.size);
    crypto_generichash_final(&state, loader->hash, sizeof(loader->hash));
}

/* So that nobody looks for one of our files in their own folder. */
static const char *shown_path(const struct lw_loader *loader, struct source source)
{
    if (source.folder == loader->user)
        return source.path;
    return lw_text_format(loader->arena, "(default)/%s", source.path);
}

static void keep(struct lw_loader *loader, struct source source, struct lw_bytes bytes,
                 const struct lw_yaml *root)
{
    struct lw_arena *arena = loader->arena;
    const char *path = loader->user_subsystem != NULL
                           ? lw_text_format(arena, "%s/%s", loader->user_subsystem, source.path)
                           : source.path;
    struct lw_map_entry *entry = lw_map_enter(arena, &loader->kept->files, path);
    struct lw_kept_file *file = entry->value;
    if (file == NULL) {
        entry->value = file = LW_ALLOC(arena, struct lw_kept_file, 1);
        file->bytes = lw_arena_copy_bytes(arena, bytes);
        file->may_hold_secrets = source.may_hold_secrets;
    }
    /* A file that was saved between two reads has no one content to keep. */
    if (file->bytes.size != bytes.size ||
        (bytes.size > 0 && memcmp(file->bytes.data, bytes.data, bytes.size) != 0))
        file->bytes = (struct lw_bytes){0};
    if (root != NULL)
        LW_APPEND(arena, file->roots, file->root_count, root);
}

static const struct lw_yaml *read_found(struct lw_loader *loader, struct source source)
{
    struct lw_arena scratch = {0};
    struct lw_bytes bytes;
    const struct lw_yaml *root = NULL;
    /* Our own files must load, however much of the limits the user's have spent. */
    struct lw_spent spent = loader->report->spent;
    if (source.folder == loader->defaults)
        loader->report->spent = (struct lw_spent){0};
    if (lw_folder_read(&scratch, loader->report, source.folder, source.path, &bytes)) {
        hash_file(loader, source.path, bytes);
        root = lw_yaml_parse(loader->report, shown_path(loader, source), bytes);
    }
    if (source.folder == loader->defaults)
        loader->report->spent = spent;
    else if (loader->kept != NULL)
        keep(loader, source, bytes, root);
    /* A failed upload leaves such a file. One with only comments was emptied on purpose. */
    if (root != NULL && bytes.size == 0)
        lw_report_warn(loader->report, (struct lw_place){root->place.file, 0},
                       "This file is empty, so every setting in it takes its default.");
    lw_arena_deinit(&scratch);
    return root;
}

static const struct lw_yaml *find_and_read(struct lw_loader *loader, struct source source)
{
    source.path = lw_folder_find(loader->arena, source.folder, source.path);
    return source.path != NULL ? read_found(loader, source) : NULL;
}

const struct lw_yaml *lw_loader_read(struct lw_loader *loader, const char *path)
{
    return find_and_read(loader, locate(loader, path));
}

const struct lw_yaml *lw_loader_read_default(struct lw_loader *loader, const char *path)
{
    return find_and_read(loader, (struct source){.folder = loader->defaults, .path = path});
}

struct lw_documents lw_loader_read_all(struct lw_loader *loader, const char *path)
{
    struct source source = locate(loader, path);
    struct lw_paths paths = lw_folder_list(loader->report, source.folder, source.path);
    struct lw_documents documents = {LW_ALLOC(loader->arena, struct lw_document, paths.count),
                                     paths.count};
    for (size_t i = 0; i < paths.count; i++) {
        source.path = paths.items[i];
        documents.items[i] = (struct lw_document){
            .path = shown_path(loader, source),
            .name = lw_path_name(source.path),
            .stem = lw_path_stem(loader->arena, source.path),
            .root = read_found(loader, source),
        };
    }
    return documents;
}

const char *lw_loader_version(const struct lw_loader *loader)
{
    return lw_text_hex(loader->arena, (struct lw_bytes){loader->hash, LW_CONFIG_VERSION_BYTES});
}
