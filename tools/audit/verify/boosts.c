/*
 * Every earning is multiplied by exactly the boosters that were in force, and nothing else is.
 * The rules are those of docs/events.md.
 *
 * A player's own boosters come in order with their earnings, and are checked at once. The network's
 * are another subject's, which may be read earlier or later. So earnings are sampled, and the
 * samples are compared at the end with each version of the network's list.
 */
#include <math.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/message.h"
#include "base/random.h"
#include "tools/audit/verify/checks.h"

#define NETWORK "network"
#define MULTIPLIER_MAX 100.0
#define ROUNDING 1e-5

enum {
    SAMPLES_MAX = 2048,   /* For each worker, realm, crate and multiplier. */
    KINDS_MAX = 4096,     /* Of those, for each worker. */
    UNSETTLED_MS = 60000, /* A change this near to the end of the log may be missing from it. */
    SCRAP_ROUNDINGS = 5,  /* Each tier of scrap rounds on its own. */
};

struct sample {
    const struct subject *subject;
    uint64_t sequence;
    int64_t at_ms;
};

/* Earnings that should all have had the same network boosters. */
struct earnings {
    const char *realm;
    const char *crate;
    double own_multiplier;
    double multiplier;
    uint64_t seen;
    struct sample *samples;
    size_t count;
};

/* One state of the network's list, and when its copies reached the partitions. */
struct version {
    const BoosterList *list; /* NULL until the event that made it is read. */
    size_t copies_sent;
    size_t copies_seen;
    int64_t first_copy_ms;
    int64_t last_copy_ms;
};

struct worker_boosts {
    struct lw_map versions; /* By the sequence of the network's event. */
    struct version **in_order;
    size_t version_count;
    struct lw_map earnings;
    int64_t latest_ms;
    uint64_t random;
};

static bool is_in_force(const Booster *booster, int64_t at_ms, const char *realm, const char *crate)
{
    return at_ms >= booster->starts_at_ms && at_ms < booster->ends_at_ms &&
           (booster->realm[0] == '\0' ||
            lw_text_equal_any_case(booster->realm, realm[0] != '\0' ? realm : "(none)")) &&
           (booster->crate[0] == '\0' || lw_text_equal(booster->crate, crate));
}

/* Equal boosters count once. The list may be NULL. */
static double product_of(const BoosterList *list, int64_t at_ms, const char *realm,
                         const char *crate)
{
    double product = 1;
    for (size_t i = 0; list != NULL && i < list->n_boosters; i++) {
        const Booster *booster = list->boosters[i];
        bool counts = is_in_force(booster, at_ms, realm, crate);
        for (size_t j = 0; counts && j < i; j++) {
            const Booster *other = list->boosters[j];
            counts = !is_in_force(other, at_ms, realm, crate) ||
                     other->multiplier != booster->multiplier ||
                     !lw_text_equal(other->realm, booster->realm) ||
                     !lw_text_equal(other->crate, booster->crate);
        }
        product *= counts ? booster->multiplier : 1;
    }
    return product;
}

static struct worker_boosts *boosts_of(struct lw_verifier *verifier)
{
    return VERIFIER_ENTRY(verifier, &verifier->boosts, verifier->event->worker,
                          struct worker_boosts);
}

static struct version *version_of(struct lw_verifier *verifier, uint64_t sequence)
{
    return VERIFIER_ENTRY(verifier, &boosts_of(verifier)->versions,
                          lw_text_format(&verifier->scratch, "%" PRIu64, sequence), struct version);
}

/* A copy's request id is "<worker>:network:<sequence>:<n>". */
static void note_copy(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    const char *at = strstr(event->request_id, ":" NETWORK ":");
    if (at == NULL) {
        violate(verifier, "booster", "This list of boosters does not come from the network's.");
        return;
    }
    struct version *version =
        version_of(verifier, strtoull(at + strlen(":" NETWORK ":"), NULL, 10));
    if (version->copies_seen++ == 0)
        version->first_copy_ms = event->decided_at_ms;
    version->first_copy_ms = LW_MIN(version->first_copy_ms, event->decided_at_ms);
    version->last_copy_ms = LW_MAX(version->last_copy_ms, event->decided_at_ms);
}

