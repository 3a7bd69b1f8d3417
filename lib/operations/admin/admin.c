/* What the verbs that send the commands of admin.proto share. */
#include "operations/admin/admin.h"

#include "base/clock.h"
#include "base/suggest.h"
#include "base/topic.h"
#include "cli/workers.h"
#include "game/contracts.h"
#include "kafka/admin.h"
#include "proto/admin.h"

enum {
    PROGRESS_EVERY_MS = 2000,
    NAME_SHOWN_MAX_BYTES = 60,
};

bool admin_dry_run(struct cli_call *call)
{
    bool dry_run = cli_has(call, "--dry-run");
    cli_put(call, "dry_run", json_boolean(dry_run));
    return dry_run;
}

char *admin_reason(const struct cli_call *call)
{
    return LW_BORROW(cli_has(call, "--reason") ? cli_text(call, "--reason") : "");
}

const struct lw_worker *admin_worker(const char *name)
{
    const struct lw_worker *const *worker = cli_workers;
    while (*worker != NULL && !lw_text_equal((*worker)->contract->name, name))
        worker++;
    return *worker;
}

const struct lw_ledger *admin_ledger(const char *name, const struct lw_worker **worker)
{
    for (const struct lw_worker *const *each = cli_workers; *each != NULL; each++) {
        *worker = *each;
        for (size_t i = 0; i < (*each)->ledger_count; i++)
            if (lw_text_equal_any_case((*each)->ledgers[i].name, name))
                return &(*each)->ledgers[i];
    }
    return NULL;
}

const char *admin_unknown_ledger(struct lw_arena *arena, const char *name)
{
    struct lw_suggestion near = {.unknown = name};
    const char *all = NULL;
    for (const struct lw_worker *const *worker = cli_workers; *worker != NULL; worker++) {
        for (size_t i = 0; i < (*worker)->ledger_count; i++) {
            const char *known = (*worker)->ledgers[i].name;
            lw_suggest_offer(&near, known);
            all = all != NULL ? lw_text_format(arena, "%s, %s", all, known) : known;
        }
    }
    return lw_text_format(arena, "The ledger '%s' is not one of %s%s",
                          lw_text_clip(arena, name, NAME_SHOWN_MAX_BYTES), all,
                          lw_suggest_ending(arena, &near));
}

bool admin_present_workers(struct cli_call *call, struct cli_values *workers)
{
    *workers = (struct cli_values){0};
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(call->settings, "lootworks-cli", &error);
    bool ok = kafka != NULL;
    for (size_t i = 0; ok && i < LW_CONTRACT_COUNT; i++) {
        const char *name = lw_contracts[i]->name;
        struct lw_topic_layout layout;
        ok = lw_admin_layout(
            kafka, call->settings,
            lw_topic_name(call->arena, call->settings->prefix, name, LW_TOPIC_STATE), &layout,
            &error);
        if (ok && layout.partitions > 0)
            LW_APPEND(call->arena, workers->items, workers->count, name);
    }
    if (kafka != NULL)
        rd_kafka_destroy(kafka);
    if (!ok)
        return cli_fail(call, "%s", error.text);
    return workers->count > 0 ||
           cli_fail(call, "No worker has topics with the prefix '%s'.", call->settings->prefix);
}

bool admin_ask_all(struct cli_call *call, struct lw_arena *arena, struct cli_request *requests,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        requests[i].fresh_id = true;
    return cli_ask_all_in(call, arena, requests, count);
}

bool admin_applied(struct cli_call *call, const struct cli_request *request)
{
    const Refusal *refusal = request->header->refusal;
    if (refusal == NULL)
        return true;
    cli_put(call, "refusal", lw_json_from_message(refusal, LW_JSON_DEFAULTS));
    return cli_fail(call, "Refused by %s (%s): %s", request->worker, refusal->code,
                    refusal->message);
}

bool admin_ask(struct cli_call *call, struct cli_request *request)
{
    request->request_id = cli_request_id(call);
    return cli_ask_all(call, request, 1) && admin_applied(call, request);
}

struct cli_request *admin_partitions(struct cli_call *call, struct lw_arena *arena,
                                     const char *worker, struct cli_values subjects)
{
    struct cli_request *requests = LW_ALLOC(arena, struct cli_request, subjects.count);
    for (size_t i = 0; i < subjects.count; i++)
        requests[i] = (struct cli_request){
            .worker = worker, .subject = subjects.items[i], .body = LW_NEW(arena, GetPartition)};
    if (!admin_ask_all(call, arena, requests, subjects.count))
        return NULL;
    for (size_t i = 0; i < subjects.count; i++)
        if (!admin_applied(call, &requests[i]))
            return NULL;
    return requests;
}

bool admin_progress_due(int64_t *next_ms)
{
    int64_t now_ms = lw_clock_monotonic_ms();
    bool due = *next_ms != 0 && now_ms >= *next_ms;
    if (due || *next_ms == 0)
        *next_ms = now_ms + PROGRESS_EVERY_MS;
    return due;
}
