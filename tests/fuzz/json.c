/* The JSON mapping: whatever it reads, it writes in a form that reads back as the same message. */
#include "base/json.h"

#include "base/text.h"
#include "tests/fuzz/draw.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/testbed.h"

void fuzz_json(const struct lw_worker *worker, struct lw_bytes input)
{
    struct lw_arena arena = {0};
    struct draw draw = draw_begin(&arena, input);
    uint8_t choice = draw_byte(&draw);
    worker = fuzz_workers()[choice % 7];
    const ProtobufCMessageDescriptor *types[] = {
        worker->contract->command, worker->contract->result, LW_DESCRIPTOR(AuditEvent)};
    const ProtobufCMessageDescriptor *type = types[choice / 7 % LW_COUNT(types)];
    unsigned flags = choice / 21U % 4;
    bool generated = choice >= 168;
    struct lw_bytes text = draw.rest;
    if (generated)
        text = lw_text_bytes(lw_json_format(&arena, draw_message(&draw, type), flags));

    const char *error = NULL;
    const void *message = lw_json_parse(&arena, type, text, &error);
    if (message == NULL) {
        assert_true(error != NULL && lw_text_is_utf8(lw_text_bytes(error)));
    } else {
        const char *written = lw_json_format(&arena, message, flags);
        const void *again = lw_json_parse(&arena, type, lw_text_bytes(written), &error);
        require(again != NULL);
        assert_string_equal(lw_json_format(&arena, again, flags), written);
    }
    lw_arena_deinit(&arena);
}
