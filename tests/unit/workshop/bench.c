/* The workshop on a testbed. */
#include "tests/unit/workshop/bench.h"

struct testbed *bed;

int bench_open(void **state)
{
    (void)state;
    bed = testbed_open();
    testbed_start(bed, &workshop_worker);
    return 0;
}

int bench_close(void **state)
{
    (void)state;
    testbed_close(bed);
    return 0;
}

const struct lw_report *configure(const char *path, const char *text)
{
    testbed_file(bed, path, text);
    return testbed_start(bed, &workshop_worker);
}

Item *sword(double level)
{
    Item *item = armoury_item(&bed->arena, "IRON_SWORD", "");
    item->level = level;
    return item;
}

Item *custom(const char *id, const char *material)
{
    return armoury_custom(&bed->arena, id, material);
}

Item *owned_by(const char *player, Item *item)
{
    item->owner = LW_BORROW(player);
    return item;
}

Item *stack_of(uint32_t amount, Item *item)
{
    item->amount = amount;
    return item;
}

char **permission(const char *node)
{
    char **list = LW_ALLOC(&bed->arena, char *, 1);
    list[0] = LW_BORROW(node);
    return list;
}
