/* It knows as much of JSON Schema as the file uses for answers. */
#include "tests/integration/desk/openapi.h"

#include <yaml.h>

#include "base/json.h"
#include "tests/integration/harness/child.h"

static json_t *json_of(yaml_document_t *document, int index)
{
    const yaml_node_t *node = yaml_document_get_node(document, index);
    if (node->type == YAML_SCALAR_NODE)
        return json_string((const char *)node->data.scalar.value);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *list = json_array();
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            json_array_append_new(list, json_of(document, *item));
        return list;
    }
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++)
        json_object_set_new(
            object, (const char *)yaml_document_get_node(document, pair->key)->data.scalar.value,
            json_of(document, pair->value));
    return object;
}

const json_t *openapi_document(void)
{
    static json_t *root;
    if (root != NULL)
        return root;
    FILE *file = fopen("tools/desk/openapi.yaml", "rbe");
    yaml_parser_t parser;
    yaml_document_t document;
    require(file != NULL && yaml_parser_initialize(&parser));
    yaml_parser_set_input_file(&parser, file);
    require(yaml_parser_load(&parser, &document));
    root = json_of(&document, 1);
    yaml_document_delete(&document);
    yaml_parser_delete(&parser);
    require(fclose(file) == 0);
    return root;
}

const json_t *openapi_resolve(const json_t *node)
{
    const char *reference = json_string_value(json_object_get(node, "$ref"));
    if (reference == NULL)
        return node;
    node = openapi_document();
    for (const char *at = strchr(reference, '/'); at != NULL; at = strchr(at + 1, '/'))
        node = json_object_getn(node, at + 1, strcspn(at + 1, "/"));
    if (node == NULL)
        harness_fail("The OpenAPI file has no %s", reference);
    return node;
}

/* `choices` is one text, or a list of them. */
static bool offers(const json_t *choices, const char *text)
{
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (offers(json_array_get(choices, i), text))
            return true;
    return json_is_string(choices) && lw_text_equal(json_string_value(choices), text);
}

static bool has_type(const json_t *types, const json_t *value)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    return offers(types, names[json_typeof(value)]) ||
           (json_is_integer(value) && offers(types, "number"));
}

/* Returns NULL, or what is wrong. */
static const char *mismatch(struct lw_arena *arena, const json_t *schema, const json_t *value,
                            const char *where)
{
    schema = openapi_resolve(schema);
    const json_t *choices = json_object_get(schema, "enum");
    if (choices != NULL
            ? !offers(choices, json_is_string(value) ? json_string_value(value) : "null")
            : !has_type(json_object_get(schema, "type"), value))
        return lw_text_format(arena, "%s may not be %s", where, lw_json_dump(arena, value));
    const char *fault = NULL, *key;
    size_t i;
    json_t *each;
    json_array_foreach (value, i, each)
        if (fault == NULL)
            fault = mismatch(arena, json_object_get(schema, "items"), each, where);
    json_array_foreach (json_object_get(schema, "required"), i, each)
        if (json_is_object(value) && json_object_get(value, json_string_value(each)) == NULL)
            fault = lw_text_format(arena, "%s lacks %s", where, json_string_value(each));
    json_object_foreach ((json_t *)value, key, each) {
        const json_t *field = json_object_get(json_object_get(schema, "properties"), key);
        if (field == NULL)
            field = json_object_get(schema, "additionalProperties");
        const char *inner = lw_text_format(arena, "%s.%s", where, key);
        if (fault == NULL)
            fault = field != NULL ? mismatch(arena, field, each, inner)
                                  : lw_text_format(arena, "%s is not described", inner);
    }
    return fault;
}

void openapi_check(const char *method, const char *path, long status, const char *type,
                   const json_t *body)
{
    struct lw_arena arena = {0};
    const json_t *item = json_object_get(json_object_get(openapi_document(), "paths"), path);
    const json_t *responses =
        json_object_get(json_object_get(item, lw_text_lower(&arena, method)), "responses");
    const json_t *response = openapi_resolve(json_object_get(
        responses, status >= 400 ? "default" : lw_text_format(&arena, "%ld", status)));
    const json_t *content = json_object_get(response, "content");
    const json_t *media = json_object_getn(content, type, strcspn(type, ";"));
    if (media == NULL && json_object_get(content, "*/*") == NULL)
        harness_fail("The OpenAPI file has no %ld of %s for %s %s", status, type, method, path);
    const char *fault =
        body != NULL ? mismatch(&arena, json_object_get(media, "schema"), body, "answer") : NULL;
    if (fault != NULL)
        harness_fail("%s %s differs from the OpenAPI file: %s", method, path, fault);
    lw_arena_deinit(&arena);
}
