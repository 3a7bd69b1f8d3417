/* The many ways to write a block or a mob, brought to one: today's name in upper case. */
#pragma once

#include "base/message.h"
#include "files/yaml.h"

enum {
    SOURCE_NAME_MAX_BYTES = 200
};

enum source_kind {
    SOURCE_BLOCK,
    SOURCE_ENTITY,
    SOURCE_KINDS
};

enum name_fit {
    NAME_KNOWN,
    NAME_UNKNOWN,    /* Well formed, and perhaps from a mod or from a newer game. */
    NAME_NO_VARIANT, /* Its data value names nothing. */
    NAME_MALFORMED,
};

struct source_name {
    enum name_fit fit;
    const char *name; /* Static or in the arena. NULL if malformed or of no variant. */
    bool has_namespace;
};

struct source_name source_name_read(struct lw_arena *arena, enum source_kind kind,
                                    const char *text);

struct lw_suggestion source_name_nearest(enum source_kind kind, const char *name);

/* What servers older than the name call it. */
struct lw_texts source_legacy_names(struct lw_arena *arena, enum source_kind kind,
                                    const char *name);
