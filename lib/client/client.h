/*
 * A game server's side of the cluster: requests, stakes, deliveries, and the journal that carries
 * them over a crash. One thread uses it, and calls lw_client_poll every tick. It reads no clock,
 * disk or network but through seams.h. docs/client.md says what the game must do.
 */
#pragma once

#include "client/seams.h"
#include "proto/mailbox.h"

enum {
    LW_CLIENT_SERVER_ID_MAX_BYTES = 100,
    LW_CLIENT_REQUEST_ID_MAX_BYTES = 160,
    LW_CLIENT_COMMAND_MAX_BYTES = 250 * 1024, /* Leaves room to put its stake in a case. */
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

/* The first three are called from lw_client_poll alone. They may call the client, but not poll or
 * close it. */
struct lw_client_game {
    void *context;
    /* Gives the goods in order. No stack is too large. False if it cannot, which makes the delivery
     * a case. */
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
     * Optional. Whether a crash before the player's next save undoes all that this money, console
     * command or trigger does, so that it can safely move again. By default it does not.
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

/* Reads the journal, and takes up what it holds. The seams' contexts must outlive the client. */
struct lw_client *lw_client_open(const struct lw_client_options *options, struct lw_error *error);

/* Writes and sends nothing, so it is the same as a crash. Takes NULL. */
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
    /* Only for an AdminCommand, which every worker takes. A StartBooster finds its own. */
    const struct lw_contract *worker;
    const Stake *stake; /* Only in a request about a player who is here. */
    const char *actor;
    const char *request_id; /* Optional: a shop's own. */
    /* Otherwise it waits for the answers to earlier ones for that worker and subject. */
    bool unordered;
    bool silent; /* An event that wants no result. */
    void *tag;
};

/*
 * Queues the command. Returns its request id, "" for an event, which is valid until the next call;
 * or NULL if it is malformed or there is no room. Take a stake from the player only once this has
 * accepted it, in the same tick. It is sent after the player's next save, and never refunded here.
 */
const char *lw_client_send(struct lw_client *client, const struct lw_client_command *command,
                           struct lw_error *error);

/*
 * Call it once the player's inventory is loaded, with the evidence in that data, which is empty if
 * there is none. The name may be NULL.
 */
bool lw_client_join_with(struct lw_client *client, const char *player, const char *name,
                         struct lw_bytes evidence, struct lw_error *error);

/* False until the first save of a player who came with no evidence. No stake is taken before. */
bool lw_client_is_ready(const struct lw_client *client, const char *player);

/* A join in a game that keeps no evidence. What a crash leaves in doubt then becomes a case. */
bool lw_client_join(struct lw_client *client, const char *player, const char *name,
                    struct lw_error *error);

/* Nothing more is given. What waits for a save goes on waiting, so report the last one too. */
void lw_client_quit(struct lw_client *client, const char *player);

/*
 * Call it in the tick in which a player's data is captured, before every save of it. It writes the
 * journal first, and if that fails the save must not go ahead. The mark is for lw_client_saved.
 */
bool lw_client_saving(struct lw_client *client, uint64_t *mark, struct lw_error *error);

/* Proves a save by the evidence that was read back from it, and never from the live player. */
void lw_client_prove(struct lw_client *client, const char *player, struct lw_bytes evidence);

/* Reports, for a player who has no evidence, that the save with this mark is on the disk. */
void lw_client_saved(struct lw_client *client, const char *player, uint64_t mark);

/* What is still to be saved, sent or answered. A clean stop polls until this is 0. */
size_t lw_client_unsettled(const struct lw_client *client);
