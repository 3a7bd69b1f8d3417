/*
 * What the verifier remembers of each subject. A log may have millions, so a settled player takes
 * 80 bytes here and 32 for each balance. All else is allocated only for the subjects that have it.
 */
#pragma once

#include <sys/queue.h>

#include "base/map.h"
#include "proto/audit.h"
#include "tools/audit/verify/seen.h"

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

struct open_item *open_item_add(struct open_list *list, const char *id);
struct open_item *open_item_find(const struct open_list *list, const char *id);
void open_item_remove(struct open_list *list, struct open_item *item);
void open_list_clear(struct open_list *list);

/* All that is unfinished for one subject. It is freed whenever every list is empty. */
struct open_lists {
    TAILQ_ENTRY(open_lists) link;
    struct subject *subject;
    struct open_list deliveries;
    struct open_list held;
    struct open_list accounts;     /* Of a player's openings: see openings.c. */
    struct open_list opening;      /* The one that has waited and not yet ended, if any. */
    struct open_list sent_here;    /* Commands for it that are not yet seen applied. */
    struct open_list applied_here; /* Commands that it applied and are not yet seen sent. */
};

/* The names of a balance, which all subjects share. */
struct balance_kind {
    const char *ledger;
    const char *id;
    const char *realm;
};

struct balance {
    struct balance *next;
    const struct balance_kind *kind;
    int64_t amount;
    uint64_t sequence; /* Of its last movement. */
};

/* For the checks of boosters, daily rewards and gifts. */
struct extras {
    const BoosterList *boosters; /* NULL if it has none. */
    uint64_t boosters_as_of;
    struct last_claim *daily_claims;
    struct presences *presences;
};

/* One subject at one worker. */
struct subject {
    uint64_t known_from; /* Every event from this one to the last was seen. 0 before any. */
    uint64_t sequence;
    uint64_t dice_counter;
    struct balance *balances;
    struct seen *ids;        /* Of requests, orders' lines and ended deliveries. */
    struct open_lists *open; /* NULL if nothing is open. */
    struct extras *extras;   /* NULL if it has had none. */
    uint32_t dice_period;
    uint16_t worker; /* An index into `workers` below. */
    bool dice_counter_known;
    bool is_uuid;
    uint8_t name[]; /* A UUID's 16 bytes, or text. */
};

/* Start with subjects_init. */
struct subjects {
    struct lw_arena arena;
    struct lw_map workers;
    struct subject **slots; /* A hash table. Free slots are NULL. */
    size_t slot_count;
    size_t count;
    TAILQ_HEAD(, open_lists) open;
    struct subject **touched; /* Those whose lists were asked for since the last tidying. */
    size_t touched_count;
    struct lw_arena touched_arena;
};

void subjects_init(struct subjects *subjects);
void subjects_deinit(struct subjects *subjects);

/* Adds it if it is new. It lasts as long as the set. */
struct subject *subjects_enter(struct subjects *subjects, const char *worker, const char *name);

const char *subjects_worker(const struct subjects *subjects, const struct subject *subject);
const char *subjects_name(struct lw_arena *arena, const struct subject *subject);

/* Each makes its struct if the subject has none. The lists last until subjects_tidy. */
struct open_lists *subjects_open(struct subjects *subjects, struct subject *subject);
struct extras *subjects_extras(struct subjects *subjects, struct subject *subject);

/* Frees the lists that have become empty. */
void subjects_tidy(struct subjects *subjects);
