/*
 * Live events: a shop that sells boosters and sends its orders again, staff who run boosters and
 * give to everyone online, and players who claim their daily rewards twice at once. `verify` checks
 * what all of this paid.
 */
#include <inttypes.h>

#include "base/map.h"
#include "game/boosters.h"
#include "game/name.h"
#include "proto/mailbox.h"
#include "tools/simulate/play.h"

enum {
    BOOSTER_MAX_MS = 8000,
    SHARED_BOOSTERS_MAX = 4, /* At once, however many players there are. */
    GIFT_GAP_MS = 4000,
    RETRY_MAX_MS = 3000,
    POLL_MS = 200,
};

struct calendar {
    const char *crate; /* NULL if there is none. */
    unsigned shared_boosters;
    int64_t next_gift_ms;
    struct lw_map claimed_days;
};

/* A booster or a gift, which its sender may send again under the same id. */
struct order {
    const char *id;
    const char *subject;
    const void *body;
    sim_then *then;
    const char *result_id; /* Of the booster or the gift, once it is known. */
};

static void on_crates(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    const CrateList *list = LW_BODY(answer->envelope, CrateList);
    if (list != NULL && list->n_crates > 0)
        ((struct calendar *)state)->crate = lw_text_copy(sim_arena(world), list->crates[0]->crate);
}

static void *start(struct sim_world *world)
{
    SIM_SEND(world, LW_NEW(sim_scratch(world), ListCrates), .kind = SIM_QUERY, .then = on_crates);
    return LW_ALLOC(sim_arena(world), struct calendar, 1);
}

static void send_order(struct sim_world *world, void *state, void *context)
{
    (void)state;
    struct order *order = context;
    SIM_SEND(world, order->body, .subject = order->subject, .request_id = order->id,
             .then = order->then, .context = order);
}

static void place(struct sim_world *world, const char *subject, const void *body, sim_then *then)
{
    struct order order = {sim_fresh_id(world, "order"), subject, body, then, NULL};
    send_order(world, NULL, lw_arena_copy(sim_arena(world), &order, sizeof order));
}

/* Returns whether this is the order's first answer. Every later one must name the same thing. */
static bool note_answer(struct sim_world *world, struct order *order, const char *result_id)
{
    bool is_first = order->result_id == NULL;
    if (is_first)
        order->result_id = lw_text_copy(sim_arena(world), result_id);
    else if (!lw_text_equal(order->result_id, result_id))
        sim_problem(world, "The order %s gave both %s and %s.", order->id, order->result_id,
                    result_id);
    if (!sim_is_ending(world) && sim_chance(world, 0.3))
        sim_after(world, sim_random(world, RETRY_MAX_MS), send_order, order);
    return is_first;
}

/* It may have ended by itself. No booster outlasts the run. */
static void end_booster(struct sim_world *world, void *state, void *context)
{
    const struct order *order = context;
    EndBooster *end = LW_NEW(sim_scratch(world), EndBooster);
    end->booster_id = LW_BORROW(order->result_id);
    end->reason = LW_BORROW("simulated");
    SIM_SEND(world, end, .subject = order->subject,
             .worker = lw_booster_contract(((const StartBooster *)order->body)->target));
    ((struct calendar *)state)->shared_boosters -=
        lw_text_equal(order->subject, LW_BOOSTERS_SUBJECT);
}

static void on_booster(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct order *order = answer->context;
    const StartBooster *asked = order->body;
    const BoosterList *list = LW_BODY(answer->envelope, BoosterList);
    if (list == NULL || !note_answer(world, order, list->changed->id))
        return;
    if (list->changed->ends_at_ms - list->changed->starts_at_ms != asked->duration_ms)
        sim_problem(world, "The booster %s does not last the %" PRId64 " ms that were ordered.",
                    order->result_id, asked->duration_ms);
    sim_count(world, list->changed->queued ? "boosters queued" : "boosters started", 1);
    sim_after(world, sim_random(world, 2 * BOOSTER_MAX_MS), end_booster, order);
}

