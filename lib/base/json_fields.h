/* What the two halves of the JSON codec need to know about protobuf-c's fields. */
#pragma once

#include <stdbool.h>

#include <protobuf-c/protobuf-c.h>

#include "base/assert.h"

enum {
    LW_JSON_NAME_MAX_BYTES = 128
};

/* protobuf-c's descriptors lack the JSON name, so it is derived as protoc does. */
static inline const char *lw_json_name(char buffer[LW_JSON_NAME_MAX_BYTES], const char *name)
{
    size_t size = 0;
    for (const char *c = name; *c != '\0'; c++) {
        LW_ASSERT(size + 1 < LW_JSON_NAME_MAX_BYTES);
        bool capital = c != name && c[-1] == '_' && *c >= 'a' && *c <= 'z';
        if (*c != '_')
            buffer[size++] = capital ? (char)(*c - 'a' + 'A') : *c;
    }
    buffer[size] = '\0';
    return buffer;
}

static inline size_t lw_json_value_size(const ProtobufCFieldDescriptor *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default:
        return sizeof(uint32_t);
    }
}
