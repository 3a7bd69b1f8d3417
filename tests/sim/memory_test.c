/* A few bytes of input can name many large rows, and must not bring them all into memory. */
#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/sim/scene.h"

enum {
    DELIVERIES = 500,
    BLOB_BYTES = 40000,
    LEASE_MS = 60 * 60 * 1000,
};

static void post(struct scene *scene, const void *body)
{
    struct lab *lab = scene->lab;
    struct lab_worker *mailbox = lab_worker_named(lab, "mailbox");
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW(scene_player(scene, 0));
    header->request_id = lw_text_format(&lab->arena, "request-%u", ++scene->requests);
    header->issued_at_ms = lab->now_ms;
    header->server_id = LW_BORROW("a");
    lab_kafka_send(
        lab, mailbox, header->subject,
        lw_command_pack(&lab->arena, mailbox->engine.worker->contract, header, NULL, body));
}

static void hand_over_large_deliveries(struct scene *scene)
{
    struct lw_arena *arena = &scene->lab->arena;
    ClaimPlayer *claim = LW_NEW(arena, ClaimPlayer);
    claim->lease_ms = LEASE_MS;
    post(scene, claim);
    Item *item = lw_item_new(arena, "SHULKER_BOX", 1);
    item->blob = (ProtobufCBinaryData){BLOB_BYTES, LW_ALLOC(arena, uint8_t, BLOB_BYTES)};
    Deposit *deposit = LW_NEW(arena, Deposit);
    LW_APPEND(arena, deposit->goods, deposit->n_goods, lw_good_item(arena, item));
    for (int i = 0; i < DELIVERIES; i++)
        post(scene, deposit);
    scene_settle(scene);
}

static void expect_to_settle_in_little_memory(struct scene *scene)
{
    scene->lab->most_arena_bytes = 0;
    scene->lab->full_fetches = true;
    lab_run(scene->lab, 10000);
    scene_settle(scene);
    assert_in_range(scene->lab->most_arena_bytes, BLOB_BYTES, DELIVERIES * BLOB_BYTES * 2 / 3);
    scene_close(scene);
}

TEST(wake_ups_that_fall_due_together_are_read_a_few_at_a_time)
{
    struct scene scene = scene_open(1);
    hand_over_large_deliveries(&scene);
    scene.lab->now_ms += LEASE_MS;
    expect_to_settle_in_little_memory(&scene);
}

TEST(the_rows_that_a_catch_up_deletes_are_read_a_few_at_a_time)
{
    struct scene scene = scene_open(1);
    hand_over_large_deliveries(&scene);
    lab_redis_snapshot(scene.lab);
    for (int i = 0; i < DELIVERIES; i++) {
        ConfirmDelivery *confirm = LW_NEW(&scene.lab->arena, ConfirmDelivery);
        confirm->delivery_id =
            lw_text_format(&scene.lab->arena, "delivery:%s:%d", scene_player(&scene, 0), i + 2);
        confirm->handover = 1;
        post(&scene, confirm);
    }
    scene_settle(&scene);
    lab_redis_roll_back(scene.lab);
    expect_to_settle_in_little_memory(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wake_ups_that_fall_due_together_are_read_a_few_at_a_time),
        cmocka_unit_test(the_rows_that_a_catch_up_deletes_are_read_a_few_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
