/* The life of one decision: begin, run or refuse, finish. */
#include "decision/work.h"

#include "base/checked.h"
#include "base/pack.h"
#include "decision/admin.h"
#include "decision/logged_rows.h"
#include "decision/seal.h"
#include "decision/watermark.h"

void lw_batch_emit(struct lw_batch *batch, enum lw_topic_kind topic, const char *worker,
                   const char *key, struct lw_bytes value)
{
    /* The key may be the config's, and a batch can outlive that. */
    struct lw_bytes key_bytes = lw_arena_copy_bytes(batch->arena, lw_text_bytes(key));
    int32_t named = topic == LW_TOPIC_COMMANDS ? lw_topic_named_partition(key_bytes) : -1;
    LW_APPEND(batch->arena, batch->outputs.items, batch->outputs.count,
              {topic, worker, named >= 0 ? named : LW_BY_KEY, key_bytes, value});
}

struct lw_bytes lw_result_pack(struct lw_arena *arena, const struct lw_worker *worker,
                               ResultHeader *header, const void *body)
{
    ResultEnvelope *result = body != NULL ? lw_message_wrap(arena, worker->contract->result, body)
                                          : lw_message_new(arena, worker->contract->result);
    result->header = header;
    return lw_message_pack(arena, result);
}

Refusal *lw_refusal_new(struct lw_arena *arena, const struct lw_worker *worker, lw_verdict verdict,
                        const char *message)
{
    const struct lw_refusal *known = lw_worker_refusal(worker, verdict);
    Refusal *refusal = LW_NEW(arena, Refusal);
    refusal->code = LW_BORROW(known->code);
    refusal->message = LW_BORROW(message != NULL ? message : known->meaning);
    return refusal;
}

/* All that a refusal undoes starts here. */
static void start(struct lw_work *work, const char *command)
{
    struct lw_decision *decision = &work->decision;
    const Header *header = decision->header;
    const Row *row = work->head_slot->after;
    struct lw_bytes stored = row != NULL ? lw_message_bytes(row->value) : (struct lw_bytes){0};
    work->head = LW_UNPACK(decision->arena, Head, stored);
    LW_ASSERT(work->head != NULL);
    work->notice_count = 0;
    work->reference_count = 0;
    work->too_large = false;
    work->deferred = false;
    work->packed_audit = (struct lw_bytes){0};
    work->unresolved.ledger = NULL;
    work->unresolved.changed = false;
    decision->realm = header->realm;
    decision->earned_at_ms = decision->published_ms;
    decision->settlement = NULL;

    AuditEvent *audit = decision->audit = LW_NEW(decision->arena, AuditEvent);
    audit->worker = LW_BORROW(decision->worker->contract->name);
    audit->subject = header->subject;
    audit->sequence = work->head->sequence + 1;
    audit->decided_at_ms = decision->now_ms;
    audit->command = LW_BORROW(command);
    audit->request_id = header->request_id;
    audit->server_id = header->server_id;
    audit->actor = header->actor;
    audit->origin = header->origin;
    audit->order_id = header->order_id;
    audit->realm = header->realm;
    audit->config_version = LW_BORROW(work->engine->config_version);
}

void lw_work_open(struct lw_work *work, const struct lw_engine *engine, struct lw_batch *batch,
                  struct lw_shard *shard, const Header *header, const char *command)
{
    *work = (struct lw_work){
        .decision = {.arena = batch->arena,
                     .worker = engine->worker,
                     .config = engine->config,
                     .header = header,
                     .subject = header->subject,
                     .now_ms = shard->progress.now_ms,
                     .published_ms =
                         LW_MAX(shard->progress.now_ms, batch->wall_ms - batch->lead_ms),
                     .work = work},
        .engine = engine,
        .batch = batch,
        .shard = shard,
        .head_slot = lw_table_slot(&shard->table, lw_table_key(batch->arena, header->subject, "")),
        .undo_count = shard->table.undo_count,
        .output_count = batch->outputs.count,
        .dry_run = header->dry_run,
    };
    const PartitionState *state = lw_partition_state(work);
    work->seasons = (uint32_t)state->n_seasons;
    work->realm_changes = (uint32_t)state->n_realm_changes;
    start(work, command);
}

