/* Decoding and admission. Each step returns false once the record is known to be a dead letter. */
#include "decision/input.h"

#include <sodium.h>
#include <stdlib.h>

#include "base/text.h"
#include "decision/wire.h"

enum {
    ID_NUMBER_MAX_DIGITS = 18
};

struct reading {
    struct lw_arena *arena;
    const struct lw_worker *worker;
    int32_t partition_count;
    struct lw_input *input;
    struct lw_wire_check wire;
    CommandEnvelope *envelope; /* The worker's own message type if the body is valid. */
};

static void refuse(struct lw_input *input, lw_verdict verdict, const char *message)
{
    if (input->fault != REFUSAL_NONE)
        return;
    input->fault = verdict;
    input->fault_message = message;
}

static bool reject(struct lw_input *input, lw_verdict verdict, const char *message)
{
    input->fault = verdict;
    input->fault_message = message;
    input->dead = true;
    return false;
}

bool lw_subject_is_well_formed(const char *subject)
{
    /* A bit for each ASCII character. strspn would build such a table at every call. */
    static const uint64_t ALLOWED[4] = {
        UINT64_C(0x3ff) << '0' | UINT64_C(1) << '-' | UINT64_C(1) << '.' | UINT64_C(1) << ':',
        UINT64_C(0x3ffffff) << 'A' % 64 | UINT64_C(0x3ffffff) << 'a' % 64 | UINT64_C(1) << '_' % 64,
    };
    size_t length = 0;
    for (uint8_t c; c = (uint8_t)subject[length], (ALLOWED[c / 64] >> c % 64 & 1) != 0;)
        length++;
    return length > 0 && length <= LW_SUBJECT_MAX_BYTES && subject[length] == '\0';
}

static const char *header_fault(struct lw_arena *arena, const Header *header)
{
    if (header == NULL)
        return "The command has no header.";
    const ProtobufCMessageDescriptor *type = header->base.descriptor;
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (type->fields[i].type != PROTOBUF_C_TYPE_STRING)
            continue;
        const char *text = *(char *const *)((const char *)header + type->fields[i].offset);
        if (text[0] != '\0' && text != header->reason &&
            !lw_text_is_label(text, LW_HEADER_TEXT_MAX_BYTES))
            return lw_text_format(
                arena, "The field header.%s is longer than 200 bytes or has a control character.",
                type->fields[i].name);
    }
    if (!lw_subject_is_well_formed(header->subject) &&
        lw_topic_named_partition(lw_text_bytes(header->subject)) < 0)
        return "The subject must be 1 to 100 letters, digits and \"-_.:\".";
    return NULL;
}

static bool decode(struct reading *reading)
{
    struct lw_input *input = reading->input;
    struct lw_bytes value = input->record.value;
    if (value.size == 0)
        return reject(input, REFUSAL_UNDECODABLE, "The record is empty.");
    reading->wire = lw_wire_check(reading->arena, reading->worker->contract->command, value);
    if (reading->wire.undecodable)
        return reject(input, REFUSAL_UNDECODABLE, NULL);
    if (reading->wire.header_fault != NULL)
        return reject(input, REFUSAL_BAD_HEADER, reading->wire.header_fault);

    value = input->command_bytes = reading->wire.command;
    bool sound = reading->wire.body_fault == NULL && reading->wire.stake_fault == NULL &&
                 value.size <= LW_INTERNAL_COMMAND_MAX_BYTES;
    if (sound) {
        reading->envelope =
            lw_message_unpack(reading->arena, reading->worker->contract->command, value);
        input->body = reading->envelope != NULL ? lw_message_body(reading->envelope) : NULL;
    } else {
        reading->envelope = LW_UNPACK(reading->arena, CommandEnvelope, value);
    }
    if (reading->envelope == NULL)
        return reject(input, REFUSAL_UNDECODABLE, reading->wire.stake_fault);

    const char *fault = header_fault(reading->arena, reading->envelope->header);
    if (fault != NULL)
        return reject(input, REFUSAL_BAD_HEADER, fault);
    input->header = reading->envelope->header;
    input->internal = input->header->origin[0] != '\0';
    if (input->internal)
        input->seal = reading->wire.seal;
    if (reading->wire.body_field != NULL) {
        input->name = reading->wire.body_field->name;
        input->command = lw_worker_command(reading->worker, reading->wire.body_field->descriptor);
    }
    return true;
}

