/* A backup beside running workers, and what follows a restore from it. */
#include "proto/fragments.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    PLAYERS = 24,
    START_THOUSANDTHS = 1000 * 1000,
};

static struct cluster *restored_from(const struct cluster *old, const char *name, const char *path)
{
    struct cluster *cluster = load_cluster(name);
    cluster_set(cluster, "LOOTWORKS_DICE_FILE", old->settings.dice_file);
    CLI(0, "state", "restore", path);
    return cluster;
}

static int64_t fragments_of(struct cluster *cluster, size_t n)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetFragments),
                      .subject = cluster_player(cluster, n)),
                 FragmentsBalance)
        ->thousandths;
}

/* Each player pays the next, and opens a crate. It returns once the last payer has an answer. */
static void trade(struct cluster *cluster)
{
    struct ticket last = {0};
    for (size_t n = 0; n < PLAYERS; n++) {
        const char *player = cluster_player(cluster, n);
        SendFragments *send = LW_NEW(&cluster->arena, SendFragments);
        send->thousandths = (int64_t)n + 1;
        send->to = LW_BORROW(cluster_player(cluster, (n + 1) % PLAYERS));
        POST(cluster, give_keys(cluster, CRATE, 1), .subject = player);
        POST(cluster, reserve_opening(cluster, CRATE, true), .subject = player);
        last = POST(cluster, send, .subject = player);
    }
    assert_applied(cluster_answer(cluster, last));
}

/* Returns how many crates had been opened. */
static int64_t check_books(struct cluster *cluster)
{
    START(cluster, "mailbox", "crates", "fragments");
    int64_t openings = 0, thousandths = 0;
    /* The first pass makes each partition decide its backlog, and so send all that it will. */
    for (size_t n = 0; n < PLAYERS; n++) {
        fragments_of(cluster, n);
        openings += (int64_t)crate_stats(cluster, CRATE, cluster_player(cluster, n))->openings;
    }
    for (size_t n = 0; n < PLAYERS; n++) {
        const char *player = cluster_player(cluster, n);
        thousandths += fragments_of(cluster, n);
        assert_int_equal(owed(cluster, player, "DIAMOND"),
                         crate_stats(cluster, CRATE, player)->openings);
    }
    assert_int_equal(thousandths, PLAYERS * START_THOUSANDTHS);
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "verify", "--settled"), "violations")), 0);
    return openings;
}

TEST(a_backup_under_load_has_each_transfer_and_delivery_exactly_once)
{
    struct cluster *live = load_cluster("live-backup"), *cluster = live;
    START(cluster, "mailbox", "crates", "fragments", "fragments");
    for (size_t n = 0; n < PLAYERS; n++) {
        GiveFragments *give = LW_NEW(&cluster->arena, GiveFragments);
        give->thousandths = START_THOUSANDTHS;
        assert_applied(CALL(cluster, give, .subject = cluster_player(cluster, n)));
    }
    trade(cluster);
    const char *path = path_in(cluster, "backup");
    struct child *backup = SPAWN(cluster, "lootworks", "state", "backup", path);
    while (child_runs(backup))
        trade(cluster);
    run_expect(child_wait(backup), 0);

    cluster = restored_from(live, "live-rehearsal", path);
    assert_true(check_books(cluster) >= PLAYERS);
    cluster_close(cluster);
    cluster_close(live);
}

static struct ticket order(struct cluster *cluster, const char *id, const void *body)
{
    return POST(cluster, body, .request_id = id);
}

static Deposit *item(struct cluster *cluster, const char *material)
{
    Deposit *deposit = LW_NEW(&cluster->arena, Deposit);
    Good *good = LW_NEW(&cluster->arena, Good);
    good->kind_case = GOOD__KIND_ITEM;
    good->item = LW_NEW(&cluster->arena, Item);
    good->item->material = LW_BORROW(material);
    good->item->amount = 1;
    LW_APPEND(&cluster->arena, deposit->goods, deposit->n_goods, good);
    return deposit;
}

static void receive(struct cluster *cluster)
{
    const Handover *handover = REPLY(AWAIT_NOTICE(cluster, "mailbox", "a", Handover), Handover);
    ConfirmDelivery *confirm = LW_NEW(&cluster->arena, ConfirmDelivery);
    confirm->delivery_id = handover->delivery_id;
    confirm->handover = handover->handover;
    assert_applied(CALL(cluster, confirm));
}

/* After it, the player has had the bread and a diamond, may have the torch, and is owed an apple.
 */
