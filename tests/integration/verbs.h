/* Running the CLI in a suite that has a `cluster` in scope, and reading its JSON. */
#pragma once

#include <stdlib.h>

#include "tests/integration/harness/harness.h"

/* Each fails the test unless the exit status is that one. */
#define CLI(status, ...) run_expect(RUN(cluster, "lootworks", __VA_ARGS__), status)
#define CLI_JSON(status, ...) cluster_json(cluster, CLI(status, __VA_ARGS__, "--json"))
#define CLI_ERROR(...) text_at(CLI_JSON(1, __VA_ARGS__), "error")

/* By a path of keys and indexes: "parts.0.changes". */
static inline json_t *json_at(json_t *json, const char *path)
{
    for (const char *at = path; json != NULL && *at != '\0'; at += *at == '.') {
        size_t length = strcspn(at, ".");
        json = json_is_array(json) ? json_array_get(json, strtoul(at, NULL, 10))
                                   : json_object_getn(json, at, length);
        at += length;
    }
    if (json == NULL)
        harness_fail("the JSON has no %s", path);
    return json;
}

static inline const char *text_at(json_t *json, const char *path)
{
    const char *text = json_string_value(json_at(json, path));
    require(text != NULL);
    return text;
}

static inline int64_t number_at(json_t *json, const char *path)
{
    require(json_is_integer(json_at(json, path)));
    return json_integer_value(json_at(json, path));
}

static inline const char *path_in(struct cluster *cluster, const char *name)
{
    return lw_text_format(&cluster->arena, "%s/%s", cluster->folder, name);
}

static inline const char *file_with(struct cluster *cluster, const char *name, const char *text)
{
    const char *path = path_in(cluster, name);
    FILE *file = fopen(path, "w");
    require(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
    return path;
}
