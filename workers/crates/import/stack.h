/* Items as the game itself saves them, of any version since 1.13. */
#pragma once

#include "workers/crates/import/import.h"
#include "workers/crates/import/snbt.h"

struct stack {
    Item *item;        /* NULL if it cannot be carried. */
    const char *cause; /* Then, why. */
    bool is_empty;     /* It is air, so nothing is lost. */
    /* For a menu. It may be there without `item`, as its material and amount. */
    Item *shown;
    const char *name;
    struct lw_texts lore;
};

struct stack stack_from_snbt(struct importer *importer, const char *text);

/* A stack of which nothing is known. */
struct stack stack_lost(const char *cause);
struct stack stack_empty(void);

/* stack_tag.c. Reads the `tag` of before 1.20.5 into the item. NULL, or why it cannot. */
const char *stack_read_tag(struct importer *importer, const struct snbt *tag, Item *item);

/* stack_bukkit.c. An ItemStack as Bukkit writes it into YAML. */
struct stack stack_from_bukkit(struct importer *importer, const struct lw_yaml *node);
