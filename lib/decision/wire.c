/* A walk over Protobuf's wire format, led by descriptors. */
#include "decision/wire.h"

#include <math.h>

#include "base/packer.h"
#include "base/text.h"
#include "base/varint.h"

enum {
    HEADER_FIELD = 1,
    STAKE_FIELD = 2,
    SEAL_FIELD = 1000,
    DEPTH_MAX = 16,
    FIELDS_MAX = 128, /* In one of our messages. */
};

/* One field as it is on the wire: `number` for the scalar types, else `bytes`. */
struct piece {
    uint64_t id;
    ProtobufCWireType type;
    uint64_t number;
    struct lw_bytes bytes;
};

static bool take(struct lw_bytes *rest, uint64_t size, struct lw_bytes *taken)
{
    if (size > rest->size)
        return false;
    *taken = (struct lw_bytes){rest->data, size};
    *rest = (struct lw_bytes){rest->data + size, rest->size - size};
    return true;
}

static bool take_number(struct lw_bytes *rest, ProtobufCWireType type, uint64_t *number)
{
    struct lw_bytes taken;
    *number = 0;
    if (type == PROTOBUF_C_WIRE_TYPE_VARINT) {
        const uint8_t *end = rest->data + rest->size;
        const uint8_t *after = lw_varint_read(rest->data, end, LW_VARINT_MAX_BYTES, number);
        if (after != NULL)
            *rest = (struct lw_bytes){after, (size_t)(end - after)};
        return after != NULL;
    }
    bool fixed = type == PROTOBUF_C_WIRE_TYPE_64BIT || type == PROTOBUF_C_WIRE_TYPE_32BIT;
    if (!fixed || !take(rest, type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4, &taken))
        return false;
    for (unsigned i = 0; i < taken.size; i++)
        *number |= (uint64_t)taken.data[i] << (8 * i);
    return true;
}

static bool take_piece(struct lw_bytes *rest, struct piece *piece)
{
    uint64_t tag;
    if (!take_number(rest, PROTOBUF_C_WIRE_TYPE_VARINT, &tag) || tag < 8 || tag > UINT32_MAX)
        return false;
    *piece = (struct piece){.id = tag >> 3, .type = (ProtobufCWireType)(tag & 7)};
    if (piece->type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        return take_number(rest, piece->type, &piece->number);
    return take_number(rest, PROTOBUF_C_WIRE_TYPE_VARINT, &piece->number) &&
           take(rest, piece->number, &piece->bytes);
}

static ProtobufCWireType wire_type_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_SFIXED32:
    case PROTOBUF_C_TYPE_FIXED32:
    case PROTOBUF_C_TYPE_FLOAT:
        return PROTOBUF_C_WIRE_TYPE_32BIT;
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return PROTOBUF_C_WIRE_TYPE_64BIT;
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    default:
        return PROTOBUF_C_WIRE_TYPE_VARINT;
    }
}

/* These return NULL, or the end of a sentence that starts with a field's name. */

static const char *check_number(const ProtobufCFieldDescriptor *field, uint64_t number)
{
    union {
        uint64_t bits;
        double value;
    } wide = {number};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)number};
    bool fits_int32 = (int64_t)number >= INT32_MIN && (int64_t)number <= INT32_MAX;

    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return isfinite(wide.value) ? NULL : " is NaN or infinite";
    case PROTOBUF_C_TYPE_FLOAT:
        return isfinite(narrow.value) ? NULL : " is NaN or infinite";
    case PROTOBUF_C_TYPE_INT32:
        return fits_int32 ? NULL : " does not fit in 32 bits";
    case PROTOBUF_C_TYPE_UINT32:
        return number <= UINT32_MAX ? NULL : " does not fit in 32 bits";
    case PROTOBUF_C_TYPE_ENUM:
        return fits_int32 && protobuf_c_enum_descriptor_get_value(field->descriptor, (int)number)
                   ? NULL
                   : " is not a known value";
    default:
        return NULL;
    }
}

static const char *check_packed(const ProtobufCFieldDescriptor *field, struct lw_bytes rest,
                                uint32_t *count)
{
    for (uint64_t number; rest.size > 0; ++*count) {
        if (!take_number(&rest, wire_type_of(field->type), &number))
            return " is cut short";
        const char *fault = check_number(field, number);
        if (fault != NULL)
            return fault;
    }
    return NULL;
}

