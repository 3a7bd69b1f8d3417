/* Which files a loader reads, from memory and from disk. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/disk.h"
#include "tests/unit/files/reading.h"

static const struct lw_memory_file our_files[] = {
    {"EliteMobs/customitems/ours.yml", "a: 1", 0},
    {"EliteMobs/Settings.yml", "a: 1", 0},
    {"skills.yml", "whose: ours", 0},
};
static const struct lw_folder ours = {.files = our_files, .file_count = LW_COUNT(our_files)};

static struct lw_loader loader;

static void start(const struct lw_folder *user)
{
    lw_loader_init(&loader, &arena, user);
    loader.defaults = &ours;
}

static const char *paths_under(const char *path)
{
    struct lw_documents documents = lw_loader_read_all(&loader, path);
    const char *paths = "";
    for (size_t i = 0; i < documents.count; i++)
        paths = lw_text_format(&arena, "%s%s%s;", paths, documents.items[i].path,
                               documents.items[i].root == NULL ? " broken" : "");
    return paths;
}

TEST(a_supplied_subsystem_is_never_mixed_with_ours)
{
    start(LW_FOLDER({"elitemobs/custombosses/a.yml", "", 0}));
    assert_string_equal(paths_under("EliteMobs/customitems"), "");
    assert_null(lw_loader_read(&loader, "EliteMobs/Settings.yml"));
    assert_non_null(lw_loader_read_default(&loader, "EliteMobs/Settings.yml"));
    assert_string_equal(lw_yaml_text(lw_loader_read(&loader, "skills.yml"), "whose", ""), "ours");
    start(NULL);
    assert_string_equal(paths_under("EliteMobs/customitems"),
                        "(default)/EliteMobs/customitems/ours.yml;");
}

TEST(names_match_in_any_case_and_with_either_extension)
{
    start(LW_FOLDER({"Skills.YAML", "whose: theirs", 0}, {"Crates/b c/Z.YML", "", 0},
                    {"Crates/a.yaml", "[", 0}, {"Crates/notes.md", "", 0},
                    {"Crates/._a.yml", "", 0}, {"Crates/new.yml.txt", "", 0}));
    assert_string_equal(lw_yaml_text(lw_loader_read(&loader, "skills.yml"), "whose", ""), "theirs");
    assert_string_equal(paths_under("crates"), "Crates/a.yaml broken;Crates/b c/Z.YML;");
    assert_contains(lines_of(loader.report->warnings), "Crates/new.yml.txt: This file is not read");
}

TEST(an_elitemobs_folder_given_directly_supplies_only_elitemobs)
{
    start(LW_FOLDER({"customitems/a.yml", "", 0}, {"skills.yml", "whose: the plugin's", 0}));
    assert_string_equal(paths_under("EliteMobs/customitems"), "customitems/a.yml;");
    assert_string_equal(lw_yaml_text(lw_loader_read(&loader, "skills.yml"), "whose", ""), "ours");
}

static const char *version_of(const char *path, const char *text, const char *unread)
{
    start(LW_FOLDER({path, text, 0}, {"other.yml", unread, 0}));
    paths_under("crates");
    return lw_loader_version(&loader);
}

TEST(the_version_follows_the_names_and_bytes_that_were_read)
{
    const char *version = version_of("crates/a.yml", "a: 1", "x");
    assert_int_equal(strlen(version), 12);
    assert_string_equal(version_of("crates/a.yml", "a: 1", "y"), version);
    assert_string_not_equal(version_of("crates/a.yml", "a: 2", "x"), version);
    assert_string_not_equal(version_of("crates/b.yml", "a: 1", "x"), version);
}

TEST(the_built_in_defaults_are_the_files_of_config)
{
    report = (struct lw_report){.arena = &arena};
    const struct lw_folder disk = {.root = "config"};
    struct lw_paths paths = lw_folder_list(&report, &disk, "");
    assert_int_equal(lw_folder_list(&report, &lw_folder_defaults, "").count, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        struct lw_bytes saved, built;
        require(lw_folder_read(&arena, &report, &disk, paths.items[i], &saved));
        require(lw_folder_read(&arena, &report, &lw_folder_defaults, paths.items[i], &built));
        assert_int_equal(built.size, saved.size);
        assert_memory_equal(built.data, saved.data, saved.size);
    }
}

static const char *in(const char *root, const char *path)
{
    return lw_text_format(&arena, "%s/%s", root, path);
}

static void make_file(const char *path, off_t size)
{
    FILE *file = fopen(path, "w");
    require(file != NULL && ftruncate(fileno(file), size) == 0 && fclose(file) == 0);
}

TEST(what_cannot_be_read_on_disk_is_reported_and_the_rest_loads)
{
    const char *root = disk_make_folder(&arena);
    require(mkdir(in(root, "crates"), 0700) == 0);
    make_file(in(root, "crates/good.yml"), 0);
    make_file(in(root, "crates/huge.yml"), LW_FILE_MAX_BYTES + 1);
    make_file(in(root, "crates/caf\xE9.yml"), 0);
    require(symlink(".", in(root, "crates/loop")) == 0);
    require(symlink("nowhere", in(root, "crates/dangling.yml")) == 0);
    require(mkfifo(in(root, "crates/pipe.yml"), 0600) == 0);

    start(&(struct lw_folder){.root = root});
    const char *paths = paths_under("crates");
    const char *errors = lines_of(loader.report->errors);
    start(&(struct lw_folder){.root = in(root, "crates/")});
    const char *direct = paths_under("crates");
    disk_remove_folder(root);

    assert_string_equal(paths, "crates/dangling.yml broken;crates/good.yml;crates/huge.yml broken;"
                               "crates/pipe.yml broken;");
    assert_contains(direct, ";good.yml;");
    assert_contains(errors, "dangling.yml: This file cannot be read: No such file");
    assert_contains(errors, "huge.yml: This file is larger than the limit of 8 MiB");
    assert_contains(errors, "pipe.yml: This file cannot be read: it is not a regular file");
    assert_contains(errors, "caf?.yml: This file's name is not UTF-8");
}

TEST(a_config_folder_that_is_not_there_is_an_error)
{
    start(&(struct lw_folder){.root = "no/such/folder"});
    assert_contains(lines_of(loader.report->errors), "The config folder cannot be read");
    start(&(struct lw_folder){.root = "CMakeLists.txt"});
    assert_contains(lines_of(loader.report->errors), "Not a directory");
}

TEST(a_file_of_no_bytes_gets_a_warning_and_one_of_comments_does_not)
{
    lw_loader_init(&loader, &arena,
                   LW_FOLDER({"crates/a.yml", "", 0}, {"crates/b.yml", "# off", 0}));
    assert_int_equal(lw_loader_read_all(&loader, "crates").count, 2);
    assert_int_equal(loader.report->warnings.count, 1);
    assert_contains(lines_of(loader.report->warnings), "crates/a.yml: This file is empty");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_supplied_subsystem_is_never_mixed_with_ours),
        cmocka_unit_test(names_match_in_any_case_and_with_either_extension),
        cmocka_unit_test(an_elitemobs_folder_given_directly_supplies_only_elitemobs),
        cmocka_unit_test(the_version_follows_the_names_and_bytes_that_were_read),
        cmocka_unit_test(the_built_in_defaults_are_the_files_of_config),
        cmocka_unit_test(what_cannot_be_read_on_disk_is_reported_and_the_rest_loads),
        cmocka_unit_test(a_config_folder_that_is_not_there_is_an_error),
        cmocka_unit_test(a_file_of_no_bytes_gets_a_warning_and_one_of_comments_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
