/* What the views share. */
#pragma once

#include "audit/sentence.h"
#include "audit/snapshot.h"
#include "audit/views.h"
#include "base/json.h"

/* One call of a view. */
struct view {
    struct snapshot snapshot;
    struct index *index;
    struct sql *sql;
    struct lw_arena arena;
    struct lw_map names; /* Those looked up so far, by UUID. */
};

/* Runs `build` on a fresh snapshot, and once more if it finds that the index must be rebuilt. */
json_t *view_run(struct audit_store *store, bool skips_refresh,
                 json_t *(*build)(struct view *view, const void *request), const void *request,
                 struct lw_error *error);

/* The newest postings of one key. */
struct index_matches view_find(struct view *view, enum index_key_kind kind, const char *text,
                               size_t limit);

/* NULL if it has expired, or is an erased player's. */
const AuditEvent *view_event(struct view *view, int64_t event);

/* The name that the player last joined under, or NULL. */
const char *view_name(struct view *view, const char *player);

/* The UUID behind an INDEX_KEY_ID, or NULL if the index has no event of theirs. */
const char *view_player(struct view *view, int64_t key);

const char *view_sentence(struct view *view, const AuditEvent *event);

/* Each returns a new reference. */
json_t *view_label(const char *text); /* null for NULL or "". */
json_t *view_amount(double amount);   /* An integer if it is whole, or else to three decimals. */
json_t *view_time(struct view *view, int64_t at_ms);
json_t *view_person(struct view *view, const char *player); /* {"player", "name"} */

/* A period with its defaults filled in, as the figures' tables count it. All ends are included. */
struct view_period {
    int64_t first_hour;
    int64_t last_hour;
    int64_t first_day;
    int64_t last_day;
    const char *realm; /* In lower case. Empty means all. */
};

struct view_period view_period(struct view *view, const struct audit_period *period);

/* For a query on days that has ?1, ?2 and ?3. */
#define VIEW_DAYS " day BETWEEN ?1 AND ?2 AND ?3 IN ('', realm) "
#define VIEW_DAY_VALUES(period) \
    SQL_INT((period)->first_day), SQL_INT((period)->last_day), SQL_TEXT((period)->realm)
