/*
 * A folder of config files, on disk or in memory. Paths use '/', match in any letter case, and
 * take ".yml" and ".yaml" for each other.
 */
#pragma once

#include "files/report.h"

enum {
    LW_FILE_MAX_BYTES = 8 * 1024 * 1024,
    LW_FOLDER_MAX_BYTES = 64 * 1024 * 1024, /* Of all that are read into one report. */
    LW_FOLDER_DEPTH_MAX = 32,
    LW_FOLDER_ENTRIES_MAX = 200000, /* In one listing. */
};

struct lw_memory_file {
    const char *path;
    const char *text;
    size_t size; /* 0: up to the NUL. */
};

/* Borrows all that it points to. On disk it is {.root = "/srv/plugins"}. */
struct lw_folder {
    const char *root;
    const struct lw_memory_file *files;
    size_t file_count;
    bool is_sorted; /* The files are in strcmp's order of their paths, which speeds up a search. */
};

/* LW_FOLDER({"crates/vote.yml", "rewards: ...", 0}, ...) points to a folder in memory. */
#define LW_FOLDER(...)                                                                \
    (&(const struct lw_folder){.files = (const struct lw_memory_file[]){__VA_ARGS__}, \
                               .file_count =                                          \
                                   LW_COUNT(((const struct lw_memory_file[]){__VA_ARGS__}))})

/* The repository's config/, built into the program. */
extern const struct lw_folder lw_folder_defaults;

struct lw_paths {
    const char **items;
    size_t count;
};

/* The path of that file or sub-folder as the folder spells it, or NULL. "" is the folder itself. */
const char *lw_folder_find(struct lw_arena *arena, const struct lw_folder *folder,
                           const char *path);

/*
 * Lists the YAML files under a path, at any depth, sorted. Skips hidden files, and lists a folder
 * once even if several links lead to it. Adds an error to the report for whatever it cannot list.
 */
struct lw_paths lw_folder_list(struct lw_report *report, const struct lw_folder *folder,
                               const char *path);

/* Reads a path from lw_folder_find or lw_folder_list into the arena, or reports why not. */
bool lw_folder_read(struct lw_arena *arena, struct lw_report *report,
                    const struct lw_folder *folder, const char *path, struct lw_bytes *bytes);

/* "a/b/King.yml" has the name "King.yml", which points into the path, and the stem "King". */
const char *lw_path_name(const char *path);
const char *lw_path_stem(struct lw_arena *arena, const char *path);

/* The first part of a path, in lower case. For a YAML file it has no extension: "skills". */
const char *lw_path_subsystem(struct lw_arena *arena, const char *path);
