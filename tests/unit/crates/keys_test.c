/* Virtual keys, permissions and placeholders. */
#include "proto/admin.h"
#include "tests/unit/crates/table.h"

TEST(keys_are_counted_for_each_player_and_crate)
{
    struct testbed *bed = *state;
    testbed_file(bed, "crates/Daily.yml", PLAIN_REWARDS);
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 5);
    assert_int_equal(REPLY(ASK(bed, giving(bed, "VOTE", 2)), CrateStats)->keys, 7);
    assert_applied(ASK(bed, giving(bed, "daily", 3), .subject = OTHER_PLAYER));
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 7);
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "daily"), 0);
    assert_int_equal(testbed_balance(bed, OTHER_PLAYER, "keys", "daily"), 3);
}

TEST(keys_given_to_a_player_who_was_never_online_are_there_at_the_first_join)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_applied(ASK(bed, giving(bed, "vote", 2), .server = "shop"));
    testbed_advance(bed, 400LL * 24 * 60 * 60 * 1000);
    assert_int_equal(open_now(bed, 1)->stats->keys, 1);
}

TEST(a_grant_that_a_shop_repeats_gives_once)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_applied(ASK(bed, giving(bed, "vote", 5), .request_id = "order-1"));
    testbed_advance(bed, 13LL * 24 * 60 * 60 * 1000);
    assert_true(ASK(bed, giving(bed, "vote", 5), .request_id = "order-1").header->repeated);
    assert_int_equal(stats(bed)->keys, 5);
}

static GiveKeysToMany *giving_to(struct testbed *bed, const char *players)
{
    GiveKeysToMany *many = LW_NEW(&bed->arena, GiveKeysToMany);
    many->keys = giving(bed, "vote", 3);
    many->players = lw_text_split(&bed->arena, players, ' ', &many->n_players);
    return many;
}

TEST(keys_are_given_to_several_targets_at_once)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_applied(
        ASK(bed, giving_to(bed, PLAYER " " OTHER_PLAYER " " PLAYER), .subject = "console"));
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 3);
    assert_int_equal(testbed_balance(bed, OTHER_PLAYER, "keys", "vote"), 3);
}

TEST(one_bad_target_gives_keys_to_none)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_refused(ASK(bed, giving_to(bed, PLAYER " Player_2")), "BAD_FIELD");
    GiveKeysToMany *many = giving_to(bed, PLAYER);
    many->n_players = 0;
    assert_refused(ASK(bed, many), "BAD_FIELD");
    assert_refused(ASK(bed, LW_NEW(&bed->arena, GiveKeysToMany)), "BAD_FIELD");
    assert_int_equal(stats(bed)->keys, 0);
}

TEST(keys_are_removed_only_if_the_player_has_enough)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_refused(ASK(bed, removing(bed, "vote", 1)), "NOT_ENOUGH");
    give(bed, 5);
    struct answer short_by_one = ASK(bed, removing(bed, "vote", 6));
    assert_refused(short_by_one, "NOT_ENOUGH");
    assert_int_equal(REPLY(short_by_one, CrateStats)->keys, 5);
    assert_int_equal(REPLY(ASK(bed, removing(bed, "vote", 5)), CrateStats)->keys, 0);
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 0);
}

TEST(a_reserved_key_cannot_be_removed)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 2);
    const OpeningReserved *opening = reserve(bed, 1);
    assert_refused(ASK(bed, removing(bed, "vote", 2)), "NOT_ENOUGH");
    assert_applied(ASK(bed, removing(bed, "vote", 1)));
    assert_applied(ASK(bed, revealing(bed, opening->opening_id)));
}

TEST(bad_amounts_and_overflow_change_nothing)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    const int64_t amounts[] = {0, -1, INT64_MIN};
    for (size_t i = 0; i < LW_COUNT(amounts); i++) {
        assert_refused(ASK(bed, giving(bed, "vote", amounts[i])), "BAD_AMOUNT");
        assert_refused(ASK(bed, removing(bed, "vote", amounts[i])), "BAD_AMOUNT");
    }
    assert_refused(ASK(bed, giving(bed, "vote", INT64_MAX)), "OVERFLOW");
    assert_int_equal(stats(bed)->keys, 1);
}