void lw_work_begin(struct lw_work *work, const struct lw_engine *engine, struct lw_batch *batch,
                   struct lw_shard *shard, const Header *header, const char *command)
{
    lw_work_open(work, engine, batch, shard, header, command);
    if (!lw_catch_up_is_due(work))
        return;
    lw_catch_up(work);
    lw_work_open(work, engine, batch, shard, header, command);
}

static bool fits(const void *message)
{
    return message == NULL || lw_message_size(message) <= LW_OUTPUT_MAX_BYTES;
}

/* Sizing the audit event costs as much as packing it, so a small one is packed here, and kept. */
static bool audit_fits(struct lw_work *work)
{
    uint8_t buffer[LW_PACK_SMALL_BYTES];
    struct lw_bytes small;
    if (!lw_pack_small(&work->decision.audit->base, buffer, &small))
        return fits(work->decision.audit);
    work->packed_audit =
        (struct lw_bytes){lw_arena_copy(work->decision.arena, small.data, small.size), small.size};
    return true;
}

static bool outputs_fit(struct lw_work *work)
{
    for (size_t i = 0; i < work->notice_count; i++)
        if (!fits(work->notices[i].body))
            return false;
    return !work->too_large && fits(work->reply) && audit_fits(work);
}

/* A rule's own reason wins, since it may be the longer one. */
static void audit_reason(struct lw_decision *decision)
{
    const AuditEvent *audit = decision->audit;
    if (decision->header->reason[0] == '\0')
        return;
    for (size_t i = 0; i < audit->n_facts; i++)
        if (lw_text_equal(audit->facts[i]->name, "reason"))
            return;
    lw_audit_fact(decision, "reason", "%s", decision->header->reason);
}

static void audit_request(struct lw_work *work, lw_verdict verdict)
{
    const struct lw_input *input = work->input;
    AuditEvent *audit = work->decision.audit;
    if (input == NULL)
        return;
    if (input->kind >= LW_REQUEST || (input->kind == LW_EVENT && lw_work_did_something(work)))
        audit_reason(&work->decision);
    for (size_t i = 0; verdict == REFUSAL_NONE && i < input->lines.count; i++)
        LW_APPEND(work->decision.arena, audit->order_lines, audit->n_order_lines,
                  LW_BORROW(input->lines.items[i].what));
    audit->receipt_kept = verdict == REFUSAL_NONE && input->kind == LW_REQUEST &&
                          input->receipted && input->keeps_receipt;
}

/* A rule that found no realm for a ledger saw zeros, so its answer or its refusal may be wrong. */
static lw_verdict check_realm(struct lw_work *work, lw_verdict verdict)
{
    bool is_query = work->input != NULL && work->input->kind == LW_QUERY;
    if (verdict == REFUSAL_NONE && !is_query && !work->unresolved.changed)
        return verdict;
    work->reply = NULL;
    return lw_realm_refusal(work);
}

lw_verdict lw_work_run(struct lw_work *work, lw_rule *rule)
{
    struct lw_decision *decision = &work->decision;
    lw_verdict verdict = rule(decision);
    if (work->unresolved.ledger != NULL)
        verdict = check_realm(work, verdict);
    if (verdict == REFUSAL_NONE)
        decision->worker->custody->settle(decision);
    audit_request(work, verdict);
    bool fit = outputs_fit(work);
    if (verdict == REFUSAL_NONE && fit && !work->dry_run)
        return verdict;

    const AuditEvent *undone = decision->audit;
    lw_table_roll_back(&work->shard->table, work->undo_count);
    work->batch->outputs.count = work->output_count;
    start(work, undone->command);
    if (!fit) {
        work->reply = NULL;
        return lw_refuse(decision, REFUSAL_TOO_LARGE,
                         "The outcome would be too large to record. Ask for less at once.");
    }
    if (work->dry_run) {
        /* The real command will roll the same, and nobody may know that beforehand. */
        if (undone->n_rolls > 0)
            work->reply = NULL;
        return verdict;
    }
    decision->audit->outcome = undone->outcome;
    decision->audit->facts = undone->facts;
    decision->audit->n_facts = undone->n_facts;
    return verdict;
}

