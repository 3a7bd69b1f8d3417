/* The desk's own parsers: a request's line and headers, an order, and Tebex's webhook and file. */
#include <netinet/in.h>

#include "game/order.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"
#include "tools/desk/network.h"
#include "tools/desk/routes.h"
#include "tools/desk/tebex.h"

/* The input is the method, the path, Host, X-Forwarded-For and desk.proxies, a line each. */
void fuzz_desk_request(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    size_t count;
    char **lines = lw_text_split(
        &arena,
        lw_text_format(&arena, "%s\n\n\n\n", (char *)lw_arena_copy(&arena, input.data, input.size)),
        '\n', &count);
    const char *parameter, *allowed;
    if (desk_route_find(&arena, lines[0], lines[1], &parameter, &allowed) != NULL &&
        parameter != NULL)
        assert_true(lw_text_is_utf8(lw_text_bytes(parameter)));
    assert_false(lw_text_has_control(allowed));

    struct lw_error error;
    struct lw_desk_settings settings = {
        .hosts = "desk.example.com", .proxies = lines[4], .certificate_file = "", .key_file = ""};
    const struct desk_network *network = desk_network_new(&arena, &settings, &error);
    if (network != NULL) {
        struct sockaddr_in6 peer = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
        if (desk_network_serves(network, lines[2]))
            assert_null(strpbrk(lines[2], " /@,"));
        assert_true(
            lw_text_is_made_of(desk_network_client(network, &arena, (const void *)&peer, lines[3]),
                               "0123456789abcdef"));
    }
    lw_arena_deinit(&arena);
}

/* An order that is read has no line twice, since the second would be taken for a repeat. */
static void read_order(struct lw_arena *arena, const json_t *json)
{
    struct lw_call call = {.arena = arena};
    struct lw_shop_order order;
    if (!lw_order_read(&call, json, &order)) {
        assert_int_equal(call.failure.kind, LW_FAIL_BAD_INPUT);
        return;
    }
    size_t lines = 0;
    for (size_t i = 0; i < order.place->n_grants; i++)
        lines += lw_grant_lines(arena, &order.place->grants[i]->base).count;
    assert_int_equal(lw_grant_lines(arena, &order.place->base).count, lines);
    assert_true(lw_text_is_utf8(lw_text_bytes(lw_order_describe(arena, order.place))));
}

void fuzz_desk_order(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    json_t *json = lw_fields_parse(&(struct lw_call){.arena = &arena}, input);
    if (json != NULL)
        read_order(&arena, json);
    json_decref(json);
    lw_arena_deinit(&arena);
}

/* The input is the webhook on one line, and then tebex.yml. */
void fuzz_tebex(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    struct lw_call call = {.arena = &arena};
    const char *text = lw_arena_copy(&arena, input.data, input.size);
    struct lw_bytes body = {(const uint8_t *)text, strcspn(text, "\n")};
    assert_false(tebex_signature_matches("secret", body, text));

    struct lw_loader loader;
    lw_loader_init(&loader, &arena, LW_FOLDER({TEBEX_FILE, text + body.size, 0}));
    const struct tebex_config *config = tebex_config_load(&loader);
    struct tebex_event event;
    json_t *webhook = lw_fields_parse(&call, body), *orders = NULL;
    if (webhook != NULL && tebex_event_read(&call, webhook, &event) &&
        loader.report->errors.count == 0)
        orders = tebex_orders(&call, config, event.payment, event.transaction);
    for (size_t i = 0; i < json_array_size(orders); i++)
        read_order(&arena, json_array_get(orders, i));
    json_decref(orders);
    json_decref(webhook);
    lw_arena_deinit(&arena);
}
