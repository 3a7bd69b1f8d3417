/* Writes the events of a query as flat rows, to a stream or to a file that can be resumed. */
#include "tools/audit/export.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/audit/checkpoint.h"

enum {
    EVENTS_PER_CHECKPOINT = 10000
};

/* The checkpoint may be NULL. */
static bool write_events(struct cli_call *call, struct export *export,
                         const struct checkpoint *checkpoint)
{
    FILE *out = export->writer.out;
    export->query.scans = checkpoint != NULL;
    struct audit_log log = audit_log_open(&export->query);
    export->writer.tables = &log.tables;
    for (size_t i = 0; i < log.gaps.count; i++)
        cli_fail(call, "%s", log.gaps.items[i]);
    bool fine =
        !log.failed && (checkpoint == NULL || checkpoint_write(call, checkpoint, &log, out));
    if (fine && (export->path == NULL || ftello(out) == 0))
        rows_write_header(&export->writer);
    for (const AuditEvent *event; fine && !ferror(out) && (event = audit_log_next(&log)) != NULL;) {
        rows_write_event(&export->writer, &log.arena, event);
        if (++export->event_count % EVENTS_PER_CHECKPOINT == 0 && checkpoint != NULL) {
            rows_flush(&export->writer);
            fine = checkpoint_write(call, checkpoint, &log, out);
        }
    }
    rows_flush(&export->writer);
    if (fine && checkpoint != NULL)
        fine = checkpoint_write(call, checkpoint, &log, out);
    export->writer.tables = NULL;
    return cli_audit_close(call, &log) && fine;
}

/* Leaves the file ending where its checkpoint says, and the query starting there. */
static bool find_start(struct cli_call *call, struct export *export, struct checkpoint *checkpoint)
{
    int file = fileno(export->writer.out);
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return cli_fail(call, "%s is not a regular file. Leave out --out to write to a pipe.",
                        export->path);
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return cli_fail(call, "Another export is writing %s.", export->path);
    if (!export->resumes)
        return status.st_size == 0 ||
               cli_fail(call, "%s exists. Give --resume to add to it, or remove it.", export->path);
    if (status.st_size == 0 && access(checkpoint->path, F_OK) != 0)
        return true;
    if (!checkpoint_read(call, checkpoint))
        return false;
    if (status.st_size < checkpoint->size)
        return cli_fail(call,
                        "%s is shorter than the last export left it. To start again, remove "
                        "it and %s.",
                        export->path, checkpoint->path);
    export->query.from_ms = checkpoint->from_ms;
    export->query.to_ms = checkpoint->to_ms;
    export->query.offsets = &checkpoint->offsets;
    export->query.offsets_read_at_ms = checkpoint->read_at_ms;
    return (ftruncate(file, checkpoint->size) == 0 &&
            fseeko(export->writer.out, 0, SEEK_END) == 0) ||
           cli_fail(call, "Cannot write %s: %s.", export->path, strerror(errno));
}

bool export_run(struct cli_call *call, struct export *export)
{
    if (export->path == NULL)
        return write_events(call, export, NULL);
    FILE *out = export->writer.out = fopen(export->path, "a");
    if (out == NULL)
        return cli_fail(call, "Cannot write %s: %s.", export->path, strerror(errno));
    struct checkpoint checkpoint = {
        .path = lw_text_format(call->arena, "%s.position", export->path),
        .options = export->options,
        .from_ms = export->query.from_ms,
        .to_ms = export->query.to_ms,
    };
    bool fine = find_start(call, export, &checkpoint) &&
                write_events(call, export, export->query.file == NULL ? &checkpoint : NULL);
    export->query.offsets = NULL;
    bool failed = ferror(out) != 0;
    if ((fclose(out) != 0 || failed) && fine)
        return cli_fail(call, "Cannot write %s: %s.", export->path, strerror(errno));
    return fine;
}
