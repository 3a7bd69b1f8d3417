/* Players get keys and open crates, and some quit in mid-show to try for a better prize. */
#include <inttypes.h>

#include "base/checked.h"
#include "proto/crates.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "tools/simulate/crates_browse.h"

enum {
    SHOW_MAX_MS = 800,
    WATCH_MS = 3 * SHOW_MAX_MS,
    RESTART_POLL_MS = 500,
    KEYS_MAX = 12,
    PARTY_SIZE = 3,
};

struct catalog {
    const CrateStats **crates; /* Those that can be opened. */
    size_t count;
    int64_t *watching_until_ms; /* For each player. Until then, few start a second opening. */
};

/* One opening, as its server remembers it. */
struct show {
    struct sim_player *player;
    struct sim_server *server;
    const char *crate;
    const CrateStats *terms; /* As they were when the run began. */
    bool stakes_money;
    uint32_t count;
    uint32_t prize_count;
    const OpeningReserved *reserved;
    uint64_t refund_sequence;   /* Set once this opening is refunded. */
    const char *config_version; /* Of the reservation. A reload may take its prizes away. */
};

static void on_list(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct catalog *catalog = state;
    const CrateList *list = LW_BODY(answer->envelope, CrateList);
    for (size_t i = 0; list != NULL && i < list->n_crates; i++)
        if (list->crates[i]->max_open_at_once > 0)
            LW_APPEND(sim_arena(world), catalog->crates, catalog->count,
                      lw_message_clone(sim_arena(world), list->crates[i]));
}

static void *start(struct sim_world *world)
{
    SIM_SEND(world, LW_NEW(sim_scratch(world), ListCrates), .kind = SIM_QUERY,
             .subject = sim_player_at(world, 0)->id, .then = on_list);
    struct catalog *catalog = LW_ALLOC(sim_arena(world), struct catalog, 1);
    catalog->watching_until_ms = LW_ALLOC(sim_arena(world), int64_t, sim_player_count(world));
    return catalog;
}

static bool same_prizes(CratePrize *const *a, CratePrize *const *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!lw_text_equal(a[i]->id, b[i]->id))
            return false;
    return true;
}

static void on_revealed(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const struct show *show = answer->context;
    const OpeningRevealed *revealed = LW_BODY(answer->envelope, OpeningRevealed);
    if (lw_text_equal(answer->refusal, "SOLD_OUT"))
        sim_count(world, "openings sold out", 1);
    if (revealed == NULL)
        return;
    if (revealed->n_prizes != show->prize_count ||
        (show->reserved != NULL && !show->reserved->undrawn &&
         !same_prizes(show->reserved->prizes, revealed->prizes, show->prize_count)))
        sim_problem(world, "%s revealed other prizes than it drew.", revealed->opening_id);
    sim_name(world, "crates", show->crate);
    sim_count(world, "openings", show->count);
    if (show->terms->cost_coins + show->terms->cost_fragment_thousandths > 0)
        sim_count(world, "openings paid for", show->count);
    sim_count(world, "milestones", (int64_t)revealed->n_milestones);
    for (size_t i = 0; i < revealed->n_prizes; i++)
        sim_count(world, "pity prizes", revealed->prizes[i]->guaranteed);
}

static void on_second_reveal(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (answer->refusal[0] == '\0')
        sim_problem(world, "%s was revealed twice.",
                    ((struct show *)answer->context)->reserved->opening_id);
}

static void reserve(struct sim_world *world, struct show *show, bool reveal_now);

static void try_again(struct sim_world *world, void *state, void *context)
{
    (void)state;
    reserve(world, context, false);
}

static void on_refunded(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct show *show = answer->context;
    const OpeningRefunded *refunded = LW_BODY(answer->envelope, OpeningRefunded);
    if (refunded == NULL || refunded->opening_id[0] == '\0')
        return;
    sim_count(world, "openings refunded", 1);
    show->refund_sequence = answer->header->sequence;
    if (!sim_is_ending(world))
        sim_after(world, 1 + sim_random(world, 2 * SHOW_MAX_MS), try_again, show);
}

