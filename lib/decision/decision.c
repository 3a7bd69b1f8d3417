/* How a rule answers. */
#include "decision/decision.h"

#include <inttypes.h>

#include "decision/seal.h"

enum {
    SENTENCE_MAX_BYTES = 1000
};

static const struct lw_order no_order = {.id = "", .reason = ""};

const void *lw_command_body(const ProtobufCMessage *body, const ProtobufCMessageDescriptor *type)
{
    LW_ASSERT(body != NULL && body->descriptor == type);
    return body;
}

/* Java refuses a whole message for one bad string, and "%.40s" can cut a character in two. */
LW_PRINTF(2, 0) static char *sentence(struct lw_arena *arena, const char *format, va_list arguments)
{
    /* Most facts are a plain text, which printf takes ten times as long to copy. */
    char *text = lw_text_equal(format, "%s") ? lw_text_copy(arena, va_arg(arguments, const char *))
                                             : lw_text_vformat(arena, format, arguments);
    if (!lw_text_is_utf8(lw_text_bytes(text)))
        for (char *at = text; *at != '\0'; at++)
            if ((unsigned char)*at >= 0x80)
                *at = '?';
    return strlen(text) > SENTENCE_MAX_BYTES ? lw_text_clip(arena, text, SENTENCE_MAX_BYTES) : text;
}

lw_verdict lw_refuse(struct lw_decision *decision, lw_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    decision->work->refusal_message = sentence(decision->arena, format, arguments);
    va_end(arguments);
    return verdict;
}

void *lw_reply(struct lw_decision *decision, void *body)
{
    decision->work->reply = body;
    return body;
}

void *lw_notify(struct lw_decision *decision, const char *server, void *body)
{
    struct lw_work *work = decision->work;
    if (server[0] != '\0')
        LW_APPEND(decision->arena, work->notices, work->notice_count,
                  {lw_text_copy(decision->arena, server), body, decision->realm});
    return body;
}

const char *lw_reference(struct lw_decision *decision)
{
    return lw_text_format(decision->arena, "%s:%s:%" PRIu64 ":%" PRIu32, decision->audit->worker,
                          decision->subject, decision->audit->sequence,
                          ++decision->work->reference_count);
}

static void send_to(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
                    const void *body, struct lw_order order)
{
    LW_ASSERT(lw_worker_sends_to(decision->worker, to));
    struct lw_arena *arena = decision->arena;
    Header *header = LW_NEW(arena, Header);
    header->subject = lw_text_copy(arena, subject);
    header->request_id = LW_BORROW(lw_reference(decision));
    header->issued_at_ms = decision->now_ms;
    header->earned_at_ms = decision->earned_at_ms;
    header->server_id = decision->header->server_id;
    header->realm = LW_BORROW(decision->realm);
    header->actor = decision->header->actor;
    header->origin = decision->audit->worker;
    header->order_id = LW_BORROW(order.id);
    header->reason = LW_BORROW(order.reason);
    if (order.spelling != NULL)
        header->spelling = LW_BORROW(order.spelling);

    struct lw_bytes bytes = lw_seal_pack(decision->work, to, header, body);
    decision->work->too_large |= bytes.size > LW_INTERNAL_COMMAND_MAX_BYTES;
    lw_batch_emit(decision->work->batch, LW_TOPIC_COMMANDS, to->name, header->subject, bytes);

    SentCommand *sent = LW_NEW(arena, SentCommand);
    sent->worker = LW_BORROW(to->name);
    sent->subject = header->subject;
    sent->request_id = header->request_id;
    sent->command = LW_BORROW(
        lw_message_body_field(to->command, ((const ProtobufCMessage *)body)->descriptor)->name);
    LW_APPEND(arena, decision->audit->sent, decision->audit->n_sent, sent);
}

void lw_send(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
             const void *body)
{
    lw_send_order(decision, to, subject, body, no_order);
}

struct lw_order lw_order_of(const Header *header)
{
    bool has_own_id = header->order_id[0] != '\0' || header->origin[0] != '\0';
    return (struct lw_order){.id = has_own_id ? header->order_id : header->request_id,
                             .reason = header->reason};
}

void lw_send_order(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
                   const void *body, struct lw_order order)
{
    LW_ASSERT(lw_subject_is_well_formed(subject) || lw_text_equal(subject, decision->subject));
    send_to(decision, to, subject, body, order);
}

void lw_leave_terms_open(struct lw_decision *decision)
{
    decision->work->terms_open = true;
}

void lw_send_to_partitions(struct lw_decision *decision, const void *body)
{
    for (int32_t i = 0; i < decision->work->shard->progress.partition_count; i++)
        send_to(decision, decision->worker->contract, lw_topic_partition_key(decision->arena, i),
                body, no_order);
}

void lw_forward(struct lw_decision *decision, const struct lw_contract *to, const char *subject,
                struct lw_bytes command)
{
    LW_ASSERT(lw_subject_is_well_formed(subject));
    LW_ASSERT(lw_worker_sends_to(decision->worker, to));
    lw_batch_emit(decision->work->batch, LW_TOPIC_COMMANDS, to->name, subject, command);
}

void lw_audit_case(struct lw_decision *decision, const char *case_id)
{
    LW_APPEND(decision->arena, decision->audit->case_ids, decision->audit->n_case_ids,
              LW_BORROW(case_id));
}

void lw_audit_outcome(struct lw_decision *decision, const char *outcome)
{
    decision->audit->outcome = LW_BORROW(outcome);
}

void lw_audit_fact(struct lw_decision *decision, const char *name, const char *format, ...)
{
    Fact *fact = LW_NEW(decision->arena, Fact);
    fact->name = LW_BORROW(name);
    va_list arguments;
    va_start(arguments, format);
    fact->value = sentence(decision->arena, format, arguments);
    va_end(arguments);
    LW_APPEND(decision->arena, decision->audit->facts, decision->audit->n_facts, fact);
}
