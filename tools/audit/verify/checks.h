/* What the verifier remembers, and the checks that it runs on each event. */
#pragma once

#include <inttypes.h>

#include "base/text.h"
#include "tools/audit/verify/subjects.h"
#include "tools/audit/verify/verifier.h"

struct lw_verifier {
    struct lw_arena arena;
    struct lw_arena scratch; /* For one event. */
    struct lw_verify_options options;
    struct lw_verification result;
    struct subjects subjects;
    struct lw_map balance_kinds;
    struct presences **presences; /* Of each player who has been online. */
    size_t presences_count;
    struct lw_map serials;
    struct lw_map stocks;
    struct lw_map zones;
    struct lw_odds_table odds;
    struct lw_known_tables tables;
    struct lw_map roll_keys;
    struct lw_map boosts;
    struct lw_map gifts;
    struct lw_map realm_names;

    const AuditEvent *event; /* Being checked, with its subject. */
    struct subject *subject;

    uint64_t late_starts;
    const char *why_no_key;
    uint64_t draws_narrowed;
    uint64_t draws_without_table;
    uint64_t earnings_not_sampled;
    uint64_t commands_without_sender;
    uint64_t steps_without_deposit;
    uint64_t items_without_serial;
    uint64_t claims_without_history;
    uint64_t accounts_open;
    uint64_t windows_without_zone;
};

/* Reports a violation at the event being checked. The second form names another event. */
void violate(struct lw_verifier *verifier, const char *kind, const char *format, ...)
    LW_PRINTF(3, 4);
void violate_at(struct lw_verifier *verifier, const struct subject *subject, uint64_t sequence,
                const char *kind, const char *format, ...) LW_PRINTF(5, 6);

/* Made if it is new. */
struct subject *subject_named(struct lw_verifier *verifier, const char *worker, const char *name);

/* The value of that key in one of the verifier's maps. It is made, zeroed, if it is new. */
#define VERIFIER_ENTRY(verifier, map, key, Type) \
    ((Type *)verifier_entry((verifier), (map), (key), sizeof(Type)))
void *verifier_entry(struct lw_verifier *verifier, struct lw_map *map, const char *key,
                     size_t size);

/* The value of the event's fact of that name, or "". */
const char *fact_of(const AuditEvent *event, const char *name);

static inline bool history_is_whole(const struct subject *subject)
{
    return subject->known_from == 1;
}

static inline struct open_lists *lists_of(struct lw_verifier *verifier, struct subject *subject)
{
    return subjects_open(&verifier->subjects, subject);
}

static inline const char *worker_of(const struct lw_verifier *verifier,
                                    const struct subject *subject)
{
    return subjects_worker(&verifier->subjects, subject);
}

/*
 * A hash that is additive in the amount: the digests of stacks of 2 and 3 add up to the digest of a
 * stack of 5.
 */
uint64_t good_digest(struct lw_arena *scratch, const Good *good);

void check_ledgers(struct lw_verifier *verifier);
void check_realms(struct lw_verifier *verifier);
void check_rolls(struct lw_verifier *verifier);
void check_published_odds(struct lw_verifier *verifier, const Roll *roll);
void check_goods(struct lw_verifier *verifier);
void check_serials(struct lw_verifier *verifier);
void check_openings(struct lw_verifier *verifier);
void check_windows(struct lw_verifier *verifier);
void check_commands(struct lw_verifier *verifier);
void check_deliveries(struct lw_verifier *verifier);
void check_boosts(struct lw_verifier *verifier);
void check_dailies(struct lw_verifier *verifier);
void check_gifts(struct lw_verifier *verifier);

void finish_serials(struct lw_verifier *verifier);
void finish_boosts(struct lw_verifier *verifier);
void finish_gifts(struct lw_verifier *verifier);
void finish_odds(struct lw_verifier *verifier);
void finish_openings(struct lw_verifier *verifier, const struct open_lists *open);
void finish_commands(struct lw_verifier *verifier, const struct open_lists *open);
