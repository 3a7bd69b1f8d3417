/* A daily reward is claimed at most once a day, and a claim adds at most one day to its streak. */
#include <stdlib.h>

#include "base/checked.h"
#include "base/times.h"
#include "base/zone.h"
#include "proto/daily.h"
#include "proto/state.h"
#include "tools/audit/verify/checks.h"

/* The longest day that daylight saving makes. */
static const int64_t DAY_MAX_MS = 26 * LW_HOUR_MS;

struct last_claim {
    struct last_claim *next;
    const char *daily;
    uint64_t sequence;
    int64_t at_ms;
    int64_t day_ends_ms;
    uint64_t streak;
};

static void check_claim(struct lw_verifier *verifier, const char *daily, uint64_t streak,
                        struct last_claim *last)
{
    const AuditEvent *event = verifier->event;
    const struct subject *subject = verifier->subject;
    int64_t now_ms = event->decided_at_ms, ends_ms = 0;
    bool is_known = history_is_whole(subject) || last->sequence >= subject->known_from;
    if (!times_parse(fact_of(event, "day_ends"), now_ms, false, &ends_ms) || ends_ms <= now_ms ||
        ends_ms - DAY_MAX_MS > now_ms)
        violate(verifier, "daily", "The claim of '%s' is not for the day on which it was made.",
                daily);
    /* Time goes back when wrong clocks are mended, and such a claim no longer counts. */
    else if (now_ms < last->day_ends_ms && now_ms > lw_saturating_add(last->at_ms, -LW_DAY_MS))
        violate(verifier, "daily", "'%s' is claimed again on the day of event %" PRIu64 ".", daily,
                last->sequence);
    else if (streak == 0 || (is_known && streak > last->streak + 1))
        violate(verifier, "daily", "The streak of '%s' goes from %" PRIu64 " to %" PRIu64 ".",
                daily, last->streak, streak);
    last->at_ms = now_ms;
    last->day_ends_ms = ends_ms;
    verifier->result.daily_claims++;
}

static struct last_claim *last_claim_of(struct lw_verifier *verifier, const char *daily)
{
    struct last_claim **link =
        &subjects_extras(&verifier->subjects, verifier->subject)->daily_claims;
    while (*link != NULL && !lw_text_equal((*link)->daily, daily))
        link = &(*link)->next;
    if (*link == NULL) {
        *link = LW_ALLOC(&verifier->arena, struct last_claim, 1);
        (*link)->daily = lw_text_copy(&verifier->arena, daily);
    }
    return *link;
}

/* A claim that `state reconcile` carried over is the one that the next must follow. */
static void note_restored(struct lw_verifier *verifier)
{
    static const char PREFIX[] = "daily/";
    const AuditEvent *event = verifier->event;
    for (size_t i = 0; i < event->n_rows; i++) {
        const LoggedRow *logged = event->rows[i];
        const Row *row = lw_text_starts_with(logged->name, PREFIX)
                             ? LW_UNPACK(&verifier->scratch, Row, lw_message_bytes(logged->row))
                             : NULL;
        const DailyRow *daily =
            row != NULL ? LW_UNPACK(&verifier->scratch, DailyRow, lw_message_bytes(row->value))
                        : NULL;
        if (daily == NULL)
            continue;
        struct last_claim *last = last_claim_of(verifier, logged->name + strlen(PREFIX));
        last->sequence = event->sequence;
        last->at_ms = event->decided_at_ms;
        last->day_ends_ms = daily->claimed_until_ms;
        last->streak = daily->streak;
    }
}

void check_dailies(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    if (lw_text_equal(event->outcome, "erased") && verifier->subject->extras != NULL)
        verifier->subject->extras->daily_claims = NULL;
    if (lw_text_equal(event->command, "restore_rows"))
        note_restored(verifier);
    bool is_claim = lw_text_equal(event->command, "claim_daily");
    if (event->refusal != NULL || !(is_claim || lw_text_equal(event->command, "set_daily_streak")))
        return;
    const char *daily = fact_of(event, "daily");
    struct last_claim *last = last_claim_of(verifier, daily);
    uint64_t streak = strtoull(fact_of(event, "streak"), NULL, 10);
    if (is_claim)
        check_claim(verifier, daily, streak, last);
    last->sequence = event->sequence;
    last->streak = streak;
}
