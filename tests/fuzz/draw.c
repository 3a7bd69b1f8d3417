/* Walks a message's descriptor. */
#include "tests/fuzz/draw.h"

#include <math.h>

#include "base/checked.h"
#include "base/json_fields.h"
#include "base/text.h"
#include "tests/support/testbed.h"

enum {
    LIST_MAX = 5,
    DEPTH_MAX = 6,
};

static const struct {
    const char *field;
    const char *words;
} KNOWN[] = {
    {"crate", "vote relic daily"},
    {"material", "STONE COAL_ORE DIAMOND_SWORD ENCHANTED_BOOK BOW DIAMOND_PICKAXE PAPER"},
    {"entity", "ZOMBIE WITHER PIG"},
    {"custom_item_id",
     "book_sharpness.yml book_earthquake.yml elite_lucky_ticket.yml elite_scrap_tiny.yml "
     "elite_scrap_huge.yml unbind_scroll.yml ember_blade.yml"},
    {"boss", "ember_king.yml tide_warden.yml cinder_imp.yml"},
    {"name", "sharpness elitemobs:earthquake mending Notch"},
    {"player", PLAYER " " OTHER_PLAYER},
    {"owner", PLAYER " " OTHER_PLAYER},
    {"subject", PLAYER " " PLAYER " " OTHER_PLAYER " fight name:notch $p0"},
    {"server_id", "a b"},
    {"ledger", "coins keys openings fragments skill group"},
    {"permissions", "*"},
};

static void add_word(struct draw *draw, const char *field, const char *word)
{
    struct lw_map *words = lw_map_get(&draw->words, field);
    if (words == NULL) {
        words = LW_ALLOC(draw->arena, struct lw_map, 1);
        lw_map_put(draw->arena, &draw->words, field, words);
    }
    lw_map_put(draw->arena, words, word, words);
}

static void learn_word(struct draw *draw, const char *field, const char *word)
{
    add_word(draw, field, word);
    add_word(draw, "", word);
}

struct draw draw_begin(struct lw_arena *arena, struct lw_bytes input)
{
    struct draw draw = {.arena = arena, .rest = input};
    for (size_t i = 0; i < LW_COUNT(KNOWN); i++) {
        size_t count;
        char **words = lw_text_split(arena, KNOWN[i].words, ' ', &count);
        for (size_t w = 0; w < count; w++)
            learn_word(&draw, KNOWN[i].field, words[w]);
    }
    return draw;
}

static struct lw_bytes take(struct draw *draw, size_t size)
{
    size = LW_MIN(size, draw->rest.size);
    struct lw_bytes taken = {lw_arena_copy(draw->arena, draw->rest.data, size), size};
    draw->rest = (struct lw_bytes){draw->rest.data + size, draw->rest.size - size};
    return taken;
}

uint8_t draw_byte(struct draw *draw)
{
    if (draw->rest.size == 0)
        return 0;
    draw->rest.size--;
    return *draw->rest.data++;
}

struct lw_bytes draw_bytes(struct draw *draw)
{
    return take(draw, draw_byte(draw));
}

int64_t draw_number(struct draw *draw)
{
    static const int64_t EDGES[] = {-1,           64,         100,       1000,          10000,
                                    10001,        60000,      1000000,   1000000000000, INT32_MAX,
                                    INT32_MIN,    UINT32_MAX, INT64_MAX, INT64_MAX - 1, INT64_MIN,
                                    INT64_MAX / 2};
    uint8_t kind = draw_byte(draw);
    if (kind < 192)
        return kind < 128 ? kind % 4 : kind - 128;
    if (kind < 248)
        return EDGES[kind % LW_COUNT(EDGES)];
    int64_t number = 0;
    struct lw_bytes bytes = take(draw, sizeof number);
    memcpy(&number, bytes.data, bytes.size);
    return number;
}