static void end_show(struct sim_world *world, void *state, void *context)
{
    (void)state;
    struct show *show = context;
    if (show->player->server == show->server && sim_chance(world, 0.1))
        sim_quit(world, show->player);
    if (show->player->server != show->server) {
        CancelOpening *cancel = LW_NEW(sim_scratch(world), CancelOpening);
        cancel->opening_id = show->reserved->opening_id;
        cancel->cause = OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_DISCONNECT;
        SIM_SEND(world, cancel, .server = show->server, .subject = show->player->id,
                 .then = on_refunded, .context = show);
        return;
    }
    RevealOpening *reveal = LW_NEW(sim_scratch(world), RevealOpening);
    reveal->opening_id = show->reserved->opening_id;
    if (show->reserved->cards != NULL)
        reveal->card = 1 + sim_random(world, (uint32_t)show->reserved->cards->n_cards);
    SIM_SEND(world, reveal, .player = show->player, .then = on_revealed, .context = show);
    /* As when a skipped animation also ends by itself. */
    if (sim_chance(world, 0.05))
        SIM_SEND(world, reveal, .player = show->player, .then = on_second_reveal, .context = show);
}

static void on_reserved(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct show *show = answer->context;
    const OpeningReserved *reserved = LW_BODY(answer->envelope, OpeningReserved);
    if (reserved == NULL)
        return;
    for (size_t i = 0; reserved->undrawn && i < reserved->n_prizes; i++)
        if (!lw_text_equal(reserved->prizes[i]->id, "?"))
            sim_problem(world, "%s shows a prize before its draw.", reserved->opening_id);
    /* If nothing came between the refund and this, the kept draws must be back. */
    if (show->reserved != NULL && !reserved->undrawn &&
        answer->header->sequence == show->refund_sequence + 1 &&
        (answer->header->realm[0] == '\0' ||
         lw_text_equal(answer->header->realm, sim_server_realm(show->server))) &&
        lw_text_equal(answer->header->config_version, show->config_version)) {
        sim_count(world, "kept draws checked", 1);
        if (!same_prizes(show->reserved->prizes, reserved->prizes, show->prize_count))
            sim_problem(world, "Quitting changed the prizes of %s.", show->reserved->opening_id);
    }
    show->reserved = lw_message_clone(sim_arena(world), reserved);
    show->config_version = lw_text_copy(sim_arena(world), answer->header->config_version);
    show->server = answer->server;
    /* Now and then a show hangs, and only the time-out ends it. */
    if (!sim_chance(world, 0.005))
        sim_after(world, 1 + sim_random(world, SHOW_MAX_MS), end_show, show);
}

static void reserve(struct sim_world *world, struct show *show, bool reveal_now)
{
    ReserveOpening *command = LW_NEW(sim_scratch(world), ReserveOpening);
    command->crate = LW_BORROW(show->crate);
    command->count = show->count;
    command->player_name = LW_BORROW(show->player->name);
    command->reveal_now = reveal_now;
    /* Every other player has all the permissions that the crate asks about. */
    command->permissions = LW_NEW(sim_scratch(world), CratePermissions);
    command->permissions->lacks_all_others = true;
    command->permissions->held = show->terms->permissions;
    command->permissions->n_held = show->player->index % 2 == 0 ? show->terms->n_permissions : 0;
    struct sim_stake stake = {.money = show->count * show->terms->cost_coins};
    SIM_SEND(world, command, .player = show->player, .stake = show->stakes_money ? &stake : NULL,
             .then = reveal_now ? on_revealed : on_reserved, .context = show);
}

static GiveKeys *keys_for(struct sim_world *world, const char *crate, uint32_t amount)
{
    GiveKeys *give = LW_NEW(sim_scratch(world), GiveKeys);
    give->crate = LW_BORROW(crate);
    give->amount = amount;
    give->reason = LW_BORROW("shop");
    return give;
}

