/* From libyaml's events to a draft, within the limits that libyaml itself does not have. */
#include <sys/resource.h>

#include <sodium.h>
#include <yaml.h>

#include "base/checked.h"
#include "files/yaml_internal.h"

struct anchor {
    const char *name;
    struct lw_yaml_draft *node;
};

struct parser {
    struct lw_arena *scratch;
    struct lw_report *report;
    struct lw_place place;
    struct lw_map anchors;
    struct anchor *scalar_anchors;
    size_t scalar_anchor_count;
    struct anchor open[LW_YAML_DEPTH_MAX];
    int depth;
    struct lw_spent others; /* By the other files. */
    size_t folder_max_bytes;
    size_t written_bytes;
    size_t expanded_bytes;
    const struct lw_yaml_draft *root;
};

static bool refuse(struct parser *parser, const char *message)
{
    lw_report_error(parser->report, parser->place, "%s", message);
    return false;
}

static bool refuse_depth(struct parser *parser)
{
    return refuse(parser, lw_text_format(parser->scratch,
                                         "This file is nested deeper than the limit of %d levels.",
                                         LW_YAML_DEPTH_MAX));
}

static size_t growth_bytes(const struct parser *parser)
{
    size_t free_bytes = LW_YAML_ALIAS_FACTOR * parser->written_bytes;
    return parser->expanded_bytes - LW_MIN(parser->expanded_bytes, free_bytes);
}

static bool refuse_size(struct parser *parser, const char *what, size_t max_bytes)
{
    return refuse(parser, lw_text_format(parser->scratch,
                                         "%s past the limit of %zu MiB, where each key and value "
                                         "counts for %d bytes and its text.",
                                         what, max_bytes >> 20, LW_YAML_NODE_BYTES));
}

static bool charge(struct parser *parser, const struct lw_yaml_draft *node, size_t written_bytes)
{
    parser->written_bytes += written_bytes;
    parser->expanded_bytes += node->expanded_bytes;
    if (parser->depth + node->height > LW_YAML_DEPTH_MAX)
        return refuse_depth(parser);
    if (parser->others.alias_bytes + growth_bytes(parser) > LW_YAML_ALIAS_MAX_BYTES)
        return refuse_size(parser, "With this file, what the folder's aliases expand to is",
                           LW_YAML_ALIAS_MAX_BYTES);
    if (parser->expanded_bytes > LW_YAML_FILE_MAX_BYTES)
        return refuse_size(parser, "With its aliases expanded, this file is",
                           LW_YAML_FILE_MAX_BYTES);
    if (parser->others.tree_bytes + parser->expanded_bytes > parser->folder_max_bytes)
        return refuse_size(parser, "With this file, the folder is", parser->folder_max_bytes);
    return true;
}

/* Hands a finished node to its parent. */
static bool attach(struct parser *parser, const char *anchor, struct lw_yaml_draft *node)
{
    if (anchor != NULL)
        lw_map_put(parser->scratch, &parser->anchors, anchor, node);
    if (parser->depth > 0) {
        struct lw_yaml_draft *parent = parser->open[parser->depth - 1].node;
        LW_APPEND(parser->scratch, parent->items, parent->count, node);
        parent->expanded_bytes += node->expanded_bytes;
        parent->height = LW_MAX(parent->height, node->height + 1);
    } else if (parser->root == NULL || parser->root->kind == LW_YAML_NULL) {
        parser->root = node;
    } else if (node->kind != LW_YAML_NULL) {
        parser->place.line = node->line;
        return refuse(parser, "A second YAML document starts here. Remove the '---' above, or "
                              "move the rest to a file of its own.");
    }
    return true;
}

static struct lw_yaml_draft *new_node(struct parser *parser, enum lw_yaml_kind kind)
{
    struct lw_yaml_draft *node = LW_ALLOC(parser->scratch, struct lw_yaml_draft, 1);
    *node = (struct lw_yaml_draft){
        .kind = kind, .line = parser->place.line, .text = "", .expanded_bytes = LW_YAML_NODE_BYTES};
    return node;
}

static const char *keep(struct parser *parser, const yaml_char_t *text)
{
    return text != NULL ? lw_text_copy(parser->scratch, (const char *)text) : NULL;
}

static bool is_null(const char *text)
{
    return *text == '\0' || lw_text_equal(text, "~") || lw_text_equal(text, "null") ||
           lw_text_equal(text, "Null") || lw_text_equal(text, "NULL");
}

/* Bukkit saves a string that has an unprintable character as !!binary. */
static bool decode_binary(struct parser *parser, struct lw_bytes *value)
{
    uint8_t *data = lw_arena_alloc(parser->scratch, value->size + 1, 1);
    size_t size = 0;
    if (sodium_base642bin(data, value->size, (const char *)value->data, value->size, " \n", &size,
                          NULL, sodium_base64_VARIANT_ORIGINAL) != 0)
        return refuse(parser, "This !!binary value is not base64.");
    *value = (struct lw_bytes){data, size};
    return true;
}

static bool on_scalar(struct parser *parser, const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    struct lw_bytes value = {event->data.scalar.value, event->data.scalar.length};
    if (tag != NULL && tag[0] == '!')
        return refuse(parser,
                      "YAML reads a value that starts with '!' as a tag. Put it in quotes.");
    bool binary = tag != NULL && lw_text_ends_with(tag, ":binary");
    if (binary && !decode_binary(parser, &value))
        return false;
    if (!lw_text_is_utf8(value))
        return refuse(parser, "This value holds a zero byte or something else that is not text.");

    struct lw_yaml_draft *node = new_node(parser, LW_YAML_SCALAR);
    node->text = lw_arena_copy(parser->scratch, value.data, value.size);
    node->expanded_bytes += value.size;
    node->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE || binary ||
                   (tag != NULL && lw_text_equal(tag, YAML_STR_TAG));
    if (!node->quoted && is_null(node->text))
        node->kind = LW_YAML_NULL;
    struct anchor anchor = {keep(parser, event->data.scalar.anchor), node};
    if (anchor.name != NULL)
        LW_APPEND(parser->scratch, parser->scalar_anchors, parser->scalar_anchor_count, anchor);
    return charge(parser, node, node->expanded_bytes) && attach(parser, anchor.name, node);
}