static bool check_record(struct reading *reading)
{
    struct lw_input *input = reading->input;
    const struct lw_record *record = &input->record;
    size_t limit = input->internal ? LW_INTERNAL_COMMAND_MAX_BYTES : LW_COMMAND_MAX_BYTES;
    if (record->value.size > limit)
        return reject(input, REFUSAL_TOO_LARGE,
                      lw_text_format(reading->arena, "The command is %zu bytes; the limit is %zu.",
                                     record->value.size, limit));

    struct lw_bytes subject = lw_text_bytes(input->header->subject);
    if (record->key.size != subject.size ||
        memcmp(record->key.data, subject.data, subject.size) != 0)
        return reject(input, REFUSAL_MISROUTED, "The record's key is not the header's subject.");
    /* No producer can write to such a partition, so a rule's command to it would never commit. */
    if (lw_topic_named_partition(subject) >= reading->partition_count)
        return reject(input, REFUSAL_MISROUTED,
                      lw_text_format(reading->arena, "There is no %s: the topic has %d partitions.",
                                     input->header->subject, reading->partition_count));
    int32_t home = lw_topic_partition(subject, reading->partition_count);
    if (home != record->partition)
        return reject(input, REFUSAL_MISROUTED,
                      lw_text_format(reading->arena,
                                     "The record is in partition %d, but its key belongs in %d. "
                                     "Partition by murmur2, as Java's producer does.",
                                     record->partition, home));
    return true;
}

static bool check_stake(struct reading *reading)
{
    struct lw_input *input = reading->input;
    if (reading->wire.stake_fault != NULL)
        return reject(input, REFUSAL_BAD_STAKE, reading->wire.stake_fault);
    const Stake *stake = reading->envelope->stake;
    if (stake == NULL || protobuf_c_message_get_packed_size(&stake->base) == 0)
        return true;
    input->stake = stake;
    /* A refund needs a receipt, or a resend would be refunded again. */
    if (input->header->request_id[0] == '\0')
        return reject(input, REFUSAL_NO_REQUEST_ID, "A command with a stake needs a request id.");
    if (input->header->dry_run)
        return reject(input, REFUSAL_BAD_STAKE, "A dry run takes no stake.");
    const char *fault =
        reading->worker->custody->check(reading->arena, input->header->subject, stake);
    return fault == NULL || reject(input, REFUSAL_BAD_STAKE, fault);
}

static bool takes_subject(const struct lw_worker *worker, const struct lw_command *command,
                          const char *subject)
{
    if (subject[0] == '$' || command->subject == LW_SUBJECT_PARTITION)
        return subject[0] == '$' && command->subject == LW_SUBJECT_PARTITION;
    return command->subject == LW_SUBJECT_ANY || worker->is_subject == NULL ||
           worker->is_subject(subject);
}

static struct lw_numbered_id split_id(struct lw_arena *arena, const char *id)
{
    const char *colon = strrchr(id, ':');
    if (colon == NULL)
        return (struct lw_numbered_id){0};
    const char *digits = colon + 1;
    size_t count = strspn(digits, "0123456789");
    const char *series = lw_arena_copy(arena, id, (size_t)(digits - id));
    /* With a leading zero, two ids would share a number. */
    if (count == 0 || count > ID_NUMBER_MAX_DIGITS || digits[0] == '0' || digits[count] != '\0' ||
        !lw_text_ends_with(series, LW_SERIES_SUFFIX))
        return (struct lw_numbered_id){0};
    return (struct lw_numbered_id){series, strtoull(digits, NULL, 10)};
}

