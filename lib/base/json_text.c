/* JSON values as text. jansson's own writer would print 0.1 as 0.10000000000000001. */
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "base/visible.h"

json_t *lw_json_string(const char *text)
{
    json_t *string = json_string(text);
    if (string != NULL)
        return string;
    size_t size = strlen(text);
    char *clean = lw_calloc(size + 1, 3);
    char *out = clean;
    for (size_t at = 0; at < size;) {
        const uint8_t *start = (const uint8_t *)text + at;
        size_t width = 1U + (*start >= 0xC0) + (*start >= 0xE0) + (*start >= 0xF0);
        bool valid = width <= size - at && lw_text_is_utf8((struct lw_bytes){start, width});
        out = valid ? mempcpy(out, start, width) : stpcpy(out, "\uFFFD");
        at += valid ? width : 1;
    }
    string = json_string(clean);
    free(clean);
    LW_ASSERT(string != NULL);
    return string;
}

const char *lw_json_real(char buffer[LW_JSON_REAL_MAX_BYTES], double value)
{
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(buffer, LW_JSON_REAL_MAX_BYTES, "%.*g", digits, value);
        if (strtod(buffer, NULL) == value)
            break;
    }
    return buffer;
}

static void put_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (size_t plain; *text != '\0'; text += plain) {
        plain = strcspn(text, "\"\\");
        lw_visible_write(out, (struct lw_bytes){(const uint8_t *)text, plain});
        if (text[plain] != '\0')
            fprintf(out, "\\%c", text[plain++]);
    }
    fputc('"', out);
}

void lw_json_write_string(FILE *out, const char *text)
{
    json_t *mended = lw_text_is_utf8(lw_text_bytes(text)) ? NULL : lw_json_string(text);
    put_string(out, mended != NULL ? json_string_value(mended) : text);
    json_decref(mended);
}

static void put_value(FILE *out, json_t *json)
{
    char digits[LW_JSON_REAL_MAX_BYTES];
    const char *key;
    json_t *member;
    size_t count = 0;
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        fputc('{', out);
        json_object_foreach (json, key, member) {
            fputs(count++ > 0 ? "," : "", out);
            put_string(out, key);
            fputc(':', out);
            put_value(out, member);
        }
        fputc('}', out);
        break;
    case JSON_ARRAY:
        fputc('[', out);
        json_array_foreach (json, count, member) {
            fputs(count > 0 ? "," : "", out);
            put_value(out, member);
        }
        fputc(']', out);
        break;
    case JSON_STRING:
        put_string(out, json_string_value(json));
        break;
    case JSON_REAL:
        fputs(lw_json_real(digits, json_real_value(json)), out);
        break;
    default:
        json_dumpf(json, out, JSON_ENCODE_ANY);
    }
}

char *lw_json_dump(struct lw_arena *arena, const json_t *json)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    LW_ASSERT(out != NULL);
    put_value(out, (json_t *)json);
    LW_ASSERT(fclose(out) == 0);
    char *copy = lw_arena_copy(arena, text, size);
    free(text);
    return copy;
}

char *lw_json_dump_and_free(struct lw_arena *arena, json_t *json)
{
    char *text = lw_json_dump(arena, json);
    json_decref(json);
    return text;
}
