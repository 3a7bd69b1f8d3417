/* Players get a quote, raise the price, make the attempt, and fight whatever challenge comes. */
#include <inttypes.h>

#include "proto/enchant.h"
#include "tools/simulate/workshop_shelves.h"

enum {
    ROUND_MAX_MS = 600,
    CHANGE_MAX = 100, /* Staked above the price. */
};

static char *providers[] = {"elitemobs"};

/* One trip to the enchanter. */
struct visit {
    const Item *item;
    const Item *book;
    const Item *ticket; /* May be NULL. */
    int64_t price;

    /* Its challenge, which goes on at this server even if the player leaves it. */
    struct sim_player *player;
    struct sim_server *server;
    char *challenge_id;
};

static void *start(struct sim_world *world)
{
    struct shelves *shelves = LW_ALLOC(sim_arena(world), struct shelves, 1);
    shelves_stock(world, shelves);
    return shelves;
}

static uint64_t weight_of(const Item *item)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < item->n_enchantments; i++)
        weight += item->enchantments[i]->level;
    return weight;
}

static void count_outcome(struct sim_world *world, const EnchantReport *report)
{
    static const char *const names[] = {
        [ENCHANT_OUTCOME_SUCCESS] = "items enchanted",
        [ENCHANT_OUTCOME_CRITICAL_FAILURE] = "items destroyed",
        [ENCHANT_OUTCOME_CHALLENGE] = "challenges",
        [ENCHANT_OUTCOME_FAILURE] = "failures",
        [ENCHANT_OUTCOME_ABORTED] = "challenges aborted",
    };
    if ((size_t)report->outcome < LW_COUNT(names) && names[report->outcome] != NULL)
        sim_count(world, names[report->outcome], 1);
    else
        sim_problem(world, "An enchanting report has the outcome %d.", report->outcome);
}

static void check_item(struct sim_world *world, const struct visit *visit,
                       const EnchantReport *report)
{
    uint64_t expected = weight_of(visit->item);
    if (report->outcome == ENCHANT_OUTCOME_SUCCESS)
        expected += weight_of(visit->book);
    if (weight_of(report->item) != expected)
        sim_problem(world, "After %s, an item weighs %" PRIu64 " and should weigh %" PRIu64 ".",
                    visit->book->custom_item_id, weight_of(report->item), expected);
}

static sim_later fight;

static void on_report(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct visit *visit = answer->context;
    const EnchantReport *report = LW_BODY(answer->envelope, EnchantReport);
    if (report == NULL)
        return;
    check_item(world, visit, report);
    bool is_attempt = visit->challenge_id == NULL;
    if (is_attempt) {
        sim_count(world, "attempts", 1);
        sim_name(world, "books", visit->book->custom_item_id);
        visit->server = answer->server;
        visit->challenge_id = lw_text_copy(sim_arena(world), report->challenge_id);
    }
    if (is_attempt || report->outcome != ENCHANT_OUTCOME_CHALLENGE)
        count_outcome(world, report);
    if (report->outcome == ENCHANT_OUTCOME_CHALLENGE)
        sim_after(world, 1 + sim_random(world, ROUND_MAX_MS), fight, visit);
}

static ChallengeEnding any_ending(struct sim_world *world, const struct visit *visit)
{
    static const ChallengeEnding endings[] = {
        CHALLENGE_ENDING_WON,         CHALLENGE_ENDING_WON,       CHALLENGE_ENDING_WON,
        CHALLENGE_ENDING_LOST,        CHALLENGE_ENDING_LOST,      CHALLENGE_ENDING_LOST,
        CHALLENGE_ENDING_UNAVAILABLE, CHALLENGE_ENDING_CANCELLED, CHALLENGE_ENDING_ABORTED,
    };
    if (visit->player->server != visit->server)
        return CHALLENGE_ENDING_LOST;
    return endings[sim_random(world, LW_COUNT(endings))];
}

