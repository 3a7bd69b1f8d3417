/* `tail`: any output, as JSON lines. */
#include "base/clock.h"
#include "cli/call.h"
#include "game/contracts.h"
#include "kafka/reader.h"
#include "kafka/topics.h"
#include "operations/link.h"
#include "proto/audit.h"

#define STREAM "results|audit|dead-letters"

enum {
    SINCE_DEFAULT_S = 60 * 60,
    POLL_MS = 500,
};

struct tail {
    struct cli_call *call;
    const struct lw_contract *worker;
    enum lw_topic_kind kind;
    const ProtobufCMessageDescriptor *type;
    const char *subject; /* NULL takes all. */
    int64_t left;
    struct lw_arena arena; /* For one record. */
};

static void choose_stream(struct tail *tail, const char *name)
{
    if (lw_text_equal(name, "results")) {
        tail->kind = LW_TOPIC_RESULTS;
        tail->type = tail->worker->result;
    } else if (lw_text_equal(name, "audit")) {
        tail->kind = LW_TOPIC_AUDIT;
        tail->type = LW_DESCRIPTOR(AuditEvent);
    } else {
        tail->kind = LW_TOPIC_DEAD_LETTERS;
        tail->type = LW_DESCRIPTOR(DeadLetter);
    }
}

static const char *subject_of(struct tail *tail, const void *message)
{
    if (tail->kind == LW_TOPIC_AUDIT)
        return ((const AuditEvent *)message)->subject;
    if (tail->kind == LW_TOPIC_RESULTS)
        return lw_result_header(message) != NULL ? lw_result_header(message)->subject : "";
    const DeadLetter *letter = message;
    return letter->key.len > 0 ? lw_arena_copy(&tail->arena, letter->key.data, letter->key.len)
                               : "";
}

static bool is_wanted(struct tail *tail, const void *message)
{
    if (tail->kind == LW_TOPIC_DEAD_LETTERS &&
        !lw_text_equal(((const DeadLetter *)message)->worker, tail->worker->name))
        return false;
    return tail->subject == NULL ||
           lw_text_equal_any_case(subject_of(tail, message), tail->subject);
}

static void show(struct tail *tail, const struct lw_reader_record *record)
{
    const void *message = lw_message_unpack(&tail->arena, tail->type, record->value);
    if (message == NULL) {
        cli_fail(tail->call, "Skipped offset %lld of %s, partition %d: it does not decode as %s.",
                 (long long)record->offset, record->topic, record->partition, tail->type->name);
    } else if (is_wanted(tail, message)) {
        fprintf(tail->call->out, "%s\n", lw_json_format(&tail->arena, message, 0));
        tail->left--;
    }
    lw_arena_reset(&tail->arena);
}

/* It flushes whenever it would wait, so that a pipe sees each record at once. */
static enum lw_reader_status follow(struct tail *tail, struct lw_reader *reader,
                                    struct lw_reader_record *record, struct lw_error *error)
{
    enum lw_reader_status status = lw_reader_next(reader, 0, record, error);
    while (status == LW_READER_IDLE && fflush(tail->call->out) == 0)
        status = lw_reader_next(reader, POLL_MS, record, error);
    return status;
}

static bool read_topic(struct tail *tail, const struct lw_reader_source *source)
{
    struct cli_call *call = tail->call;
    struct lw_error error;
    struct lw_reader *reader =
        lw_reader_open_for(LW_READER_LASTING, call->settings, "lootworks-tail", source, 1, &error);
    if (reader == NULL)
        return cli_fail(call, "%s", error.text);

    bool follows = !cli_has(call, "--no-follow");
    enum lw_reader_status status = LW_READER_RECORD;
    while (status == LW_READER_RECORD && tail->left > 0 && !ferror(call->out)) {
        struct lw_reader_record record;
        status = follows ? follow(tail, reader, &record, &error)
                         : lw_reader_next_to_end(reader, &record, &error);
        if (status == LW_READER_RECORD)
            show(tail, &record);
    }
    lw_reader_close(reader);
    return status != LW_READER_FAILED || cli_fail(call, "%s", error.text);
}

static bool tail_topic(struct cli_call *call)
{
    struct tail tail = {
        .call = call,
        .worker = lw_contract_named(cli_text(call, "WORKER")),
        .subject = cli_text(call, "--subject"),
        .left = INT64_MAX,
    };
    choose_stream(&tail, cli_text(call, STREAM));
    int64_t since_s = SINCE_DEFAULT_S;
    if (!cli_integer(call, "--since", 0, INT32_MAX / 2, &since_s) ||
        !cli_integer(call, "--count", 1, INT64_MAX, &tail.left))
        return false;

    struct lw_reader_source source = {
        .topic = lw_topic_name(call->arena, call->settings->prefix, tail.worker->name, tail.kind),
        .from = since_s == 0 ? LW_FROM_END : LW_FROM_TIME,
        .at = lw_clock_wall_ms() - since_s * 1000,
    };
    if (cli_has(call, "--all"))
        source.from = LW_FROM_START;
    bool read = read_topic(&tail, &source);
    lw_arena_deinit(&tail.arena);
    return read;
}

CLI_TOPIC(tail, "Cluster",
          {
              .words = "tail",
              .arguments = "WORKER " STREAM,
              .summary = "Print a worker's output, as JSON lines",
              .help = "Prints the last hour's committed records in Protobuf's JSON mapping, then "
                      "follows. Records are in order within a partition, and not across them.",
              .flags = {{"--since", "SECONDS", "how far back to start; 0 prints only what is new",
                         .excludes = "--all"},
                        {"--all", NULL, "start at the oldest record that Kafka keeps"},
                        {"--no-follow", NULL, "stop at the end of what is there now"},
                        {"--count", "N", "stop after so many"},
                        {"--subject", "ID", "only about this player's UUID or this encounter"}},
              .examples = {"tail crates results",
                           "tail enchant audit --all --no-follow | jq .outcome"},
              .reach = CLI_LIVE,
              .streams = true,
              .run = tail_topic,
          });
