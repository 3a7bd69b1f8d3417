/* Reads what makes a crate a live event: windows, permissions, stock, costs and announcements. */
#include <math.h>

#include "decision/realms_file.h"
#include "files/yaml_dates.h"
#include "game/goods.h"
#include "game/player.h"
#include "minecraft/names.h"
#include "workers/crates/config_parts.h"

#define ANNOUNCEMENT_DEFAULT "&6{player} &ewon &6{reward} &efrom &6{crate}&e!"

enum {
    NODES_MAX = 256, /* That one crate depends on. */
    NODE_MAX_BYTES = 200,
};

static const int64_t COST_COINS_MAX = 1000000000000;
static const double COST_FRAGMENTS_MAX = 1e9;

static struct lw_texts read_nodes(struct lw_arena *arena, const struct lw_yaml *node,
                                  const char *key, struct crate *crate)
{
    struct lw_texts nodes = {0};
    LW_YAML_EACH (entry, lw_yaml_list(node, key)) {
        char *name = lw_text_lower(arena, lw_yaml_word(entry, "", ""));
        if (name[0] == '\0' || strchr(name, ' ') != NULL || !lw_text_is_label(name, NODE_MAX_BYTES))
            lw_yaml_error(entry,
                          "A permission is one word of at most %d bytes, such as crates.vip.",
                          NODE_MAX_BYTES);
        struct lw_texts *all = &crate->permission_nodes;
        if (!lw_player_has_permission(all->items, all->count, name)) {
            if (all->count == NODES_MAX) {
                lw_yaml_error(entry, "A crate may depend on at most %d permissions.", NODES_MAX);
                break;
            }
            LW_APPEND(arena, all->items, all->count, name);
        }
        LW_APPEND(arena, nodes.items, nodes.count, name);
    }
    return nodes;
}

static struct crate_gate read_gate(struct lw_arena *arena, const struct lw_yaml *node,
                                   const struct lw_yaml *root, struct crate *crate)
{
    struct crate_gate gate = {.window = crate_read_window(node, root, crate->gate.window.zone)};
    gate.allowed_by = read_nodes(arena, node, "permission", crate);
    gate.blocked_by = read_nodes(arena, node, "blockedBy", crate);
    return gate;
}

static void read_cost(const struct lw_yaml *root, struct crate *crate)
{
    const struct lw_yaml *cost = lw_yaml_get(root, "openCost");
    if (cost != NULL && cost->kind != LW_YAML_MAP) {
        lw_yaml_error(cost, "Say what it costs: 'openCost: {coins: 100}' or '{fragments: 2.5}'.");
    } else if (cost != NULL) {
        crate->cost_coins = lw_yaml_int(cost, "coins", 0, 0, COST_COINS_MAX);
        /* Rounded up, so that no price becomes free. */
        crate->cost_fragment_thousandths = llround(
            ceil(1000 * lw_yaml_number(cost, "fragments", 0, 0, COST_FRAGMENTS_MAX) - 1e-3));
        lw_yaml_refuse_unknown(cost, "");
    }
}

void crate_read_events(const struct crate_reader *reader, const struct lw_yaml *root,
                       struct crate *crate)
{
    crate->gate.window.zone = lw_yaml_zone(root, "timeZone", NULL);
    crate->gate = read_gate(reader->arena, root, root, crate);
    crate->realms = lw_realm_limit_read(reader->loader, root);
    read_cost(root, crate);
}

/* `announce` is true, false or a text of the reward's own. Without it, the rarity decides. */
static const char *read_announcement(const struct lw_yaml *node, const struct lw_yaml *root,
                                     const CratePrize *prize)
{
    const char *message = crate_read_text(root, "announceMessage", ANNOUNCEMENT_DEFAULT);
    bool by_rarity = false;
    LW_YAML_EACH (rarity, lw_yaml_list(root, "announceRarities"))
        by_rarity |= lw_text_equal_any_case(lw_yaml_word(rarity, "", ""), prize->rarity);
    const char *own = crate_read_text(node, "announce", "");
    if (strpbrk(lw_yaml_word(node, "announce", ""), " {") != NULL)
        return own;
    return lw_yaml_bool(node, "announce", by_rarity) ? message : "";
}

void crate_mark_serials(struct lw_arena *arena, CratePayout *payout, bool stackable_too)
{
    for (uint32_t i = 0; i < payout->n_goods; i++) {
        const Item *item = lw_good_as_item(payout->goods[i]);
        if (item != NULL && item->amount == 1 &&
            (stackable_too || lw_mc_stack_size(item->material) == 1))
            LW_APPEND(arena, payout->serial_goods, payout->n_serial_goods, i);
    }
}

void crate_read_reward_events(const struct crate_reader *reader, const struct lw_yaml *node,
                              const struct lw_yaml *root, struct crate *crate,
                              struct crate_reward *reward, CrateDraw *draw)
{
    reward->gate = read_gate(reader->arena, node, root, crate);
    reward->stock_limit = lw_yaml_int(node, "globalWinLimit", 0, 1, CRATE_STOCK_MAX);
    reward->stock_cooldown_ms =
        1000 * lw_yaml_int(node, "globalCooldownSeconds", 0, 0, CRATE_COOLDOWN_MAX_SECONDS);
    crate->has_stock |= crate_reward_has_stock(reward);
    crate->has_reward_gates |= crate_window_is_set(&reward->gate.window) ||
                               reward->gate.allowed_by.count + reward->gate.blocked_by.count > 0;
    draw->announcement = LW_BORROW(read_announcement(node, root, draw->prize));

    bool is_rare = reward->stock_limit > 0 || draw->announcement[0] != '\0';
    if (lw_yaml_bool(node, "serial", true))
        crate_mark_serials(reader->arena, draw->payout, lw_yaml_bool(node, "serial", is_rare));
}
