/* A web shop that sells items by UUID and by name, and players who look into their mailbox. */
#include "cli/simulate/play.h"
#include "game/name.h"
#include "proto/mailbox.h"

static const char *const wares[] = {"DIAMOND", "GOLDEN_APPLE", "ENDER_PEARL"};

static void *start(struct sim_world *world)
{
    (void)world;
    return NULL;
}

static void on_sold(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (sim_blames_a_clock(answer))
        return;
    if (*answer->refusal != '\0')
        sim_problem(world, "A shop's grant was refused: %s", answer->header->refusal->message);
    else
        sim_count(world, LW_BODY(answer->envelope, NameGrant) ? "grants by name" : "grants", 1);
}

static Item *some_ware(struct sim_world *world)
{
    return lw_item_new(sim_scratch(world), wares[sim_random(world, LW_COUNT(wares))],
                       1 + sim_random(world, 16));
}

/* The buyer may be offline, or may never have joined yet. */
static void sell(struct sim_world *world)
{
    struct lw_arena *arena = sim_scratch(world);
    const struct sim_player *buyer =
        sim_player_at(world, sim_random(world, (uint32_t)sim_player_count(world)));
    Deposit *deposit = LW_NEW(arena, Deposit);
    deposit->reason = "shop";
    LW_APPEND(arena, deposit->goods, deposit->n_goods, lw_good_item(arena, some_ware(world)));
    if (sim_chance(world, 0.5)) {
        SIM_SEND(world, deposit, .subject = buyer->id, .then = on_sold);
        return;
    }
    GrantByName *grant = LW_NEW(arena, GrantByName);
    lw_message_set_body(grant, deposit);
    SIM_SEND(world, grant, .subject = lw_name_subject(arena, buyer->name), .then = on_sold);
}

static void on_listed(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (LW_BODY(answer->envelope, MailboxPage) != NULL)
        sim_count(world, "listings", 1);
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    (void)state;
    if (sim_chance(world, 0.8))
        sell(world);
    else
        SIM_SEND(world, LW_NEW(sim_scratch(world), ListMailbox), .kind = SIM_QUERY,
                 .player = player, .then = on_listed);
}

const struct sim_play sim_mailbox_play = {
    .worker = &lw_mailbox_contract,
    .weight = 4,
    .start = start,
    .act = act,
};
