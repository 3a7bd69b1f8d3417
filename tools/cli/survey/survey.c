/* One config folder as all the workers read it. */
#include "tools/cli/survey/survey.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "decision/realms_file.h"
#include "game/workers.h"
#include "operations/orders/tebex_config.h"

#define SETTINGS_FILE "lootworks.yml"

/* A subsystem is whatever our defaults have at their top level. */
static struct lw_map subsystems(struct lw_arena *arena)
{
    struct lw_map names = {0};
    for (size_t i = 0; i < lw_folder_defaults.file_count; i++) {
        const char *path = lw_folder_defaults.files[i].path;
        if (!lw_text_equal(path, SETTINGS_FILE))
            lw_map_put(arena, &names, lw_arena_copy(arena, path, strcspn(path, "/")), path);
    }
    return names;
}

struct survey survey_files(struct lw_arena *arena, const struct lw_folder *files)
{
    struct lw_loader loader;
    lw_loader_init(&loader, arena, files);
    const char *folder = files != NULL && files->root != NULL ? files->root : "";
    struct survey survey = {.arena = arena, .folder = folder, .report = loader.report};
    lw_realms_file_load(&loader);
    for (size_t count = 0; lw_workers[count] != NULL;)
        LW_APPEND(arena, survey.configs, count, lw_workers[count]->load(&loader));

    struct lw_map names = subsystems(arena);
    for (size_t i = 0; i < names.count; i++)
        if (!lw_loader_supplies(&loader, names.entries[i].key))
            LW_APPEND(arena, survey.defaulted.items, survey.defaulted.count, names.entries[i].key);
    return survey;
}

struct survey survey_folder(struct lw_arena *arena, const char *folder)
{
    return survey_files(arena, folder[0] != '\0' ? &(struct lw_folder){.root = folder} : NULL);
}

/* The settings' errors are sentences that start with "FOLDER/FILE:LINE: " where they can. */
static void report_settings_error(const struct survey *survey, const char *file, const char *text)
{
    struct lw_place place = {file, 0};
    const char *lead = lw_text_format(survey->arena, "%s/%s:", survey->folder, file);
    if (lw_text_starts_with(text, lead)) {
        char *rest;
        place.line = (int)strtol(text + strlen(lead), &rest, 10);
        text = rest + strspn(rest, ": ");
    }
    lw_report_error(survey->report, place, "%s", text);
}

static void check_settings(const struct survey *survey, const char *file)
{
    char *arguments[] = {LW_BORROW("--config"), LW_BORROW(survey->folder)};
    struct lw_settings_input input = {0};
    struct lw_settings settings = {0};
    struct lw_error error;
    lw_settings_take_flag(survey->arena, &input, LW_COUNT(arguments), arguments);
    if (!lw_settings_load(&settings, &input, &error))
        report_settings_error(survey, file, error.text);
    lw_settings_deinit(&settings);
}

/* "EliteMobs, crates, yRankup" */
static const char *worker_folders(struct lw_arena *arena)
{
    struct lw_map seen = {0};
    const char *list = "";
    for (size_t i = 0; lw_workers[i] != NULL; i++) {
        const char *folder = lw_workers[i]->config_folder;
        if (folder == NULL || lw_map_get(&seen, folder) != NULL)
            continue;
        lw_map_put(arena, &seen, folder, folder);
        list = lw_text_format(arena, "%s%s%s", list, *list != '\0' ? ", " : "", folder);
    }
    return list;
}

void survey_check_folder(const struct survey *survey)
{
    const struct lw_folder folder = {.root = survey->folder};
    struct lw_loader desk;
    lw_loader_init(&desk, survey->arena, &folder);
    desk.report = survey->report;
    tebex_config_load(&desk);
    const char *file = lw_folder_find(survey->arena, &folder, SETTINGS_FILE);
    if (file != NULL)
        check_settings(survey, file);
    else if (survey->defaulted.count == subsystems(survey->arena).count &&
             lw_folder_find(survey->arena, &folder, LW_REALMS_FILE) == NULL &&
             !lw_loader_has(&desk, TEBEX_FILE) &&
             lw_folder_find(survey->arena, &folder, "daily") == NULL)
        lw_report_warn(survey->report, (struct lw_place){survey->folder, 0},
                       "This folder holds nothing that Lootworks reads, so only the defaults "
                       "were checked. Name the folder that holds one of these: %s.",
                       worker_folders(survey->arena));
}

const struct lw_sheet *survey_sheet(const struct survey *survey)
{
    struct lw_sheet *sheet = LW_ALLOC(survey->arena, struct lw_sheet, 1);
    sheet->arena = survey->arena;
    for (size_t i = 0; lw_workers[i] != NULL; i++)
        if (lw_workers[i]->explain != NULL)
            lw_workers[i]->explain(sheet, survey->configs[i]);
    return sheet;
}

void survey_show_defaults(struct cli_call *call, const struct survey *survey)
{
    json_t *list = json_array();
    cli_put(call, "defaults", list);
    for (size_t i = 0; i < survey->defaulted.count; i++) {
        json_array_append_new(list, json_string(survey->defaulted.items[i]));
        cli_print(call, "%s%s", i == 0 ? "Not in the folder, so the defaults apply: " : ", ",
                  survey->defaulted.items[i]);
    }
    if (survey->defaulted.count > 0)
        cli_print(call, ".\n");
}

bool survey_is_folder(struct cli_call *call, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return cli_fail(call, "Cannot read the folder %s: %s.", path, strerror(errno));
    return S_ISDIR(status.st_mode) ||
           cli_fail(call, "%s is a file. Name the config folder that holds it.", path);
}