static double draw_real(struct draw *draw)
{
    static const double EDGES[] = {0.5, -0.0, 1e-300, 1e19, 1e308, -1e308, INFINITY, NAN};
    uint8_t kind = draw_byte(draw);
    return kind < 232 ? (double)draw_number(draw) : EDGES[kind % LW_COUNT(EDGES)];
}

const char *draw_word(struct draw *draw, const char *field)
{
    uint8_t kind = draw_byte(draw);
    if (kind >= 248)
        return (const char *)draw_bytes(draw).data;
    const struct lw_map *words = kind < 192 ? lw_map_get(&draw->words, field) : NULL;
    if (words != NULL)
        return words->entries[words->count - 1 - kind % words->count].key;
    words = lw_map_get(&draw->words, "");
    return kind % 2 == 0 ? ""
                         : words->entries[words->count - 1 - draw_byte(draw) % words->count].key;
}

static void *draw_nested(struct draw *draw, const ProtobufCMessageDescriptor *type, int depth);

static void draw_value(struct draw *draw, const ProtobufCFieldDescriptor *field, void *at,
                       int depth)
{
    if (field->type == PROTOBUF_C_TYPE_STRING)
        *(const char **)at = draw_word(draw, field->name);
    else if (field->type == PROTOBUF_C_TYPE_BYTES)
        *(ProtobufCBinaryData *)at = lw_message_field(draw_bytes(draw));
    else if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(void **)at = draw_nested(draw, field->descriptor, depth + 1);
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        *(double *)at = draw_real(draw);
    else if (field->type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)at = (float)draw_byte(draw);
    else if (field->type == PROTOBUF_C_TYPE_BOOL)
        *(protobuf_c_boolean *)at = draw_byte(draw) % 2;
    else if (lw_json_value_size(field) == sizeof(int64_t))
        *(int64_t *)at = draw_number(draw);
    else
        *(uint32_t *)at = (uint32_t)draw_number(draw);
}

static void *draw_nested(struct draw *draw, const ProtobufCMessageDescriptor *type, int depth)
{
    char *message = lw_message_new(draw->arena, type);
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field != NULL && field < type->fields + type->n_fields && depth < DEPTH_MAX; field++) {
        void *at = message + field->offset;
        void *quantifier = message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            size_t count = *(size_t *)quantifier = draw_byte(draw) % LIST_MAX;
            char *list = *(char **)at =
                lw_arena_alloc(draw->arena, count, lw_json_value_size(field));
            for (size_t i = 0; i < count; i++)
                draw_value(draw, field, list + i * lw_json_value_size(field), depth);
        } else if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0) {
            if (*(uint32_t *)quantifier != 0 || draw_byte(draw) % 2 == 0)
                continue;
            *(uint32_t *)quantifier = field->id;
            draw_value(draw, field, at, depth);
        } else if (field->type != PROTOBUF_C_TYPE_MESSAGE || draw_byte(draw) % 2 == 1) {
            draw_value(draw, field, at, depth);
        }
    }
    return message;
}

void *draw_message(struct draw *draw, const ProtobufCMessageDescriptor *type)
{
    return draw_nested(draw, type, 0);
}

void draw_learn(struct draw *draw, const void *message)
{
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)message)->descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields;
         field != NULL && field < type->fields + type->n_fields; field++) {
        const void *quantifier = (const char *)message + field->quantifier_offset;
        bool unset = (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
                     *(const uint32_t *)quantifier != field->id;
        if (unset ||
            (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE))
            continue;
        const void *const *values = (const void *)((const char *)message + field->offset);
        size_t count = 1;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(const size_t *)quantifier;
            values = *values;
        }
        for (size_t i = 0; i < count && values[i] != NULL; i++) {
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                draw_learn(draw, values[i]);
            else if (*(const char *)values[i] != '\0' && strchr(values[i], ' ') == NULL)
                learn_word(draw, field->name, values[i]);
        }
    }
}
