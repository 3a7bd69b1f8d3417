/* The workshop on a testbed that each test gets afresh. */
#pragma once

#include "proto/workshop.h"
#include "tests/support/armoury.h"
#include "workers/workshop/workshop.h"

#define ITEMS "EliteMobs/customitems/"
#define SCRAPPER "EliteMobs/menus/scrapper_menu.yml"
#define BYPASS "elitemobs.soulbind.bypass"

extern struct testbed *bed;

/* The worker starts on the default config. */
int bench_open(void **state);
int bench_close(void **state);
#define BED_TEST(name) cmocka_unit_test_setup_teardown(name, bench_open, bench_close)

/* Adds or replaces a file, and reloads. No default item is left once there is a file. */
const struct lw_report *configure(const char *path, const char *text);

Item *sword(double level);
Item *custom(const char *id, const char *material);
Item *owned_by(const char *player, Item *item);
Item *stack_of(uint32_t amount, Item *item);

/* A list of that one node. */
char **permission(const char *node);

#define STAKE(...) ARMOURY_STAKE(&bed->arena, __VA_ARGS__)
#define assert_delivered(text) assert_string_equal(armoury_delivered(bed), text)
