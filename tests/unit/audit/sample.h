/*
 * A small sound log, for tests to damage. Its lines are JSON with ' for ", and @ann and @bob stand
 * for two players' UUIDs.
 */
#pragma once

#include "base/dice.h"
#include "base/text.h"
#include "proto/audit.h"
#include "tests/support/test.h"
#include "tests/unit/cli/capture.h"

#define ANN "00000000-0000-4000-8000-00000000000a"
#define BOB "00000000-0000-4000-8000-00000000000b"

/* The sample's lines. Each is a minute after the one before, from 2026-03-01 12:00 UTC. */
enum line {
    COINS_GIVEN,
    SWORD_STAKED, /* Into a challenge. */
    CHALLENGE_WON,
    SWORD_DEPOSITED,
    BOSS_SPAWNED,
    BOSS_DIED, /* It drops something for each player. */
    ANNS_LOOT_DEPOSITED,
    BOBS_LOOT_DEPOSITED,
    ANN_JOINED,
    NAME_RECORDED,
    SWORD_CONFIRMED,
    LOOT_IN_DOUBT,
    GROUP_PICKED,
    LINE_COUNT
};

struct sample {
    const char **lines; /* NULL where one is taken out. */
    size_t count;
};

extern struct lw_arena arena;
extern struct lw_dice_keys sample_keys;

struct sample sample_new(void);
void sample_append(struct sample *sample, const char *line);

/* Replaces every occurrence, of which there must be one. */
const char *replaced(const char *text, const char *old, const char *new);

const AuditEvent *sample_event(const char *line);

/* A path in a folder that is removed when the test program ends. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *text);
const char *scratch_read(const char *path);

/* The sample in a file, as `lootworks tail` would have written it. */
const char *sample_file(struct sample sample);

size_t occurrences(const char *text, const char *part);
