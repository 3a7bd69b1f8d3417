/* Strings in an arena, and checks on text from outside. */
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>

#include <utf8proc.h>

#include <sodium.h>

bool lw_text_ends_with(const char *text, const char *suffix)
{
    size_t size = strlen(text);
    size_t suffix_size = strlen(suffix);
    return size >= suffix_size && lw_text_equal(text + size - suffix_size, suffix);
}

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The length of the multi-byte character at the start, or 0 if it is ill-formed. */
static size_t character_size(const uint8_t *at, size_t left)
{
    utf8proc_int32_t character;
    utf8proc_ssize_t size = utf8proc_iterate(at, (utf8proc_ssize_t)left, &character);
    return size > 0 ? (size_t)size : 0;
}

bool lw_text_is_utf8(struct lw_bytes bytes)
{
    size_t at = 0;
    /* Eight at a time while they are ASCII. Taking 1 from a NUL sets its top bit too. */
    for (uint64_t word; bytes.size - at >= sizeof word; at += sizeof word) {
        memcpy(&word, bytes.data + at, sizeof word);
        if (((word | (word - UINT64_C(0x0101010101010101))) & UINT64_C(0x8080808080808080)) != 0)
            break;
    }
    while (at < bytes.size) {
        uint8_t byte = bytes.data[at];
        size_t size = byte < 0x80 ? byte != 0 : character_size(bytes.data + at, bytes.size - at);
        if (size == 0)
            return false;
        at += size;
    }
    return true;
}

bool lw_text_has_control(const char *text)
{
    for (; *text != '\0'; text++)
        if ((uint8_t)*text < 0x20 || *text == 0x7F)
            return true;
    return false;
}

bool lw_text_is_label(const char *text, size_t max_bytes)
{
    return strlen(text) <= max_bytes && !lw_text_has_control(text);
}

bool lw_text_is_made_of(const char *text, const char *characters)
{
    return text[0] != '\0' && text[strspn(text, characters)] == '\0';
}

int lw_text_fold(char c)
{
    if (c == '-' || c == ' ')
        return '_';
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

char *lw_text_copy(struct lw_arena *arena, const char *text)
{
    return lw_arena_copy(arena, text, strlen(text));
}

char *lw_text_format(struct lw_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = lw_text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *lw_text_vformat(struct lw_arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(small, sizeof small, format, arguments);
    LW_ASSERT(size >= 0);
    char *text = LW_ALLOC(arena, char, (size_t)size + 1);
    if ((size_t)size < sizeof small)
        memcpy(text, small, (size_t)size);
    else
        vsnprintf(text, (size_t)size + 1, format, again);
    va_end(again);
    return text;
}

static char *map_characters(struct lw_arena *arena, const char *text, int (*map)(int))
{
    char *copy = lw_text_copy(arena, text);
    for (char *at = copy; *at != '\0'; at++)
        *at = (char)map((unsigned char)*at);
    return copy;
}

char *lw_text_lower(struct lw_arena *arena, const char *text)
{
    return map_characters(arena, text, tolower);
}

char *lw_text_upper(struct lw_arena *arena, const char *text)
{
    return map_characters(arena, text, toupper);
}

char *lw_text_trim(struct lw_arena *arena, const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t size = strlen(text);
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    return lw_arena_copy(arena, text, size);
}

char *lw_text_hex(struct lw_arena *arena, struct lw_bytes bytes)
{
    size_t size = bytes.size * 2 + 1;
    return sodium_bin2hex(LW_ALLOC(arena, char, size), size, bytes.data, bytes.size);
}

char *lw_text_clip(struct lw_arena *arena, const char *text, size_t max_bytes)
{
    size_t size = strnlen(text, max_bytes);
    while (size > 0 && is_continuation((uint8_t)text[size]))
        size--;
    return lw_arena_copy(arena, text, size);
}

char **lw_text_split(struct lw_arena *arena, const char *text, char separator, size_t *count)
{
    char **parts = NULL;
    *count = 0;
    for (;;) {
        const char *end = strchrnul(text, separator);
        LW_APPEND(arena, parts, *count, lw_arena_copy(arena, text, (size_t)(end - text)));
        if (*end == '\0')
            return parts;
        text = end + 1;
    }
}

char *lw_text_join(struct lw_arena *arena, const char *const *parts, size_t count,
                   const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += strlen(separator) + strlen(parts[i]);
    char *joined = LW_ALLOC(arena, char, size);
    char *end = joined;
    for (size_t i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? separator : ""), parts[i]);
    return joined;
}

static const struct lw_token *longest_token(const char *at, const struct lw_token *tokens,
                                            size_t token_count)
{
    const struct lw_token *best = NULL;
    for (const struct lw_token *token = tokens; token < tokens + token_count; token++)
        if (*at == token->name[0] && lw_text_starts_with(at, token->name) &&
            (best == NULL || strlen(token->name) > strlen(best->name)))
            best = token;
    return best;
}

/* Returns the filled size, and writes the text too if there is somewhere to. */
static size_t fill(char *filled, const char *at, const struct lw_token *tokens, size_t token_count)
{
    size_t size = 0;
    while (*at != '\0') {
        const struct lw_token *token = longest_token(at, tokens, token_count);
        size_t part_size = token != NULL ? strlen(token->value) : 1;
        if (filled != NULL)
            memcpy(filled + size, token != NULL ? token->value : at, part_size);
        size += part_size;
        at += token != NULL ? strlen(token->name) : 1;
    }
    return size;
}

char *lw_text_fill(struct lw_arena *arena, const char *template, const struct lw_token *tokens,
                   size_t token_count)
{
    char *filled = LW_ALLOC(arena, char, fill(NULL, template, tokens, token_count) + 1);
    fill(filled, template, tokens, token_count);
    return filled;
}

bool lw_names_have(struct lw_names names, const char *name)
{
    for (size_t i = 0; i < names.count; i++)
        if (lw_text_equal(names.items[i], name))
            return true;
    return false;
}
