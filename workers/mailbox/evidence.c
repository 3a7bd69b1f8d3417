/*
 * Settles hand-overs and stakes that are in doubt, from the player's save. Each belongs to one
 * visit. If a server is asked while it has the player in a different visit, it has already loaded
 * everything that the first visit will ever save, so its answer is final. This needs no clock and
 * no ordering of claims.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "workers/mailbox/rules.h"

static const char GONE[] = "EVIDENCE_GONE";
static const char another_save[] =
    "The player joined with a save that lacks this server's evidence. Check that the servers of "
    "one realm share their inventories, and that the evidence is synced with them.";
static const char cannot_tell[] = "The player's save cannot tell whether these goods moved.";

const char *visit_id(const Visit *visit)
{
    return visit != NULL ? visit->id : "";
}

bool visit_keeps_evidence(const Visit *visit)
{
    return visit != NULL && visit->save_id != 0;
}

void evidence_distrust(struct lw_decision *decision, Delivery *delivery)
{
    HandoverTerms *terms = delivery_terms(decision, delivery);
    if (!visit_keeps_evidence(terms->visit))
        return;
    terms->visit->save_id = 0;
    delivery_put(decision, delivery);
}

static void refer_delivery(struct lw_decision *decision, Delivery *delivery, const char *code,
                           const char *message)
{
    evidence_distrust(decision, delivery);
    if (delivery->state == DELIVERY_STATE_HELD)
        handover_doubt(decision, delivery, code, message);
    else
        handover_restate(decision, delivery, code, message);
}

static void refer_stake(struct lw_decision *decision, Case *open, const char *code,
                        const char *message)
{
    window_leave(decision, open->realm, case_row(decision, open->case_id));
    open->awaits_save = false;
    open->cause = case_cause(decision, code, message);
    case_file(decision, open);
}

static bool can_vouch(const Visit *now, const Visit *then)
{
    return now != NULL && now->save_id == then->save_id;
}

static SaveQuestion *question_about(struct lw_decision *decision, Visit *then, char *mark)
{
    SaveQuestion *question = LW_NEW(decision->arena, SaveQuestion);
    question->mark = mark;
    question->visit = then;
    return question;
}

/* Each of these two returns the question to ask, or NULL. */
static SaveQuestion *review_delivery(struct lw_decision *decision, const PlayerClaimRow *claim,
                                     Delivery *delivery)
{
    const HandoverTerms *terms = delivery_terms(decision, delivery);
    if (delivery->state == DELIVERY_STATE_HELD &&
        lw_text_equal(visit_id(terms->visit), visit_id(claim->visit)))
        return NULL;
    if (terms->unstarted) {
        handover_take_back(decision, delivery);
        queue_add(decision, delivery);
        return NULL;
    }
    if (!visit_keeps_evidence(terms->visit))
        return NULL;
    if (!can_vouch(claim->visit, terms->visit)) {
        /* While it is held, its server may be about to say. */
        if (delivery->state == DELIVERY_STATE_HELD)
            evidence_distrust(decision, delivery);
        else
            refer_delivery(decision, delivery, GONE, another_save);
        return NULL;
    }
    SaveQuestion *question =
        question_about(decision, terms->visit,
                       lw_text_format(decision->arena, "%" PRIu64 "/%s", delivery->handover,
                                      delivery->delivery_id));
    question->delivery_id = delivery->delivery_id;
    question->handover = delivery->handover;
    return question;
}

static SaveQuestion *review_stake(struct lw_decision *decision, const PlayerClaimRow *claim,
                                  Case *open)
{
    Visit *then = open->unsent->visit;
    if (lw_text_equal(then->id, visit_id(claim->visit)))
        return NULL;
    if (!can_vouch(claim->visit, then)) {
        refer_stake(decision, open, GONE, another_save);
        return NULL;
    }
    SaveQuestion *question = question_about(decision, then, open->request_id);
    question->case_id = open->case_id;
    return question;
}

static SaveQuestion *review_row(struct lw_decision *decision, const PlayerClaimRow *claim,
                                const char *row, size_t *bytes)
{
    if (lw_text_starts_with(row, CASE_INDEX "/")) {
        Case *open = LW_ROW(decision, Case, row);
        if (open != NULL && open->awaits_save) {
            *bytes += lw_message_size(open);
            return review_stake(decision, claim, open);
        }
    } else {
        Delivery *delivery = LW_ROW(decision, Delivery, row);
        if (delivery != NULL && delivery->state != DELIVERY_STATE_PENDING &&
            lw_text_equal_any_case(delivery_terms(decision, delivery)->realm, claim->realm)) {
            *bytes += lw_message_size(delivery);
            return review_delivery(decision, claim, delivery);
        }
    }
    window_leave(decision, claim->realm, row);
    return NULL;
}

