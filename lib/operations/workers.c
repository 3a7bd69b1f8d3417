/* Finds a session's workers and ledgers, and talks to all of a worker's partitions. */
#include "operations/workers.h"

#include "base/clock.h"
#include "base/suggest.h"
#include "base/topic.h"
#include "base/words.h"
#include "decision/policy.h"
#include "kafka/admin.h"

enum {
    SWEEP_POLL_MS = 100,
    NAME_SHOWN_MAX_BYTES = 60,
};

rd_kafka_t *lw_call_kafka(struct lw_call *call)
{
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(call->session->settings, call->session->client_id, &error);
    if (kafka == NULL)
        lw_fail_unavailable(call, &error);
    return kafka;
}

bool lw_workers_chosen(struct lw_call *call, struct lw_names names, struct lw_names *workers)
{
    *workers = (struct lw_names){0};
    for (size_t i = 0; i < names.count; i++)
        if (lw_session_worker(call->session, names.items[i]) == NULL)
            return lw_fail(call, LW_FAIL_BAD_INPUT, "There is no worker called '%s'.",
                           lw_text_clip(call->arena, names.items[i], NAME_SHOWN_MAX_BYTES));
    for (size_t i = 0; i < call->session->worker_count; i++) {
        const char *name = call->session->workers[i]->contract->name;
        if (names.count == 0 || lw_names_have(names, name))
            LW_APPEND(call->arena, workers->items, workers->count, name);
    }
    return true;
}

bool lw_workers_present(struct lw_call *call, struct lw_names *workers)
{
    /* Any one shows it, so that a worker whose topic was deleted is not passed over in silence. */
    static const enum lw_topic_kind KINDS[] = {LW_TOPIC_COMMANDS, LW_TOPIC_RESULTS, LW_TOPIC_STATE,
                                               LW_TOPIC_AUDIT};
    const struct lw_settings *settings = call->session->settings;
    *workers = (struct lw_names){0};
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return false;
    struct lw_error error;
    bool ok = true;
    for (size_t i = 0; ok && i < call->session->worker_count; i++) {
        const char *name = call->session->workers[i]->contract->name;
        struct lw_topic_layout layout = {0};
        for (size_t j = 0; ok && layout.partitions == 0 && j < LW_COUNT(KINDS); j++)
            ok = lw_admin_layout(kafka, settings,
                                 lw_topic_name(call->arena, settings->prefix, name, KINDS[j]),
                                 &layout, &error);
        if (ok && layout.partitions > 0)
            LW_APPEND(call->arena, workers->items, workers->count, name);
    }
    rd_kafka_destroy(kafka);
    if (!ok)
        return lw_fail_unavailable(call, &error);
    return workers->count > 0 ||
           lw_fail(call, LW_FAIL_UNAVAILABLE, "No worker has topics with the prefix '%s'.",
                   settings->prefix);
}

bool lw_ask_present(struct lw_call *call, struct lw_request *requests, size_t count)
{
    if (lw_ask_all(call, requests, count))
        return true;
    /* Looking takes a connection of its own, which would wait long for a Kafka that is away. */
    bool kafka_answers = false;
    for (size_t i = 0; i < count; i++)
        kafka_answers |= requests[i].header != NULL;
    struct lw_call aside = *call;
    struct lw_names present;
    if (!kafka_answers || !lw_workers_present(&aside, &present))
        return false;
    bool answered = true;
    for (struct lw_request *request = requests + count; request-- > requests;) {
        if (request->worker != NULL && !lw_names_have(present, request->worker))
            request->failure = NULL;
        if (request->failure != NULL)
            answered = lw_fail(call, call->failure.kind, "%s", request->failure);
    }
    if (answered)
        call->failure = (struct lw_failure){0};
    return answered;
}

const struct lw_ledger *lw_ledger_find(const struct lw_session *session, const char *name,
                                       const struct lw_worker **worker)
{
    for (const struct lw_worker *const *each = session->workers; *each != NULL; each++) {
        *worker = *each;
        for (size_t i = 0; i < (*each)->ledger_count; i++)
            if (lw_text_equal_any_case((*each)->ledgers[i].name, name))
                return &(*each)->ledgers[i];
    }
    return NULL;
}

const struct lw_ledger *lw_separable_find(const struct lw_session *session, const char *name,
                                          const struct lw_worker **worker)
{
    for (const struct lw_worker *const *each = session->workers; *each != NULL; each++) {
        *worker = *each;
        for (size_t i = 0; i < (*each)->ledger_count; i++)
            if (lw_text_equal_any_case(lw_ledger_separable(&(*each)->ledgers[i]), name))
                return &(*each)->ledgers[i];
    }
    return NULL;
}

