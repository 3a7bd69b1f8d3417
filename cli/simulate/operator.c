/* The support desk. It reads each case, looks at the player's save, and resolves it by that. */
#include "base/checked.h"
#include "cli/simulate/state.h"
#include "game/goods.h"
#include "game/player.h"

enum {
    LOOK_AGAIN_MS = 500
};

struct sim_case {
    TAILQ_ENTRY(sim_case) in_world;
    const char *id, *subject;
    bool open;
    int64_t look_at_ms;
};

void sim_operator_observe(struct sim_world *world, const AuditEvent *event)
{
    bool opened = lw_text_equal(event->outcome, "case_opened");
    if (!lw_text_equal(event->worker, lw_mailbox_contract.name) || event->n_case_ids == 0 ||
        (!opened && !lw_text_equal(event->outcome, "case_closed")))
        return;
    struct sim_case *known = sim_entry(world, &world->cases, event->case_ids[0], sizeof *known);
    if (known->open == opened)
        return;
    known->open = opened;
    if (!opened) {
        TAILQ_REMOVE(&world->open_cases, known, in_world);
        world->progress.cases_resolved++;
        return;
    }
    known->id = lw_text_copy(&world->arena, event->case_ids[0]);
    known->subject = lw_text_copy(&world->arena, event->subject);
    known->look_at_ms = world->now_ms + sim_between_ms(world, 0, LOOK_AGAIN_MS);
    TAILQ_INSERT_TAIL(&world->open_cases, known, in_world);
    world->progress.cases_opened++;
}

static bool is_unsent_stake(const Case *shown)
{
    return lw_text_equal(shown->cause->code, LW_CASE_STAKE_SAVE_UNKNOWN);
}

/* Each verdict is UNSPECIFIED while nobody could tell. */
static CaseResolution judge_delivery(struct sim_world *world, const Case *shown)
{
    const struct sim_change *given =
        lw_map_get(&world->changes, sim_handover_key(world, shown->delivery_id, shown->handover));
    if (given != NULL && given->fate == SIM_UNSAVED)
        return CASE_RESOLUTION_UNSPECIFIED;
    if (given != NULL)
        return given->fate == SIM_SAVED ? CASE_RESOLUTION_RECEIVED : CASE_RESOLUTION_PAY;
    /* A server whose clock is behind could still give it. */
    bool may_yet_give =
        lw_text_equal(shown->cause->code, "LEASE_ENDED") &&
        (world->options.host.skew_ms != NULL || world->now_ms < shown->opened_at_ms);
    return may_yet_give ? CASE_RESOLUTION_UNSPECIFIED : CASE_RESOLUTION_PAY;
}

static CaseResolution judge(struct sim_world *world, const Case *shown)
{
    if (shown->kind == CASE_KIND_DELIVERY)
        return judge_delivery(world, shown);
    if (world->options.crates_may_go && lw_text_equal(shown->cause->code, "UNKNOWN_CRATE"))
        return CASE_RESOLUTION_DISCARD;
    if (shown->kind != CASE_KIND_GOODS) {
        sim_problem(world, "The case %s should never have been needed: %s: %s", shown->case_id,
                    shown->cause->code, shown->cause->message);
        return CASE_RESOLUTION_DISCARD;
    }
    if (!is_unsent_stake(shown))
        return lw_player_is_id(shown->subject) && shown->n_goods > 0 ? CASE_RESOLUTION_PAY
                                                                     : CASE_RESOLUTION_DISCARD;
    const struct sim_change *taken = lw_map_get(&world->changes, shown->request_id);
    return taken != NULL && taken->fate == SIM_SAVED ? CASE_RESOLUTION_PAY
                                                     : CASE_RESOLUTION_RECEIVED;
}

/* No worker saw this stake, so its case is what the books have in place of an audit event. */
static void enter_stake(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const Case *paid = LW_BODY(answer->envelope, Case);
    struct sim_inventory *inventory =
        paid != NULL ? sim_inventory_in(world, paid->subject, paid->realm) : NULL;
    for (size_t i = 0; inventory != NULL && i < paid->n_goods; i++) {
        struct sim_holding *holding = sim_holding_of(world, inventory, paid->goods[i]);
        holding->staked = lw_saturating_add(holding->staked, lw_good_units(paid->goods[i]));
    }
}

static void resolve(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct sim_case *known = answer->context;
    known->look_at_ms = world->now_ms + LOOK_AGAIN_MS;
    const Case *shown = LW_BODY(answer->envelope, Case);
    ResolveCase *verdict = LW_NEW(&world->scratch, ResolveCase);
    if (shown == NULL || (verdict->resolution = judge(world, shown)) == CASE_RESOLUTION_UNSPECIFIED)
        return;
    verdict->case_id = shown->case_id;
    verdict->reason = "The simulated operator looked at the player's save.";
    bool pays_stake = is_unsent_stake(shown) && verdict->resolution == CASE_RESOLUTION_PAY;
    SIM_SEND(world, verdict, .subject = shown->subject, .then = pays_stake ? enter_stake : NULL);
}

void sim_operator_step(struct sim_world *world)
{
    struct sim_case *known;
    TAILQ_FOREACH (known, &world->open_cases, in_world) {
        if (known->look_at_ms > world->now_ms)
            continue;
        ShowCase *show = LW_NEW(&world->scratch, ShowCase);
        show->case_id = LW_BORROW(known->id);
        if (SIM_SEND(world, show, .kind = SIM_QUERY, .subject = known->subject, .then = resolve,
                     .context = known))
            known->look_at_ms = INT64_MAX;
    }
}
