/* Runs the passes of an import, and stops one that looks like a mistake. */
#include "operations/import/import.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/words.h"
#include "decision/input.h"
#include "operations/import/exported.h"
#include "operations/import/passes.h"

enum {
    DOUBLING_ROWS_MIN = 3 /* Fewer can be chance. */
};

static bool send_all(struct import *import, bool dry_run)
{
    import->result->totals = (struct lw_map){0};
    import->result->rows_waiting = import->rows_adding = import->rows_doubling = 0;
    import->rows_kept = import->rows_corrected = import->rows_new = 0;
    return import_send(import, dry_run) && import_send_named(import, dry_run);
}

static bool refuse_bad_rows(struct import *import)
{
    struct lw_call *call = import->call;
    const char *count = words_count(call->arena, import->result->bad_count, "bad row");
    if (import->result->bad_count < IMPORT_ERRORS_SHOWN_MAX)
        return lw_fail(call, LW_FAIL_REFUSED, "%s has %s. Nothing was changed.",
                       import->request.path, count);
    return lw_fail(call, LW_FAIL_REFUSED,
                   "%s has at least %s, and the first %d are named. Nothing was changed.",
                   import->request.path, count, IMPORT_ERRORS_SHOWN_MAX);
}

/* An export that was edited, or that the cluster has no record of, still shows in its numbers. */
static bool looks_like_own_export(const struct import *import)
{
    return import->request.source[0] == '\0' && import->rows_doubling >= DOUBLING_ROWS_MIN &&
           import->rows_doubling > import->rows_adding / 2;
}

/* A correction leaves most rows as they were. Another server's file under that path does not. */
static bool may_be_other_file(const struct import *import)
{
    return import->request.source[0] == '\0' && !import->request.corrects &&
           import->rows_corrected > 0 &&
           import->rows_kept < import->rows_corrected + import->rows_new;
}

static bool check_and_send(struct import *import)
{
    struct lw_call *call = import->call;
    bool adds = import->request.adds;
    if (!import_read(import))
        return false;
    if (import->result->bad_count == 0 && import->worker != NULL && !adds &&
        !exported_look_up(call, import->worker, import->file->rows_hash,
                          &import->result->own_export))
        return false;
    if (import->result->own_export)
        return true;
    if (import->result->bad_count < IMPORT_ERRORS_SHOWN_MAX && !send_all(import, true))
        return false;
    if (import->result->bad_count > 0)
        return refuse_bad_rows(import);
    if (may_be_other_file(import))
        return lw_fail(call, LW_FAIL_REFUSED,
                       "%s would change %s that an earlier file of this name brought, and most of "
                       "it differs from that file. Nothing was changed. If it is another "
                       "server's, give it a --source, so that the two add up. If it corrects that "
                       "file, add --correct.",
                       import->request.path,
                       words_count(call->arena, import->rows_corrected, "balance"));
    if (!adds && looks_like_own_export(import))
        return lw_fail(call, LW_FAIL_REFUSED,
                       "Most rows of %s would add just what their player has, so it looks like an "
                       "export of this cluster. Nothing was changed. If it is not, use --add.",
                       import->request.path);
    import->result->interrupted = !call->dry_run && !send_all(import, false);
    if (import->result->interrupted)
        return false;
    import->result->has_totals = true;
    return import->result->bad_count == 0 ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "%s that passed the check could not be imported, and all others were. Mend "
                   "the cause and run it again.",
                   words_count(call->arena, import->result->bad_count, "row"));
}

/* 0 for a pipe, whose name says nothing about what comes through it. */
static uint64_t path_hash(const char *path, FILE *in)
{
    struct stat status;
    char whole[PATH_MAX];
    bool has_name = in != stdin && !lw_text_starts_with(path, "/dev/") &&
                    fstat(fileno(in), &status) == 0 && S_ISREG(status.st_mode) &&
                    realpath(path, whole) != NULL;
    return has_name ? lw_order_hash(lw_text_bytes(whole)) : 0;
}

bool lw_import_players(struct lw_call *call, const struct lw_import_request *request,
                       struct lw_imported *imported)
{
    *imported = (struct lw_imported){0};
    if (request->source[0] != '\0' && !lw_subject_is_well_formed(request->source))
        return lw_fail(call, LW_FAIL_BAD_INPUT,
                       "A source is 1 to 100 letters, digits and \"-_.:\".");
    struct import import = {
        .call = call,
        .request = *request,
        .result = imported,
        .order_id = call->request_id,
        .file = LW_NEW(call->arena, ImportedFile),
        .rows = sorter_open(SORTER_MEMORY_BYTES),
        .named = sorter_open(SORTER_MEMORY_BYTES),
    };
    import.file->path_hash = path_hash(request->path, request->in);
    bool ok = check_and_send(&import);
    sorter_close(import.rows);
    sorter_close(import.named);
    return ok;
}