static void note_list(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (event->subject[0] == '$') {
        note_copy(verifier);
        return;
    }
    const BoosterList *list = lw_message_clone(&verifier->arena, event->boosters);
    struct extras *extras = subjects_extras(&verifier->subjects, verifier->subject);
    extras->boosters = list;
    extras->boosters_as_of = event->sequence;
    if (!lw_text_equal(event->subject, NETWORK))
        return;
    struct worker_boosts *boosts = boosts_of(verifier);
    struct version *version = version_of(verifier, event->sequence);
    version->list = list;
    version->copies_sent = event->n_sent;
    LW_APPEND(&verifier->arena, boosts->in_order, boosts->version_count, version);
}

/* Returns the crate of a draw, "" for any other earning, and NULL for what is no earning. */
static const char *earned_from(const AuditEvent *event)
{
    if (event->refusal != NULL)
        return NULL;
    for (size_t i = 0; i < event->n_rolls; i++) {
        const char *purpose = event->rolls[i]->purpose;
        if (lw_text_starts_with(purpose, "reward:"))
            return purpose + strlen("reward:");
        if (lw_text_equal(purpose, "scrap"))
            return "";
    }
    bool is_from_the_world = lw_text_equal(event->command, "block_broken") ||
                             lw_text_equal(event->command, "mob_killed");
    return (is_from_the_world && event->n_movements > 0) || lw_text_equal(event->outcome, "earned")
               ? ""
               : NULL;
}

static lw_sum units_paid(const AuditEvent *event)
{
    lw_sum units = 0;
    for (size_t i = 0; i < event->n_movements; i++)
        units += LW_MAX(event->movements[i]->delta, 0);
    for (size_t i = 0; i < event->n_flows; i++) {
        const Good *good = event->flows[i]->good;
        if (event->flows[i]->kind != FLOW_KIND_CREATED || good == NULL)
            continue;
        units += good->kind_case == GOOD__KIND_ITEM    ? good->item->amount
                 : good->kind_case == GOOD__KIND_MONEY ? good->money
                                                       : 0;
    }
    return units;
}

/* Blocks and mobs round once, after the boosters, so `unboosted` is itself rounded. */
static void check_amount(struct lw_verifier *verifier, const Boost *boost)
{
    const AuditEvent *event = verifier->event;
    bool is_scrap = boost->target == BOOST_TARGET_SCRAP;
    double due = (double)boost->unboosted * boost->multiplier, slack = 0.5;
    if (is_scrap)
        slack = SCRAP_ROUNDINGS;
    else if (!lw_text_equal(event->outcome, "earned"))
        slack += boost->multiplier / 2;
    /* Scrap that is made from scrap comes on top, unboosted. */
    bool is_paid = is_scrap ? units_paid(event) >= boost->paid : units_paid(event) == boost->paid;
    if (!is_paid || !(fabs((double)boost->paid - due) <= slack + due * 1e-12))
        violate(verifier, "booster",
                "%" PRId64 " multiplied by %g is recorded as %" PRId64 ", and %.0f was paid.",
                boost->unboosted, boost->multiplier, boost->paid, (double)units_paid(event));
}

/* Keeps a fair sample of any number of earnings. */
static void sample_earning(struct lw_verifier *verifier, const char *crate, double multiplier)
{
    const AuditEvent *event = verifier->event;
    struct worker_boosts *boosts = boosts_of(verifier);
    boosts->latest_ms = LW_MAX(boosts->latest_ms, event->decided_at_ms);
    const struct extras *extras = verifier->subject->extras;
    double own = product_of(extras != NULL ? extras->boosters : NULL, event->decided_at_ms,
                            event->realm, crate);
    const char *key = own == 1 && multiplier == 1
                          ? lw_text_format(&verifier->scratch, "%s\n%s", event->realm, crate)
                          : lw_text_format(&verifier->scratch, "%s\n%s\n%a %a", event->realm, crate,
                                           own, multiplier);
    if (boosts->earnings.count == KINDS_MAX && lw_map_get(&boosts->earnings, key) == NULL)
        return;
    struct earnings *earnings = VERIFIER_ENTRY(verifier, &boosts->earnings, key, struct earnings);
    if (earnings->seen++ == 0)
        *earnings =
            (struct earnings){lw_text_copy(&verifier->arena, event->realm),
                              lw_text_copy(&verifier->arena, crate), own, multiplier, .seen = 1};
    struct sample sample = {verifier->subject, event->sequence, event->decided_at_ms};
    uint64_t place = lw_random_next(&boosts->random) % earnings->seen;
    if (earnings->count < SAMPLES_MAX)
        LW_APPEND(&verifier->arena, earnings->samples, earnings->count, sample);
    else if (place < SAMPLES_MAX)
        earnings->samples[place] = sample;
}

