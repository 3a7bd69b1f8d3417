/* A host's blocks and commands outlast its crash, and no command is given twice. */
#include "proto/mailbox.h"
#include "tests/unit/boss/fight.h"

/* Its death orders the removal's blocks and then a command. */
static struct testbed *slain(void)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "isRegionalBoss: true\nspawnCooldown: -1\n"
                                                    "onRemoveBlockStates: ['0,0,0/minecraft:air']\n"
                                                    "onDeathCommands: [open gate]");
    SpawnBoss *command = spawn_command(bed, "one.yml");
    command->takes_orders = true;
    applied(send_from(bed, "a", command));
    applied(send_from(bed, "b", hit_command(bed, PLAYER, ENORMOUS)));
    return bed;
}

static const BossOrder *take(struct testbed *bed, const char *server, const char *run,
                             uint64_t after)
{
    TakeBossOrder *command = LW_NEW(&bed->arena, TakeBossOrder);
    command->run = LW_BORROW(run);
    command->after = after;
    return REPLY(send_from(bed, server, command), BossOrder);
}

static struct answer finish(struct testbed *bed, const char *server, const BossOrder *order)
{
    FinishBossOrder *command = LW_NEW(&bed->arena, FinishBossOrder);
    command->number = order->number;
    return send_from(bed, server, command);
}

static size_t orders_left(struct testbed *bed)
{
    return testbed_row_count(bed, &boss_worker, FIGHT, "order");
}

TEST(orders_wait_for_a_host_that_crashed_and_it_is_reminded_until_they_are_finished)
{
    struct testbed *bed = slain();
    assert_non_null(NOTICE(bed, "a", BossOrderWaiting));
    assert_string_equal(commands_of(bed, NOTICE(bed, "a", EncounterUpdate)), "");
    assert_string_equal(blocks_of(bed, NOTICE(bed, "a", EncounterUpdate)), "");
    testbed_advance(bed, 48 * 60 * (int64_t)MINUTE_MS);
    testbed_advance(bed, 5 * (int64_t)MINUTE_MS);
    assert_non_null(NOTICE(bed, "a", BossOrderWaiting));

    assert_int_equal(take(bed, "b", "second", 0)->number, 0);
    const BossOrder *blocks = take(bed, "a", "second", 0);
    assert_string_equal(blocks->blocks->states[0], "0,0,0/minecraft:air");
    assert_string_equal(blocks->blocks->origin->world, "world");
    const BossOrder *commands = take(bed, "a", "second", blocks->number);
    assert_string_equal(commands->console_commands[0], "open gate");
    assert_int_equal(take(bed, "a", "second", commands->number)->number, 0);

    assert_refused(finish(bed, "b", blocks), "NOT_HOST");
    assert_applied(finish(bed, "a", blocks));
    assert_applied(finish(bed, "a", commands));
    assert_applied(finish(bed, "a", commands));
    assert_int_equal(orders_left(bed), 0);
    testbed_advance(bed, 60 * (int64_t)MINUTE_MS);
    assert_int_equal(bed->last.result_count + bed->last.sent_count, 0);
    testbed_close(bed);
}

TEST(a_later_run_gets_the_blocks_again_but_commands_in_doubt_become_a_case)
{
    struct testbed *bed = slain();
    uint64_t blocks = take(bed, "a", "first", 0)->number;
    uint64_t commands = take(bed, "a", "first", blocks)->number;
    assert_int_equal(take(bed, "a", "first", blocks)->number, commands);
    assert_int_equal(take(bed, "a", "second", 0)->number, blocks);
    assert_int_equal(take(bed, "a", "second", blocks)->number, 0);

    testbed_advance(bed, 10 * (int64_t)MINUTE_MS);
    const OpenCase *doubt = SENT(bed, FIGHT, OpenCase);
    require(doubt != NULL && doubt->n_goods == 1);
    assert_string_equal(doubt->cause->code, "ORDER_NOT_FINISHED");
    assert_string_equal(doubt->goods[0]->console_command, "open gate");
    assert_int_equal(orders_left(bed), 1);
    testbed_close(bed);
}

