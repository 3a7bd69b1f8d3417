/* Which crate a command means, and whether its sender may ask. */
#include "game/player.h"
#include "workers/crates/rules.h"

#define BASE_PERMISSION "typewriter.crate"

lw_verdict crates_known(struct lw_decision *decision, const char *id, const struct crate **crate)
{
    const struct crates_config *config = decision->config;
    *crate = crates_find(decision->arena, config, id);
    if (*crate != NULL)
        return REFUSAL_NONE;
    lw_refuse(decision, REFUSAL_UNKNOWN_CRATE, "No crate is called '%s'%s",
              lw_text_clip(decision->arena, id, CRATE_ID_MAX_BYTES),
              lw_suggest_key(decision->arena, id, &config->crates));
    return REFUSAL_UNKNOWN_CRATE;
}

lw_verdict crates_sound(struct lw_decision *decision, const char *id, const struct crate **crate)
{
    LW_TRY(crates_known(decision, id, crate));
    return (*crate)->state == CRATE_BROKEN ? REFUSAL_CRATE_BROKEN : REFUSAL_NONE;
}

lw_verdict crates_ready(struct lw_decision *decision, const char *id, const struct crate **crate)
{
    LW_TRY(crates_sound(decision, id, crate));
    return (*crate)->state == CRATE_DISABLED ? REFUSAL_CRATE_DISABLED : REFUSAL_NONE;
}

lw_verdict crates_held(struct lw_decision *decision, const char *written, const char **id)
{
    const struct crate *crate;
    *id = lw_text_caseless(decision->arena, written);
    if (lw_ledger_balance(decision, KEYS_LEDGER, *id) > 0)
        return REFUSAL_NONE;
    return crates_known(decision, written, &crate);
}

lw_verdict crates_admit(struct lw_decision *decision, const char **id, int64_t amount)
{
    (void)amount;
    const struct crate *crate;
    LW_TRY(crates_known(decision, *id, &crate));
    *id = crate->id;
    return REFUSAL_NONE;
}

lw_verdict crates_permit(struct lw_decision *decision, const CrateSender *sender,
                         const char *action)
{
    if (sender == NULL)
        return REFUSAL_NONE;
    const char *nodes[] = {BASE_PERMISSION,
                           lw_text_format(decision->arena, BASE_PERMISSION ".%s", action)};
    for (size_t i = 0; i < LW_COUNT(nodes); i++)
        if (!lw_player_has_permission(sender->permissions, sender->n_permissions, nodes[i]))
            return lw_refuse(decision, REFUSAL_NO_PERMISSION, "You need the permission %s.",
                             nodes[i]);
    return REFUSAL_NONE;
}

lw_verdict crates_check_name(struct lw_decision *decision, const char *player_name)
{
    if (player_name[0] == '\0' || lw_player_name(decision->arena, player_name) != NULL)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_PLAYER_NAME,
                     "A player's name is 1 to 16 letters, digits and underscores, after "
                     "Bedrock's prefix if it has one.");
}

lw_verdict crates_admit_booster(struct lw_decision *decision, const char *id)
{
    const struct crate *crate;
    return crates_known(decision, id, &crate);
}