void lw_work_refuse(struct lw_work *work, lw_verdict verdict)
{
    struct lw_decision *decision = &work->decision;
    LW_ASSERT(work->packed_audit.data == NULL);
    decision->audit->refusal =
        lw_refusal_new(decision->arena, decision->worker, verdict, work->refusal_message);
}

bool lw_work_did_something(const struct lw_work *work)
{
    const AuditEvent *audit = work->decision.audit;
    size_t entries = audit->n_rolls + audit->n_movements + audit->n_flows + audit->n_sent +
                     audit->n_facts + audit->n_delivery_steps + audit->n_case_ids + audit->n_debts;
    return entries > 0 || audit->outcome[0] != '\0' || work->reference_count > 0 ||
           (work->shard->table.undo_count != work->undo_count && !work->housekeeping);
}

static void emit_audit(struct lw_work *work)
{
    struct lw_decision *decision = &work->decision;
    work->head->sequence = decision->audit->sequence;
    work->head->seasons = work->seasons;
    work->head->realm_changes = work->realm_changes;
    if (work->input != NULL && work->input->seal.size > 0)
        lw_seal_note(work);
    Row *row = lw_slot_draft(&work->shard->table, work->head_slot);
    row->value = lw_message_field(lw_message_pack(decision->arena, work->head));
    lw_ledger_rank(work, row);
    lw_slot_put(&work->shard->table, work->head_slot, row);
    lw_odds_tables_note(work);
    if (work->packed_audit.data == NULL)
        work->packed_audit = lw_message_pack(decision->arena, decision->audit);
    lw_batch_emit(work->batch, LW_TOPIC_AUDIT, decision->audit->worker, decision->subject,
                  lw_log_rows(work, work->packed_audit));
}

static ResultHeader *notice_header(const struct lw_work *work, const char *realm)
{
    const AuditEvent *audit = work->decision.audit;
    ResultHeader *header = LW_NEW(work->decision.arena, ResultHeader);
    header->subject = audit->subject;
    header->command = audit->command;
    header->sequence = work->head->sequence;
    header->decided_at_ms = audit->decided_at_ms;
    header->config_version = audit->config_version;
    if (work->used_realm != NULL)
        header->realm = realm[0] != '\0' ? lw_text_caseless(work->decision.arena, realm)
                                         : LW_BORROW(work->used_realm);
    if (audit->n_case_ids > 0)
        header->case_id = audit->case_ids[0];
    return header;
}

void lw_work_finish(struct lw_work *work, bool audited)
{
    struct lw_decision *decision = &work->decision;
    const AuditEvent *audit = decision->audit;
    const char *reply_to = decision->header->reply_to;
    if (audited && !decision->header->dry_run)
        emit_audit(work);

    if (work->input != NULL && (work->input->receipted || reply_to[0] != '\0')) {
        ResultHeader *header = notice_header(work, "");
        header->request_id = audit->request_id;
        header->refusal = audit->refusal;
        header->dry_run = decision->header->dry_run;
        header->echo = decision->header->echo;
        if (lw_watermark_may_replace(work))
            header->acknowledge_to =
                LW_BORROW(lw_topic_partition_key(decision->arena, work->shard->table.partition));
        work->result = lw_result_pack(decision->arena, decision->worker, header, work->reply);
    }
    if (reply_to[0] != '\0' && !work->deferred)
        lw_batch_emit(work->batch, LW_TOPIC_RESULTS, audit->worker, reply_to, work->result);
    for (size_t i = 0; i < work->notice_count; i++)
        lw_batch_emit(work->batch, LW_TOPIC_RESULTS, audit->worker, work->notices[i].server,
                      lw_result_pack(decision->arena, decision->worker,
                                     notice_header(work, work->notices[i].realm),
                                     work->notices[i].body));
}
