/* What counts as a free click, and what is remembered once its receipt is gone. */
#include "decision/clicks.h"

#include "base/checked.h"
#include "decision/receipt.h"

static uint64_t kind_of(const struct lw_work *work)
{
    return lw_order_hash(lw_text_bytes(lw_text_format(
        work->decision.arena, "%s %s", work->input->name, work->input->header->server_id)));
}

static bool moved_value(const struct lw_work *work)
{
    const AuditEvent *audit = work->decision.audit;
    for (size_t i = 0; i < audit->n_movements; i++)
        if (!lw_worker_ledger(work->decision.worker, audit->movements[i]->ledger)->of_levels)
            return true;
    return audit->n_flows + audit->n_sent > 0;
}

Click *lw_click_new(const struct lw_work *work)
{
    Click *click = LW_NEW(work->decision.arena, Click);
    click->kind = kind_of(work);
    click->issued_at_ms = work->input->header->issued_at_ms;
    return click;
}

Click *lw_click_of(const struct lw_work *work)
{
    const struct lw_input *input = work->input;
    if (input->stake != NULL || input->internal || work->deferred)
        return NULL;
    bool refused = input->kind == LW_REQUEST && work->decision.audit->refusal != NULL;
    if (!refused && (input->command == NULL || !input->command->free_click || moved_value(work)))
        return NULL;
    return lw_click_new(work);
}

/* The summary uses the empty request id, which no request has. `text` is a subject or a row key. */
static const char *summary_key(struct lw_arena *arena, const char *text)
{
    return lw_text_format(arena, "%.*s/" LW_RECEIPT_PREFIX, (int)strcspn(text, "/"), text);
}

static Receipt *read_summary(struct lw_table *table, const char *key)
{
    const Row *row = lw_table_get(table, key);
    return row != NULL ? LW_UNPACK(table->arena, Receipt, lw_message_bytes(row->value)) : NULL;
}

static Click *find(const Receipt *summary, uint64_t kind)
{
    for (size_t i = 0; summary != NULL && i < summary->n_forgotten; i++)
        if (summary->forgotten[i]->kind == kind)
            return summary->forgotten[i];
    return NULL;
}

bool lw_click_may_be_forgotten(struct lw_work *work)
{
    const struct lw_input *input = work->input;
    /* A request that comes in time is later than any of them, and costs no read. */
    if (input->header->issued_at_ms > work->shard->progress.forgotten_click_ms ||
        input->stake != NULL || input->kind == LW_GRANT)
        return false;
    const char *key = summary_key(work->decision.arena, work->decision.subject);
    const Click *latest = find(read_summary(&work->shard->table, key), kind_of(work));
    return latest != NULL && input->header->issued_at_ms <= latest->issued_at_ms;
}

/* A row under this prefix must look like a receipt, so it gets a fingerprint and a bare result. */
static Receipt *new_summary(struct lw_arena *arena)
{
    Receipt *summary = LW_NEW(arena, Receipt);
    summary->fingerprint = lw_message_field(
        (struct lw_bytes){LW_ALLOC(arena, uint8_t, LW_FINGERPRINT_BYTES), LW_FINGERPRINT_BYTES});
    ResultEnvelope *result = LW_NEW(arena, ResultEnvelope);
    result->header = LW_NEW(arena, ResultHeader);
    summary->result = lw_message_field(lw_message_pack(arena, result));
    return summary;
}

void lw_click_forget(struct lw_shard *shard, const char *key, Click *click, int64_t keep_ms)
{
    struct lw_arena *arena = shard->table.arena;
    Progress *progress = &shard->progress;
    progress->forgotten_click_ms = LW_MAX(progress->forgotten_click_ms, click->issued_at_ms);

    key = summary_key(arena, key);
    const Receipt *old = read_summary(&shard->table, key);
    const Click *latest = find(old, click->kind);
    if (latest != NULL && latest->issued_at_ms >= click->issued_at_ms)
        return;
    Receipt *summary = new_summary(arena);
    LW_APPEND(arena, summary->forgotten, summary->n_forgotten, click);
    summary->issued_at_ms = LW_MAX(click->issued_at_ms, old != NULL ? old->issued_at_ms : 0);
    for (size_t i = 0; old != NULL && i < old->n_forgotten; i++) {
        Click *other = old->forgotten[i];
        if (other->issued_at_ms < progress->now_ms - keep_ms)
            progress->forgotten_request_ms =
                LW_MAX(progress->forgotten_request_ms, other->issued_at_ms);
        else if (other != latest)
            LW_APPEND(arena, summary->forgotten, summary->n_forgotten, other);
    }
    Row *row = lw_table_draft(&shard->table, key);
    row->value = lw_message_field(lw_message_pack(arena, summary));
    lw_shard_wake_at(shard, row, LW_MAX(summary->issued_at_ms, progress->now_ms) + keep_ms);
    lw_table_put(&shard->table, key, row);
}

void lw_clicks_load(struct lw_shard *shard, const char *const *keys, size_t count)
{
    struct lw_arena *arena = shard->table.arena;
    const char **summaries = NULL;
    size_t summary_count = 0;
    for (size_t i = 0; i < count; i++)
        if (strstr(keys[i], "/" LW_RECEIPT_PREFIX) != NULL)
            LW_APPEND(arena, summaries, summary_count, summary_key(arena, keys[i]));
    lw_table_load(&shard->table, summaries, summary_count);
}
