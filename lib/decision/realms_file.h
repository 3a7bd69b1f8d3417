/* realms.yml, and the `realms` list that limits a crate, a boss or a source to some realms. */
#pragma once

#include "files/loader.h"

#define LW_REALMS_FILE "realms.yml"

enum {
    LW_REALMS_MAX = 32,
    LW_REALM_MAX_BYTES = 64,
};

/* The names that `separate` takes. Each stands for one or more ledgers of one worker. */
extern const char *const lw_separable[5];

/* What the file asks for. The policy in force is stored state: see decision/realm.h. */
struct lw_realms_file {
    struct lw_texts realms; /* In lower case. */
    struct lw_texts separate;
    uint64_t hash; /* Never 0. */
    bool broken;   /* The file has an error, which is in the report. */
};

/* NULL if there is no such file. Every call with one loader returns the same object. */
const struct lw_realms_file *lw_realms_file_load(struct lw_loader *loader);

/* The list's own spelling of a name that is given in any letter case, or NULL. */
const char *lw_realms_find(struct lw_texts names, const char *name);

/* A sentence that says that the realm is not in the list, with the nearest name. */
const char *lw_realms_unknown(struct lw_arena *arena, struct lw_texts realms, const char *name);

/* "survival, skyblock" */
const char *lw_realms_join(struct lw_arena *arena, struct lw_texts names);

/*
 * Reads the `realms` list of a crate, a boss or a fragment source. An empty result allows every
 * realm. A name that realms.yml does not list is an error at the node.
 */
struct lw_texts lw_realm_limit_read(struct lw_loader *loader, const struct lw_yaml *node);

static inline bool lw_realm_limit_allows(struct lw_texts limit, const char *realm)
{
    return limit.count == 0 || lw_realms_find(limit, realm) != NULL;
}
