/* Letters and their case in every script, on libutf8proc. */
#include "base/letters.h"

#include <stdlib.h>

#include <utf8proc.h>

enum {
    NOT_A_CHARACTER = 0xFFFD
};

int32_t lw_letters_next(const char **text)
{
    utf8proc_int32_t character = (uint8_t) * *text;
    utf8proc_ssize_t size = 1;
    if (character >= 0x80)
        size = utf8proc_iterate((const utf8proc_uint8_t *)*text,
                                (utf8proc_ssize_t)strnlen(*text, sizeof character), &character);
    *text += size > 0 ? size : 1;
    return size > 0 ? character : NOT_A_CHARACTER;
}

int32_t lw_letters_fold(int32_t character)
{
    if (character < 0x80)
        return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
    return utf8proc_tolower(utf8proc_toupper(character));
}

bool lw_letters_is_alphanumeric(int32_t character)
{
    /* The categories of letters, marks and numbers follow each other. */
    utf8proc_category_t category = utf8proc_category(character);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO &&
           !utf8proc_get_property(character)->ignorable;
}

static utf8proc_int32_t fold(utf8proc_int32_t character, void *unused)
{
    (void)unused;
    return lw_letters_fold(character);
}

static bool is_ascii(const char *text)
{
    while (*text != '\0' && (uint8_t)*text < 0x80)
        text++;
    return *text == '\0';
}

/* The caller frees. NULL if the text needs no more than ASCII's rule, or is not UTF-8. */
static char *compose_and_fold(const char *text)
{
    utf8proc_uint8_t *mapped = NULL;
    if (!is_ascii(text))
        utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped,
                            UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE, fold, NULL);
    return (char *)mapped;
}

char *lw_text_caseless(struct lw_arena *arena, const char *text)
{
    char *mapped = compose_and_fold(text);
    char *key = lw_text_lower(arena, mapped != NULL ? mapped : text);
    free(mapped);
    return key;
}

bool lw_text_caseless_into(char *key, size_t size, const char *text)
{
    char *mapped = compose_and_fold(text);
    if (mapped != NULL)
        text = mapped;
    size_t length = strlen(text);
    for (size_t i = 0; length < size && i <= length; i++)
        key[i] = (char)((uint8_t)text[i] < 0x80 ? lw_letters_fold(text[i]) : text[i]);
    free(mapped);
    return length < size;
}

bool lw_text_equal_any_case(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] != '\0' && (uint8_t)(a[at] | b[at]) < 0x80 &&
           lw_letters_fold(a[at]) == lw_letters_fold(b[at]))
        at++;
    if ((uint8_t)(a[at] | b[at]) < 0x80)
        return a[at] == b[at];
    struct lw_arena scratch = {0};
    bool equal = lw_text_equal(lw_text_caseless(&scratch, a), lw_text_caseless(&scratch, b));
    lw_arena_deinit(&scratch);
    return equal;
}
