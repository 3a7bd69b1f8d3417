/*
 * The interface through which a worker's `const void *load(struct lw_loader *)` reads its config.
 *
 * A path starts with its subsystem: "EliteMobs/customitems", "yRankup/fragments.yml", "crates",
 * "skills.yml". If the user's folder has that subsystem, all of its paths are read from there, and
 * otherwise from the built-in defaults. So a server's plugins/ folder works as a config folder, and
 * so does its EliteMobs, yRankup or crates folder.
 */
#pragma once

#include "files/folder.h"
#include "files/yaml.h"

enum {
    LW_LOADER_HASH_BYTES = 16,
    LW_CONFIG_VERSION_BYTES = 6,
};

struct lw_kept_file {
    struct lw_bytes bytes; /* NULL data if it could not be read. */
    bool may_hold_secrets; /* It is another plugin's config.yml, which has its database's login. */
    const struct lw_yaml **roots; /* One for each time that it was parsed. */
    size_t root_count;
};

/* What a loader has used of the user's folder, for files/snapshot.h. */
struct lw_kept {
    struct lw_map files;      /* struct lw_kept_file, by a path that starts with its subsystem. */
    struct lw_map subsystems; /* The keys are those that were asked for, and are supplied. */
};

struct lw_loader {
    struct lw_arena *arena; /* Holds the config, the YAML trees and the report. */
    struct lw_report *report;
    const struct lw_folder *user; /* NULL if there is none. */
    const char *user_subsystem;   /* Set if that folder is itself a subsystem. */
    const struct lw_folder *defaults;
    struct lw_map shared; /* What one loader has made and others may use, by a name of its own. */
    struct lw_kept *kept; /* NULL unless lw_loader_keep_files was called. */
    uint8_t hash[LW_LOADER_HASH_BYTES];
};

/* Borrows the folder until loading ends. There is nothing to free but the arena. */
void lw_loader_init(struct lw_loader *loader, struct lw_arena *arena, const struct lw_folder *user);

/* From now on, the loader keeps each file that it reads from the user's folder. */
void lw_loader_keep_files(struct lw_loader *loader);

/* Whether the user's folder has the subsystem. */
bool lw_loader_supplies(const struct lw_loader *loader, const char *subsystem);

/* Whether the file or folder exists, which tells an absent file from a broken one. */
bool lw_loader_has(const struct lw_loader *loader, const char *path);

/*
 * Returns the file's root node. Returns NULL if the file is absent, or after reporting its error.
 */
const struct lw_yaml *lw_loader_read(struct lw_loader *loader, const char *path);

/* Reads the built-in default file, to fill in settings that the user's file leaves out. */
const struct lw_yaml *lw_loader_read_default(struct lw_loader *loader, const char *path);

struct lw_document {
    const char *path;           /* As in reports: "EliteMobs/custombosses/nether/King.yml". */
    const char *name;           /* "King.yml" */
    const char *stem;           /* "King" */
    const struct lw_yaml *root; /* NULL if the file is broken, which is reported. */
};

struct lw_documents {
    struct lw_document *items;
    size_t count;
};

/* Every YAML file under the path, at any depth, sorted by path. */
struct lw_documents lw_loader_read_all(struct lw_loader *loader, const char *path);

/* The config version: 12 hex digits from the names and bytes of the files read so far. */
const char *lw_loader_version(const struct lw_loader *loader);
