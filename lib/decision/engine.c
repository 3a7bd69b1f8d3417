/*
 * How a record is handled:
 *
 *     tick ----------------------------> wake-ups
 *     its subject has moved -----------> its new partition
 *     not a command that can be refused -> dead letter
 *     claims an origin, no valid seal --> dead letter
 *     decided before ------------------> its first result again
 *     may have been decided before ----> refusal; a stake becomes a case
 *     else ----------------------------> its rule; on a refusal the stake goes back
 */
#include "decision/engine.h"

#include "base/checked.h"
#include "decision/admin.h"
#include "decision/defer.h"
#include "decision/growth.h"
#include "decision/receipt.h"
#include "decision/seal.h"

enum {
    /* One forward jump of a broker's clock moves time at most this far past our own. */
    AHEAD_MAX_MS = 60 * 1000,
    /* Time goes back only if both clocks are this far behind it: it came from clocks since mended.
     */
    BEHIND_MAX_MS = 5 * 60 * 1000,
    DEAD_LETTER_PART_MAX_BYTES = 1100000,
};

static void advance_time(Progress *progress, int64_t appended_at_ms, int64_t wall_ms)
{
    int64_t told_ms = LW_MIN(appended_at_ms, wall_ms + AHEAD_MAX_MS);
    bool mended =
        appended_at_ms > 0 && LW_MAX(appended_at_ms, wall_ms) < progress->now_ms - BEHIND_MAX_MS;
    int64_t earlier_ms = progress->now_ms;
    if (told_ms > progress->now_ms || mended)
        progress->now_ms = told_ms;
    lw_dice_period_advance(progress, earlier_ms);
}

static ProtobufCBinaryData clip(struct lw_bytes bytes, protobuf_c_boolean *truncated)
{
    *truncated |= bytes.size > DEAD_LETTER_PART_MAX_BYTES;
    bytes.size = LW_MIN(bytes.size, DEAD_LETTER_PART_MAX_BYTES);
    return lw_message_field(bytes);
}

void lw_engine_dead_letter(const struct lw_engine *engine, struct lw_batch *batch,
                           const struct lw_record *record, lw_verdict cause, const char *message)
{
    const char *worker = engine->worker->contract->name;
    DeadLetter *letter = LW_NEW(batch->arena, DeadLetter);
    letter->worker = LW_BORROW(worker);
    letter->cause = lw_refusal_new(batch->arena, engine->worker, cause, message);
    letter->topic = LW_BORROW(engine->commands_topic);
    letter->partition = record->partition;
    letter->offset = record->offset;
    letter->appended_at_ms = record->appended_at_ms;
    letter->key = clip(record->key, &letter->truncated);
    letter->value = clip(record->value, &letter->truncated);
    lw_batch_emit(batch, LW_TOPIC_DEAD_LETTERS, worker, worker,
                  lw_message_pack(batch->arena, letter));
}

/* The sender hears of it if the header can be trusted, so that it stops resending. */
static struct lw_outcome bury(const struct lw_engine *engine, struct lw_batch *batch,
                              const struct lw_shard *shard, const struct lw_input *input)
{
    lw_engine_dead_letter(engine, batch, &input->record, input->fault, input->fault_message);
    Refusal *refusal =
        lw_refusal_new(batch->arena, engine->worker, input->fault, input->fault_message);
    if (input->header != NULL && input->header->reply_to[0] != '\0') {
        ResultHeader *header = LW_NEW(batch->arena, ResultHeader);
        header->subject = input->header->subject;
        header->request_id = input->header->request_id;
        header->command = LW_BORROW(input->name);
        header->refusal = refusal;
        header->decided_at_ms = shard->progress.now_ms;
        header->config_version = LW_BORROW(engine->config_version);
        header->dead_lettered = true;
        lw_batch_emit(batch, LW_TOPIC_RESULTS, engine->worker->contract->name,
                      input->header->reply_to,
                      lw_result_pack(batch->arena, engine->worker, header, NULL));
    }
    return (struct lw_outcome){input->name, LW_DEAD_LETTERED, refusal->code};
}

/* What cannot be a case stays on record as a dead letter. */
static void impound(struct lw_work *work, lw_verdict verdict)
{
    const struct lw_input *input = work->input;
    struct lw_bytes command = input->internal ? input->command_bytes : (struct lw_bytes){0};
    if (!work->decision.worker->custody->impound(&work->decision, command))
        lw_engine_dead_letter(work->engine, work->batch, &input->record, verdict,
                              work->refusal_message);
}

static void refuse_unjudged(struct lw_work *work, lw_verdict verdict)
{
    bool staked = work->input->stake != NULL;
    lw_work_refuse(work, verdict);
    if (staked || work->input->internal)
        impound(work, verdict);
    lw_work_finish(work, work->input->internal || work->input->kind >= LW_REQUEST);
    if (staked)
        lw_receipt_write_doubt(work);
}

