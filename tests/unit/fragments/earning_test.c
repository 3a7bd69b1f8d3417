/* What blocks and mobs pay. */
#include "tests/unit/fragments/quarry.h"

#define PERMIT(event, ...)                           \
    ((event)->permissions = (char *[]){__VA_ARGS__}, \
     (event)->n_permissions = LW_COUNT(((char *[]){__VA_ARGS__})))

TEST(a_listed_block_or_mob_pays_its_amount_and_any_other_pays_nothing)
{
    struct testbed *bed =
        quarry_open("blocks: {a: {material: 'DIAMOND_ORE:0', chance: 100.0, amount: 100.0}}\n"
                    "entities: {a: {entity: ENDER_DRAGON, chance: 100.0, amount: 5000.0}}",
                    "");
    assert_int_equal(paid(bed, block(bed, "DIAMOND_ORE")), 100000);
    assert_int_equal(paid(bed, mob(bed, "ENDER_DRAGON")), 5000000);
    assert_int_equal(paid(bed, block(bed, "DIRT")), 0);
    assert_int_equal(paid(bed, mob(bed, "DIAMOND_ORE")), 0);
    assert_int_equal(bed->last.event_count, 0);
    testbed_close(bed);
}

TEST(chance_is_a_percentage_and_each_of_a_count_of_blocks_rolls)
{
    struct testbed *bed = quarry_open("blocks:\n"
                                      "  a: {material: STONE, chance: 10.0, amount: 1}\n"
                                      "  b: {material: DIRT, chance: 0.0, amount: 1}\n",
                                      "");
    BlockBroken *blocks = block(bed, "STONE");
    blocks->count = 4000;
    /* Four standard deviations. */
    assert_in_range(paid(bed, blocks) / 1000, 400 - 76, 400 + 76);
    assert_int_equal(bed->last.events[0]->rolls[0]->n_values, 4000);
    blocks->material = "DIRT";
    assert_int_equal(paid(bed, blocks), 0);
    testbed_close(bed);
}

TEST(a_mob_rolls_once_for_its_whole_stack_and_a_miss_is_audited)
{
    struct testbed *bed = quarry_open("entities: {a: {entity: PIG, chance: 25.0, amount: 1}}", "");
    MobKilled *pig = mob(bed, "PIG");
    pig->stack = 5;
    pig->sneaking = true;
    int hits = 0;
    for (int i = 0; i < 1000; i++) {
        int64_t thousandths = paid(bed, pig);
        assert_true(thousandths == 0 || thousandths == 5000);
        assert_int_equal(bed->last.event_count, 1);
        hits += thousandths > 0;
        testbed_forget(bed);
    }
    assert_in_range(hits, 250 - 55, 250 + 55);
    testbed_close(bed);
}

TEST(a_bonus_of_10_percent_makes_10_fragments_11)
{
    struct testbed *bed = quarry_open(
        quarry_sources, "bonus: {vip: {order: 1, permission: 'yrankup.vip', bonus: 10.0}}");
    MobKilled *pig = mob(bed, "PIG");
    BlockBroken *stone = block(bed, "STONE");
    assert_int_equal(paid(bed, pig), 10000);
    PERMIT(pig, "yrankup.vip");
    PERMIT(stone, "other", "YRankup.VIP");
    assert_int_equal(paid(bed, pig), 11000);
    assert_int_equal(paid(bed, stone), 11000);
    testbed_close(bed);
}

TEST(the_audit_event_says_what_paid_and_what_raised_it)
{
    struct testbed *bed =
        quarry_open(quarry_sources, "bonus: {vip: {order: 1, permission: v, bonus: 10}}");
    MobKilled *pig = mob(bed, "minecraft:pig");
    pig->stack = 3;
    pig->sneaking = true;
    PERMIT(pig, "v");
    paid(bed, pig);
    const AuditEvent *event = bed->last.events[0];
    const char *facts = "";
    for (size_t i = 0; i < event->n_facts; i++)
        facts = lw_text_format(&bed->arena, "%s%s=%s ", facts, event->facts[i]->name,
                               event->facts[i]->value);
    assert_string_equal(facts, "mob=PIG stack=3 bonus=vip ");
    assert_string_equal(event->movements[0]->reason, "mob");
    testbed_close(bed);
}