TEST(commands_that_a_server_never_comes_back_for_become_a_case)
{
    struct testbed *bed = slain();
    testbed_advance(bed, 30 * 24 * 60 * (int64_t)MINUTE_MS);
    const OpenCase *left = SENT(bed, FIGHT, OpenCase);
    require(left != NULL);
    assert_string_equal(left->cause->code, "ORDER_NOT_TAKEN");
    assert_int_equal(orders_left(bed), 0);
    testbed_close(bed);
}

TEST(the_host_commands_of_every_payout_step_are_kept_in_order)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "onDeathCommands: [thank $players]", "boss.yml",
                              "deliverPlayerCommands: false");
    spawn(bed, "one.yml");
    for (size_t n = 2; n <= 250; n++)
        hit(bed, player_id(bed, n), 0.1);
    HitBoss *last = hit_command(bed, PLAYER, ENORMOUS);
    last->takes_orders = true;
    applied(send_from(bed, "a", last));
    testbed_advance(bed, 1);
    assert_null(NOTICE(bed, "a", BossDeathCommands));
    size_t thanked = 0;
    for (const BossOrder *order = take(bed, "a", "run", 0); order->number != 0;
         order = take(bed, "a", "run", order->number))
        for (size_t i = 0; i < order->n_console_commands; i++)
            assert_string_equal(order->console_commands[i],
                                lw_text_format(&bed->arena, "thank Player%zu", ++thanked));
    assert_int_equal(thanked, 250);
    testbed_close(bed);
}

/* Carries out all of the server's orders, and returns their first blocks. */
static const char *placed_by(struct testbed *bed, const char *server)
{
    const char *placed = "";
    for (const BossOrder *order = take(bed, server, "run", 0); order->number != 0;
         order = take(bed, server, "run", order->number)) {
        placed = lw_text_format(&bed->arena, "%s%s;", placed, order->blocks->states[0]);
        assert_applied(finish(bed, server, order));
    }
    return placed;
}

static void join_for_orders(struct testbed *bed, const char *server)
{
    JoinEncounter *command = LW_NEW(&bed->arena, JoinEncounter);
    command->takes_orders = true;
    applied(send_from(bed, server, command));
}

TEST(every_server_gets_the_blocks_whenever_it_joins_or_leaves)
{
    struct testbed *bed = BED("one.yml",
                              HEALTH_350 "isRegionalBoss: true\nphases: ['two.yml:0.5']\n"
                                         "onSpawnBlockStates: ['0,0,0/stone']\n"
                                         "onRemoveBlockStates: ['0,0,0/air']",
                              "two.yml",
                              HEALTH_350 "onSpawnBlockStates: ['1,0,0/lava']\n"
                                         "onRemoveBlockStates: ['1,0,0/air']");
    SpawnBoss *command = spawn_command(bed, "one.yml");
    command->takes_orders = true;
    applied(send_from(bed, "a", command));
    join_for_orders(bed, "b");
    assert_non_null(NOTICE(bed, "b", BossOrderWaiting));
    join_for_orders(bed, "b");
    assert_string_equal(placed_by(bed, "b"), "0,0,0/stone;");

    applied(send_from(bed, "x", hit_command(bed, PLAYER, ENORMOUS)));
    join_for_orders(bed, "c");
    assert_string_equal(placed_by(bed, "b"), "0,0,0/air;1,0,0/lava;");
    assert_string_equal(placed_by(bed, "c"), "0,0,0/stone;0,0,0/air;1,0,0/lava;");

    applied(send_from(bed, "a", LW_NEW(&bed->arena, UnloadBoss)));
    applied(kill_boss(bed, true));
    assert_string_equal(placed_by(bed, "a"), "0,0,0/stone;0,0,0/air;1,0,0/lava;1,0,0/air;");
    assert_string_equal(placed_by(bed, "c"), "1,0,0/air;");
    assert_string_equal(placed_by(bed, "b"), "1,0,0/air;");
    assert_int_equal(orders_left(bed), 0);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            orders_wait_for_a_host_that_crashed_and_it_is_reminded_until_they_are_finished),
        cmocka_unit_test(a_later_run_gets_the_blocks_again_but_commands_in_doubt_become_a_case),
        cmocka_unit_test(commands_that_a_server_never_comes_back_for_become_a_case),
        cmocka_unit_test(the_host_commands_of_every_payout_step_are_kept_in_order),
        cmocka_unit_test(every_server_gets_the_blocks_whenever_it_joins_or_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