TEST(an_unknown_crate_is_refused_with_a_suggestion)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    const void *commands[] = {giving(bed, "voet", 1), removing(bed, "voet", 1),
                              reserving(bed, "voet", 1)};
    for (size_t i = 0; i < LW_COUNT(commands); i++) {
        struct answer answer = ASK(bed, commands[i]);
        assert_refused(answer, "UNKNOWN_CRATE");
        assert_contains(answer.header->refusal->message, "did you mean 'vote'?");
    }
    char *long_id = memset(lw_arena_alloc(&bed->arena, 5001, 1), 'x', 5000);
    assert_refused(ASK(bed, reserving(bed, long_id, 1)), "UNKNOWN_CRATE");
    assert_refused(ASK(bed, reserving(bed, "", 1)), "UNKNOWN_CRATE");
}

TEST(a_broken_or_disabled_crate_still_takes_paid_keys)
{
    struct testbed *bed = *state;
    try_vote(bed, "rewards: [");
    give(bed, 1);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CRATE_BROKEN");
    load_vote(bed, "enabled: false\n" PLAIN_REWARDS);
    give(bed, 1);
    assert_refused(ASK(bed, reserving(bed, "vote", 1)), "CRATE_DISABLED");
    assert_int_equal(stats(bed)->keys, 2);
    assert_int_equal(stats(bed)->max_open_at_once, 0);
}

TEST(keys_for_a_crate_that_is_gone_stay_listed_and_can_be_removed)
{
    struct testbed *bed = *state;
    testbed_start(bed, &crates_worker);
    assert_applied(ASK(bed, giving(bed, "relic", 4)));
    load_vote(bed, PLAIN_REWARDS);
    const CrateList *list = REPLY(ASK(bed, LW_NEW(&bed->arena, ListCrates)), CrateList);
    assert_int_equal(list->n_crates, 2);
    assert_string_equal(list->crates[0]->crate, "vote");
    assert_string_equal(list->crates[1]->crate, "relic");
    assert_int_equal(list->crates[1]->keys, 4);
    assert_refused(ASK(bed, giving(bed, "relic", 1)), "UNKNOWN_CRATE");
    assert_applied(ASK(bed, removing(bed, "Relic", 4)));
}

static Balance *balance_of(struct testbed *bed, const char *ledger, const char *crate,
                           int64_t amount)
{
    Balance *balance = LW_NEW(&bed->arena, Balance);
    balance->ledger = LW_BORROW(ledger);
    balance->id = LW_BORROW(crate);
    balance->amount = amount;
    return balance;
}

TEST(imported_openings_count_towards_milestones_and_fire_none)
{
    struct testbed *bed = *state;
    load_vote(bed,
              PLAIN_REWARDS "milestones: [{openings: 5, action: {trigger: five}}, {openings: 8}]");
    ImportBalances *import = LW_NEW(&bed->arena, ImportBalances);
    LW_APPEND(&bed->arena, import->balances, import->n_balances,
              balance_of(bed, "keys", "Vote", 2));
    LW_APPEND(&bed->arena, import->balances, import->n_balances,
              balance_of(bed, "openings", "voet", 7));
    assert_refused(ASK(bed, import), "UNKNOWN_CRATE");
    import->balances[1]->id = LW_BORROW("vote");
    assert_applied(ASK(bed, import));
    assert_string_equal(mailed(bed), "");
    assert_int_equal(stats(bed)->milestone, 5);
    assert_int_equal(open_now(bed, 1)->milestones[0], 8);
}

TEST(a_key_that_is_revoked_in_mid_show_pays_nothing_and_blocks_no_later_opening)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 1);
    const OpeningReserved *opening = reserve(bed, 1);
    RevokeGrant *revoke = LW_NEW(&bed->arena, RevokeGrant);
    revoke->grant_id = LW_BORROW("order-1");
    revoke->reason = LW_BORROW("chargeback");
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted, balance_of(bed, "keys", "vote", 1));
    assert_applied(ASK(bed, revoke));
    assert_refused(ASK(bed, revealing(bed, opening->opening_id)), "NO_OPENING");
    assert_string_equal(mailed(bed), "");
    assert_int_equal(stats(bed)->keys, 0);
    give(bed, 1);
    assert_int_equal(open_now(bed, 1)->n_prizes, 1);
}

