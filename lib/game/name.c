/* The mailbox's subjects for players' names. */
#include "game/name.h"

#include "base/text.h"
#include "game/player.h"

#define PREFIX "name:"

const char *lw_name_subject(struct lw_arena *arena, const char *name)
{
    /* A Bedrock gamertag may have spaces, which most proxies turn into underscores. */
    char *plain = lw_text_lower(arena, name);
    for (char *space = plain; (space = strchr(space, ' ')) != NULL;)
        *space = '_';
    if (!lw_player_is_name(plain))
        return NULL;
    if (plain[0] == '*')
        plain[0] = '-';
    return lw_text_format(arena, PREFIX "%s", plain);
}

bool lw_name_is_subject(struct lw_arena *arena, const char *subject)
{
    if (!lw_text_starts_with(subject, PREFIX))
        return false;
    char *name = lw_text_copy(arena, subject + strlen(PREFIX));
    if (name[0] == '-')
        name[0] = '*';
    const char *canonical = lw_name_subject(arena, name);
    return canonical != NULL && lw_text_equal(canonical, subject);
}
