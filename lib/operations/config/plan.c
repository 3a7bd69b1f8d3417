/* Loads a folder or an earlier version, and compares it with the version in force. */
#include "operations/config/plan.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/words.h"
#include "decision/realms_file.h"
#include "operations/workers.h"

static void run_loaders(const struct lw_call *call, struct lw_loader *loader)
{
    lw_realms_file_load(loader);
    for (size_t i = 0; i < call->session->worker_count; i++)
        call->session->workers[i]->load(loader);
}

static const struct lw_report *findings_of(const struct lw_call *call,
                                           const struct lw_snapshot *files)
{
    struct lw_loader loader;
    lw_loader_init(&loader, call->arena, &files->folder);
    run_loaders(call, &loader);
    return loader.report;
}

/* A mistyped prefix must not look like a network with no instances. */
static bool read_history(struct lw_call *call, struct lw_config_plan *plan)
{
    struct lw_names workers;
    if (!lw_workers_present(call, &workers) || !lw_config_history(call, &plan->history))
        return false;
    if (plan->history.denial != NULL)
        return lw_fail(call, LW_FAIL_REFUSED, "%s. See `lootworks topics acls operator`.",
                       plan->history.denial);
    /* A push must work even if those files are lost, since it is the way to replace them. */
    struct lw_call aside = *call;
    if (lw_config_is_pushed(&plan->history))
        plan->before = lw_config_files(&aside, plan->history.current);
    const char *request_id = lw_call_request_id(call);
    for (size_t i = 0; i < plan->history.count; i++)
        if (lw_text_equal(plan->history.changes[i]->request_id, request_id))
            plan->earlier = plan->history.changes[i];
    plan->repeated = plan->earlier != NULL;
    return true;
}

static bool fail_id_reused(struct lw_call *call)
{
    return lw_fail(call, LW_FAIL_REFUSED,
                   "The request id '%s' was used for another change of the config.",
                   call->request_id);
}

/* Sets the plan's change, unless the plan's `after` is in force already. */
static void propose(struct lw_call *call, struct lw_config_plan *plan, size_t error_count)
{
    const ConfigChange *current = plan->history.current;
    const char *version = plan->after != NULL ? plan->after->version : "";
    if (current != NULL && lw_text_equal(current->version, version) &&
        (plan->after == NULL || plan->before != NULL)) {
        plan->earlier = current;
        return;
    }
    ConfigChange *change = plan->change = LW_NEW(call->arena, ConfigChange);
    change->id = LW_BORROW(lw_fresh_id(call->session, call->arena));
    change->parent_id = change->undo_id = current != NULL ? current->id : LW_BORROW("");
    change->version = LW_BORROW(version);
    change->file_count = plan->after != NULL ? (uint32_t)plan->after->folder.file_count : 0;
    change->error_count = (uint32_t)error_count;
    change->request_id = LW_BORROW(call->request_id);
    change->actor = LW_BORROW(call->actor != NULL ? call->actor : "");
    change->reason = lw_call_reason(call);
    change->time_ms = lw_clock_wall_ms();
}

static bool take_snapshot(struct lw_call *call, const char *path, struct lw_config_plan *plan)
{
    struct lw_folder folder = {.root = path};
    struct lw_loader loader;
    lw_loader_init(&loader, call->arena, &folder);
    lw_loader_keep_files(&loader);
    run_loaders(call, &loader);
    plan->findings = loader.report;
    const struct lw_realms_file *realms = lw_realms_file_load(&loader);
    if (realms != NULL && realms->broken)
        return lw_fail(call, LW_FAIL_REFUSED,
                       LW_REALMS_FILE " has an error, and no worker starts with that.");
    struct lw_error error;
    plan->after = lw_snapshot_take(&loader, &error);
    if (plan->after == NULL)
        return lw_fail(call, LW_FAIL_REFUSED, "%s", error.text);
    return plan->after->folder.file_count > 0 ||
           lw_fail(call, LW_FAIL_REFUSED, "%s holds no file that a worker reads.", path);
}

static bool check_errors(struct lw_call *call, const struct lw_config_plan *plan, bool allow_errors)
{
    size_t count = plan->findings->errors.count;
    if (count == 0)
        return true;
    /* A file that could not be listed would simply be absent, and a default might replace it. */
    const struct lw_report *pushed = findings_of(call, plan->after);
    if (pushed->errors.count != count)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "An error above hides files from the push. Correct it first.");
    if (allow_errors || (plan->before != NULL &&
                         lw_report_new_error(findings_of(call, plan->before), pushed) == NULL))
        return true;
    return lw_fail(call, LW_FAIL_REFUSED,
                   "The folder has %s, so nothing was pushed. With --allow-errors, whatever has an "
                   "error is switched off.",
                   words_count(call->arena, count, "error"));
}

