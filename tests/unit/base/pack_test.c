/* Receipts keep fingerprints of packed commands, so the quick paths must match protobuf-c's. */
#include "base/pack.h"

#include <math.h>

#include "base/message.h"
#include "base/text.h"
#include "base/unpack.h"
#include "game/contracts.h"
#include "proto/audit.h"
#include "proto/state.h"
#include "tests/support/test.h"

struct dice {
    struct lw_arena arena;
    uint64_t state;
};

static uint64_t below(struct dice *dice, uint64_t bound)
{
    dice->state = dice->state * 6364136223846793005U + 1442695040888963407U;
    return (dice->state >> 33) % bound;
}

/* Often 0, and otherwise on either side of each length that a varint can have. */
static uint64_t any_number(struct dice *dice)
{
    uint64_t power = UINT64_C(1) << below(dice, 64);
    const uint64_t numbers[] = {0, power, power - 1, -power};
    return numbers[below(dice, LW_COUNT(numbers))];
}

static char *any_text(struct dice *dice)
{
    static const size_t SIZES[] = {0, 0, 1, 36, 127, 128, 300};
    size_t size = SIZES[below(dice, LW_COUNT(SIZES))];
    return memset(LW_ALLOC(&dice->arena, char, size + 1), 'a' + (int)below(dice, 26), size);
}

static void *any_message(struct dice *dice, const ProtobufCMessageDescriptor *type, int depth);

