/*
 * Players' names. Each name is a subject of its own, the same in any letter case. Its row "owner"
 * has the latest player to join under it, and in `others` those who write it in another case.
 */
#include "workers/mailbox/names.h"

#include "game/contracts.h"
#include "game/name.h"
#include "game/player.h"

enum {
    OWNERS_MAX = 1000,
    UUID_VERSION_AT = 14,
};

void owner_needs(struct lw_needs *needs)
{
    lw_row_want(needs, OWNER_ROW);
}

/* A name that cannot be recorded never keeps a player from what is owed. */
void name_join(struct lw_decision *decision, const char *name)
{
    const char *subject = lw_name_subject(decision->arena, name);
    if (subject == NULL) {
        if (*name != '\0')
            lw_audit_fact(decision, "name", "not recorded: it is not a player's name");
        return;
    }
    const PlayerNameRow *earlier = LW_ROW(decision, PlayerNameRow, NAME_ROW);
    const char *old = earlier != NULL ? lw_name_subject(decision->arena, earlier->name) : NULL;
    if (old != NULL && !lw_text_equal(old, subject)) {
        ForgetName *forget = LW_NEW(decision->arena, ForgetName);
        forget->player = LW_BORROW(decision->subject);
        lw_send(decision, &lw_mailbox_contract, old, forget);
    }
    if (earlier == NULL || !lw_text_equal(earlier->name, name)) {
        PlayerNameRow *row = LW_NEW(decision->arena, PlayerNameRow);
        row->name = LW_BORROW(name);
        lw_row_put(decision, NAME_ROW, row);
    }
    /* On every join, since somebody else may have had the name in between. */
    RecordName *record = LW_NEW(decision->arena, RecordName);
    record->owner = LW_NEW(decision->arena, NameOwner);
    record->owner->player = LW_BORROW(decision->subject);
    record->owner->name = LW_BORROW(name);
    record->owner->joined_at_ms = decision->now_ms;
    lw_send(decision, &lw_mailbox_contract, subject, record);
}

lw_verdict name_check_subject(struct lw_decision *decision)
{
    if (lw_name_of_subject(decision->arena, decision->subject) != NULL)
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_SUBJECT,
                     "The subject must be \"name:\" and a player's name in lower case.");
}

static lw_verdict check_origin(struct lw_decision *decision)
{
    if (!lw_text_equal(decision->header->origin, lw_mailbox_contract.name))
        return REFUSAL_WORKERS_ONLY;
    return name_check_subject(decision);
}

static NameOwner *owner_at(struct lw_arena *arena, NameOwner *latest, size_t number)
{
    if (latest == NULL || number > latest->n_others)
        return NULL;
    if (number == 0)
        return latest;
    return LW_UNPACK(arena, NameOwner, lw_message_pack(arena, latest->others[number - 1]));
}

static OtherNameOwner *as_other(struct lw_arena *arena, const NameOwner *owner)
{
    OtherNameOwner *other = LW_NEW(arena, OtherNameOwner);
    other->player = owner->player;
    other->name = owner->name;
    other->joined_at_ms = owner->joined_at_ms;
    return other;
}

static NameOwner *alone(struct lw_arena *arena, const NameOwner *owner)
{
    NameOwner *copy = lw_arena_copy(arena, owner, sizeof *owner);
    copy->others = NULL;
    copy->n_others = 0;
    return copy;
}

static NameOwner *spelt(struct lw_arena *arena, NameOwner *latest, const char *spelling)
{
    const char *wanted = lw_player_name(arena, spelling);
    NameOwner *owner;
    for (size_t number = 0; wanted != NULL && (owner = owner_at(arena, latest, number)) != NULL;
         number++) {
        const char *name = lw_player_name(arena, owner->name);
        if (name != NULL && lw_text_equal(name, wanted))
            return owner;
    }
    return NULL;
}

lw_verdict name_choose_owner(struct lw_decision *decision, NameOwner **owner)
{
    NameOwner *latest = LW_ROW(decision, NameOwner, OWNER_ROW);
    *owner = latest;
    if (latest == NULL || latest->n_others == 0)
        return REFUSAL_NONE;
    const NameOwner *exact = spelt(decision->arena, latest, decision->header->spelling);
    if (exact == NULL)
        return lw_refuse(decision, REFUSAL_AMBIGUOUS_NAME,
                         "%zu players have this name in different letter case, such as %s (%s) "
                         "and %s (%s).",
                         latest->n_others + 1, latest->name, latest->player,
                         latest->others[0]->name, latest->others[0]->player);
    *owner = alone(decision->arena, exact);
    return REFUSAL_NONE;
}

