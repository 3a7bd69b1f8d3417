/*
 * Checks that every command that a worker sends is applied once, and that a deposit holds what was
 * delivered. The sender's event and the receiver's are in different topics, so either may be read
 * first, and is kept until the other is read.
 */
#include <stdlib.h>

#include "tools/audit/verify/checks.h"

enum {
    GOODS_UNKNOWN,
    GOODS_KNOWN
};

struct half {
    const char *id;
    int goods_state;
    uint64_t goods;
};

/* The command's name is part of it, so that one applied as another matches nothing. */
static const char *id_of(struct lw_verifier *verifier, const char *command, const char *origin,
                         const char *request_id)
{
    return lw_text_format(&verifier->scratch, "'%s' from %s with the id %s", command, origin,
                          request_id);
}

static void keep(struct lw_verifier *verifier, struct open_list *list, struct half half)
{
    struct open_item *item = open_item_add(list, half.id);
    item->source = verifier->subject;
    item->sequence = verifier->event->sequence;
    item->state = half.goods_state;
    item->goods = half.goods;
}

static void report_lost(struct lw_verifier *verifier, const struct subject *target,
                        const struct open_item *sent)
{
    violate_at(verifier, sent->source, sent->sequence, "command",
               "The command %s was sent to %s about %s and never applied.", sent->id,
               worker_of(verifier, target), subjects_name(&verifier->scratch, target));
}

/* One subject's commands for another keep their order, so one that is overtaken is lost. */
static void report_overtaken(struct lw_verifier *verifier, struct open_lists *target,
                             const struct subject *sender, uint64_t sequence,
                             const struct open_item *stop)
{
    if (!history_is_whole(target->subject))
        return;
    struct open_item *next;
    for (struct open_item *sent = TAILQ_FIRST(&target->sent_here); sent != stop; sent = next) {
        next = TAILQ_NEXT(sent, link);
        if (sent->source == sender && sent->sequence < sequence) {
            report_lost(verifier, target->subject, sent);
            open_item_remove(&target->sent_here, sent);
        }
    }
}

static void match(struct lw_verifier *verifier, struct open_list *list, struct open_item *other,
                  struct half half)
{
    if (other->state == GOODS_KNOWN && half.goods_state == GOODS_KNOWN &&
        other->goods != half.goods)
        violate(verifier, "goods", "The command %s put other goods in the mailbox than were sent.",
                half.id);
    verifier->result.commands_applied++;
    open_item_remove(list, other);
}

static bool is_deposit_for(const SentCommand *sent, const char *player)
{
    return lw_text_equal(sent->subject, player) && lw_text_equal(sent->command, "deposit");
}

/* With two deposits for one player, the log does not say which goods are in which. */
static struct half sent_half(struct lw_verifier *verifier, const SentCommand *sent)
{
    const AuditEvent *event = verifier->event;
    struct half half = {.id = id_of(verifier, sent->command, event->worker, sent->request_id)};
    size_t deposits = 0;
    for (size_t i = 0; i < event->n_sent; i++)
        deposits += is_deposit_for(event->sent[i], sent->subject);
    if (deposits != 1 || !is_deposit_for(sent, sent->subject))
        return half;
    /* The mailbox also passes on deposits that were waiting in a case or under a name. */
    if (event->n_flows == 0 && lw_text_equal(event->worker, "mailbox"))
        return half;
    half.goods_state = GOODS_KNOWN;
    for (size_t i = 0; i < event->n_flows; i++) {
        const Flow *flow = event->flows[i];
        if (flow->kind == FLOW_KIND_DELIVERED && lw_text_equal(flow->player, sent->subject))
            half.goods += good_digest(&verifier->scratch, flow->good);
    }
    return half;
}

static void check_sent(struct lw_verifier *verifier, const SentCommand *sent)
{
    struct open_lists *target =
        lists_of(verifier, subject_named(verifier, sent->worker, sent->subject));
    struct half half = sent_half(verifier, sent);
    struct open_item *applied = open_item_find(&target->applied_here, half.id);
    if (applied == NULL) {
        keep(verifier, &target->sent_here, half);
        return;
    }
    report_overtaken(verifier, target, verifier->subject, verifier->event->sequence, NULL);
    match(verifier, &target->applied_here, applied, half);
}

static void check_applied(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    struct open_lists *target = lists_of(verifier, verifier->subject);
    struct half half = {.id = id_of(verifier, event->command, event->origin, event->request_id),
                        .goods_state = event->refusal == NULL ? GOODS_KNOWN : GOODS_UNKNOWN};
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        for (size_t j = 0; step->kind == DELIVERY_STEP_KIND_DEPOSITED && j < step->n_goods; j++)
            half.goods += good_digest(&verifier->scratch, step->goods[j]);
    }
    if (event->refusal != NULL && event->n_case_ids == 0)
        violate(verifier, "command", "The command %s was refused, and no case was opened.",
                half.id);

    struct open_item *sent = open_item_find(&target->sent_here, half.id);
    if (sent == NULL) {
        keep(verifier, &target->applied_here, half);
        return;
    }
    report_overtaken(verifier, target, sent->source, sent->sequence, sent);
    match(verifier, &target->sent_here, sent, half);
}

void check_commands(struct lw_verifier *verifier)
{
    if (verifier->event->origin[0] != '\0')
        check_applied(verifier);
    for (size_t i = 0; i < verifier->event->n_sent; i++)
        check_sent(verifier, verifier->event->sent[i]);
}

/* Whether the event that would have sent it was read. An id is "worker:subject:sequence:n". */
static bool sender_was_read(struct lw_verifier *verifier, const char *id)
{
    char *worker = lw_text_copy(&verifier->scratch, strrchr(id, ' ') + 1);
    char *parts[2];
    for (size_t i = 0; i < LW_COUNT(parts); i++) {
        parts[i] = strrchr(worker, ':');
        if (parts[i] == NULL)
            return true;
        *parts[i]++ = '\0';
    }
    char *name = strchr(worker, ':');
    if (name == NULL)
        return true;
    *name++ = '\0';
    const struct subject *sender = subject_named(verifier, worker, name);
    uint64_t sequence = strtoull(parts[1], NULL, 10);
    bool may_have_expired = verifier->options.start_expired && !history_is_whole(sender);
    if (sequence > sender->sequence)
        return verifier->options.settled && !(may_have_expired && sender->sequence == 0);
    return sequence >= sender->known_from;
}

void finish_commands(struct lw_verifier *verifier, const struct open_lists *open)
{
    const struct subject *target = open->subject;
    for (const struct open_item *applied = TAILQ_FIRST(&open->applied_here); applied != NULL;
         applied = TAILQ_NEXT(applied, link)) {
        if (sender_was_read(verifier, applied->id))
            violate_at(verifier, target, applied->sequence, "command",
                       "The command %s was applied twice, or was never sent.", applied->id);
        else
            verifier->commands_without_sender++;
    }
    bool could_tell = !verifier->options.start_expired || history_is_whole(target);
    for (const struct open_item *sent = TAILQ_FIRST(&open->sent_here); sent != NULL;
         sent = TAILQ_NEXT(sent, link)) {
        if (verifier->options.settled && could_tell)
            report_lost(verifier, target, sent);
        else
            verifier->result.commands_on_their_way++;
    }
}
