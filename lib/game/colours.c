/* Minecraft's colour codes. */
#include "game/colours.h"

#include <ctype.h>

static size_t hex_colour_size(const char *text)
{
    return text[0] == '#' && strspn(text + 1, "0123456789abcdefABCDEF") >= 6 ? 7 : 0;
}

/* Only the tags that style text, so that a name such as "<Admin> sword" keeps its brackets. */
static size_t tag_size(const char *text)
{
    static const char names[] =
        " black dark_blue dark_green dark_aqua dark_red dark_purple gold gray grey dark_gray"
        " dark_grey blue green aqua red light_purple yellow white color colour c g gradient"
        " rainbow r reset bold b italic i em underlined u strikethrough st obfuscated obf ";
    const char *name = text + 1 + strspn(text + 1, "/!");
    size_t size = strcspn(name, "<>");
    size_t name_size = strcspn(name, ":<>");
    char padded[24] = " ";
    if (name[size] != '>' || name_size == 0 || name_size + 3 > sizeof(padded))
        return 0;
    for (size_t i = 0; i < name_size; i++)
        padded[i + 1] = (char)tolower((unsigned char)name[i]);
    padded[name_size + 1] = ' ';
    bool known = strstr(names, padded) != NULL || hex_colour_size(name) == name_size;
    return known ? (size_t)(name - text) + size + 1 : 0;
}

static size_t code_size(const char *text)
{
    if (text[0] == '<')
        return tag_size(text);
    size_t mark = text[0] == '&' ? 1 : lw_text_starts_with(text, "§") ? 2 : 0;
    if (mark == 0 || text[mark] == '\0')
        return 0;
    if (hex_colour_size(text + mark) != 0)
        return mark + hex_colour_size(text + mark);
    return strchr("0123456789abcdefklmnorx", tolower((unsigned char)text[mark])) ? mark + 1 : 0;
}

const char *lw_without_colours(struct lw_arena *arena, const char *text)
{
    char *plain = LW_ALLOC(arena, char, strlen(text) + 1);
    for (size_t used = 0; *text != '\0';) {
        size_t skipped = code_size(text);
        if (skipped == 0)
            plain[used++] = *text++;
        text += skipped;
    }
    return lw_text_trim(arena, plain);
}
