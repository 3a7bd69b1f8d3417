/* A call's connections to the workers, opened when they are first needed. */
#include "cli/link.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "cli/ask.h"
#include "kafka/reader.h"
#include "kafka/topics.h"
#include "kafka/writer.h"

enum {
    /* Enough for a killed worker's partitions to move to another. */
    TIMEOUT_DEFAULT_S = 30,
    TIMEOUT_MAX_S = 24 * 60 * 60,
    TURN_MS = 5,
};

struct cli_link *cli_link(struct cli_call *call)
{
    if (call->link == NULL) {
        call->link = LW_ALLOC(call->arena, struct cli_link, 1);
        call->link->reply_to = cli_fresh_id(call->arena);
    }
    return call->link;
}

static void *first_field(const ProtobufCMessage *envelope)
{
    return (char *)envelope +
           protobuf_c_message_descriptor_get_field(envelope->descriptor, 1)->offset;
}

Header **cli_command_header(const void *command)
{
    return first_field(command);
}

const ResultHeader *cli_result_header(const void *result)
{
    return *(ResultHeader **)first_field(result);
}

bool cli_link_send(struct cli_call *call, const struct lw_contract *worker, const void *command)
{
    struct cli_link *link = cli_link(call);
    struct lw_error error;
    if (link->writer == NULL)
        link->writer = lw_writer_open(
            call->settings, &(struct lw_writer_options){.client_id = "lootworks-cli"}, &error);
    if (link->writer == NULL)
        return cli_fail(call, "%s", error.text);

    struct lw_arena scratch = {0};
    const char *subject = (*cli_command_header(command))->subject;
    struct lw_writer_record record = {
        .topic = lw_topic_name(&scratch, call->settings->prefix, worker->name, LW_TOPIC_COMMANDS),
        .key = lw_text_bytes(subject),
        .value = lw_message_pack(&scratch, command),
        .to_partition = lw_text_starts_with(subject, CLI_PARTITION_SUBJECT),
    };
    if (record.to_partition)
        record.partition = (int32_t)strtol(subject + strlen(CLI_PARTITION_SUBJECT), NULL, 10);
    bool sent =
        (link->prepared == worker || lw_writer_prepare(link->writer, record.topic, &error)) &&
        lw_writer_send(link->writer, &record, &error);
    link->prepared = worker;
    lw_arena_deinit(&scratch);
    return sent || cli_fail(call, "%s", error.text);
}

bool cli_link_flush(struct cli_call *call)
{
    struct lw_writer *writer = cli_link(call)->writer;
    struct lw_error error;
    return writer == NULL || lw_writer_flush(writer, &error) || cli_fail(call, "%s", error.text);
}

static struct lw_reader *results_of(struct cli_call *call, const struct lw_contract *worker)
{
    struct cli_link *link = cli_link(call);
    size_t index = 0;
    while (lw_contracts[index] != worker)
        index++;
    if (link->readers[index] != NULL)
        return link->readers[index];

    struct lw_reader_source source = {
        .topic = lw_topic_name(call->arena, call->settings->prefix, worker->name, LW_TOPIC_RESULTS),
        .partitions = LW_PARTITIONS_OF_KEY,
        .key = link->reply_to,
        .from = LW_FROM_END,
    };
    struct lw_error error;
    link->readers[index] = lw_reader_open(call->settings, "lootworks-cli", &source, 1, &error);
    if (link->readers[index] == NULL)
        cli_fail(call, "%s", error.text);
    return link->readers[index];
}

/* Gives the result to the first command that waits for it. False if none does. */
static bool match(const void *result, struct cli_exchange *exchanges, size_t count)
{
    const ResultHeader *answer = result != NULL ? cli_result_header(result) : NULL;
    for (size_t i = 0; answer != NULL && i < count; i++) {
        if (exchanges[i].result != NULL)
            continue;
        const Header *asked = *cli_command_header(exchanges[i].command);
        if (lw_text_equal(asked->request_id, answer->request_id) &&
            lw_text_equal(asked->subject, answer->subject)) {
            exchanges[i].result = result;
            return true;
        }
    }
    return false;
}

