/*
 * YAML as Bukkit reads it and as people save it, with getters that report on their own:
 *
 *     boss->name = lw_yaml_text(root, "name", "Boss");
 *     boss->level = lw_yaml_int(root, "stats.level", 1, 1, 200);
 *     LW_YAML_EACH(entry, lw_yaml_list(root, "loot"))
 *         add_loot(boss, lw_yaml_text(entry, "", ""));
 *     lw_yaml_warn_unknown(root, "disguise trails");
 *     return lw_yaml_error_count(root) == 0;
 *
 * Every getter takes a node, which may be NULL, and a dotted path from it; "" is the node itself.
 * What is absent or null gives the fallback. What is malformed or out of range gives the fallback
 * and an error with file, line and cause. A key in another letter case is read, with a warning.
 */
#pragma once

#include "base/suggest.h"
#include "files/report.h"

enum {
    LW_YAML_DEPTH_MAX = 64,
    /* The overhead that each key or value adds towards the size limits: about its memory use. */
    LW_YAML_NODE_BYTES = 128,
    LW_YAML_FILE_BYTES = 4096, /* What a file counts for besides its keys and values. */
    /* Size limits after aliases are expanded: for one file, and for all files of one report. */
    LW_YAML_FILE_MAX_BYTES = 48 * 1024 * 1024,
    LW_YAML_FOLDER_MAX_BYTES = 160 * 1024 * 1024,
    /* Aliases may make any file this many times larger. Growth beyond that shares one allowance. */
    LW_YAML_ALIAS_FACTOR = 10,
    LW_YAML_ALIAS_MAX_BYTES = 16 * 1024 * 1024,
};

enum lw_yaml_kind {
    LW_YAML_NULL,
    LW_YAML_SCALAR,
    LW_YAML_LIST,
    LW_YAML_MAP
};

/* Lives in the report's arena, as does every string that a getter returns. */
struct lw_yaml {
    enum lw_yaml_kind kind;
    bool quoted;
    struct lw_place place;
    const char *key;  /* In a map, the entry's key, trimmed. Otherwise "". */
    const char *text; /* A scalar as written, in valid UTF-8. Otherwise "". */
    /* In file order. A map has its merge keys flattened, and the last of duplicate keys. */
    const struct lw_yaml **items;
    size_t count;
    const struct lw_yaml *parent;
    struct lw_yaml_state *state; /* Private. */
};

/* Returns the root map, which is empty for an empty file. Returns NULL after reporting an error. */
const struct lw_yaml *lw_yaml_parse(struct lw_report *report, const char *file,
                                    struct lw_bytes bytes);

/* Visits the items of a list or the entries of a map. The node may be NULL. */
#define LW_YAML_EACH(item, node)                                                               \
    for (const struct lw_yaml *item##_owner = (node),                                          \
                              *item = NULL, *const *item##_next = lw_yaml_first(item##_owner); \
         ((item) = *item##_next) != NULL; item##_next++)

/* A node's items, followed by NULL. */
const struct lw_yaml *const *lw_yaml_first(const struct lw_yaml *node);

/* The report's arena. */
struct lw_arena *lw_yaml_arena(const struct lw_yaml *node);

/* Nodes. Each is NULL if the value is absent or null. */

const struct lw_yaml *lw_yaml_get(const struct lw_yaml *node, const char *path);
const struct lw_yaml *lw_yaml_map(const struct lw_yaml *node, const char *path);
/* A lone scalar is a list of one, and null items are left out. */
const struct lw_yaml *lw_yaml_list(const struct lw_yaml *node, const char *path);
/* As lw_yaml_get, but absence is an error. */
const struct lw_yaml *lw_yaml_require(const struct lw_yaml *node, const char *path);

/* Values. Numbers and booleans may be quoted. Ranges include both ends. */

const char *lw_yaml_text(const struct lw_yaml *node, const char *path, const char *fallback);
/* Trimmed, for ids and names of things. An empty one gives the fallback. */
const char *lw_yaml_word(const struct lw_yaml *node, const char *path, const char *fallback);
bool lw_yaml_bool(const struct lw_yaml *node, const char *path, bool fallback);
int64_t lw_yaml_int(const struct lw_yaml *node, const char *path, int64_t fallback, int64_t min,
                    int64_t max);
uint32_t lw_yaml_u32(const struct lw_yaml *node, const char *path, uint32_t fallback, uint32_t min,
                     uint32_t max);
double lw_yaml_number(const struct lw_yaml *node, const char *path, double fallback, double min,
                      double max);
/* From 0 to 1. "60%" and "60" are errors that say to write 0.6. */
double lw_yaml_fraction(const struct lw_yaml *node, const char *path, double fallback);
/* From 0 to 100, with or without '%'. */
double lw_yaml_percent(const struct lw_yaml *node, const char *path, double fallback);

/* An index into `names`, which may have NULL gaps. Case and '_', '-' or ' ' make no difference. */
int lw_yaml_choice(const struct lw_yaml *node, const char *path, int fallback,
                   const char *const *names, size_t count);

struct lw_texts {
    char **items; /* Not const, so that a Protobuf message can borrow them. */
    size_t count;
};

struct lw_texts lw_yaml_texts(const struct lw_yaml *node, const char *path);

/* Wraps part of a scalar, such as the "0.6" of "king.yml:0.6", in a node that getters accept. */
const struct lw_yaml *lw_yaml_part(const struct lw_yaml *node, const char *text);

/* These report errors and warnings at a node, which must not be NULL (see lw_yaml_at). */

/* The node at the path, or else the nearest one above it. */
const struct lw_yaml *lw_yaml_at(const struct lw_yaml *node, const char *path);
void lw_yaml_error(const struct lw_yaml *node, const char *format, ...) LW_PRINTF(2, 3);
void lw_yaml_warn(const struct lw_yaml *node, const char *format, ...) LW_PRINTF(2, 3);

/*
 * Reports an error without disabling the entry, for a mistake that the original plugin tolerates.
 * It stays an error under a lenient node.
 */
void lw_yaml_flag(const struct lw_yaml *node, const char *message);

/* The errors so far at this node and under it, so that a bad entry can disable only itself. */
size_t lw_yaml_error_count(const struct lw_yaml *node);

/* As lw_report_may_search, for the node's report. */
bool lw_yaml_may_search(const struct lw_yaml *node);

/*
 * Turns later errors at or under this node into warnings, where the original plugin tolerates them.
 */
const struct lw_yaml *lw_yaml_lenient(const struct lw_yaml *node);

/*
 * These check a map for unknown keys. Call one after the getters: a key is known if a getter asked
 * for it, or if it is in the space-separated list `others`. The first reports unknown keys as
 * errors, for our own formats. The second warns, for another plugin's format. The third warns only
 * of likely misspellings, for files that we read only in part.
 */
void lw_yaml_refuse_unknown(const struct lw_yaml *map, const char *others);
void lw_yaml_warn_unknown(const struct lw_yaml *map, const char *others);
void lw_yaml_warn_misspelt(const struct lw_yaml *map, const char *others);
