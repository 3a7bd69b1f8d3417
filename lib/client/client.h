/*
 * A game server's client for the cluster: it sends requests and stakes, gives deliveries, and keeps
 * a journal so that they survive a crash. Use it from one thread, and call lw_client_poll every
 * tick. It reaches the clock, the disk and the network only through the interfaces in seams.h.
 * docs/client.md says what the game must do.
 */
#pragma once

#include "client/seams.h"
#include "proto/mailbox.h"

enum {
    LW_CLIENT_SERVER_ID_MAX_BYTES = 100,
    LW_CLIENT_REQUEST_ID_MAX_BYTES = 160,
    LW_CLIENT_COMMAND_MAX_BYTES = 250 * 1024, /* Leaves room for a case to hold its stake. */
    LW_CLIENT_OPEN_MAX = 65536,               /* Commands that are not finished. */
    LW_CLIENT_OPEN_MAX_BYTES = 256 * 1024 * 1024,
};

/* The causes of the cases that a client opens. */
#define LW_CASE_STAKE_SAVE_UNKNOWN "STAKE_SAVE_UNKNOWN"
#define LW_CASE_DELIVERY_SAVE_UNKNOWN "DELIVERY_SAVE_UNKNOWN"
#define LW_CASE_CANNOT_GIVE "CANNOT_GIVE"

struct lw_client;

/* Borrowed for the length of the callback. */
struct lw_client_result {
    const struct lw_contract *worker;
    const ResultHeader *header; /* With no request id, it is a notice or answers an event. */
    const void *envelope;       /* LW_BODY(result->envelope, Type) */
    void *tag;                  /* The command's. NULL if it was made before a restart. */
};

/*
 * The game's callbacks. The first three are called only from lw_client_poll. They may call the
 * client, but must not poll or close it.
 */
struct lw_client_game {
    void *context;
    /*
     * Gives the goods in order. No item exceeds its maximum stack size. Return false if they cannot
     * be given, which makes the delivery a case.
     */
    bool (*give)(void *context, const char *player, const Handover *handover);
    /* A stake or a confirmation waits for this player's next save. Optional. */
    void (*save_wanted)(void *context, const char *player);
    /* A request's first result, or a notice. Optional. */
    void (*on_result)(void *context, const struct lw_client_result *result);
    /*
     * Copies the evidence into the player's live data, so that every save writes it together with
     * the inventory. It must not call the client. Required by lw_client_join_with.
     */
    void (*store_evidence)(void *context, const char *player, struct lw_bytes evidence);
    /*
     * Optional. Returns true if this money, console command or trigger takes effect only in the
     * player's saved data. A crash before the next save then undoes it, so it can safely be given
     * or taken again. The default is false.
     */
    bool (*saved_with_player)(void *context, const Good *good);
};

struct lw_client_options {
    const char *server_id; /* Unique in the network, and the same after a restart. */
    const char *realm;     /* NULL is "". */
    int64_t lease_ms;      /* 0 is the mailbox's default. */
    struct lw_client_game game;
    struct lw_client_clock clock;
    struct lw_client_transport transport;
    struct lw_client_storage storage;
};

/*
 * Reads the journal, and resumes its unfinished work. The contexts of the clock, transport and
 * storage must outlive the client.
 */
struct lw_client *lw_client_open(const struct lw_client_options *options, struct lw_error *error);

/* Writes and sends nothing, so closing is equivalent to a crash. NULL is allowed. */
void lw_client_close(struct lw_client *client);

/*
 * Reads results, writes the journal, gives deliveries, and sends what is due. False while the
 * journal cannot be written: then nothing is given or sent, and the next poll tries again.
 */
bool lw_client_poll(struct lw_client *client, struct lw_error *error);

enum lw_client_kind {
    LW_CLIENT_REQUEST, /* Has an id, is in the journal, and is resent until it is answered. */
    LW_CLIENT_QUERY,   /* The same, but a restart forgets it. */
    LW_CLIENT_EVENT,   /* Has no id, and is sent at most once. */
};

/* The client copies all of it. */
struct lw_client_command {
    enum lw_client_kind kind;
    const char *subject;
    const void *body; /* A member of any worker's command message. */
    /*
     * Needed only for an AdminCommand, which every worker takes. For a StartBooster the client
     * works out the worker itself.
     */
    const struct lw_contract *worker;
    const Stake *stake; /* Only in a request about a player who is here. */
    const char *actor;
    const char *request_id; /* Optional: a shop's own. */
    /*
     * If false, the command waits until earlier ones for the same worker and subject are answered.
     */
    bool unordered;
    bool silent; /* An event that wants no result. */
    void *tag;
};

/*
 * Queues the command. Returns its request id ("" for an event), which is valid until the next call.
 * Returns NULL if the command is malformed or the queue is full.
 *
 * Take a stake from the player only after this call has succeeded, and in the same tick. A command
 * with a stake is sent after the player's next save. The client never refunds a stake itself.
 */
const char *lw_client_send(struct lw_client *client, const struct lw_client_command *command,
                           struct lw_error *error);

/*
 * Call it once the player's inventory is loaded, with the evidence in that data, which is empty if
 * there is none. The name may be NULL.
 */
bool lw_client_join_with(struct lw_client *client, const char *player, const char *name,
                         struct lw_bytes evidence, struct lw_error *error);

/*
 * A player who joined with no evidence is not ready until their first save. No stake is accepted
 * before that.
 */
bool lw_client_is_ready(const struct lw_client *client, const char *player);

/* A join in a game that keeps no evidence. What a crash leaves in doubt then becomes a case. */
bool lw_client_join(struct lw_client *client, const char *player, const char *name,
                    struct lw_error *error);

/*
 * Stops giving deliveries to the player. Stakes and confirmations that wait for a save keep
 * waiting, so report the player's final save too.
 */
void lw_client_quit(struct lw_client *client, const char *player);

/*
 * Call it before every save of a player, in the tick in which their data is captured. It writes the
 * journal first, and if that fails the save must not go ahead. *mark is for lw_client_saved.
 */
bool lw_client_saving(struct lw_client *client, uint64_t *mark, struct lw_error *error);

/*
 * Reports a completed save. Pass the evidence as read back from the saved data, never the live
 * player's.
 */
void lw_client_prove(struct lw_client *client, const char *player, struct lw_bytes evidence);

/* Reports, for a player who has no evidence, that the save with this mark is on the disk. */
void lw_client_saved(struct lw_client *client, const char *player, uint64_t mark);

/* What is still to be saved, sent or answered. A clean stop polls until this is 0. */
size_t lw_client_unsettled(const struct lw_client *client);
