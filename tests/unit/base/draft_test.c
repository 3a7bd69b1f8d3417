/* Replacing a file in one step. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/text.h"
#include "tests/support/test.h"

static size_t entries_in(const char *folder)
{
    DIR *listing = opendir(folder);
    require(listing != NULL);
    size_t count = 0;
    while (readdir(listing) != NULL)
        count++;
    closedir(listing);
    return count - 2;
}

static struct stat status_of(const char *path)
{
    struct stat status;
    require(stat(path, &status) == 0);
    return status;
}

TEST(a_file_changes_only_at_the_commit_and_no_draft_is_left)
{
    struct lw_arena arena = {0};
    char folder[] = "/tmp/lootworks-draft-XXXXXX";
    require(mkdtemp(folder) != NULL);
    const char *path = lw_text_format(&arena, "%s/file", folder);
    assert_true(lw_file_replace(&arena, path, lw_text_bytes("old")));

    struct lw_draft kept = {.path = path, .mode = 0600}, dropped = kept;
    require(lw_draft_open(&arena, &kept) && lw_draft_open(&arena, &dropped));
    fputs("newer", kept.out);
    fputs("unwanted", dropped.out);
    lw_draft_abandon(&dropped);
    assert_int_equal(status_of(path).st_size, 3);
    assert_true(lw_draft_commit(&kept));
    assert_int_equal(status_of(path).st_size, 5);
    assert_int_equal(status_of(path).st_mode & 0777, 0600);

    /* The first of these stands for a process that crashed. */
    struct lw_draft crashed = {.path = path, .mode = 0600, .sole_writer = true}, next = crashed;
    require(lw_draft_open(&arena, &crashed) && lw_draft_open(&arena, &next));
    fclose(crashed.out);
    assert_true(lw_draft_commit(&next));
    assert_int_equal(entries_in(folder), 1);

    require(unlink(path) == 0 && mkdir(path, 0700) == 0);
    assert_false(lw_file_replace(&arena, path, lw_text_bytes("over a folder")));
    assert_int_equal(errno, EISDIR);
    assert_int_equal(entries_in(folder), 1);
    require(rmdir(path) == 0 && rmdir(folder) == 0);
    lw_arena_deinit(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_changes_only_at_the_commit_and_no_draft_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
