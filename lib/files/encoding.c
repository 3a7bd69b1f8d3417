/* Converts a file to UTF-8 with iconv, and evens out its line ends. */
#include "files/encoding.h"

#include <errno.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    DOS_END_OF_FILE = 0x1A
};

/* The first that fits applies, and the last fits every file. */
static const struct {
    const char *mark;
    size_t size;
    const char *encoding;
} marks[] = {
    {"\xFF\xFE\0\0", 4, "UTF-32LE"},
    {"\0\0\xFE\xFF", 4, "UTF-32BE"},
    {"\xFF\xFE", 2, "UTF-16LE"},
    {"\xFE\xFF", 2, "UTF-16BE"},
    {"", 0, "UTF-8"},
};

void lw_decoder_init(struct lw_decoder *decoder, FILE *in)
{
    *decoder = (struct lw_decoder){.in = in};
    decoder->raw_size = fread(decoder->raw, 1, sizeof decoder->raw, in);
    size_t i = 0;
    while (marks[i].size > decoder->raw_size ||
           memcmp(decoder->raw, marks[i].mark, marks[i].size) != 0)
        i++;
    decoder->converter = iconv_open("UTF-8", marks[i].encoding);
    decoder->is_open = (intptr_t)decoder->converter != -1;
    decoder->failed = !decoder->is_open;
}

void lw_decoder_deinit(struct lw_decoder *decoder)
{
    if (decoder->is_open)
        iconv_close(decoder->converter);
    decoder->is_open = false;
}

/* Converts the next chunk, as far as it is text. A character that the chunk cuts waits in `raw`. */
static void refill(struct lw_decoder *decoder)
{
    decoder->raw_size += fread(decoder->raw + decoder->raw_size, 1,
                               sizeof decoder->raw - decoder->raw_size, decoder->in);
    bool is_last = decoder->raw_size < sizeof decoder->raw;
    char *in = decoder->raw;
    char *out = decoder->text;
    size_t room = sizeof decoder->text;
    if (iconv(decoder->converter, &in, &decoder->raw_size, &out, &room) == (size_t)-1)
        decoder->failed = errno != EINVAL || is_last;
    memmove(decoder->raw, in, decoder->raw_size);
    decoder->text_size = sizeof decoder->text - room;
    decoder->text_at = 0;
}

int lw_decoder_next(struct lw_decoder *decoder)
{
    for (;;) {
        if (decoder->text_at == decoder->text_size && !decoder->failed)
            refill(decoder);
        if (decoder->text_at == decoder->text_size)
            return decoder->failed ? LW_NOT_TEXT : EOF;
        const char *at = decoder->text + decoder->text_at++;
        /* Joining two files leaves a byte order mark at the start of any line. */
        if (!decoder->in_line && *at == BYTE_ORDER_MARK[0] &&
            memcmp(at, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0) {
            decoder->text_at += strlen(BYTE_ORDER_MARK) - 1;
            continue;
        }
        bool skipped = (*at == '\n' && decoder->after_return) || *at == DOS_END_OF_FILE;
        decoder->after_return = *at == '\r';
        if (skipped)
            continue;
        decoder->in_line = *at != '\n' && *at != '\r';
        if (*at == '\0')
            return LW_NOT_TEXT;
        return decoder->in_line ? (uint8_t)*at : '\n';
    }
}

char *lw_encoding_decode(struct lw_arena *arena, struct lw_report *report, const char *file,
                         struct lw_bytes bytes)
{
    /* Two bytes of UTF-16 become at most three. */
    char *text = lw_arena_take(arena, bytes.size + bytes.size / 2 + 1);
    FILE *in = fmemopen((void *)bytes.data, bytes.size, "r");
    LW_ASSERT(in != NULL);
    struct lw_decoder decoder;
    lw_decoder_init(&decoder, in);
    struct lw_place place = {file, 1};
    char *end = text;
    int byte;
    while ((byte = lw_decoder_next(&decoder)) >= 0) {
        *end++ = (char)byte;
        place.line += byte == '\n';
    }
    *end = '\0';
    lw_decoder_deinit(&decoder);
    fclose(in);
    if (byte == EOF)
        return text;
    lw_report_error(report, place, LW_NOT_TEXT_MESSAGE);
    return NULL;
}
