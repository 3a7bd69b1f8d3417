/* Writes a draft, syncs it, renames it, and syncs its folder. */
#include "base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <unistd.h>

#include <sodium.h>

#include "base/text.h"

bool lw_draft_open(struct lw_arena *arena, struct lw_draft *draft)
{
    LW_ASSERT(sodium_init() >= 0);
    const char *slash = strrchr(draft->path, '/');
    draft->folder = dirname(lw_text_copy(arena, draft->path));
    draft->draft_path = lw_text_format(arena, "%s/.%s.part-%08x", draft->folder,
                                       slash != NULL ? slash + 1 : draft->path,
                                       draft->sole_writer ? 0 : randombytes_random());
    if (draft->sole_writer)
        (void)unlink(draft->draft_path);
    int descriptor = open(draft->draft_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, draft->mode);
    if (descriptor < 0)
        return false;
    draft->out = fdopen(descriptor, "w");
    LW_ASSERT(draft->out != NULL);
    return true;
}

void lw_draft_abandon(struct lw_draft *draft)
{
    int cause = errno;
    (void)fclose(draft->out);
    draft->out = NULL;
    (void)unlink(draft->draft_path);
    errno = cause;
}

/* A folder that may be written but not read cannot be synced, nor can one on some file systems. */
static bool sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES;
    bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
}

bool lw_draft_commit(struct lw_draft *draft)
{
    draft->in_place = fflush(draft->out) == 0 && !ferror(draft->out) &&
                      fsync(fileno(draft->out)) == 0 && rename(draft->draft_path, draft->path) == 0;
    if (!draft->in_place) {
        lw_draft_abandon(draft);
        return false;
    }
    (void)fclose(draft->out);
    draft->out = NULL;
    return sync_folder(draft->folder);
}

bool lw_file_replace(struct lw_arena *arena, const char *path, struct lw_bytes content)
{
    struct lw_draft draft = {.path = path, .mode = 0666};
    if (!lw_draft_open(arena, &draft))
        return false;
    (void)fwrite(content.data, 1, content.size, draft.out);
    return lw_draft_commit(&draft);
}