static bool knows_boosters_of(const struct subject *subject)
{
    return history_is_whole(subject) ||
           (subject->extras != NULL && subject->extras->boosters_as_of >= subject->known_from);
}

void check_boosts(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (event->boosters != NULL)
        note_list(verifier);
    if (lw_text_equal(event->outcome, "erased") && !lw_text_equal(event->subject, NETWORK) &&
        verifier->subject->extras != NULL)
        verifier->subject->extras->boosters = NULL;
    const char *crate = earned_from(event);
    const Boost *boost = event->boost;
    if (boost != NULL && crate == NULL)
        violate(verifier, "booster", "A booster multiplied '%s', which boosters do not apply to.",
                event->command);
    else if (boost != NULL && boost->target != BOOST_TARGET_RARE)
        check_amount(verifier, boost);
    verifier->result.boosted += boost != NULL;
    if (crate != NULL && knows_boosters_of(verifier->subject))
        sample_earning(verifier, crate, boost != NULL ? boost->multiplier : 1);
}

static bool has_arrived(const struct version *version)
{
    return version->copies_sent > 0 && version->copies_seen == version->copies_sent;
}

/* Whether some partition may have had that version then. Version -1 is the list before any. */
static bool may_hold(const struct worker_boosts *boosts, ptrdiff_t number, int64_t at_ms)
{
    const struct version *version = number >= 0 ? boosts->in_order[number] : NULL;
    const struct version *next =
        (size_t)(number + 1) < boosts->version_count ? boosts->in_order[number + 1] : NULL;
    return (version == NULL || !has_arrived(version) || at_ms >= version->first_copy_ms) &&
           (next == NULL || !has_arrived(next) || at_ms <= next->last_copy_ms);
}

static void check_sample(struct lw_verifier *verifier, const struct worker_boosts *boosts,
                         const struct earnings *earnings, const struct sample *sample,
                         bool starts_empty)
{
    double due = 0;
    for (ptrdiff_t i = (ptrdiff_t)boosts->version_count - 1; i >= -1; i--) {
        if (!verifier->options.clocks_jumped && !may_hold(boosts, i, sample->at_ms))
            continue;
        if (i < 0 && !starts_empty)
            return;
        due =
            earnings->own_multiplier * product_of(i >= 0 ? boosts->in_order[i]->list : NULL,
                                                  sample->at_ms, earnings->realm, earnings->crate);
        due = LW_MIN(due, MULTIPLIER_MAX);
        if (fabs(due - earnings->multiplier) <= due * ROUNDING)
            return;
    }
    violate_at(verifier, sample->subject, sample->sequence, "booster",
               "This earning was multiplied by %g, but the boosters in force give %g.",
               earnings->multiplier, due);
}

void finish_boosts(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->boosts.count; i++) {
        const struct worker_boosts *boosts = verifier->boosts.entries[i].value;
        const struct subject *network =
            subject_named(verifier, verifier->boosts.entries[i].key, NETWORK);
        bool starts_empty =
            network->known_from == 0 ? !verifier->options.start_expired : history_is_whole(network);
        int64_t until_ms = verifier->options.settled ? INT64_MAX : boosts->latest_ms - UNSETTLED_MS;
        for (size_t j = 0; j < boosts->earnings.count; j++) {
            const struct earnings *earnings = boosts->earnings.entries[j].value;
            for (size_t k = 0; k < earnings->count; k++)
                if (earnings->samples[k].at_ms <= until_ms)
                    check_sample(verifier, boosts, earnings, &earnings->samples[k], starts_empty);
            if (boosts->version_count > 0)
                verifier->earnings_not_sampled += earnings->seen - earnings->count;
        }
    }
}
