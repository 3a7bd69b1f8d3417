/* What the readers of a boss file share. */
#pragma once

#include "base/json.h"
#include "workers/boss/config.h"

/* A file's YAML, and through `extends` its ancestors'. */
struct boss_source {
    const struct lw_document *document;
    const struct boss_source *parent;
    struct boss_file *file;
};

struct boss_reader {
    struct lw_arena *arena;
    struct lw_report *report;
    const struct boss_config *config;
    const struct boss_source *source;
    struct boss_file *file;
    struct lw_loader *loader;
};

/* source.c */

/* The key's value in the file or, if the key is inherited, in its nearest ancestor. Or NULL. */
const struct lw_yaml *boss_source_get(const struct boss_source *source, const char *key);

/* The same for a key whose faults are only warnings, because the plugin runs with them. */
const struct lw_yaml *boss_field(const struct boss_reader *reader, const char *key);

/* A JSON object of all that the file has and inherits, less the keys in the NULL-ended list. */
const char *boss_source_json(struct lw_arena *arena, const struct boss_source *source,
                             const char *const *left_out);

const char *boss_yaml_json(struct lw_arena *arena, const struct lw_yaml *node);

/* Reports an error that disables the file. */
void boss_reader_fail(const struct boss_reader *reader, struct lw_place place, const char *format,
                      ...) LW_PRINTF(3, 4);

/* values.c */

/* Trimmed text of at most that many bytes. Longer text is ignored, with a warning. */
char *boss_read_text(const struct lw_yaml *node, size_t max_bytes);

/* "world,x,y,z,yaw,pitch", or NULL after a warning. */
BossLocation *boss_read_location(struct lw_arena *arena, const struct lw_yaml *node);

/* 1 if the node is NULL, and negative after a warning. */
double boss_read_chance(const struct lw_yaml *node);

BossCommandTemplate **boss_read_commands(struct lw_arena *arena, const struct lw_yaml *node,
                                         size_t *count);

/* One console command without its slash, or "". */
char *boss_read_command(const struct lw_yaml *node);

/* class_loot.c. It needs the file's body to have been read. */
void boss_read_class_terms(const struct boss_reader *reader);

void boss_read_file(const struct boss_reader *reader);   /* boss_file.c */
void boss_read_loot(const struct boss_reader *reader);   /* loot_list.c */
void boss_read_phases(const struct boss_reader *reader); /* phase_list.c, once all files are read */
