/* Bytes to text: UTF-8, or the encoding that a byte order mark declares. */
#pragma once

#include <iconv.h>
#include <stdio.h>

#include "files/report.h"

#define LW_NOT_TEXT_MESSAGE "This line is not text in UTF-8. Open the file and save it as UTF-8."

enum {
    LW_NOT_TEXT = EOF - 1,
    LW_DECODER_CHUNK_BYTES = 4096,
};

struct lw_decoder {
    FILE *in;
    iconv_t converter;
    bool is_open;
    bool failed;
    bool after_return;
    bool in_line;
    char raw[LW_DECODER_CHUNK_BYTES];
    size_t raw_size;
    char text[2 * LW_DECODER_CHUNK_BYTES];
    size_t text_size;
    size_t text_at;
};

/* Borrows the file. lw_decoder_deinit is also safe on a zeroed struct. */
void lw_decoder_init(struct lw_decoder *decoder, FILE *in);
void lw_decoder_deinit(struct lw_decoder *decoder);

/*
 * Returns the next byte of the text in UTF-8, with '\n' for every line end and no byte order mark.
 * Returns LW_NOT_TEXT for invalid input, and EOF at the end or after a read error (check ferror).
 */
int lw_decoder_next(struct lw_decoder *decoder);

/* Decodes a whole file into the arena. If a line is not text, reports it and returns NULL. */
char *lw_encoding_decode(struct lw_arena *arena, struct lw_report *report, const char *file,
                         struct lw_bytes bytes);
