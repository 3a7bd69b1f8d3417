/*
 * Seeded runs of any commands, valid or not, at both workers. The test keeps its own account of
 * what each reply says was spent, and after every step the deliveries and the ledger must agree.
 */
#include "game/goods.h"
#include "proto/workshop.h"
#include "tests/unit/enchant/enchanter.h"
#include "workers/workshop/workshop.h"

enum {
    SEEDS = 25,
    STEPS = 400,
    TIMEOUT_MS = 60000,
};

/* Units that were staked and are neither spent nor back yet, by serial, and outside money. */
static struct lw_map owed;
static int64_t expected_coins;
static uint64_t random_state;
static struct lw_map seen; /* Outcomes and refusals, over all seeds. */
static struct lw_arena seen_arena;

/* The last attempt that became a challenge. */
static struct {
    const char *id;
    const Stake *stake;
    int64_t price;
} fight;

static uint32_t below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33) % limit;
}

static void owe(const char *what, int64_t amount)
{
    int64_t *sum = lw_map_get(&owed, what);
    if (sum == NULL)
        lw_map_put(&bed->arena, &owed, what, sum = LW_ALLOC(&bed->arena, int64_t, 1));
    *sum += amount;
}

static void note(const char *what)
{
    lw_map_put(&seen_arena, &seen, what, "");
}

static Item *any_gear(void)
{
    static const char *const levels[] = {"", "sharpness 9", "sharpness 19", "sharpness 30",
                                         "sharpness 30, elitemobs:hunter 3"};
    Item *item = sword(levels[below(LW_COUNT(levels))]);
    item->level = below(100);
    item->owner = below(8) == 0 ? OTHER_PLAYER : "";
    return item;
}

static Item *any_book(void)
{
    return book(below(2) == 0 ? "smite 1" : "elitemobs:hunter 1");
}

static Item *any_item(void)
{
    Item *items[] = {any_gear(), any_book(), ticket(), lw_item_new(&bed->arena, "DIRT", 1)};
    return items[below(LW_COUNT(items))];
}

/* Now and then an item is swapped for a wrong one. Each stack gets a size and a serial. */
static Stake *roughen(Stake *stake)
{
    for (size_t i = 0; i < stake->n_items; i++) {
        Item *item = stake->items[i] = below(12) == 0 ? any_item() : stake->items[i];
        item->amount = 1 + below(3);
        item->serial = lw_text_format(&bed->arena, "%zu", owed.count);
        owe(item->serial, item->amount);
    }
    owe("money", stake->money);
    return stake;
}

/* Scrap that the workshop makes has no serial. */
static void take_deliveries(void)
{
    for (size_t i = 0; i < bed->last.sent_count; i++) {
        const Deposit *deposit = LW_BODY(bed->last.sent[i].envelope, Deposit);
        for (size_t j = 0; deposit != NULL && j < deposit->n_goods; j++) {
            const Good *good = deposit->goods[j];
            if (good->kind_case == GOOD__KIND_MONEY)
                owe("money", -good->money);
            else
                owe(good->item->serial, -(int64_t)good->item->amount);
        }
    }
}

/* Sends it, and sometimes sends it again, which must change nothing. */
static struct answer submit(const void *body, const Stake *stake)
{
    struct ask ask = {.body = body, .stake = stake};
    struct answer answer = testbed_ask(bed, ask);
    take_deliveries();
    note(refusal_of(answer));
    if (below(4) == 0) {
        ask.request_id = answer.header->request_id;
        assert_true(testbed_ask(bed, ask).header->repeated);
        take_deliveries();
    }
    return answer;
}

static bool outside_economy(void)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, GetCoins)), CoinBalance)->outside_economy;
}

/* The challenge's inputs count as spent while it is open, and as owed again when it ends. */
static void spend(const Stake *stake, int64_t price, int64_t sign)
{
    for (size_t i = 0; i < stake->n_items; i++)
        owe(stake->items[i]->serial, -sign);
    if (stake->money > 0 || (sign < 0 && outside_economy()))
        owe("money", -sign * price);
    else
        expected_coins -= sign * price;
}

static void account_for(const EnchantReport *report, const Stake *stake, int64_t price)
{
    static const char *const names[] = {"", "success", "critical", "challenge", "failure"};
    note(report->outcome == ENCHANT_OUTCOME_ABORTED ? report->abort_reason
                                                    : names[report->outcome]);
    if (report->outcome == ENCHANT_OUTCOME_ABORTED)
        spend(stake, price, -1);
    if (report->outcome == ENCHANT_OUTCOME_SUCCESS || report->outcome == ENCHANT_OUTCOME_FAILURE)
        owe(stake->items[0]->serial, 1);
}

static void step_attempt(void)
{
    Stake *stake = ARMOURY_STAKE(&bed->arena, any_gear(), any_book(), below(3) ? NULL : ticket());
    const EnchantQuote *terms = REPLY(QUOTE(stake->items[0]), EnchantQuote);
    AttemptEnchant *body = LW_NEW(&bed->arena, AttemptEnchant);
    body->price = terms->price + (below(20) == 0);
    body->providers = renewal("", NULL)->providers;
    body->n_providers = 1;
    stake->money = below(2) == 0 ? 0 : body->price - 1 + below(6);

    const EnchantReport *report = LW_BODY(submit(body, roughen(stake)).envelope, EnchantReport);
    if (report == NULL)
        return;
    spend(stake, body->price, 1);
    account_for(report, stake, body->price);
    if (report->outcome != ENCHANT_OUTCOME_CHALLENGE)
        return;
    assert_null(fight.stake);
    fight.id = report->challenge_id;
    fight.stake = stake;
    fight.price = body->price;
}

