/* A host takes each order when it is reminded, and finishes it. */
#include "tools/simulate/boss_orders.h"

#include <inttypes.h>

#include "proto/boss.h"

struct taking {
    struct boss_orders *orders;
    const char *run;
};

void boss_orders_crash(struct sim_world *world, struct boss_orders *orders,
                       const struct sim_server *server)
{
    lw_map_put(sim_arena(world), &orders->runs, sim_server_id(server),
               LW_BORROW(sim_fresh_id(world, "run")));
}

static void take(struct sim_world *world, struct boss_orders *orders,
                 const struct sim_answer *answer, uint64_t after);

static void check_taker(struct sim_world *world, const struct taking *taking, const char *encounter,
                        const BossOrder *order)
{
    const char *name = lw_text_format(sim_arena(world), "%s/%" PRIu64, encounter, order->number);
    const char *taker = lw_map_get(&taking->orders->takers, name);
    if (taker != NULL && !lw_text_equal(taker, taking->run))
        sim_problem(world, "The commands of the order %s were given to two runs.", name);
    lw_map_put(sim_arena(world), &taking->orders->takers, name, LW_BORROW(taking->run));
}

static void on_taken(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const struct taking *taking = answer->context;
    const BossOrder *order = LW_BODY(answer->envelope, BossOrder);
    if (order == NULL || order->number == 0)
        return;
    if (order->n_console_commands > 0)
        check_taker(world, taking, answer->header->subject, order);
    FinishBossOrder *finish = LW_NEW(sim_scratch(world), FinishBossOrder);
    finish->number = order->number;
    if (SIM_SEND(world, finish, .server = answer->server, .subject = answer->header->subject))
        sim_count(world, "host orders", 1);
    take(world, taking->orders, answer, order->number);
}

static void take(struct sim_world *world, struct boss_orders *orders,
                 const struct sim_answer *answer, uint64_t after)
{
    const char *run = lw_map_get(&orders->runs, sim_server_id(answer->server));
    struct taking *taking = LW_ALLOC(sim_arena(world), struct taking, 1);
    *taking = (struct taking){orders, run != NULL ? run : "first"};
    TakeBossOrder *command = LW_NEW(sim_scratch(world), TakeBossOrder);
    command->run = LW_BORROW(taking->run);
    command->after = after;
    SIM_SEND(world, command, .kind = SIM_QUERY, .server = answer->server,
             .subject = answer->header->subject, .then = on_taken, .context = taking);
}

bool boss_orders_hear(struct sim_world *world, struct boss_orders *orders,
                      const struct sim_answer *answer)
{
    if (LW_BODY(answer->envelope, BossOrderWaiting) == NULL)
        return false;
    take(world, orders, answer, 0);
    return true;
}
