/* The mailbox's subjects for players' names. */
#include "game/name.h"

#include <stdlib.h>

#include "base/text.h"
#include "game/player.h"

#define PREFIX "name:"

const char *lw_name_subject(struct lw_arena *arena, const char *name)
{
    const char *plain = lw_player_name(arena, name);
    if (plain == NULL)
        return NULL;
    const char *subject = PREFIX;
    for (size_t signs = strspn(plain, LW_NAME_PREFIX_SIGNS); signs > 0; signs--, plain++)
        subject = *plain == '.' || *plain == '*'
                      ? lw_text_format(arena, "%s%c", subject, *plain == '*' ? '-' : '.')
                      : lw_text_format(arena, "%s:%02x", subject, (unsigned)*plain);
    return lw_text_format(arena, "%s%s", subject, lw_text_lower(arena, plain));
}

const char *lw_name_of_subject(struct lw_arena *arena, const char *subject)
{
    if (!lw_text_starts_with(subject, PREFIX))
        return NULL;
    char *name = lw_text_copy(arena, subject), *end = name;
    for (const char *at = subject + strlen(PREFIX); *at != '\0'; at++) {
        if (at[0] == ':' && at[1] != '\0' && at[2] != '\0') {
            *end++ = (char)strtol(lw_arena_copy(arena, at + 1, 2), NULL, 16);
            at += 2;
        } else {
            *end++ = (char)(*at == '-' ? '*' : *at);
        }
    }
    *end = '\0';
    const char *canonical = lw_name_subject(arena, name);
    return canonical != NULL && lw_text_equal(canonical, subject) ? name : NULL;
}

bool lw_name_is_selector(const char *text)
{
    static const char *const words[] = {
        "all",       "allplayers", "all_players", "all players", "all_online", "online", "everyone",
        "everybody", "anyone",     "anybody",     "players",     "global",     "todos",
    };
    if (text[0] == '@' || (text[0] == '*' && text[strspn(text, "*")] == '\0'))
        return true;
    for (size_t i = 0; i < LW_COUNT(words); i++)
        if (lw_text_equal_any_case(text + (text[0] == '*' || text[0] == '-'), words[i]))
            return true;
    return false;
}