TEST(one_bonus_applies_the_highest_order_and_then_the_larger)
{
    struct testbed *bed =
        quarry_open(quarry_sources, "bonus:\n"
                                    "  a: {order: 1, permission: a, bonus: 200}\n"
                                    "  b: {order: 2, permission: b, bonus: 20}\n"
                                    "  c: {order: 2, permission: c, bonus: 30%}\n");
    MobKilled *pig = mob(bed, "PIG");
    PERMIT(pig, "a");
    assert_int_equal(paid(bed, pig), 30000);
    PERMIT(pig, "a", "b");
    assert_int_equal(paid(bed, pig), 12000);
    PERMIT(pig, "a", "b", "c");
    assert_int_equal(paid(bed, pig), 13000);
    testbed_close(bed);
}

TEST(a_reward_rounds_half_up_once_per_command)
{
    struct testbed *bed =
        quarry_open("blocks: {a: {material: STONE, chance: 100, amount: 0.0015}}", "");
    BlockBroken *stone = block(bed, "STONE");
    assert_int_equal(paid(bed, stone), 2);
    stone->count = 10;
    assert_int_equal(paid(bed, stone), 15);
    testbed_close(bed);
}

TEST(shift_unit_pays_for_the_stack_when_sneaking_and_no_shift_unit_when_standing)
{
    static const struct {
        const char *settings;
        int64_t sneaking, standing;
    } cases[] = {
        {"", 70000, 10000},
        {"fragment: {shift-unit: true, no-shift-unit: false}", 70000, 10000},
        {"fragment: {shift-unit: false, no-shift-unit: false}", 10000, 10000},
        {"fragment: {shift-unit: false, no-shift-unit: true}", 10000, 70000},
        {"fragment: {shift-unit: true, no-shift-unit: false, unit-means: single}", 10000, 70000},
        {"fragment: {metadata: '', shift-unit: true, no-shift-unit: true}", 10000, 10000},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct testbed *bed = quarry_open(quarry_sources, cases[i].settings);
        MobKilled *pig = mob(bed, "PIG");
        pig->stack = 7;
        assert_int_equal(paid(bed, pig), cases[i].standing);
        pig->sneaking = true;
        assert_int_equal(paid(bed, pig), cases[i].sneaking);
        testbed_close(bed);
    }
}

TEST(nothing_pays_in_a_blacklisted_world)
{
    struct testbed *bed = quarry_open(quarry_sources, "fragment: {world-blacklist: [Lobby]}");
    BlockBroken *stone = block(bed, "STONE");
    MobKilled *pig = mob(bed, "PIG");
    stone->world = pig->world = "lobby";
    assert_int_equal(paid(bed, stone) + paid(bed, pig), 0);
    assert_int_equal(REPLY(ASK(bed, pig), FragmentsEarned)->outcome,
                     FRAGMENTS_OUTCOME_WORLD_BLACKLISTED);
    stone->world = "lobby_2";
    assert_int_equal(paid(bed, stone), 10000);
    testbed_close(bed);
}

TEST(a_block_that_is_placed_and_broken_again_and_again_pays_nothing_unless_switched_on)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    BlockBroken *stone = block(bed, "STONE");
    stone->placed_by_player = true;
    for (int i = 0; i < 20; i++)
        assert_int_equal(paid(bed, stone), 0);
    quarry_load(bed, quarry_sources, "fragment: {pay-placed-blocks: true}");
    assert_int_equal(paid(bed, stone), 10000);
    testbed_close(bed);
}

TEST(a_reload_applies_the_new_amounts_and_keeps_the_balance)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    paid(bed, block(bed, "STONE"));
    quarry_load(bed, "blocks: {stone: {material: STONE, chance: 100, amount: 5.0}}", "");
    assert_int_equal(paid(bed, block(bed, "STONE")), 5000);
    assert_int_equal(balance(bed, PLAYER), 15000);
    testbed_close(bed);
}

TEST(an_event_with_an_id_pays_once_and_one_without_leaves_no_receipt)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    paid(bed, block(bed, "STONE"));
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt"), 0);
    ASK(bed, block(bed, "STONE"), .request_id = "swing");
    assert_int_equal(testbed_row_count(bed, &fragments_worker, PLAYER, "$receipt"), 1);
    assert_true(ASK(bed, block(bed, "STONE"), .request_id = "swing").header->repeated);
    assert_int_equal(balance(bed, PLAYER), 20000);
    testbed_close(bed);
}

