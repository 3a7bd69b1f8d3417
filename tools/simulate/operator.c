/*
 * Simulated support staff. They read each case and resolve it by what the player's save holds. This
 * file also detects an order that is paid twice.
 */
#include "base/checked.h"
#include "game/goods.h"
#include "game/player.h"
#include "tools/simulate/state.h"

enum {
    LOOK_AGAIN_MS = 500
};

struct sim_case {
    TAILQ_ENTRY(sim_case) in_world;
    const char *id, *subject;
    bool open;
    struct sim_inventory *awaited; /* Whose save will settle it, if it is such a stake. */
    int64_t seen_at_ms, look_at_ms;
};

static void await_save(struct sim_world *world, struct sim_case *known,
                       struct sim_inventory *inventory)
{
    if (known->awaited != NULL) {
        known->awaited->stakes_in_doubt--;
        world->books.stakes_in_doubt--;
    }
    known->awaited = inventory;
    if (inventory != NULL) {
        inventory->stakes_in_doubt++;
        world->books.stakes_in_doubt++;
    }
}

static void observe_case(struct sim_world *world, const AuditEvent *event, const char *id,
                         const char *outcome)
{
    struct sim_case *known = sim_entry(world, &world->cases, id, sizeof *known);
    bool awaits =
        lw_text_equal(outcome, "awaits_save") && lw_text_equal(event->command, "open_case");
    await_save(world, known, awaits ? sim_inventory_in(world, event->subject, event->realm) : NULL);
    bool opened = lw_text_equal(outcome, "case_opened");
    if (known->open == opened)
        return;
    known->open = opened;
    if (!opened) {
        TAILQ_REMOVE(&world->open_cases, known, in_world);
        world->progress.cases_resolved++;
        return;
    }
    known->id = lw_text_copy(&world->arena, id);
    known->subject = lw_text_copy(&world->arena, event->subject);
    known->seen_at_ms = world->now_ms;
    known->look_at_ms = world->now_ms + sim_between_ms(world, 0, LOOK_AGAIN_MS);
    TAILQ_INSERT_TAIL(&world->open_cases, known, in_world);
    world->progress.cases_opened++;
}

/* NULL unless the good is what an order of the mailbox's play gives. */
static bool *order_is_paid(struct sim_world *world, const char *player, const Good *good)
{
    if (good->kind_case != GOOD__KIND_TRIGGER ||
        !lw_text_starts_with(good->trigger, SIM_ORDER_TRIGGER))
        return NULL;
    const char *key = lw_text_format(&world->scratch, "%s %s", player, good->trigger);
    return sim_entry(world, &world->paid_orders, key, sizeof(bool));
}

/* It goes by the goods, so it does not depend on what a worker says of the order. */
static void check_orders(struct sim_world *world, const AuditEvent *event, const DeliveryStep *step)
{
    for (size_t i = 0; step->kind == DELIVERY_STEP_KIND_DEPOSITED && i < step->n_goods; i++) {
        const Good *good = step->goods[i];
        bool *paid = order_is_paid(world, event->subject, good);
        if (paid == NULL)
            continue;
        if (*paid)
            sim_problem(world, "The order %s paid %s twice.",
                        good->trigger + strlen(SIM_ORDER_TRIGGER), event->subject);
        *paid = true;
    }
}

void sim_operator_observe(struct sim_world *world, const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_delivery_steps; i++)
        check_orders(world, event, event->delivery_steps[i]);
    if (!lw_text_equal(event->worker, lw_mailbox_contract.name) || event->refusal != NULL)
        return;
    world->progress.doubts_settled += lw_text_equal(event->outcome, "doubt_settled");
    /* A delivery that is given again in part closes its own case, and opens one for the rest. */
    bool splits = lw_text_equal(event->command, "report_save") && event->n_case_ids == 2;
    for (size_t i = 0; i < event->n_case_ids; i++)
        observe_case(world, event, event->case_ids[i],
                     splits && i == 0 ? "doubt_settled" : event->outcome);
}

static bool has_cause(const Case *shown, const char *code)
{
    return lw_text_equal(shown->cause->code, code);
}

/* NULL if the game never moved the case's goods. */
static const struct sim_change *change_of(struct sim_world *world, const Case *shown)
{
    return lw_map_get(&world->changes,
                      *shown->delivery_id != '\0'
                          ? sim_handover_key(world, shown->delivery_id, shown->handover)
                          : shown->request_id);
}

/* The visit that got a hand-over could still give it, so the operator has the player leave. */
static bool may_yet_move(struct sim_world *world, const struct sim_case *known)
{
    struct sim_person *person = lw_map_get(&world->people_by_id, known->subject);
    if (person->host == NULL || person->joined_at_ms > known->seen_at_ms)
        return false;
    sim_quit(world, &person->player);
    return true;
}

/* Each verdict is UNSPECIFIED while nobody could tell. */
static CaseResolution judge_by_save(struct sim_world *world, const struct sim_case *known,
                                    const Case *shown)
{
    const struct sim_change *change = change_of(world, shown);
    if (change != NULL ? change->fate == SIM_UNSAVED : may_yet_move(world, known))
        return CASE_RESOLUTION_UNSPECIFIED;
    bool moved = change != NULL && (change->fate == SIM_SAVED || has_cause(shown, "OUTSIDE_SAVE"));
    bool is_delivery = *shown->delivery_id != '\0';
    return moved == is_delivery ? CASE_RESOLUTION_RECEIVED : CASE_RESOLUTION_PAY;
}

static CaseResolution judge(struct sim_world *world, const struct sim_case *known,
                            const Case *shown)
{
    bool is_outside = has_cause(shown, "OUTSIDE_SAVE");
    if (shown->kind == CASE_KIND_DELIVERY || is_outside ||
        has_cause(shown, LW_CASE_STAKE_SAVE_UNKNOWN) || has_cause(shown, "EVIDENCE_GONE")) {
        if (is_outside ? !world->options.has_outside_goods : !world->options.keeps_no_evidence)
            sim_problem(world, "The player's save should have settled the case %s: %s: %s",
                        shown->case_id, shown->cause->code, shown->cause->message);
        return judge_by_save(world, known, shown);
    }
    if (world->options.crates_may_go && has_cause(shown, "UNKNOWN_CRATE"))
        return CASE_RESOLUTION_DISCARD;
    if (shown->kind != CASE_KIND_GOODS) {
        sim_problem(world, "The case %s should never have been needed: %s: %s", shown->case_id,
                    shown->cause->code, shown->cause->message);
        return CASE_RESOLUTION_DISCARD;
    }
    return lw_player_is_id(shown->subject) && shown->n_goods > 0 ? CASE_RESOLUTION_PAY
                                                                 : CASE_RESOLUTION_DISCARD;
}

/* These goods are deposited though no worker saw them go, so the books take the case's word. */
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
    if (shown == NULL ||
        (verdict->resolution = judge(world, known, shown)) == CASE_RESOLUTION_UNSPECIFIED)
        return;
    verdict->case_id = shown->case_id;
    verdict->reason = "The simulated operator looked at the player's save.";
    bool pays_stake = shown->kind == CASE_KIND_GOODS && has_cause(shown, "OUTSIDE_SAVE") &&
                      verdict->resolution == CASE_RESOLUTION_PAY;
    for (size_t i = 0; pays_stake && i < shown->n_goods; i++) {
        bool *paid = order_is_paid(world, shown->subject, shown->goods[i]);
        if (paid != NULL)
            *paid = false;
    }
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
