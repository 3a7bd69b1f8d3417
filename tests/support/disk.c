/* Temporary folders, and the folder of other people's files. */
#include "tests/support/disk.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "tests/support/test.h"

char *disk_make_folder(struct lw_arena *arena)
{
    char *path = mkdtemp(lw_text_copy(arena, "/tmp/lootworks-test-XXXXXX"));
    require(path != NULL);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void disk_remove_folder(const char *path)
{
    assert_int_equal(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

const char *disk_write(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    require(file != NULL);
    bool written = fputs(text, file) >= 0;
    require(fclose(file) == 0 && written);
    return path;
}

const char *disk_shared_folder(void)
{
    const char *shared = getenv("LW_SHARED");
    if (shared == NULL || shared[0] == '\0') {
        skip();
        __builtin_unreachable();
    }
    return shared;
}
