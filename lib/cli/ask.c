/* Requests to workers, for verbs whose reach is CLI_ASKS. */
#include "cli/ask.h"

#include <pwd.h>
#include <sodium.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/link.h"
#include "decision/input.h"
#include "kafka/topics.h"

enum {
    FRESH_ID_BYTES = 10,
    IN_FLIGHT_MAX = 1000,
    /* A header's texts hold 200 bytes, and a request id may grow by a suffix. */
    HEADER_FLAG_MAX_BYTES = 180,
    REASON_MAX_BYTES = 16 * 1024,
};

const char *cli_fresh_id(struct lw_arena *arena)
{
    uint8_t random[FRESH_ID_BYTES];
    randombytes_buf(random, sizeof random);
    return lw_text_format(arena, "cli-%s",
                          lw_text_hex(arena, (struct lw_bytes){random, sizeof random}));
}

static char *or_empty(const char *text)
{
    return LW_BORROW(text != NULL ? text : "");
}

/* A worker would make a dead letter of such a header, and the verb would wait in vain. */
static bool check_header_flags(struct cli_call *call)
{
    static const char *const names[] = {"--request-id", "--actor", "--realm"};
    for (size_t i = 0; i < LW_COUNT(names); i++) {
        const char *text = cli_text(call, names[i]);
        if (text != NULL && (strlen(text) > HEADER_FLAG_MAX_BYTES || lw_text_has_control(text)))
            return cli_usage_error(call, "%s takes at most %d bytes, and no control character.",
                                   names[i], HEADER_FLAG_MAX_BYTES);
    }
    if (strlen(or_empty(cli_text(call, "--reason"))) > REASON_MAX_BYTES)
        return cli_usage_error(call, "--reason takes at most %d bytes.", REASON_MAX_BYTES);
    const char *id = cli_text(call, "--request-id");
    if (id != NULL && id[0] == '\0')
        return cli_usage_error(call, "--request-id is empty, so it would not stop a repeat.");
    return true;
}

static bool check_subject(struct cli_call *call, const char *subject)
{
    return lw_subject_is_well_formed(subject) ||
           lw_text_starts_with(subject, CLI_PARTITION_SUBJECT) ||
           cli_usage_error(call, "'%s' is not an id. Use at most %d letters, digits and \"-_.:\".",
                           subject, LW_SUBJECT_MAX_BYTES);
}

const char *cli_request_id(struct cli_call *call)
{
    struct cli_link *link = cli_link(call);
    if (link->default_id == NULL)
        link->default_id = cli_has(call, "--request-id") ? cli_text(call, "--request-id")
                                                         : cli_fresh_id(call->arena);
    return link->default_id;
}

static const char *next_default_id(struct cli_call *call)
{
    size_t number = ++cli_link(call)->default_id_count;
    return number > 1 ? lw_text_format(call->arena, "%s.%zu", cli_request_id(call), number)
                      : cli_request_id(call);
}

void cli_report_change(struct cli_call *call)
{
    const char *id = cli_link(call)->default_id;
    bool dry_run = cli_has(call, "--dry-run");
    cli_put(call, "dry_run", json_boolean(dry_run));
    if (id != NULL)
        cli_put(call, "request_id", lw_json_string(id));
    if (dry_run && call->status == 0)
        cli_print(call, "This was a dry run, so nothing has changed.\n");
    else if (id != NULL && !dry_run)
        cli_print(call, "Request id: %s\n", id);
}

const char *cli_have(const struct cli_call *call)
{
    return cli_has(call, "--dry-run") ? "would have" : "has";
}

const char *cli_actor(struct cli_call *call)
{
    if (cli_has(call, "--actor"))
        return cli_text(call, "--actor");
    const struct passwd *user = getpwuid(getuid());
    return user != NULL ? lw_text_copy(call->arena, user->pw_name) : "operator";
}

static void *new_command(struct cli_call *call, struct lw_arena *arena,
                         const struct lw_contract *worker, const struct cli_request *request,
                         const char *who)
{
    Header *header = LW_NEW(arena, Header);
    header->subject = LW_BORROW(request->subject);
    header->request_id =
        LW_BORROW(request->request_id != NULL ? request->request_id : next_default_id(call));
    header->order_id = or_empty(request->order_id);
    header->spelling = or_empty(request->spelling);
    header->reason = or_empty(cli_text(call, "--reason"));
    header->dry_run = request->dry_run || cli_has(call, "--dry-run");
    /* A worker that knows no dry runs refuses a request with no time, rather than apply it. */
    header->issued_at_ms = header->dry_run ? 0 : lw_clock_wall_ms();
    header->server_id = LW_BORROW("cli");
    header->reply_to = LW_BORROW(cli_link(call)->reply_to);
    header->actor = LW_BORROW(who);
    if (request->realm != NULL)
        header->realm = LW_BORROW(request->realm);
    else if (cli_has(call, "--realm"))
        header->realm = LW_BORROW(cli_text(call, "--realm"));

    /* Every worker's command message begins as this one does. */
    CommandEnvelope *command = lw_message_wrap(arena, worker->command, request->body);
    command->header = header;
    command->stake = (Stake *)request->stake;
    return command;
}

