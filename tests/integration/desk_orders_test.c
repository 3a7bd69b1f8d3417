/* A shop's orders over HTTP and from Tebex, on a real cluster. */
#include "game/order.h"
#include "game/workers.h"
#include "proto/mailbox.h"
#include "tests/integration/desk/client.h"

#define AT(json, path) web_at(cluster, (json), (path))
#define TEXT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define SECRET "a webhook secret"
#define PACKAGES                                              \
    "packages:\n"                                             \
    "  101: [{keys: vote, amount: 3}, {coins: 10}]\n"         \
    "  102: [{command: 'lp user {player} parent add vip'}]\n" \
    "  103: []\n"

static struct cluster *cluster;
static struct web *desk;
static struct child *fragments;
static const char *shop, *analyst;

static int start(void **state)
{
    (void)state;
    cluster = cluster_open("desk-orders");
    cluster_file(cluster, "tebex.yml", PACKAGES);
    cluster_file(cluster, "tebex-secret", SECRET "\n");
    cluster_set(cluster, "LOOTWORKS_DESK_TEBEX_SECRET_FILE",
                TEXT("%s/tebex-secret", cluster->config));
    START(cluster, "mailbox", "crates", "enchant", "workshop", "skills");
    fragments = cluster_start(cluster, "fragments");
    desk = web_start(cluster);
    shop = web_token(cluster, "store", "shop");
    analyst = web_token(cluster, "analyst", "analyst");
    return 0;
}

static int stop(void **state)
{
    (void)state;
    cluster_verify(cluster);
    cluster_close(cluster);
    return 0;
}

static int64_t keys_of(const char *player)
{
    return web_balance(cluster, "crates", player, "keys");
}

static void await_state(const char *id, const char *state)
{
    EVENTUALLY(lw_text_equal(AT(EXPECT(200, desk, TEXT("GET /v1/orders/%s", id), analyst), "state"),
                             state));
}

static json_t *place(long status, const char *id, const char *player, const char *lines)
{
    return EXPECT(status, desk, "POST /v1/orders", shop,
                  TEXT("{'id': '%s', 'player': '%s', 'lines': [%s]}", id, player, lines));
}

/* The answer is 202 if a line was still on its way after five seconds. */
static void refund(const char *token, const char *id)
{
    EVENTUALLY(SEND(desk, TEXT("POST /v1/orders/%s/refund", id), token).status == 200);
}

static const MailboxPage *mailbox_of(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, ListMailbox), .subject = player),
                 MailboxPage);
}

static size_t boosters_at(const char *worker, const char *subject)
{
    struct answer answer = CALL(cluster, LW_NEW(&cluster->arena, ListBoosters), .subject = subject,
                                .worker = lw_worker_named(worker));
    return REPLY(answer, BoosterList)->n_boosters;
}

TEST(every_kind_of_line_is_paid_once_and_a_refund_takes_it_back)
{
    const char *player = cluster_player(cluster, 1);
    const char *lines =
        "{'keys': 'vote', 'amount': 3}, {'keys': 'Vote'}, {'coins': 500}, {'fragments': 2.5}, "
        "{'item': 'ember_blade', 'level': 20}, {'command': 'lp user {uuid} parent add vip'}, "
        "{'material': 'diamond sword', 'enchantments': {'sharpness': 5}}, "
        "{'skill': 'BrutalStrength', 'level': 2}, "
        "{'booster': 'coins', 'multiplier': 2, 'duration': '1h'}, "
        "{'booster': 'fragments', 'multiplier': 1.5, 'duration': '1h', 'for': 'network'}";
    const char *undashed = lw_text_fill(&cluster->arena, player, &(struct lw_token){"-", ""}, 1);
    place(201, "web/1", undashed, lines);
    assert_string_equal(AT(place(200, "web/1", player, lines), "repeated"), "true");
    const char *json = TEXT("{'id': 'web/1', 'player': '%s', 'lines': [%s]}", player, lines);
    assert_contains(
        run_expect(RUN(cluster, "lootworks", "orders", "place", web_quoted(cluster, json)), 0),
        "placed before");
    await_state("web%2F1", "paid");
    run_expect(
        RUN(cluster, "lootworks", "crate", "give", "vote", "4", player, "--request-id", "web/1"),
        0);
    assert_int_equal(keys_of(player), 4);
    assert_int_equal(web_balance(cluster, "enchant", player, "coins"), 500);
    assert_int_equal(web_balance(cluster, "fragments", player, "fragments"), 2500);
    assert_int_equal(web_balance(cluster, "skills", player, "skill"), 2);
    assert_int_equal(mailbox_of(player)->n_deliveries, 2);
    assert_int_equal(boosters_at("enchant", player), 1);
    assert_int_equal(boosters_at("fragments", "network"), 1);
    size_t count;
    assert_string_equal(cluster_audit(cluster, "crates", &count)[0]->actor, "store");

    for (int i = 0; i < 2; i++)
        EXPECT(200, desk, "POST /v1/orders/web%2F1/refund", shop, "{'reason': 'chargeback'}");
    assert_string_equal(AT(place(200, "web/1", player, lines), "state"), "refunded");
    await_state("web%2F1", "refunded");
    assert_int_equal(keys_of(player), 0);
    assert_int_equal(web_balance(cluster, "fragments", player, "fragments"), 0);
    assert_int_equal(mailbox_of(player)->n_deliveries, 0);
    assert_int_equal(boosters_at("enchant", player) + boosters_at("fragments", "network"), 0);
}

