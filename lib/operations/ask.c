/* Builds each request's command message, and reads its answer. */
#include "operations/ask.h"

#include "base/checked.h"
#include "base/clock.h"
#include "base/topic.h"
#include "decision/input.h"
#include "kafka/topics.h"
#include "operations/link.h"

enum {
    IN_FLIGHT_MAX = 1000,
    /* Players wait behind them, so a worker must commit and save them well within a game tick. */
    CHANGES_IN_FLIGHT_MAX = 250,
};

static char *or_empty(const char *text)
{
    return LW_BORROW(text != NULL ? text : "");
}

/* A worker would make a dead letter of a bad header, and the call would wait in vain. */
static bool check_call(struct lw_call *call)
{
    const struct lw_token labels[] = {
        {"request id", call->request_id}, {"actor", call->actor}, {"realm", call->realm}};
    for (size_t i = 0; i < LW_COUNT(labels); i++)
        if (!lw_text_is_label(or_empty(labels[i].value), LW_CALL_LABEL_MAX_BYTES))
            return lw_fail(call, LW_FAIL_BAD_INPUT,
                           "The %s takes at most %d bytes, and no control character.",
                           labels[i].name, LW_CALL_LABEL_MAX_BYTES);
    if (strlen(or_empty(call->reason)) > LW_CALL_REASON_MAX_BYTES)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "The reason takes at most %d bytes.",
                       LW_CALL_REASON_MAX_BYTES);
    return call->request_id == NULL || call->request_id[0] != '\0' ||
           lw_fail(call, LW_FAIL_BAD_INPUT,
                   "The request id is empty, so it would not stop a repeat.");
}

static bool check_subject(struct lw_call *call, const char *subject)
{
    return lw_subject_is_well_formed(subject) ||
           lw_topic_named_partition(lw_text_bytes(subject)) >= 0 ||
           lw_fail(call, LW_FAIL_BAD_INPUT,
                   "'%s' is not an id. Use at most %d letters, digits and \"-_.:\".", subject,
                   LW_SUBJECT_MAX_BYTES);
}

static const char *id_of(struct lw_call *call, struct lw_arena *arena,
                         const struct lw_request *request)
{
    if (request->request_id != NULL)
        return request->request_id;
    if (request->fresh_id)
        return lw_fresh_id(call->session, arena);
    const char *id = lw_call_request_id(call);
    size_t number = ++call->numbered_requests;
    return number > 1 ? lw_text_format(arena, "%s.%zu", id, number) : id;
}

static struct lw_exchange new_exchange(struct lw_call *call, struct lw_arena *arena,
                                       struct lw_request *request)
{
    const ProtobufCMessage *body = request->body;
    const struct lw_worker *worker =
        request->worker != NULL ? lw_session_worker(call->session, request->worker)
                                : lw_session_worker_taking(call->session, body->descriptor);
    LW_ASSERT(worker != NULL);
    request->worker = worker->contract->name;

    Header *header = LW_NEW(arena, Header);
    header->subject = LW_BORROW(request->subject);
    header->request_id = LW_BORROW(id_of(call, arena, request));
    header->keep_receipt = !request->fresh_id;
    header->order_id = or_empty(request->order_id);
    header->spelling = or_empty(request->spelling);
    header->reason = or_empty(call->reason);
    header->dry_run = request->dry_run || call->dry_run;
    /* A worker that knows no dry runs refuses a request with no time, rather than apply it. */
    header->issued_at_ms = header->dry_run ? 0 : lw_clock_wall_ms();
    header->server_id = LW_BORROW(call->session->name);
    header->actor = or_empty(call->actor);
    header->realm = or_empty(request->realm != NULL ? request->realm : call->realm);

    /* Every worker's command message begins as this one does. */
    CommandEnvelope *command = lw_message_wrap(arena, worker->contract->command, body);
    command->header = header;
    command->stake = (Stake *)request->stake;
    return (struct lw_exchange){.worker = worker->contract, .command = command};
}

