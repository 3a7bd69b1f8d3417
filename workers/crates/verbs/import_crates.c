/* `import crates`. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/draft.h"
#include "base/words.h"
#include "cli/show/findings.h"
#include "workers/crates/import/import.h"

/* So that the result is a config folder, whether --out names one or its folder of crates. */
static const char *crates_folder(struct lw_arena *arena, const char *out)
{
    char *path = lw_text_copy(arena, out);
    for (size_t size = strlen(path); size > 1 && path[size - 1] == '/'; size--)
        path[size - 1] = '\0';
    bool is_crates = lw_text_equal_any_case(lw_path_name(path), "crates");
    return is_crates ? path : lw_text_format(arena, "%s/crates", path);
}

static bool make_folder(struct cli_call *call, const char *folder)
{
    char *path = lw_text_format(call->arena, "%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return cli_fail(call, "Cannot create %s: %s.", path, strerror(errno));
        *slash = '/';
    }
    return true;
}

/* The plugin's own files are never overwritten, even with --force. */
static bool holds_the_source(const char *folder, const char *source, struct imported_crates crates,
                             struct lw_arena *arena)
{
    struct stat out;
    struct stat in;
    if (stat(folder, &out) != 0)
        return false;
    for (size_t i = 0; i < crates.count; i++) {
        char *path = lw_text_format(arena, "%s/%s", source, crates.items[i].file);
        *strrchr(path, '/') = '\0';
        if (stat(path, &in) == 0 && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
            return true;
    }
    return false;
}

/* The name of the crate's file in the folder, in whatever spelling it already has there. */
static const char *file_name(struct lw_arena *arena, const char *folder,
                             const struct imported_crate *crate, bool *differs)
{
    struct lw_folder out = {.root = folder};
    struct lw_report ignored = {.arena = arena};
    const char *name = lw_text_format(arena, "%s.yml", crate->id);
    const char *found = lw_folder_find(arena, &out, name);
    struct lw_bytes old;
    *differs = found != NULL &&
               !(lw_folder_read(arena, &ignored, &out, found, &old) &&
                 old.size == strlen(crate->text) && memcmp(old.data, crate->text, old.size) == 0);
    return found != NULL ? found : name;
}

static bool write_file(struct cli_call *call, const char *folder, const char *name,
                       const char *text)
{
    const char *path = lw_text_format(call->arena, "%s/%s", folder, name);
    return lw_file_replace(call->arena, path, lw_text_bytes(text)) ||
           cli_fail(call, "Cannot write %s: %s.", path, strerror(errno));
}

static void show_crate(struct cli_call *call, const struct imported_crate *crate, const char *path,
                       json_t *list)
{
    size_t rewards = 0;
    for (size_t i = 0; i < crate->reward_count; i++)
        rewards += crate->rewards[i].chance > 0;
    bool enabled = crate->faults.count == 0;
    cli_print(call, "%s -> %s: %s%s\n", crate->file, path,
              words_count(call->arena, rewards, "reward"), enabled ? "" : ", disabled");
    json_array_append_new(list, json_pack("{ss ss so so sI sb}", "id", crate->id, "plugin",
                                          crate->plugin, "from", lw_json_string(crate->file),
                                          "file", lw_json_string(path), "rewards",
                                          (json_int_t)rewards, "enabled", enabled));
}

static bool write_all(struct cli_call *call, struct imported_crates crates, json_t *list)
{
    struct lw_arena *arena = call->arena;
    const char *folder = crates_folder(arena, cli_text(call, "--out"));
    if (holds_the_source(folder, cli_text(call, "DIR"), crates, arena))
        return cli_fail(call, "%s holds the plugin's own files. Give another --out.", folder);
    const char **names = LW_ALLOC(arena, const char *, crates.count);
    for (size_t i = 0; i < crates.count; i++) {
        bool differs;
        names[i] = file_name(arena, folder, &crates.items[i], &differs);
        if (differs && !cli_has(call, "--force"))
            return cli_fail(
                call,
                "%s/%s exists and differs, so nothing was written. Add --force to replace it.",
                folder, names[i]);
    }
    if (!make_folder(call, folder))
        return false;
    for (size_t i = 0; i < crates.count; i++) {
        if (!write_file(call, folder, names[i], crates.items[i].text))
            return false;
        show_crate(call, &crates.items[i], lw_text_format(arena, "%s/%s", folder, names[i]), list);
    }
    return true;
}

static bool read_version(const char *text, int *version)
{
    enum {
        PART_MAX = 999
    };
    char *end = NULL;
    long major = strtol(text + (text[0] == 'v'), &end, 10);
    long minor = *end == '.' ? strtol(end + 1, NULL, 10) : -1;
    if (major < 1 || major > PART_MAX || minor < 0 || minor > PART_MAX)
        return false;
    *version = IMPORT_VERSION((int)major, (int)minor);
    return true;
}

static bool import_crates(struct cli_call *call)
{
    struct lw_folder source = {.root = cli_text(call, "DIR")};
    struct stat status;
    if (cli_text(call, "--out")[0] == '\0')
        return cli_usage_error(call, "--out needs a folder.");
    int version = 0;
    if (cli_has(call, "--plugin-version") &&
        !read_version(cli_text(call, "--plugin-version"), &version))
        return cli_usage_error(call, "--plugin-version needs a version such as 3.7.3.");
    if (stat(source.root, &status) != 0)
        return cli_fail(call, "Cannot read %s: %s.", source.root, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return cli_fail(call, "%s is a file. Give the plugin's folder.", source.root);

    struct lw_report report = {.arena = call->arena};
    struct imported_crates crates = crates_import(&report, &source, version);
    json_t *list = json_array();
    cli_put(call, "crates", list);
    cli_show_findings(call, "warning", report.warnings);
    cli_show_findings(call, "error", report.errors);
    if (crates.count == 0)
        return cli_fail(call,
                        "%s has no crate of ExcellentCrates or CrazyCrates that can be imported.",
                        source.root);
    if (!write_all(call, crates, list))
        return false;
    cli_print(call, "Imported %s, with %s and %s.\n",
              words_count(call->arena, crates.count, "crate"),
              words_count(call->arena, report.errors.count, "error"),
              words_count(call->arena, report.warnings.count, "warning"));
    return report.errors.count == 0;
}

CLI_TOPIC(import_crates, "Crates",
          {
              .words = "import crates",
              .arguments = "DIR",
              .summary = "Convert the crates of ExcellentCrates or CrazyCrates",
              .help = "DIR is the plugin's folder. Each reward keeps its true chance under the "
                      "plugin's own draw, and each warning names something that is not carried. A "
                      "crate that would lose a cost, a limit or an item is written disabled."
                      "\n\nThe files go in the crates folder of --out, or in --out itself if that "
                      "is called crates. A file with an error does not stop the others, but the "
                      "exit code is then 1.",
              .flags = {{"--out", "DIR", "the config folder to write to", .required = true},
                        {"--plugin-version", "VERSION",
                         "the version that ran the files, where they do not show it"},
                        {"--force", NULL, "replace crate files that differ"}},
              .examples = {"import crates plugins/ExcellentCrates --out config"},
              .run = import_crates,
          });