/* Returns NULL if a file of the folder cannot be read. */
static const struct lw_snapshot *snapshot_of(const struct lw_call *call, struct lw_folder folder)
{
    struct lw_loader loader;
    lw_loader_init(&loader, call->arena, &folder);
    lw_loader_keep_files(&loader);
    run_loaders(call, &loader);
    struct lw_error ignored;
    return lw_snapshot_take(&loader, &ignored);
}

static bool has_same_file(const struct lw_folder *folder, const struct lw_memory_file *file)
{
    for (const struct lw_memory_file *each = folder->files;
         each < folder->files + folder->file_count; each++)
        if (lw_text_equal(each->path, file->path))
            return each->size == file->size && memcmp(each->text, file->text, file->size) == 0;
    return false;
}

/* The subsystems that `after` lacks, less those in which `before` has only default files. */
static struct lw_names removed_parts(const struct lw_call *call, const struct lw_folder *before,
                                     const struct lw_folder *after)
{
    const struct lw_snapshot *defaults = snapshot_of(call, lw_folder_defaults);
    LW_ASSERT(defaults != NULL);
    struct lw_map settled = {0};
    struct lw_names removed = {0};
    for (size_t i = 0; i < before->file_count; i++) {
        const char *path = before->files[i].path;
        const char *name = lw_arena_copy(call->arena, path, strcspn(path, "/"));
        if (lw_map_get(&settled, name) != NULL ||
            has_same_file(&defaults->folder, &before->files[i]))
            continue;
        lw_map_put(call->arena, &settled, name, name);
        if (lw_folder_find(call->arena, after, name) == NULL)
            LW_APPEND(call->arena, removed.items, removed.count, name);
    }
    return removed;
}

/*
 * A push replaces the whole config, so pushing crates/ alone would reset all the rest. Before the
 * first push, this machine's folder stands in for the instances' folders.
 */
static bool check_removal(struct lw_call *call, const struct lw_config_plan *plan)
{
    bool is_pushed = lw_config_is_pushed(&plan->history);
    const char *local = call->session->settings->config;
    if (!is_pushed && *local == '\0')
        return true;
    const struct lw_snapshot *before =
        is_pushed ? plan->before : snapshot_of(call, (struct lw_folder){.root = local});
    const char *source = is_pushed ? "the version in force" : local;
    if (before == NULL)
        return lw_fail(call, LW_FAIL_REFUSED,
                       "The files of %s cannot be read, so this folder may lack some of them. Try "
                       "again, or add --allow-removal.",
                       source);
    struct lw_names removed = removed_parts(call, &before->folder, &plan->after->folder);
    return removed.count == 0 ||
           lw_fail(call, LW_FAIL_REFUSED,
                   "The folder lacks %s, which %s has. A push replaces the whole config. To go "
                   "back to the defaults there, add --allow-removal.",
                   lw_text_join(call->arena, removed.items, removed.count, ", "), source);
}

bool lw_config_plan_push(struct lw_call *call, struct lw_config_push request,
                         struct lw_config_plan *plan)
{
    *plan = (struct lw_config_plan){0};
    if (!take_snapshot(call, request.folder, plan) || !read_history(call, plan))
        return false;
    if (plan->repeated)
        return lw_text_equal(plan->earlier->version, plan->after->version) || fail_id_reused(call);
    if (!check_errors(call, plan, request.allow_errors) ||
        (!request.allow_removal && !check_removal(call, plan)))
        return false;
    propose(call, plan, plan->findings->errors.count);
    return true;
}

/* Each rollback goes one version further back, so a second one never returns to the bad version. */
static const ConfigChange *version_before(struct lw_call *call,
                                          const struct lw_config_history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        const ConfigChange *change = history->changes[i];
        if (lw_text_equal(change->id, history->current->undo_id) && change->version[0] != '\0')
            return change;
    }
    lw_fail(call, LW_FAIL_NOT_FOUND,
            "There is no earlier pushed version. To have the instances read their own folders, "
            "add --to-folders.");
    return NULL;
}

bool lw_config_plan_rollback(struct lw_call *call, struct lw_config_rollback request,
                             struct lw_config_plan *plan)
{
    *plan = (struct lw_config_plan){0};
    if (!read_history(call, plan))
        return false;
    if (plan->repeated)
        return (plan->earlier->is_rollback &&
                request.to_folders == (plan->earlier->version[0] == '\0')) ||
               fail_id_reused(call);
    const ConfigChange *target = NULL;
    if (!request.to_folders) {
        target = request.version != NULL ? lw_config_find(call, &plan->history, request.version)
                                         : version_before(call, &plan->history);
        if (target == NULL || (plan->after = lw_config_files(call, target)) == NULL)
            return false;
    }
    propose(call, plan, target != NULL ? findings_of(call, plan->after)->errors.count : 0);
    if (plan->change == NULL)
        return true;
    plan->change->is_rollback = true;
    if (target != NULL)
        plan->change->files_offset = target->files_offset;
    if (target != NULL && request.version == NULL)
        plan->change->undo_id = target->undo_id;
    return true;
}