TEST(one_bad_line_pays_nothing_and_is_named)
{
    static const struct {
        const char *line;
        long status;
    } bad[] = {
        {"{'keys': 'voet'}", 422},
        {"{'item': 'no_such_item'}", 422},
        {"{'skill': 'BrutalStrength', 'level': 9999}", 422},
        {"{'command': 'say a\\u2028op me'}", 422},
        {"{'booster': 'rare', 'crate': 'voet', 'multiplier': 2, 'duration': '1h'}", 422},
        {"{'material': 'dimond'}", 400},
        {"{'coins': -5}", 400},
    };
    const char *player = cluster_player(cluster, 2);
    for (size_t i = 0; i < LW_COUNT(bad); i++) {
        const char *lines = TEXT("{'keys': 'vote'}, {'material': 'bread'}, %s", bad[i].line);
        assert_string_equal(AT(place(bad[i].status, "bad", player, lines), "error.line"), "3");
        assert_string_equal(AT(place(bad[i].status, "bad", "Newcomer", lines), "error.line"), "3");
    }
    EXPECT(404, desk, "GET /v1/orders/bad", shop);
    place(201, "bad", player, "{'keys': 'vote', 'amount': 2}");
    place(409, "bad", player, "{'keys': 'vote', 'amount': 5}");
    await_state("bad", "paid");
    assert_int_equal(keys_of(player), 2);
    assert_int_equal(mailbox_of(player)->n_deliveries, 0);
}

TEST(an_order_waits_for_its_name_and_a_purchase_never_lowers_a_skill)
{
    const char *player = cluster_player(cluster, 3);
    const char *lines = "{'keys': 'vote'}, {'skill': 'BrutalStrength', 'level': 3}, "
                        "{'command': 'say {player}'}";
    assert_string_equal(AT(place(201, "named", "Alex", lines), "state"), "waiting");
    await_state("named", "waiting");
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = "Alex";
    assert_applied(CALL(cluster, claim, .subject = player));
    await_state("named", "paid");
    place(200, "named", player, lines);
    place(201, "lower", player, "{'skill': 'BrutalStrength', 'level': 1}");
    await_state("lower", "paid");
    assert_int_equal(keys_of(player), 1);
    assert_int_equal(web_balance(cluster, "skills", player, "skill"), 3);
    assert_int_equal(mailbox_of(player)->n_deliveries, 1);

    EXPECT(200, desk, "POST /v1/orders/lower/refund", shop);
    assert_int_equal(web_balance(cluster, "skills", player, "skill"), 3);
}

TEST(a_shop_cannot_refund_a_gift_from_staff_by_placing_an_order_under_its_id)
{
    const char *player = cluster_player(cluster, 5), *other = cluster_player(cluster, 6);
    static const char *const ids[] = {"cli-1", "gift-1", "gift-2"};
    for (size_t i = 0; i < LW_COUNT(ids); i++)
        run_expect(
            RUN(cluster, "lootworks", "crate", "give", "vote", "4", player, "--request-id", ids[i]),
            0);
    place(201, "cli-1", player, "{'keys': 'vote'}");
    place(201, "gift-1", other, "{'keys': 'vote'}");
    EVENTUALLY(keys_of(player) == 13 && keys_of(other) == 1);
    for (size_t i = 0; i < LW_COUNT(ids); i++)
        refund(shop, ids[i]);
    assert_int_equal(keys_of(other), 0);
    assert_int_equal(keys_of(player), 12);
}

