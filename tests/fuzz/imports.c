/* What other programs wrote: a table of balances, and items as NBT. */
#include <sodium.h>
#include <zlib.h>

#include "operations/import/amount.h"
#include "operations/import/csv.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"
#include "workers/crates/import/nbt.h"
#include "workers/crates/import/snbt.h"

enum {
    THOUSANDTHS = 1000,
    GZIP_WINDOW = 15 + 16,
    GZIP_OVERHEAD_BYTES = 64,
};

/* An amount that is read is written in a form that reads back the same. */
static void read_amount(const char *text)
{
    struct lw_arena arena = {0};
    struct amount_style point = {.decimal = '.'};
    int64_t amount;
    int64_t again;
    if (amount_parse(&arena, text, THOUSANDTHS, (struct amount_style){0}, &amount) == NULL) {
        assert_null(amount_parse(&arena, lw_decimal_format(&arena, amount, THOUSANDTHS, false),
                                 THOUSANDTHS, point, &again));
        assert_int_equal(again, amount);
    }
    lw_arena_deinit(&arena);
}

void fuzz_csv(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    if (input.size == 0)
        return;
    struct csv csv = {.in = fmemopen((void *)input.data, input.size, "rb")};
    require(csv.in != NULL);
    enum csv_status status = csv_begin(&csv) ? csv_next(&csv) : CSV_FAILED;
    for (; status == CSV_ROW || status == CSV_BAD_ROW; status = csv_next(&csv))
        if (status == CSV_ROW)
            read_amount(csv.cells[CSV_VALUE]);
    assert_true(status == CSV_END || csv.error.text[0] != '\0');
    FILE *in = csv.in;
    csv_end(&csv);
    require(fclose(in) == 0);
}

static const char *zipped_in_base64(struct lw_arena *arena, struct lw_bytes bytes)
{
    size_t room = bytes.size + GZIP_OVERHEAD_BYTES;
    uint8_t *zipped = LW_ALLOC(arena, uint8_t, room);
    z_stream stream = {.next_in = (Bytef *)bytes.data,
                       .avail_in = (uInt)bytes.size,
                       .next_out = zipped,
                       .avail_out = (uInt)room};
    require(deflateInit2(&stream, Z_NO_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, 8,
                         Z_DEFAULT_STRATEGY) == Z_OK);
    require(deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
    size_t size = sodium_base64_encoded_len(stream.total_out, sodium_base64_VARIANT_ORIGINAL);
    return sodium_bin2base64(LW_ALLOC(arena, char, size), size, zipped, stream.total_out,
                             sodium_base64_VARIANT_ORIGINAL);
}

void fuzz_nbt(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    const char *text = lw_arena_copy(&arena, input.data, input.size);
    const char *forms[] = {text, nbt_from_base32(&arena, text), nbt_from_base64(&arena, text),
                           nbt_from_base64(&arena, zipped_in_base64(&arena, input))};
    for (size_t i = 0; i < LW_COUNT(forms); i++)
        if (forms[i] != NULL)
            assert_non_null(snbt_chat_text(&arena, snbt_parse(&arena, forms[i])));
    lw_arena_deinit(&arena);
}