const char *lw_ledger_unknown(const struct lw_session *session, struct lw_arena *arena,
                              const char *name)
{
    struct lw_names known = {0};
    for (const struct lw_worker *const *worker = session->workers; *worker != NULL; worker++)
        for (size_t i = 0; i < (*worker)->ledger_count; i++)
            LW_APPEND(arena, known.items, known.count, (*worker)->ledgers[i].name);
    return lw_text_format(arena, "The ledger '%s' is not one of %s%s",
                          lw_text_clip(arena, name, NAME_SHOWN_MAX_BYTES),
                          lw_text_join(arena, known.items, known.count, ", "),
                          lw_suggest_among(arena, name, known.items, known.count));
}

bool lw_ledger_part_parse(struct lw_call *call, const char *text, LedgerPart **part,
                          const struct lw_worker **worker)
{
    size_t length = strcspn(text, ":");
    const char *name = lw_arena_copy(call->arena, text, length);
    const struct lw_ledger *ledger = lw_ledger_find(call->session, name, worker);
    *part = LW_NEW(call->arena, LedgerPart);
    if (ledger == NULL)
        return lw_fail(call, LW_FAIL_BAD_INPUT, "%s",
                       lw_ledger_unknown(call->session, call->arena, name));
    (*part)->ledger = LW_BORROW(ledger->name);
    (*part)->id = LW_BORROW(text + length + (text[length] == ':'));
    /* An unset shell variable must not turn one crate's keys into all keys. */
    return text[length] == '\0' || (*part)->id[0] != '\0' ||
           lw_fail(call, LW_FAIL_BAD_INPUT, "'%s' has no id after its colon.", text);
}

const char *lw_ledger_part_text(struct lw_arena *arena, const LedgerPart *part)
{
    return lw_text_format(arena, "%s%s%s", part->ledger, part->id[0] != '\0' ? ":" : "", part->id);
}

bool lw_apply(struct lw_call *call, struct lw_request *request)
{
    request->request_id = lw_call_request_id(call);
    return lw_ask_all(call, request, 1) && lw_all_applied(call, request, 1);
}

static struct lw_request *ask_partitions(struct lw_call *call, struct lw_arena *arena,
                                         struct lw_request each, struct lw_names subjects)
{
    struct lw_request *requests = LW_ALLOC(arena, struct lw_request, subjects.count);
    for (size_t i = 0; i < subjects.count; i++) {
        requests[i] = each;
        requests[i].subject = subjects.items[i];
    }
    return lw_ask_all_in(call, arena, requests, subjects.count) &&
                   lw_all_applied(call, requests, subjects.count)
               ? requests
               : NULL;
}

bool lw_tell_partitions(struct lw_call *call, const void *body)
{
    const struct lw_worker *worker =
        lw_session_worker_taking(call->session, ((const ProtobufCMessage *)body)->descriptor);
    struct lw_names subjects;
    return lw_partition_subjects(call, worker->contract->name, &subjects) &&
           ask_partitions(call, call->arena, (struct lw_request){.body = body}, subjects) != NULL;
}

const PartitionState **lw_partition_states(struct lw_call *call, struct lw_arena *arena,
                                           const char *worker, struct lw_names subjects)
{
    struct lw_request each = {worker, .body = LW_NEW(arena, GetPartition), .fresh_id = true};
    const struct lw_request *answers = ask_partitions(call, arena, each, subjects);
    if (answers == NULL)
        return NULL;
    const PartitionState **states = LW_ALLOC(arena, const PartitionState *, subjects.count);
    for (size_t i = 0; i < subjects.count; i++)
        states[i] = answers[i].result;
    return states;
}

/* The command was passed on in the transaction that answered it, so each query comes after it. */
bool lw_await_sweep(struct lw_call *call, const char *worker, uint64_t *swept)
{
    struct lw_names subjects;
    if (!lw_partition_subjects(call, worker, &subjects))
        return false;
    struct lw_arena arena = {0};
    const PartitionState **answers;
    while ((answers = lw_partition_states(call, &arena, worker, subjects)) != NULL) {
        size_t done = 0;
        *swept = 0;
        for (size_t i = 0; i < subjects.count; i++) {
            done += !answers[i]->sweeping;
            *swept += answers[i]->swept;
        }
        if (done == subjects.count)
            break;
        if (lw_progress_due(call))
            lw_progress(call, "%s: %zu of %zu partitions are swept, with %s so far.", worker, done,
                        subjects.count, words_count(&arena, *swept, "player"));
        lw_arena_reset(&arena);
        lw_clock_sleep_ms(SWEEP_POLL_MS);
    }
    lw_arena_deinit(&arena);
    return answers != NULL;
}