void evidence_review(struct lw_decision *decision, PlayerClaimRow *claim)
{
    CheckSave *check = LW_NEW(decision->arena, CheckSave);
    check->visit_id = LW_BORROW(visit_id(claim->visit));
    for (size_t rows = 0, bytes = 0;
         claim->n_unreviewed > 0 && rows < STEP_MAX_ROWS && bytes < STEP_MAX_BYTES; rows++) {
        SaveQuestion *question = review_row(decision, claim, *claim->unreviewed, &bytes);
        if (question != NULL)
            LW_APPEND(decision->arena, check->questions, check->n_questions, question);
        claim->unreviewed++;
        claim->n_unreviewed--;
    }
    if (check->n_questions > 0)
        lw_notify(decision, claim->server_id, check);
}

struct goods {
    Good **items;
    size_t count;
};

/* Leaves in the list what the save covers, and returns the rest. */
static struct goods take_outside(struct lw_arena *arena, Good **goods, size_t *count,
                                 const uint32_t *places, size_t place_count)
{
    bool *is_outside = LW_ALLOC(arena, bool, *count + 1);
    for (size_t i = 0; i < place_count; i++)
        is_outside[LW_MIN(places[i], *count)] = true;
    struct goods outside = {0};
    size_t kept = 0;
    for (size_t i = 0; i < *count; i++) {
        if (is_outside[i])
            LW_APPEND(arena, outside.items, outside.count, goods[i]);
        else
            goods[kept++] = goods[i];
    }
    *count = kept;
    return outside;
}

static void give_again(struct lw_decision *decision, Delivery *delivery)
{
    static const char code[] = "OUTSIDE_SAVE";
    static const char message[] = "The server stopped before it saved this delivery. These goods "
                                  "act outside the save, so they may have been given.";
    const HandoverTerms *terms = delivery_terms(decision, delivery);
    size_t count = delivery->n_goods;
    struct goods outside = take_outside(decision->arena, delivery->goods, &count,
                                        terms->outside_save, terms->n_outside_save);
    if (count == 0) {
        refer_delivery(decision, delivery, code, message);
        return;
    }
    delivery->n_goods = count;
    handover_take_back(decision, delivery);
    if (outside.count > 0) {
        Case *rest = case_new(decision, CASE_KIND_GOODS, code, message);
        rest->goods = outside.items;
        rest->n_goods = outside.count;
        rest->server_id = delivery->server_id;
        rest->delivery_id = delivery->delivery_id;
        rest->handover = delivery->handover;
        case_file(decision, rest);
    }
    claim_offer(decision, delivery);
}

static void audit_finding(struct lw_decision *decision, const SaveQuestion *answer)
{
    static const char *const findings[] = {
        [SAVE_FINDING_UNSPECIFIED] = "cannot_tell",
        [SAVE_FINDING_MOVED] = "moved",
        [SAVE_FINDING_NOT_MOVED] = "not_moved",
    };
    lw_audit_outcome(decision, "doubt_settled");
    lw_audit_fact(decision, "save", "%s", findings[answer->finding]);
}

static void settle_delivery(struct lw_decision *decision, const SaveQuestion *answer)
{
    Delivery *delivery = delivery_get(decision, answer->delivery_id);
    if (delivery == NULL || delivery->state == DELIVERY_STATE_PENDING ||
        delivery->handover != answer->handover ||
        !visit_keeps_evidence(delivery_terms(decision, delivery)->visit))
        return;
    audit_finding(decision, answer);
    if (answer->finding == SAVE_FINDING_MOVED)
        handover_confirm(decision, delivery);
    else if (answer->finding == SAVE_FINDING_NOT_MOVED)
        give_again(decision, delivery);
    else
        refer_delivery(decision, delivery, GONE, cannot_tell);
}

static void settle_stake(struct lw_decision *decision, const SaveQuestion *answer)
{
    Case *open = case_get(decision, answer->case_id);
    if (open == NULL || !open->awaits_save || open->unsent == NULL)
        return;
    audit_finding(decision, answer);
    lw_audit_fact(decision, "request", "%s", open->request_id);
    if (answer->finding == SAVE_FINDING_NOT_MOVED) {
        struct goods outside =
            take_outside(decision->arena, open->goods, &open->n_goods, open->unsent->outside_save,
                         open->unsent->n_outside_save);
        if (outside.count == 0) {
            case_close(decision, open->case_id);
            return;
        }
        open->goods = outside.items;
        open->n_goods = outside.count;
        open->unsent = NULL;
        refer_stake(decision, open, "OUTSIDE_SAVE",
                    "The server stopped before it saved this stake. These goods are outside the "
                    "save, so they may have been taken. If they were, they are owed.");
    } else if (answer->finding == SAVE_FINDING_MOVED &&
               case_call_off(decision, open) == REFUSAL_NONE) {
        case_close(decision, open->case_id);
    } else {
        refer_stake(decision, open, GONE, cannot_tell);
    }
}

lw_verdict report_save_decide(struct lw_decision *decision)
{
    const SaveQuestion *answer = LW_COMMAND(decision, ReportSave)->answer;
    if (answer == NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "The report has no answer.");
    if (*answer->case_id != '\0')
        settle_stake(decision, answer);
    else
        settle_delivery(decision, answer);
    return REFUSAL_NONE;
}
