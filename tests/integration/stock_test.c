/* Players race for limited prizes on a real cluster, and staff see and change the stock. */
#include "proto/enchant.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    INSTANCES = 3,
    PLAYERS = 200,
    KEYS = 2,
    CROWNS = 7,
    PRICE = 10,
};

/* The 400 draws would win 100 crowns. They win fewer than 7 once in 10^39 runs. */
#define LAUNCH                                                                    \
    "rewardSlots: 10-11\ntimeoutSeconds: 3600\nopenCost: {coins: 10}\nrewards:\n" \
    "  - {id: crown, item: GOLDEN_HELMET, globalWinLimit: 7, announce: true}\n"   \
    "  - {id: bread, item: BREAD, weight: 3}\n"

static bool all_serve(struct child *const *instances)
{
    int total = 0;
    for (size_t i = 0; i < INSTANCES; i++) {
        if (child_page(instances[i], "/readyz").status != 200 || serving(instances[i]) == 0)
            return false;
        total += serving(instances[i]);
    }
    return total == CLUSTER_PARTITIONS;
}

/* Gives every player exactly what the openings cost, and returns the reveals, not yet sent. */
static void reserve_all(struct cluster *cluster, struct ticket *reveals)
{
    struct ticket tickets[PLAYERS];
    GiveCoins *coins = LW_NEW(&cluster->arena, GiveCoins);
    coins->amount = KEYS * PRICE;
    for (size_t i = 0; i < PLAYERS; i++) {
        POST(cluster, give_keys(cluster, "launch", KEYS), .subject = cluster_player(cluster, i));
        tickets[i] = POST(cluster, coins, .subject = cluster_player(cluster, i));
    }
    ReserveOpening *reserve = reserve_opening(cluster, "launch", false);
    reserve->count = KEYS;
    for (size_t i = 0; i < PLAYERS; i++) {
        assert_applied(cluster_answer(cluster, tickets[i]));
        tickets[i] = POST(cluster, reserve, .subject = cluster_player(cluster, i));
    }
    for (size_t i = 0; i < PLAYERS; i++) {
        RevealOpening *reveal = LW_NEW(&cluster->arena, RevealOpening);
        reveal->opening_id =
            REPLY(cluster_answer(cluster, tickets[i]), OpeningReserved)->opening_id;
        reveals[i] =
            cluster_pack(cluster, (struct ask){reveal, .subject = cluster_player(cluster, i)});
    }
}

static size_t crowns_in(struct answer answer)
{
    const OpeningRevealed *revealed = REPLY(answer, OpeningRevealed);
    assert_int_equal(revealed->n_prizes, KEYS);
    assert_int_equal(revealed->stats->keys, 0);
    size_t crowns = 0;
    for (size_t i = 0; i < KEYS; i++)
        crowns += lw_text_equal(revealed->prizes[i]->id, "crown");
    return crowns;
}

/* Returns how many deliveries have entered the mailbox, and counts the crowns among them. */
static size_t deposits(struct cluster *cluster, size_t *crowns)
{
    size_t count, total = 0;
    AuditEvent **events = cluster_audit(cluster, "mailbox", &count);
    *crowns = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < events[i]->n_delivery_steps; j++, total++) {
            const DeliveryStep *step = events[i]->delivery_steps[j];
            for (size_t k = 0; k < step->n_goods; k++)
                *crowns += step->goods[k]->item->serial[0] != '\0';
        }
    }
    return total;
}

static void check_verbs(struct cluster *cluster)
{
    assert_int_equal(number_at(CLI_JSON(0, "crate", "stock"), "rewards.0.won"), CROWNS);
    assert_contains(CLI(0, "crate", "odds", "launch", PLAYER), "sold out");
    for (int i = 0; i < 2; i++)
        assert_int_equal(number_at(CLI_JSON(0, "crate", "restock", "Launch", "crown", "2",
                                            "--request-id", "more"),
                                   "left"),
                         2);
    CLI(0, "crate", "restock", "launch", "crown", "1", "--take", "--dry-run");
    assert_contains(CLI(0, "crate", "stock", "launch"), "2 of 9 left");
    assert_contains(CLI_ERROR("crate", "restock", "launch", "crwn", "1"), "did you mean 'crown'");
    CLI(0, "crate", "give", "launch", "1", PLAYER);
    assert_contains(CLI_ERROR("crate", "open", "launch", PLAYER), "That costs 10 coins");
    CLI(0, "coins", "give", "10", PLAYER);
    assert_contains(CLI(0, "crate", "open", "launch", PLAYER), "Won ");
}

TEST(exactly_7_crowns_are_won_by_200_players_while_instances_are_killed)
{
    struct cluster *cluster = load_cluster("stock");
    cluster_file(cluster, "crates/launch.yml", LAUNCH);
    struct child *instances[INSTANCES];
    for (size_t i = 0; i < INSTANCES; i++)
        instances[i] = cluster_spawn(cluster, "crates");
    START(cluster, "mailbox", "enchant");
    EVENTUALLY(all_serve(instances));

    struct ticket reveals[PLAYERS];
    reserve_all(cluster, reveals);
    /* Each instance dies with reveals on their way, and every reveal is sent twice. */
    for (size_t i = 0; i < PLAYERS; i++) {
        cluster_post(cluster, reveals[i]);
        if (i % (PLAYERS / INSTANCES) != 20 || i / (PLAYERS / INSTANCES) >= INSTANCES)
            continue;
        struct child *victim = instances[i / (PLAYERS / INSTANCES)];
        cluster_flush(cluster);
        child_kill(victim);
        child_launch(victim);
    }
    for (size_t i = 0; i < PLAYERS; i++)
        cluster_post(cluster, reveals[i]);
    size_t crowns = 0;
    for (size_t i = 0; i < PLAYERS; i++)
        crowns += crowns_in(cluster_answer(cluster, reveals[i]));
    assert_int_equal(crowns, CROWNS);
    EVENTUALLY(deposits(cluster, &crowns) == PLAYERS);
    assert_int_equal(crowns, CROWNS);
    assert_contains(
        REPLY(AWAIT_NOTICE(cluster, "crates", "*", CrateAnnouncement), CrateAnnouncement)->message,
        "crown");
    CLI(0, "verify", "--settled");

    check_verbs(cluster);
    EVENTUALLY(all_serve(instances));
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exactly_7_crowns_are_won_by_200_players_while_instances_are_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
