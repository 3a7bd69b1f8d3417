/*
 * Starts, ends and lists boosters. A subject keeps its own in its head row. The subject "network"
 * also sends a copy of its list to every partition, in the transaction that holds its answer. So a
 * command that is sent after that answer is decided with the new list.
 */
#include "base/checked.h"
#include "decision/admin.h"
#include "decision/boost.h"
#include "decision/logged_rows.h"
#include "decision/realm.h"

enum {
    /* A command that waited longer for its worker has its duration counted from the decision. */
    BACKLOG_MS = 5000
};

static bool is_network(const struct lw_decision *decision)
{
    return lw_text_equal(decision->subject, LW_BOOSTERS_SUBJECT);
}

static lw_verdict check_times(struct lw_decision *decision, const StartBooster *start)
{
    if ((start->duration_ms == 0) == (start->ends_at_ms == 0))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A booster needs either a duration or an end, and not both.");
    if (start->starts_at_ms < 0 || start->ends_at_ms < 0 ||
        start->starts_at_ms > decision->now_ms + LW_BOOSTER_DURATION_MAX_MS)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A booster starts within 366 days.");
    int64_t from_ms = start->starts_at_ms != 0 ? start->starts_at_ms : decision->now_ms;
    int64_t duration_ms =
        start->duration_ms != 0 ? start->duration_ms : start->ends_at_ms - from_ms;
    if (duration_ms > LW_BOOSTER_DURATION_MAX_MS)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A booster lasts at most 366 days.");
    if (duration_ms <= 0 || from_ms + duration_ms <= decision->now_ms)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A booster must end after it starts, and in the future.");
    return REFUSAL_NONE;
}

lw_verdict lw_booster_check(struct lw_decision *decision, const StartBooster *start)
{
    const char *fault = lw_booster_multiplier_fault(start->multiplier);
    if (fault != NULL)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "%s", fault);
    if (!lw_text_is_label(start->name, LW_BOOSTER_NAME_MAX_BYTES) ||
        !lw_text_is_label(start->realm, LW_REALM_MAX_BYTES))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A booster's name has at most %d bytes and its realm at most %d, with no "
                         "control character.",
                         LW_BOOSTER_NAME_MAX_BYTES, LW_REALM_MAX_BYTES);
    if (start->crate[0] != '\0' && start->target != BOOST_TARGET_RARE)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "Only a booster of rare rewards can name a crate.");
    if (!lw_text_equal(start->realm, LW_BOOSTER_NO_REALM))
        LW_TRY(lw_realm_check(decision, start->realm));
    return check_times(decision, start);
}

static lw_verdict check_start(struct lw_decision *decision, const StartBooster *start)
{
    const struct lw_worker *worker = decision->worker;
    if (start->target == BOOST_TARGET_UNSPECIFIED || start->target != worker->boosts)
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "The %s worker does not pay what this booster multiplies.",
                         worker->contract->name);
    if (!is_network(decision) && !worker->is_subject(decision->subject))
        return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                         "A booster's subject is a player's UUID or '" LW_BOOSTERS_SUBJECT "'.");
    LW_TRY(lw_booster_check(decision, start));
    return start->crate[0] != '\0' ? worker->admit_booster(decision, start->crate) : REFUSAL_NONE;
}

static bool is_waiting(const struct lw_decision *decision, const Booster *booster)
{
    return booster->queued && booster->starts_at_ms > decision->now_ms;
}

/* Moves a booster to the first gap between equal ones that it fits. Later waiting ones give way. */
static void place(struct lw_decision *decision, size_t position)
{
    const Head *head = decision->work->head;
    Booster *booster = head->boosters[position];
    int64_t duration_ms = booster->ends_at_ms - booster->starts_at_ms;
    bool is_late = decision->published_ms - decision->now_ms > BACKLOG_MS;
    int64_t earliest_ms = is_late ? decision->published_ms : decision->now_ms, at_ms = earliest_ms;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t i = 0; i < head->n_boosters; i++) {
            const Booster *other = head->boosters[i];
            if ((i >= position && is_waiting(decision, other)) ||
                !lw_boosters_are_equal(booster, other) || other->ends_at_ms <= at_ms ||
                other->starts_at_ms >= at_ms + duration_ms)
                continue;
            at_ms = other->ends_at_ms;
            moved = true;
        }
    }
    booster->starts_at_ms = at_ms;
    booster->ends_at_ms = at_ms + duration_ms;
    booster->queued = at_ms > earliest_ms;
}

static BoosterList *list_of(struct lw_arena *arena, Booster **boosters, size_t count)
{
    BoosterList *list = LW_NEW(arena, BoosterList);
    list->boosters = boosters;
    list->n_boosters = count;
    return list;
}