static const char *check_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                                 struct lw_bytes rest, unsigned depth);

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it.
static const char *check_piece(struct lw_arena *arena, const ProtobufCFieldDescriptor *field,
                               const struct piece *piece, uint32_t *count, unsigned depth)
{
    bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
    if (piece->type != wire_type_of(field->type)) {
        bool packed = repeated && piece->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
        return packed ? check_packed(field, piece->bytes, count) : " has the wrong type";
    }
    /* Decoders merge a message that comes twice, each in its own way. */
    if (++*count > 1 && !repeated && field->type == PROTOBUF_C_TYPE_MESSAGE)
        return " is given twice";
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        if (piece->bytes.size > LW_STRING_MAX_BYTES)
            return " is longer than 16 KiB";
        return lw_text_is_utf8(piece->bytes) ? NULL : " is not valid UTF-8, or has a NUL";
    case PROTOBUF_C_TYPE_BYTES:
        return piece->bytes.size > LW_BYTES_MAX_BYTES ? " is longer than 64 KiB" : NULL;
    case PROTOBUF_C_TYPE_MESSAGE:
        return check_message(arena, field->descriptor, piece->bytes, depth + 1);
    default:
        return check_number(field, piece->number);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it.
static const char *check_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                                 struct lw_bytes rest, unsigned depth)
{
    if (depth > DEPTH_MAX)
        return " is nested too deeply";
    LW_ASSERT(type->n_fields <= FIELDS_MAX);
    uint32_t counts[FIELDS_MAX];
    memset(counts, 0, type->n_fields * sizeof *counts);

    for (struct piece piece; rest.size > 0;) {
        if (!take_piece(&rest, &piece))
            return " does not decode";
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(type, (unsigned)piece.id);
        if (field == NULL)
            continue;
        uint32_t *count = &counts[field - type->fields];
        const char *fault = check_piece(arena, field, &piece, count, depth);
        if (fault == NULL && *count > LW_LIST_MAX_ENTRIES)
            fault = " has more than 4,096 entries";
        if (fault != NULL)
            return lw_text_format(arena, ".%s%s", field->name, fault);
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): nested bodies go one level deep.
struct lw_wire_check lw_wire_check(struct lw_arena *arena,
                                   const ProtobufCMessageDescriptor *envelope,
                                   struct lw_bytes bytes)
{
    struct lw_wire_check check = {.command = bytes};
    const char **faults[] = {&check.body_fault, &check.header_fault, &check.stake_fault};
    uint32_t counts[LW_COUNT(faults)] = {0};

    for (struct piece piece; bytes.size > 0;) {
        size_t bytes_left = bytes.size;
        if (!take_piece(&bytes, &piece))
            return (struct lw_wire_check){.undecodable = true};
        if (piece.id == SEAL_FIELD && bytes.size == 0) {
            check.seal = piece.bytes;
            check.command.size -= bytes_left;
        }
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field(envelope, (unsigned)piece.id);
        if (field == NULL)
            continue;
        size_t part = field->id == HEADER_FIELD || field->id == STAKE_FIELD ? field->id : 0;
        if (part == 0)
            check.body_field = field;
        if (*faults[part] != NULL)
            continue;
        if (field->id == LW_NESTED_BODIES_FIELD && counts[0] == 0 &&
            piece.type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
            struct lw_wire_check nested = lw_wire_check(arena, field->descriptor, piece.bytes);
            if (nested.undecodable)
                return nested;
            check.body_field = nested.body_field;
            check.body_fault = nested.body_fault;
            counts[0]++;
            continue;
        }
        const char *fault = part == 0 && counts[0] > 0
                                ? " is a second body"
                                : check_piece(arena, field, &piece, &counts[part], 0);
        if (fault != NULL)
            *faults[part] = lw_text_format(arena, "The field %s%s.", field->name, fault);
    }
    return check;
}

struct lw_bytes lw_wire_add_seal(struct lw_arena *arena, struct lw_bytes command,
                                 struct lw_bytes seal)
{
    size_t room = command.size + PREFIX_MAX_BYTES + seal.size;
    uint8_t *data = LW_ALLOC(arena, uint8_t, room), *end = data + room;
    uint8_t *field = put_bytes(data + command.size, end, SEAL_FIELD, seal.data, seal.size);
    LW_ASSERT(field != NULL);
    uint8_t *start = memcpy(field - command.size, command.data, command.size);
    return (struct lw_bytes){start, (size_t)(end - start)};
}
