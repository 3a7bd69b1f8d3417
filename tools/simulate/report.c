/* The reconciliation: what the players hold, against what the audit log says they should. */
#include <inttypes.h>

#include "base/checked.h"
#include "tools/simulate/state.h"

struct account {
    struct lw_arena *arena;
    struct sim_report report;
};

static void compare(struct account *account, const struct sim_person *person, int64_t actual,
                    int64_t expected, const char *what)
{
    struct sim_report *report = &account->report;
    int64_t excess = lw_saturating_add(actual, -expected);
    if (excess == 0)
        return;
    int64_t *total = excess > 0 ? &report->duplicated : &report->lost;
    *total = lw_saturating_add(*total, excess > 0 ? excess : -excess);
    /* Until all has settled, the difference is what is on its way. */
    if (report->progress.phase != SIM_SETTLED || report->problem_total++ >= SIM_PROBLEMS_MAX)
        return;
    LW_APPEND_COPY(account->arena, report->problems, report->problem_count,
                   lw_text_format(account->arena,
                                  "%s has %" PRId64 " of %s, and should have %" PRId64 ".",
                                  person->player.id, actual, what, expected));
}

static void reconcile(struct account *account, const struct sim_person *person,
                      const struct sim_inventory *inventory)
{
    struct sim_report *report = &account->report;
    for (size_t i = 0; i < inventory->holdings.count; i++) {
        const struct sim_holding *holding = inventory->holdings.entries[i].value;
        report->staked = lw_saturating_add(report->staked, holding->staked);
        report->delivered = lw_saturating_add(report->delivered, holding->delivered);
        int64_t expected =
            lw_saturating_add(holding->saved.found - holding->staked, holding->delivered);
        if (holding->saved.held != expected)
            compare(account, person, holding->saved.held, expected,
                    sim_good_text(account->arena, holding->good));
    }
}

struct sim_report sim_world_report(struct sim_world *world, struct lw_arena *arena)
{
    struct account account = {
        .arena = arena,
        .report = {.progress = world->progress,
                   .balances_compared = (int64_t)world->books.compared,
                   .waiting_for = sim_waiting_for(world, arena),
                   .problems = world->problems,
                   .problem_count = world->problem_count,
                   .problem_total = world->problem_total,
                   .tallies = world->tallies,
                   .tally_count = world->part_count},
    };
    if (account.report.waiting_for == NULL && world->progress.phase != SIM_SETTLED)
        account.report.waiting_for = "the last saves";
    for (size_t i = 0; i < world->options.players; i++) {
        const struct sim_person *person = &world->people[i];
        for (size_t realm = 0; realm < world->options.realms; realm++)
            reconcile(&account, person, &person->inventories[realm]);
        compare(&account, person, person->deposited, person->promised,
                "the goods that workers sent to the mailbox");
    }
    return account.report;
}
