/* One cluster plays on after its backup. Each test looks at one thing that a restore must keep. */
#include "game/desk.h"
#include "proto/daily.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    REGULAR = 1,
    ERASED,
    RETURNED, /* Is erased, and then plays again. */
    EARLY,    /* Joins after the backup, and so gets a grant that waited in it. */
    LATE,     /* Joins only the restored cluster. */
    OWED,     /* Has cases. */
};

static struct cluster *old, *cluster;
static const char *backup, *players_file;
static json_t *reconciled;

static const char *player(size_t n)
{
    return cluster_player(cluster, n);
}

static struct cluster *open_cluster(const char *name)
{
    struct cluster *opened = load_cluster(name);
    cluster_file(opened, "crates/rare.yml",
                 "rewardSlots: 10-16\n"
                 "rewards: [{id: crown, item: GOLDEN_HELMET, weight: 1, winLimit: 1}]\n");
    cluster_file(opened, "crates/scarce.yml",
                 "rewardSlots: 10-16\n"
                 "rewards: [{id: gem, item: EMERALD, weight: 1, globalWinLimit: 1}]\n");
    cluster_file(opened, "crates/faulty.yml",
                 "rewardSlots: 10-16\n"
                 "rewards: [{id: dirt, item: DIRT, weight: 1}]\n");
    /* The day changes twelve hours from now, so the test never meets its end. */
    int64_t hour = (lw_clock_wall_ms() / 3600000 + 12) % 24;
    cluster_file(opened, "daily/login.yml",
                 lw_text_format(&opened->arena,
                                "dayStartsAt: '%02d:00'\n"
                                "rewards: [{action: [{keys: " CRATE "}]}]\n",
                                (int)hour));
    return opened;
}

static int64_t keys_of(size_t n, const char *crate)
{
    return crate_stats(cluster, crate, player(n))->keys;
}

static void join(size_t n, const char *name)
{
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = LW_BORROW(name);
    assert_applied(CALL(cluster, claim, .subject = player(n)));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player(n)));
    EVENTUALLY(RUN(cluster, "lootworks", "crate", "stats", CRATE, name).status == 0);
}

static struct answer order_keys(size_t n, const char *crate, const char *id)
{
    return CALL(cluster, give_keys(cluster, crate, 2), .subject = player(n), .request_id = id);
}

/* Every worker takes an admin command, so this borrows the header of one that only crates takes. */
static struct answer ask_crates(size_t n, const void *body)
{
    struct ticket ticket =
        cluster_pack(cluster, (struct ask){give_keys(cluster, CRATE, 1), .subject = player(n)});
    ticket.value = lw_command_pack(&cluster->arena, ticket.worker, ticket.header, NULL, body);
    return cluster_answer(cluster, cluster_post(cluster, ticket));
}

static struct answer claim_daily(void)
{
    return CALL(cluster, LW_NEW(&cluster->arena, ClaimDaily), .subject = player(REGULAR));
}

static const char *open_case(size_t n, const char *code)
{
    OpenCase *open = LW_NEW(&cluster->arena, OpenCase);
    open->cause = LW_NEW(&cluster->arena, Refusal);
    open->cause->code = LW_BORROW(code);
    Good *good = LW_NEW(&cluster->arena, Good);
    good->kind_case = GOOD__KIND_ITEM;
    good->item = LW_NEW(&cluster->arena, Item);
    good->item->material = "EMERALD";
    good->item->amount = 1;
    LW_APPEND(&cluster->arena, open->goods, open->n_goods, good);
    return CALL(cluster, open, .subject = player(n)).header->case_id;
}

static void start_boosters(void)
{
    CLI(0, "booster", "start", "rare", "2", "--for", "5h", "--request-id", "network-boost");
    CLI(0, "booster", "start", "rare", "3", "--for", "5h", "--player", player(REGULAR),
        "--request-id", "own-boost");
}

#define TAKE_COINS "coins", "take", "30", player(REGULAR), "--request-id", "fine"
#define RESTOCK "crate", "restock", "scarce", "gem", "2", "--request-id", "wave", "--reason", "test"

