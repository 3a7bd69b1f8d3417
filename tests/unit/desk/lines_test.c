/* An order's JSON, and tebex.yml, as people write them. */
#include "base/json.h"
#include "operations/fields.h"
#include "tests/support/test.h"
#include "tools/desk/tebex.h"

static struct lw_arena arena;

static json_t *parse(struct lw_call *call, const char *text)
{
    return lw_fields_parse(
        call, lw_text_bytes(lw_text_fill(&arena, text, &(struct lw_token){"'", "\""}, 1)));
}

/* What the lines give, or why they are refused. */
static const char *read_lines(const char *lines)
{
    struct lw_call call = {.arena = &arena};
    struct lw_shop_order order;
    json_t *json = parse(
        &call, lw_text_format(&arena, "{'id': 1, 'player': ' Notch ', 'lines': [%s]}", lines));
    bool ok = json != NULL && lw_order_read(&call, json, &order);
    json_decref(json);
    return ok ? lw_order_describe(&arena, order.place) : call.failure.message;
}

TEST(lines_add_up_and_each_mistake_is_named)
{
    static const struct lw_token cases[] = {
        {"{'keys': 'vote'}, {'keys': 'VOTE', 'amount': '2', 'quantity': 3}", "7 vote keys"},
        {"{'fragments': 0.1}, {'fragments': '0.2'}, {'coins': 1000.0}",
         "0.3 fragments, 1,000 coins"},
        {"{'skill': 'a', 'level': 3}, {'skill': 'A', 'level': 2, 'quantity': 9}", "level 3 of a"},
        {"{'material': 'minecraft:diamond'}, {'command': '/say a', 'quantity': 2}",
         "1 DIAMOND, the command \"say a\", the command \"say a\""},
        {"", "'lines' must be a list of 1 to 100 lines."},
        {"{'coins': 1}, {'keys': 'vote', 'amout': 3}",
         "Line 2: There is no field 'amout' here; did"},
        {"{'coins': 1, 'keys': 'vote'}", "Line 1: A line is an object with exactly one"},
        {"3", "Line 1: A line is an object"},
        {"{'keys': 'vote', 'amount': null}", "Line 1: 'amount' has no value."},
        {"{'coins': 0}", "'coins' must be a whole number from 1"},
        {"{'coins': 1.5}", "'coins' must be a whole number"},
        {"{'coins': '1.000'}", "'coins' must be a whole number"},
        {"{'coins': 1e30}", "'coins' must be a whole number"},
        {"{'fragments': 0.0001}", "'fragments' must be a number from 0.001"},
        {"{'item': 'a', 'amount': 4294967297}", "at most 10000 of an item"},
        {"{'material': 'air'}", "Minecraft has no item 'air'"},
        {"{'material': 'bow', 'enchantments': {'powr': 1}}", "did you mean 'power'?"},
        {"{'command': 'say a\\nop b'}", "not one line"},
        {"{'command': 'say a', 'quantity': 1001}", "at most 1,000"},
        {"{'booster': 'coins', 'multiplier': 2, 'duration': '30m', 'quantity': 4}",
         "2x coins for 2h"},
        {"{'booster': 'coins', 'multiplier': 2, 'duration': 60}", "'duration' must be a duration"},
        {"{'skill': 'a'}", "'level' is missing."},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(read_lines(cases[i].name), cases[i].value);
}

/* The orders of a payment for the package 7, or the first error. */
static const char *orders_under(const char *file)
{
    struct lw_loader loader;
    lw_loader_init(&loader, &arena, LW_FOLDER({TEBEX_FILE, file, 0}));
    const struct tebex_config *config = tebex_config_load(&loader);
    if (loader.report->errors.count > 0)
        return lw_finding_format(&arena, &loader.report->errors.items[0]);
    struct lw_call call = {.arena = &arena};
    json_t *payment = parse(&call, "{'products': [{'id': 7, 'quantity': 2}], 'customer': "
                                   "{'username': {'id': '069a79f444e94726a5befca90e38aaf5', "
                                   "'username': 'Notch'}}}");
    json_t *orders = tebex_orders(&call, config, payment, "tbx");
    json_decref(payment);
    return orders != NULL ? lw_json_dump_and_free(&arena, orders) : call.failure.message;
}

TEST(the_packages_file_maps_a_payment_or_says_what_is_wrong)
{
    static const struct lw_token cases[] = {
        {"packages:\n  7:\n    - {Keys: vote}",
         "[{\"id\":\"tbx\",\"player\":\"069a79f4-44e9-4726-a5be-fca90e38aaf5\",\"name\":\"Notch\","
         "\"realm\":\"\",\"lines\":[{\"keys\":\"vote\",\"quantity\":2}]}]"},
        {"packages: {'7': {realm: Sky, lines: [coins: 1]}}", "\"id\":\"tbx@sky\""},
        {"players-by: name\npackages: {7: [coins: 1]}", "\"player\":\"Notch\""},
        {"other-packages: ignore", "[]"},
        {"packages: {7: []}", "[]"},
        {"packages: {8: []}", "The package 7 () is not in tebex.yml"},
        {"packages:\n  7:\n", "tebex.yml:2: The package 7 needs a list of lines"},
        {"packages:\n  7:\n    - coins: 1\n    - coins: lots",
         "tebex.yml:4: Line 2: 'coins' must be"},
        {"packages: {VIP: []}", "'VIP' is not the id of a package"},
        {"package: {7: []}", "did you mean 'packages'?"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(orders_under(cases[i].name), cases[i].value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_add_up_and_each_mistake_is_named),
        cmocka_unit_test(the_packages_file_maps_a_payment_or_says_what_is_wrong),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}
