/* Finds the boosters that apply to a decision, and multiplies by them. */
#include "decision/boost.h"

#include "base/checked.h"
#include "decision/admin.h"

enum {
    PERCENT = 100,
    /* Clocks that were all ahead may be put right, and the booster then has its time left. */
    KEPT_AFTER_END_MS = 7 * 24 * 60 * 60 * 1000,
};

const char *lw_booster_multiplier_fault(double multiplier)
{
    bool fits = multiplier >= LW_BOOSTER_MULTIPLIER_MIN &&
                multiplier <= LW_BOOSTER_MULTIPLIER_MAX &&
                round(multiplier * PERCENT) / PERCENT == multiplier;
    return fits ? NULL : "A multiplier is from 1.01 to 100, with at most two decimals. 2 doubles.";
}

bool lw_boosters_are_equal(const Booster *a, const Booster *b)
{
    return a->multiplier == b->multiplier && lw_text_equal(a->player, b->player) &&
           lw_text_equal(a->realm, b->realm) && lw_text_equal(a->crate, b->crate);
}

static void drop_ended_by(Head *head, int64_t at_ms)
{
    size_t kept = 0;
    for (size_t i = 0; i < head->n_boosters; i++)
        if (head->boosters[i]->ends_at_ms > at_ms)
            head->boosters[kept++] = head->boosters[i];
    head->n_boosters = kept;
}

void lw_boosters_drop_ended(struct lw_decision *decision)
{
    drop_ended_by(decision->work->head, decision->now_ms);
}

struct search {
    const char *crate;
    const Booster **found;
    size_t count;
};

static bool applies(const struct lw_decision *decision, const Booster *booster, const char *crate)
{
    const char *realm = decision->realm[0] != '\0' ? decision->realm : LW_BOOSTER_NO_REALM;
    return booster->starts_at_ms <= decision->now_ms && decision->now_ms < booster->ends_at_ms &&
           (booster->realm[0] == '\0' || lw_text_equal_any_case(booster->realm, realm)) &&
           (booster->crate[0] == '\0' || lw_text_equal(booster->crate, crate));
}

static void collect(struct lw_decision *decision, Booster *const *boosters, size_t count,
                    struct search *search)
{
    for (size_t i = 0; i < count; i++) {
        bool counts = applies(decision, boosters[i], search->crate);
        for (size_t j = 0; counts && j < search->count; j++)
            counts = !lw_boosters_are_equal(boosters[i], search->found[j]);
        if (counts)
            LW_APPEND(decision->arena, search->found, search->count, boosters[i]);
    }
}

Boost *lw_boost_find(struct lw_decision *decision, const char *crate)
{
    const Head *head = decision->work->head;
    const PartitionState *state = lw_partition_state(decision->work);
    if (head->n_boosters + state->n_boosters == 0)
        return NULL;
    drop_ended_by(decision->work->head, decision->now_ms - KEPT_AFTER_END_MS);
    struct search search = {.crate = crate};
    collect(decision, state->boosters, state->n_boosters, &search);
    collect(decision, head->boosters, head->n_boosters, &search);
    if (search.count == 0)
        return NULL;

    Boost *boost = LW_NEW(decision->arena, Boost);
    int64_t millionths = LW_BOOST_ONE;
    for (size_t i = 0; i < search.count; i++) {
        int64_t percent = llround(
            fmin(fmax(search.found[i]->multiplier, 1), LW_BOOSTER_MULTIPLIER_MAX) * PERCENT);
        millionths = LW_MIN((millionths * percent + PERCENT / 2) / PERCENT,
                            (int64_t)LW_BOOSTER_MULTIPLIER_MAX * LW_BOOST_ONE);
        LW_APPEND(decision->arena, boost->booster_ids, boost->n_booster_ids, search.found[i]->id);
    }
    boost->target = decision->worker->boosts;
    boost->multiplier = (double)millionths / LW_BOOST_ONE;
    boost->crate = LW_BORROW(crate);
    return boost;
}

static int64_t next_change_ms(Booster *const *boosters, size_t count, int64_t now_ms)
{
    int64_t next_ms = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const Booster *booster = boosters[i];
        int64_t at_ms =
            booster->starts_at_ms > now_ms ? booster->starts_at_ms : booster->ends_at_ms;
        if (at_ms > now_ms)
            next_ms = LW_MIN(next_ms, at_ms);
    }
    return next_ms;
}

int64_t lw_boost_changes_in_ms(struct lw_decision *decision)
{
    const Head *head = decision->work->head;
    const PartitionState *state = lw_partition_state(decision->work);
    int64_t own_ms = next_change_ms(head->boosters, head->n_boosters, decision->now_ms);
    int64_t shared_ms = next_change_ms(state->boosters, state->n_boosters, decision->now_ms);
    int64_t next_ms = LW_MIN(own_ms, shared_ms);
    return next_ms == INT64_MAX ? 0 : next_ms - decision->now_ms;
}

uint32_t lw_boost_millionths(const Boost *boost)
{
    return boost != NULL ? (uint32_t)lround(boost->multiplier * LW_BOOST_ONE) : LW_BOOST_ONE;
}

void lw_boost_audit(struct lw_decision *decision, Boost *boost, int64_t unboosted, int64_t paid)
{
    if (boost == NULL)
        return;
    boost->unboosted = unboosted;
    boost->paid = paid;
    decision->audit->boost = boost;
    lw_audit_fact(decision, "multiplier", "%.9g", boost->multiplier);
}

lw_verdict lw_boost_earnings(struct lw_decision *decision, int64_t *amount)
{
    Boost *boost = lw_boost_find(decision, "");
    lw_sum paid = ((lw_sum)*amount * lw_boost_millionths(boost) + LW_BOOST_ONE / 2) / LW_BOOST_ONE;
    if (paid > INT64_MAX)
        return REFUSAL_OVERFLOW;
    lw_audit_outcome(decision, "earned");
    lw_boost_audit(decision, boost, *amount, (int64_t)paid);
    *amount = (int64_t)paid;
    return REFUSAL_NONE;
}