static void play_around_the_backup(void)
{
    START(cluster, "mailbox", "crates", "enchant");
    join(ERASED, "Forgetme");
    assert_applied(order_keys(ERASED, CRATE, "erased-1"));
    assert_applied(order_keys(RETURNED, CRATE, "returned-1"));
    assert_applied(order_keys(REGULAR, "rare", "rare-1"));
    assert_applied(order_keys(REGULAR, "faulty", "faulty-1"));
    CLI(0, "crate", "give", CRATE, "4", "Early", "--request-id", "early-1");
    CLI(0, "crate", "give", CRATE, "100", "Late", "--request-id", "mistake");
    CLI(0, "desk", "token", "add", "leaked", "--role", "admin");
    const char *paid_case = open_case(OWED, "PAID_SINCE"), *blocking = open_case(ERASED, "BLOCKS");
    CLI(0, "coins", "give", "100", player(REGULAR));
    CLI(0, "state", "backup", backup);

    CLI(0, TAKE_COINS);
    CLI(0, RESTOCK);
    CLI(0, "season", "start", "winter", "--reset", "keys:faulty", "--reason", "test");
    assert_applied(order_keys(REGULAR, "faulty", "faulty-2"));
    CLI(0, "pause", "--crate", "faulty", "--reason", "wrong weights");
    assert_applied(claim_daily());
    assert_applied(
        CALL(cluster, reserve_opening(cluster, "rare", true), .subject = player(REGULAR)));
    start_boosters();
    CLI(0, "import", "players", players_file, "--source", "legacy");
    join(EARLY, "Early");
    EVENTUALLY(keys_of(EARLY, CRATE) == 4);
    CLI(0, "grants", "cancel", "Late", "mistake", "--reason", "test");
    CLI(0, "crate", "give", CRATE, "3", "Late", "--request-id", "late-1");
    CLI(0, "desk", "token", "revoke", "leaked");
    CLI(0, "desk", "token", "add", "fresh", "--role", "analyst");
    CLI(0, "cases", "resolve", paid_case, "pay", "--reason", "test");
    EVENTUALLY(owed(cluster, player(OWED), "EMERALD") == 1);
    open_case(OWED, "OPENED_SINCE");
    CLI(0, "cases", "resolve", blocking, "discard", "--reason", "test");
    assert_applied(order_keys(ERASED, CRATE, "erased-2"));
    CLI(0, "player", "erase", "Forgetme", "--reason", "asked");
    CLI(0, "player", "erase", player(RETURNED), "--reason", "asked");
    CLI(0, "crate", "give", CRATE, "1", player(RETURNED));
}

static int restore_and_reconcile(void **state)
{
    (void)state;
    old = cluster = open_cluster("carry-old");
    backup = path_in(old, "backup");
    players_file = file_with(old, "players.csv",
                             lw_text_format(&old->arena, "player,ledger,id,value\n%s,keys,%s,10\n",
                                            player(REGULAR), CRATE));
    play_around_the_backup();
    for (size_t i = 0; i < old->child_count; i++)
        if (old->children[i]->is_worker)
            child_stop(old->children[i]);

    cluster = open_cluster("carry-new");
    cluster_set(cluster, "LOOTWORKS_DICE_FILE", old->settings.dice_file);
    CLI(0, "state", "restore", backup);
    START(cluster, "mailbox", "crates", "enchant");
    reconciled = CLI_JSON(0, "state", "reconcile", backup, "--from", old->settings.prefix);
    return 0;
}

static int close_clusters(void **state)
{
    (void)state;
    cluster_close(cluster);
    cluster_close(old);
    return 0;
}

TEST(a_daily_reward_an_import_and_a_limited_prize_are_not_paid_again)
{
    assert_refused(claim_daily(), "ALREADY_CLAIMED");
    CLI(0, "import", "players", players_file, "--source", "legacy");
    assert_int_equal(keys_of(REGULAR, CRATE), 11);
    assert_non_null(
        CALL(cluster, reserve_opening(cluster, "rare", true), .subject = player(REGULAR))
            .header->refusal);
    assert_int_equal(owed(cluster, player(REGULAR), "GOLDEN_HELMET"), 1);
}

TEST(boosters_go_on_and_their_orders_start_no_more)
{
    for (int pass = 0; pass < 2; pass++) {
        struct answer list = ask_crates(REGULAR, LW_NEW(&cluster->arena, ListBoosters));
        assert_int_equal(REPLY(list, BoosterList)->n_boosters, 2);
        start_boosters();
    }
}

TEST(a_change_under_a_chosen_id_is_not_made_again)
{
    const char *stock = CLI(0, "crate", "stock", "scarce");
    CLI(0, TAKE_COINS);
    assert_contains(CLI_ERROR(RESTOCK), "does not pay again");
    assert_string_equal(CLI(0, "crate", "stock", "scarce"), stock);
    assert_contains(CLI(0, "coins", "show", player(REGULAR)), "70");
}

