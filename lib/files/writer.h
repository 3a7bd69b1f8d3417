/* Writes YAML in block style that lw_yaml_parse and Bukkit read back as the same values. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/*
 * Start with {.out = file}; the caller checks ferror and closes it. The top level is a map. A NULL
 * key makes an item of the open list:
 *
 *     lw_write_list(&writer, "rewards");
 *     lw_write_map(&writer, NULL);
 *     lw_write_text(&writer, "id", "sword");
 *     lw_write_end(&writer);
 *     lw_write_end(&writer);
 */
struct lw_yaml_writer {
    FILE *out;
    int depth;
    const char *if_empty; /* Set while a map or list is open and has nothing in it yet. */
    bool after_dash;
};

void lw_write_map(struct lw_yaml_writer *writer, const char *key);
void lw_write_list(struct lw_yaml_writer *writer, const char *key);
void lw_write_end(struct lw_yaml_writer *writer);

void lw_write_text(struct lw_yaml_writer *writer, const char *key, const char *text);
void lw_write_int(struct lw_yaml_writer *writer, const char *key, int64_t value);
void lw_write_number(struct lw_yaml_writer *writer, const char *key, double value);
void lw_write_bool(struct lw_yaml_writer *writer, const char *key, bool value);

/* A parsed node with all that is under it. */
struct lw_yaml;
void lw_write_node(struct lw_yaml_writer *writer, const char *key, const struct lw_yaml *node);

/* One line. Control characters in the text become spaces. */
void lw_write_comment(struct lw_yaml_writer *writer, const char *text);
