/* Block-style YAML. Text is always quoted, so that no value is read back as another type. */
#include "files/writer.h"

#include <inttypes.h>

#include "base/json.h"
#include "base/letters.h"
#include "base/text.h"
#include "files/yaml.h"

/* The size of the character at the text's start if YAML needs it escaped, else 0. */
static size_t needs_escape(const char *text, unsigned *character)
{
    const char *next = text;
    int32_t c = lw_letters_next(&next);
    *character = (unsigned)c;
    bool escaped = c < 0x20 || (c >= 0x7F && c < 0xA0) || c == 0x2028 || c == 0x2029 ||
                   c == 0xFFFE || c == 0xFFFF;
    return escaped ? (size_t)(next - text) : 0;
}

static void put_quoted(FILE *out, const char *text)
{
    fputc('"', out);
    while (*text != '\0') {
        unsigned character;
        size_t size = needs_escape(text, &character);
        if (size != 0) {
            fprintf(out, "\\u%04X", character);
            text += size;
            continue;
        }
        if (*text == '"' || *text == '\\')
            fputc('\\', out);
        fputc(*text++, out);
    }
    fputc('"', out);
}

static bool is_plain_key(const char *key)
{
    static const char *const typed[] = {"true", "false", "yes", "no", "on", "off", "null"};
    for (size_t i = 0; i < LW_COUNT(typed); i++) {
        if (lw_text_equal_any_case(key, typed[i]))
            return false;
    }
    const char *plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return *key >= 'A' && key[strspn(key, plain)] == '\0';
}

/* The first entry of a list's item shares the line with its dash. */
static void start_line(struct lw_yaml_writer *writer)
{
    if (writer->after_dash)
        fputc(' ', writer->out);
    else
        fprintf(writer->out, "%s%*s", writer->if_empty != NULL ? "\n" : "", 2 * writer->depth, "");
    writer->if_empty = NULL;
    writer->after_dash = false;
}

static void start_entry(struct lw_yaml_writer *writer, const char *key)
{
    start_line(writer);
    if (key != NULL && is_plain_key(key))
        fputs(key, writer->out);
    else if (key != NULL)
        put_quoted(writer->out, key);
    fputc(key != NULL ? ':' : '-', writer->out);
}

static void open_section(struct lw_yaml_writer *writer, const char *key, const char *if_empty)
{
    start_entry(writer, key);
    writer->depth++;
    writer->if_empty = if_empty;
    writer->after_dash = key == NULL;
}

void lw_write_map(struct lw_yaml_writer *writer, const char *key)
{
    open_section(writer, key, "{}");
}

void lw_write_list(struct lw_yaml_writer *writer, const char *key)
{
    open_section(writer, key, "[]");
}

void lw_write_end(struct lw_yaml_writer *writer)
{
    LW_ASSERT(writer->depth > 0);
    if (writer->if_empty != NULL)
        fprintf(writer->out, " %s\n", writer->if_empty);
    writer->depth--;
    writer->if_empty = NULL;
    writer->after_dash = false;
}

void lw_write_text(struct lw_yaml_writer *writer, const char *key, const char *text)
{
    start_entry(writer, key);
    fputc(' ', writer->out);
    put_quoted(writer->out, text);
    fputc('\n', writer->out);
}

void lw_write_int(struct lw_yaml_writer *writer, const char *key, int64_t value)
{
    start_entry(writer, key);
    fprintf(writer->out, " %" PRId64 "\n", value);
}

void lw_write_number(struct lw_yaml_writer *writer, const char *key, double value)
{
    char digits[LW_JSON_REAL_MAX_BYTES];
    start_entry(writer, key);
    fprintf(writer->out, " %s\n", lw_json_real(digits, value));
}

void lw_write_bool(struct lw_yaml_writer *writer, const char *key, bool value)
{
    start_entry(writer, key);
    fputs(value ? " true\n" : " false\n", writer->out);
}

/* Quotes would change what a number such as 010 means. */
static bool is_plain_number(const struct lw_yaml *node)
{
    return !node->quoted && lw_text_is_made_of(node->text, "0123456789abcdefABCDEFx_.+-:") &&
           !lw_text_ends_with(node->text, "-") && !lw_text_ends_with(node->text, ":");
}

void lw_write_node(struct lw_yaml_writer *writer, const char *key, const struct lw_yaml *node)
{
    if (node->kind == LW_YAML_MAP || node->kind == LW_YAML_LIST) {
        bool is_map = node->kind == LW_YAML_MAP;
        open_section(writer, key, is_map ? "{}" : "[]");
        LW_YAML_EACH (item, node)
            lw_write_node(writer, is_map ? item->key : NULL, item);
        lw_write_end(writer);
    } else if (node->kind == LW_YAML_NULL || is_plain_number(node)) {
        start_entry(writer, key);
        fprintf(writer->out, " %s\n", node->kind == LW_YAML_NULL ? "null" : node->text);
    } else {
        lw_write_text(writer, key, node->text);
    }
}

void lw_write_comment(struct lw_yaml_writer *writer, const char *text)
{
    start_line(writer);
    fputs("# ", writer->out);
    while (*text != '\0') {
        unsigned character;
        size_t size = needs_escape(text, &character);
        fputc(size != 0 ? ' ' : *text, writer->out);
        text += size != 0 ? size : 1;
    }
    fputc('\n', writer->out);
}
