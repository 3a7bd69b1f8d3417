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

static const char *key_of(struct sim_world *world, const struct sim_balance *balance,
                          const char *realm)
{
    return lw_text_format(&world->scratch, "%s/%s/%s/%s%s%s", balance->worker, balance->subject,
                          balance->ledger, balance->id, realm[0] != '\0' ? "@" : "", realm);
}

/* A server of the balance's realm, or any for a shared one. NULL if the realm has no server. */
static struct sim_server *server_for(struct sim_world *world, const struct sim_balance *balance)
{
    if (balance->realm[0] == '\0')
        return sim_console(world);
    for (size_t i = 0; i < world->options.realms; i++)
        if (lw_text_equal(world->realms[i], balance->realm))
            return &world->servers[i];
    return NULL;
}

/* What a server must be shown, whether the ledger is shared or separate: one of the two is 0. */
static int64_t value_seen_from(struct sim_world *world, const struct sim_balance *balance,
                               const struct sim_server *server)
{
    const struct lw_map *all = &world->books.balances;
    const char *realm = sim_server_realm(server);
    const struct sim_balance *shared = lw_map_get(all, key_of(world, balance, ""));
    const struct sim_balance *own =
        realm[0] != '\0' ? lw_map_get(all, key_of(world, balance, realm)) : NULL;
    return lw_saturating_add(shared != NULL ? shared->value : 0, own != NULL ? own->value : 0);
}

void sim_ledgers_move(struct sim_world *world, const AuditEvent *event, const Movement *movement)
{
    struct lw_arena *arena = &world->arena;
    const struct sim_balance moved = {event->worker, event->subject, movement->ledger,
                                      .id = movement->id};
    const char *key = key_of(world, &moved, movement->realm);
    struct sim_balance *balance = sim_entry(world, &world->books.balances, key, sizeof *balance);
    if (balance->worker == NULL)
        *balance = (struct sim_balance){.worker = lw_text_copy(arena, event->worker),
                                        .subject = lw_text_copy(arena, event->subject),
                                        .ledger = lw_text_copy(arena, movement->ledger),
                                        .id = lw_text_copy(arena, movement->id),
                                        .realm = lw_text_copy(arena, movement->realm)};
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
    int64_t logged = value_seen_from(world, balance, answer->server);
    if (reported != logged)
        sim_problem(
            world,
            "The %s worker says that %s has %" PRId64 " %s %s, and its audit log %" PRId64 ".",
            balance->worker, balance->subject, reported, balance->id, balance->ledger, logged);
}

void sim_ledgers_ask(struct sim_world *world)
{
    struct sim_books *books = &world->books;
    for (size_t i = 0; i < books->balances.count && books->asking < ASKING_MAX; i++) {
        struct sim_balance *balance = books->balances.entries[i].value;
        if (balance->checked || balance->asking)
            continue;
        const void *query = query_for(&world->scratch, balance);
        struct sim_server *server = server_for(world, balance);
        if (query == NULL || server == NULL) {
            mark_checked(world, balance, true);
            continue;
        }
        balance->asking =
            SIM_SEND(world, query, .kind = SIM_QUERY, .subject = balance->subject, .server = server,
                     .unordered = true, .then = compare, .context = balance);
        books->asking += balance->asking;
    }
}