/* Lines up the waiting boosters again, and tells the audit log, the servers and the partitions. */
static void publish(struct lw_decision *decision, Booster *changed, const char *outcome)
{
    const Head *head = decision->work->head;
    for (size_t i = 0; i < head->n_boosters; i++)
        if (is_waiting(decision, head->boosters[i]))
            place(decision, i);
    BoosterList *list = list_of(decision->arena, head->boosters, head->n_boosters);
    list->changed = changed;
    decision->audit->boosters = lw_notify(decision, LW_ALL_SERVERS, list);
    lw_audit_outcome(decision, outcome);
    if (changed != NULL) {
        lw_audit_fact(decision, "booster", "%s", changed->id);
        LW_REPLY(decision, BoosterList)->changed = changed;
    }
    if (!is_network(decision))
        return;
    SetBoosters *set = LW_NEW(decision->arena, SetBoosters);
    set->boosters = head->boosters;
    set->n_boosters = head->n_boosters;
    lw_send_to_partitions(decision, set);
}

/* A prize lengthens the last equal booster if that is a prize too, so that a list stays short. */
static Booster *prize_to_lengthen(const Head *head, const Booster *prize)
{
    for (size_t i = head->n_boosters; prize->won && i-- > 0;) {
        Booster *last = head->boosters[i];
        if (lw_boosters_are_equal(last, prize))
            return last->won && lw_text_equal(last->name, prize->name) ? last : NULL;
    }
    return NULL;
}

static Booster *new_booster(struct lw_decision *decision, const StartBooster *start)
{
    Booster *booster = LW_NEW(decision->arena, Booster);
    booster->target = start->target;
    booster->multiplier = start->multiplier;
    booster->realm = lw_text_caseless(decision->arena, start->realm);
    booster->crate = lw_text_caseless(decision->arena, start->crate);
    booster->name = start->name;
    booster->player = LW_BORROW(is_network(decision) ? "" : decision->subject);
    booster->queued = start->starts_at_ms == 0 && start->ends_at_ms == 0;
    booster->won =
        booster->queued && decision->work->input->internal && decision->header->order_id[0] == '\0';
    /* One that is queued starts out as waiting, and `publish` finds its place. */
    int64_t from_ms = booster->queued ? decision->now_ms + 1 : start->starts_at_ms;
    booster->starts_at_ms = LW_MAX(from_ms, decision->now_ms);
    booster->ends_at_ms = start->ends_at_ms != 0 ? start->ends_at_ms : from_ms + start->duration_ms;
    return booster;
}

lw_verdict lw_admin_start_booster(struct lw_decision *decision)
{
    const StartBooster *start = LW_COMMAND(decision, StartBooster);
    LW_TRY(check_start(decision, start));
    if (start->for_everyone) {
        StartBooster *shared = lw_message_clone(decision->arena, start);
        shared->for_everyone = false;
        lw_send_order(decision, decision->worker->contract, LW_BOOSTERS_SUBJECT, shared,
                      lw_order_of(decision->header));
        return REFUSAL_NONE;
    }
    Head *head = decision->work->head;
    lw_boosters_drop_ended(decision);
    Booster *booster = new_booster(decision, start);
    Booster *earlier = prize_to_lengthen(head, booster);
    if (earlier != NULL) {
        earlier->ends_at_ms += start->duration_ms;
        publish(decision, earlier, "booster_lengthened");
        return REFUSAL_NONE;
    }
    if (head->n_boosters >= LW_BOOSTERS_MAX)
        return lw_refuse(decision, REFUSAL_OVERFLOW,
                         "%d boosters of this kind are running or waiting, which is the limit.",
                         LW_BOOSTERS_MAX);
    booster->id = LW_BORROW(lw_reference(decision));
    LW_APPEND_COPY(decision->arena, head->boosters, head->n_boosters, booster);
    publish(decision, booster, "booster_started");
    return REFUSAL_NONE;
}

lw_verdict lw_admin_end_booster(struct lw_decision *decision)
{
    const EndBooster *end = LW_COMMAND(decision, EndBooster);
    Head *head = decision->work->head;
    size_t at = 0;
    while (at < head->n_boosters && !lw_text_equal(head->boosters[at]->id, end->booster_id))
        at++;
    if (at == head->n_boosters || head->boosters[at]->ends_at_ms <= decision->now_ms) {
        LW_REPLY(decision, BoosterList);
        return REFUSAL_NONE;
    }
    LW_TRY(lw_begin_change(decision, end->reason, false));
    Booster *ended = head->boosters[at];
    memmove(&head->boosters[at], &head->boosters[at + 1],
            (--head->n_boosters - at) * sizeof(Booster *));
    lw_boosters_drop_ended(decision);
    publish(decision, ended, "booster_ended");
    return REFUSAL_NONE;
}

