/* Finds, lists and reads files, alike on disk and in memory. */
#include "files/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *lw_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

const char *lw_path_stem(struct lw_arena *arena, const char *path)
{
    const char *name = lw_path_name(path);
    const char *dot = strrchr(name, '.');
    return lw_arena_copy(arena, name, dot != NULL ? (size_t)(dot - name) : strlen(name));
}

static bool is_yaml(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL && (strcasecmp(dot, ".yml") == 0 || strcasecmp(dot, ".yaml") == 0);
}

const char *lw_path_subsystem(struct lw_arena *arena, const char *path)
{
    const char *name = lw_arena_copy(arena, path, strcspn(path, "/"));
    return lw_text_caseless(arena, is_yaml(name) ? lw_path_stem(arena, name) : name);
}

static const char *join(struct lw_arena *arena, const char *parent, const char *name)
{
    return lw_text_format(arena, "%s%s%s", parent, *parent != '\0' ? "/" : "", name);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort(struct lw_paths *paths)
{
    if (paths->count > 1)
        qsort((void *)paths->items, paths->count, sizeof(*paths->items), compare_paths);
}

/* The index from which to look for paths that start with the prefix. */
static size_t search_start(const struct lw_folder *folder, const char *prefix)
{
    size_t low = 0;
    for (size_t high = folder->is_sorted ? folder->file_count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(folder->files[middle].path, prefix) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int children_in_memory(struct lw_arena *arena, const struct lw_folder *folder,
                              const char *path, struct lw_paths *names)
{
    const char *prefix = join(arena, path, "");
    struct lw_map seen = {0};
    for (size_t i = search_start(folder, prefix); i < folder->file_count; i++) {
        bool is_under = lw_text_starts_with(folder->files[i].path, prefix);
        if (!is_under && folder->is_sorted)
            break;
        if (!is_under)
            continue;
        const char *rest = folder->files[i].path + strlen(prefix);
        lw_map_put(arena, &seen, lw_arena_copy(arena, rest, strcspn(rest, "/")), folder);
    }
    for (size_t i = 0; i < seen.count; i++)
        LW_APPEND(arena, names->items, names->count, seen.entries[i].key);
    return seen.count > 0 ? 0 : ENOTDIR;
}

static int children_on_disk(struct lw_arena *arena, const struct lw_folder *folder,
                            const char *path, struct lw_paths *names)
{
    DIR *directory = opendir(join(arena, folder->root, path));
    if (directory == NULL)
        return errno;
    const struct dirent *entry;
    while (names->count <= LW_FOLDER_ENTRIES_MAX + 2 && (entry = readdir(directory)) != NULL)
        LW_APPEND(arena, names->items, names->count, lw_text_copy(arena, entry->d_name));
    closedir(directory);
    return 0;
}

/* The sorted names in a sub-folder. Returns 0 or an errno, which is ENOTDIR for a file. */
static int children(struct lw_arena *arena, const struct lw_folder *folder, const char *path,
                    struct lw_paths *names)
{
    *names = (struct lw_paths){0};
    int error = folder->root != NULL ? children_on_disk(arena, folder, path, names)
                                     : children_in_memory(arena, folder, path, names);
    sort(names);
    return error;
}

static const char *match(struct lw_arena *arena, struct lw_paths names, const char *wanted)
{
    const char *loose = NULL;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (lw_text_equal(name, wanted))
            return name;
        bool same =
            is_yaml(name) && is_yaml(wanted)
                ? lw_text_equal_any_case(lw_path_stem(arena, name), lw_path_stem(arena, wanted))
                : lw_text_equal_any_case(name, wanted);
        if (same && loose == NULL)
            loose = name;
    }
    return loose;
}

const char *lw_folder_find(struct lw_arena *arena, const struct lw_folder *folder, const char *path)
{
    struct lw_arena scratch = {0};
    size_t count = 0;
    char **parts = lw_text_split(&scratch, path, '/', &count);
    const char *found = "";
    for (size_t i = 0; i < count && found != NULL; i++) {
        if (parts[i][0] == '\0')
            continue;
        struct lw_paths names;
        int error = children(&scratch, folder, found, &names);
        /* A path in a folder that we may not list counts as present, so reading it reports why. */
        bool locked = error != 0 && error != ENOENT && error != ENOTDIR;
        const char *name = locked ? parts[i] : match(&scratch, names, parts[i]);
        found = name != NULL ? join(&scratch, found, name) : NULL;
    }
    found = found != NULL ? lw_text_copy(arena, found) : NULL;
    lw_arena_deinit(&scratch);
    return found;
}

struct walk {
    struct lw_arena scratch;
    struct lw_report *report;
    const struct lw_folder *folder;
    struct lw_map visited;
    size_t entry_count;
    struct lw_paths found;
};

static bool first_visit(struct walk *walk, const char *path)
{
    struct stat status;
    if (walk->folder->root == NULL ||
        stat(join(&walk->scratch, walk->folder->root, path), &status) != 0)
        return true;
    const char *key = lw_text_format(&walk->scratch, "%ju:%ju", (uintmax_t)status.st_dev,
                                     (uintmax_t)status.st_ino);
    if (lw_map_get(&walk->visited, key) != NULL)
        return false;
    lw_map_put(&walk->scratch, &walk->visited, key, walk);
    return true;
}

static void visit_file(struct walk *walk, const char *path)
{
    struct lw_arena *arena = walk->report->arena;
    struct lw_place place = {path, 0};
    if (is_yaml(path) && !lw_text_is_utf8(lw_text_bytes(path)))
        lw_report_error(walk->report, place, "This file's name is not UTF-8. Rename it.");
    else if (is_yaml(path))
        LW_APPEND(arena, walk->found.items, walk->found.count, lw_text_copy(arena, path));
    else if (lw_text_ends_with(path, ".txt") && is_yaml(lw_path_stem(&walk->scratch, path)))
        lw_report_warn(walk->report, place,
                       "This file is not read, because an editor added '.txt' to its name.");
}

static void visit(struct walk *walk, const char *path, int depth)
{
    struct lw_place place = {*path != '\0' ? path : ".", 0};
    struct lw_paths names;
    int error = children(&walk->scratch, walk->folder, path, &names);
    if (error == ENOTDIR || (error != 0 && is_yaml(path))) {
        visit_file(walk, path);
    } else if (error != 0) {
        lw_report_error(walk->report, place, "This folder cannot be read: %s.", strerror(error));
    } else if (depth > LW_FOLDER_DEPTH_MAX) {
        lw_report_error(walk->report, place, "This folder is more than %d folders deep.",
                        LW_FOLDER_DEPTH_MAX);
    } else if (first_visit(walk, path)) {
        for (size_t i = 0; i < names.count; i++) {
            if (names.items[i][0] != '.' && ++walk->entry_count <= LW_FOLDER_ENTRIES_MAX)
                visit(walk, join(&walk->scratch, path, names.items[i]), depth + 1);
        }
    }
}

struct lw_paths lw_folder_list(struct lw_report *report, const struct lw_folder *folder,
                               const char *path)
{
    struct walk walk = {.report = report, .folder = folder};
    const char *start = lw_folder_find(&walk.scratch, folder, path);
    if (start != NULL)
        visit(&walk, start, 0);
    if (walk.entry_count > LW_FOLDER_ENTRIES_MAX)
        lw_report_error(report, (struct lw_place){path, 0},
                        "This folder has more than %d entries. The rest are not read.",
                        LW_FOLDER_ENTRIES_MAX);
    lw_arena_deinit(&walk.scratch);
    sort(&walk.found);
    return walk.found;
}

/* Each reader returns NULL or the cause of failure. One that is too large gives only its size. */

static const char *read_memory(const struct lw_folder *folder, const char *path,
                               struct lw_bytes *bytes)
{
    for (size_t i = search_start(folder, path); i < folder->file_count; i++) {
        const struct lw_memory_file *file = &folder->files[i];
        if (lw_text_equal(file->path, path)) {
            bytes->data = (const uint8_t *)file->text;
            bytes->size = file->size != 0 ? file->size : strlen(file->text);
            return NULL;
        }
    }
    return strerror(ENOENT);
}

static const char *read_descriptor(struct lw_arena *arena, int file, struct lw_bytes *bytes)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    bytes->size = (size_t)status.st_size;
    if (bytes->size > LW_FILE_MAX_BYTES)
        return NULL;
    uint8_t *data = lw_arena_alloc(arena, bytes->size + 1, 1);
    bytes->data = data;
    for (size_t done = 0; done < bytes->size;) {
        ssize_t got = read(file, data + done, bytes->size - done);
        if (got == 0)
            return "it changed while it was being read";
        if (got < 0 && errno != EINTR)
            return strerror(errno);
        done += got > 0 ? (size_t)got : 0;
    }
    return NULL;
}

static const char *read_disk(struct lw_arena *arena, const char *path, struct lw_bytes *bytes)
{
    /* Without O_NONBLOCK, a named pipe would hang the worker. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return strerror(errno);
    const char *cause = read_descriptor(arena, file, bytes);
    close(file);
    return cause;
}

bool lw_folder_read(struct lw_arena *arena, struct lw_report *report,
                    const struct lw_folder *folder, const char *path, struct lw_bytes *bytes)
{
    struct lw_place place = {path, 0};
    *bytes = (struct lw_bytes){0};
    bool is_counted = lw_map_get(&report->spent.files, path) != NULL;
    if (!is_counted && report->spent.read_bytes > LW_FOLDER_MAX_BYTES) {
        lw_report_error(report, place,
                        "This file is not read, because those before it pass the limit of %d MiB "
                        "for a folder.",
                        LW_FOLDER_MAX_BYTES >> 20);
        return false;
    }
    const char *cause = folder->root != NULL
                            ? read_disk(arena, join(arena, folder->root, path), bytes)
                            : read_memory(folder, path, bytes);
    if (cause == NULL && bytes->size <= LW_FILE_MAX_BYTES) {
        report->spent.read_bytes += is_counted ? 0 : bytes->size;
        return true;
    }
    if (cause != NULL)
        lw_report_error(report, place, "This file cannot be read: %s.", cause);
    else
        lw_report_error(report, place, "This file is larger than the limit of %d MiB.",
                        LW_FILE_MAX_BYTES / (1024 * 1024));
    *bytes = (struct lw_bytes){0};
    return false;
}
