/* A player's moves at a crate. */
#include "tests/unit/crates/table.h"

#include <inttypes.h>

#include "proto/mailbox.h"

int bed_up(void **state)
{
    *state = testbed_open();
    return 0;
}

int bed_down(void **state)
{
    testbed_close(*state);
    return 0;
}

const struct lw_report *try_vote(struct testbed *bed, const char *text)
{
    testbed_file(bed, "crates/vote.yml", text);
    return testbed_start(bed, &crates_worker);
}

void load_vote(struct testbed *bed, const char *text)
{
    const struct lw_report *report = try_vote(bed, text);
    if (report->errors.count > 0)
        fail_msg("%s", lw_finding_format(&bed->arena, &report->errors.items[0]));
}

GiveKeys *giving(struct testbed *bed, const char *crate, int64_t amount)
{
    GiveKeys *command = LW_NEW(&bed->arena, GiveKeys);
    command->crate = LW_BORROW(crate);
    command->amount = amount;
    return command;
}

RemoveKeys *removing(struct testbed *bed, const char *crate, int64_t amount)
{
    RemoveKeys *command = LW_NEW(&bed->arena, RemoveKeys);
    command->crate = LW_BORROW(crate);
    command->amount = amount;
    return command;
}

ReserveOpening *reserving(struct testbed *bed, const char *crate, uint32_t count)
{
    ReserveOpening *command = LW_NEW(&bed->arena, ReserveOpening);
    command->crate = LW_BORROW(crate);
    command->count = count;
    command->player_name = LW_BORROW("Player_1");
    return command;
}

RevealOpening *revealing(struct testbed *bed, const char *opening_id)
{
    RevealOpening *command = LW_NEW(&bed->arena, RevealOpening);
    command->opening_id = LW_BORROW(opening_id);
    return command;
}

CancelOpening *cancelling(struct testbed *bed, const char *opening_id)
{
    CancelOpening *command = LW_NEW(&bed->arena, CancelOpening);
    command->opening_id = LW_BORROW(opening_id);
    command->cause = OPENING_REFUND_CAUSE__OPENING_REFUND_CAUSE_DISCONNECT;
    return command;
}

static struct answer applied(struct testbed *bed, const void *body)
{
    struct answer answer = ASK(bed, body);
    assert_applied(answer);
    return answer;
}

void give(struct testbed *bed, int64_t amount)
{
    applied(bed, giving(bed, "vote", amount));
}

const OpeningReserved *reserve(struct testbed *bed, uint32_t count)
{
    return REPLY(applied(bed, reserving(bed, "vote", count)), OpeningReserved);
}

const OpeningRevealed *open_now(struct testbed *bed, uint32_t count)
{
    ReserveOpening *command = reserving(bed, "vote", count);
    command->reveal_now = true;
    return REPLY(applied(bed, command), OpeningRevealed);
}

void quit(struct testbed *bed)
{
    assert_true(REPLY(applied(bed, cancelling(bed, "")), OpeningRefunded)->keys > 0);
}

const CrateStats *stats(struct testbed *bed)
{
    GetCrateStats *command = LW_NEW(&bed->arena, GetCrateStats);
    command->crate = LW_BORROW("vote");
    return REPLY(applied(bed, command), CrateStats);
}

const CrateOdds *odds(struct testbed *bed)
{
    GetCrateOdds *command = LW_NEW(&bed->arena, GetCrateOdds);
    command->crate = LW_BORROW("vote");
    return REPLY(applied(bed, command), CrateOdds);
}

const char *lore_in_menu(struct testbed *bed, const char *crate, uint32_t slot)
{
    GetCrateMenu *command = LW_NEW(&bed->arena, GetCrateMenu);
    command->crate = LW_BORROW(crate);
    const CrateMenu *menu = REPLY(applied(bed, command), CrateMenu);
    for (size_t i = 0; i < menu->n_slots; i++)
        if (menu->slots[i]->slot == slot)
            return lw_text_join(&bed->arena, (const char *const *)menu->slots[i]->item->lore,
                                menu->slots[i]->item->n_lore, "|");
    return "(empty)";
}

static const char *describe(struct lw_arena *arena, const Good *good)
{
    switch (good->kind_case) {
    case GOOD__KIND_ITEM:
        return lw_text_format(arena, "%" PRIu32 " %s", good->item->amount, good->item->material);
    case GOOD__KIND_XP_POINTS:
        return lw_text_format(arena, "%" PRId64 " xp", good->xp_points);
    case GOOD__KIND_MONEY:
        return lw_text_format(arena, "$%" PRId64, good->money);
    case GOOD__KIND_CONSOLE_COMMAND:
        return lw_text_format(arena, "/%s", good->console_command);
    case GOOD__KIND_PLAYER_COMMAND:
        return lw_text_format(arena, "player /%s", good->player_command);
    default:
        return lw_text_format(arena, "!%s", good->trigger);
    }
}

const char *mailed(struct testbed *bed)
{
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    const char *text = "";
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++)
        text = lw_text_format(&bed->arena, "%s%s%s", text, i > 0 ? "; " : "",
                              describe(&bed->arena, deposit->goods[i]));
    return text;
}

const char *facts(struct testbed *bed, const char *name)
{
    require(bed->last.event_count > 0);
    const AuditEvent *event = bed->last.events[bed->last.event_count - 1];
    const char *text = "";
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            text = lw_text_format(&bed->arena, "%s%s%s", text, text[0] != '\0' ? " " : "",
                                  event->facts[i]->value);
    return text;
}
