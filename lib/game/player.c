/* Checks on players' ids, names and permissions. */
#include "game/player.h"

#include "base/text.h"

enum {
    NAME_MAX_BYTES = 16
};

bool lw_player_is_id(const char *text)
{
    for (const char *shape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"; *shape != '\0'; shape++) {
        char c = *text++;
        bool is_hex = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
        if (*shape == '-' ? c != '-' : !is_hex)
            return false;
    }
    return *text == '\0';
}

bool lw_player_is_name(const char *text)
{
    if (*text == '.' || *text == '*')
        text++;
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    return length > 0 && length <= NAME_MAX_BYTES && text[length] == '\0';
}

bool lw_player_has_permission(char *const *permissions, size_t count, const char *node)
{
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal_any_case(permissions[i], node))
            return true;
    return false;
}