static void judge(struct lw_work *work)
{
    const struct lw_input *input = work->input;
    lw_verdict verdict = input->fault;
    work->refusal_message = input->fault_message;
    if (verdict == REFUSAL_NONE && input->header->called_off)
        verdict = REFUSAL_CALLED_OFF;
    if (verdict == REFUSAL_NONE && input->header->realm[0] != '\0')
        verdict = lw_realm_admit(work);
    if (verdict == REFUSAL_NONE && input->command->pausable && !input->internal)
        verdict = lw_pause_check(work);
    if (verdict == REFUSAL_NONE)
        verdict = lw_defer_recover(work, lw_work_run(work, input->command->decide));
    if (input->kind == LW_QUERY) {
        const AuditEvent *audit = work->decision.audit;
        LW_ASSERT(work->shard->table.undo_count == work->undo_count &&
                  audit->n_movements + audit->n_rolls + audit->n_sent == 0);
    }
    if (verdict != REFUSAL_NONE) {
        lw_work_refuse(work, verdict);
        if (input->internal)
            impound(work, verdict);
        else
            work->decision.worker->custody->settle(&work->decision);
    }
    if (input->stake != NULL)
        work->head->staked_at_ms =
            LW_MAX(work->head->staked_at_ms, lw_receipt_first_issued_ms(input));
    lw_work_finish(work, input->internal || input->kind >= LW_REQUEST ||
                             (input->kind == LW_EVENT && lw_work_did_something(work)));
    if (input->receipted && !work->dry_run)
        lw_receipt_write(work);
}

static bool is_repeat(struct lw_work *work)
{
    bool sealed = work->input->seal.size > 0;
    if (sealed && lw_seal_is_copy(work))
        return true;
    if (!work->input->receipted || !lw_receipt_repeat(work))
        return false;
    /* The sender's audit event lists this command, so the log must show how it ended. */
    if (sealed) {
        lw_audit_outcome(&work->decision, "paid_before");
        lw_work_finish(work, true);
    }
    return true;
}

static struct lw_outcome decide_command(const struct lw_engine *engine, struct lw_batch *batch,
                                        struct lw_shard *shard, const struct lw_input *input)
{
    struct lw_work work;
    lw_work_begin(&work, engine, batch, shard, input->header, input->name);
    work.input = input;
    work.decision.stake = input->stake;
    work.decision.body = input->body;
    if (is_repeat(&work))
        return (struct lw_outcome){input->name, LW_REPEATED, ""};

    lw_verdict doubt = input->receipted ? lw_receipt_judge(&work) : REFUSAL_NONE;
    if (doubt != REFUSAL_NONE)
        refuse_unjudged(&work, doubt);
    else
        judge(&work);
    const Refusal *refusal = work.decision.audit->refusal;
    return refusal != NULL ? (struct lw_outcome){input->name, LW_REFUSED, refusal->code}
                           : (struct lw_outcome){input->name, LW_APPLIED, ""};
}

static void decide(const struct lw_engine *engine, struct lw_batch *batch, struct lw_shard *shard,
                   const struct lw_input *input)
{
    advance_time(&shard->progress, input->record.appended_at_ms, batch->wall_ms - batch->leap_ms);
    shard->progress.input_offset = input->record.offset + 1;
    lw_seal_start_grace(&shard->progress, batch->wall_ms);
    if (shard->adoption.is_due && engine->realms != NULL)
        lw_realms_adopt(engine, batch, shard);
    if (input->is_tick) {
        lw_wake_due(engine, batch, shard);
        return;
    }
    if (lw_growth_forward(engine, batch, &shard->progress, input))
        return;
    const char *forgery =
        input->internal && !input->dead ? lw_seal_fault(engine, &shard->progress, input) : NULL;
    if (forgery != NULL) {
        struct lw_input *forged = lw_arena_copy(batch->arena, input, sizeof *input);
        forged->fault = REFUSAL_BAD_HEADER;
        forged->fault_message = forgery;
        forged->dead = true;
        input = forged;
    }
    LW_APPEND(batch->arena, batch->outcomes, batch->outcome_count,
              input->dead ? bury(engine, batch, shard, input)
                          : decide_command(engine, batch, shard, input));
}

bool lw_engine_decide(const struct lw_engine *engine, struct lw_batch *batch,
                      struct lw_shard *shard, const struct lw_input *input)
{
    jmp_buf escape;
    shard->table.escape = &escape;
    bool failed = false;
    if (setjmp(escape) == 0)
        decide(engine, batch, shard, input);
    else
        failed = true;
    shard->table.escape = NULL;
    return !failed;
}

bool lw_engine_survey(const struct lw_engine *engine, struct lw_shard *shard, bool *must_wait)
{
    *must_wait = false;
    if (engine->realms == NULL || engine->realms->hash == shard->adoption.file_hash)
        return true;
    jmp_buf escape;
    shard->table.escape = &escape;
    bool failed = false;
    if (setjmp(escape) == 0)
        *must_wait = !lw_realms_survey(engine, shard);
    else
        failed = true;
    shard->table.escape = NULL;
    return !failed;
}

static void prepare(struct lw_shard *shard, const struct lw_input *const *inputs, size_t count)
{
    struct lw_needs needs = {.arena = shard->table.arena, .has_realms = shard->progress.has_realms};
    for (size_t i = 0; i < count; i++) {
        const struct lw_input *input = inputs[i];
        if (input->is_tick || input->dead)
            continue;
        needs.header = input->header;
        needs.body = input->body;
        lw_row_want(&needs, "");
        if (input->receipted)
            lw_receipt_want(&needs, input);
        if (input->fault == REFUSAL_NONE && input->command->needs != NULL)
            input->command->needs(&needs);
    }
    lw_table_load(&shard->table, needs.keys, needs.key_count);
}

bool lw_engine_prepare(struct lw_shard *shard, const struct lw_input *const *inputs, size_t count)
{
    jmp_buf escape;
    shard->table.escape = &escape;
    bool failed = false;
    if (setjmp(escape) == 0)
        prepare(shard, inputs, count);
    else
        failed = true;
    shard->table.escape = NULL;
    return !failed;
}
