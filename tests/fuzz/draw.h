/*
 * Turns a fuzzer's bytes into well-formed messages, so that its time goes into rules and not into
 * the decoder. Strings come mostly from a pool of words, which learns the ids in each result.
 */
#pragma once

#include "base/map.h"
#include "base/message.h"

struct draw {
    struct lw_arena *arena;
    struct lw_bytes rest;
    struct lw_map words; /* By the name of a field, and under "": a struct lw_map of them. */
};

/* With the words of our default config. */
struct draw draw_begin(struct lw_arena *arena, struct lw_bytes input);

/* Each gives 0, or nothing, once the bytes have run out. */
uint8_t draw_byte(struct draw *draw);
struct lw_bytes draw_bytes(struct draw *draw);
int64_t draw_number(struct draw *draw);
const char *draw_word(struct draw *draw, const char *field);
void *draw_message(struct draw *draw, const ProtobufCMessageDescriptor *type);

void draw_learn(struct draw *draw, const void *message);
