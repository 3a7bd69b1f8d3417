/* A shop retries its orders while both desks and the workers are killed. Each is paid once. */
#include <curl/curl.h>

#include "tests/integration/desk/client.h"

enum {
    IN_FLIGHT = 16,
    ORDERS_PER_ROUND = 60,
    ORDERS = 5 * ORDERS_PER_ROUND,
};

struct shop {
    struct cluster *cluster;
    struct web *desks[2];
    CURLM *multi;
    struct curl_slist *headers;
    size_t started, accepted, retries;
    size_t answers[ORDERS]; /* The 2xx answers to each order. */
};

static size_t discard(char *data, size_t size, size_t count, void *context)
{
    (void)data, (void)context;
    return size * count;
}

/* Each order is for a player of its own, so a balance shows how often that order was paid. */
static void send_order(struct shop *shop, size_t number, size_t desk)
{
    struct lw_arena *arena = &shop->cluster->arena;
    const char *body = lw_text_format(
        arena,
        "{'id': 'order-%zu', 'player': '%s', 'lines': [{'keys': 'vote', 'amount': 3}, "
        "{'coins': 7}, {'command': 'say thanks'}]}",
        number, cluster_player(shop->cluster, number + 1));
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL,
                     lw_text_format(arena, "%s/v1/orders", shop->desks[desk % 2]->url));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, shop->headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, web_quoted(shop->cluster, body));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, &shop->answers[number]);
    curl_multi_add_handle(shop->multi, curl);
}

static void take_answer(struct shop *shop, CURL *curl)
{
    long status = 0;
    size_t *answers;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_PRIVATE, &answers);
    curl_multi_remove_handle(shop->multi, curl);
    curl_easy_cleanup(curl);
    if (status == 200 || status == 201) {
        shop->accepted += ++*answers == 2;
        return;
    }
    if (status != 0 && status != 429 && status != 503)
        harness_fail("An order was answered with %ld", status);
    send_order(shop, (size_t)(answers - shop->answers), ++shop->retries);
}

/* Keeps some orders in flight, each to both desks at once. */
static void pump(struct shop *shop)
{
    for (; shop->started < ORDERS && shop->started - shop->accepted < IN_FLIGHT; shop->started++) {
        send_order(shop, shop->started, 0);
        send_order(shop, shop->started, 1);
    }
    int count;
    curl_multi_perform(shop->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(shop->multi, &count)) != NULL;)
        take_answer(shop, message->easy_handle);
}

/* Kills them with orders in flight. A desk stays away until the shop has had to send one again. */
static void kill_and_restart(struct shop *shop, struct child *const *victims)
{
    size_t retries = shop->retries;
    pump(shop);
    for (struct child *const *victim = victims; *victim != NULL; victim++)
        child_kill(*victim);
    if (victims[0] == shop->desks[0]->child)
        EVENTUALLY((pump(shop), shop->retries > retries));
    for (struct child *const *victim = victims; *victim != NULL; victim++)
        child_launch(*victim);
}

/* Checks that no player got more than one order's worth, and returns how many got it. */
static size_t count_paid(struct cluster *cluster, const char *worker)
{
    struct lw_map paid = {0};
    size_t count;
    AuditEvent **events = cluster_audit(cluster, worker, &count);
    for (size_t i = 0; i < count; i++) {
        const AuditEvent *event = events[i];
        assert_null(event->refusal);
        if (event->n_movements + event->n_delivery_steps == 0)
            continue;
        assert_null(lw_map_get(&paid, event->subject));
        lw_map_put(&cluster->arena, &paid, event->subject, event);
        if (event->n_movements > 0)
            assert_int_equal(event->movements[0]->balance, lw_text_equal(worker, "crates") ? 3 : 7);
    }
    return paid.count;
}

TEST(each_order_is_paid_exactly_once)
{
    struct cluster *cluster = cluster_open("desk-kills");
    struct child *mailbox = cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    cluster_start(cluster, "enchant");
    struct shop shop = {
        cluster, {web_start(cluster), web_start(cluster)}, .multi = curl_multi_init()};
    shop.headers =
        curl_slist_append(NULL, lw_text_format(&cluster->arena, "Authorization: Bearer %s",
                                               web_token(cluster, "shop", "shop")));
    struct child *const rounds[][5] = {
        {shop.desks[0]->child},
        {crates, shop.desks[1]->child},
        {mailbox},
        {shop.desks[0]->child, shop.desks[1]->child, mailbox, crates},
    };
    for (size_t round = 0; round < LW_COUNT(rounds); round++) {
        EVENTUALLY((pump(&shop), shop.accepted >= (round + 1) * ORDERS_PER_ROUND));
        kill_and_restart(&shop, rounds[round]);
    }
    EVENTUALLY((pump(&shop), shop.accepted == ORDERS));
    curl_multi_cleanup(shop.multi);
    curl_slist_free_all(shop.headers);

    for (const char *const *worker = WORDS("crates", "enchant", "mailbox"); *worker != NULL;
         worker++)
        EVENTUALLY(count_paid(cluster, *worker) == ORDERS);
    for (size_t i = 0; i < LW_COUNT(shop.desks); i++)
        child_await_ready(shop.desks[i]->child);
    cluster_verify(cluster);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_order_is_paid_exactly_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