static void play_on(struct cluster *cluster)
{
    assert_applied(cluster_answer(cluster, order(cluster, "later", give_keys(cluster, CRATE, 5))));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ClaimPlayer)));
    receive(cluster);
    assert_applied(CALL(cluster, reserve_opening(cluster, CRATE, true)));
    receive(cluster);
    assert_applied(cluster_answer(cluster, order(cluster, "torch", item(cluster, "TORCH"))));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer)));
    assert_applied(cluster_answer(cluster, order(cluster, "apple", item(cluster, "APPLE"))));
}

/* Its one reward can be won seven times. */
static void add_limited_crate(struct cluster *cluster)
{
    cluster_file(cluster, "crates/launch.yml",
                 "rewardSlots: 10-16\n"
                 "rewards: [{id: crown, item: GOLDEN_HELMET, weight: 1, globalWinLimit: 7}]\n");
}

static void win_a_crown(struct cluster *cluster)
{
    const char *player = cluster_player(cluster, 50);
    assert_applied(CALL(cluster, give_keys(cluster, "launch", 1), .subject = player));
    assert_applied(CALL(cluster, reserve_opening(cluster, "launch", true), .subject = player));
}

static int64_t crowns_left(struct cluster *cluster)
{
    GetCrateStock *get = LW_NEW(&cluster->arena, GetCrateStock);
    get->crate = "launch";
    return REPLY(CALL(cluster, get, .subject = "stock:launch"), CrateStock)->rewards[0]->left;
}

TEST(what_was_paid_after_the_backup_is_neither_lost_nor_paid_again)
{
    struct cluster *old = load_cluster("reconcile-old"), *cluster = old;
    add_limited_crate(cluster);
    START(cluster, "mailbox", "crates");
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 3)));
    assert_applied(CALL(cluster, item(cluster, "BREAD")));
    win_a_crown(cluster);
    const char *path = path_in(old, "backup");
    CLI(0, "state", "backup", path);
    CLI(0, "crate", "restock", "launch", "crown", "1", "--reason", "more");
    for (int i = 0; i < 3; i++)
        win_a_crown(cluster);
    play_on(cluster);

    cluster = restored_from(old, "reconcile-new", path);
    add_limited_crate(cluster);
    START(cluster, "mailbox", "crates");
    const char *from = old->settings.prefix;
    assert_contains(CLI_ERROR("state", "reconcile", path, "--from", from), "is running");
    assert_contains(CLI_ERROR("state", "reconcile", path, "--from", "no-such-prefix"),
                    "no-such-prefix");
    for (size_t i = 0; i < old->child_count; i++)
        if (old->children[i]->is_worker)
            child_stop(old->children[i]);
    json_t *tried = CLI_JSON(0, "state", "reconcile", path, "--from", from, "--dry-run");
    json_t *done = CLI_JSON(0, "state", "reconcile", path, "--from", from, "--reason", "drill");
    assert_int_equal(number_at(tried, "events"), number_at(done, "events"));
    assert_int_equal(number_at(done, "withdrawn"), 1);
    assert_int_equal(number_at(done, "cases"), 1);
    assert_int_equal(json_array_size(json_at(done, "undecided")), 0);

    assert_true(cluster_answer(cluster, order(cluster, "later", give_keys(cluster, CRATE, 5)))
                    .header->repeated);
    assert_true(
        cluster_answer(cluster, order(cluster, "apple", item(cluster, "APPLE"))).header->repeated);
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, 7);
    assert_int_equal(owed(cluster, PLAYER, "APPLE"), 1);
    assert_int_equal(owed(cluster, PLAYER, "BREAD") + owed(cluster, PLAYER, "DIAMOND") +
                         owed(cluster, PLAYER, "TORCH"),
                     0);
    assert_contains(CLI(0, "cases", "list"), "RESTORED");
    assert_int_equal(crowns_left(cluster), 4);

    /* A second run, once the player is back, leaves what they have gained since. */
    assert_applied(CALL(cluster, reserve_opening(cluster, CRATE, true)));
    win_a_crown(cluster);
    CLI(0, "state", "reconcile", path, "--from", from);
    assert_int_equal(crowns_left(cluster), 3);
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, 6);
    assert_int_equal(owed(cluster, PLAYER, "DIAMOND") + owed(cluster, PLAYER, "APPLE"), 2);
    cluster_verify(cluster);
    cluster_close(cluster);
    cluster_close(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_backup_under_load_has_each_transfer_and_delivery_exactly_once),
        cmocka_unit_test(what_was_paid_after_the_backup_is_neither_lost_nor_paid_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
