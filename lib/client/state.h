/*
 * What the client's files share. An entry is a command that is not finished, and the journal holds
 * for each what should be sent if the server stopped now:
 *
 *   stake      UNSAVED: OpenCase --saved--> READY: the request
 *   hand-over  TO_GIVE: DoubtDelivery --give--> UNSAVED: the same --saved--> READY: ConfirmDelivery
 *
 * Nothing is given or sent before the journal has it, so a restart only has to send what it finds.
 */
#pragma once

#include <sys/queue.h>

#include "base/text.h"
#include "client/client.h"
#include "game/contracts.h"
#include "proto/journal.h"

enum lw_entry_stage {
    LW_ENTRY_TO_GIVE,
    LW_ENTRY_UNSAVED,
    LW_ENTRY_READY,
};

/* When to send something again, in the client's own time. Zeroed, it is due. */
struct lw_retry {
    int64_t due_ms;
    int64_t wait_ms;
};

/* A worker's command message, packed. It owns its bytes. */
struct lw_packed {
    const struct lw_contract *worker;
    struct lw_bytes bytes;
};

struct lw_client_entry {
    TAILQ_ENTRY(lw_client_entry) in_client, in_lane;
    struct lw_lane *lane;
    uint64_t number;
    enum lw_client_kind kind;
    enum lw_entry_stage stage;
    char *subject;
    char *request_id;
    struct lw_packed command;
    struct lw_packed once_saved; /* Takes the command's place after the save. */
    struct lw_bytes handover;    /* Owned, while it is to be given. */
    char *visit_id;              /* Of the visit in which its goods move, or NULL. */
    uint64_t change; /* A save includes this entry if the save's change count is at least this. */
    int64_t gives_up_ms; /* When it stops waiting for a save, or 0 while the visit lasts. */
    struct lw_retry retry;
    /* Its number in this run's series of request ids, or 0, and the worker that decides it. */
    uint64_t series_number;
    const struct lw_contract *series_worker;
    void *tag;
    bool unordered;
    bool is_own; /* The client sent it for itself, so the game does not get its result. */
    bool needs_proof;
    bool unwritten;
    bool is_case; /* It is the only record of a stake, so a refusal does not finish it. */
};

/* The entries for one worker and subject, or for one hand-over, oldest first. */
struct lw_lane {
    char *key; /* First, for lw_client_compare_keys. */
    TAILQ_HEAD(, lw_client_entry) entries;
};

/* A player's visit, from one load until the quit or the next load, and its evidence. */
struct lw_stay {
    char *id;
    uint64_t save_id; /* 0 if the game keeps no evidence. */
    uint64_t number, forgotten_visit, changes, heard_sequence;
    SaveMark *marks; /* Oldest first. Each owns its id. */
    size_t mark_count;
    bool rooted; /* Some save is known to have this save_id. No goods move before that. */
    bool proved; /* A save of this very visit has been read back. */
    struct lw_retry save_retry;
    struct lw_arena arena; /* Of the questions. */
    SaveQuestion **questions;
    size_t question_count;
};

/* A player who is here, or whom the mailbox may think is. */
struct lw_presence {
    char *player; /* First, for lw_client_compare_keys. */
    TAILQ_ENTRY(lw_presence) in_client;
    char *name;
    struct lw_stay stay; /* Only its id remains once the player has left. */
    bool here;
    bool agreed; /* The mailbox's last word was that this server has the claim. */
    struct lw_retry retry;
};

struct lw_journal {
    bool unwritten; /* Some entry is. */
    bool needs_all; /* The file's end cannot be trusted, so the next write replaces it. */
    size_t file_bytes, first_frame_bytes;
    int64_t written_at_ms;
    struct lw_arena arena; /* Lasts until the next write. */
    uint64_t *finished;
    size_t finished_count;
};

/* A partition that has receipts of this run. */
struct lw_ack_owed {
    const struct lw_contract *worker;
    int32_t partition;
    uint64_t last_number; /* The highest among those receipts. */
    uint64_t sent_below;
};

struct lw_acks {
    struct lw_ack_owed *owed;
    size_t owed_count;
    int64_t due_ms;
    int64_t issued_by_ms; /* The latest time of issue in the series. */
    uint64_t except[1024];
    size_t except_count;
    uint64_t
        ceiling; /* The lowest exception that did not fit, or 0. No acknowledgement passes it. */
};

struct lw_client {
    struct lw_client_options options;
    struct lw_arena arena;     /* Lasts as long as the client. */
    struct lw_arena scratch;   /* Only a poll resets it, and never under a callback. */
    struct lw_arena admitting; /* Lasts for one lw_client_send. */
    int64_t run;
    /* Starts the ids of this run's requests and visits. Unique to the run. */
    const char *id_prefix;
    uint64_t last_id;
    bool has_claimed;
    int64_t wall_ms;
    int64_t elapsed_ms; /* Never goes back. */
    uint64_t last_number;
    uint64_t changes;
    bool polling;
    struct lw_journal journal;
    struct lw_acks acks;

    TAILQ_HEAD(, lw_client_entry) entries;
    size_t entry_count;
    size_t entry_bytes;
    void *lanes; /* A tree of search.h. */

    TAILQ_HEAD(, lw_presence) presences;
    size_t disagreed_count;
    bool stays_need_saves; /* False if no visit waits for a save to prove it. */
    void *presence_tree;
};

/* entries.c */

int lw_client_compare_keys(const void *a, const void *b);
struct lw_bytes lw_client_keep(struct lw_bytes bytes); /* The caller frees the copy. */
Header *lw_client_header(const struct lw_client *client, struct lw_arena *arena,
                         const char *subject);
