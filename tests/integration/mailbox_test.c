/* The C client on real Kafka and a real file, names in the CLI, and the support desk's verbs. */
#include "base/text.h"
#include "client/client.h"
#include "client/real.h"
#include "game/goods.h"
#include "tests/integration/harness/harness.h"

static struct cluster *cluster;

struct server {
    struct lw_client_file *file;
    struct lw_client_kafka *kafka;
    struct lw_client *client;
    const char *player;
    size_t given;
    const Item *item; /* The latest. */
};

static bool give(void *context, const char *player, const Handover *handover)
{
    struct server *server = context;
    assert_string_equal(player, server->player);
    server->given++;
    server->item = lw_message_clone(&cluster->arena, handover->goods[0]->item);
    return true;
}

static void start(struct server *server, const char *id, const char *name)
{
    struct lw_error error;
    server->file = lw_client_file_open(
        lw_text_format(&cluster->arena, "%s/%s.journal", cluster->folder, id), &error);
    require(server->file != NULL);
    server->kafka = lw_client_kafka_open(&cluster->settings);
    struct lw_client_options options = {
        .server_id = id,
        .realm = "survival",
        .game = {.context = server, .give = give},
        .clock = lw_client_wall_clock(),
        .transport = lw_client_kafka_transport(server->kafka),
        .storage = lw_client_file_storage(server->file),
    };
    if ((server->client = lw_client_open(&options, &error)) == NULL)
        fail_msg("%s", error.text);
    assert_true(lw_client_join(server->client, server->player, name, &error));
}

static void crash(struct server *server)
{
    lw_client_close(server->client);
    lw_client_kafka_close(server->kafka);
    lw_client_file_close(server->file);
}

static bool has_given(struct server *server, size_t count)
{
    struct lw_error error;
    assert_true(lw_client_poll(server->client, &error));
    return server->given == count;
}

static bool has_settled(struct server *server, size_t given)
{
    uint64_t mark;
    struct lw_error error;
    assert_true(lw_client_saving(server->client, &mark, &error));
    lw_client_saved(server->client, server->player, mark);
    return has_given(server, given) && lw_client_unsettled(server->client) == 0;
}

static const char *owe_bow(const char *player, const char *serial)
{
    Item *bow = lw_item_new(&cluster->arena, "BOW", 1);
    bow->serial = LW_BORROW(serial);
    bow->blob = lw_message_field(lw_text_bytes("nbt"));
    Deposit *deposit = LW_NEW(&cluster->arena, Deposit);
    LW_APPEND(&cluster->arena, deposit->goods, deposit->n_goods,
              lw_good_item(&cluster->arena, bow));
    return REPLY(CALL(cluster, deposit, .subject = player, .realm = "survival"), Deposited)
        ->delivery_id;
}

#define LOOTWORKS(status, ...) run_expect(RUN(cluster, "lootworks", __VA_ARGS__), status)
#define JSON(status, key, ...) \
    json_object_get(cluster_json(cluster, LOOTWORKS(status, __VA_ARGS__, "--json")), key)

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    require(text != NULL);
    return text;
}

TEST(a_crash_before_the_save_makes_a_case_that_the_desk_pays)
{
    struct server server = {.player = PLAYER};
    start(&server, "one", "Steve");
    owe_bow(PLAYER, "");
    EVENTUALLY(has_given(&server, 1));
    crash(&server);
    start(&server, "one", "Steve");
    EVENTUALLY(has_settled(&server, 1));

    const char *id =
        text_in(json_array_get(JSON(0, "cases", "cases", "list", "STEVE"), 0), "case_id");
    assert_contains(LOOTWORKS(0, "cases", "show", id), LW_CASE_DELIVERY_SAVE_UNKNOWN);
    assert_contains(LOOTWORKS(0, "cases", "resolve", id, "pay", "--reason", "why", "--dry-run"),
                    "Would be resolved");
    assert_contains(LOOTWORKS(0, "mailbox", "list", "steve"), id);
    LOOTWORKS(0, "cases", "resolve", id, "pay", "--reason", "not in the save");
    EVENTUALLY(has_settled(&server, 2));
    assert_contains(LOOTWORKS(0, "cases", "list"), "0 open cases");
    crash(&server);
}

TEST(a_recorded_item_is_restored_whole_and_once)
{
    struct server server = {.player = OTHER_PLAYER};
    start(&server, "two", "Alex");
    const char *id = owe_bow(OTHER_PLAYER, "bow-7");
    EVENTUALLY(has_settled(&server, 1));

    assert_contains(LOOTWORKS(0, "mailbox", "reissue", id, "--reason", "lava", "--dry-run"),
                    "Would restore");
    LOOTWORKS(0, "mailbox", "reissue", "bow-7", "--reason", "lava");
    EVENTUALLY(has_settled(&server, 2));
    assert_int_equal(server.item->blob.len, 3);
    assert_string_equal(
        text_in(JSON(1, "refusal", "mailbox", "reissue", id, "--reason", "again"), "code"),
        "ALREADY_REISSUED");
    crash(&server);
}

