/* Running sequences and balances. */
#include "tests/support/books.h"

#include <stdio.h>

#include "base/text.h"
#include "tests/support/test.h"

static int64_t *number(struct lw_arena *arena, struct lw_map *numbers, const char *name)
{
    int64_t *found = lw_map_get(numbers, name);
    if (found == NULL) {
        found = LW_ALLOC(arena, int64_t, 1);
        lw_map_put(arena, numbers, name, found);
    }
    return found;
}

static void check_flows(struct lw_arena *scratch, const AuditEvent *event)
{
    struct lw_map sums = {0};
    for (size_t i = 0; i < event->n_flows; i++) {
        const Good *good = event->flows[i]->good;
        const char *name = "commands and triggers";
        int64_t amount = 1;
        if (good->kind_case == GOOD__KIND_ITEM) {
            name = good->item->material;
            amount = good->item->amount;
        } else if (good->kind_case == GOOD__KIND_XP_POINTS) {
            name = "XP points";
            amount = good->xp_points;
        } else if (good->kind_case == GOOD__KIND_MONEY) {
            name = "money";
            amount = good->money;
        }
        bool came_in = event->flows[i]->kind <= FLOW_KIND_UNHELD;
        uint64_t *sum = (uint64_t *)number(scratch, &sums, name);
        *sum += came_in ? (uint64_t)amount : -(uint64_t)amount;
    }
    for (size_t i = 0; i < sums.count; i++) {
        long long sum = *(int64_t *)sums.entries[i].value;
        if (sum != 0)
            fail_msg("%s took in %lld more %s than it gave out", event->command, sum,
                     sums.entries[i].key);
    }
}

void books_enter(struct books *books, struct lw_arena *scratch, const AuditEvent *event)
{
    const char *name = lw_text_format(scratch, "%s %s", event->worker, event->subject);
    assert_int_equal(event->sequence, ++*number(&books->arena, &books->numbers, name));
    for (size_t i = 0; i < event->n_movements; i++) {
        const Movement *movement = event->movements[i];
        name = lw_text_format(scratch, "%s/%s%s%s/%s", event->subject, movement->ledger,
                              movement->realm[0] != '\0' ? "@" : "", movement->realm, movement->id);
        int64_t *balance = number(&books->arena, &books->numbers, name);
        *balance += movement->delta;
        assert_int_equal(movement->balance, *balance);
        assert_true(*balance >= 0);
    }
    check_flows(scratch, event);
}

int64_t books_balance(const struct books *books, const char *subject, const char *ledger,
                      const char *id)
{
    char name[2048];
    (void)snprintf(name, sizeof(name), "%s/%s/%s", subject, ledger, id != NULL ? id : "");
    const int64_t *balance = lw_map_get(&books->numbers, name);
    return balance != NULL ? *balance : 0;
}
