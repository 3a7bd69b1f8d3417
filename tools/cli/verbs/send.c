/* `send`: any command, from JSON lines. */
#include <errno.h>

#include "base/clock.h"
#include "base/topic.h"
#include "cli/ask.h"
#include "kafka/writer.h"
#include "operations/link.h"

enum {
    /* A command of 256 KiB, with room for JSON's escapes. */
    LINE_MAX_BYTES = 2 * 1024 * 1024,
};

struct sender {
    struct cli_call *call;
    const struct lw_contract *worker;
    struct lw_arena arena;    /* For one line. */
    struct lw_writer *writer; /* Without --wait, once there is a line to send. */
    size_t line_number;
    json_int_t sent_count;
    json_int_t refused_count;
};

/* Without its line end. A size over the limit means that the line is too long. False at the end. */
static bool read_line(FILE *input, uint8_t *buffer, size_t *size)
{
    int next = 0;
    for (*size = 0; *size <= LINE_MAX_BYTES && (next = getc(input)) != EOF && next != '\n';)
        buffer[(*size)++] = (uint8_t)next;
    buffer[*size] = '\0';
    return next != EOF || *size > 0;
}

static bool refuse_line(struct sender *sender, const char *why)
{
    return cli_fail(sender->call, "Line %zu: %s Only the lines before it were sent.",
                    sender->line_number, why);
}

static bool send_and_wait(struct sender *sender, void *command)
{
    struct cli_call *call = sender->call;
    struct lw_exchange exchange = {.worker = sender->worker, .command = command};
    if (!lw_link_exchange(call->op, &sender->arena, &exchange, 1))
        return false;
    sender->refused_count += lw_result_header(exchange.result)->refusal != NULL;
    if (call->wants_json) {
        json_array_append_new(json_object_get(call->json, "results"),
                              lw_json_from_message(exchange.result, 0));
    } else {
        fprintf(call->out, "%s\n", lw_json_format(&sender->arena, exchange.result, 0));
        fflush(call->out);
    }
    return true;
}

static bool send_only(struct sender *sender, void *command)
{
    const struct lw_settings *settings = sender->call->settings;
    struct lw_error error;
    bool ready = sender->writer != NULL;
    if (!ready) {
        const char *topic = lw_topic_name(&sender->arena, settings->prefix, sender->worker->name,
                                          LW_TOPIC_COMMANDS);
        sender->writer = lw_writer_open(
            settings, &(struct lw_writer_options){.client_id = "lootworks-cli"}, &error);
        ready = sender->writer != NULL && lw_writer_prepare(sender->writer, topic, &error);
    }
    struct lw_exchange exchange = {.worker = sender->worker, .command = command};
    return (ready && lw_link_write(sender->writer, settings, &exchange, NULL, &error)) ||
           cli_fail(sender->call, "%s", error.text);
}

static bool send_line(struct sender *sender, struct lw_bytes line)
{
    struct cli_call *call = sender->call;
    if (line.size > LINE_MAX_BYTES)
        return refuse_line(sender, "It is longer than 2 MiB.");
    const char *why;
    void *command = lw_json_parse(&sender->arena, sender->worker->command, line, &why);
    if (command == NULL)
        return refuse_line(sender, why);
    Header *header = lw_command_header(command);
    if (header == NULL || header->subject[0] == '\0')
        return refuse_line(sender, "header.subject is missing, and it is the record's key.");

    bool waits = cli_has(call, "--wait");
    if (waits && header->request_id[0] == '\0')
        header->request_id = LW_BORROW(lw_fresh_id(call->op->session, &sender->arena));
    if (header->request_id[0] != '\0' && header->issued_at_ms == 0)
        header->issued_at_ms = lw_clock_wall_ms();

    if (call->op->reason != NULL && header->reason[0] == '\0')
        header->reason = LW_BORROW(call->op->reason);
    header->dry_run |= call->op->dry_run;
    if (call->op->dry_run && lw_command_stake(command) != NULL)
        return refuse_line(sender, "A dry run takes no stake.");

    if (!(waits ? send_and_wait(sender, command) : send_only(sender, command)))
        return false;
    sender->sent_count++;
    return true;
}

static bool send_lines(struct sender *sender, FILE *input)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    uint8_t *buffer = LW_ALLOC(sender->call->arena, uint8_t, LINE_MAX_BYTES + 2);
    struct lw_bytes line;
    while (read_line(input, buffer, &line.size)) {
        line.data = buffer;
        if (sender->line_number++ == 0 && lw_text_starts_with((char *)buffer, byte_order_mark)) {
            line.data += strlen(byte_order_mark);
            line.size -= strlen(byte_order_mark);
        }
        bool is_blank = strspn((const char *)line.data, " \t\r") == line.size;
        if (!is_blank && !send_line(sender, line))
            return false;
        lw_arena_reset(&sender->arena);
    }
    return !ferror(input) || cli_fail(sender->call, "Cannot read the input: %s.", strerror(errno));
}

static bool send_commands(struct cli_call *call)
{
    const char *path = cli_text(call, "FILE");
    FILE *input = path == NULL || lw_text_equal(path, "-") ? stdin : fopen(path, "r");
    if (input == NULL)
        return cli_fail(call, "Cannot read %s: %s.", path, strerror(errno));
    if (cli_has(call, "--wait"))
        cli_put(call, "results", json_array());

    struct sender sender = {
        .call = call,
        .worker = lw_session_worker(call->op->session, cli_text(call, "WORKER"))->contract};
    bool read = send_lines(&sender, input);
    lw_arena_deinit(&sender.arena);
    if (input != stdin)
        fclose(input);
    struct lw_error error;
    bool flushed = sender.writer == NULL || lw_writer_flush(sender.writer, &error);
    lw_writer_close(sender.writer);
    if (!flushed)
        return cli_fail(call, "%s", error.text);

    cli_put(call, "sent", json_integer(sender.sent_count));
    if (!read)
        return false;
    if (sender.refused_count > 0)
        return cli_fail(call, "The %s worker refused %lld of %lld.", sender.worker->name,
                        sender.refused_count, sender.sent_count);
    if (!cli_has(call, "--wait"))
        cli_print(call, "Sent %lld to the %s worker.\n", sender.sent_count, sender.worker->name);
    return true;
}

CLI_TOPIC(send, "Cluster",
          {
              .words = "send",
              .arguments = "WORKER [FILE]",
              .summary = "Send any commands, from JSON lines",
              .help = "Each line of FILE, or of standard input, is the worker's command message in "
                      "Protobuf's JSON mapping. A request id with no time of issue gets the "
                      "present time. The first bad line stops it, and those before it are sent.",
              .flags = {{"--wait", NULL,
                         "print each result, and exit 1 if any is a refusal; this replaces the "
                         "reply address and supplies a missing request id"},
                        {"--timeout", "SECONDS", "how long to wait for each result (default: 30)",
                         .needs = "--wait"},
                        {"--reason", "TEXT",
                         "why, for the audit log, where a line has no header.reason"},
                        {"--dry-run", NULL, "answer each line by itself, and change nothing",
                         .needs = "--wait"}},
              .examples = {"send crates --wait < commands.jsonl"},
              .reach = CLI_LIVE,
              .run = send_commands,
          });
