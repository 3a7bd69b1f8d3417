/*
 * A subject's rows. Whatever can grow is a row of its own, deleted when it is finished.
 *
 * A name is at most LW_ROW_NAME_MAX_BYTES long and starts with a kind from the worker's table:
 * "opening", "delivery/00000042". A rule sees its own changes at once.
 */
#pragma once

#include "decision/decision.h"

enum {
    LW_ROW_NAME_MAX_BYTES = 1024,
    LW_PAGE_MAX_ROWS = 1000,
};

/* What a command's `needs` is given. A row that it leaves out is still read, only more slowly. */
struct lw_needs {
    struct lw_arena *arena;
    const Header *header;
    const ProtobufCMessage *body; /* Not yet checked by the rule. */
    const char **keys;
    size_t key_count;
    bool has_realms; /* The engine's own: a row may be the realm's, and not the shared one. */
};

void lw_row_want(struct lw_needs *needs, const char *name);

/* Returns a copy of the row, or NULL if there is none. To save a change, call lw_row_put. */
#define LW_ROW(decision, Type, name) ((Type *)lw_row_get((decision), (name), LW_DESCRIPTOR(Type)))
void *lw_row_get(struct lw_decision *decision, const char *name,
                 const ProtobufCMessageDescriptor *type);

/* The same for a row of this partition's own subject, "$p<n>", which all its subjects may read. */
#define LW_PARTITION_ROW(decision, Type, name) \
    ((Type *)lw_partition_row_get((decision), (name), LW_DESCRIPTOR(Type)))
void *lw_partition_row_get(struct lw_decision *decision, const char *name,
                           const ProtobufCMessageDescriptor *type);

/* Stores the message as it is now. The row keeps its wake-up time and its scores. */
void lw_row_put(struct lw_decision *decision, const char *name, const void *message);
void lw_row_delete(struct lw_decision *decision, const char *name);

/*
 * Schedules the row kind's `wake` rule, once, at or soon after that time. 0 cancels it. The row
 * must exist. Commands that reach the log before the wake-up are decided first, so a rule never
 * needs to compare deadlines itself.
 */
void lw_row_wake_at(struct lw_decision *decision, const char *name, int64_t at_ms);

/* Puts an existing row in a named index, or takes it out. */
void lw_row_score(struct lw_decision *decision, const char *name, const char *index, int64_t score);
void lw_row_unscore(struct lw_decision *decision, const char *name, const char *index);

struct lw_entry {
    const char *subject;
    const char *name;
    int64_t score;         /* From an index only. */
    struct lw_bytes value; /* LW_UNPACK(decision->arena, Type, entry->value) */
};

struct lw_page {
    struct lw_entry *entries;
    size_t count;
    const char *next; /* The `after` that gives the next page. NULL if this is the last. */
    bool partial;     /* A partition was being restored, and is left out. */
};

/* The subject's rows whose names start with the prefix, in byte order, after a name or "". */
struct lw_page lw_rows_list(struct lw_decision *decision, const char *prefix, const char *after,
                            size_t limit);

enum lw_scope {
    LW_THIS_PARTITION, /* Exact. Not for the leaderboards and the debtors, whose entries are heads.
                        */
    LW_ALL_PARTITIONS, /* May be a moment behind: for showing, never for deciding. */
};

/* The rows of any subject in an index, highest score first, after a page's `next` or "". */
struct lw_page lw_index_read(struct lw_decision *decision, const char *index, enum lw_scope scope,
                             const char *after, size_t limit);
