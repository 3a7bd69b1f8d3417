/* The CSV reader, amounts as people write them, and the sorter. */
#include <inttypes.h>
#include <stdlib.h>

#include "operations/import/amount.h"
#include "operations/import/csv.h"
#include "operations/state/sorter.h"
#include "tests/support/test.h"

static struct lw_arena arena;

/* Each row as "line:player/ledger/id/value;", and each fault as "line:!why;". */
static const char *read_bytes(const char *bytes, size_t size)
{
    struct csv csv = {.in = fmemopen((void *)bytes, size, "r")};
    const char *all = "";
    enum csv_status status = csv_begin(&csv) ? csv_next(&csv) : CSV_FAILED;
    for (; status != CSV_END; status = status == CSV_FAILED ? CSV_END : csv_next(&csv))
        all = status == CSV_ROW
                  ? lw_text_format(&arena, "%s%" PRId64 ":%s/%s/%s/%s;", all, csv.line,
                                   csv.cells[0], csv.cells[1], csv.cells[2], csv.cells[3])
                  : lw_text_format(&arena, "%s%" PRId64 ":!%s;", all, csv.line, csv.error.text);
    assert_int_equal(fclose(csv.in), 0);
    csv_end(&csv);
    return all;
}

#define READ(literal) read_bytes(literal, sizeof(literal) - 1)
#define HEADER "player,ledger,id,value\n"

TEST(a_table_reads_the_same_however_a_spreadsheet_saved_it)
{
    const char *row = "2:a/keys/vote/3;";
    assert_string_equal(READ(HEADER "a,keys,vote,3"), row);
    assert_string_equal(READ("\xEF\xBB\xBF\"Player\";LEDGER; Id ;value\r\na;keys;vote;3\r\n"), row);
    assert_string_equal(READ("value\tnote\tid\tledger\tplayer\r3\t\tvote\tkeys\ta\r"), row);
    assert_string_equal(READ(HEADER " \"a\" ,keys\xC2\xA0,'vote,3,,\n,,,\n\n\x1A"), row);
    assert_string_equal(READ("sep=;\nOur \"players, 2026\n;;;\nplayer;ledger;id;value\na;b;;1,5\n"),
                        "5:a/b//1,5;");
    assert_string_equal(READ(HEADER "a,b,,1\n\xEF\xBB\xBF" HEADER "c,d,,2\n"),
                        "2:a/b//1;4:c/d//2;");
    assert_string_equal(
        READ("player,ledger,id,value,note\na,b,\"x,\"\"y\",1,\"two\n\nlines\"\nc,d"),
        "2:a/b/x,\"y/1;5:c/d//;");
}

TEST(utf16_reads_in_either_byte_order)
{
    const char text[] = HEADER "a,b,caf\xE9,1\r\n";
    for (size_t big = 0; big < 2; big++) {
        char bytes[2 * sizeof text] = {big ? '\xFE' : '\xFF', big ? '\xFF' : '\xFE'};
        for (size_t i = 0; text[i] != '\0'; i++)
            bytes[2 + 2 * i + big] = text[i];
        assert_string_equal(read_bytes(bytes, sizeof bytes), "2:a/b/caf\xC3\xA9/1;");
    }
}

TEST(a_broken_table_is_named_by_its_line_and_its_cause)
{
    assert_contains(READ(HEADER "a,coins,,1,000\nb,coins,,2\n"), "2:!The row has 5 cells");
    assert_contains(READ(HEADER "a,coins,,1,000\nb,coins,,2\n"), ";3:b/coins//2;");
    assert_contains(READ(HEADER "a,b,,1\n\"c,d,,2\ne,f,,3\n"), "3:!A quote opens");
    assert_contains(READ("player,ledger,id,amount\n"), "no column called 'value'");
    assert_contains(READ("player,ledger,id,value,Value\n"), "two columns called 'value'");
    assert_contains(READ("a,coins,,1\n"), "is a header");
    assert_contains(READ(HEADER "a\0b"), "save it as UTF-8");
    assert_contains(READ(HEADER "a,b,,1\na,b,caf\xE9,1"), "3:!This line is not text in UTF-8");
    assert_contains(READ("PK\x03\x04\x14\0\0"), "Save the sheet as CSV");
    char *endless = lw_text_format(&arena, HEADER "%*d", 70000, 1);
    assert_contains(read_bytes(endless, strlen(endless)), "2:!The row is longer");
}

static const char *parsed(const char *text, int64_t unit, struct amount_style style)
{
    int64_t amount = -1;
    const char *fault = amount_parse(&arena, text, unit, style, &amount);
    return fault != NULL ? fault : lw_text_format(&arena, "=%" PRId64 ";", amount);
}

