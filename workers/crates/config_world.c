/* Reads what a crate shows in the world: its preview and its cards. */
#include "base/checked.h"
#include "game/goods.h"
#include "workers/crates/config_parts.h"

enum {
    VISIBLE_DEFAULT = 8,
    CARD_SIDE_DEFAULT = 3,
    CARD_SIDE_MAX = 10,
    CARDS_MAX = 100,
    REACH_BLOCKS = 64,
};

static const double EYE_HEIGHT_BLOCKS = 1.62;

static CrateOffset *read_location(struct lw_arena *arena, const struct lw_yaml *node,
                                  const char *path, double x, double y)
{
    const struct lw_yaml *map = lw_yaml_map(node, path);
    CrateOffset *offset = LW_NEW(arena, CrateOffset);
    offset->x = lw_yaml_number(map, "x", x, -REACH_BLOCKS, REACH_BLOCKS);
    offset->y = lw_yaml_number(map, "y", y, -REACH_BLOCKS, REACH_BLOCKS);
    offset->z = lw_yaml_number(map, "z", 0, -REACH_BLOCKS, REACH_BLOCKS);
    if (map != NULL)
        lw_yaml_refuse_unknown(map, "");
    return offset;
}

static CrateNpc *read_npc(struct lw_arena *arena, const struct lw_yaml *preview, double distance)
{
    CrateNpc *npc = LW_NEW(arena, CrateNpc);
    npc->offset = read_location(arena, preview, "npcLocation", 0, -EYE_HEIGHT_BLOCKS);
    npc->offset->z += distance + 1; /* Behind the rewards. */
    const struct lw_yaml *map = lw_yaml_map(preview, "npc");
    if (map == NULL)
        return NULL;
    npc->name = LW_BORROW(crate_read_text(map, "name", ""));
    npc->skin = LW_BORROW(crate_read_text(map, "skin", ""));
    lw_yaml_refuse_unknown(map, "");
    return npc;
}

static CrateHologram *read_hologram(struct lw_arena *arena, const struct lw_yaml *root,
                                    const struct lw_yaml *preview, double distance)
{
    CrateHologram *hologram = LW_NEW(arena, CrateHologram);
    hologram->offset = read_location(arena, preview, "hologramLocation", 0, 1.5);
    hologram->offset->z += distance;
    struct lw_texts lines = crate_read_lines(preview, "hologramLines");
    if (lines.count == 0)
        lines = crate_read_lines(root, "hologramLines");
    hologram->lines = lines.items;
    hologram->n_lines = lines.count;
    return lines.count > 0 ? hologram : NULL;
}

static void read_preview(struct lw_arena *arena, const struct lw_yaml *root,
                         struct crate_preview *preview)
{
    const struct lw_yaml *node = lw_yaml_map(root, "preview");
    preview->layout = crate_read_layout(node, "layout");
    preview->max_visible = lw_yaml_u32(node, "maxVisibleRewards", VISIBLE_DEFAULT, 1, MENU_SLOTS);
    preview->distance = lw_yaml_number(node, "distance", 3, 0, REACH_BLOCKS);
    preview->spacing = lw_yaml_number(node, "spacing", 0.75, 0.01, REACH_BLOCKS);
    preview->rewards_location = read_location(arena, node, "rewardsLocation", 0, 0);
    preview->npc = read_npc(arena, node, preview->distance);
    preview->hologram = read_hologram(arena, root, node, preview->distance);
    if (node != NULL)
        lw_yaml_refuse_unknown(node, "");
}

static uint32_t read_capped(const struct lw_yaml *node, const char *path, uint32_t fallback,
                            uint32_t cap)
{
    uint32_t value = lw_yaml_u32(node, path, LW_MIN(fallback, cap), 1, UINT32_MAX);
    if (value > cap)
        lw_yaml_warn(lw_yaml_at(node, path), "'%s' is limited to %u.", path, cap);
    return LW_MIN(value, cap);
}

static CrateCards *read_cards(const struct crate_reader *reader, const struct lw_yaml *node,
                              const struct crate_preview *preview)
{
    struct lw_arena *arena = reader->arena;
    CrateCards *cards = LW_NEW(arena, CrateCards);
    cards->columns = read_capped(node, "columns", CARD_SIDE_DEFAULT, CARD_SIDE_MAX);
    uint32_t asked = lw_yaml_u32(node, "cardCount", 0, 1, UINT32_MAX);
    uint32_t rows = asked != 0 ? (asked - 1) / cards->columns + 1 : CARD_SIDE_DEFAULT;
    cards->rows = read_capped(node, "rows", rows, CARD_SIDE_MAX);
    uint32_t count =
        read_capped(node, "cardCount", CARDS_MAX, LW_MIN(cards->columns * cards->rows, CARDS_MAX));
    for (uint32_t i = 0; i < count; i++)
        LW_APPEND(arena, cards->cards, cards->n_cards,
                  crate_grid_offset(arena, preview, i, count, cards->columns));
    cards->back = crate_read_item(reader, node, "item");
    if (cards->back == NULL)
        cards->back = lw_item_new(arena, "PAPER", 1);
    lw_yaml_refuse_unknown(node, "");
    return cards;
}

void crate_read_world(const struct crate_reader *reader, const struct lw_yaml *root,
                      struct crate *crate)
{
    read_preview(reader->arena, root, &crate->preview);
    const struct lw_yaml *minigame = lw_yaml_map(root, "minigame");
    if (minigame != NULL)
        crate->cards = read_cards(reader, minigame, &crate->preview);
}
