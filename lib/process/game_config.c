/* Loads a worker's game config, and decides whether a reload may replace it. */
#include "process/game_config.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/log.h"

enum {
    LOGGED_ERRORS_MAX = 100,
    LOGGED_WARNINGS_MAX = 20,
};

static struct lw_game_config *load(const struct lw_worker *worker, const struct lw_folder *user)
{
    struct lw_game_config *loaded = lw_calloc(1, sizeof *loaded);
    struct lw_loader *loader = LW_ALLOC(&loaded->arena, struct lw_loader, 1);
    lw_loader_init(loader, &loaded->arena, user);
    loaded->realms = lw_realms_file_load(loader);
    loaded->config = worker->load(loader);
    loaded->version = lw_loader_version(loader);
    loaded->report = loader->report;
    loaded->change_id = "";
    return loaded;
}

struct lw_game_config *lw_game_config_read(const struct lw_worker *worker, const char *folder)
{
    const struct lw_folder user = {.root = folder};
    return load(worker, *folder != '\0' ? &user : NULL);
}

struct lw_game_config *lw_game_config_of_snapshot(const struct lw_worker *worker,
                                                  const struct lw_snapshot *snapshot)
{
    struct lw_game_config *loaded = load(worker, &snapshot->folder);
    loaded->version = lw_text_copy(&loaded->arena, snapshot->version);
    loaded->is_pushed = true;
    return loaded;
}

static void log_findings(struct lw_arena *arena, enum lw_log_level level,
                         const struct lw_findings *findings, size_t limit)
{
    for (size_t i = 0; i < findings->count && i < limit; i++)
        lw_log(level, "%s", lw_finding_format(arena, &findings->items[i]));
    if (findings->count > limit)
        lw_log(level, "%zu more, which `lootworks check` lists.", findings->count - limit);
}

void lw_game_config_log(struct lw_game_config *loaded, const char *folder)
{
    const struct lw_report *report = loaded->report;
    const char *place = *folder != '\0' ? folder : "the built-in defaults";
    log_findings(&loaded->arena, LW_LOG_ERROR, &report->errors, LOGGED_ERRORS_MAX);
    log_findings(&loaded->arena, LW_LOG_WARNING, &report->warnings, LOGGED_WARNINGS_MAX);
    lw_log(LW_LOG_INFO, "Loaded config %s from %s. Errors: %zu, warnings: %zu.", loaded->version,
           loaded->is_pushed ? "the config topic" : place, report->errors.count,
           report->warnings.count);
}

struct lw_game_config *lw_game_config_reload(const struct lw_worker *worker, const char *folder,
                                             const struct lw_game_config *current,
                                             struct lw_error *error)
{
    /* A folder that is gone supplies nothing, and would quietly bring back our defaults. */
    if (*folder != '\0' && access(folder, R_OK | X_OK) != 0) {
        lw_error_set(error, "%s: %s.", folder, strerror(errno));
        return NULL;
    }
    struct lw_game_config *loaded = lw_game_config_read(worker, folder);
    const struct lw_finding *finding = lw_report_new_error(current->report, loaded->report);
    if (finding != NULL) {
        lw_error_set(error, "%s", lw_finding_format(&loaded->arena, finding));
        lw_game_config_free(loaded);
        return NULL;
    }
    return loaded;
}

void lw_game_config_free(struct lw_game_config *config)
{
    if (config == NULL)
        return;
    lw_arena_deinit(&config->arena);
    free(config);
}