TEST(two_shops_with_the_same_id_are_paid_and_refunded_apart)
{
    const char *player = cluster_player(cluster, 7), *rival = web_token(cluster, "rival", "shop");
    const char *order = TEXT("{'id': '1001', 'player': '%s', 'lines': [{'keys': 'vote'}]}", player);
    EXPECT(201, desk, "POST /v1/orders", shop, order);
    EXPECT(404, desk, "GET /v1/orders/1001", rival);
    /* A token with a new name may be the same shop's, and repeat its orders. */
    EXPECT(200, desk, "POST /v1/orders", rival, order);
    order =
        TEXT("{'id': '1001', 'player': '%s', 'lines': [{'keys': 'vote', 'amount': 2}]}", player);
    json_t *second = EXPECT(201, desk, "POST /v1/orders", rival, order);
    assert_string_equal(AT(second, "id"), "1001");
    assert_string_equal(AT(second, "request_id"), "1001~2");
    EXPECT(200, desk, "POST /v1/orders", rival, order);
    EXPECT(200, desk, "POST /v1/orders", web_token(cluster, "rival-renamed", "shop"), order);
    place(201, "1001~2", player, "{'keys': 'vote', 'amount': 10}");
    EVENTUALLY(keys_of(player) == 13);

    const char *added = run_expect(RUN(cluster, "lootworks", "desk", "token", "add", "rival-new",
                                       "--role", "shop", "--shop", "rival"),
                                   0);
    const char *renewed = lw_arena_copy(&cluster->arena, strstr(added, "lw_"), strlen(rival));
    EXPECT(200, desk, "POST /v1/orders", renewed, order);
    refund(renewed, "1001");
    assert_int_equal(keys_of(player), 11);
    assert_contains(
        run_expect(RUN(cluster, "lootworks", "orders", "show", "1001", "--shop", "rival"), 0),
        "refunded");
    await_state("1001", "paid");

    refund(rival, "1002");
    place(201, "1002", player, "{'keys': 'vote', 'amount': 100}");
    EVENTUALLY(keys_of(player) == 111);

    run_expect(RUN(cluster, "lootworks", "player", "erase", player, "--reason", "asked"), 0);
    const char *next = cluster_player(cluster, 8), *third = web_token(cluster, "third", "shop");
    EXPECT(201, desk, "POST /v1/orders", third,
           TEXT("{'id': '1001', 'player': '%s', 'lines': [{'keys': 'vote'}]}", next));
    EVENTUALLY(keys_of(next) == 1);
}

/* The fragments worker is down, so the desk is killed with one line taken back and one not. */
TEST(a_refund_ends_whole_although_its_desk_dies_half_way)
{
    const char *player = cluster_player(cluster, 9);
    place(201, "half", player, "{'keys': 'vote'}, {'fragments': 5}, {'material': 'bread'}");
    await_state("half", "paid");
    child_stop(fragments);
    child_kill(desk->child);
    MarkOrder *mark = LW_NEW(&cluster->arena, MarkOrder);
    mark->order_id = "half";
    mark->mark = ORDER_MARK_REFUNDED;
    mark->reason = "chargeback";
    assert_applied(CALL(cluster, mark, .subject = lw_order_subject(&cluster->arena, "half")));
    desk = web_start(cluster);
    EVENTUALLY(keys_of(player) == 0);
    await_state("half", "refunding");
    child_kill(desk->child);
    fragments = cluster_start(cluster, "fragments");
    desk = web_start(cluster);
    await_state("half", "refunded");
    assert_int_equal(web_balance(cluster, "fragments", player, "fragments"), 0);
    assert_int_equal(mailbox_of(player)->n_deliveries, 0);
}

TEST(revoke_in_the_cli_closes_an_order_and_an_erasure_reaches_it)
{
    const char *player = cluster_player(cluster, 4);
    place(201, "revoked", player, "{'keys': 'vote'}");
    place(201, "erased", player, "{'keys': 'vote'}");
    await_state("revoked", "paid");
    await_state("erased", "paid");
    run_expect(RUN(cluster, "lootworks", "revoke", "revoked", "--reason", "fraud"), 0);
    await_state("revoked", "refunded");
    run_expect(RUN(cluster, "lootworks", "player", "erase", player, "--reason", "asked"), 0);
    assert_null(strstr(SEND(desk, "GET /v1/orders/erased", shop).body, player));
    place(200, "erased", player, "{'keys': 'vote'}");
    assert_null(strstr(SEND(desk, "GET /v1/orders/erased", shop).body, player));
    assert_int_equal(keys_of(player), 0);
}