/* The money may arrive after the opening asks for it, which is a race worth playing. */
static void fund(struct sim_world *world, struct show *show)
{
    GiveCoins *coins = LW_NEW(sim_scratch(world), GiveCoins);
    coins->amount = show->count * show->terms->cost_coins;
    show->stakes_money = coins->amount > 0 && sim_chance(world, 0.2);
    if (show->stakes_money)
        sim_find(world, show->player, lw_good_money(sim_scratch(world), coins->amount));
    else if (coins->amount > 0)
        SIM_SEND(world, coins, .player = show->player);
    GiveFragments *fragments = LW_NEW(sim_scratch(world), GiveFragments);
    fragments->thousandths = show->count * show->terms->cost_fragment_thousandths;
    if (fragments->thousandths > 0)
        SIM_SEND(world, fragments, .player = show->player);
}

static void open_crate(struct sim_world *world, struct sim_player *player, const CrateStats *crate)
{
    struct show *show = LW_ALLOC(sim_arena(world), struct show, 1);
    *show = (struct show){.player = player, .crate = crate->crate, .terms = crate, .count = 1};
    if (sim_chance(world, 0.3))
        show->count += sim_random(world, LW_MIN(crate->max_open_at_once, KEYS_MAX));
    show->prize_count = show->count * LW_MAX(crate->rewards_per_opening, 1U);
    uint32_t cost = show->count * crate->keys_per_opening;
    if (sim_chance(world, 0.9))
        fund(world, show);
    if (cost > 0 && sim_chance(world, 0.9))
        SIM_SEND(world, keys_for(world, crate->crate, cost), .player = player);
    reserve(world, show, sim_chance(world, 0.2));
}

/* Its players may be offline, or on other servers. */
static void throw_party(struct sim_world *world, struct sim_player *player, const char *crate)
{
    GiveKeysToMany *many = LW_NEW(sim_scratch(world), GiveKeysToMany);
    many->keys = keys_for(world, crate, 1);
    for (int i = 0; i < PARTY_SIZE; i++) {
        size_t index = sim_random(world, (uint32_t)sim_player_count(world));
        LW_APPEND(sim_scratch(world), many->players, many->n_players,
                  LW_BORROW(sim_player_at(world, index)->id));
    }
    SIM_SEND(world, many, .player = player);
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    const struct catalog *catalog = state;
    if (catalog->count == 0)
        return;
    const CrateStats *crate = catalog->crates[sim_random(world, (uint32_t)catalog->count)];
    int64_t *watching_until_ms = &catalog->watching_until_ms[player->index];
    uint32_t choice = sim_random(world, 20);
    if (choice == 0) {
        throw_party(world, player, crate->crate);
    } else if (choice == 1) {
        RemoveKeys *remove = LW_NEW(sim_scratch(world), RemoveKeys);
        remove->crate = crate->crate;
        remove->amount = 1;
        SIM_SEND(world, remove, .player = player);
    } else if (choice < 4 || (choice > 4 && sim_now_ms(world) < *watching_until_ms)) {
        crates_browse(world, player, crate->crate);
    } else {
        *watching_until_ms = sim_now_ms(world) + WATCH_MS;
        open_crate(world, player, crate);
    }
}

static void on_notice(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    if (LW_BODY(answer->envelope, OpeningRefunded) != NULL)
        sim_count(world, "openings refunded", 1);
    if (LW_BODY(answer->envelope, CrateAnnouncement) != NULL)
        sim_count(world, "announcements heard", 1);
}

/* A server asks for this as soon as it is up again. */
static void refund_after_restart(struct sim_world *world, void *state, void *server)
{
    (void)state;
    if (!SIM_SEND(world, LW_NEW(sim_scratch(world), RefundServerOpenings), .server = server,
                  .subject = sim_player_at(world, 0)->id))
        sim_after(world, RESTART_POLL_MS, refund_after_restart, server);
}

static void on_crash(struct sim_world *world, void *state, struct sim_server *server)
{
    (void)state;
    sim_after(world, RESTART_POLL_MS, refund_after_restart, server);
}

const struct sim_play sim_crates_play = {
    .worker = &lw_crates_contract,
    .weight = 12,
    .start = start,
    .act = act,
    .on_notice = on_notice,
    .on_crash = on_crash,
};