/* Returns the size of the member. */
// NOLINTNEXTLINE(misc-no-recursion)
static size_t fill(struct dice *dice, const ProtobufCFieldDescriptor *field, void *member,
                   int depth)
{
    static const double DOUBLES[] = {0, -0.0, 0.25, -1e300, INFINITY, NAN};
    switch (field->type) {
    case PROTOBUF_C_TYPE_STRING:
        *(char **)member = any_text(dice);
        return sizeof(char *);
    case PROTOBUF_C_TYPE_BYTES:
        *(ProtobufCBinaryData *)member = lw_message_field(lw_text_bytes(any_text(dice)));
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)member = any_message(dice, field->descriptor, depth + 1);
        return sizeof(void *);
    case PROTOBUF_C_TYPE_DOUBLE:
        *(double *)member = DOUBLES[below(dice, LW_COUNT(DOUBLES))];
        return sizeof(double);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_SFIXED64:
        *(uint64_t *)member = any_number(dice);
        return sizeof(uint64_t);
    default:
        *(uint32_t *)member = (uint32_t)any_number(dice);
        return sizeof(uint32_t);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void *any_message(struct dice *dice, const ProtobufCMessageDescriptor *type, int depth)
{
    char *message = lw_message_new(&dice->arena, type);
    for (unsigned i = 0; i < type->n_fields && depth < 5; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        void *quantifier = message + field->quantifier_offset;
        bool in_oneof = (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0;
        if (below(dice, in_oneof ? i + 1 : 2) != 0)
            continue;
        if (in_oneof)
            *(uint32_t *)quantifier = field->id;
        if (field->label != PROTOBUF_C_LABEL_REPEATED) {
            fill(dice, field, message + field->offset, depth);
            continue;
        }
        size_t count = *(size_t *)quantifier = below(dice, 4);
        char *item = (char *)LW_ALLOC(&dice->arena, ProtobufCBinaryData, count);
        *(char **)(message + field->offset) = item;
        for (; count > 0; count--)
            item += fill(dice, field, item, depth);
    }
    return message;
}

/* Whether the quick packer took the message. */
static bool packs_alike(struct lw_arena *arena, const ProtobufCMessage *message)
{
    uint8_t *expected = LW_ALLOC(arena, uint8_t, protobuf_c_message_get_packed_size(message));
    size_t size = protobuf_c_message_pack(message, expected);
    struct lw_bytes packed = lw_message_pack(arena, message);
    assert_int_equal(packed.size, size);
    assert_memory_equal(packed.data, expected, size);
    return lw_pack_small(message, LW_ALLOC(arena, uint8_t, LW_PACK_SMALL_BYTES), &packed);
}

enum {
    TYPE_COUNT = 4 + 2 * LW_CONTRACT_COUNT,
    ROUNDS = 1000,
};

static const ProtobufCMessageDescriptor *public_type(size_t index)
{
    const ProtobufCMessageDescriptor *const stored[] = {LW_DESCRIPTOR(AuditEvent),
                                                        LW_DESCRIPTOR(Row), LW_DESCRIPTOR(Head),
                                                        LW_DESCRIPTOR(Progress)};
    if (index < LW_COUNT(stored))
        return stored[index];
    const struct lw_contract *contract = lw_contracts[(index - LW_COUNT(stored)) / 2];
    return index % 2 == 0 ? contract->command : contract->result;
}

/* Whether the quick unpacker took the bytes. They are copied so that ASan sees a read past them. */
static bool unpacks_alike(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                          struct lw_bytes bytes)
{
    uint8_t *exact = memcpy(lw_arena_take(arena, bytes.size), bytes.data, bytes.size);
    void *quick = lw_unpack_plain(arena, type, (struct lw_bytes){exact, bytes.size});
    if (quick == NULL)
        return false;
    ProtobufCMessage *expected = protobuf_c_message_unpack(type, NULL, bytes.size, exact);
    require(expected != NULL);
    struct lw_bytes ours = lw_message_pack(arena, quick);
    struct lw_bytes theirs = lw_message_pack(arena, expected);
    protobuf_c_message_free_unpacked(expected, NULL);
    assert_int_equal(ours.size, theirs.size);
    assert_memory_equal(ours.data, theirs.data, theirs.size);
    return true;
}

TEST(random_messages_of_every_public_type_pack_to_the_same_bytes)
{
    struct dice dice = {.state = 1};
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        int taken = 0;
        for (int round = 0; round < ROUNDS; round++) {
            taken += packs_alike(&dice.arena, any_message(&dice, public_type(i), 0));
            lw_arena_reset(&dice.arena);
        }
        assert_true(taken > ROUNDS / 2);
    }
    lw_arena_deinit(&dice.arena);
}

TEST(every_size_around_the_end_of_the_buffer_packs_to_the_same_bytes)
{
    struct lw_arena arena = {0};
    for (size_t size = LW_PACK_SMALL_BYTES - 100; size < LW_PACK_SMALL_BYTES + 10; size++) {
        Row *row = LW_NEW(&arena, Row);
        row->format = UINT32_MAX;
        row->wake_at_ms = -1;
        row->value = lw_message_field((struct lw_bytes){LW_ALLOC(&arena, uint8_t, size), size});
        bool taken = packs_alike(&arena, &row->base);
        assert_true(taken ? size < LW_PACK_SMALL_BYTES : size > LW_PACK_SMALL_BYTES - 50);
    }
    lw_arena_deinit(&arena);
}

TEST(the_fields_of_a_later_release_are_kept)
{
    struct lw_arena arena = {0};
    static const uint8_t WIRE[] = {0x08, 0x01, 0xf8, 0x07, 0x2a};
    Head *head = LW_UNPACK(&arena, Head, ((struct lw_bytes){WIRE, sizeof WIRE}));
    struct lw_bytes packed = lw_message_pack(&arena, head);
    assert_int_equal(packed.size, sizeof WIRE);
    assert_memory_equal(packed.data, WIRE, sizeof WIRE);
    lw_arena_deinit(&arena);
}

TEST(random_messages_unpack_alike_whole_cut_changed_or_doubled)
{
    struct dice dice = {.state = 2};
    struct lw_arena *arena = &dice.arena;
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        const ProtobufCMessageDescriptor *type = public_type(i);
        int taken = 0;
        for (int round = 0; round < ROUNDS; round++) {
            struct lw_bytes one = lw_message_pack(arena, any_message(&dice, type, 0));
            struct lw_bytes other = lw_message_pack(arena, any_message(&dice, type, 0));
            uint8_t *both = LW_ALLOC(arena, uint8_t, one.size + other.size + 1);
            memcpy((uint8_t *)memcpy(both, one.data, one.size) + one.size, other.data, other.size);
            taken += unpacks_alike(arena, type, one);
            unpacks_alike(arena, type, (struct lw_bytes){both, one.size + other.size});
            unpacks_alike(arena, type, (struct lw_bytes){both, below(&dice, one.size + 1)});
            /* Near the start, where most bytes are tags and lengths. */
            for (int change = 0; change < 8; change++) {
                uint8_t *byte = &both[below(&dice, below(&dice, one.size + 1) + 1)];
                uint8_t was = *byte;
                *byte = (uint8_t)below(&dice, UINT8_MAX + 1);
                unpacks_alike(arena, type, (struct lw_bytes){both, one.size});
                *byte = was;
            }
            lw_arena_reset(arena);
        }
        assert_true(taken > ROUNDS / 3);
    }
    lw_arena_deinit(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_messages_of_every_public_type_pack_to_the_same_bytes),
        cmocka_unit_test(every_size_around_the_end_of_the_buffer_packs_to_the_same_bytes),
        cmocka_unit_test(the_fields_of_a_later_release_are_kept),
        cmocka_unit_test(random_messages_unpack_alike_whole_cut_changed_or_doubled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
