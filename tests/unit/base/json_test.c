/* The JSON mapping. Expected texts follow the Protobuf specification. */
#include "base/json.h"
#include "base/text.h"
#include "proto/audit.h"
#include "proto/skills.h"
#include "tests/support/test.h"

static struct lw_arena arena;

/* The canonical form of the text, or the error. */
static const char *reread(const ProtobufCMessageDescriptor *type, const char *text)
{
    const char *error = NULL;
    const void *message = lw_json_parse(&arena, type, lw_text_bytes(text), &error);
    if (message == NULL)
        return error;
    return lw_json_format(&arena, lw_message_clone(&arena, message), 0);
}

TEST(the_canonical_form_survives_the_wire)
{
    const char *text =
        "{\"subject\":\"\\\"\u00E9\\n\\u0001\",\"sequence\":\"18446744073709551615\","
        "\"decidedAtMs\":\"-9223372036854775808\",\"refusal\":{},"
        "\"rolls\":[{\"values\":[0.1,0.30000000000000004,\"NaN\",\"-Infinity\",1e+300],"
        "\"picks\":[0,4294967295]}],"
        "\"flows\":[{\"kind\":\"FLOW_KIND_STAKED\",\"good\":{\"item\":{\"elite\":true,"
        "\"blob\":\"+/8=\"}}},{\"kind\":99,\"good\":{\"money\":\"0\"}}]}";
    assert_string_equal(reread(LW_DESCRIPTOR(AuditEvent), text), text);
}

TEST(every_other_spelling_that_the_mapping_allows_is_read)
{
    const char *cases[][2] = {
        {"{\"custom_item_id\":\"a\"}", "{\"customItemId\":\"a\"}"},
        {"{\"revision\":5}", "{\"revision\":\"5\"}"},
        {"{\"amount\":\"1e3\"}", "{\"amount\":1000}"},
        {"{\"amount\":5.0}", "{\"amount\":5}"},
        {"{\"level\":\"1.5\"}", "{\"level\":1.5}"},
        {"{\"blob\":\"-_8\"}", "{\"blob\":\"+/8=\"}"},
        {"{\"elite\":\"true\"}", "{\"elite\":true}"},
        {"\xEF\xBB\xBF{\"lore\":null,\"durability\":null,\"amount\":0,\"blob\":\"\"}\r\n", "{}"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_string_equal(reread(LW_DESCRIPTOR(Item), cases[i][0]), cases[i][1]);
    assert_string_equal(reread(LW_DESCRIPTOR(Flow), "{\"kind\":2}"),
                        "{\"kind\":\"FLOW_KIND_CREATED\"}");
}

TEST(the_largest_float_is_read_and_a_larger_number_is_not)
{
    const ProtobufCMessageDescriptor *type = LW_DESCRIPTOR(PlayerExperience);
    assert_string_equal(reread(type, "{\"bar\":-3.4028235e+38}"),
                        "{\"bar\":-3.4028234663852886e+38}");
    assert_contains(reread(type, "{\"bar\":3.4028236e+38}"), "must be a number");
}

TEST(an_error_names_the_field_and_the_cause)
{
    const char *cases[][2] = {
        {"{\"flows\":[{},{\"good\":{\"item\":{\"amout\":1}}}]}",
         "'flows[1].good.item.amout' is not a field of Item; did you mean 'amount'?"},
        {"{\"flows\":[{\"kind\":\"staked\"}]}", "did you mean 'FLOW_KIND_STAKED'?"},
        {"{\"flows\":[{\"good\":{\"money\":1,\"trigger\":\"a\"}}]}", "together with 'money'"},
        {"{\"flows\":[{\"good\":{\"item\":{\"blob\":\"a b\"}}}]}", "must be base64"},
        {"{\"flows\":[null]}", "'flows[0]' must be an object, not null."},
        {"{\"flows\":{}}", "'flows' must be a list"},
        {"{\"sequence\":-1}", "'sequence' must be a whole number from 0 to"},
        {"{\"sequence\":1.5}", "whole number"},
        {"{\"sequence\":\"18446744073709551616\"}", "whole number"},
        {"{\"sequence\":18446744073709551615}", "as a string"},
        {"{\"decidedAtMs\":\"9223372036854775808\"}", "whole number"},
        {"{\"rolls\":[{\"sides\":4294967296}]}", "from 0 to 4294967295"},
        {"{\"rolls\":[{\"values\":[\"nan\"]}]}", "must be a number"},
        {"{\"requestId\":\"a\",\"request_id\":\"b\"}", "is also set as 'request_id'"},
        {"{\"subject\":\"a\\u0000b\"}", "zero character"},
        {"{\"subject\":1}", "must be a string"},
        {"{\"subject\":\"a\",\"subject\":\"b\"}", "duplicate"},
        {"{\"subject\":\"\xFF\"}", "not valid JSON"},
        {"[]", "must be an object"},
        {"", "not valid JSON"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++)
        assert_contains(reread(LW_DESCRIPTOR(AuditEvent), cases[i][0]), cases[i][1]);
}

TEST(flags_add_defaults_and_keep_proto_names)
{
    unsigned flags = LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES;
    assert_string_equal(lw_json_format(&arena, LW_NEW(&arena, Stake), flags),
                        "{\"items\":[],\"xp_points\":\"0\",\"money\":\"0\"}");
    assert_string_equal(lw_json_format(&arena, LW_NEW(&arena, Good), flags), "{}");
}

TEST(text_that_is_not_utf8_is_never_echoed)
{
    Fact *fact = LW_NEW(&arena, Fact);
    fact->name = LW_BORROW("a\xFF\xC3\xA9\xE2");
    assert_string_equal(lw_json_format(&arena, fact, 0), "{\"name\":\"a\uFFFD\u00E9\uFFFD\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_canonical_form_survives_the_wire),
        cmocka_unit_test(every_other_spelling_that_the_mapping_allows_is_read),
        cmocka_unit_test(the_largest_float_is_read_and_a_larger_number_is_not),
        cmocka_unit_test(an_error_names_the_field_and_the_cause),
        cmocka_unit_test(flags_add_defaults_and_keep_proto_names),
        cmocka_unit_test(text_that_is_not_utf8_is_never_echoed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