TEST(grants_that_waited_for_a_name_are_as_the_old_cluster_left_them)
{
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "grants", "list"), "grants")), 1);
    assert_contains(CLI(0, "crate", "stats", CRATE, "Early"), "4");
    CLI(0, "crate", "give", CRATE, "3", "Late", "--request-id", "late-1");
    join(LATE, "Late");
    assert_int_equal(keys_of(LATE, CRATE), 3);
    assert_int_equal(keys_of(EARLY, CRATE), 4);
}

TEST(a_revoked_token_stays_revoked_and_a_new_one_is_kept)
{
    const TokenList *list = REPLY(
        CALL(cluster, LW_NEW(&cluster->arena, ListTokens), .subject = LW_DESK_SUBJECT), TokenList);
    assert_int_equal(list->n_tokens, 2);
    for (size_t i = 0; i < list->n_tokens; i++)
        assert_int_equal(list->tokens[i]->revoked_at_ms != 0,
                         lw_text_equal(list->tokens[i]->name, "leaked"));
}

TEST(a_case_that_was_paid_is_closed_and_one_that_was_open_is_open)
{
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "cases", "list"), "cases")), 1);
    assert_contains(CLI(0, "cases", "list"), "OPENED_SINCE");
    assert_int_equal(owed(cluster, player(OWED), "EMERALD"), 1);
}

TEST(an_erased_player_stays_erased_and_their_orders_do_not_pay)
{
    assert_int_equal(number_at(reconciled, "erased"), 2);
    assert_true(json_is_null(json_at(CLI_JSON(0, "player", "export", "Forgetme"), "player")));
    assert_null(strstr(CLI(0, "player", "export", player(ERASED)), "erased-"));
    order_keys(ERASED, CRATE, "erased-1");
    order_keys(ERASED, CRATE, "erased-2");
    assert_int_equal(keys_of(ERASED, CRATE), 0);
    assert_int_equal(keys_of(RETURNED, CRATE), 1);
}

TEST(a_season_does_not_reset_twice_and_a_paused_crate_stays_paused)
{
    CLI(0, "season", "start", "winter", "--reset", "keys:faulty", "--reason", "test");
    assert_int_equal(keys_of(REGULAR, "faulty"), 2);
    assert_refused(
        CALL(cluster, reserve_opening(cluster, "faulty", true), .subject = player(REGULAR)),
        "CRATE_PAUSED");
}

TEST(a_row_is_stored_only_for_its_own_subject_and_unchanged)
{
    size_t count;
    AuditEvent **events = cluster_audit(old, "crates", &count);
    RestoreRows *restore = LW_NEW(&cluster->arena, RestoreRows);
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(events[i]->command, "claim_daily"))
            LW_APPEND(&cluster->arena, restore->rows, restore->n_rows, events[i]->rows[0]);
    assert_int_equal(restore->n_rows, 1);
    assert_refused(ask_crates(LATE, restore), "BAD_FIELD");
    assert_applied(ask_crates(REGULAR, restore));
    restore->rows[0]->row.len = 0;
    assert_refused(ask_crates(REGULAR, restore), "BAD_FIELD");
}

TEST(a_second_run_undoes_nothing_that_has_happened_since)
{
    CLI(0, "resume", "--crate", "faulty");
    CLI(0, "crate", "give", CRATE, "1", player(RETURNED));
    CLI(0, "state", "reconcile", backup, "--from", old->settings.prefix);
    assert_int_equal(keys_of(RETURNED, CRATE), 2);
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "grants", "list"), "grants")), 0);
    assert_applied(
        CALL(cluster, reserve_opening(cluster, "faulty", true), .subject = player(REGULAR)));
    cluster_verify(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_daily_reward_an_import_and_a_limited_prize_are_not_paid_again),
        cmocka_unit_test(boosters_go_on_and_their_orders_start_no_more),
        cmocka_unit_test(a_change_under_a_chosen_id_is_not_made_again),
        cmocka_unit_test(grants_that_waited_for_a_name_are_as_the_old_cluster_left_them),
        cmocka_unit_test(a_revoked_token_stays_revoked_and_a_new_one_is_kept),
        cmocka_unit_test(a_case_that_was_paid_is_closed_and_one_that_was_open_is_open),
        cmocka_unit_test(an_erased_player_stays_erased_and_their_orders_do_not_pay),
        cmocka_unit_test(a_season_does_not_reset_twice_and_a_paused_crate_stays_paused),
        cmocka_unit_test(a_row_is_stored_only_for_its_own_subject_and_unchanged),
        cmocka_unit_test(a_second_run_undoes_nothing_that_has_happened_since),
    };
    return cmocka_run_group_tests(tests, restore_and_reconcile, close_clusters);
}
