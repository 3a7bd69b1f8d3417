/* `import crates` and `explain crate` on folders on disk. */
#include <stdlib.h>
#include <sys/stat.h>

#include "base/json.h"
#include "tests/support/disk.h"
#include "tests/unit/cli/capture.h"
#include "tests/unit/crate_import/bench.h"

#define CRATE "Crate: {Prizes: {a: {Weight: 1, Commands: [a]}, b: {Weight: 3, Commands: [b]}}}"

static struct lw_arena arena;
static const char *root;

static const char *in(const char *path)
{
    return lw_text_format(&arena, "%s/%s", root, path);
}

static void put(const char *path, const char *text)
{
    disk_write(in(path), text);
}

static int make_plugin(void **state __attribute__((unused)))
{
    root = disk_make_folder(&arena);
    require(mkdir(in("plugin"), 0700) == 0 && mkdir(in("plugin/crates"), 0700) == 0);
    put("plugin/crates/Vote.yml", CRATE);
    return 0;
}

static int remove_plugin(void **state __attribute__((unused)))
{
    disk_remove_folder(root);
    lw_arena_deinit(&arena);
    return 0;
}

#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, make_plugin, remove_plugin)
#define IMPORT(...) LOOTWORKS("import", "crates", in("plugin"), "--out", __VA_ARGS__)

static double first_chance(const char *config)
{
    struct captured run = LOOTWORKS("explain", "crate", "VOTE", "--config", in(config), "--json");
    assert_int_equal(run.status, 0);
    json_t *json = json_loads(run.out, 0, NULL);
    json_t *first = json_array_get(json_object_get(json, "rewards"), 0);
    assert_string_equal(json_string_value(json_object_get(first, "id")), "a");
    double chance = json_number_value(json_object_get(first, "chance"));
    json_decref(json);
    return chance;
}

TEST(the_output_is_a_config_folder_or_its_folder_of_crates)
{
    assert_int_equal(IMPORT(in("new/config")).status, 0);
    assert_near(first_chance("new/config"), 0.25);
    assert_int_equal(IMPORT(in("other/crates/")).status, 0);
    assert_near(first_chance("other"), 0.25);
    assert_contains(LOOTWORKS("explain", "crate", "voet", "--config", in("other")).err, "'vote'?");
}

TEST(an_edited_file_is_replaced_only_with_force)
{
    assert_int_equal(IMPORT(in("out")).status, 0);
    assert_int_equal(IMPORT(in("out")).status, 0);
    put("out/crates/vote.yml", "rewardSlots: 1\nrewards: [{id: a}]");
    struct captured refused = IMPORT(in("out"));
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "--force");
    assert_near(first_chance("out"), 1);
    assert_int_equal(IMPORT(in("out"), "--force").status, 0);
    assert_near(first_chance("out"), 0.25);
}

TEST(the_plugins_own_files_are_never_overwritten)
{
    assert_contains(IMPORT(in("plugin"), "--force").err, "the plugin's own files");
    assert_int_equal(IMPORT(in("out")).status, 0);
}

TEST(an_error_gives_status_1_and_the_other_crates_are_written)
{
    put("plugin/crates/cut.yml", "Crate: [");
    struct captured run = IMPORT(in("out"), "--json");
    assert_int_equal(run.status, 1);
    assert_contains(run.out, "crates/cut.yml");
    assert_near(first_chance("out"), 0.25);
}

TEST(a_folder_that_cannot_be_used_is_named)
{
    assert_contains(LOOTWORKS("import", "crates", in("none"), "--out", in("out")).err,
                    "Cannot read");
    assert_contains(
        LOOTWORKS("import", "crates", in("plugin/crates/Vote.yml"), "--out", in("out")).err,
        "is a file");
    assert_contains(IMPORT(in("plugin/crates/Vote.yml")).err, "Cannot create");
    put("plugin/crates/Vote.yml", "name: ours");
    assert_contains(IMPORT(in("out")).err, "has no crate");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(the_output_is_a_config_folder_or_its_folder_of_crates),
        FOLDER_TEST(an_edited_file_is_replaced_only_with_force),
        FOLDER_TEST(the_plugins_own_files_are_never_overwritten),
        FOLDER_TEST(an_error_gives_status_1_and_the_other_crates_are_written),
        FOLDER_TEST(a_folder_that_cannot_be_used_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