static bool on_alias(struct parser *parser, const char *name)
{
    struct lw_yaml_draft *node = lw_map_get(&parser->anchors, name);
    if (node == NULL)
        return refuse(
            parser, lw_text_format(parser->scratch,
                                   "Text that starts with '*' needs quotes, and no anchor that "
                                   "ends above this line is called '%s'%s",
                                   name, lw_suggest_key(parser->scratch, name, &parser->anchors)));
    node->aliased = true;
    return charge(parser, node, LW_YAML_NODE_BYTES) && attach(parser, NULL, node);
}

static bool on_start(struct parser *parser, enum lw_yaml_kind kind, const yaml_char_t *anchor)
{
    struct lw_yaml_draft *node = new_node(parser, kind);
    node->height = 1;
    if (!charge(parser, node, LW_YAML_NODE_BYTES))
        return false;
    parser->open[parser->depth++] = (struct anchor){keep(parser, anchor), node};
    return true;
}

static bool on_event(struct parser *parser, const yaml_event_t *event)
{
    parser->place.line = (int)event->start_mark.line + 1;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return on_scalar(parser, event);
    case YAML_ALIAS_EVENT:
        return on_alias(parser, (const char *)event->data.alias.anchor);
    case YAML_SEQUENCE_START_EVENT:
        return on_start(parser, LW_YAML_LIST, event->data.sequence_start.anchor);
    case YAML_MAPPING_START_EVENT:
        return on_start(parser, LW_YAML_MAP, event->data.mapping_start.anchor);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        parser->depth--;
        return attach(parser, parser->open[parser->depth].name, parser->open[parser->depth].node);
    default:
        return true;
    }
}

static int error_line(const yaml_parser_t *yaml, const char *text)
{
    if (yaml->error == YAML_READER_ERROR) {
        int line = 1;
        for (size_t i = 0; i < yaml->problem_offset && text[i] != '\0'; i++)
            line += text[i] == '\n';
        return line;
    }
    /* These are noticed some lines after the mistake. */
    bool late =
        yaml->context != NULL && (strstr(yaml->context, "simple key") != NULL ||
                                  strstr(yaml->context, "scanning a quoted scalar") != NULL);
    return (int)(late ? yaml->context_mark.line : yaml->problem_mark.line) + 1;
}

static bool refuse_syntax(struct parser *parser, const yaml_parser_t *yaml, const char *text)
{
    const char *seen = lw_text_format(
        parser->scratch, "%s%s%s", yaml->problem != NULL ? yaml->problem : "out of memory",
        yaml->context != NULL ? " " : "", yaml->context != NULL ? yaml->context : "");
    parser->place.line = error_line(yaml, text);
    const char *advice = lw_yaml_advice(seen, text, &parser->place.line);
    return refuse(parser,
                  lw_text_format(parser->scratch, "This is not valid YAML. %s (The parser: %s.)",
                                 advice, seen));
}

/* "name: &6Ember King" is valid YAML, and means "King". */
static void warn_of_colour_codes(const struct parser *parser)
{
    for (size_t i = 0; i < parser->scalar_anchor_count; i++) {
        struct anchor anchor = parser->scalar_anchors[i];
        if (!anchor.node->aliased && strchr("0123456789abcdefklmnorABCDEFKLMNOR", anchor.name[0]))
            lw_report_warn(parser->report, (struct lw_place){parser->place.file, anchor.node->line},
                           "YAML reads '&%s' as an anchor and drops it. If it is coloured text, "
                           "put the value in quotes.",
                           anchor.name);
    }
}

/* Under a limit on memory, a folder must leave room for what the loaders make of it. */
static size_t folder_max_bytes(void)
{
    enum {
        SHARE = 6
    };
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0)
        return LW_YAML_FOLDER_MAX_BYTES;
    return (size_t)LW_MIN(limit.rlim_cur / SHARE, (rlim_t)LW_YAML_FOLDER_MAX_BYTES);
}

const struct lw_yaml_draft *lw_yaml_draft(struct lw_arena *scratch, struct lw_report *report,
                                          const char *file, const char *text)
{
    struct parser parser = {.scratch = scratch, .report = report, .place = {file, 1}};
    parser.folder_max_bytes = folder_max_bytes();
    bool is_counted = lw_map_get(&report->spent.files, file) != NULL;
    if (!is_counted)
        parser.others = report->spent;
    yaml_parser_t yaml;
    LW_ASSERT(yaml_parser_initialize(&yaml));
    yaml_parser_set_input_string(&yaml, (const unsigned char *)text, strlen(text));

    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&yaml, &event)) {
            ok = refuse_syntax(&parser, &yaml, text);
            break;
        }
        ok = on_event(&parser, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&yaml);
    if (!ok)
        return NULL;
    if (!is_counted) {
        lw_map_put(report->arena, &report->spent.files, file, report);
        report->spent.tree_bytes += LW_YAML_FILE_BYTES + parser.expanded_bytes;
        report->spent.alias_bytes += growth_bytes(&parser);
    }
    warn_of_colour_codes(&parser);
    return parser.root != NULL ? parser.root : new_node(&parser, LW_YAML_NULL);
}
