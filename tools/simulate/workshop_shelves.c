/* Fetches the workshop's catalog, and gives its items to simulated players. */
#include "tools/simulate/workshop_shelves.h"

enum {
    LEVELS = 230, /* Past the start of the last tier of scrap. */
    DAMAGE_MAX = 700,
    DROP_ENCHANTMENT_MAX = 14, /* Heavy enough for every outcome, and for announcements. */
    STACK_MAX = 3,
};

static void ask_for_page(struct sim_world *world, struct shelves *shelves, uint32_t start);

static void on_page(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct shelves *shelves = answer->context;
    const CustomItemPage *page = LW_BODY(answer->envelope, CustomItemPage);
    if (page == NULL) {
        sim_problem(world, "The workshop did not list its items: %s", answer->refusal);
        return;
    }
    struct lw_arena *arena = sim_arena(world);
    for (size_t i = 0; i < page->n_entries; i++) {
        const CustomItemEntry *entry = lw_message_clone(arena, page->entries[i]);
        if ((size_t)entry->role >= SHELF_COUNT ||
            (entry->role == ROLE_GEAR && entry->item->durability == NULL))
            continue;
        struct shelf *shelf = &shelves->by_role[entry->role];
        LW_APPEND(arena, shelf->entries, shelf->count, entry);
        lw_map_put(arena, &shelf->by_id, entry->item->custom_item_id, entry);
    }
    if (page->next != 0)
        ask_for_page(world, shelves, page->next);
}

static void ask_for_page(struct sim_world *world, struct shelves *shelves, uint32_t start)
{
    ListCustomItems *list = LW_NEW(sim_scratch(world), ListCustomItems);
    list->start = start;
    SIM_SEND(world, list, .kind = SIM_QUERY, .subject = "catalog", .then = on_page,
             .context = shelves);
}

void shelves_stock(struct sim_world *world, struct shelves *shelves)
{
    ask_for_page(world, shelves, 0);
}

const CustomItemEntry *shelves_any(struct sim_world *world, const struct shelves *shelves,
                                   CustomItemRole role)
{
    const struct shelf *shelf = &shelves->by_role[role];
    return shelf->count > 0 ? shelf->entries[sim_random(world, (uint32_t)shelf->count)] : NULL;
}

static Item *mob_drop(struct sim_world *world)
{
    static const struct {
        const char *material;
        const char *enchantment;
    } kinds[] = {
        {"DIAMOND_SWORD", "sharpness"},
        {"BOW", "power"},
        {"IRON_CHESTPLATE", "protection"},
        {"DIAMOND_BOOTS", "feather_falling"},
    };
    struct lw_arena *arena = sim_scratch(world);
    uint32_t kind = sim_random(world, LW_COUNT(kinds));
    Item *item = lw_item_new(arena, kinds[kind].material, 1);
    item->elite = true;
    item->durability = LW_NEW(arena, Durability);
    Enchantment *enchantment = LW_NEW(arena, Enchantment);
    enchantment->name = LW_BORROW(kinds[kind].enchantment);
    enchantment->level = 1 + sim_random(world, DROP_ENCHANTMENT_MAX);
    LW_APPEND(arena, item->enchantments, item->n_enchantments, enchantment);
    return item;
}

Item *shelves_find_gear(struct sim_world *world, const struct shelves *shelves,
                        struct sim_player *player)
{
    struct lw_arena *arena = sim_scratch(world);
    const CustomItemEntry *entry =
        sim_chance(world, 0.3) ? shelves_any(world, shelves, ROLE_GEAR) : NULL;
    Item *item = entry != NULL ? lw_message_clone(arena, entry->item) : mob_drop(world);
    item->level = sim_random(world, LEVELS);
    item->durability->damage = sim_random(world, DAMAGE_MAX);
    item->owner = LW_BORROW(player->id);
    item->serial = LW_BORROW(sim_fresh_id(world, "item"));
    item->blob = lw_message_field(lw_text_bytes(item->serial));
    sim_find(world, player, lw_good_item(arena, item));
    return item;
}

static bool has_role(const struct shelves *shelves, const Item *item, CustomItemRole role)
{
    if (role == ROLE_GEAR)
        return item->elite && item->durability != NULL;
    return lw_map_get(&shelves->by_role[role].by_id, item->custom_item_id) != NULL;
}

/* Mostly something that the player has, so that what one worker delivers is staked at another. */
static Item *from_inventory(struct sim_world *world, const struct shelves *shelves,
                            const struct sim_player *player, CustomItemRole role)
{
    size_t count;
    Item **items = sim_items(world, player, &count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (has_role(shelves, items[i], role))
            items[kept++] = items[i];
    return kept > 0 && sim_chance(world, 0.7) ? items[sim_random(world, (uint32_t)kept)] : NULL;
}

Item *shelves_gear(struct sim_world *world, const struct shelves *shelves,
                   struct sim_player *player)
{
    Item *item = from_inventory(world, shelves, player, ROLE_GEAR);
    if (item == NULL)
        return shelves_find_gear(world, shelves, player);
    item->amount = 1;
    return item;
}

Item *shelves_supply(struct sim_world *world, const struct shelves *shelves,
                     struct sim_player *player, CustomItemRole role)
{
    Item *item = from_inventory(world, shelves, player, role);
    const CustomItemEntry *entry = item == NULL ? shelves_any(world, shelves, role) : NULL;
    if (entry == NULL)
        return item;
    item = lw_item_with_amount(sim_scratch(world), entry->item, 1 + sim_random(world, STACK_MAX));
    item->owner = LW_BORROW(entry->soulbound ? player->id : "");
    sim_find(world, player, lw_good_item(sim_scratch(world), item));
    return item;
}
