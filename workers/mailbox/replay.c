/*
 * Dead letters that an operator sends again. The row that records the replay and the resent command
 * are written in one transaction.
 */
#include "decision/input.h"
#include "decision/wire.h"
#include "game/contracts.h"
#include "workers/mailbox/rules.h"

static lw_verdict check_subject(struct lw_decision *decision)
{
    return lw_text_starts_with(decision->subject, "dead-letter:")
               ? REFUSAL_NONE
               : lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                           "The subject must be \"dead-letter:\" and the letter's id.");
}

lw_verdict get_replay_decide(struct lw_decision *decision)
{
    LW_TRY(check_subject(decision));
    DeadLetterReplay *replay = LW_ROW(decision, DeadLetterReplay, REPLAY_ROW);
    if (replay != NULL)
        replay->done_before = true;
    lw_reply(decision, replay != NULL ? replay : LW_NEW(decision->arena, DeadLetterReplay));
    return REFUSAL_NONE;
}

static struct lw_bytes join(struct lw_arena *arena, const ReplayDeadLetter *replay)
{
    size_t size = 0;
    for (size_t i = 0; i < replay->n_parts; i++)
        size += replay->parts[i].len;
    uint8_t *data = LW_ALLOC(arena, uint8_t, size);
    for (size_t i = 0, at = 0; i < replay->n_parts; at += replay->parts[i++].len)
        if (replay->parts[i].len > 0)
            memcpy(data + at, replay->parts[i].data, replay->parts[i].len);
    return (struct lw_bytes){data, size};
}

/* NULL unless the worker can read it. Its header's texts go into our audit event. */
static const Header *header_of(struct lw_arena *arena, const struct lw_contract *worker,
                               struct lw_bytes command)
{
    struct lw_wire_check wire = lw_wire_check(arena, worker->command, command);
    if (wire.undecodable || wire.header_fault != NULL)
        return NULL;
    const CommandEnvelope *envelope = LW_UNPACK(arena, CommandEnvelope, command);
    const Header *header = envelope != NULL ? envelope->header : NULL;
    return header != NULL && lw_subject_is_well_formed(header->subject) ? header : NULL;
}

/* Anyone who may replay could write these bytes, so they go as a sender's and leave a receipt. */
static struct lw_bytes as_a_senders(struct lw_arena *arena, const struct lw_contract *worker,
                                    struct lw_bytes bytes)
{
    struct lw_wire_check wire = lw_wire_check(arena, worker->command, bytes);
    CommandEnvelope *command = wire.body_fault == NULL && wire.stake_fault == NULL
                                   ? lw_message_unpack(arena, worker->command, wire.command)
                                   : NULL;
    if (command == NULL)
        return wire.command;
    command->header->origin = LW_BORROW("");
    command->header->stream = command->header->position = 0;
    return lw_message_pack(arena, command);
}

lw_verdict replay_decide(struct lw_decision *decision)
{
    const ReplayDeadLetter *replay = LW_COMMAND(decision, ReplayDeadLetter);
    LW_TRY(check_subject(decision));
    if (LW_ROW(decision, DeadLetterReplay, REPLAY_ROW) != NULL)
        return get_replay_decide(decision);
    if (*lw_text_trim(decision->arena, decision->header->actor) == '\0')
        return REFUSAL_NO_WHO_OR_WHY;
    LW_TRY(lw_begin_change(decision, replay->reason, replay->dry_run));
    const struct lw_contract *worker = lw_contract_named(replay->worker);
    struct lw_bytes command = join(decision->arena, replay);
    const Header *header = worker != NULL ? header_of(decision->arena, worker, command) : NULL;
    if (header == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "This cannot be replayed: its worker is unknown, or it has no valid "
                         "header and subject.");

    if (header->origin[0] != '\0')
        command = as_a_senders(decision->arena, worker, command);
    lw_forward(decision, worker, header->subject, command);
    lw_audit_fact(decision, "worker", "%s", worker->name);
    lw_audit_fact(decision, "subject", "%s", header->subject);
    if (header->request_id[0] != '\0')
        lw_audit_fact(decision, "request", "%s", header->request_id);
    DeadLetterReplay *mark = LW_REPLY(decision, DeadLetterReplay);
    mark->replayed_at_ms = decision->now_ms;
    mark->actor = decision->header->actor;
    mark->reason = lw_text_clip(decision->arena, replay->reason, REASON_MAX_BYTES);
    lw_row_put(decision, REPLAY_ROW, mark);
    return REFUSAL_NONE;
}