TEST(a_bad_name_count_or_stack_and_an_overflow_are_refused)
{
    struct testbed *bed = quarry_open("blocks: {a: {material: STONE, chance: 50, amount: 9e15}}\n"
                                      "entities: {a: {entity: PIG, chance: 100, amount: 9e15}}",
                                      "");
    assert_refused(ASK(bed, block(bed, "")), "BAD_NAME");
    assert_refused(ASK(bed, block(bed, "a:b:c")), "BAD_NAME");
    BlockBroken *stone = block(bed, "STONE");
    stone->count = 4097;
    assert_refused(ASK(bed, stone), "BAD_AMOUNT");
    stone->count = 2;
    assert_refused(ASK(bed, stone), "OVERFLOW");
    MobKilled *pig = mob(bed, "PIG");
    pig->sneaking = true;
    pig->stack = UINT32_MAX;
    assert_refused(ASK(bed, pig), "BAD_AMOUNT");
    pig->stack = INT32_MAX;
    assert_refused(ASK(bed, pig), "OVERFLOW");
    assert_int_equal(balance(bed, PLAYER), 0);
    testbed_close(bed);
}

TEST(servers_are_told_which_blocks_mobs_permissions_and_metadata_matter)
{
    struct testbed *bed =
        quarry_open("blocks: {a: {material: 'STONE:1', chance: 5, amount: 2}}\n"
                    "entities: {a: {entity: ZOMBIFIED_PIGLIN, chance: 100, amount: 1}}",
                    "fragment: {metadata: StackMob, world-blacklist: [hub]}\n"
                    "bonus: {vip: {order: 1, permission: yrankup.vip, bonus: 10}}");
    const FragmentSources *sources =
        REPLY(ASK(bed, LW_NEW(&bed->arena, GetFragmentSources), .subject = "any"), FragmentSources);
    assert_string_equal(sources->blocks[0]->name, "GRANITE");
    assert_string_equal(sources->blocks[0]->legacy_names[0], "STONE:1");
    assert_string_equal(sources->entities[0]->legacy_names[0], "PIG_ZOMBIE");
    assert_string_equal(sources->bonuses[0]->permission, "yrankup.vip");
    assert_string_equal(sources->world_blacklist[0], "hub");
    assert_string_equal(sources->stack_metadata, "StackMob");
    testbed_close(bed);
}

TEST(a_kill_pays_only_for_the_mobs_of_the_stack_that_died)
{
    struct testbed *bed = quarry_open(quarry_sources, "");
    MobKilled *pig = mob(bed, "PIG");
    pig->stack = 500;
    pig->sneaking = true;
    pig->survivors = 497;
    assert_int_equal(paid(bed, pig), 30000);
    pig->survivors = 900;
    assert_int_equal(paid(bed, pig), 10000);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_listed_block_or_mob_pays_its_amount_and_any_other_pays_nothing),
        cmocka_unit_test(chance_is_a_percentage_and_each_of_a_count_of_blocks_rolls),
        cmocka_unit_test(a_mob_rolls_once_for_its_whole_stack_and_a_miss_is_audited),
        cmocka_unit_test(a_bonus_of_10_percent_makes_10_fragments_11),
        cmocka_unit_test(the_audit_event_says_what_paid_and_what_raised_it),
        cmocka_unit_test(one_bonus_applies_the_highest_order_and_then_the_larger),
        cmocka_unit_test(a_reward_rounds_half_up_once_per_command),
        cmocka_unit_test(
            shift_unit_pays_for_the_stack_when_sneaking_and_no_shift_unit_when_standing),
        cmocka_unit_test(nothing_pays_in_a_blacklisted_world),
        cmocka_unit_test(
            a_block_that_is_placed_and_broken_again_and_again_pays_nothing_unless_switched_on),
        cmocka_unit_test(a_reload_applies_the_new_amounts_and_keeps_the_balance),
        cmocka_unit_test(an_event_with_an_id_pays_once_and_one_without_leaves_no_receipt),
        cmocka_unit_test(a_bad_name_count_or_stack_and_an_overflow_are_refused),
        cmocka_unit_test(servers_are_told_which_blocks_mobs_permissions_and_metadata_matter),
        cmocka_unit_test(a_kill_pays_only_for_the_mobs_of_the_stack_that_died),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
