/* The owner check. */
#include "game/player.h"
#include "workers/workshop/rules.h"

bool soulbind_allows(const struct lw_decision *decision, const Item *item, char *const *permissions,
                     size_t permission_count)
{
    const struct workshop_config *config = decision->config;
    return !config->catalog->enchantments.soulbind_enabled || item->owner[0] == '\0' ||
           lw_text_equal_any_case(item->owner, decision->subject) ||
           lw_player_has_permission(permissions, permission_count, "elitemobs.soulbind.bypass");
}
