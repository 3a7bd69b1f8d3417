/* The router, the rate limits, and where the desk may listen. No socket is opened. */
#include <arpa/inet.h>

#include "tests/support/test.h"
#include "tools/desk/limiter.h"
#include "tools/desk/network.h"
#include "tools/desk/routes.h"

static struct lw_arena arena;

static const struct sockaddr *address(const char *text)
{
    struct sockaddr_in *ipv4 = LW_ALLOC(&arena, struct sockaddr_in, 1);
    struct sockaddr_in6 *ipv6 = LW_ALLOC(&arena, struct sockaddr_in6, 1);
    ipv4->sin_family = AF_INET;
    ipv6->sin6_family = AF_INET6;
    if (inet_pton(AF_INET, text, &ipv4->sin_addr) == 1)
        return (const void *)ipv4;
    require(inet_pton(AF_INET6, text, &ipv6->sin6_addr) == 1);
    return (const void *)ipv6;
}

static const struct desk_network *network(const char *hosts, const char *proxies, const char *tls)
{
    struct lw_error error;
    struct lw_desk_settings settings = {
        .hosts = hosts, .proxies = proxies, .certificate_file = tls, .key_file = tls};
    return desk_network_new(&arena, &settings, &error);
}

TEST(beyond_loopback_it_needs_tls_or_a_declared_proxy)
{
    const struct desk_network *plain = network("", "", ""), *tls = network("", "", "desk.pem");
    const struct desk_network *proxied = network("", "192.0.2.128/25, 2001:db8::1", "");
    for (const char *const *own = (const char *[]){"127.0.0.1", "127.9.9.9", "::1", NULL}; *own;
         own++)
        assert_true(desk_network_may_listen(plain, address(*own)));
    for (const char *const *open = (const char *[]){"0.0.0.0", "::", "192.0.2.1", NULL}; *open;
         open++) {
        assert_false(desk_network_may_listen(plain, address(*open)));
        assert_true(desk_network_may_listen(tls, address(*open)));
        assert_true(desk_network_may_listen(proxied, address(*open)));
    }
    assert_true(desk_network_accepts(proxied, address("192.0.2.200")));
    assert_true(desk_network_accepts(proxied, address("::ffff:192.0.2.200")));
    assert_true(desk_network_accepts(proxied, address("2001:db8::1")));
    assert_false(desk_network_accepts(proxied, address("192.0.2.127")));
    assert_false(desk_network_accepts(proxied, address("2001:db8::2")));
    assert_null(network("", "proxy.example.com", ""));
    assert_null(network("", "192.0.2.0/33", ""));
    assert_null(network("https://desk.example.com", "", ""));
}

TEST(it_goes_only_by_its_own_names)
{
    const struct desk_network *desk = network("Desk.Example.com", "", "");
    static const char *const own[] = {"localhost:8470", "127.0.0.1", "[::1]:1",
                                      "desk.EXAMPLE.com:443"};
    static const char *const other[] = {
        "",     "example.com",           "localhost.example.com",
        "[::1", "127.0.0.1.example.com", "localhost:1, example.com"};
    for (size_t i = 0; i < LW_COUNT(own); i++)
        assert_true(desk_network_serves(desk, own[i]));
    for (size_t i = 0; i < LW_COUNT(other); i++)
        assert_false(desk_network_serves(desk, other[i]));
}

TEST(only_a_declared_proxy_says_who_the_sender_is)
{
    const struct desk_network *desk = network("", "192.0.2.0/24", "");
    const char *sender = desk_network_client(desk, &arena, address("198.51.100.7"), "");
    assert_string_equal(desk_network_client(desk, &arena, address("198.51.100.7"), "203.0.113.1"),
                        sender);
    assert_string_equal(desk_network_client(desk, &arena, address("192.0.2.1"),
                                            "203.0.113.1, 198.51.100.7, 192.0.2.2"),
                        sender);
}

TEST(a_shop_may_send_2000_orders_a_second_and_a_stranger_20_guesses)
{
    struct desk_limiter *limiter = desk_limiter_new();
    int orders = 0, guesses = 0;
    for (int64_t ms = 1; ms <= 10001; ms++) {
        for (int i = 0; i < 5; i++)
            orders += desk_limiter_take(limiter, DESK_RATE_ORDERS, "shop", ms);
        guesses += desk_limiter_take(limiter, DESK_RATE_STRANGERS, "shop", ms);
    }
    assert_int_equal(orders, 4000 + 10 * 2000);
    assert_int_equal(guesses, 100 + 10 * 20);
    desk_limiter_free(limiter);
}

TEST(a_parameter_is_one_decoded_part_of_the_path)
{
    const char *id, *allowed;
    const struct desk_route *route =
        desk_route_find(&arena, "POST", "/v1/orders/a%2Fb+%C3%BC/refund", &id, &allowed);
    require(route != NULL);
    assert_string_equal(route->path, "/v1/orders/{id}/refund");
    assert_string_equal(id, "a/b+ü");
    assert_null(desk_route_find(&arena, "GET", "/v1/orders/a%00b", &id, &allowed));
    assert_null(desk_route_find(&arena, "GET", "/v1/orders/%ff", &id, &allowed));
    assert_null(desk_route_find(&arena, "GET", "/v1/orders/a/b", &id, &allowed));
    assert_null(desk_route_find(&arena, "PUT", "/v1/session", &id, &allowed));
    assert_string_equal(allowed, "POST, GET, DELETE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(beyond_loopback_it_needs_tls_or_a_declared_proxy),
        cmocka_unit_test(it_goes_only_by_its_own_names),
        cmocka_unit_test(only_a_declared_proxy_says_who_the_sender_is),
        cmocka_unit_test(a_shop_may_send_2000_orders_a_second_and_a_stranger_20_guesses),
        cmocka_unit_test(a_parameter_is_one_decoded_part_of_the_path),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}
