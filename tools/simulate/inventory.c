/* Inventories. A console command or a trigger counts as a good that the player holds once run. */
#include <sodium.h>

#include "base/checked.h"
#include "game/goods.h"
#include "tools/simulate/state.h"

enum {
    KEY_BYTES = 16
};

const char *sim_good_text(struct lw_arena *arena, const Good *good)
{
    switch (good->kind_case) {
    case GOOD__KIND_ITEM:
        return *good->item->custom_item_id != '\0' ? good->item->custom_item_id
                                                   : good->item->material;
    case GOOD__KIND_XP_POINTS:
        return "XP";
    case GOOD__KIND_MONEY:
        return "money";
    case GOOD__KIND_CONSOLE_COMMAND:
        return lw_text_format(arena, "the command '%s'", good->console_command);
    case GOOD__KIND_PLAYER_COMMAND:
        return lw_text_format(arena, "the player's command '%s'", good->player_command);
    case GOOD__KIND_TRIGGER:
        return lw_text_format(arena, "the trigger '%s'", good->trigger);
    default:
        return "a good of no known kind";
    }
}

/* Items stack only if all but their amounts is equal, so one that comes back changed shows. */
static const char *key_of(struct lw_arena *arena, const Good *good)
{
    if (good->kind_case != GOOD__KIND_ITEM)
        return sim_good_text(arena, good);
    struct lw_bytes unit = lw_message_pack(arena, lw_item_with_amount(arena, good->item, 1));
    uint8_t hash[KEY_BYTES];
    crypto_generichash(hash, sizeof hash, unit.data, unit.size, NULL, 0);
    return lw_text_hex(arena, (struct lw_bytes){hash, sizeof hash});
}

struct sim_holding *sim_holding_of(struct sim_world *world, struct sim_inventory *inventory,
                                   const Good *good)
{
    struct sim_holding *holding =
        sim_entry(world, &inventory->holdings, key_of(&world->scratch, good), sizeof *holding);
    if (holding->good == NULL)
        holding->good = lw_message_clone(&world->arena, good);
    return holding;
}

struct sim_inventory *sim_inventory_in(struct sim_world *world, const char *player,
                                       const char *realm)
{
    struct sim_person *person = lw_map_get(&world->people_by_id, player);
    for (size_t i = 0; person != NULL && i < world->options.realms; i++)
        if (lw_text_equal(world->realms[i], realm))
            return &person->inventories[i];
    return NULL;
}

struct sim_inventory *sim_inventory_now(const struct sim_person *person)
{
    return &person->inventories[person->host->realm];
}

bool sim_inventory_move(struct sim_world *world, struct sim_person *person, Good *const *goods,
                        size_t count, int sign)
{
    bool enough = true;
    for (size_t i = 0; i < count; i++) {
        struct sim_holding *holding = sim_holding_of(world, sim_inventory_now(person), goods[i]);
        holding->live.held = lw_saturating_add(holding->live.held, sign * lw_good_units(goods[i]));
        enough = enough && holding->live.held >= 0;
    }
    return enough;
}

void sim_evidence_set(struct lw_client_memory *evidence, struct lw_bytes bytes)
{
    struct lw_client_storage storage = lw_client_memory_storage(evidence);
    struct lw_error error;
    LW_ASSERT(storage.replace(storage.context, bytes, &error));
}

void sim_find(struct sim_world *world, struct sim_player *player, const Good *good)
{
    if (player->server == NULL)
        return;
    struct sim_amounts *live =
        &sim_holding_of(world, sim_inventory_now(sim_person_of(player)), good)->live;
    live->held = lw_saturating_add(live->held, lw_good_units(good));
    live->found = lw_saturating_add(live->found, lw_good_units(good));
}

static int64_t held_under(const struct sim_player *player, const char *key)
{
    if (player->server == NULL)
        return 0;
    const struct sim_holding *holding =
        lw_map_get(&sim_inventory_now(sim_person_of(player))->holdings, key);
    return holding != NULL ? holding->live.held : 0;
}

int64_t sim_xp(const struct sim_player *player)
{
    return held_under(player, "XP");
}

Item **sim_items(struct sim_world *world, const struct sim_player *player, size_t *count)
{
    Item **items = NULL;
    *count = 0;
    if (player->server == NULL)
        return NULL;
    const struct lw_map *holdings = &sim_inventory_now(sim_person_of(player))->holdings;
    for (size_t i = 0; i < holdings->count; i++) {
        const struct sim_holding *holding = holdings->entries[i].value;
        if (holding->good->kind_case != GOOD__KIND_ITEM || holding->live.held <= 0)
            continue;
        Item *item = lw_message_clone(&world->scratch, holding->good->item);
        item->amount = (uint32_t)LW_MIN(holding->live.held, LW_ITEM_MAX_AMOUNT);
        LW_APPEND(&world->scratch, items, *count, item);
    }
    return items;
}