/* Equal boosters count once, so one that meets its equal waits with the time that it has left. */
static void wait_for_equal(struct lw_decision *decision, Booster *moved)
{
    const Head *head = decision->work->head;
    bool meets_equal = false;
    for (size_t i = 0; i < head->n_boosters; i++)
        meets_equal |= head->boosters[i] != moved &&
                       head->boosters[i]->ends_at_ms > decision->now_ms &&
                       lw_boosters_are_equal(head->boosters[i], moved);
    if (!meets_equal || moved->starts_at_ms > decision->now_ms)
        return;
    moved->queued = true;
    moved->starts_at_ms = decision->now_ms + 1;
    moved->ends_at_ms++;
}

lw_verdict lw_admin_move_boosters(struct lw_decision *decision)
{
    const MoveBoosters *move = LW_COMMAND(decision, MoveBoosters);
    const struct lw_realms_file *file = decision->work->engine->realms;
    if (move->from_realm[0] == '\0' || move->to_realm[0] == '\0' ||
        !lw_text_is_label(move->to_realm, LW_REALM_MAX_BYTES) ||
        lw_text_equal_any_case(move->from_realm, move->to_realm))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This needs two different realms.");
    LW_TRY(lw_realm_check(decision, move->to_realm));
    if (file != NULL && lw_realms_find(file->realms, move->from_realm) != NULL)
        return lw_refuse(decision, REFUSAL_IN_USE,
                         "Take '%s' out of " LW_REALMS_FILE ", and reload or push it first.",
                         move->from_realm);
    const Head *head = decision->work->head;
    BoosterList *moved = LW_NEW(decision->arena, BoosterList);
    for (size_t i = 0; i < head->n_boosters; i++) {
        Booster *booster = head->boosters[i];
        if (booster->ends_at_ms <= decision->now_ms ||
            !lw_text_equal_any_case(booster->realm, move->from_realm))
            continue;
        booster->realm = lw_text_caseless(decision->arena, move->to_realm);
        wait_for_equal(decision, booster);
        LW_APPEND(decision->arena, moved->boosters, moved->n_boosters, booster);
    }
    if (moved->n_boosters > 0) {
        LW_TRY(lw_begin_change(decision, move->reason, false));
        lw_boosters_drop_ended(decision);
        publish(decision, moved->boosters[0], "boosters_moved");
    }
    lw_reply(decision, moved);
    return REFUSAL_NONE;
}

/* An id comes from a sequence number, which this cluster may reach later. So new ones get ours. */
void lw_boosters_replace(struct lw_decision *decision, const BoosterList *list)
{
    Head *head = decision->work->head;
    for (size_t i = 0; i < list->n_boosters; i++) {
        bool known = false;
        for (size_t j = 0; j < head->n_boosters; j++)
            known |= lw_text_equal(head->boosters[j]->id, list->boosters[i]->id);
        if (!known)
            list->boosters[i]->id = LW_BORROW(lw_reference(decision));
    }
    head->boosters = list->boosters;
    head->n_boosters = list->n_boosters;
    publish(decision, NULL, "boosters_restored");
}

lw_verdict lw_admin_set_boosters(struct lw_decision *decision)
{
    const SetBoosters *set = LW_COMMAND(decision, SetBoosters);
    if (decision->work->input->seal.size == 0)
        return lw_refuse(decision, REFUSAL_BAD_HEADER,
                         "Only a worker sends this command. Use StartBooster or EndBooster.");
    PartitionState state = *lw_partition_state(decision->work);
    state.boosters = set->boosters;
    state.n_boosters = set->n_boosters;
    lw_partition_store(decision, &state);
    decision->audit->boosters = list_of(decision->arena, set->boosters, set->n_boosters);
    return REFUSAL_NONE;
}

lw_verdict lw_admin_list_boosters(struct lw_decision *decision)
{
    const PartitionState *state = lw_partition_state(decision->work);
    const Head *head = decision->work->head;
    BoosterList *list = LW_REPLY(decision, BoosterList);
    lw_boosters_drop_ended(decision);
    for (size_t i = 0; !is_network(decision) && i < state->n_boosters; i++)
        if (state->boosters[i]->ends_at_ms > decision->now_ms)
            LW_APPEND(decision->arena, list->boosters, list->n_boosters, state->boosters[i]);
    for (size_t i = 0; i < head->n_boosters; i++)
        LW_APPEND(decision->arena, list->boosters, list->n_boosters, head->boosters[i]);
    return REFUSAL_NONE;
}
