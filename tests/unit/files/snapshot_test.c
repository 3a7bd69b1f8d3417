/* What a snapshot keeps of a folder, and that loaders cannot tell it from the folder. */
#include "files/snapshot.h"

#include "base/message.h"
#include "proto/config.h"
#include "tests/support/test.h"

static struct lw_arena arena;

static void read_some(struct lw_loader *loader)
{
    (void)lw_yaml_get(lw_loader_read(loader, "yRankup/config.yml"), "fragment");
    (void)lw_loader_read(loader, "skills.yml");
    (void)lw_loader_read_all(loader, "crates");
    (void)lw_loader_supplies(loader, "ResourcePackManager");
}

static const struct lw_snapshot *snapshot_of(const struct lw_folder *folder)
{
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, folder);
    lw_loader_keep_files(&loader);
    read_some(&loader);
    struct lw_error error;
    return lw_snapshot_take(&loader, &error);
}

static const char *paths_of(const struct lw_snapshot *snapshot)
{
    require(snapshot != NULL);
    const char *paths = "";
    for (size_t i = 0; i < snapshot->folder.file_count; i++)
        paths = lw_text_format(&arena, "%s %s", paths, snapshot->folder.files[i].path);
    return paths;
}

TEST(it_has_what_was_read_and_marks_folders_that_only_have_to_exist)
{
    const struct lw_snapshot *snapshot = snapshot_of(
        LW_FOLDER({"tebex.yml", "a: 1", 0}, {"Skills.yaml", "", 0}, {"crates/notes.txt", "a", 0},
                  {"ResourcePackManager/config.yml", "token: 1", 0}));
    assert_string_equal(paths_of(snapshot), " ResourcePackManager/.keep Skills.yaml crates/.keep");
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, &snapshot->folder);
    assert_int_equal(lw_loader_read_all(&loader, "crates").count, 0);
    assert_non_null(lw_loader_read(&loader, "skills.yml"));
    assert_true(lw_loader_supplies(&loader, "ResourcePackManager"));
    assert_int_equal(loader.report->errors.count, 0);
}

TEST(a_folder_in_another_case_keeps_all_its_files_and_a_subsystem_gets_its_name)
{
    const struct lw_snapshot *snapshot =
        snapshot_of(LW_FOLDER({"Crates/b/config.yml", "x: 1", 0}, {"Crates/b-c.yml", "x: 2", 0},
                              {"Crates/b.yml", "x: 3", 0}));
    assert_string_equal(paths_of(snapshot), " Crates/b-c.yml Crates/b.yml Crates/b/config.yml");
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, &snapshot->folder);
    struct lw_documents crates = lw_loader_read_all(&loader, "crates");
    assert_int_equal(crates.count, 3);
    assert_int_equal(lw_yaml_int(crates.items[2].root, "x", 0, 0, 9), 1);
    assert_string_equal(
        paths_of(snapshot_of(LW_FOLDER({"fragments.yml", "", 0}, {"config.yml", "", 0}))),
        " yRankup/config.yml");
}

#define USED_SECTIONS                                             \
    "fragment.octal: 010\nfragment.text: '010'\nfragment.none:\n" \
    "fragment.list: [{a: &word 'x: \"y\"'}, [], [*word, -1], {}]\n"

TEST(a_plugin_s_main_file_loses_its_other_sections_and_keeps_each_value)
{
    const struct lw_snapshot *snapshot = snapshot_of(LW_FOLDER(
        {"yRankup/config.yml", "# hunter2\ndatabase.password: hunter2\n" USED_SECTIONS, 0}));
    require(snapshot != NULL);
    assert_null(memmem(snapshot->packed.data, snapshot->packed.size, "hunter2", 7));
    const struct lw_snapshot *other =
        snapshot_of(LW_FOLDER({"yRankup/config.yml", USED_SECTIONS "database: other\n", 0}));
    require(other != NULL);
    assert_string_equal(snapshot->version, other->version);

    struct lw_loader loader;
    lw_loader_init(&loader, &arena, &snapshot->folder);
    const struct lw_yaml *root = lw_loader_read(&loader, "yRankup/config.yml");
    assert_int_equal(lw_yaml_int(root, "fragment.octal", 0, 0, 99), 8);
    assert_int_equal(lw_yaml_int(root, "fragment.text", 0, 0, 99), 10);
    assert_null(lw_yaml_get(root, "fragment.none"));
    const struct lw_yaml *list = lw_yaml_get(root, "fragment.list");
    require(list != NULL && list->count == 4 && list->items[2]->count == 2);
    assert_string_equal(lw_yaml_text(list->items[0], "a", ""), "x: \"y\"");
    assert_string_equal(list->items[2]->items[0]->text, "x: \"y\"");
    assert_string_equal(list->items[2]->items[1]->text, "-1");

    assert_null(snapshot_of(LW_FOLDER({"yRankup/config.yml", "password: [hunter2", 0})));
}

TEST(a_path_that_leads_out_of_the_folder_does_not_open)
{
    static const char *const paths[] = {"crates/a.yml", "../a.yml", "/a.yml", "a/../../b", ""};
    ConfigFiles *all = LW_NEW(&arena, ConfigFiles);
    LW_APPEND(&arena, all->files, all->n_files, LW_NEW(&arena, ConfigFile));
    for (size_t i = 0; i < LW_COUNT(paths); i++) {
        all->files[0]->path = LW_BORROW(paths[i]);
        assert_int_equal(lw_snapshot_open(&arena, lw_message_pack(&arena, all)) != NULL, i == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_what_was_read_and_marks_folders_that_only_have_to_exist),
        cmocka_unit_test(
            a_folder_in_another_case_keeps_all_its_files_and_a_subsystem_gets_its_name),
        cmocka_unit_test(a_plugin_s_main_file_loses_its_other_sections_and_keeps_each_value),
        cmocka_unit_test(a_path_that_leads_out_of_the_folder_does_not_open),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}