/* Each run of requests for one worker is an errand. */
static bool ask_at_once(struct cli_call *call, struct lw_arena *arena, struct cli_request *requests,
                        size_t count)
{
    const char *who = cli_actor(call);
    struct cli_exchange *exchanges = LW_ALLOC(arena, struct cli_exchange, count);
    struct cli_errand *errands = NULL;
    size_t errand_count = 0;
    for (size_t i = 0; i < count; i++) {
        const struct lw_contract *worker = lw_contract_named(requests[i].worker);
        LW_ASSERT(worker != NULL);
        exchanges[i].command = new_command(call, arena, worker, &requests[i], who);
        if (errand_count == 0 || errands[errand_count - 1].worker != worker)
            LW_APPEND(arena, errands, errand_count, {.worker = worker, .exchanges = &exchanges[i]});
        errands[errand_count - 1].count++;
    }

    bool answered = cli_link_run_errands(call, arena, errands, errand_count);
    for (size_t i = 0; i < count; i++) {
        if (exchanges[i].result == NULL)
            continue;
        requests[i].header = cli_result_header(exchanges[i].result);
        requests[i].result = lw_message_body(exchanges[i].result);
    }
    return answered;
}

static bool check_requests(struct cli_call *call, struct cli_request *requests, size_t count)
{
    if (!check_header_flags(call))
        return false;
    for (size_t i = 0; i < count; i++) {
        requests[i].header = NULL;
        requests[i].result = NULL;
    }
    for (size_t i = 0; i < count; i++)
        if (!check_subject(call, requests[i].subject))
            return false;
    return true;
}

bool cli_ask_all_in(struct cli_call *call, struct lw_arena *arena, struct cli_request *requests,
                    size_t count)
{
    if (!check_requests(call, requests, count))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && end - first < IN_FLIGHT_MAX &&
               lw_text_equal(requests[end].worker, requests[first].worker))
            end++;
        if (!ask_at_once(call, arena, requests + first, end - first))
            return false;
    }
    return true;
}

bool cli_ask_all(struct cli_call *call, struct cli_request *requests, size_t count)
{
    return cli_ask_all_in(call, call->arena, requests, count);
}

bool cli_ask_together(struct cli_call *call, struct cli_request *requests, size_t count)
{
    return check_requests(call, requests, count) && ask_at_once(call, call->arena, requests, count);
}

bool cli_was_settled(const Refusal *refusal)
{
    return lw_text_equal(refusal->code, "ERASED") || lw_text_equal(refusal->code, "CLOSED");
}

bool cli_refused(struct cli_call *call, const Refusal *refusal)
{
    cli_put(call, "refusal", lw_json_from_message(refusal, LW_JSON_DEFAULTS));
    return cli_fail(call, "Refused (%s): %s", refusal->code, refusal->message);
}

bool cli_ask(struct cli_call *call, struct cli_request *request)
{
    bool answered = cli_ask_all(call, request, 1);
    const char *id = request->request_id != NULL ? request->request_id : cli_link(call)->default_id;
    if (id != NULL)
        cli_put(call, "request_id", lw_json_string(id));
    if (!answered)
        return false;

    LW_ASSERT(request->header != NULL);
    cli_put(call, "repeated", json_boolean(request->header->repeated));
    const Refusal *refusal = request->header->refusal;
    if (refusal != NULL && cli_was_settled(refusal)) {
        cli_put(call, lw_text_lower(call->arena, refusal->code), json_true());
        cli_print(call, "%s\n", refusal->message);
        call->ended = true;
        return false;
    }
    if (request->header->repeated)
        cli_note(call, "Request %s was decided before. This is its first result; nothing changed.",
                 request->header->request_id);
    if (refusal == NULL && request->header->dry_run && request->result == NULL) {
        cli_print(call, "The %s worker would apply this.\n", request->worker);
        call->ended = true;
        return false;
    }
    return refusal == NULL || cli_refused(call, refusal);
}

bool cli_partition_subjects(struct cli_call *call, const char *worker, struct cli_values *subjects)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_check(call->arena, call->settings, &worker, 1, &topics, &error))
        return cli_fail(call, "%s", error.text);
    const struct lw_topic_status *commands = &topics.topics[LW_TOPIC_COMMANDS];
    if (commands->health == LW_TOPIC_MISSING)
        return cli_fail(call, "%s: %s", commands->name, commands->problem);

    *subjects = (struct cli_values){0};
    for (int partition = 0; partition < commands->partitions; partition++)
        LW_APPEND(call->arena, subjects->items, subjects->count,
                  lw_text_format(call->arena, CLI_PARTITION_SUBJECT "%d", partition));
    return true;
}
