/* Escapes by Unicode's categories. */
#include "base/visible.h"

#include <stdlib.h>
#include <utf8proc.h>

static bool is_hidden(int32_t character)
{
    utf8proc_category_t category = utf8proc_category(character);
    return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

static void write_escape(FILE *out, int32_t character)
{
    unsigned code = (unsigned)character;
    if (character == '\n' || character == '\t')
        (void)fputs(character == '\n' ? "\\n" : "\\t", out);
    else if (code <= 0xFFFF)
        (void)fprintf(out, "\\u%04x", code);
    else
        (void)fprintf(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
}

void lw_visible_write(FILE *out, struct lw_bytes text)
{
    size_t written = 0;
    for (size_t at = 0; at < text.size;) {
        if (text.data[at] >= ' ' && text.data[at] <= '~') {
            at++;
            continue;
        }
        int32_t character;
        utf8proc_ssize_t size =
            utf8proc_iterate(text.data + at, (utf8proc_ssize_t)(text.size - at), &character);
        if (size > 0 && !is_hidden(character)) {
            at += (size_t)size;
            continue;
        }
        (void)fwrite(text.data + written, 1, at - written, out);
        if (size > 0)
            write_escape(out, character);
        else
            (void)fprintf(out, "\\x%02x", text.data[at]);
        written = at += size > 0 ? (size_t)size : 1;
    }
    (void)fwrite(text.data + written, 1, text.size - written, out);
}

const char *lw_visible(struct lw_arena *arena, const char *text)
{
    char *shown = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&shown, &size);
    LW_ASSERT(out != NULL);
    lw_visible_write(out, lw_text_bytes(text));
    LW_ASSERT(fclose(out) == 0);
    const char *copy = lw_arena_copy(arena, shown, size);
    free(shown);
    return copy;
}
