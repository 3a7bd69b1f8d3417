/*
 * The index: a SQLite file that can be deleted at any time and rebuilt from the audit topics.
 *
 *     postings   key ---------> event          a key is the salted hash of a player, an id, ...
 *     events     event -------> source, offset, and a copy of the record
 *     sources    a partition -> the checkpoint: how far it is indexed, and its last record
 *
 * One transaction adds events, their postings and their figures, and moves the checkpoints. So a
 * kill loses nothing, and processes that share the file never add an event twice.
 *
 * The copies are there because fetching 50 scattered offsets from Kafka takes longer than a page
 * may. They are also the only place in the file that has a UUID, a name or an id as text. Their
 * rows are only ever appended, so SQLite never moves them, and an erasure overwrites them in place.
 *
 * SQLite notices damage only to a page's structure. So each copy has a checksum, and each posting
 * and source a seal: a short hash of its columns.
 *
 * Postings are grouped in epochs of consecutive events. Adding events touches only the latest
 * epoch however large the file is, and expiry drops whole epochs.
 */
#pragma once

#include "audit/event.h"
#include "audit/sql.h"
#include "game/known_tables.h"
#include "settings/settings.h"

enum {
    INDEX_SALT_BYTES = 16,
    INDEX_EPOCH_BITS = 20,
    /* Each copy starts with its checksum, which is odd, or with one of the two marks. */
    INDEX_CHECKSUM_BYTES = 8,
    INDEX_MARK_MENTION = 0, /* Someone else's event that mentions an erased player. */
    INDEX_MARK_ERASED = 2,
    INDEX_NAME_START_LETTERS = 3,
};

#define INDEX_HOUR_MS INT64_C(3600000)
#define INDEX_DAY_MS (24 * INDEX_HOUR_MS)

/* A connection to the file. */
struct index {
    struct sql sql;
    uint8_t salt[INDEX_SALT_BYTES]; /* New each time that the file is emptied. */
    int64_t next_event;             /* Events are numbered from 1, in the order of indexing. */
};

enum index_key_kind {
    INDEX_KEY_ID, /* Whatever event_visit_ids visits, and any player or name that is mentioned. */
    INDEX_KEY_CRATE,
    INDEX_KEY_ACTOR,
    INDEX_KEY_NAME_START, /* These two are on the events that record a player's name. */
    INDEX_KEY_NAME_OF_PLAYER,
    INDEX_KEY_REVISION, /* Of an item. It is in the figures, and has no postings. */
};

/* index_file.c */

/* The path of the cluster's index, in the arena. It makes the folder, and returns NULL if it can't.
 */
const char *index_path(struct lw_arena *arena, const struct lw_settings *settings,
                       const char *cluster_id, struct lw_error *error);

/* Deletes the indexes beside that one which nothing has used for 30 days. */
void index_remove_unused(const char *path);

/* Opens the file for writing, and makes it first if need be. Failures are in index->sql. */
void index_create(struct index *index, const char *path, int (*on_busy)(void *, int),
                  void *context);

/* Empties the file, however damaged it is. Close the index afterwards. */
void index_clear(struct index *index, const char *path);

/* Begins a transaction, and reads the salt and next_event. End it with sql_commit. */
void index_begin(struct index *index, bool writes);

/* index_keys.c */

int64_t index_key(const struct index *index, enum index_key_kind kind, const char *text);

/* Always odd. */
int64_t index_checksum(const struct index *index, int64_t offset, struct lw_bytes record);

int64_t index_seal(const struct index *index, const int64_t *columns, size_t count);

/* Searching the bytes finds a player in any field, even one that a later release adds. */
void index_visit_uuids(struct lw_bytes record, event_visitor *visit, void *context);

/* Visits the subject, each UUID anywhere in the record, and the subject of each name in a fact. */
void index_visit_people(struct lw_arena *arena, const AuditEvent *event, struct lw_bytes record,
                        event_visitor *visit, void *context);

/* The text of a name's INDEX_KEY_NAME_START: its first letters, less any prefix, in lower case. */
const char *index_name_start(struct lw_arena *arena, const char *name);

/* index_tables.c */

/* Stores the tables of odds that the event includes, and adds them to `known`. */
void index_tables_save(struct index *index, struct lw_known_tables *known, struct lw_arena *scratch,
                       const AuditEvent *event);

/* Adds to `known` the stored tables that the event names. */
void index_tables_load(struct index *index, struct lw_known_tables *known, struct lw_arena *scratch,
                       const AuditEvent *event);

/* index_read.c */

struct index_match {
    int64_t at_ms;
    int64_t event;
};

struct index_matches {
    struct index_match *items;
    size_t count;
};

/* The postings from `from_ms` on that come before `before`, by time and then by event. */
struct index_range {
    int64_t from_ms;
    struct index_match before;
    size_t limit; /* Only the newest so many. 0 means all. */
};

#define INDEX_ALL ((struct index_range){INT64_MIN, {INT64_MAX, INT64_MAX}, 0})

/* The oldest event that has a row, or next_event if there is none. */
int64_t index_first_event(struct index *index);

/* The postings of any of the keys, newest first and with no event twice. */
struct index_matches index_find(struct index *index, struct lw_arena *arena, const int64_t *keys,
                                size_t key_count, struct index_range range);

struct index_record {
    enum {
        INDEX_RECORD_GONE,   /* Kafka no longer has it, or the index has failed. */
        INDEX_RECORD_ERASED, /* These two have no copy. */
        INDEX_RECORD_MENTION,
        INDEX_RECORD_KEPT,
    } state;
    const char *topic;
    int32_t partition;
    int64_t offset;
    struct lw_bytes bytes; /* If it is kept. Borrowed until the next index_load. */
};

/* A copy that fails its checksum fails the index as damaged. */
struct index_record index_load(struct index *index, struct lw_arena *arena, int64_t event);

/* When that player or name was last erased, by its INDEX_KEY_ID. INT64_MIN if it never was. */
int64_t index_erased_at_ms(struct index *index, int64_t key);

/* The mark that replaces an event's copy when the subject or someone else in it is erased. */
int64_t index_mark(const AuditEvent *event, bool is_subject_erased);

/* Whether an erasure at that time covers the event: it is earlier, or part of the erasure. */
bool index_erasure_covers(int64_t erased_at_ms, const AuditEvent *event);
