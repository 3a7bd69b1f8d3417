/* The enchant and workshop workers on the real stack. */
#include "proto/enchant.h"
#include "proto/mailbox.h"
#include "tests/integration/harness/harness.h"
#include "tests/support/armoury.h"

#define PRICE 104060401 /* Of weight 100. */

/* With a ticket, every attempt becomes a challenge. */
static void make_challenges_certain(struct cluster *cluster)
{
    cluster_file(cluster, "EliteMobs/SpecialItemSystems.yml",
                 "{luckyTicketMultiplier: 0, criticalFailureChanceV2: 0, challengeChance: 1}");
    cluster_file(cluster, "EliteMobs/customitems/ticket.yml",
                 "{material: PAPER, consumable: {type: lucky_ticket}}");
}

static const EnchantReport *open_challenge(struct cluster *cluster)
{
    struct lw_arena *arena = &cluster->arena;
    GiveCoins *give = LW_NEW(arena, GiveCoins);
    give->amount = PRICE;
    assert_applied(CALL(cluster, give));
    AttemptEnchant *attempt = LW_NEW(arena, AttemptEnchant);
    attempt->price = PRICE;
    Stake *stake =
        ARMOURY_STAKE(arena, armoury_item(arena, "BOW", "power 100"),
                      armoury_book(arena, "flame 1"), armoury_custom(arena, "ticket.yml", "PAPER"));
    const EnchantReport *report = REPLY(CALL(cluster, attempt, .stake = stake), EnchantReport);
    assert_int_equal(report->outcome, ENCHANT_OUTCOME_CHALLENGE);
    return report;
}

static void claim(struct cluster *cluster)
{
    ClaimPlayer *body = LW_NEW(&cluster->arena, ClaimPlayer);
    body->name = "Steve";
    assert_applied(CALL(cluster, body));
}

static const Handover *next_handover(struct cluster *cluster)
{
    return REPLY(AWAIT_NOTICE(cluster, "mailbox", "a", Handover), Handover);
}

static int64_t coins(struct cluster *cluster)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetCoins)), CoinBalance)->coins;
}

TEST(a_challenge_outlives_its_worker_and_redis_and_is_won_once)
{
    struct cluster *cluster = cluster_open("items-won");
    make_challenges_certain(cluster);
    cluster_file(cluster, "enchant.yml", "challengeTimeoutSeconds: 3600");
    cluster_spawn(cluster, "mailbox");
    struct child *worker = cluster_start(cluster, "enchant");
    claim(cluster);
    EndChallenge *end = LW_NEW(&cluster->arena, EndChallenge);
    end->challenge_id = open_challenge(cluster)->challenge_id;
    end->ending = CHALLENGE_ENDING_WON;
    /* It exits with 1, since the other workers are not there. */
    assert_contains(run_expect(RUN(cluster, "lootworks", "player", "show", PLAYER), 1),
                    lw_text_format(&cluster->arena, "Enchant challenge: %s", end->challenge_id));

    child_kill(worker);
    REDIS(cluster, "FLUSHALL");
    struct ticket first = POST(cluster, end);
    struct ticket second = POST(cluster, end);
    child_restart(worker);
    assert_applied(cluster_answer(cluster, first));
    assert_refused(cluster_answer(cluster, second), "NO_CHALLENGE");
    const Handover *handover = next_handover(cluster);
    assert_int_equal(handover->n_goods, 1);
    const Item *bow = handover->goods[0]->item;
    assert_string_equal(armoury_levels(&cluster->arena, bow->enchantments, bow->n_enchantments),
                        "power 100, flame 1");
    assert_int_equal(coins(cluster), 0);
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(a_challenge_whose_server_falls_silent_gives_everything_back)
{
    struct cluster *cluster = cluster_open("items-silent");
    make_challenges_certain(cluster);
    cluster_file(cluster, "enchant.yml", "challengeTimeoutSeconds: 3");
    START(cluster, "mailbox", "enchant");
    claim(cluster);
    open_challenge(cluster);
    struct answer notice = AWAIT_NOTICE(cluster, "enchant", "a", EnchantReport);
    assert_string_equal(REPLY(notice, EnchantReport)->abort_reason, "timed_out");
    assert_int_equal(next_handover(cluster)->n_goods, 3);
    assert_int_equal(coins(cluster), PRICE);
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(the_verbs_move_coins_and_items_and_a_gift_waits_for_a_new_name)
{
    struct cluster *cluster = cluster_open("items-verbs");
    START(cluster, "mailbox", "enchant", "workshop");
    assert_contains(
        run_expect(RUN(cluster, "lootworks", "item", "give", "ember_blade", "1", "steve"), 0),
        "No player had joined");
    claim(cluster);
    assert_string_equal(next_handover(cluster)->goods[0]->item->owner, PLAYER);

    for (int i = 0; i < 2; i++)
        assert_contains(run_expect(RUN(cluster, "lootworks", "coins", "give", "1500", "Steve",
                                       "--request-id", "order-1"),
                                   0),
                        "Steve has 1,500 Elite Coins.");
    run_expect(RUN(cluster, "lootworks", "coins", "give", "9", PLAYER, "--realm", "skyblock"), 2);
    struct run refused = RUN(cluster, "lootworks", "coins", "take", "1501", PLAYER);
    run_expect(refused, 1);
    assert_contains(refused.err, "NOT_ENOUGH");
    assert_contains(run_expect(RUN(cluster, "lootworks", "coins", "take", "500", PLAYER), 0),
                    "has 1,000");
    run_expect(RUN(cluster, "lootworks", "coins", "set", "7", PLAYER), 0);
    assert_contains(run_expect(RUN(cluster, "lootworks", "coins", "show", "Steve"), 0), "has 7 ");
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(a_simulated_network_plays_on_an_outside_economy_and_no_coin_enters_the_ledger)
{
    struct cluster *cluster = cluster_open("items-outside");
    cluster_file(cluster, "enchant.yml", "economy: outside");
    run_expect(RUN(cluster, "lootworks", "topics", "create"), 0);
    START(cluster, "mailbox", "enchant", "workshop");
    const char *summary = run_expect(RUN(cluster, "lootworks", "simulate", "--workers",
                                         "enchant,workshop", "--servers", "2", "--players", "30",
                                         "--actions", "8", "--crashes", "0", "--pause-ms", "100"),
                                     0);
    assert_contains(summary, "items enchanted");
    assert_contains(summary, "book_sharpness.yml");
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "enchant", &count);
    assert_true(count > 0);
    for (size_t i = 0; i < count; i++)
        assert_int_equal(events[i]->n_movements, 0);
    cluster_verify(cluster);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_challenge_outlives_its_worker_and_redis_and_is_won_once),
        cmocka_unit_test(a_challenge_whose_server_falls_silent_gives_everything_back),
        cmocka_unit_test(the_verbs_move_coins_and_items_and_a_gift_waits_for_a_new_name),
        cmocka_unit_test(
            a_simulated_network_plays_on_an_outside_economy_and_no_coin_enters_the_ledger),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