TEST(an_amount_is_read_exactly_or_refused_with_the_reason)
{
    static const struct {
        const char *text;
        int64_t unit;
        struct amount_style style;
        const char *expected;
    } rows[] = {
        {"007", 1, {0}, "=7;"},
        {"+100.00", 1, {0}, "=100;"},
        {"1,234,567", 1, {0}, "=1234567;"},
        {"12,34,567", 1, {0}, "=1234567;"},
        {"1.234,5", 1000, {0}, "=1234500;"},
        {"1\xC2\xA0"
         "234",
         1,
         {0},
         "=1234;"},
        {"1'234.50", 1000, {0}, "=1234500;"},
        {"0,125", 1000, {0}, "=125;"},
        {"1.234", 1000, {.comma_parted = true}, "=1234;"},
        {"1.234", 1000, {.decimal = ','}, "=1234000;"},
        {"1,234", 1, {.decimal = '.'}, "=1234;"},
        {"9223372036854775807", 1, {0}, "=9223372036854775807;"},
        {"1.234", 1000, {0}, "--decimal"},
        {"1.000", 1, {.comma_parted = true}, "--decimal"},
        {"1,000", 1000, {.comma_parted = true}, "--decimal"},
        {"12,5", 1000, {.decimal = '.'}, "wrong place"},
        {"1 2", 1, {0}, "wrong place"},
        {"12.5", 1, {0}, "not a whole number"},
        {"0.0001", 1000, {0}, "more decimals"},
        {"9223372036854775808", 1, {0}, "more than a balance"},
        {"9223372036854775.808", 1000, {0}, "more than a balance"},
        {"1.23E+15", 1, {0}, "exponent"},
        {"-5", 1, {0}, "negative"},
        {"$5", 1, {0}, "not a number"},
        {".", 1, {0}, "not a number"},
        {"", 1, {0}, "empty"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++)
        assert_contains(parsed(rows[i].text, rows[i].unit, rows[i].style), rows[i].expected);
}

TEST(a_sum_is_written_exactly_even_past_64_bits)
{
    assert_string_equal(lw_decimal_format(&arena, 0, 1000, true), "0");
    assert_string_equal(lw_decimal_format(&arena, -1234050, 1000, true), "-1,234.05");
    assert_string_equal(lw_decimal_format(&arena, (lw_sum)INT64_MAX * 2, 1, false),
                        "18446744073709551614");
}

static struct sorter *filled_sorter(size_t memory_bytes, uint32_t count)
{
    struct sorter *sorter = sorter_open(memory_bytes);
    for (uint32_t i = 0; i < count; i++) {
        char key[8];
        snprintf(key, sizeof key, "%03u", i * 37 % 101);
        sorter_add(sorter, key, (struct lw_bytes){(const uint8_t *)&i, sizeof i});
    }
    return sorter;
}

TEST(the_sorter_keeps_every_record_and_the_order_of_equal_keys_in_any_memory)
{
    const size_t memories[] = {1, 500, SORTER_MEMORY_BYTES};
    for (size_t i = 0; i < 2 * LW_COUNT(memories); i++) {
        struct sorter *sorter = filled_sorter(memories[i / 2], 700);
        struct sorted record;
        sorter_rewind(sorter);
        if (i % 2 == 1 && sorter_next(sorter, &record))
            sorter_rewind(sorter);
        long previous = -1, count = 0;
        for (uint32_t number; sorter_next(sorter, &record); count++) {
            memcpy(&number, record.value.data, sizeof number);
            assert_int_equal(strtol(record.key, NULL, 10), number * 37 % 101);
            long place = strtol(record.key, NULL, 10) * 1000 + number;
            assert_true(place > previous);
            previous = place;
        }
        assert_int_equal(count, 700);
        assert_null(sorter_failure(sorter));
        sorter_close(sorter);
    }
}

TEST(a_sorter_with_no_disk_says_so_and_gives_no_part_of_its_records)
{
    setenv("TMPDIR", "/dev/null/none", 1);
    struct sorter *sorter = filled_sorter(500, 100);
    sorter_rewind(sorter);
    assert_false(sorter_next(sorter, &(struct sorted){0}));
    assert_contains(sorter_failure(sorter), "Cannot sort in /dev/null/none");
    sorter_close(sorter);
    unsetenv("TMPDIR");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_reads_the_same_however_a_spreadsheet_saved_it),
        cmocka_unit_test(utf16_reads_in_either_byte_order),
        cmocka_unit_test(a_broken_table_is_named_by_its_line_and_its_cause),
        cmocka_unit_test(an_amount_is_read_exactly_or_refused_with_the_reason),
        cmocka_unit_test(a_sum_is_written_exactly_even_past_64_bits),
        cmocka_unit_test(the_sorter_keeps_every_record_and_the_order_of_equal_keys_in_any_memory),
        cmocka_unit_test(a_sorter_with_no_disk_says_so_and_gives_no_part_of_its_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
