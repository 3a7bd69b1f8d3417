/* Parses SNBT, and flattens the game's text components. */
#include "workers/crates/import/snbt.h"

enum {
    DEPTH_MAX = 64,
    CHAT_MAX_BYTES = 2000,
};

struct parser {
    struct lw_arena *arena;
    const char *at;
};

static void skip_spaces(struct parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take(struct parser *parser, char expected)
{
    skip_spaces(parser);
    bool found = *parser->at == expected;
    parser->at += found;
    return found;
}

/* Escapes other than those of a quote and a backslash stay as they are written. */
static const char *read_quoted(struct parser *parser)
{
    char quote = *parser->at++;
    const char *end = parser->at;
    while (*end != quote && *end != '\0')
        end += *end == '\\' && end[1] != '\0' ? 2 : 1;
    if (*end == '\0')
        return NULL;
    char *text = lw_arena_alloc(parser->arena, (size_t)(end - parser->at) + 1, 1);
    for (char *out = text; parser->at < end; parser->at++) {
        if (*parser->at == '\\' && strchr("\\\"'", parser->at[1]) != NULL)
            parser->at++;
        *out++ = *parser->at;
    }
    parser->at = end + 1;
    return text;
}

static const char *read_text(struct parser *parser)
{
    skip_spaces(parser);
    if (*parser->at == '"' || *parser->at == '\'')
        return read_quoted(parser);
    size_t size = strcspn(parser->at, ",:;{}[]\"' \t\r\n");
    parser->at += size;
    return size > 0 ? lw_arena_copy(parser->arena, parser->at - size, size) : NULL;
}

static struct snbt *read_value(struct parser *parser, bool keyed, int depth);

static bool read_items(struct parser *parser, struct snbt *node, char close, int depth)
{
    /* An array names its type first: [I;1,2]. */
    if (close == ']' && parser->at[0] != '\0' && strchr("BIL", parser->at[0]) != NULL &&
        parser->at[1] == ';')
        parser->at += 2;
    while (!take(parser, close)) {
        const struct snbt *item = read_value(parser, close == '}', depth + 1);
        if (item == NULL)
            return false;
        LW_APPEND(parser->arena, node->items, node->count, item);
        if (!take(parser, ','))
            return take(parser, close);
    }
    return true;
}

static struct snbt *read_value(struct parser *parser, bool keyed, int depth)
{
    skip_spaces(parser);
    const char *start = parser->at;
    struct snbt *node = LW_ALLOC(parser->arena, struct snbt, 1);
    node->key = keyed ? read_text(parser) : "";
    node->text = "";
    if (depth > DEPTH_MAX || node->key == NULL || (keyed && !take(parser, ':')))
        return NULL;

    bool read;
    if (take(parser, '{')) {
        node->kind = SNBT_COMPOUND;
        read = read_items(parser, node, '}', depth);
    } else if (take(parser, '[')) {
        node->kind = SNBT_LIST;
        read = read_items(parser, node, ']', depth);
    } else {
        node->kind = *parser->at == '"' || *parser->at == '\'' ? SNBT_STRING : SNBT_WORD;
        node->text = read_text(parser);
        read = node->text != NULL;
    }
    node->source = (struct lw_bytes){(const uint8_t *)start, (size_t)(parser->at - start)};
    return read ? node : NULL;
}

const struct snbt *snbt_parse(struct lw_arena *arena, const char *text)
{
    struct parser parser = {arena, text};
    const struct snbt *root = read_value(&parser, false, 0);
    skip_spaces(&parser);
    return *parser.at == '\0' ? root : NULL;
}

const struct snbt *snbt_get(const struct snbt *compound, const char *key)
{
    for (size_t i = 0; compound != NULL && i < compound->count; i++)
        if (lw_text_equal(compound->items[i]->key, key))
            return compound->items[i];
    return NULL;
}

struct style {
    const char *colour; /* Its code, or "". */
    bool bold;
};

struct line {
    struct lw_arena *arena;
    char *text;
    struct style style; /* At the end of the text. */
};

static const char *colour_code(struct lw_arena *arena, const char *colour)
{
    static const char *const names[] = {"black",     "dark_blue",    "dark_green", "dark_aqua",
                                        "dark_red",  "dark_purple",  "gold",       "gray",
                                        "dark_gray", "blue",         "green",      "aqua",
                                        "red",       "light_purple", "yellow",     "white"};
    for (size_t i = 0; i < LW_COUNT(names); i++)
        if (lw_text_equal(colour, names[i]))
            return lw_text_format(arena, "&%zx", i);
    return colour[0] == '#' && strlen(colour) == strlen("#rrggbb")
               ? lw_text_format(arena, "&%s", colour)
               : "";
}

static void append(struct line *line, const char *text, struct style style)
{
    if (text[0] == '\0' || strlen(line->text) >= CHAT_MAX_BYTES)
        return;
    const char *codes = "";
    if (!lw_text_equal(style.colour, line->style.colour) || style.bold != line->style.bold)
        codes = lw_text_format(line->arena, "%s%s", style.colour[0] != '\0' ? style.colour : "&r",
                               style.bold ? "&l" : "");
    line->text = lw_text_format(line->arena, "%s%s%s", line->text, codes, text);
    line->style = style;
}

static void flatten(struct line *line, const struct snbt *node, struct style style)
{
    if (node == NULL)
        return;
    if (node->kind != SNBT_COMPOUND) {
        append(line, node->text, style);
        for (size_t i = 0; i < node->count; i++)
            flatten(line, node->items[i], style);
        return;
    }
    const struct snbt *colour = snbt_get(node, "color");
    const struct snbt *bold = snbt_get(node, "bold");
    if (colour != NULL)
        style.colour = colour_code(line->arena, colour->text);
    if (bold != NULL)
        style.bold = bold->text[0] == '1' || bold->text[0] == 't';
    /* In a list of mixed kinds, the game wraps a bare string under the empty key. */
    const char *const parts[] = {"", "text", "extra"};
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        flatten(line, snbt_get(node, parts[i]), style);
}

char *snbt_chat_text(struct lw_arena *arena, const struct snbt *component)
{
    /* Before 1.21.5 a component is JSON inside a string. */
    if (component != NULL && component->kind == SNBT_STRING && component->text[0] != '\0' &&
        strchr("{\"", component->text[0]) != NULL) {
        const struct snbt *json = snbt_parse(arena, component->text);
        component = json != NULL ? json : component;
    }
    struct line line = {arena, LW_BORROW(""), {"", false}};
    flatten(&line, component, line.style);
    return lw_text_clip(arena, line.text, CHAT_MAX_BYTES);
}
