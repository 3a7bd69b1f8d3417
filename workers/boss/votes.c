/*
 * Gear that a party or a dungeon's group wins goes to a vote. After a minute each lot goes to one
 * of those who said that they need it, or if nobody did, to any of the group.
 */
#include <inttypes.h>

#include "decision/roll.h"
#include "decision/rows.h"
#include "workers/boss/encounter.h"
#include "workers/boss/payday.h"

#define VOTE_PREFIX "vote/"

enum {
    VOTE_MS = 60 * 1000,
    VOTE_ID_MAX_BYTES = 64,
    /* A fight with more damagers than this, or whose lines take more room, pays each their own. */
    GROUP_MAX = 128,
    GROUP_MAX_BYTES = 128 * 1024,
    /* Lots times players, which bounds a vote's row. Further gear goes to whoever rolled it. */
    BALLOTS_MAX = 4096,
};

void votes_gather_group(struct lw_decision *decision, EncounterPayoutRow *payout,
                        uint64_t damager_count)
{
    bool has_gear = false;
    for (size_t i = 0; i < payout->loot->n_drops; i++)
        has_gear |= payout->loot->drops[i]->for_party;
    if (!has_gear || damager_count < 2 || damager_count > GROUP_MAX)
        return;
    struct lw_arena *arena = decision->arena;
    struct lw_page page =
        lw_rows_list(decision, damage_table_prefix(arena, payout->table), "", GROUP_MAX);
    size_t bytes = 0;
    for (size_t i = 0; i < page.count; i++) {
        bytes += page.entries[i].value.size;
        LW_APPEND(arena, payout->group, payout->n_group,
                  LW_UNPACK(arena, EncounterDamagerRow, page.entries[i].value));
    }
    if (bytes > GROUP_MAX_BYTES)
        payout->n_group = 0;
}

struct group votes_group(const struct payday *payday, const BossDrop *drop,
                         const EncounterDamagerRow *damager)
{
    const EncounterPayoutRow *payout = payday->payout;
    if (drop->for_dungeon)
        return (struct group){payout->group, payout->n_group};
    struct group party = {0};
    for (size_t i = 0; drop->for_party && damager->party[0] != '\0' && i < payout->n_group; i++)
        if (lw_text_equal(payout->group[i]->party, damager->party))
            LW_APPEND(payday->decision->arena, party.members, party.count, payout->group[i]);
    return party;
}

bool votes_share(struct payday *payday, const BossDrop *drop, const EncounterDamagerRow *damager)
{
    struct lw_arena *arena = payday->decision->arena;
    struct group group = votes_group(payday, drop, damager);
    if (group.count < 2)
        return false;
    const char *key = drop->for_dungeon ? "" : damager->party;
    EncounterVoteRow *vote = lw_map_get(&payday->votes, key);
    if (vote == NULL) {
        vote = LW_NEW(arena, EncounterVoteRow);
        vote->boss = payday->payout->boss;
        vote->players = group.members;
        vote->n_players = group.count;
        vote->closes_at_ms = payday->decision->published_ms + VOTE_MS;
        lw_map_put(arena, &payday->votes, key, vote);
    }
    if (vote->n_lots * vote->n_players >= BALLOTS_MAX)
        return false;
    EncounterLot *lot = LW_NEW(arena, EncounterLot);
    lot->drop = (BossDrop *)drop;
    LW_APPEND(arena, vote->lots, vote->n_lots, lot);
    return true;
}

static BossLootVote *describe(struct lw_arena *arena, const char *name, const EncounterVoteRow *row)
{
    BossLootVote *vote = LW_NEW(arena, BossLootVote);
    vote->vote = LW_BORROW(name + strlen(VOTE_PREFIX));
    vote->boss = row->boss;
    vote->closes_at_ms = row->closes_at_ms;
    for (size_t i = 0; i < row->n_players; i++)
        LW_APPEND(arena, vote->players, vote->n_players, row->players[i]->damager);
    for (size_t i = 0; i < row->n_lots; i++) {
        BossLootLot *lot = LW_NEW(arena, BossLootLot);
        lot->item = row->lots[i]->drop->item;
        lot->needed_by = row->lots[i]->needed_by;
        lot->n_needed_by = row->lots[i]->n_needed_by;
        for (size_t j = 0; j < row->n_players; j++)
            if (!drop_is_permitted(row->lots[i]->drop, row->players[j]))
                LW_APPEND(arena, lot->barred, lot->n_barred, row->players[j]->damager->player);
        LW_APPEND(arena, vote->lots, vote->n_lots, lot);
    }
    return vote;
}

void votes_open(struct payday *payday)
{
    struct lw_decision *decision = payday->decision;
    for (size_t i = 0; i < payday->votes.count; i++) {
        const EncounterVoteRow *vote = payday->votes.entries[i].value;
        const char *name = lw_text_format(decision->arena, VOTE_PREFIX "%" PRIu64 "-%zu",
                                          decision->audit->sequence, i + 1);
        lw_row_put(decision, name, vote);
        lw_row_wake_at(decision, name, vote->closes_at_ms);
        lw_audit_fact(decision, "vote", "%s", name + strlen(VOTE_PREFIX));
        lw_notify(decision, LW_ALL_SERVERS, describe(decision->arena, name, vote));
    }
}

