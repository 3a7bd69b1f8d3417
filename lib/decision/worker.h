/* A worker, as the runtime sees it: a config loader and tables of commands, rows and ledgers. */
#pragma once

#include "base/message.h"
#include "decision/order.h"
#include "decision/refusal.h"
#include "proto/boosters.h"
#include "proto/envelope.h"

struct lw_decision;
struct lw_loader;
struct lw_needs;
struct lw_sheet;

/* What senders need to know about a worker: its name in topics, and its two envelope types. */
struct lw_contract {
    const char *name;
    const ProtobufCMessageDescriptor *command;
    const ProtobufCMessageDescriptor *result;
};

/* Packs a command as the value of a Kafka record. The stake may be NULL. */
struct lw_bytes lw_command_pack(struct lw_arena *arena, const struct lw_contract *contract,
                                const Header *header, const Stake *stake, const void *body);

typedef lw_verdict lw_rule(struct lw_decision *decision);

/* Whatever its kind, a command with a stake leaves a receipt and is audited. */
enum lw_command_kind {
    LW_QUERY,   /* Changes nothing, rolls nothing, and is not audited. */
    LW_EVENT,   /* Leaves a receipt only if it has an id. Audited if it did or noted anything. */
    LW_REQUEST, /* Needs an id. Always audited, with a receipt for at least 24 hours. */
    LW_GRANT,   /* A request that shops retry. Once applied, its receipt lasts for ever. */
};

enum lw_subject_kind {
    LW_SUBJECT_OWN,       /* What the worker's `is_subject` accepts. */
    LW_SUBJECT_ANY,       /* Any well-formed subject. */
    LW_SUBJECT_PARTITION, /* "$p<n>": see lw_send_to_partitions. */
};

struct lw_command {
    const ProtobufCMessageDescriptor *type; /* A member of the command envelope's oneof. */
    enum lw_command_kind kind;
    lw_rule *decide;
    /* Optional. Names the rows that the rule will read, so that a batch loads them all at once. */
    void (*needs)(struct lw_needs *needs);
    enum lw_subject_kind subject;
    bool takes_stake; /* Without this, a stake is refused and returned. */
    bool pausable;    /* It starts something new, rather than settle what is open. */
    bool free_click;  /* Players can repeat it for nothing. See decision/clicks.h. */
    bool idempotent;  /* A repeat changes nothing by its own rule, so it leaves no receipt. */
    /*
     * Optional, for a worker's own command. If `decide` refuses, this runs in place of opening a
     * case, with all that `decide` did undone. The decision's `failure` says why.
     */
    lw_rule *recover;
    /* A realm that is not listed is refused, as it is in every query, grant and pausable command.
     */
    bool checks_realm;
};

/* A row's name is its kind, alone or followed by "/" and anything. */
struct lw_row_kind {
    const char *name;
    const ProtobufCMessageDescriptor *type;
    /* Runs at the row's wake-up time. If it refuses, it is tried again a minute later. */
    lw_rule *wake;
    /* If set, the index of that name holds these rows, and a metric with this help counts them. */
    const char *gauge;
};

struct lw_ledger {
    const char *name;
    int64_t unit;   /* How many stored units people count as one: 1, or 1000 for thousandths. */
    bool currency;  /* Players earn and spend it, so it can be owed and the report charts it. */
    bool ranked;    /* Its balance with the empty id has a leaderboard. */
    bool of_levels; /* An import sets its balances, rather than add to them. */
    const char *separate_as; /* Its name in realms.yml, if that is not `name`. */
    /*
     * Optional: a kind of row that each realm has for itself while this ledger is separate. Such a
     * row has no wake-up or score. `merge_rows` adds one row to another, which may be empty.
     */
    const char *rows;
    void (*merge_rows)(struct lw_arena *arena, void *into, const void *from);
    /*
     * Validates an imported balance, and may normalise its id. If this is NULL, the id must be
     * empty.
     */
    lw_verdict (*admit)(struct lw_decision *decision, const char **id, int64_t amount);
};

/* How the engine handles stakes and deliveries. Every worker uses lw_mailbox_custody. */
struct lw_custody {
    /* Returns why the stake is too malformed even to be returned, or NULL if it is valid. */
    const char *(*check)(struct lw_arena *arena, const char *subject, const Stake *stake);
    /* Sends the mailbox what the rule delivered, and what it left of the stake. */
    void (*settle)(struct lw_decision *decision);
    /* Opens a case for the whole stake, or for a command from another worker. False if it can't. */
    bool (*impound)(struct lw_decision *decision, struct lw_bytes command);
    /*
     * Lists what a grant gives. If that is empty, any grant of this type with its id is a repeat.
     */
    struct lw_lines (*lines)(struct lw_arena *arena, const ProtobufCMessage *body);
    /* The worker that goods are sent to. */
    const struct lw_contract *keeper;
};