TEST(the_manual_takes_a_shop_to_its_first_paid_order)
{
    const char *fence = "<!-- first-order -->\n```sh\n";
    const char *script = strstr(harness_read_file(&cluster->arena, "docs/desk-shop.md"), fence);
    require(script != NULL);
    script += strlen(fence);
    script = lw_arena_copy(&cluster->arena, script, strcspn(script, "`"));
    assert_contains(run_expect(SHELL(cluster, TEXT("export no_proxy='*' LOOTWORKS_DESK_URL=%s\n%s",
                                                   desk->url, script)),
                               0),
                    "{\"id\":\"web-1\",\"state\":\"accepted\",");
    await_state("web-1", "paid");
    assert_int_equal(keys_of("069a79f4-44e9-4726-a5be-fca90e38aaf5"), 3);
}

/* Signed by the `openssl` program, as Tebex's manual says. */
static json_t *webhook(long status, const char *type, const char *subject)
{
    const char *body = TEXT("{'id': 'hook-1', 'type': '%s', 'subject': %s}", type, subject);
    const char *script = "printf %s \"$1\" | openssl dgst -sha256 -r | head -c 64 | "
                         "openssl dgst -sha256 -hmac \"$2\" -r | head -c 64";
    const char *signature =
        run_expect(RUN(cluster, "bash", "-c", script, "-", web_quoted(cluster, body), SECRET), 0);
    return EXPECT(status, desk, "POST /v1/tebex", NULL, body, {TEXT("X-Signature: %s", signature)});
}

static const char *payment(const char *transaction, const char *player, const char *products)
{
    return TEXT("{'transaction_id': '%s', 'status': {'id': 1}, 'products': [%s], "
                "'customer': {'username': {'id': '%s', 'username': 'Buyer'}}}",
                transaction, products, player);
}

TEST(tebex_payments_and_renewals_pay_once_each)
{
    const char *buyer = cluster_player(cluster, 10), *friend = cluster_player(cluster, 11);
    assert_string_equal(AT(webhook(200, "validation.webhook", "{}"), "id"), "hook-1");
    const char *basket =
        payment("tbx-1", buyer,
                TEXT("{'id': 101, 'quantity': 2}, {'id': 102, 'username': null}, {'id': 103}, "
                     "{'id': 101, 'username': {'id': '%s', 'username': 'Friend'}}",
                     friend));
    EXPECT(401, desk, "POST /v1/tebex", NULL,
           TEXT("{'type': 'payment.completed', 'subject': %s}", basket), {"X-Signature: 00"});
    webhook(200, "payment.completed", basket);
    cluster_file(cluster, "tebex.yml",
                 "packages: {101: [{keys: vote}], 102: [{coins: 1}], 103: []}");
    webhook(200, "recurring-payment.started", TEXT("{'initial_payment': %s}", basket));
    cluster_file(cluster, "tebex.yml", PACKAGES);
    const char *renewal = payment("tbx-2", buyer, "{'id': 101}");
    webhook(200, "recurring-payment.renewed",
            TEXT("{'initial_payment': %s, 'last_payment': %s}", basket, renewal));
    webhook(200, "payment.completed", renewal);
    webhook(200, "payment.declined", payment("tbx-3", buyer, "{'id': 101}"));
    assert_contains(
        AT(webhook(422, "payment.completed", payment("tbx-4", buyer, "{'id': 101}, {'id': 999}")),
           "error.message"),
        "999");
    await_state("tbx-1", "paid");
    await_state("tbx-2", "paid");
    assert_int_equal(keys_of(buyer), 9);
    assert_int_equal(keys_of(friend), 3);
    assert_int_equal(web_balance(cluster, "enchant", buyer, "coins"), 30);
    assert_string_equal(mailbox_of(buyer)->deliveries[0]->goods[0]->console_command,
                        "lp user Buyer parent add vip");

    webhook(200, "payment.refunded", basket);
    assert_int_equal(keys_of(buyer), 3);
    assert_int_equal(keys_of(friend), 0);
}

