/* A draft beside the file, renamed once it is on the disk. */
#include "operations/admin/outfile.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool outfile_open(struct cli_call *call, const char *path, struct outfile *file)
{
    *file = (struct outfile){.path = path};
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
        file->out = fopen(path, "w");
    } else {
        char *draft = lw_text_format(call->arena, "%s.part-XXXXXX", path);
        int descriptor = mkstemp(draft);
        file->out = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
        file->draft_path = draft;
    }
    return file->out != NULL || cli_fail(call, "Cannot write %s: %s.", path, strerror(errno));
}

bool outfile_close(struct cli_call *call, struct outfile *file, bool whole)
{
    bool drafted = file->draft_path != NULL;
    bool written =
        whole && fflush(file->out) == 0 && !ferror(file->out) &&
        (!drafted || (fsync(fileno(file->out)) == 0 && rename(file->draft_path, file->path) == 0));
    if (whole && !written)
        cli_fail(call, "Cannot write %s: %s.", file->path, strerror(errno));
    (void)fclose(file->out);
    if (drafted && !written)
        (void)unlink(file->draft_path);
    return written;
}
