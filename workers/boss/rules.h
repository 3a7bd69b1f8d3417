/* The boss worker's refusals, and the rules that its tables name. */
#pragma once

#include "decision/rows.h"

// clang-format off
#define BOSS_REFUSALS(X)                                                                           \
    X(UNKNOWN_BOSS, "No boss file has this name.")                                                 \
    X(BOSS_DISABLED, "The boss's file, or one of its phases, is disabled or invalid.")             \
    X(BAD_LEVEL, "The boss's level is dynamic, and the command gives none that is in range.")      \
    X(ENCOUNTER_EXISTS, "An encounter already has this id.")                                       \
    X(PLACE_TAKEN, "This regional boss already has an encounter at this place.")                           \
    X(PLACE_UNKNOWN, "The cluster is restoring, so try this regional boss again in a moment.")     \
    X(NO_ENCOUNTER, "No encounter has this id.")                                                   \
    X(NOT_ALIVE, "The boss is dead, gone or unloaded.")                                            \
    X(NOT_HOST, "Only the encounter's host may send this.")                                        \
    X(TOO_MANY_SERVERS, "The encounter has reached its limit of servers.")                            \
    X(WRONG_BODY, "The command names a body that the boss does not have.")                         \
    X(NOT_SWITCHING, "No phase switch is waiting for its destination.")                            \
    X(SWITCHING, "A phase switch is waiting for its destination.")                                 \
    X(IN_GRACE, "Combat cannot end within 20 ticks of a new phase.")                               \
    X(NO_VOTE, "No such vote is open, or it does not include that player or item.")                     \
    X(NO_FULL_HEAL, "This boss does not heal when combat ends.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(boss),
    BOSS_REFUSALS(LW_REFUSAL_NAME)
};

lw_rule boss_spawn;
lw_rule boss_join, boss_unload;
lw_rule boss_hit;
lw_rule boss_heal, boss_end_combat;
lw_rule boss_report_destination, boss_report_body;
lw_rule boss_kill;
lw_rule boss_take_order, boss_finish_order;
lw_rule boss_vote;
lw_rule boss_forget_damager;
lw_rule boss_get_encounter, boss_list_encounters, boss_list_bosses, boss_describe;

/* Wake-ups. */
lw_rule boss_encounter_due, boss_switch_overdue, boss_escape, boss_payout_due;
lw_rule boss_order_due, boss_vote_due;

void boss_hit_needs(struct lw_needs *needs);
