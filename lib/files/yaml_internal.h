/* What the parts of the YAML layer share. */
#pragma once

#include "files/yaml.h"

/* The mutable part of a node, which getters update. The node itself is const. */
struct lw_yaml_state {
    struct lw_report *report;
    size_t error_count;
    bool read;
    bool in_dotted_section; /* Its key is "a.b", and a getter asked for the section "a". */
    bool lenient;
    bool anchors;        /* An alias uses it, so its key has a purpose even if nothing reads it. */
    const char **missed; /* Keys that a getter asked this map for in vain. */
    size_t missed_count;
};

/* A node as parsed. An alias shares its anchor's draft, so sizes are known before expanding. */
struct lw_yaml_draft {
    enum lw_yaml_kind kind;
    int line;
    const char *text;
    bool quoted;
    bool aliased;
    const struct lw_yaml_draft **items; /* A map's are key, value, key, value. */
    size_t count;
    size_t expanded_bytes; /* As the limits count them. */
    int height;
};

/* Returns NULL after reporting an error, unless the text is one YAML document within the limits. */
const struct lw_yaml_draft *lw_yaml_draft(struct lw_arena *scratch, struct lw_report *report,
                                          const char *file, const char *text);

/* An empty node of that kind at the parent's place. */
struct lw_yaml *lw_yaml_new(const struct lw_yaml *parent, enum lw_yaml_kind kind, size_t capacity);

/* Removes white space from both ends, invisible Unicode spaces too. */
const char *lw_yaml_trim(struct lw_arena *arena, const char *text);

/*
 * Returns the scalar at the path, or NULL. For a list or a map, reports that `wanted` was expected.
 */
const struct lw_yaml *lw_yaml_scalar(const struct lw_yaml *node, const char *path,
                                     const char *wanted);

/* For messages: "'level'" or "An entry of 'loot'", and the start of a scalar's text. */
const char *lw_yaml_name(const struct lw_yaml *node);
const char *lw_yaml_excerpt(const struct lw_yaml *node);

bool lw_yaml_is_lenient(const struct lw_yaml *node);

/*
 * Describes a look-alike character in the line, from pasting or another keyboard layout. Or NULL.
 */
const char *lw_yaml_pasted_fault(const char *line);

/* Explains libyaml's syntax error in a sentence. May move *line to where the real cause is. */
const char *lw_yaml_advice(const char *seen, const char *text, int *line);
