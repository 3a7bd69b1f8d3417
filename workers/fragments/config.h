/* What pays fragments, from yRankup's fragments.yml and config.yml. */
#pragma once

#include "base/message.h"
#include "decision/realms_file.h"
#include "minecraft/names.h"
#include "workers/fragments/amount.h"

/* What can drop fragments. Each is also an lw_mc_kind. */
enum source_kind {
    SOURCE_BLOCK = LW_MC_BLOCK,
    SOURCE_ENTITY = LW_MC_ENTITY,
    SOURCE_KINDS
};

enum {
    SOURCE_NAME_MAX_BYTES = LW_MC_NAME_MAX_BYTES,
    SOURCES_MAX = 2000, /* Of each kind. */
    BONUSES_MAX = 256,
    BLACKLIST_MAX_WORLDS = 1000,
};

struct source {
    const char *name;
    const char *roll_purpose; /* "block:STONE" */
    int line;
    double chance_percent;
    double amount;
    millionths exact_amount;
    struct lw_texts legacy_names;
    struct lw_texts realms; /* Where it pays. Empty is everywhere. */
    const struct source
        *hidden; /* The earlier entry for this name, which counts in other realms. */
};

/* The entry that counts in the realm: this one, one that it hides, or NULL. */
static inline const struct source *source_in(const struct source *source, const char *realm)
{
    while (source != NULL && !lw_realm_limit_allows(source->realms, realm))
        source = source->hidden;
    return source;
}

struct bonus {
    const char *name;
    const char *permission;
    int64_t order;
    double percent;
    millionths exact_percent;
};

struct fragments_config {
    struct lw_map sources[SOURCE_KINDS]; /* By today's name. */
    bool stopped[SOURCE_KINDS];          /* config.yml has an error that it depends on. */
    struct bonus *bonuses;               /* The one that wins comes first. */
    size_t bonus_count;
    struct lw_texts world_blacklist;
    const char *stack_metadata;
    bool sneaking_pays_stack;
    bool standing_pays_stack;
    bool placed_blocks_pay;
};

/* What the audit log calls each kind. */
extern const char *const source_words[SOURCE_KINDS];

const void *fragments_load(struct lw_loader *loader);