/* If the server is down, nothing is sent, and the challenge times out. */
static void fight(struct sim_world *world, void *state, void *context)
{
    (void)state;
    struct visit *visit = context;
    struct sim_request request = {
        .server = visit->server, .subject = visit->player->id, .then = on_report, .context = visit};
    size_t provider_count = sim_chance(world, 0.05) ? 0 : LW_COUNT(providers);
    if (sim_chance(world, 0.4)) {
        RenewChallenge *renew = LW_NEW(sim_scratch(world), RenewChallenge);
        renew->challenge_id = visit->challenge_id;
        renew->providers = providers;
        renew->n_providers = provider_count;
        request.body = renew;
    } else {
        EndChallenge *end = LW_NEW(sim_scratch(world), EndChallenge);
        end->challenge_id = visit->challenge_id;
        end->ending = any_ending(world, visit);
        end->providers = providers;
        end->n_providers = provider_count;
        request.body = end;
    }
    sim_send(world, &request);
}

static void attempt(struct sim_world *world, struct visit *visit, int64_t money)
{
    AttemptEnchant *body = LW_NEW(sim_scratch(world), AttemptEnchant);
    body->price = visit->price;
    body->providers = providers;
    body->n_providers = LW_COUNT(providers);
    body->player_name = LW_BORROW(visit->player->name);
    struct sim_stake stake = {.items = {visit->item, visit->book, visit->ticket}, .money = money};
    SIM_SEND(world, body, .player = visit->player, .stake = &stake, .then = on_report,
             .context = visit);
}

static void on_coins(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    attempt(world, answer->context, 0);
}

static void check_quote(struct sim_world *world, const struct visit *visit,
                        const EnchantQuote *quote)
{
    uint64_t base = weight_of(visit->item) + 1;
    uint32_t percent = quote->success_percent + quote->critical_percent + quote->challenge_percent +
                       quote->failure_percent;
    if ((uint64_t)quote->price != base * base * base * base || percent != 100)
        sim_problem(world,
                    "Weight %" PRIu64 " was quoted at %" PRId64 ", with odds of %u%% in all.",
                    base - 1, quote->price, percent);
}

static void on_quote(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct visit *visit = answer->context;
    const EnchantQuote *quote = LW_BODY(answer->envelope, EnchantQuote);
    if (quote == NULL || visit->player->server == NULL)
        return;
    check_quote(world, visit, quote);
    visit->price = quote->price;

    if (quote->balance->outside_economy || sim_chance(world, 0.1)) {
        int64_t money = quote->price + sim_random(world, CHANGE_MAX);
        sim_find(world, visit->player, lw_good_money(sim_scratch(world), money));
        attempt(world, visit, money);
    } else if (quote->balance->coins >= quote->price || sim_chance(world, 0.05)) {
        attempt(world, visit, 0);
    } else {
        GiveCoins *give = LW_NEW(sim_scratch(world), GiveCoins);
        give->amount = quote->price;
        give->reason = "quest";
        SIM_SEND(world, give, .player = visit->player, .then = on_coins, .context = visit);
    }
}

static Item *keep(struct sim_world *world, const Item *item)
{
    return item != NULL ? lw_message_clone(sim_arena(world), item) : NULL;
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    QuoteEnchant *quote = LW_NEW(sim_scratch(world), QuoteEnchant);
    quote->book = keep(world, shelves_supply(world, state, player, CUSTOM_ITEM_ROLE_BOOK));
    if (quote->book == NULL)
        return;
    quote->item = keep(world, shelves_gear(world, state, player));
    if (sim_chance(world, 0.25))
        quote->ticket =
            keep(world, shelves_supply(world, state, player, CUSTOM_ITEM_ROLE_LUCKY_TICKET));
    quote->providers = providers;
    quote->n_providers = LW_COUNT(providers);

    struct visit *visit = LW_ALLOC(sim_arena(world), struct visit, 1);
    *visit = (struct visit){
        .item = quote->item, .book = quote->book, .ticket = quote->ticket, .player = player};
    SIM_SEND(world, quote, .kind = SIM_QUERY, .player = player, .then = on_quote, .context = visit);
}

static void on_notice(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const EnchantReport *report = LW_BODY(answer->envelope, EnchantReport);
    if (report != NULL)
        count_outcome(world, report);
}

const struct sim_play sim_enchant_play = {
    .worker = &lw_enchant_contract,
    .weight = 10,
    .start = start,
    .act = act,
    .on_notice = on_notice,
};