static bool ask_at_once(struct lw_call *call, struct lw_arena *arena, struct lw_request *requests,
                        size_t count)
{
    struct lw_exchange *exchanges = LW_ALLOC(arena, struct lw_exchange, count);
    for (size_t i = 0; i < count; i++)
        exchanges[i] = new_exchange(call, arena, &requests[i]);
    bool answered = lw_link_exchange(call, arena, exchanges, count);
    for (size_t i = 0; i < count; i++) {
        requests[i].failure = exchanges[i].failure;
        if (exchanges[i].result == NULL)
            continue;
        requests[i].header = lw_result_header(exchanges[i].result);
        requests[i].result = lw_message_body(exchanges[i].result);
    }
    return answered;
}

static size_t next_flight_size(const struct lw_call *call, const struct lw_request *requests,
                               size_t count)
{
    size_t size = 0;
    for (size_t changes = 0;
         size < LW_MIN(count, (size_t)IN_FLIGHT_MAX) && changes < CHANGES_IN_FLIGHT_MAX; size++)
        changes += !call->dry_run && !requests[size].dry_run;
    return size;
}

bool lw_ask_all_in(struct lw_call *call, struct lw_arena *arena, struct lw_request *requests,
                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        requests[i].header = NULL;
        requests[i].result = requests[i].failure = NULL;
    }
    bool ok = check_call(call);
    for (size_t i = 0; ok && i < count; i++)
        ok = check_subject(call, requests[i].subject);
    for (size_t first = 0, size; ok && first < count; first += size) {
        size = next_flight_size(call, requests + first, count - first);
        ok = ask_at_once(call, arena, requests + first, size);
    }
    for (size_t i = 0; !ok && i < count; i++)
        if (requests[i].header == NULL && requests[i].failure == NULL)
            requests[i].failure = call->failure.message;
    return ok;
}

bool lw_ask_all(struct lw_call *call, struct lw_request *requests, size_t count)
{
    return lw_ask_all_in(call, call->arena, requests, count);
}

bool lw_ask(struct lw_call *call, struct lw_request *request)
{
    return lw_ask_all(call, request, 1) &&
           (request->header->refusal == NULL || lw_fail_refused(call, request->header->refusal));
}

bool lw_post(struct lw_call *call, struct lw_request *request)
{
    if (!check_call(call) || !check_subject(call, request->subject))
        return false;
    struct lw_exchange exchange = new_exchange(call, call->arena, request);
    return lw_link_post(call, &exchange, 1);
}

bool lw_all_applied(struct lw_call *call, const struct lw_request *requests, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Refusal *refusal = requests[i].header != NULL ? requests[i].header->refusal : NULL;
        if (refusal == NULL)
            continue;
        lw_fail_refused(call, refusal);
        call->failure.message = lw_text_format(call->arena, "Refused by %s (%s): %s",
                                               requests[i].worker, refusal->code, refusal->message);
        return false;
    }
    return true;
}

const void *lw_query(struct lw_call *call, const char *subject, const void *body)
{
    struct lw_request request = {.subject = subject, .body = body, .fresh_id = true};
    return lw_ask(call, &request) ? request.result : NULL;
}

const void *lw_peek(const struct lw_call *call, const char *subject, const void *body)
{
    struct lw_call aside = {
        .session = call->session, .arena = call->arena, .timeout_ms = LW_PEEK_TIMEOUT_MS};
    return lw_query(&aside, subject, body);
}

bool lw_refused_as(const struct lw_request *request, const char *code)
{
    return request->header != NULL && request->header->refusal != NULL &&
           lw_text_equal(request->header->refusal->code, code);
}

bool lw_was_settled(const struct lw_request *request)
{
    return lw_refused_as(request, "ERASED") || lw_refused_as(request, "CLOSED");
}

bool lw_partition_subjects(struct lw_call *call, const char *worker, struct lw_names *subjects)
{
    struct lw_topics topics;
    struct lw_error error;
    if (!lw_topics_check(call->arena, call->session->settings, &worker, 1, &topics, &error))
        return lw_fail_unavailable(call, &error);
    const struct lw_topic_status *commands = &topics.topics[LW_TOPIC_COMMANDS];
    if (commands->health == LW_TOPIC_MISSING)
        return lw_fail(call, LW_FAIL_UNAVAILABLE, "%s: %s", commands->name, commands->problem);

    *subjects = (struct lw_names){0};
    for (int32_t partition = 0; partition < commands->partitions; partition++)
        LW_APPEND(call->arena, subjects->items, subjects->count,
                  lw_topic_partition_key(call->arena, partition));
    return true;
}