static void hear_of_fight(const EnchantReport *report)
{
    if (report == NULL || report->outcome == ENCHANT_OUTCOME_CHALLENGE)
        return;
    require(fight.stake != NULL);
    account_for(report, fight.stake, fight.price);
    fight.stake = NULL;
}

static void step_fight(void)
{
    const char *provider = below(6) == 0 ? "" : NULL;
    const void *body = below(4) == 0 ? (void *)renewal(fight.id, provider)
                                     : ending(fight.id, (ChallengeEnding)below(6), provider);
    hear_of_fight(LW_BODY(submit(body, NULL).envelope, EnchantReport));
}

static void wait_for(int64_t ms)
{
    testbed_advance(bed, ms);
    take_deliveries();
    hear_of_fight(NOTICE(bed, "a", EnchantReport));
}

static void step_wait(void)
{
    wait_for(below(2 * TIMEOUT_MS));
}

static void step_coins(void)
{
    GiveCoins *give = LW_NEW(&bed->arena, GiveCoins);
    give->amount = 1 + below(2000000);
    if (REPLY(submit(give, NULL), CoinBalance)->outside_economy)
        owe("money", give->amount);
    else
        expected_coins += give->amount;
}

static void step_scrap(void)
{
    Stake *stake = roughen(ARMOURY_STAKE(&bed->arena, any_gear(), any_gear()));
    const ScrapReport *report = REPLY(submit(LW_NEW(&bed->arena, ScrapItems), stake), ScrapReport);
    for (size_t i = 0; i < stake->n_items; i++)
        if (report->stacks[i]->refusal == NULL)
            owe(stake->items[i]->serial, -(int64_t)stake->items[i]->amount);
    owe("", report->successes);
}

static void step_bench(void)
{
    bool repairs = below(2) == 0;
    Item *consumable =
        armoury_custom(&bed->arena, repairs ? "elite_scrap_tiny.yml" : "scroll.yml", "FLINT");
    Stake *stake = roughen(ARMOURY_STAKE(&bed->arena, any_gear(), consumable));
    const void *body =
        repairs ? (void *)LW_NEW(&bed->arena, RepairItem) : LW_NEW(&bed->arena, UnbindItem);
    if (submit(body, stake).header->refusal == NULL)
        owe(stake->items[1]->serial, -1);
}

static void step_reload(void)
{
    configure("enchant.yml", below(4) == 0 ? "economy: outside" : "economy: ledger");
}

static void assert_balanced(uint64_t seed, int step)
{
    for (size_t i = 0; i < owed.count; i++)
        if (*(int64_t *)owed.entries[i].value != 0)
            fail_msg("seed %d, step %d: '%s' is off by %lld", (int)seed, step, owed.entries[i].key,
                     (long long)*(int64_t *)owed.entries[i].value);
    assert_int_equal(coins(), expected_coins);
    assert_int_equal(testbed_row_count(bed, &enchant_worker, PLAYER, "challenge"),
                     fight.stake != NULL);
}

static void run(uint64_t seed)
{
    static void (*const steps[])(void) = {
        step_attempt, step_attempt, step_attempt, step_attempt, step_fight,  step_fight,
        step_wait,    step_coins,   step_scrap,   step_bench,   step_reload,
    };
    bed = testbed_open();
    testbed_seed(bed, seed);
    testbed_file(bed, "EliteMobs/customitems/scroll.yml",
                 "{material: FLINT, consumable: {type: unbind}}");
    testbed_file(bed, "EliteMobs/customitems/elite_scrap_tiny.yml",
                 "{material: FLINT, consumable: {type: repair_scrap, tier: 1}}");
    configure(SPECIAL_FILE, "{criticalFailureChanceV2: 0.1, challengeChance: 0.5, "
                            "criticalFailureChanceDuringChallengeChance: 0.5}");
    testbed_start(bed, &workshop_worker);
    random_state = seed;
    owed = (struct lw_map){0};
    expected_coins = 0;
    fight.id = "none yet";
    for (int step = 0; step < STEPS; step++) {
        steps[below(LW_COUNT(steps))]();
        assert_balanced(seed, step);
    }
    wait_for(TIMEOUT_MS);
    assert_null(fight.stake);
    assert_balanced(seed, STEPS);
    testbed_close(bed);
}

TEST(every_staked_item_and_coin_is_consumed_held_or_delivered_exactly_once)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        run(seed);
    static const char *const must_occur[] = {
        "success",       "critical",        "challenge",      "failure",      "reported",
        "timed_out",     "provider_gone",   "CHALLENGE_OPEN", "NO_CHALLENGE", "NOT_ENOUGH",
        "PRICE_CHANGED", "OUTSIDE_ECONOMY", "LEVEL_CAP",      "NOT_OWNER",    "SCRAP_UNAVAILABLE",
    };
    for (size_t i = 0; i < LW_COUNT(must_occur); i++)
        if (lw_map_get(&seen, must_occur[i]) == NULL)
            fail_msg("no run reached %s", must_occur[i]);
    lw_arena_deinit(&seen_arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_staked_item_and_coin_is_consumed_held_or_delivered_exactly_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