/*
 * An offline-mode server makes a UUID of version 3 from the exact name, so anyone could join in
 * another letter case and collect what waits.
 */
const NameOwner *name_heir(struct lw_arena *arena, NameOwner *latest, const char *spelling)
{
    const NameOwner *exact = spelt(arena, latest, spelling);
    if (exact != NULL || latest == NULL || latest->n_others > 0)
        return exact;
    return spelling[0] != '\0' && latest->player[UUID_VERSION_AT] == '3' ? NULL : latest;
}

lw_verdict look_up_name_decide(struct lw_decision *decision)
{
    LW_TRY(name_check_subject(decision));
    NameOwner *owner;
    LW_TRY(name_choose_owner(decision, &owner));
    if (owner != NULL) {
        lw_reply(decision, owner);
        return REFUSAL_NONE;
    }
    struct lw_page waiting = lw_rows_list(decision, "grant/", "", STEP_MAX_ROWS);
    if (waiting.count == 0)
        return REFUSAL_UNKNOWN_NAME;
    return lw_refuse(decision, REFUSAL_UNKNOWN_NAME,
                     "No player has joined under this name. Grants that wait for it: %zu%s.",
                     waiting.count, waiting.next != NULL ? " or more" : "");
}

lw_verdict owner_wake(struct lw_decision *decision)
{
    name_pass_on_waiting(decision, LW_ROW(decision, NameOwner, OWNER_ROW));
    return REFUSAL_NONE;
}

/* The row with `first` in front, and without that player or that entry. NULL if nobody is left. */
static NameOwner *owners_without(struct lw_arena *arena, NameOwner *first, NameOwner *earlier,
                                 const char *player, const NameOwner *replaced)
{
    const NameOwner *owner;
    for (size_t number = 0; (owner = owner_at(arena, earlier, number)) != NULL; number++) {
        if ((replaced != NULL && lw_text_equal(owner->player, replaced->player)) ||
            lw_text_equal(owner->player, player))
            continue;
        if (first == NULL)
            first = alone(arena, owner);
        else if (first->n_others + 1 < OWNERS_MAX)
            LW_APPEND(arena, first->others, first->n_others, as_other(arena, owner));
    }
    return first;
}

lw_verdict record_name_decide(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    LW_TRY(check_origin(decision));
    const NameOwner *owner = LW_COMMAND(decision, RecordName)->owner;
    if (owner == NULL || !lw_player_is_id(owner->player))
        return REFUSAL_BAD_FIELD;
    lw_audit_fact(decision, "player", "%s", owner->player);
    lw_audit_fact(decision, "name", "%s", owner->name);

    /* Two players' joins come from two partitions, in any order. */
    NameOwner *earlier = LW_ROW(decision, NameOwner, OWNER_ROW);
    const NameOwner *replaced = spelt(arena, earlier, owner->name);
    if (replaced != NULL && replaced->joined_at_ms > owner->joined_at_ms) {
        lw_audit_outcome(decision, "outdated");
        return REFUSAL_NONE;
    }
    NameOwner *latest =
        owners_without(arena, alone(arena, owner), earlier, owner->player, replaced);
    lw_row_put(decision, OWNER_ROW, latest);
    if (replaced == NULL)
        name_pass_on_waiting(decision, latest);
    return REFUSAL_NONE;
}

lw_verdict forget_name_decide(struct lw_decision *decision)
{
    LW_TRY(check_origin(decision));
    const char *player = LW_COMMAND(decision, ForgetName)->player;
    lw_audit_fact(decision, "player", "%s", player);
    const NameOwner *left =
        owners_without(decision->arena, NULL, LW_ROW(decision, NameOwner, OWNER_ROW), player, NULL);
    if (left != NULL)
        lw_row_put(decision, OWNER_ROW, left);
    else
        lw_row_delete(decision, OWNER_ROW);
    return REFUSAL_NONE;
}
