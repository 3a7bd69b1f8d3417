/* A story of commands, raw records and waits, against one worker and those that it sends to. */
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "tests/fuzz/draw.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/testbed.h"
#include "tools/audit/verify/verifier.h"

enum {
    STEPS_MAX = 40
};

/* To read a finding, replay it with LW_FUZZ_TRACE=1. */
static void trace(struct lw_arena *arena, const void *first, const void *second)
{
    if (getenv("LW_FUZZ_TRACE") != NULL)
        (void)fprintf(stderr, "%s %s %s\n",
                      ((const ProtobufCMessage *)first)->descriptor->short_name,
                      lw_json_format(arena, first, 0),
                      second != NULL ? lw_json_format(arena, second, 0) : "");
}

/* Every body in the worker's envelope: its own, and those that all workers take. */
static const ProtobufCMessageDescriptor *draw_type(struct draw *draw,
                                                   const struct lw_worker *worker)
{
    const ProtobufCMessageDescriptor *envelope = worker->contract->command;
    unsigned first = LW_DESCRIPTOR(CommandEnvelope)->n_fields;
    const ProtobufCFieldDescriptor *field =
        &envelope->fields[first + draw_byte(draw) % (envelope->n_fields - first)];
    if (field->id != LW_NESTED_BODIES_FIELD)
        return field->descriptor;
    const ProtobufCMessageDescriptor *shared = field->descriptor;
    return shared->fields[draw_byte(draw) % shared->n_fields].descriptor;
}

static void send_command(struct testbed *bed, struct draw *draw, const struct lw_worker *worker,
                         size_t step)
{
    uint8_t shape = draw_byte(draw);
    const ProtobufCMessageDescriptor *type = draw_type(draw, worker);
    const struct lw_command *command = lw_worker_command(worker, type);
    Header *header = LW_NEW(draw->arena, Header);
    if (shape >= 240) {
        header = draw_message(draw, LW_DESCRIPTOR(Header));
        header->origin = LW_BORROW(""); /* Only workers may set it, and verify would say so. */
    } else {
        header->subject = LW_BORROW(shape < 160 ? PLAYER : draw_word(draw, "subject"));
        header->request_id =
            lw_text_format(draw->arena, "r%zu", shape % 16 == 15 ? draw_byte(draw) : step);
        header->issued_at_ms = bed->now_ms;
        header->server_id = header->reply_to = LW_BORROW(shape % 8 == 7 ? "b" : "a");
        if (command != NULL && command->subject == LW_SUBJECT_PARTITION)
            header->subject = LW_BORROW("$p0");
    }
    bool staked = command != NULL && command->takes_stake ? shape % 4 != 3 : shape % 32 == 30;
    const Stake *stake = staked ? draw_message(draw, LW_DESCRIPTOR(Stake)) : NULL;
    const void *body = draw_message(draw, type);
    trace(draw->arena, body, stake);
    testbed_raw(bed, worker, header->subject,
                lw_command_pack(draw->arena, worker->contract, header, stake, body));
    if (bed->last.dead_letter_count + bed->last.result_count == 0)
        assert_string_equal(header->reply_to, "");
}

/* Java refuses a whole message for one string that is not UTF-8. */
static void require_utf8(const void *message)
{
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)message)->descriptor;
    struct lw_arena arena = {0};
    const char *error = NULL;
    const void *again =
        lw_json_parse(&arena, type, lw_text_bytes(lw_json_format(&arena, message, 0)), &error);
    if (again == NULL)
        fail_msg("%s does not read back: %s", type->short_name, error);
    assert_int_equal(protobuf_c_message_get_packed_size(again),
                     protobuf_c_message_get_packed_size(message));
    lw_arena_deinit(&arena);
}

static void look_at_outputs(struct testbed *bed, struct draw *draw, struct lw_verifier *verifier)
{
    for (size_t i = 0; i < bed->last.result_count; i++) {
        draw_learn(draw, bed->last.results[i].envelope);
        if (bed->last.results[i].header->refusal != NULL)
            require_utf8(bed->last.results[i].header->refusal);
    }
    for (size_t i = 0; i < bed->last.event_count; i++) {
        trace(draw->arena, bed->last.events[i], NULL);
        lw_verifier_feed(verifier, bed->last.events[i]);
    }
    testbed_forget(bed);
}

static void take_step(struct testbed *bed, struct draw *draw, const struct lw_worker *worker,
                      size_t step)
{
    static const int64_t WAITS_MS[] = {1, 900, 6000, 61000, 130000, 3600000, 90000000};
    uint8_t kind = draw_byte(draw);
    if (kind < 216)
        send_command(bed, draw, worker, step);
    else if (kind < 232)
        send_command(bed, draw, fuzz_workers()[draw_byte(draw) % 7], step);
    else if (kind < 248)
        testbed_advance(bed, WAITS_MS[kind % LW_COUNT(WAITS_MS)]);
    else
        testbed_raw(bed, worker, PLAYER, draw_bytes(draw));
}

void fuzz_commands(const struct lw_worker *worker, struct lw_bytes input)
{
    struct testbed *bed = testbed_open();
    for (const struct lw_worker *const *each = fuzz_workers(); *each != NULL; each++)
        testbed_start(bed, *each);
    struct lw_verifier *verifier = lw_verifier_open((struct lw_verify_options){.settled = true});
    struct draw draw = draw_begin(&bed->arena, input);
    for (size_t step = 0; step < STEPS_MAX && draw.rest.size > 0; step++) {
        take_step(bed, &draw, worker, step);
        look_at_outputs(bed, &draw, verifier);
    }
    const struct lw_verification *found = lw_verifier_finish(verifier);
    /* A story may well stake one item twice. */
    for (size_t i = 0; i < found->violation_count; i++)
        if (!lw_text_equal(found->violations[i].kind, "duplicate_item"))
            fail_msg("verify: %s", found->violations[i].message);
    lw_verifier_close(verifier);
    testbed_close(bed);
}
