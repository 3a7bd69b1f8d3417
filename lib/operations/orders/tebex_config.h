/* tebex.yml: which lines each of the shop's packages gives. */
#pragma once

#include "files/loader.h"

#define TEBEX_FILE "tebex.yml"

/* What tebex.yml says. */
struct tebex_config {
    struct lw_map packages; /* By the package's id: struct tebex_package. */
    bool ignores_others;    /* A package that is not listed is paid by somebody else. */
    bool by_name;           /* Buyers are known by name, and not by the UUID that Tebex gives. */
    bool takes_back_at_dispute;
};

struct tebex_package {
    const char *realm;
    const char *lines; /* A JSON list. */
};

/* Reads the file from the loader's folder. Errors go to the loader's report. */
const struct tebex_config *tebex_config_load(struct lw_loader *loader);

/* The same from a folder on disk. *fault is its first error, or NULL. */
const struct tebex_config *tebex_config_read(struct lw_arena *arena, const char *folder,
                                             const char **fault);
