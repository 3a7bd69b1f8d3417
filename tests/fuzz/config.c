/*
 * Config loaders. An input is files, each "<path>\n<text>", with a byte 0x1e between them. They go
 * over our defaults, so that what they refer to exists.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "decision/sheet.h"
#include "files/loader.h"
#include "settings/settings.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"
#include "workers/crates/import/import.h"

static struct lw_folder folder_of(struct lw_arena *arena, struct lw_bytes input)
{
    struct lw_map by_path = {0};
    for (size_t i = 0; i < lw_folder_defaults.file_count; i++)
        lw_map_put(arena, &by_path, lw_folder_defaults.files[i].path, &lw_folder_defaults.files[i]);
    for (const uint8_t *at = input.data, *end = at + input.size; at < end;) {
        const uint8_t *stop = memchr(at, 0x1e, (size_t)(end - at));
        size_t size = (size_t)((stop != NULL ? stop : end) - at);
        char *path = lw_arena_copy(arena, at, size);
        char *text = memchr(path, '\n', size);
        at += size + (stop != NULL);
        if (text == NULL)
            continue;
        *text++ = '\0';
        struct lw_memory_file *file = LW_ALLOC(arena, struct lw_memory_file, 1);
        *file = (struct lw_memory_file){path, text, size - (size_t)(text - path)};
        lw_map_put(arena, &by_path, path, file);
    }
    struct lw_memory_file *files = LW_ALLOC(arena, struct lw_memory_file, by_path.count);
    for (size_t i = 0; i < by_path.count; i++)
        files[i] = *(const struct lw_memory_file *)by_path.entries[i].value;
    return (struct lw_folder){.files = files, .file_count = by_path.count};
}

static void require_readable(const struct lw_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        assert_true(lw_text_is_utf8(lw_text_bytes(findings->items[i].message)) &&
                    !lw_text_has_control(findings->items[i].message));
}

void fuzz_config(const struct lw_worker *worker, struct lw_bytes input)
{
    struct lw_arena arena = {0};
    struct lw_folder folder = folder_of(&arena, input);
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, &folder);
    const void *config = worker->load(&loader);
    assert_non_null(config);
    require_readable(&loader.report->errors);
    require_readable(&loader.report->warnings);
    if (worker->explain != NULL)
        worker->explain(&(struct lw_sheet){.arena = &arena}, config);
    lw_arena_deinit(&arena);
}

/* The whole input is another plugin's crate. What it becomes must at least be YAML. */
void fuzz_crate_import(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    struct lw_report report = {.arena = &arena};
    const char *text = lw_arena_copy(&arena, input.data, input.size);
    struct imported_crates crates =
        crates_import(&report, LW_FOLDER({"crates/one.yml", text, input.size}), 0);
    require_readable(&report.errors);
    require_readable(&report.warnings);
    for (size_t i = 0; i < crates.count; i++) {
        struct lw_report again = {.arena = &arena};
        assert_non_null(lw_yaml_parse(&again, "one.yml", lw_text_bytes(crates.items[i].text)));
    }
    lw_arena_deinit(&arena);
}

/* The whole input is lootworks.yml, which is read from a disk only. */
void fuzz_settings(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    char folder[] = "/tmp/lootworks-fuzz-XXXXXX";
    require(mkdtemp(folder) != NULL);
    struct lw_arena arena = {0};
    const char *path = lw_text_format(&arena, "%s/lootworks.yml", folder);
    FILE *file = fopen(path, "wb");
    require(file != NULL && fwrite(input.data, 1, input.size, file) == input.size &&
            fclose(file) == 0);

    struct lw_settings_input sources = {0};
    require(lw_settings_take_flag(&arena, &sources, 2, (char *[]){"--config", folder}) == 2);
    struct lw_settings settings = {0};
    struct lw_error error = {""};
    assert_true(lw_settings_load(&settings, &sources, &error) || error.text[0] != '\0');
    lw_settings_deinit(&settings);
    require(unlink(path) == 0 && rmdir(folder) == 0);
    lw_arena_deinit(&arena);
}