static bool has_keys(const char *name, int keys)
{
    struct run run = RUN(cluster, "lootworks", "crate", "stats", "vote", name, "--json");
    return json_integer_value(json_object_get(cluster_json(cluster, run.out), "keys")) == keys;
}

TEST(a_grant_to_a_new_name_is_paid_at_the_first_join_however_often_it_is_retried)
{
    assert_true(json_is_true(
        JSON(0, "waiting", "crate", "give", "vote", "3", ".New Kid", "--request-id", "order-1")));
    struct server server = {.player = cluster_player(cluster, 3)};
    start(&server, "three", ".new_kid");
    EVENTUALLY(has_settled(&server, 0));
    EVENTUALLY(has_keys(".NEW_KID", 3));
    LOOTWORKS(0, "crate", "give", "vote", "3", ".New Kid", "--request-id", "order-1");
    for (int i = 0; i < 2; i++)
        LOOTWORKS(0, "crate", "give", "vote", "1", ".New_Kid", "--request-id", "order-2");
    assert_true(has_keys(server.player, 4));
    crash(&server);
}

TEST(a_misspelt_realm_is_refused_and_an_unknown_one_can_be_mended)
{
    struct server server = {.player = cluster_player(cluster, 4)};
    start(&server, "four", "Bob");
    EVENTUALLY(has_settled(&server, 0));
    const char *first = owe_bow(server.player, "bow-8");
    EVENTUALLY(has_settled(&server, 1));
    json_t *refused = cluster_json(cluster, LOOTWORKS(1, "mailbox", "reissue", first, "--realm",
                                                      "survivl", "--reason", "lava", "--json"));
    assert_contains(text_in(refused, "error"), "did you mean 'survival'?");
    json_t *sent = cluster_json(cluster, LOOTWORKS(0, "mailbox", "reissue", first, "--realm",
                                                   "prison", "--reason", "lava", "--json"));
    assert_contains(text_in(sent, "warning"), "No player has joined");
    const char *id = text_in(sent, "delivery_id");

    assert_contains(LOOTWORKS(0, "trace", id), "The player is on four, in the realm survival");
    assert_contains(RUN(cluster, "lootworks", "doctor", "mailbox").out, "realm 'prison'");
    assert_contains(LOOTWORKS(0, "mailbox", "waiting"), id);
    assert_int_equal(
        json_integer_value(JSON(0, "total", "mailbox", "waiting", "--older-than", "1h")), 0);
    assert_contains(LOOTWORKS(0, "mailbox", "move", "--from", "PRISON", "--to", "Survival",
                              "--reason", "typo", "--dry-run"),
                    "Would move 1 delivery");
    assert_int_equal(json_integer_value(JSON(0, "total", "mailbox", "waiting", "bob")), 1);
    LOOTWORKS(2, "mailbox", "move", "--to", "survival", "--reason", "typo");
    LOOTWORKS(0, "mailbox", "move", "Bob", "--to", "Survival", "--reason", "typo");
    EVENTUALLY(has_settled(&server, 2));
    assert_contains(LOOTWORKS(0, "trace", id), "to the realm Survival");
    crash(&server);
}

TEST(a_mailbox_is_listed_a_page_at_a_time)
{
    const char *player = cluster_player(cluster, 5), *ids[3];
    for (size_t i = 0; i < LW_COUNT(ids); i++)
        ids[i] = owe_bow(player, "");
    assert_string_equal(
        json_string_value(JSON(0, "next", "mailbox", "list", player, "--limit", "2")), ids[1]);
    json_t *rest = JSON(0, "deliveries", "mailbox", "list", player, "--after", ids[1]);
    assert_int_equal(json_array_size(rest), 1);
    assert_string_equal(text_in(json_array_get(rest, 0), "delivery_id"), ids[2]);
}

TEST(the_audit_log_of_all_this_is_clean)
{
    assert_true(cluster_verify(cluster) > 0);
}

static int open_cluster(void **state)
{
    (void)state;
    cluster = cluster_open("mailbox");
    START(cluster, "mailbox", "crates");
    return 0;
}

static int close_cluster(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_before_the_save_makes_a_case_that_the_desk_pays),
        cmocka_unit_test(a_recorded_item_is_restored_whole_and_once),
        cmocka_unit_test(
            a_grant_to_a_new_name_is_paid_at_the_first_join_however_often_it_is_retried),
        cmocka_unit_test(a_misspelt_realm_is_refused_and_an_unknown_one_can_be_mended),
        cmocka_unit_test(a_mailbox_is_listed_a_page_at_a_time),
        cmocka_unit_test(the_audit_log_of_all_this_is_clean),
    };
    return cmocka_run_group_tests(tests, open_cluster, close_cluster);
}
