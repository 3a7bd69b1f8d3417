/* Reads what a crate can give, and how likely each reward is. */
#include "game/goods.h"
#include "workers/crates/config_parts.h"
#include "workers/crates/odds.h"

enum {
    PITY_AFTER_MAX = 1000000,
    UNLISTED_RARITY_WEIGHT = 1,
};

/* Far enough apart for any crate, and close enough that no chance rounds to 0. */
static const double WEIGHT_MIN = 1e-12, WEIGHT_MAX = 1e12;

static double read_weight(const struct lw_yaml *node, const char *owner)
{
    double weight = lw_yaml_number(node, "", 1, -WEIGHT_MAX, WEIGHT_MAX);
    if (weight >= WEIGHT_MIN && node->kind != LW_YAML_NULL)
        return weight;
    lw_yaml_error(node, "The weight of '%s' must be greater than zero.", owner);
    return 1;
}

/* Of double, by the rarity's name in lower case. */
static struct lw_map read_rarities(struct lw_arena *arena, const struct lw_yaml *root)
{
    struct lw_map rarities = {0};
    LW_YAML_EACH (entry, lw_yaml_map(root, "rarities")) {
        const char *name = lw_text_caseless(arena, entry->key);
        double weight = read_weight(entry, entry->key);
        if (lw_map_get(&rarities, name) != NULL)
            lw_yaml_error(entry, "The rarity '%s' is listed twice.", entry->key);
        lw_map_put(arena, &rarities, name, lw_arena_copy(arena, &weight, sizeof weight));
    }
    return rarities;
}

static double weigh(struct lw_arena *arena, const struct lw_yaml *node, const CratePrize *prize,
                    const struct lw_map *rarities)
{
    const struct lw_yaml *own = lw_yaml_get(node, "weight");
    if (own != NULL)
        return read_weight(own, prize->id);
    const double *listed = lw_map_get(rarities, lw_text_caseless(arena, prize->rarity));
    if (listed != NULL)
        return *listed;
    if (rarities->count > 0)
        lw_yaml_warn(lw_yaml_at(node, "rarity"),
                     "The rarity '%s' is not in 'rarities', so '%s' weighs 1%s", prize->rarity,
                     prize->id, lw_suggest_key(arena, prize->rarity, rarities));
    return UNLISTED_RARITY_WEIGHT;
}

/* Kept draws and win counts are stored under the id, so a fallback must not depend on position. */
static const char *read_id(struct lw_arena *arena, const struct lw_yaml *node,
                           const CratePrize *prize)
{
    const char *fallback = prize->name;
    /* The material as it is written, so that the id outlives a rename in the game. */
    const struct lw_yaml *item = lw_yaml_get(node, "item");
    if (fallback[0] == '\0' && item != NULL) {
        const char *written = lw_yaml_word(item, item->kind == LW_YAML_MAP ? "material" : "", "");
        fallback = lw_text_lower(arena, lw_bukkit_name(arena, written));
    }
    const char *id = lw_yaml_word(node, "id", fallback);
    if (id[0] == '\0' || strlen(id) > CRATE_ID_MAX_BYTES || lw_text_has_control(id))
        lw_yaml_error(lw_yaml_at(node, "id"), "A reward needs an 'id' of 1 to %d bytes.",
                      CRATE_ID_MAX_BYTES);
    return id;
}

static CratePayout *read_payout(const struct crate_reader *reader, const struct lw_yaml *node,
                                const CratePrize *prize)
{
    CratePayout *payout = LW_NEW(reader->arena, CratePayout);
    const Item *granted = lw_yaml_bool(node, "grantItem", true) ? prize->item : NULL;
    if (granted != NULL)
        LW_APPEND(reader->arena, payout->goods, payout->n_goods,
                  lw_good_item(reader->arena, granted));
    crate_read_actions(reader, node, payout);

    for (size_t i = 1; granted != NULL && i < payout->n_goods; i++)
        if (payout->goods[i]->kind_case == GOOD__KIND_ITEM &&
            lw_text_equal(payout->goods[i]->item->material, granted->material))
            lw_yaml_warn(node, "'%s' gives its item twice: by grantItem and by its action.",
                         prize->id);
    return payout;
}

