/* Players mine, kill, spend and send, and each payout is worked out again from the sources. */
#include <inttypes.h>
#include <math.h>

#include "proto/fragments.h"
#include "tools/simulate/play.h"

#define ANYONE "everyone"

enum {
    THOUSANDTHS = 1000,
    PERCENT = 100,
    VEIN_MAX_BLOCKS = 64,
    STACK_MAX_MOBS = 20,
    SWINGS_MAX = 8,
    PRICE_MAX_THOUSANDTHS = 20 * THOUSANDTHS,
};

struct mine {
    FragmentSources *sources;   /* NULL until it is answered. */
    const char *config_version; /* That they are of. */
};

/* What an event that wants an answer should pay. */
struct swing {
    const FragmentSource *source;
    double bonus_percent;
    uint32_t rolls;
    uint32_t stack;
    bool barred;
};

static void on_sources(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct mine *mine = state;
    const FragmentSources *sources = LW_BODY(answer->envelope, FragmentSources);
    if (sources == NULL)
        sim_problem(world, "The fragments worker did not list its sources: %s", answer->refusal);
    else
        mine->sources = lw_message_clone(sim_arena(world), sources);
    mine->config_version = lw_text_copy(sim_arena(world), answer->header->config_version);
}

static void *start(struct sim_world *world)
{
    SIM_SEND(world, LW_NEW(sim_scratch(world), GetFragmentSources), .kind = SIM_QUERY,
             .subject = ANYONE, .then = on_sources);
    return LW_ALLOC(sim_arena(world), struct mine, 1);
}

static bool pays_for(const struct swing *swing, const FragmentsEarned *earned, double units)
{
    double due = swing->source->amount * units * (1 + swing->bonus_percent / PERCENT) * THOUSANDTHS;
    due *= earned->booster_multiplier > 0 ? earned->booster_multiplier : 1;
    /* Half a thousandth for the rounding, and a little for amounts that count to six decimals. */
    return fabs((double)earned->thousandths - due) <= 0.5 + due * 1e-6 + units * 1e-2;
}

static void on_earned(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    const struct mine *mine = state;
    const struct swing *swing = answer->context;
    const FragmentsEarned *earned = LW_BODY(answer->envelope, FragmentsEarned);
    if (earned == NULL || answer->refusal[0] != '\0' ||
        !lw_text_equal(answer->header->config_version, mine->config_version))
        return;
    bool certain = swing->source->chance_percent >= PERCENT;
    uint32_t most = swing->barred ? 0 : swing->rolls;
    if (earned->hits > most || (certain && earned->hits < most) ||
        !(pays_for(swing, earned, earned->hits) ||
          pays_for(swing, earned, (double)earned->hits * swing->stack)))
        sim_problem(world, "%s paid %" PRId64 " thousandths for %" PRIu32 " hits of %" PRIu32 ".",
                    swing->source->name, earned->thousandths, earned->hits, most);
}

/* The fields that both kinds of event have. */
struct whereabouts {
    char *name;
    char *world;
    char **permissions;
    size_t permission_count;
};

static struct whereabouts plan(struct sim_world *world, const FragmentSources *sources,
                               const struct sim_player *player, struct swing *swing)
{
    const FragmentSource *source = swing->source;
    struct whereabouts at = {.name = source->name, .world = LW_BORROW("simulated")};
    if (sim_chance(world, 0.1))
        at.name = lw_text_lower(sim_scratch(world), source->name);
    else if (source->n_legacy_names > 0 && sim_chance(world, 0.1))
        at.name = source->legacy_names[sim_random(world, (uint32_t)source->n_legacy_names)];
    if (sources->n_world_blacklist > 0 && sim_chance(world, 0.05)) {
        at.world = sources->world_blacklist[0];
        swing->barred = true;
    }
    size_t rank = player->index % (sources->n_bonuses + 2);
    for (size_t i = 0; rank < sources->n_bonuses && at.permission_count == 0; i++) {
        if (!lw_text_equal_any_case(sources->bonuses[i]->permission,
                                    sources->bonuses[rank]->permission))
            continue;
        at.permissions = &sources->bonuses[i]->permission;
        at.permission_count = 1;
        swing->bonus_percent = sources->bonuses[i]->percent;
    }
    return at;
}

static const void *break_blocks(struct sim_world *world, const FragmentSources *sources,
                                const struct sim_player *player, struct swing *swing)
{
    swing->source = sources->blocks[sim_random(world, (uint32_t)sources->n_blocks)];
    struct whereabouts at = plan(world, sources, player, swing);
    BlockBroken *broken = LW_NEW(sim_scratch(world), BlockBroken);
    broken->material = at.name;
    broken->world = at.world;
    broken->permissions = at.permissions;
    broken->n_permissions = at.permission_count;
    if (sim_chance(world, 0.1))
        broken->count = swing->rolls = 1 + sim_random(world, VEIN_MAX_BLOCKS);
    broken->placed_by_player = sim_chance(world, 0.05);
    swing->barred |= broken->placed_by_player && !sources->placed_blocks_pay;
    sim_count(world, "blocks broken", swing->rolls);
    return broken;
}