/* A line of `lootworks check`: how many config entries were given to lw_report_count as `kind`. */
struct lw_config_count {
    const char *kind;
    const char *title;
};

#define LW_CONFIG_COUNTS(...) ((const struct lw_config_count[]){__VA_ARGS__, {NULL, NULL}})
/* For a worker whose subjects are not players, but whose rows mention them. */
struct lw_mentions {
    /* A quick test on a row's key. A row that passes mentions the player if it has their UUID. */
    bool (*may_mention)(const char *key, const char *player);
    /* The part of such a row that is about this player, or NULL. */
    const void *(*part_about)(const ProtobufCMessage *value, const char *player);
    /* The command that removes the player from that row's subject. Answered by SubjectErased. */
    const void *(*forget)(struct lw_arena *arena, const char *player, const char *reason,
                          bool dry_run);
};

#define LW_ROW_KINDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LW_SENDS_TO(...) ((const struct lw_contract *const[]){__VA_ARGS__, NULL})

/* Everything that the runtime and the tools know about one worker. */
struct lw_worker {
    const struct lw_contract *contract;
    const char *summary; /* One line, for --help. */
    /*
     * LW_SENDS_TO(&contract, ...): the workers that it sends commands to, besides itself and the
     * mailbox. Its Kafka ACLs come from this list, and sending to any other fails an assertion.
     */
    const struct lw_contract *const *sends_to;
    /* Its folder within the config folder, such as "EliteMobs". NULL if it reads single files. */
    const char *config_folder;
    const struct lw_config_count *config_counts; /* Optional: LW_CONFIG_COUNTS({...}, ...). */
    /* Loads the config into the loader's arena. Never fails: a broken file disables only itself. */
    const void *(*load)(struct lw_loader *loader);
    /* Optional. Adds every chance and price in the config: see decision/sheet.h. */
    void (*explain)(struct lw_sheet *sheet, const void *config);
    bool (*is_subject)(const char *subject); /* NULL accepts any. */
    const struct lw_custody *custody;
    /*
     * Optional. Follows an import, a revocation, a season's reset, a split or a merge that changed
     * the subject. It may run once for each realm.
     */
    void (*adjusted)(struct lw_decision *decision);
    /*
     * Optional. Runs before each step of an erasure, to clean up data outside the subject's rows.
     * Set *more to end the step there and continue in the next.
     */
    lw_verdict (*erase)(struct lw_decision *decision, bool *more);
    const struct lw_mentions *mentions; /* Optional. */
    /* Its rules act on what they read of other partitions, so no row may wait to reach Redis. */
    bool needs_fresh_copies;
    /* Optional. What its boosters multiply: see decision/boost.h. */
    BoostTarget boosts;
    /* With BOOST_TARGET_RARE: judges the crate that a booster names. */
    lw_verdict (*admit_booster)(struct lw_decision *decision, const char *crate);

    const struct lw_command *commands;
    size_t command_count;
    const struct lw_row_kind *row_kinds;
    size_t row_kind_count;
    /*
     * Optional. LW_ROW_KINDS("daily", ...): the kinds whose changes go into the audit log, so that
     * `state reconcile` can carry them over. List each kind that stops a second payment.
     */
    const char *const *logged_rows;
    const struct lw_ledger *ledgers;
    size_t ledger_count;
    const struct lw_refusal *refusals;
    size_t refusal_count;
};

/* Each returns NULL if there is no match. Every worker has the admin commands and their rows. */
const struct lw_command *lw_worker_command(const struct lw_worker *worker,
                                           const ProtobufCMessageDescriptor *type);
const struct lw_row_kind *lw_worker_row_kind(const struct lw_worker *worker, const char *row_name);
const struct lw_ledger *lw_worker_ledger(const struct lw_worker *worker, const char *name);

bool lw_worker_has_currency(const struct lw_worker *worker);
bool lw_worker_sends_to(const struct lw_worker *worker, const struct lw_contract *to);

/* The verdict must be a shared code or one of the worker's. */
const struct lw_refusal *lw_worker_refusal(const struct lw_worker *worker, lw_verdict verdict);
