/* Balances: each must follow from its movements, and at the end be what its worker reports. */
#include <inttypes.h>

#include "base/checked.h"
#include "game/player.h"
#include "tools/simulate/state.h"

enum {
    ASKING_MAX = 1000
};

/* NULL for a ledger that is not compared. */
static const void *query_for(struct lw_arena *arena, const struct sim_balance *balance)
{
    if (!lw_player_is_id(balance->subject))
        return NULL;
    if (lw_text_equal(balance->ledger, "coins"))
        return LW_NEW(arena, GetCoins);
    if (lw_text_equal(balance->ledger, "fragments"))
        return LW_NEW(arena, GetFragments);
    if (!lw_text_equal(balance->ledger, "keys"))
        return NULL;
    GetCrateStats *query = LW_NEW(arena, GetCrateStats);
    query->crate = LW_BORROW(balance->id);
    return query;
}

static bool value_in(const void *result, int64_t *value)
{
    if (LW_BODY(result, CoinBalance) != NULL)
        *value = LW_BODY(result, CoinBalance)->coins;
    else if (LW_BODY(result, FragmentsBalance) != NULL)
        *value = LW_BODY(result, FragmentsBalance)->thousandths;
    else if (LW_BODY(result, CrateStats) != NULL)
        *value = LW_BODY(result, CrateStats)->keys;
    else
        return false;
    return true;
}

static void mark_checked(struct sim_world *world, struct sim_balance *balance, bool checked)
{
    world->books.checked += checked;
    world->books.checked -= balance->checked;
    balance->checked = checked;
}

void sim_ledgers_move(struct sim_world *world, const AuditEvent *event, const Movement *movement)
{
    struct lw_arena *arena = &world->arena;
    const char *key = lw_text_format(&world->scratch, "%s/%s/%s/%s", event->worker, event->subject,
                                     movement->ledger, movement->id);
    struct sim_balance *balance = sim_entry(world, &world->books.balances, key, sizeof *balance);
    if (balance->worker == NULL)
        *balance = (struct sim_balance){.worker = lw_text_copy(arena, event->worker),
                                        .subject = lw_text_copy(arena, event->subject),
                                        .ledger = lw_text_copy(arena, movement->ledger),
                                        .id = lw_text_copy(arena, movement->id)};
    if (lw_saturating_add(balance->value, movement->delta) != movement->balance)
        sim_problem(world,
                    "The balance %s was %" PRId64 ", moved by %" PRId64 " and is %" PRId64 ".", key,
                    balance->value, movement->delta, movement->balance);
    balance->value = movement->balance;
    mark_checked(world, balance, false);
}

static void compare(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct sim_balance *balance = answer->context;
    balance->asking = false;
    world->books.asking--;
    /* The answer and the log are of different moments, so it is asked again. */
    if (answer->header->sequence != sim_books_sequence(world, balance->worker, balance->subject))
        return;
    mark_checked(world, balance, true);
    int64_t reported;
    if (!value_in(answer->envelope, &reported))
        return;
    world->books.compared++;
    if (reported != balance->value)
        sim_problem(world,
                    "The %s worker says that %s has %" PRId64 " %s %s, and its audit log %" PRId64
                    ".",
                    balance->worker, balance->subject, reported, balance->id, balance->ledger,
                    balance->value);
}

void sim_ledgers_ask(struct sim_world *world)
{
    struct sim_books *books = &world->books;
    for (size_t i = 0; i < books->balances.count && books->asking < ASKING_MAX; i++) {
        struct sim_balance *balance = books->balances.entries[i].value;
        if (balance->checked || balance->asking)
            continue;
        const void *query = query_for(&world->scratch, balance);
        if (query == NULL) {
            mark_checked(world, balance, true);
            continue;
        }
        balance->asking = SIM_SEND(world, query, .kind = SIM_QUERY, .subject = balance->subject,
                                   .unordered = true, .then = compare, .context = balance);
        books->asking += balance->asking;
    }
}
