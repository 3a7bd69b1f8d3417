/* Decodes binary NBT, and writes it as SNBT. */
#include "workers/crates/import/nbt.h"

#include <inttypes.h>
#include <math.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "workers/crates/import/snbt.h"

enum {
    DEPTH_MAX = 48,
    INFLATED_MAX_BYTES = SNBT_MAX_BYTES,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    BASE32_DIGIT_BITS = 5,
};

enum tag {
    TAG_END,
    TAG_BYTE,
    TAG_SHORT,
    TAG_INT,
    TAG_LONG,
    TAG_FLOAT,
    TAG_DOUBLE,
    TAG_BYTE_ARRAY,
    TAG_STRING,
    TAG_LIST,
    TAG_COMPOUND,
    TAG_INT_ARRAY,
    TAG_LONG_ARRAY,
};

struct decoder {
    struct lw_bytes rest;
    FILE *out;
    bool failed; /* From then on every read gives 0. */
};

static struct lw_bytes take(struct decoder *decoder, size_t size)
{
    decoder->failed |= size > decoder->rest.size;
    if (decoder->failed)
        return (struct lw_bytes){0};
    struct lw_bytes taken = {decoder->rest.data, size};
    decoder->rest = (struct lw_bytes){taken.data + size, decoder->rest.size - size};
    return taken;
}

static uint64_t take_number(struct decoder *decoder, size_t size)
{
    struct lw_bytes bytes = take(decoder, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.size; i++)
        number = number << 8 | bytes.data[i];
    return number;
}

/* Java writes a character past U+FFFF as two surrogates of three bytes each. */
static bool put_surrogate_pair(FILE *out, const uint8_t *at, size_t left)
{
    if (left < 6 || at[0] != 0xed || (at[1] & 0xf0) != 0xa0 || at[3] != 0xed ||
        (at[4] & 0xf0) != 0xb0)
        return false;
    int code = 0x10000 +
               ((at[1] & 0xf) << 16 | (at[2] & 0x3f) << 10 | (at[4] & 0xf) << 6 | (at[5] & 0x3f));
    fprintf(out, "%c%c%c%c", 0xf0 | code >> 18, 0x80 | (code >> 12 & 0x3f),
            0x80 | (code >> 6 & 0x3f), 0x80 | (code & 0x3f));
    return true;
}

static void put_string(struct decoder *decoder)
{
    struct lw_bytes text = take(decoder, take_number(decoder, 2));
    fputc('"', decoder->out);
    for (size_t i = 0; i < text.size; i++) {
        if (put_surrogate_pair(decoder->out, text.data + i, text.size - i)) {
            i += 5;
            continue;
        }
        if (text.data[i] == '"' || text.data[i] == '\\')
            fputc('\\', decoder->out);
        decoder->failed |= text.data[i] == 0;
        fputc(text.data[i], decoder->out);
    }
    fputc('"', decoder->out);
}

static void put_real(struct decoder *decoder, enum tag tag)
{
    union {
        uint32_t bits;
        float value;
    } narrow;
    union {
        uint64_t bits;
        double value;
    } wide;
    if (tag == TAG_FLOAT) {
        narrow.bits = (uint32_t)take_number(decoder, sizeof narrow);
        wide.value = narrow.value;
    } else {
        wide.bits = take_number(decoder, sizeof wide);
    }
    decoder->failed |= !isfinite(wide.value);
    fprintf(decoder->out, tag == TAG_FLOAT ? "%.9gf" : "%.17gd", wide.value);
}

static void put_value(struct decoder *decoder, uint64_t tag, int depth);

static void put_list(struct decoder *decoder, const char *opening, uint64_t tag, int depth)
{
    uint64_t count = take_number(decoder, 4);
    fputs(opening, decoder->out);
    for (uint64_t i = 0; i < count && !decoder->failed; i++) {
        fputs(i > 0 ? "," : "", decoder->out);
        put_value(decoder, tag, depth + 1);
    }
    fputc(']', decoder->out);
}

static void put_compound(struct decoder *decoder, int depth)
{
    const char *separator = "";
    fputc('{', decoder->out);
    for (uint64_t tag; (tag = take_number(decoder, 1)) != TAG_END; separator = ",") {
        fputs(separator, decoder->out);
        put_string(decoder);
        fputc(':', decoder->out);
        put_value(decoder, tag, depth + 1);
    }
    fputc('}', decoder->out);
}

