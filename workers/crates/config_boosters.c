/* Reads what a crate's file says about boosters: which rewards are rare, and boosters as prizes. */
#include "base/checked.h"
#include "base/duration.h"
#include "game/boosters.h"
#include "workers/crates/config_parts.h"

enum audience {
    FOR_PLAYER,
    FOR_REALM,
    FOR_NETWORK,
};

static const char *const audiences[] = {"player", "realm", "network"};

static void read_target_crate(const struct crate_reader *reader, const struct lw_yaml *node,
                              StartBooster *start)
{
    start->crate = lw_text_caseless(reader->arena, lw_yaml_word(node, "crate", ""));
    if (start->crate[0] == '\0')
        return;
    if (start->target != BOOST_TARGET_RARE)
        lw_yaml_error(lw_yaml_at(node, "crate"), "Only a booster of 'rare' names a crate.");
    else if (lw_map_get(&reader->config->crates, start->crate) == NULL)
        lw_yaml_error(lw_yaml_at(node, "crate"), "The crate '%s' has no file%s", start->crate,
                      lw_suggest_key(reader->arena, start->crate, &reader->config->crates));
}

void crate_read_booster(const struct crate_reader *reader, const struct lw_yaml *value,
                        CratePayout *payout)
{
    const struct lw_yaml *node = lw_yaml_map(value, "");
    if (node == NULL)
        return;
    StartBooster *start = LW_NEW(reader->arena, StartBooster);
    start->target = (BoostTarget)lw_yaml_choice(lw_yaml_require(node, "target"), "", 0,
                                                lw_boost_target_names, LW_BOOST_TARGETS_END);
    const struct lw_yaml *multiplier = lw_yaml_require(node, "multiplier");
    const char *fault =
        lw_booster_read_multiplier(lw_yaml_word(multiplier, "", ""), &start->multiplier);
    if (multiplier != NULL && fault != NULL)
        lw_yaml_error(multiplier, "%s", fault);
    const struct lw_yaml *duration = lw_yaml_require(node, "duration");
    if (duration != NULL &&
        (!lw_duration_parse(lw_yaml_word(duration, "", ""), &start->duration_ms) ||
         start->duration_ms == 0 || start->duration_ms > LW_BOOSTER_DURATION_MAX_MS))
        lw_yaml_error(duration, "A duration is up to 366 days, written as " LW_DURATION_FORMS ".");
    start->name = LW_BORROW(lw_yaml_word(node, "name", ""));
    if (!lw_text_is_label(start->name, LW_BOOSTER_NAME_MAX_BYTES))
        lw_yaml_error(lw_yaml_at(node, "name"), "A booster's name is one line of at most %d bytes.",
                      LW_BOOSTER_NAME_MAX_BYTES);
    read_target_crate(reader, node, start);

    CrateBooster *booster = LW_NEW(reader->arena, CrateBooster);
    int audience = lw_yaml_choice(node, "for", FOR_PLAYER, audiences, LW_COUNT(audiences));
    booster->start = start;
    booster->in_this_realm = audience == FOR_REALM;
    start->for_everyone = audience != FOR_PLAYER;
    lw_yaml_refuse_unknown(node, "");
    LW_APPEND(reader->arena, payout->boosters, payout->n_boosters, booster);
}

/* Rarities have any name in any language, so the weights say which one is the ordinary one. */
void crate_find_rare(struct lw_arena *arena, struct crate *crate)
{
    double *rarity_weights = LW_ALLOC(arena, double, crate->reward_count);
    double total = 0, heaviest = 0;
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct crate_reward *reward = &crate->rewards[i];
        total += reward->weight;
        rarity_weights[reward->rarity_index] += reward->weight;
        heaviest = LW_MAX(heaviest, rarity_weights[reward->rarity_index]);
    }
    for (size_t i = 0; i < crate->reward_count; i++) {
        struct crate_reward *reward = &crate->rewards[i];
        const char *rarity = reward->draw->prize->rarity;
        if (reward->says_if_rare)
            continue;
        if (rarity[0] == '\0')
            reward->rare = reward->weight * (double)crate->reward_count < total * (1 - 1e-9);
        else
            reward->rare = rarity_weights[reward->rarity_index] < heaviest &&
                           !lw_text_equal_any_case(rarity, "common") &&
                           !lw_text_equal_any_case(rarity, "uncommon");
    }
}
