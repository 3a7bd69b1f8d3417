/* Checks on players' ids, names and permissions. */
#include "game/player.h"

#include "base/text.h"

enum {
    NAME_MAX_BYTES = 16,
    PREFIX_MAX_BYTES = 3,
};

bool lw_player_is_id(const char *text)
{
    static const char SHAPE[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    if (strnlen(text, sizeof SHAPE) != sizeof SHAPE - 1)
        return false;
    /* No branch depends on a digit, since the processor could not predict it. */
    bool fits = true;
    for (size_t i = 0; i < sizeof SHAPE - 1; i++) {
        bool is_hex = ((uint8_t)(text[i] - '0') < 10) | ((uint8_t)(text[i] - 'a') < 6);
        fits &= SHAPE[i] == '-' ? text[i] == '-' : is_hex;
    }
    return fits;
}

bool lw_player_is_name(const char *text)
{
    size_t prefix = strspn(text, LW_NAME_PREFIX_SIGNS);
    size_t length =
        strspn(text + prefix, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return prefix <= PREFIX_MAX_BYTES && length > 0 && length <= NAME_MAX_BYTES &&
           text[prefix + length] == '\0';
}

char *lw_player_name(struct lw_arena *arena, const char *text)
{
    /* With no prefix, two words are more likely two players than one gamertag. */
    bool has_prefix = strspn(text, LW_NAME_PREFIX_SIGNS) > 0;
    if (has_prefix ? lw_text_ends_with(text, " ") : strchr(text, ' ') != NULL)
        return NULL;
    char *name = lw_text_copy(arena, text);
    for (char *space = name; (space = strchr(space, ' ')) != NULL;)
        *space = '_';
    return lw_player_is_name(name) ? name : NULL;
}

bool lw_player_has_permission(char *const *permissions, size_t count, const char *node)
{
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal_any_case(permissions[i], node))
            return true;
    return false;
}

/* Mojang's API writes UUIDs without dashes. */
const char *lw_player_parse_id(struct lw_arena *arena, const char *text)
{
    const char *id = lw_text_lower(arena, text);
    if (strlen(id) == 32 && lw_text_is_made_of(id, "0123456789abcdef"))
        id = lw_text_format(arena, "%.8s-%.4s-%.4s-%.4s-%s", id, id + 8, id + 12, id + 16, id + 20);
    return lw_player_is_id(id) ? id : NULL;
}
