/* Turns a PLAYER argument into the subject that workers know. */
#include "game/player.h"
#include "cli/ask.h"

bool cli_player(struct cli_call *call, const char *text, const char **uuid)
{
    *uuid = lw_text_lower(call->arena, text);
    return lw_player_is_id(*uuid) || cli_usage_error(call, "'%s' is not a player's UUID.", text);
}
