/* Packs the files that a loader kept, and opens such a pack as a folder in memory. */
#include "files/snapshot.h"

#include <stdlib.h>

#include <sodium.h>

#include "base/message.h"
#include "files/writer.h"
#include "files/yaml_internal.h"
#include "proto/config.h"

/* A hidden file, which loaders skip. It stands for a folder that exists and has no file of ours. */
#define FOLDER_MARK ".keep"

static bool was_used(const struct lw_kept_file *file, size_t entry)
{
    for (size_t i = 0; i < file->root_count; i++) {
        const struct lw_yaml_state *state = file->roots[i]->items[entry]->state;
        if (state->read || state->in_dotted_section)
            return true;
    }
    return false;
}

/* The file with only the top-level keys that a loader asked for, and no comments. */
static struct lw_bytes used_part(struct lw_arena *arena, const struct lw_kept_file *file)
{
    char *text = NULL;
    size_t size = 0;
    struct lw_yaml_writer writer = {.out = open_memstream(&text, &size)};
    LW_ASSERT(writer.out != NULL);
    lw_write_comment(&writer, "Only the sections that Lootworks reads were pushed.");
    const struct lw_yaml *root = file->roots[0];
    for (size_t i = 0; i < root->count; i++)
        if (was_used(file, i))
            lw_write_node(&writer, root->items[i]->key, root->items[i]);
    LW_ASSERT(fclose(writer.out) == 0);
    struct lw_bytes bytes = lw_arena_copy_bytes(arena, (struct lw_bytes){(uint8_t *)text, size});
    free(text);
    return bytes;
}

static void add_file(struct lw_arena *arena, ConfigFiles *all, const char *path,
                     struct lw_bytes content)
{
    ConfigFile *file = LW_NEW(arena, ConfigFile);
    file->path = LW_BORROW(path);
    file->content = lw_message_field(content);
    LW_APPEND(arena, all->files, all->n_files, file);
}

static void mark_empty_folders(const struct lw_loader *loader, ConfigFiles *all)
{
    struct lw_arena *arena = loader->arena;
    struct lw_map filled = {0};
    for (size_t i = 0; i < all->n_files; i++)
        lw_map_put(arena, &filled, lw_path_subsystem(arena, all->files[i]->path), all);
    const struct lw_map *supplied = &loader->kept->subsystems;
    for (size_t i = 0; i < supplied->count; i++) {
        const char *name = supplied->entries[i].key;
        if (lw_map_get(&filled, lw_path_subsystem(arena, name)) == NULL)
            add_file(arena, all, lw_text_format(arena, "%s/" FOLDER_MARK, name), lw_text_bytes(""));
    }
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(ConfigFile *const *)a)->path, (*(ConfigFile *const *)b)->path);
}

const struct lw_snapshot *lw_snapshot_take(const struct lw_loader *loader, struct lw_error *error)
{
    struct lw_arena *arena = loader->arena;
    ConfigFiles *all = LW_NEW(arena, ConfigFiles);
    const struct lw_map *kept = &loader->kept->files;
    for (size_t i = 0; i < kept->count; i++) {
        const char *path = kept->entries[i].key;
        const struct lw_kept_file *file = kept->entries[i].value;
        if (file->bytes.data == NULL || (file->may_hold_secrets && file->root_count == 0)) {
            lw_error_set(error, "%s cannot be read, so it cannot be pushed.", path);
            return NULL;
        }
        add_file(arena, all, path, file->may_hold_secrets ? used_part(arena, file) : file->bytes);
    }
    mark_empty_folders(loader, all);
    if (all->n_files > 1)
        qsort((void *)all->files, all->n_files, sizeof(ConfigFile *), by_path);
    const struct lw_snapshot *snapshot = lw_snapshot_open(arena, lw_message_pack(arena, all));
    if (snapshot == NULL)
        lw_error_set(error, "The files and their names take more than %d MiB.",
                     LW_SNAPSHOT_MAX_BYTES >> 20);
    return snapshot;
}

static bool stays_inside(struct lw_arena *arena, const char *path)
{
    size_t count;
    char **parts = lw_text_split(arena, path, '/', &count);
    for (size_t i = 0; i < count; i++)
        if (parts[i][0] == '\0' || lw_text_equal(parts[i], ".."))
            return false;
    return count > 0;
}

const struct lw_snapshot *lw_snapshot_open(struct lw_arena *arena, struct lw_bytes packed)
{
    const ConfigFiles *all =
        packed.size <= LW_SNAPSHOT_MAX_BYTES ? LW_UNPACK(arena, ConfigFiles, packed) : NULL;
    if (all == NULL)
        return NULL;
    struct lw_memory_file *files = LW_ALLOC(arena, struct lw_memory_file, all->n_files);
    for (size_t i = 0; i < all->n_files; i++) {
        const ConfigFile *file = all->files[i];
        if (!stays_inside(arena, file->path) ||
            (i > 0 && strcmp(files[i - 1].path, file->path) >= 0))
            return NULL;
        const char *text = file->content.len > 0 ? (const char *)file->content.data : "";
        files[i] = (struct lw_memory_file){file->path, text, file->content.len};
    }
    uint8_t hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof hash, packed.data, packed.size, NULL, 0);
    struct lw_snapshot *snapshot = LW_ALLOC(arena, struct lw_snapshot, 1);
    *snapshot = (struct lw_snapshot){
        .version = lw_text_hex(arena, (struct lw_bytes){hash, LW_CONFIG_VERSION_BYTES}),
        .packed = packed,
        .folder = {.files = files, .file_count = all->n_files, .is_sorted = true},
    };
    return snapshot;
}