TEST(a_chargeback_reaches_a_realm_that_has_left_the_packages_file)
{
    const char *buyer = cluster_player(cluster, 13);
    cluster_file(cluster, "tebex.yml", "packages: {104: {realm: sky, lines: [keys: vote]}}");
    const char *basket = payment("tbx-8", buyer, "{'id': 104}, {'id': 104, 'username': 'buyer'}");
    webhook(200, "payment.completed", basket);
    await_state("tbx-8@sky", "paid");
    assert_int_equal(keys_of(buyer), 2);
    cluster_file(cluster, "tebex.yml", PACKAGES);
    webhook(200, "payment.dispute.lost", basket);
    EVENTUALLY(keys_of(buyer) == 0);
}

TEST(a_payment_is_paid_as_the_packages_file_first_said_however_it_changes)
{
    static const char *const files[] = {
        "packages: {104: {realm: sky, lines: [keys: vote]}}",
        "packages: {104: {realm: earth, lines: [keys: vote]}}",
        "packages: {104: [{keys: vote, amount: 5}, coins: 1]}",
        "players-by: name\npackages: {104: {realm: sky, lines: [keys: vote]}}",
        "packages: {}",
    };
    const char *buyer = cluster_player(cluster, 14);
    const char *basket = payment("tbx-9", buyer, "{'id': 104}");
    cluster_file(cluster, "tebex.yml", "packages: {104: [keys: voet]}");
    webhook(422, "payment.completed", basket);
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        cluster_file(cluster, "tebex.yml", files[i]);
        webhook(200, "payment.completed", basket);
    }
    await_state("tbx-9@sky", "paid");
    EXPECT(404, desk, "GET /v1/orders/tbx-9", analyst);
    EXPECT(404, desk, "GET /v1/orders/tbx-9@earth", analyst);
    refund(shop, "tbx-9@sky");
    assert_int_equal(keys_of(buyer), 1);
    webhook(200, "payment.refunded", basket);
    EVENTUALLY(keys_of(buyer) == 0);
    cluster_file(cluster, "tebex.yml", PACKAGES);
}

TEST(tebex_refunds_and_disputes_may_come_in_any_order)
{
    const char *buyer = cluster_player(cluster, 12);
    const char *early = payment("tbx-5", buyer, "{'id': 101}");
    webhook(200, "payment.dispute.lost", early);
    webhook(200, "payment.completed", early);
    await_state("tbx-5", "refunded");

    const char *won = payment("tbx-6", buyer, "{'id': 101}");
    webhook(200, "payment.dispute.opened", won);
    webhook(200, "payment.completed", won);
    assert_string_equal(AT(EXPECT(200, desk, "GET /v1/orders/tbx-6", analyst), "disputed"), "true");
    webhook(200, "payment.dispute.won", won);
    await_state("tbx-6", "paid");
    assert_int_equal(keys_of(buyer), 3);

    cluster_file(cluster, "tebex.yml", "take-back-when-dispute: opened\n" PACKAGES);
    const char *strict = payment("tbx-7", buyer, "{'id': 101}");
    webhook(200, "payment.completed", strict);
    webhook(200, "payment.dispute.opened", strict);
    assert_int_equal(keys_of(buyer), 3);
    webhook(200, "payment.dispute.won", strict);
    webhook(200, "payment.dispute.closed", strict);
    await_state("tbx-7.won", "paid");
    assert_int_equal(keys_of(buyer), 6);
    webhook(200, "payment.refunded", strict);
    assert_int_equal(keys_of(buyer), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_line_is_paid_once_and_a_refund_takes_it_back),
        cmocka_unit_test(one_bad_line_pays_nothing_and_is_named),
        cmocka_unit_test(an_order_waits_for_its_name_and_a_purchase_never_lowers_a_skill),
        cmocka_unit_test(a_shop_cannot_refund_a_gift_from_staff_by_placing_an_order_under_its_id),
        cmocka_unit_test(two_shops_with_the_same_id_are_paid_and_refunded_apart),
        cmocka_unit_test(a_refund_ends_whole_although_its_desk_dies_half_way),
        cmocka_unit_test(a_payment_is_paid_as_the_packages_file_first_said_however_it_changes),
        cmocka_unit_test(revoke_in_the_cli_closes_an_order_and_an_erasure_reaches_it),
        cmocka_unit_test(the_manual_takes_a_shop_to_its_first_paid_order),
        cmocka_unit_test(tebex_payments_and_renewals_pay_once_each),
        cmocka_unit_test(tebex_refunds_and_disputes_may_come_in_any_order),
        cmocka_unit_test(a_chargeback_reaches_a_realm_that_has_left_the_packages_file),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
