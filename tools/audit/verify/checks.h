/* What the verifier remembers, and the checks that it runs on each event. */
#pragma once

#include <inttypes.h>
#include <sys/queue.h>

#include "base/text.h"
#include "tools/audit/verify/seen.h"
#include "tools/audit/verify/verifier.h"

/*
 * Something unfinished, kept on the heap until it ends: a delivery, a held good, or a command
 * between workers of which only the sending or only the applying has been seen. These mostly end in
 * the order they began, so a search usually stops near the head of the list.
 */
struct open_item {
    TAILQ_ENTRY(open_item) link;
    const struct subject *source; /* Of a command: whose event this half is in. */
    uint64_t sequence;
    uint64_t goods;  /* A digest. */
    uint64_t number; /* A delivery's hand-over, or how much is held. */
    int state;
    char id[];
};
TAILQ_HEAD(open_list, open_item);

struct balance {
    const char *ledger;
    const char *id;
    const char *realm;
    int64_t amount;
    uint64_t sequence; /* Of its last movement. */
};

/* One subject at one worker. */
struct subject {
    const char *worker;
    const char *name;
    uint64_t known_from; /* Every event from this one to the last was seen. 0 before any. */
    uint64_t sequence;
    uint64_t dice_counter;
    bool dice_counter_known;
    uint32_t dice_period;
    const BoosterList *boosters; /* NULL if it has had none. */
    uint64_t boosters_as_of;
    struct lw_map daily_claims;
    struct presences *presences;
    struct balance *balances;
    size_t balance_count;
    struct seen requests;
    struct seen ended_deliveries;
    struct open_list deliveries;
    struct open_list held;
    struct open_list accounts;     /* Of a player's openings: see openings.c. */
    struct open_list opening;      /* The one that has waited and not yet ended, if any. */
    struct open_list sent_here;    /* Commands for it that are not yet seen applied. */
    struct open_list applied_here; /* Commands that it applied and are not yet seen sent. */
};

struct lw_verifier {
    struct lw_arena arena;
    struct lw_arena scratch; /* For one event. */
    struct lw_verify_options options;
    struct lw_verification result;
    struct lw_map subjects;
    struct lw_map serials;
    struct lw_map stocks;
    struct lw_map zones;
    struct lw_odds_table odds;
    struct lw_map roll_keys;
    struct lw_map boosts;
    struct lw_map gifts;
    struct lw_map realm_names;

    const AuditEvent *event; /* Being checked, with its subject. */
    struct subject *subject;

    uint64_t late_starts;
    const char *why_no_key;
    uint64_t draws_narrowed;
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

struct open_item *open_item_add(struct open_list *list, const char *id);
struct open_item *open_item_find(const struct open_list *list, const char *id);
void open_item_remove(struct open_list *list, struct open_item *item);
void open_list_clear(struct open_list *list);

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
void finish_openings(struct lw_verifier *verifier, const struct subject *player);
void finish_commands(struct lw_verifier *verifier, const struct subject *target);