static size_t position_of(EncounterDamagerRow *const *members, size_t count, const char *player)
{
    size_t i = 0;
    while (i < count && !lw_text_equal(members[i]->damager->player, player))
        i++;
    return i;
}

static void set_need(struct lw_arena *arena, EncounterLot *lot, char *player, bool need)
{
    size_t count = lot->n_needed_by;
    lot->n_needed_by = 0;
    for (size_t i = 0; i < count; i++)
        if (!lw_text_equal(lot->needed_by[i], player))
            lot->needed_by[lot->n_needed_by++] = lot->needed_by[i];
    if (need)
        LW_APPEND_COPY(arena, lot->needed_by, lot->n_needed_by, player);
}

static bool needs(const EncounterLot *lot, const char *player)
{
    for (size_t i = 0; i < lot->n_needed_by; i++)
        if (lw_text_equal(lot->needed_by[i], player))
            return true;
    return false;
}

lw_verdict boss_vote(struct lw_decision *decision)
{
    const VoteBossLoot *cast = LW_COMMAND(decision, VoteBossLoot);
    const char *name = lw_text_format(decision->arena, VOTE_PREFIX "%s", cast->vote);
    EncounterVoteRow *vote = lw_text_is_label(cast->vote, VOTE_ID_MAX_BYTES)
                                 ? LW_ROW(decision, EncounterVoteRow, name)
                                 : NULL;
    if (vote == NULL || cast->lot >= vote->n_lots)
        return REFUSAL_NO_VOTE;
    EncounterLot *lot = vote->lots[cast->lot];
    size_t voter = position_of(vote->players, vote->n_players, cast->player);
    if (voter == vote->n_players || !drop_is_permitted(lot->drop, vote->players[voter]))
        return REFUSAL_NO_VOTE;
    if (needs(lot, cast->player) != (bool)cast->need) {
        set_need(decision->arena, lot, cast->player, cast->need);
        lw_row_put(decision, name, vote);
        lw_audit_outcome(decision, cast->need ? "needed" : "passed");
        lw_audit_fact(decision, "vote", "%s", cast->vote);
    }
    lw_reply(decision, describe(decision->arena, name, vote));
    return REFUSAL_NONE;
}

/* Returns the winner, or "" if all who may have it were erased. */
static char *award(struct lw_decision *decision, const EncounterVoteRow *vote,
                   const EncounterLot *lot)
{
    struct group drawn = {0};
    for (size_t i = 0; i < vote->n_players; i++) {
        EncounterDamagerRow *player = vote->players[i];
        if (lot->n_needed_by > 0 ? needs(lot, player->damager->player)
                                 : drop_is_permitted(lot->drop, player))
            LW_APPEND(decision->arena, drawn.members, drawn.count, player);
    }
    if (drawn.count == 0)
        return "";
    const EncounterDamagerRow *winner =
        drawn.members[lw_roll_below(decision, "vote", (uint32_t)drawn.count)];
    drop_give(decision, lot->drop, winner);
    return winner->damager->player;
}

lw_verdict boss_vote_due(struct lw_decision *decision)
{
    const EncounterVoteRow *vote = LW_ROW(decision, EncounterVoteRow, decision->row);
    BossLootVote *notice =
        lw_notify(decision, LW_ALL_SERVERS, describe(decision->arena, decision->row, vote));
    notice->closed = true;
    for (size_t i = 0; i < vote->n_lots; i++)
        notice->lots[i]->winner = award(decision, vote, vote->lots[i]);
    lw_row_delete(decision, decision->row);
    lw_audit_outcome(decision, "awarded");
    lw_audit_fact(decision, "boss", "%s", vote->boss);
    lw_audit_fact(decision, "vote", "%s", notice->vote);
    return REFUSAL_NONE;
}

bool group_remove(EncounterDamagerRow **members, size_t *count, const char *player)
{
    size_t position = position_of(members, *count, player);
    if (position == *count)
        return false;
    members[position] = members[--*count];
    return true;
}

uint32_t votes_forget(struct lw_decision *decision, const char *player)
{
    uint32_t changed = 0;
    struct lw_page page = lw_rows_list(decision, VOTE_PREFIX, "", LW_PAGE_MAX_ROWS);
    for (size_t i = 0; i < page.count; i++) {
        EncounterVoteRow *vote =
            LW_UNPACK(decision->arena, EncounterVoteRow, page.entries[i].value);
        if (!group_remove(vote->players, &vote->n_players, player))
            continue;
        for (size_t j = 0; j < vote->n_lots; j++)
            set_need(decision->arena, vote->lots[j], LW_BORROW(player), false);
        lw_row_put(decision, page.entries[i].name, vote);
        changed++;
    }
    return changed;
}
