/* Detects a file's encoding and converts it to UTF-8. */
#include "files/encoding.h"

enum {
    NOT_A_CHARACTER = 0x110000,
    BYTE_ORDER_MARK = 0xFEFF,
    DOS_END_OF_FILE = 0x1A
};

enum encoding {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG
};

struct decoder {
    struct lw_bytes rest;
    enum encoding encoding;
    int line;
    int windows_line; /* Of the first byte that was not UTF-8, or 0. */
};

/* From 0x80 to 0x9F. Above them, Windows-1252 agrees with Unicode. */
static const uint16_t windows_1252[32] = {
    0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD, 0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178,
};

/* A config file starts with ASCII, so UTF-16 without a mark shows by its zero byte. */
static enum encoding detect(struct lw_bytes bytes)
{
    if (bytes.size < 2)
        return UTF8;
    if ((bytes.data[0] == 0xFF && bytes.data[1] == 0xFE) || bytes.data[1] == 0)
        return UTF16_LITTLE;
    if ((bytes.data[0] == 0xFE && bytes.data[1] == 0xFF) || bytes.data[0] == 0)
        return UTF16_BIG;
    return UTF8;
}

static const uint8_t *take(struct decoder *decoder, size_t size)
{
    const uint8_t *data = decoder->rest.data;
    decoder->rest = (struct lw_bytes){data + size, decoder->rest.size - size};
    return data;
}

/* Byte by byte, because a UTF-8 file may have had a Windows line pasted into it. */
static uint32_t next_utf8(struct decoder *decoder)
{
    uint8_t lead = decoder->rest.data[0];
    if (lead < 0x80)
        return *take(decoder, 1);
    size_t size = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    if (size > decoder->rest.size ||
        !lw_text_is_utf8((struct lw_bytes){decoder->rest.data, size})) {
        take(decoder, 1);
        if (decoder->windows_line == 0)
            decoder->windows_line = decoder->line;
        return lead < 0xA0 ? windows_1252[lead - 0x80] : lead;
    }
    const uint8_t *data = take(decoder, size);
    uint32_t character = lead & (0x7FU >> size);
    for (size_t i = 1; i < size; i++)
        character = character << 6 | (data[i] & 0x3FU);
    return character;
}

static uint32_t next_unit(struct decoder *decoder)
{
    if (decoder->rest.size < 2)
        return NOT_A_CHARACTER;
    const uint8_t *data = take(decoder, 2);
    size_t high = decoder->encoding == UTF16_LITTLE;
    return (uint32_t)data[high] << 8 | data[1 - high];
}

static uint32_t next_utf16(struct decoder *decoder)
{
    uint32_t high = next_unit(decoder);
    if (high < 0xD800 || high > 0xDFFF)
        return high;
    uint32_t low = next_unit(decoder);
    if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
        return NOT_A_CHARACTER;
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

static char *put(char *out, uint32_t character)
{
    if (character < 0x80) {
        *out++ = (char)character;
        return out;
    }
    unsigned tail = 1U + (character >= 0x800) + (character >= 0x10000);
    *out++ = (char)((0xFF80U >> tail) | character >> (6 * tail));
    while (tail-- > 0)
        *out++ = (char)(0x80 | (character >> (6 * tail) & 0x3F));
    return out;
}

char *lw_encoding_decode(struct lw_arena *arena, struct lw_report *report, const char *file,
                         struct lw_bytes bytes)
{
    struct decoder decoder = {.rest = bytes, .encoding = detect(bytes), .line = 1};
    char *text = lw_arena_alloc(arena, bytes.size + 1, 3);
    char *out = text;
    uint32_t previous = '\n';
    while (decoder.rest.size > 0) {
        uint32_t character = decoder.encoding == UTF8 ? next_utf8(&decoder) : next_utf16(&decoder);
        if (character == 0 || character == NOT_A_CHARACTER) {
            lw_report_error(report, (struct lw_place){file, decoder.line},
                            "This is not a text file in UTF-8, UTF-16 or Windows-1252. Save it "
                            "as UTF-8.");
            return NULL;
        }
        /* Joining two files leaves a byte order mark at the start of a line. */
        bool skipped = (character == '\n' && previous == '\r') ||
                       (character == BYTE_ORDER_MARK && (out == text || out[-1] == '\n')) ||
                       (character == DOS_END_OF_FILE && decoder.rest.size == 0);
        previous = character;
        if (skipped)
            continue;
        out = put(out, character == '\r' ? '\n' : character);
        decoder.line += out[-1] == '\n';
    }
    if (decoder.windows_line != 0)
        lw_report_warn(report, (struct lw_place){file, decoder.windows_line},
                       "This file is not UTF-8, so it is read as Windows-1252. If its text looks "
                       "wrong, save it as UTF-8.");
    return text;
}