/* The command message of the worker that takes the body. It borrows the arena. */
struct lw_packed lw_client_pack(struct lw_arena *arena, Header *header, const Stake *stake,
                                const void *body);
char *lw_lane_of_request(struct lw_arena *arena, const struct lw_contract *worker,
                         const char *subject);
char *lw_lane_of_handover(struct lw_arena *arena, const char *delivery_id, uint64_t handover);
/* These copy what they are given. */
struct lw_client_entry *lw_entry_add(struct lw_client *client, const char *lane,
                                     const Header *header, enum lw_client_kind kind,
                                     struct lw_packed command);
void lw_entry_replace(struct lw_client *client, struct lw_client_entry *entry,
                      struct lw_packed command);
char *lw_client_new_id(struct lw_client *client, struct lw_arena *arena);
uint64_t lw_client_random(const struct lw_client *client);
/* Sends the mailbox a query of the client's own, until it is answered. */
void lw_client_tell(struct lw_client *client, const char *player, const void *body);
struct lw_client_entry *lw_entry_find(const struct lw_client *client, const char *lane,
                                      const char *request_id); /* Or NULL. */
void lw_entry_finish(struct lw_client *client, struct lw_client_entry *entry);

/* saves.c */

/*
 * Makes the entry wait for a save. Call it once its goods have been given or taken, in the current
 * visit or in one that ended at that moment.
 */
void lw_save_await(struct lw_client *client, struct lw_client_entry *entry,
                   struct lw_packed once_saved);
/*
 * After a quit, the player's unsaved entries wait for one more save. After a new load of the
 * player's data (`by_a_load`), no later save counts for them.
 */
void lw_save_visit_ended(struct lw_client *client, const char *player, bool by_a_load);
void lw_save_tend(struct lw_client *client);
/* The indexes of the goods whose effect is not stored in the player's save. */
uint32_t *lw_save_outside(const struct lw_client *client, struct lw_arena *arena,
                          Good *const *goods, size_t good_count, size_t *count);

/* evidence.c */

/* Starts a visit in place of the last. The evidence is NULL if the game keeps none. */
void lw_stay_begin(struct lw_client *client, struct lw_presence *presence,
                   const struct lw_bytes *evidence);
void lw_stay_clear(struct lw_stay *stay); /* All but its id. */
Visit *lw_stay_visit(struct lw_arena *arena, const struct lw_stay *stay);
void lw_stay_store(struct lw_client *client, const struct lw_presence *presence);
/*
 * Records a hand-over or a stake in the evidence, replacing any SaveMark with the same id.
 * `unfinished` means that only some of the goods may have moved.
 */
void lw_stay_mark(struct lw_client *client, struct lw_presence *presence, const char *id,
                  bool is_stake, bool unfinished);
/* Drops the entry's SaveMark: the cluster has answered, so the mailbox will not ask about it. */
void lw_stay_forget(struct lw_client *client, const struct lw_client_entry *entry);
void lw_stay_forget_earlier_handovers(struct lw_stay *stay);
void lw_stay_asked(struct lw_client *client, const char *player, const CheckSave *check);
void lw_stay_answer(struct lw_client *client, struct lw_presence *presence);

/* outbox.c */

void lw_retry_later(const struct lw_client *client, struct lw_retry *retry);
void lw_outbox_send_due(struct lw_client *client);

/* journal.c */

bool lw_journal_load(struct lw_client *client, struct lw_error *error);
/*
 * Writes urgent changes at once, since nothing is given or sent before they are on the disk. Other
 * changes are written periodically.
 */
bool lw_journal_write(struct lw_client *client, struct lw_error *error);

/* acknowledge.c */

/* Gives the header the next request id of this run's series, and returns its number. */
uint64_t lw_acks_number(struct lw_client *client, struct lw_arena *arena, Header *header);
/* Notes that someone else may still deliver the request, so it is never acknowledged. */
void lw_acks_except(struct lw_client *client, const struct lw_client_entry *entry);
void lw_acks_answered(struct lw_client *client, const struct lw_client_entry *entry,
                      const ResultHeader *result);
/* Call it after the journal has been written. */
void lw_acks_send_due(struct lw_client *client);

/* deliveries.c */

/* The lane of a command that ends a hand-over, or NULL if the body is another. */
const char *lw_delivery_lane(struct lw_arena *arena, const void *command);
void lw_delivery_arrived(struct lw_client *client, const char *player, const Handover *handover);
void lw_delivery_answered(struct lw_client *client, const HandoverAnswer *answer);
void lw_delivery_give_all(struct lw_client *client);

/* presence.c */

/* NULL unless the player is here, in that visit. An empty id stands for any. */
struct lw_presence *lw_presence_in(const struct lw_client *client, const char *player,
                                   const char *visit_id);
/*
 * Notes a result's sequence number. False if this visit has already seen a later one, which means
 * that the result is being read a second time.
 */
bool lw_presence_hear(struct lw_client *client, const char *player, uint64_t sequence);
/*
 * Whether this run of the client began the visit. Also true for an empty id, which is what notices
 * carry if the claim named no visit.
 */
bool lw_presence_is_ours(const struct lw_client *client, const char *visit_id);
/* Records the mailbox's answer on whether a visit of this run has the claim. */
void lw_presence_heard(struct lw_client *client, const char *player, const char *visit_id,
                       bool claimed);
void lw_presence_claimed(struct lw_client *client, const char *player,
                         const PlayerClaimed *claimed);
/* Resends every claim. The mailbox then repeats its notices, in case one was lost. */
void lw_presence_claim_all_again(struct lw_client *client);
void lw_presence_send_due(struct lw_client *client);
void lw_presence_clear(struct lw_client *client);