static void put_value(struct decoder *decoder, uint64_t tag, int depth)
{
    switch (depth <= DEPTH_MAX ? tag : TAG_END) {
    case TAG_BYTE:
        fprintf(decoder->out, "%db", (int8_t)take_number(decoder, 1));
        break;
    case TAG_SHORT:
        fprintf(decoder->out, "%ds", (int16_t)take_number(decoder, 2));
        break;
    case TAG_INT:
        fprintf(decoder->out, "%" PRId32, (int32_t)take_number(decoder, 4));
        break;
    case TAG_LONG:
        fprintf(decoder->out, "%" PRId64 "L", (int64_t)take_number(decoder, 8));
        break;
    case TAG_FLOAT:
    case TAG_DOUBLE:
        put_real(decoder, (enum tag)tag);
        break;
    case TAG_STRING:
        put_string(decoder);
        break;
    case TAG_BYTE_ARRAY:
        put_list(decoder, "[B;", TAG_BYTE, depth);
        break;
    case TAG_INT_ARRAY:
        put_list(decoder, "[I;", TAG_INT, depth);
        break;
    case TAG_LONG_ARRAY:
        put_list(decoder, "[L;", TAG_LONG, depth);
        break;
    case TAG_LIST:
        put_list(decoder, "[", take_number(decoder, 1), depth);
        break;
    case TAG_COMPOUND:
        put_compound(decoder, depth);
        break;
    default:
        decoder->failed = true;
    }
}

static const char *to_snbt(struct lw_arena *arena, struct lw_bytes bytes)
{
    char *buffer = NULL;
    size_t size = 0;
    struct decoder decoder = {bytes, open_memstream(&buffer, &size), false};
    LW_ASSERT(decoder.out != NULL);
    decoder.failed = take_number(&decoder, 1) != TAG_COMPOUND;
    take(&decoder, take_number(&decoder, 2)); /* The root's name. */
    put_compound(&decoder, 0);
    int closed = fclose(decoder.out);
    LW_ASSERT(closed == 0);
    bool is_whole = !decoder.failed && decoder.rest.size == 0 &&
                    lw_text_is_utf8((struct lw_bytes){(const uint8_t *)buffer, size});
    const char *text = is_whole ? lw_arena_copy(arena, buffer, size) : NULL;
    free(buffer);
    return text;
}

const char *nbt_from_base32(struct lw_arena *arena, const char *text)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuv";
    size_t length = strlen(text);
    if (strspn(text, digits) != length || length > (size_t)2 * SNBT_MAX_BYTES)
        return NULL;
    /* A number has no leading zeros, so the bytes line up from its end. */
    uint8_t *end = LW_ALLOC(arena, uint8_t, length + 1) + length + 1;
    uint8_t *start = end;
    unsigned pending = 0;
    unsigned bits = 0;
    for (size_t i = length; i > 0; i--) {
        pending |= (unsigned)(strchr(digits, text[i - 1]) - digits) << bits;
        for (bits += BASE32_DIGIT_BITS; bits >= 8; bits -= 8, pending >>= 8)
            *--start = (uint8_t)pending;
    }
    if (pending != 0)
        *--start = (uint8_t)pending;
    return to_snbt(arena, (struct lw_bytes){start, (size_t)(end - start)});
}

const char *nbt_from_base64(struct lw_arena *arena, const char *text)
{
    size_t size = strlen(text);
    uint8_t *packed = LW_ALLOC(arena, uint8_t, size + 1);
    if (sodium_base642bin(packed, size, text, size, " \r\n", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0)
        return NULL;
    uint8_t *bytes = lw_calloc(INFLATED_MAX_BYTES, 1);
    z_stream stream = {.next_in = packed,
                       .avail_in = (uInt)size,
                       .next_out = bytes,
                       .avail_out = INFLATED_MAX_BYTES};
    bool is_whole = inflateInit2(&stream, GZIP_WINDOW_BITS) == Z_OK &&
                    inflate(&stream, Z_FINISH) == Z_STREAM_END;
    const char *snbt = is_whole ? to_snbt(arena, (struct lw_bytes){bytes, stream.total_out}) : NULL;
    inflateEnd(&stream);
    free(bytes);
    return snbt;
}