static CrateSender *sender(struct testbed *bed, const char *nodes)
{
    CrateSender *made = LW_NEW(&bed->arena, CrateSender);
    made->permissions = lw_text_split(&bed->arena, nodes, ' ', &made->n_permissions);
    return made;
}

TEST(each_chat_command_needs_the_base_node_and_its_own)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    give(bed, 5);
    GiveKeys *give_keys = giving(bed, "vote", 1);
    GiveKeysToMany *many = giving_to(bed, PLAYER);
    RemoveKeys *remove_keys = removing(bed, "vote", 1);
    ReserveOpening *open = reserving(bed, "vote", 1);
    const struct {
        const void *command;
        CrateSender **sender;
        const char *node;
    } cases[] = {
        {give_keys, &give_keys->sender, "typewriter.crate.give"},
        {many, &many->keys->sender, "typewriter.crate.give"},
        {remove_keys, &remove_keys->sender, "typewriter.crate.remove"},
        {open, &open->sender, "typewriter.crate.open"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        *cases[i].sender = sender(bed, cases[i].node);
        assert_refused(ASK(bed, cases[i].command), "NO_PERMISSION");
        *cases[i].sender = sender(bed, "typewriter.crate");
        struct answer answer = ASK(bed, cases[i].command);
        assert_refused(answer, "NO_PERMISSION");
        assert_contains(answer.header->refusal->message, cases[i].node);
        *cases[i].sender =
            sender(bed, lw_text_format(&bed->arena, "typewriter.crate %s", cases[i].node));
        assert_applied(ASK(bed, cases[i].command));
    }
}

static const CratePlaceholders *placeholders(struct testbed *bed, const char *crate)
{
    GetCratePlaceholders *command = LW_NEW(&bed->arena, GetCratePlaceholders);
    command->crate = LW_BORROW(crate);
    struct answer answer = ASK(bed, command);
    assert_applied(answer);
    return REPLY(answer, CratePlaceholders);
}

TEST(the_five_placeholders_give_openings_keys_keys_used_last_open_and_milestone)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS "milestones: [{openings: 9}, {openings: 1}, {openings: 2}]");
    assert_string_equal(placeholders(bed, "vote")->crate_last_open, "0");
    give(bed, 7);
    open_now(bed, 3);
    const CratePlaceholders *texts = placeholders(bed, "vote");
    assert_string_equal(texts->crate_openings, "3");
    assert_string_equal(texts->crate_keys, "4");
    assert_string_equal(texts->crate_keys_used, "3");
    assert_string_equal(texts->crate_last_open,
                        lw_text_format(&bed->arena, "%lld", (long long)bed->now_ms));
    assert_string_equal(texts->crate_milestone, "2");
}

TEST(a_placeholder_for_an_unknown_crate_is_empty)
{
    struct testbed *bed = *state;
    load_vote(bed, PLAIN_REWARDS);
    assert_int_equal(lw_message_pack(&bed->arena, placeholders(bed, "other")).size, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(keys_are_counted_for_each_player_and_crate),
        BED_TEST(keys_given_to_a_player_who_was_never_online_are_there_at_the_first_join),
        BED_TEST(a_grant_that_a_shop_repeats_gives_once),
        BED_TEST(keys_are_given_to_several_targets_at_once),
        BED_TEST(one_bad_target_gives_keys_to_none),
        BED_TEST(keys_are_removed_only_if_the_player_has_enough),
        BED_TEST(a_reserved_key_cannot_be_removed),
        BED_TEST(bad_amounts_and_overflow_change_nothing),
        BED_TEST(an_unknown_crate_is_refused_with_a_suggestion),
        BED_TEST(a_broken_or_disabled_crate_still_takes_paid_keys),
        BED_TEST(keys_for_a_crate_that_is_gone_stay_listed_and_can_be_removed),
        BED_TEST(imported_openings_count_towards_milestones_and_fire_none),
        BED_TEST(a_key_that_is_revoked_in_mid_show_pays_nothing_and_blocks_no_later_opening),
        BED_TEST(each_chat_command_needs_the_base_node_and_its_own),
        BED_TEST(the_five_placeholders_give_openings_keys_keys_used_last_open_and_milestone),
        BED_TEST(a_placeholder_for_an_unknown_crate_is_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