static void start_booster(struct sim_world *world, struct calendar *calendar,
                          const struct sim_player *player)
{
    static const double multipliers[] = {2, 2, 2, 1.5, 1.33, 40};
    StartBooster *booster = LW_NEW(sim_arena(world), StartBooster);
    booster->target = (BoostTarget)(1 + sim_random(world, LW_BOOST_TARGETS_END - 1));
    booster->multiplier = multipliers[sim_random(world, LW_COUNT(multipliers))];
    booster->duration_ms = 1 + sim_random(world, BOOSTER_MAX_MS);
    if (sim_chance(world, 0.3))
        booster->realm = LW_BORROW(sim_server_realm(player->server));
    if (booster->target == BOOST_TARGET_RARE && calendar->crate != NULL && sim_chance(world, 0.3))
        booster->crate = LW_BORROW(calendar->crate);
    bool is_shared = sim_is_alone(world) && calendar->shared_boosters < SHARED_BOOSTERS_MAX &&
                     sim_chance(world, 0.5);
    calendar->shared_boosters += is_shared;
    place(world, is_shared ? LW_BOOSTERS_SUBJECT : player->id, booster, on_booster);
}

static void poll_gift(struct sim_world *world, void *state, void *context);

static void on_progress(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const OnlineGift *gift = LW_BODY(answer->envelope, OnlineGift);
    if (gift == NULL)
        sim_problem(world, "The mailbox has forgotten a gift: %s", answer->refusal);
    else if (gift->partitions_left == 0)
        sim_count(world, "players who got a gift", gift->players);
    else if (!sim_is_ending(world))
        sim_after(world, POLL_MS, poll_gift, answer->context);
}

static void poll_gift(struct sim_world *world, void *state, void *context)
{
    (void)state;
    GetOnlineGift *get = LW_NEW(sim_scratch(world), GetOnlineGift);
    get->gift_id = LW_BORROW(((const struct order *)context)->result_id);
    SIM_SEND(world, get, .kind = SIM_QUERY, .subject = LW_ONLINE_SUBJECT, .then = on_progress,
             .context = context);
}

static void on_gift(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    const OnlineGift *gift = LW_BODY(answer->envelope, OnlineGift);
    if (gift == NULL || !note_answer(world, answer->context, gift->gift_id))
        return;
    sim_count(world, "gifts", 1);
    poll_gift(world, state, answer->context);
}

static void give_to_online(struct sim_world *world, struct calendar *calendar,
                           const struct sim_player *player)
{
    GiveToOnline *give = LW_NEW(sim_arena(world), GiveToOnline);
    GiveFragments *fragments = LW_NEW(sim_arena(world), GiveFragments);
    fragments->thousandths = 1 + sim_random(world, 5000);
    lw_message_set_body(give, fragments);
    if (sim_chance(world, 0.4))
        give->realm = LW_BORROW(sim_server_realm(player->server));
    calendar->next_gift_ms = sim_now_ms(world) + GIFT_GAP_MS;
    place(world, LW_ONLINE_SUBJECT, give, on_gift);
}

static void on_claimed(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct calendar *calendar = state;
    const DailyStatus *status = LW_BODY(answer->envelope, DailyStatus);
    if (status == NULL || answer->refusal[0] != '\0')
        return;
    struct lw_map_entry *day =
        lw_map_enter(sim_arena(world), &calendar->claimed_days,
                     lw_text_format(sim_scratch(world), "%s %s %" PRId64, answer->header->subject,
                                    status->daily, status->next_day_at_ms));
    if (day->value == NULL)
        day->value = lw_text_copy(sim_arena(world), answer->header->request_id);
    else if (!lw_text_equal(day->value, answer->header->request_id))
        sim_problem(world, "%s claimed '%s' twice in a day.", answer->header->subject,
                    status->daily);
    sim_count(world, "daily claims", 1);
}

/* The second claim comes from the console, so the two race. */
static void on_dailies(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const DailyList *list = LW_BODY(answer->envelope, DailyList);
    for (size_t i = 0; list != NULL && i < list->n_dailies && !sim_is_ending(world); i++) {
        ClaimDaily *claim = LW_NEW(sim_scratch(world), ClaimDaily);
        claim->daily = list->dailies[i]->daily;
        claim->player_name = LW_BORROW(answer->player->name);
        SIM_SEND(world, claim, .player = answer->player, .then = on_claimed);
        SIM_SEND(world, claim, .subject = answer->player->id, .then = on_claimed);
    }
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    struct calendar *calendar = state;
    if (sim_chance(world, 0.8))
        start_booster(world, calendar, player);
    if (sim_is_alone(world) && sim_now_ms(world) >= calendar->next_gift_ms &&
        sim_chance(world, 0.5))
        give_to_online(world, calendar, player);
    SIM_SEND(world, LW_NEW(sim_scratch(world), ListDailies), .kind = SIM_QUERY, .player = player,
             .then = on_dailies);
}

const struct sim_play sim_events_play = {
    .name = "events",
    .weight = 8,
    .start = start,
    .act = act,
};
