/* Players scrap, repair and unbind their gear, and buy or find custom items. */
#include "tools/simulate/workshop_shelves.h"

enum {
    SCRAPPED_STACKS_MAX = 3,
    DROP_LEVELS = 200,
};

static void *start(struct sim_world *world)
{
    struct shelves *shelves = LW_ALLOC(sim_arena(world), struct shelves, 1);
    shelves_stock(world, shelves);
    return shelves;
}

static void on_scrapped(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const ScrapReport *report = LW_BODY(answer->envelope, ScrapReport);
    if (report == NULL || answer->refusal[0] != '\0')
        return;
    for (size_t i = 0; i < report->n_stacks; i++) {
        const ScrappedStack *stack = report->stacks[i];
        if (stack->successes + stack->failures != (stack->refusal == NULL ? 1 : 0))
            sim_problem(world, "One scrapped item had %u successes and %u failures.",
                        stack->successes, stack->failures);
    }
    sim_count(world, "items scrapped", report->successes + report->failures);
    sim_count(world, "scrap won", report->successes);
}

static void scrap(struct sim_world *world, const struct shelves *shelves, struct sim_player *player)
{
    struct sim_stake stake = {.items = {shelves_gear(world, shelves, player)}};
    uint32_t stacks = 1 + sim_random(world, SCRAPPED_STACKS_MAX);
    for (uint32_t i = 1; i < stacks; i++)
        stake.items[i] = shelves_find_gear(world, shelves, player);
    SIM_SEND(world, LW_NEW(sim_scratch(world), ScrapItems), .player = player, .stake = &stake,
             .then = on_scrapped);
}

static void on_repaired(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (answer->refusal[0] == '\0')
        sim_count(world, "repairs", 1);
}

static void on_unbound(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const WorkshopItem *unbound = LW_BODY(answer->envelope, WorkshopItem);
    if (unbound == NULL)
        return;
    if (unbound->item->owner[0] != '\0')
        sim_problem(world, "An unbound item still belongs to %s.", unbound->item->owner);
    sim_count(world, "items unbound", 1);
}

static void spend_on_gear(struct sim_world *world, const struct shelves *shelves,
                          struct sim_player *player, CustomItemRole role)
{
    const Item *consumable = shelves_supply(world, shelves, player, role);
    if (consumable == NULL)
        return;
    struct lw_arena *arena = sim_scratch(world);
    const Item *gear = shelves_find_gear(world, shelves, player);
    struct sim_stake stake = {.items = {gear, consumable}};
    if (role == CUSTOM_ITEM_ROLE_REPAIR_SCRAP)
        SIM_SEND(world, LW_NEW(arena, RepairItem), .player = player, .stake = &stake,
                 .then = on_repaired);
    else
        SIM_SEND(world, LW_NEW(arena, UnbindItem), .player = player, .stake = &stake,
                 .then = on_unbound);
}

static void on_given(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (answer->refusal[0] == '\0')
        sim_count(world, "custom items given", 1);
}

static void get_item(struct sim_world *world, const struct shelves *shelves,
                     struct sim_player *player)
{
    const CustomItemEntry *book = shelves_any(world, shelves, CUSTOM_ITEM_ROLE_BOOK);
    if (book != NULL && sim_chance(world, 0.5)) {
        GiveCustomItem *give = LW_NEW(sim_scratch(world), GiveCustomItem);
        give->custom_item_id = book->item->custom_item_id;
        give->amount = 1;
        SIM_SEND(world, give, .player = player, .then = on_given);
        return;
    }
    DrawCustomItem *draw = LW_NEW(sim_scratch(world), DrawCustomItem);
    draw->level = sim_random(world, DROP_LEVELS);
    SIM_SEND(world, draw, .player = player, .then = on_given);
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    uint32_t tenth = sim_random(world, 10);
    if (tenth < 4)
        scrap(world, state, player);
    else if (tenth < 7)
        spend_on_gear(world, state, player, CUSTOM_ITEM_ROLE_REPAIR_SCRAP);
    else if (tenth < 8)
        spend_on_gear(world, state, player, CUSTOM_ITEM_ROLE_UNBIND_SCROLL);
    else
        get_item(world, state, player);
}

const struct sim_play sim_workshop_play = {
    .worker = &lw_workshop_contract,
    .weight = 10,
    .start = start,
    .act = act,
};
