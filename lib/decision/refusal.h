/* Why a command is not applied: the codes that all workers share, and how a worker adds its own. */
#pragma once

/* What a rule returns: REFUSAL_NONE, or one of the codes. */
typedef unsigned lw_verdict;

struct lw_refusal {
    const char *code;
    const char *meaning; /* The result's sentence, unless the rule gives a better one. */
};

// clang-format off
#define LW_SHARED_REFUSALS(X)                                                                      \
    X(UNDECODABLE, "The record is not this worker's command message.")                             \
    X(TOO_LARGE, "The command, or what it would produce, is larger than the limit.")               \
    X(BAD_HEADER, "The header is missing or malformed.")                                           \
    X(BAD_SUBJECT, "The subject is not of the kind that this command is about.")                   \
    X(MISROUTED, "The record's key is not its subject, or it is in the wrong partition.")          \
    X(RECORDS_LOST, "Commands left their topic before the worker could read them.")                \
    X(UNKNOWN_COMMAND, "The command has no body that this worker knows.")                          \
    X(BAD_FIELD, "A field of the command is malformed.")                                           \
    X(BAD_STAKE, "The stake is not what this command takes.")                                      \
    X(BAD_AMOUNT, "The amount is out of range.")                                                   \
    X(NO_REQUEST_ID, "This command moves value, so it needs a request id.")                        \
    X(TOO_OLD, "The request is older than its receipt would be, so it may be a repeat.")           \
    X(FROM_THE_FUTURE, "The request's time of issue is far in the future.")                        \
    X(ID_REUSED, "This request id was used for another request.")                                  \
    X(ACKNOWLEDGED, "Its sender has acknowledged this request, so this copy changes nothing.")     \
    X(ERASED, "This order was paid before its player was erased, and does not pay again.")         \
    X(CLOSED, "This order was paid or revoked before, and does not pay again.") \
    X(OTHER_FILE, "Another file was imported for this balance, and neither has a source.")         \
    X(CALLED_OFF, "The server stopped before it sent this request, so the stake goes back.")       \
    X(PAUSED, "This is paused for now. Nothing was taken.")                                        \
    X(IN_USE, "Something of value is still open for this subject. Settle it first.")               \
    X(NO_REALM, "Each realm has its own balance of this, and the command names no realm.")         \
    X(UNKNOWN_REALM, "This realm is not listed in realms.yml.")                                    \
    X(WRONG_REALM, "This is not available in this realm.")                                         \
    X(SHARED_LEDGER, "All realms share this ledger, so one realm's season cannot reset it.")       \
    X(NOT_ENOUGH, "The balance is too low.")                                                       \
    X(OVERFLOW, "The balance would pass the largest that can be stored.")
// clang-format on

/*
 * A worker lists its own in the same way, and expands the list twice:
 *
 *     enum { LW_REFUSALS_BEGIN(crates), CRATES_REFUSALS(LW_REFUSAL_NAME) };
 *     static const struct lw_refusal refusals[] = {CRATES_REFUSALS(LW_REFUSAL_ROW)};
 */
#define LW_REFUSAL_NAME(code, meaning) REFUSAL_##code,
#define LW_REFUSAL_ROW(code, meaning) {#code, meaning},
#define LW_REFUSALS_BEGIN(worker) worker##_refusals_begin = LW_SHARED_REFUSALS_END

enum {
    REFUSAL_NONE,
    LW_SHARED_REFUSALS(LW_REFUSAL_NAME) LW_SHARED_REFUSALS_END
};

/* Returns from the calling rule if the step refuses. */
#define LW_TRY(step)                  \
    do {                              \
        lw_verdict lw_tried = (step); \
        if (lw_tried != REFUSAL_NONE) \
            return lw_tried;          \
    } while (0)

/* In the order of the list. */
extern const struct lw_refusal lw_shared_refusals[LW_SHARED_REFUSALS_END - 1];
