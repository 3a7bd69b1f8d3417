/* A command record, decoded and checked as far as that can be done without state. */
#pragma once

#include "decision/record.h"
#include "decision/worker.h"
#include "proto/envelope.h"

enum {
    LW_COMMAND_MAX_BYTES = 256 * 1024,
    /* Commands between workers may be larger, since one can contain the largest stake. */
    LW_INTERNAL_COMMAND_MAX_BYTES = 2 * LW_COMMAND_MAX_BYTES,
    LW_HEADER_TEXT_MAX_BYTES = 200,
    LW_SUBJECT_MAX_BYTES = 100,
    LW_FINGERPRINT_BYTES = 16,
};

/* How a series of request ids ends if its sender acknowledges results. See decision/watermark.h. */
#define LW_SERIES_SUFFIX "-ack:"

/* A request id of the form "<series><number>". */
struct lw_numbered_id {
    const char *series;
    uint64_t number;
};

struct lw_input {
    struct lw_record record;
    bool is_tick;

    const Header *header; /* NULL unless it is well formed. */
    const Stake *stake;   /* NULL if it is absent or empty. */
    const ProtobufCMessage *body;
    const struct lw_command *command; /* NULL if it is unknown. */
    const char *name;                 /* The body's field, or "". */
    enum lw_command_kind kind;

    bool internal;        /* It says that it comes from a worker. The engine checks that. */
    struct lw_bytes seal; /* Empty unless it is internal and has one. */
    struct lw_bytes command_bytes; /* The record's value, less any seal. */

    bool receipted; /* Its outcome leaves a receipt, under this id and with this fingerprint. */
    const char *receipt_id;
    uint8_t fingerprint[LW_FINGERPRINT_BYTES];
    struct lw_numbered_id numbered; /* Zeroed unless its sender can acknowledge it. */
    bool is_order;                  /* Other requests may share its id, if they have other lines. */
    bool keeps_receipt;             /* For ever, if it is applied. */
    struct lw_lines lines;

    /* Set if the command is refused before its rule runs. */
    lw_verdict fault;
    const char *fault_message; /* NULL for the code's own sentence. */
    bool dead;                 /* It cannot even be refused, and becomes a dead letter. */
};

/* Borrows the record's bytes. */
struct lw_input lw_input_read(struct lw_arena *arena, const struct lw_worker *worker,
                              int32_t partition_count, struct lw_record record);

/* Whether a text can be an ordinary subject. */
bool lw_subject_is_well_formed(const char *subject);
