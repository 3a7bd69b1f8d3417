/* Writes a verb's output file through a draft. */
#include "cli/outfile.h"

#include <errno.h>
#include <sys/stat.h>

bool outfile_open(struct cli_call *call, const char *path, struct outfile *file)
{
    *file = (struct outfile){.path = path};
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        file->out = fopen(path, "w");
    } else {
        file->draft = (struct lw_draft){.path = path, .mode = 0600};
        file->out = lw_draft_open(call->arena, &file->draft) ? file->draft.out : NULL;
    }
    return file->out != NULL || cli_fail(call, "Cannot write %s: %s.", path, strerror(errno));
}

bool outfile_close(struct cli_call *call, struct outfile *file, bool whole)
{
    bool written = false;
    if (file->draft.out == NULL) {
        written = whole && fflush(file->out) == 0 && !ferror(file->out);
        (void)fclose(file->out);
    } else if (whole) {
        written = lw_draft_commit(&file->draft);
    } else {
        lw_draft_abandon(&file->draft);
    }
    if (whole && !written)
        cli_fail(call, "Cannot write %s: %s.", file->path, strerror(errno));
    return written;
}
