/* A journal in a file. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/draft.h"
#include "base/text.h"
#include "client/real.h"

struct lw_client_file {
    struct lw_arena arena;
    const char *path;
    int lock;
    int journal; /* -1 until the first replace. */
};

static bool fail(struct lw_error *error, const char *action, const char *path)
{
    return lw_error_set(error, "Cannot %s %s: %s.", action, path, strerror(errno));
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
}

static bool take_lock(struct lw_client_file *file, struct lw_error *error)
{
    const char *lock = lw_text_format(&file->arena, "%s.lock", file->path);
    if ((file->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
        return fail(error, "create", lock);
    if (flock(file->lock, LOCK_EX | LOCK_NB) == 0)
        return true;
    if (errno == EWOULDBLOCK)
        return lw_error_set(error, "Another server is using the journal %s.", file->path);
    return fail(error, "lock", lock);
}

struct lw_client_file *lw_client_file_open(const char *path, struct lw_error *error)
{
    struct lw_client_file *file = lw_calloc(1, sizeof *file);
    file->path = lw_text_copy(&file->arena, path);
    file->lock = file->journal = -1;
    if (take_lock(file, error))
        return file;
    lw_client_file_close(file);
    return NULL;
}

void lw_client_file_close(struct lw_client_file *file)
{
    if (file == NULL)
        return;
    close_if_open(file->journal);
    close_if_open(file->lock);
    lw_arena_deinit(&file->arena);
    free(file);
}

static bool read_all(void *context, struct lw_arena *arena, struct lw_bytes *bytes,
                     struct lw_error *error)
{
    const struct lw_client_file *file = context;
    *bytes = (struct lw_bytes){0};
    FILE *in = fopen(file->path, "rbe");
    if (in == NULL)
        return errno == ENOENT || fail(error, "read the journal", file->path);
    struct stat status;
    bool whole = fstat(fileno(in), &status) == 0;
    if (whole) {
        uint8_t *data = LW_ALLOC(arena, uint8_t, (size_t)status.st_size + 1);
        *bytes = (struct lw_bytes){data, fread(data, 1, (size_t)status.st_size + 1, in)};
        whole = !ferror(in);
    }
    if (!whole)
        fail(error, "read the journal", file->path);
    fclose(in);
    return whole;
}

static bool write_through(int descriptor, struct lw_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return fdatasync(descriptor) == 0;
}

static bool append(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    const struct lw_client_file *file = context;
    return write_through(file->journal, bytes) || fail(error, "write the journal", file->path);
}

/* Once the draft has the journal's name, later appends must go to it. */
static bool commit_and_keep_open(struct lw_client_file *file, struct lw_draft *draft,
                                 struct lw_bytes bytes)
{
    int kept = fcntl(fileno(draft->out), F_DUPFD_CLOEXEC, 0);
    if (kept < 0) {
        lw_draft_abandon(draft);
        return false;
    }
    (void)fwrite(bytes.data, 1, bytes.size, draft->out);
    bool committed = lw_draft_commit(draft);
    close_if_open(draft->in_place ? file->journal : kept);
    if (draft->in_place)
        file->journal = kept;
    return committed;
}

static bool replace(void *context, struct lw_bytes bytes, struct lw_error *error)
{
    struct lw_client_file *file = context;
    struct lw_arena scratch = {0};
    struct lw_draft draft = {.path = file->path, .mode = 0600, .sole_writer = true};
    bool replaced =
        (lw_draft_open(&scratch, &draft) && commit_and_keep_open(file, &draft, bytes)) ||
        fail(error, "write the journal", file->path);
    lw_arena_deinit(&scratch);
    return replaced;
}

struct lw_client_storage lw_client_file_storage(struct lw_client_file *file)
{
    return (struct lw_client_storage){file, read_all, append, replace};
}
