/*
 * A web shop that sells items by UUID and by name, and sends some orders again by either route.
 * Also players who look into their mailbox.
 */
#include "game/name.h"
#include "proto/mailbox.h"
#include "tools/simulate/play.h"

enum {
    RETRY_MAX_MS = 3000
};

struct order {
    const char *id;
    const struct sim_player *buyer;
    const char *ware;
    uint32_t amount;
};

static const char *const wares[] = {"DIAMOND", "GOLDEN_APPLE", "ENDER_PEARL"};

static void *start(struct sim_world *world)
{
    (void)world;
    return NULL;
}

static void send_order(struct sim_world *world, void *state, void *context);

static void on_sold(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (sim_blames_a_clock(answer))
        return;
    if (*answer->refusal != '\0')
        sim_problem(world, "A shop's grant was refused: %s", answer->header->refusal->message);
    else
        sim_count(world, LW_BODY(answer->envelope, NameGrant) ? "grants by name" : "grants", 1);
    if (!sim_is_ending(world) && sim_chance(world, 0.3))
        sim_after(world, sim_random(world, RETRY_MAX_MS), send_order, answer->context);
}

static void send_order(struct sim_world *world, void *state, void *context)
{
    (void)state;
    struct lw_arena *arena = sim_scratch(world);
    struct order *order = context;
    Good *thanks = LW_NEW(arena, Good);
    thanks->kind_case = GOOD__KIND_TRIGGER;
    thanks->trigger = lw_text_format(arena, SIM_ORDER_TRIGGER "%s", order->id);
    Deposit *deposit = LW_NEW(arena, Deposit);
    deposit->reason = "shop";
    LW_APPEND(arena, deposit->goods, deposit->n_goods,
              lw_good_item(arena, lw_item_new(arena, order->ware, order->amount)));
    LW_APPEND(arena, deposit->goods, deposit->n_goods, thanks);
    struct sim_request request = {.body = deposit,
                                  .subject = order->buyer->id,
                                  .request_id = order->id,
                                  .then = on_sold,
                                  .context = order};
    if (sim_chance(world, 0.5)) {
        GrantByName *grant = LW_NEW(arena, GrantByName);
        lw_message_set_body(grant, deposit);
        request.body = grant;
        request.subject = lw_name_subject(arena, order->buyer->name);
    }
    sim_send(world, &request);
}

/* The buyer may be offline, or may never have joined yet. */
static void sell(struct sim_world *world)
{
    struct order *order = LW_ALLOC(sim_arena(world), struct order, 1);
    order->id = sim_fresh_id(world, "order");
    order->buyer = sim_player_at(world, sim_random(world, (uint32_t)sim_player_count(world)));
    order->ware = wares[sim_random(world, LW_COUNT(wares))];
    order->amount = 1 + sim_random(world, 16);
    send_order(world, NULL, order);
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
