/*
 * Reads the fields of a JSON object that somebody sent. Each function fails the call with
 * LW_FAIL_BAD_INPUT and a sentence that names the field. A field that is absent or null leaves the
 * value as it was. Texts are copied into the call's arena.
 */
#pragma once

#include <jansson.h>

#include "operations/call.h"

/* Parses an object of limited depth, without duplicate keys. The caller owns it. */
json_t *lw_fields_parse(struct lw_call *call, struct lw_bytes text);

/*
 * Fails unless the value is an object and each of its keys is in the space-separated list `known`.
 */
bool lw_fields_known(struct lw_call *call, const json_t *object, const char *known);

bool lw_field_has(const json_t *object, const char *key);
bool lw_field_require(struct lw_call *call, const json_t *object, const char *key);

/* A whole number is taken as its digits, since many shops number their orders. */
bool lw_field_text(struct lw_call *call, const json_t *object, const char *key, const char **text);
bool lw_field_bool(struct lw_call *call, const json_t *object, const char *key, bool *value);

/*
 * A number, or text that holds one, times `unit`, which is a power of ten: with a unit of
 * 1000, 12.5 gives 12500. The range is of that product, and includes both ends.
 */
bool lw_field_amount(struct lw_call *call, const json_t *object, const char *key, int64_t unit,
                     int64_t min, int64_t max, int64_t *amount);

/* As lw_duration_parse. */
bool lw_field_duration(struct lw_call *call, const json_t *object, const char *key, int64_t *ms);

/* As times_parse. */
bool lw_field_time(struct lw_call *call, const json_t *object, const char *key, bool ends,
                   int64_t *ms);

/* For answers. An amount in whole units, and a time in ISO 8601, or null for 0. */
json_t *lw_json_amount(int64_t amount, int64_t unit);
json_t *lw_json_time(struct lw_arena *arena, int64_t ms);

/* The text, or null if it is NULL or empty. */
json_t *lw_json_text(const char *text);

/* An enum's value in lower case, without the prefix that all its values share: "in_doubt". */
const char *lw_enum_word(struct lw_arena *arena, const ProtobufCEnumDescriptor *type, int value);

json_t *lw_json_texts(struct lw_names texts);