static struct crate_reward read_reward(const struct crate_reader *reader,
                                       const struct lw_yaml *node, const struct lw_yaml *root,
                                       struct crate *crate, const struct lw_map *rarities,
                                       const struct lw_map *pity_rarities)
{
    struct lw_arena *arena = reader->arena;
    CratePrize *prize = LW_NEW(arena, CratePrize);
    prize->item = crate_read_stack(reader, node);
    prize->name = LW_BORROW(crate_read_text(node, "name", ""));
    prize->rarity = lw_text_trim(arena, crate_read_text(node, "rarity", ""));
    prize->id = LW_BORROW(read_id(arena, node, prize));

    CrateDraw *draw = LW_NEW(arena, CrateDraw);
    struct crate_reward reward = {
        .id = prize->id,
        .weight = weigh(arena, node, prize, rarities),
        .win_limit = lw_yaml_u32(node, "winLimit", 0, 1, CRATE_WIN_LIMIT_MAX),
        .cooldown_ms =
            1000 * lw_yaml_int(node, "cooldownSeconds", 0, 0, CRATE_COOLDOWN_MAX_SECONDS),
        .meets_pity = lw_map_get(pity_rarities, lw_text_caseless(arena, prize->rarity)) != NULL,
        .rare = lw_yaml_bool(node, "rare", false),
        .says_if_rare = lw_yaml_get(node, "rare") != NULL,
        .lore = crate_read_lines(node, "lore"),
        .draw = draw,
    };
    draw->prize = prize;
    draw->payout = read_payout(reader, node, prize);
    draw->limited = reward.win_limit > 0 || reward.cooldown_ms > 0;
    draw->miss = pity_rarities->count > 0 && !reward.meets_pity;
    crate_read_reward_events(reader, node, root, crate, &reward, draw);
    lw_yaml_refuse_unknown(node, "");
    return reward;
}

/* Returns the nodes of the rarities that pity guarantees, by their names in lower case. */
static struct lw_map read_pity(struct lw_arena *arena, const struct lw_yaml *root,
                               struct crate *crate)
{
    struct lw_map rarities = {0};
    const struct lw_yaml *pity = lw_yaml_map(root, "pity");
    if (pity == NULL)
        return rarities;
    crate->pity_after = lw_yaml_u32(lw_yaml_require(pity, "after"), "", 0, 1, PITY_AFTER_MAX);
    LW_YAML_EACH (entry, lw_yaml_list(pity, "rarities"))
        lw_map_put(arena, &rarities, lw_text_caseless(arena, lw_yaml_word(entry, "", "")), entry);
    if (rarities.count == 0)
        lw_yaml_error(pity, "Pity needs 'rarities': those of which it guarantees one.");
    lw_yaml_refuse_unknown(pity, "");
    return rarities;
}

/* Returns the first reward of each rarity, by its name in lower case. */
static struct lw_map index_rarities(struct lw_arena *arena, struct crate *crate)
{
    struct lw_map used = {0};
    for (size_t i = 0; i < crate->reward_count; i++) {
        struct crate_reward *reward = &crate->rewards[i];
        const char *rarity = lw_text_caseless(arena, reward->draw->prize->rarity);
        const struct crate_reward *first = lw_map_get(&used, rarity);
        reward->rarity_index = first != NULL ? first->rarity_index : i;
        if (first == NULL)
            lw_map_put(arena, &used, rarity, reward);
    }
    return used;
}

static void check_pity(struct lw_arena *arena, const struct lw_map *pity_rarities,
                       const struct lw_map *used)
{
    for (size_t i = 0; i < pity_rarities->count; i++) {
        const struct lw_map_entry *rarity = &pity_rarities->entries[i];
        if (lw_map_get(used, rarity->key) == NULL)
            lw_yaml_error(rarity->value, "Pity guarantees the rarity '%s', which no reward has%s",
                          rarity->key, lw_suggest_key(arena, rarity->key, used));
    }
}

void crate_read_rewards(const struct crate_reader *reader, const struct lw_yaml *root,
                        struct crate *crate)
{
    struct lw_arena *arena = reader->arena;
    struct lw_map rarities = read_rarities(arena, root);
    struct lw_map pity_rarities = read_pity(arena, root, crate);
    const struct lw_yaml *const *nodes =
        crate_read_maps(reader, root, "rewards", CRATE_REWARDS_MAX);
    while (nodes[crate->reward_count] != NULL)
        crate->reward_count++;
    if (crate->reward_count == 0)
        lw_yaml_error(lw_yaml_at(root, "rewards"), "The crate has no rewards.");

    crate->rewards = LW_ALLOC(arena, struct crate_reward, crate->reward_count);
    for (size_t i = 0; i < crate->reward_count; i++) {
        struct crate_reward *reward = &crate->rewards[i];
        *reward = read_reward(reader, nodes[i], root, crate, &rarities, &pity_rarities);
        if (reward->id[0] != '\0' && lw_map_get(&crate->rewards_by_id, reward->id) != NULL)
            lw_yaml_error(lw_yaml_at(nodes[i], "id"),
                          "Two rewards have the id '%s'. Give each an 'id' of its own.",
                          reward->id);
        lw_map_put(arena, &crate->rewards_by_id, reward->id, reward);
    }
    crate->keeps_rarity_odds = lw_yaml_bool(root, "keepRarityOdds", false);
    struct lw_map used = index_rarities(arena, crate);
    check_pity(arena, &pity_rarities, &used);
    crate_find_rare(arena, crate);
    crate->odds_table = crate_odds_table(arena, crate);
    LW_YAML_EACH (entry, lw_yaml_list(root, "announceRarities")) {
        const char *rarity = lw_text_caseless(arena, lw_yaml_word(entry, "", ""));
        if (lw_map_get(&used, rarity) == NULL)
            lw_yaml_warn(entry, "The rarity '%s' is announced, but no reward has it%s", rarity,
                         lw_suggest_key(arena, rarity, &used));
    }
}
