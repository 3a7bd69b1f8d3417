/*
 * Shows the Java client's tests what the C code does. Each line of input is three words, the last
 * in hex, and gets one line of output, which starts with "!" if the input is refused:
 *
 *   partition COUNT KEY      the key's partition
 *   json TYPE MESSAGE        the message as JSON; json-in-full adds defaults and the .proto's names
 *   parse TYPE JSON          the message, in hex
 *   fold - JOURNAL           the frame that a journal folds to, in hex
 *   begin - FRAME            a journal of that one frame, in hex
 */
#include <sodium.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "base/topic.h"
#include "client/frames.h"
#include "game/contracts.h"
#include "proto/audit.h"

static const ProtobufCMessageDescriptor *type_named(const char *name)
{
    const ProtobufCMessageDescriptor *types[2 * LW_CONTRACT_COUNT + 2] = {
        LW_DESCRIPTOR(AuditEvent), LW_DESCRIPTOR(DeadLetter)};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        types[2 + 2 * i] = lw_contracts[i]->command;
        types[3 + 2 * i] = lw_contracts[i]->result;
    }
    for (size_t i = 0; i < LW_COUNT(types); i++)
        if (lw_text_equal(types[i]->short_name, name))
            return types[i];
    return NULL;
}

static const char *hex_of(struct lw_arena *arena, struct lw_bytes bytes)
{
    size_t size = 2 * bytes.size + 1;
    return sodium_bin2hex(LW_ALLOC(arena, char, size), size, bytes.data, bytes.size);
}

static const char *convert(struct lw_arena *arena, const char *verb,
                           const ProtobufCMessageDescriptor *type, struct lw_bytes input)
{
    if (lw_text_equal(verb, "parse")) {
        const char *why;
        const void *message = lw_json_parse(arena, type, input, &why);
        return message != NULL ? hex_of(arena, lw_message_pack(arena, message))
                               : lw_text_format(arena, "!%s", why);
    }
    unsigned flags = lw_text_equal(verb, "json") ? 0 : LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES;
    const void *message = lw_message_unpack(arena, type, input);
    return message != NULL ? lw_json_format(arena, message, flags) : "!It does not decode.";
}

static const char *answer(struct lw_arena *arena, const char *verb, const char *argument,
                          struct lw_bytes input)
{
    if (lw_text_equal(verb, "partition"))
        return lw_text_format(arena, "%d",
                              lw_topic_partition(input, (int32_t)strtol(argument, NULL, 10)));
    if (lw_text_equal(verb, "fold")) {
        struct lw_error error;
        const JournalFrame *frame = lw_frames_fold(arena, input, &error);
        return frame != NULL ? hex_of(arena, lw_message_pack(arena, frame))
                             : lw_text_format(arena, "!%s", error.text);
    }
    if (lw_text_equal(verb, "begin")) {
        const JournalFrame *frame = LW_UNPACK(arena, JournalFrame, input);
        return frame != NULL ? hex_of(arena, lw_frames_begin(arena, frame)) : "!It is no frame.";
    }
    const ProtobufCMessageDescriptor *type = type_named(argument);
    return type != NULL ? convert(arena, verb, type, input) : "!There is no such type.";
}

static const char *answer_line(struct lw_arena *arena, char *line)
{
    const char *verb = strsep(&line, " ");
    const char *argument = strsep(&line, " ");
    if (line == NULL)
        return "!The line is not three words.";
    size_t length = strlen(line), size;
    uint8_t *bytes = LW_ALLOC(arena, uint8_t, length + 1);
    if (sodium_hex2bin(bytes, length, line, length, "\n", &size, NULL) != 0)
        return "!The last word is not hex.";
    return answer(arena, verb, argument, (struct lw_bytes){bytes, size});
}

int main(void)
{
    struct lw_arena arena = {0};
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; lw_arena_reset(&arena))
        puts(answer_line(&arena, line));
    free(line);
    lw_arena_deinit(&arena);
    return 0;
}