/* A sealed command needs no receipt, since its position reveals a copy, unless it is in an order.
 */
static void choose_receipt(const struct lw_worker *worker, struct lw_input *input)
{
    const struct lw_command *command = input->command;
    const Header *header = input->header;
    bool idempotent = command != NULL && command->idempotent && input->stake == NULL;
    input->kind = command != NULL ? command->kind : LW_EVENT;
    if (input->stake != NULL && input->kind != LW_GRANT)
        input->kind = LW_REQUEST;
    bool names_order = header->order_id[0] != '\0' && input->stake == NULL &&
                       (input->kind == LW_GRANT || idempotent);
    if (names_order)
        input->kind = LW_GRANT;
    input->receipt_id = names_order ? header->order_id : header->request_id;
    input->receipted = header->request_id[0] != '\0' && input->kind != LW_QUERY &&
                       (names_order || (input->seal.size == 0 && !idempotent));
    input->is_order = input->receipted && input->kind == LW_GRANT && input->stake == NULL;
    /* A result that mentions other players must not outlast their erasure. */
    bool may_keep = input->kind == LW_REQUEST && input->stake == NULL && worker->mentions == NULL;
    input->keeps_receipt = input->kind == LW_GRANT || (header->keep_receipt && may_keep);
}

static void check_command(struct reading *reading)
{
    struct lw_input *input = reading->input;
    const struct lw_command *command = input->command;
    bool has_id = input->header->request_id[0] != '\0';
    choose_receipt(reading->worker, input);
    if (command == NULL) {
        refuse(input, REFUSAL_UNKNOWN_COMMAND, NULL);
        return;
    }
    if (reading->wire.body_fault != NULL)
        refuse(input, REFUSAL_BAD_FIELD, reading->wire.body_fault);
    if (!takes_subject(reading->worker, command, input->header->subject))
        refuse(input, REFUSAL_BAD_SUBJECT, NULL);
    if (input->kind >= LW_REQUEST && !has_id)
        refuse(input, REFUSAL_NO_REQUEST_ID, NULL);
    if (input->stake != NULL && !command->takes_stake)
        refuse(input, REFUSAL_BAD_STAKE, "This command takes no stake.");
}

/* Packing again gives the same bytes however the sender ordered the fields. */
static void take_fingerprint(struct reading *reading)
{
    Header *compared = LW_NEW(reading->arena, Header);
    compared->realm = reading->input->header->realm;
    reading->envelope->header = compared;
    reading->envelope->stake = (Stake *)reading->input->stake;
    struct lw_bytes bytes = lw_message_pack(reading->arena, reading->envelope);
    crypto_generichash(reading->input->fingerprint, LW_FINGERPRINT_BYTES, bytes.data, bytes.size,
                       NULL, 0);
}

struct lw_input lw_input_read(struct lw_arena *arena, const struct lw_worker *worker,
                              int32_t partition_count, struct lw_record record)
{
    struct lw_input input = {.record = record, .name = ""};
    input.is_tick = record.value.size == 0 && record.key.size == strlen(LW_TICK_KEY) &&
                    memcmp(record.key.data, LW_TICK_KEY, record.key.size) == 0;
    struct reading reading = {
        .arena = arena, .worker = worker, .partition_count = partition_count, .input = &input};
    if (input.is_tick || !decode(&reading) || !check_record(&reading) || !check_stake(&reading))
        return input;
    check_command(&reading);
    if (input.receipted)
        take_fingerprint(&reading);
    if (input.receipted && !input.keeps_receipt && !input.internal)
        input.numbered = split_id(arena, input.receipt_id);
    if (input.is_order && input.body != NULL)
        input.lines = worker->custody->lines(arena, input.body);
    return input;
}
