/*
 * Any Protobuf message to and from the standard JSON mapping, as protobuf-java has it. Map fields
 * and the well-known types have forms of their own, which are left out because proto/ uses neither.
 */
#pragma once

#include <stdio.h>

#include <jansson.h>

#include "base/message.h"

enum {
    LW_JSON_DEPTH_MAX = 32,
    /* Also write the fields that hold their default: 0, "", false and []. */
    LW_JSON_DEFAULTS = 1 << 0,
    /* Name fields as the .proto file does, not in lowerCamelCase. */
    LW_JSON_PROTO_NAMES = 1 << 1,
};

/* The caller owns the reference. 64-bit integers are strings, and bytes are base64. */
__attribute__((returns_nonnull)) json_t *lw_json_from_message(const void *message, unsigned flags);

/* Returns the message as one line of JSON, without a line end. */
char *lw_json_format(struct lw_arena *arena, const void *message, unsigned flags);

/*
 * Returns a message in the arena that borrows nothing from the input. On failure, returns NULL and
 * sets *error to a sentence that names the field. Accepts field names in lowerCamelCase or as in
 * the .proto, and refuses unknown ones.
 */
void *lw_json_to_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                         const json_t *json, const char **error);
void *lw_json_parse(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                    struct lw_bytes text, const char **error);

/* Like json_string, but never NULL: a byte that is not UTF-8 becomes U+FFFD. */
__attribute__((returns_nonnull)) json_t *lw_json_string(const char *text);

/* Writes the text as a quoted JSON string. A byte that is not UTF-8 becomes U+FFFD. */
void lw_json_write_string(FILE *out, const char *text);

/* Any value as one line of text. A real has the fewest digits that read back as the same number. */
char *lw_json_dump(struct lw_arena *arena, const json_t *json);
char *lw_json_dump_and_free(struct lw_arena *arena, json_t *json);

/* lw_json_real writes a number that way into the buffer, and returns the buffer. */
enum {
    LW_JSON_REAL_MAX_BYTES = 32
};
const char *lw_json_real(char buffer[LW_JSON_REAL_MAX_BYTES], double value);