static const void *kill_mob(struct sim_world *world, const FragmentSources *sources,
                            const struct sim_player *player, struct swing *swing)
{
    swing->source = sources->entities[sim_random(world, (uint32_t)sources->n_entities)];
    struct whereabouts at = plan(world, sources, player, swing);
    MobKilled *killed = LW_NEW(sim_scratch(world), MobKilled);
    killed->entity = at.name;
    killed->world = at.world;
    killed->permissions = at.permissions;
    killed->n_permissions = at.permission_count;
    killed->stack = swing->stack = 1 + sim_random(world, STACK_MAX_MOBS);
    killed->sneaking = sim_chance(world, 0.5);
    sim_count(world, "mobs killed", 1);
    return killed;
}

/* Most events want no answer, as on a real server. The last has an id, and is checked. */
static void earn(struct sim_world *world, const FragmentSources *sources, struct sim_player *player)
{
    for (uint32_t left = 1 + sim_random(world, SWINGS_MAX); left > 0; left--) {
        struct swing *swing =
            LW_ALLOC(left == 1 ? sim_arena(world) : sim_scratch(world), struct swing, 1);
        *swing = (struct swing){.rolls = 1, .stack = 1};
        bool mines = sources->n_entities == 0 || (sources->n_blocks > 0 && sim_chance(world, 0.75));
        const void *event = (mines ? break_blocks : kill_mob)(world, sources, player, swing);
        if (left == 1)
            SIM_SEND(world, event, .player = player, .then = on_earned, .context = swing);
        else
            SIM_SEND(world, event, .kind = SIM_SILENT_EVENT, .player = player);
    }
}

static void on_balance(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const FragmentsBalance *balance = LW_BODY(answer->envelope, FragmentsBalance);
    if (balance == NULL)
        return;
    if (balance->thousandths < 0 ||
        (answer->refusal[0] != '\0' && balance->change_thousandths != 0))
        sim_problem(world, "%s left a balance of %" PRId64 " thousandths, changed by %" PRId64 ".",
                    answer->header->command, balance->thousandths, balance->change_thousandths);
    if (answer->refusal[0] == '\0')
        sim_count(world, answer->context, 1);
}

static void on_top(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const FragmentsTop *top = LW_BODY(answer->envelope, FragmentsTop);
    for (size_t i = 1; top != NULL && i < top->n_entries; i++)
        if (top->entries[i]->thousandths > top->entries[i - 1]->thousandths)
            sim_problem(world, "The leaderboard's place %zu is above the one before it.", i + 1);
}

static void administer(struct sim_world *world, const struct sim_player *player, int64_t amount)
{
    GiveFragments *give = LW_NEW(sim_scratch(world), GiveFragments);
    TakeFragments *take = LW_NEW(sim_scratch(world), TakeFragments);
    SetFragments *set = LW_NEW(sim_scratch(world), SetFragments);
    give->thousandths = take->thousandths = set->thousandths = amount;
    const void *bodies[] = {give, take, set};
    SIM_SEND(world, bodies[sim_random(world, LW_COUNT(bodies))], .subject = player->id,
             .then = on_balance, .context = LW_BORROW("admin changes"));
}

static void trade(struct sim_world *world, struct sim_player *player)
{
    int64_t amount = 1 + sim_random(world, PRICE_MAX_THOUSANDTHS);
    const struct sim_player *other =
        sim_player_at(world, sim_random(world, (uint32_t)sim_player_count(world)));
    if (sim_chance(world, 0.2)) {
        administer(world, player, amount);
    } else if (other != player && sim_chance(world, 0.5)) {
        SendFragments *send = LW_NEW(sim_scratch(world), SendFragments);
        send->thousandths = amount;
        send->to = LW_BORROW(other->id);
        SIM_SEND(world, send, .player = player, .then = on_balance,
                 .context = LW_BORROW("transfers"));
    } else {
        SpendFragments *spend = LW_NEW(sim_scratch(world), SpendFragments);
        spend->thousandths = amount;
        spend->reason = LW_BORROW("rankup");
        SIM_SEND(world, spend, .player = player, .then = on_balance,
                 .context = LW_BORROW("purchases"));
    }
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    const FragmentSources *sources = ((struct mine *)state)->sources;
    if (sources != NULL && sources->n_blocks + sources->n_entities > 0)
        earn(world, sources, player);
    if (sim_chance(world, 0.4))
        trade(world, player);
    if (sim_chance(world, 0.05))
        SIM_SEND(world, LW_NEW(sim_scratch(world), GetFragments), .kind = SIM_QUERY,
                 .player = player, .then = on_balance, .context = LW_BORROW("balances read"));
    if (sim_chance(world, 0.05))
        SIM_SEND(world, LW_NEW(sim_scratch(world), GetFragmentsTop), .kind = SIM_QUERY,
                 .player = player, .then = on_top);
}

const struct sim_play sim_fragments_play = {
    .worker = &lw_fragments_contract,
    .weight = 10,
    .start = start,
    .act = act,
};