static void time_out(struct cli_call *call, const struct lw_contract *worker, double timeout_s)
{
    const char *id = call->link->default_id;
    const char *repeat =
        id == NULL
            ? ""
            : lw_text_format(
                  call->arena,
                  " To ask again without the risk of applying it twice, add --request-id %s.", id);
    cli_fail(call,
             "No answer from the %s worker in %g s. The request is in Kafka and may still be "
             "applied. Check that lootworks-%s runs with the prefix '%s', and read its log.%s",
             worker->name, timeout_s, worker->name, call->settings->prefix, repeat);
}

static bool dispatch(struct cli_call *call, const struct cli_errand *errand)
{
    /* The reader comes first, since a result can arrive before the send returns. */
    if (results_of(call, errand->worker) == NULL)
        return false;
    for (size_t i = 0; i < errand->count; i++)
        if (!cli_link_send(call, errand->worker, errand->exchanges[i].command))
            return false;
    return true;
}

/* Waits that long for one record, and counts it if it is a result that the errand waits for. */
static enum lw_reader_status receive(struct cli_call *call, struct lw_arena *arena,
                                     struct cli_errand *errand, int wait_ms)
{
    struct lw_bytes ours = lw_text_bytes(call->link->reply_to);
    struct lw_reader_record record;
    struct lw_error error;
    enum lw_reader_status status =
        lw_reader_next(results_of(call, errand->worker), wait_ms, &record, &error);
    if (status == LW_READER_FAILED)
        cli_fail(call, "%s", error.text);
    if (status == LW_READER_RECORD && record.key.size == ours.size &&
        memcmp(record.key.data, ours.data, ours.size) == 0)
        errand->waiting -= match(lw_message_unpack(arena, errand->worker->result, record.value),
                                 errand->exchanges, errand->count);
    return status;
}

/* Each errand has the time-out from its own last result, and the errands take turns to read. */
static bool collect(struct cli_call *call, struct lw_arena *arena, struct cli_errand *errands,
                    size_t count, double timeout_s)
{
    int64_t timeout_ms = (int64_t)(timeout_s * 1000);
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        errands[i].deadline_ms = lw_clock_monotonic_ms() + timeout_ms;
        open += errands[i].waiting > 0;
    }
    bool answered = true;
    for (size_t turn = 0; open > 0;) {
        struct cli_errand *errand = &errands[turn % count];
        size_t waiting = errand->waiting;
        int left_ms = lw_clock_left_ms(errand->deadline_ms);
        enum lw_reader_status status = LW_READER_IDLE;
        if (waiting > 0 && left_ms > 0)
            status = receive(call, arena, errand, open > 1 ? LW_MIN(left_ms, TURN_MS) : left_ms);
        else if (waiting > 0)
            time_out(call, errand->worker, timeout_s);
        if (waiting > 0 && (left_ms == 0 || status == LW_READER_FAILED)) {
            answered = false;
            errand->waiting = 0;
        }
        if (errand->waiting < waiting) {
            errand->deadline_ms = lw_clock_monotonic_ms() + timeout_ms;
            open -= errand->waiting == 0;
        }
        turn += status != LW_READER_RECORD;
    }
    return answered;
}

bool cli_link_run_errands(struct cli_call *call, struct lw_arena *arena, struct cli_errand *errands,
                          size_t count)
{
    double timeout_s = TIMEOUT_DEFAULT_S;
    if (!cli_number(call, "--timeout", 0.001, TIMEOUT_MAX_S, &timeout_s))
        return false;
    size_t sent = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_sent = dispatch(call, &errands[i]);
        errands[i].waiting = is_sent ? errands[i].count : 0;
        sent += is_sent;
    }
    return sent > 0 && cli_link_flush(call) && collect(call, arena, errands, count, timeout_s) &&
           sent == count;
}

bool cli_link_exchange(struct cli_call *call, const struct lw_contract *worker,
                       struct lw_arena *arena, struct cli_exchange *exchanges, size_t count)
{
    struct cli_errand errand = {.worker = worker, .exchanges = exchanges, .count = count};
    return cli_link_run_errands(call, arena, &errand, 1);
}

void cli_link_close(struct cli_link *link)
{
    if (link == NULL)
        return;
    lw_writer_close(link->writer);
    for (size_t i = 0; i < LW_COUNT(link->readers); i++)
        lw_reader_close(link->readers[i]);
}
