/*
 * Crates' network-wide stock, and the costs of openings.
 *
 * A stock subject's events come in order, so the limit is checked as they come, from counts of our
 * own. What an opening took, gave back and spent is spread over several topics, which may be read
 * in any order. So each opening has accounts, and every account must be 0 once the opening is over.
 */
#include <stdlib.h>

#include "base/checked.h"
#include "decision/order.h"
#include "game/stock.h"
#include "tools/audit/verify/checks.h"

struct stock {
    int64_t won;
    int64_t added;
    int64_t last_won_ms;
    uint64_t last_opening; /* A hash of its id. */
};

/* "" if the event has no such fact. */
static const char *fact(const AuditEvent *event, const char *name)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            return event->facts[i]->value;
    return "";
}

static int64_t number(const AuditEvent *event, const char *name)
{
    return strtoll(fact(event, name), NULL, 10);
}

/* `what` is a ledger, or "stock of" a reward. An opening's id is "crates:<player>:...". */
static void book(struct lw_verifier *verifier, const char *what, int64_t amount)
{
    const char *opening = fact(verifier->event, "opening");
    const char *player = strchr(opening, ':');
    if (player == NULL || amount == 0)
        return;
    player++;
    const char *name = lw_arena_copy(&verifier->scratch, player, strcspn(player, ":"));
    struct open_lists *owner = lists_of(verifier, subject_named(verifier, "crates", name));
    const char *id = lw_text_format(&verifier->scratch, "%s %s", opening, what);
    struct open_item *account = open_item_find(&owner->accounts, id);
    if (account == NULL)
        account = open_item_add(&owner->accounts, id);
    account->number += (uint64_t)amount;
    if (account->number == 0)
        open_item_remove(&owner->accounts, account);
}

static void book_stock(struct lw_verifier *verifier, const char *reward, int64_t amount)
{
    book(verifier, lw_text_format(&verifier->scratch, "stock of %s", reward), amount);
}

static struct stock *stock_of(struct lw_verifier *verifier, const char *reward)
{
    const AuditEvent *event = verifier->event;
    const char *crate = fact(event, "crate");
    if (!lw_text_equal(event->subject, lw_stock_subject(&verifier->scratch, crate)))
        violate(verifier, "stock", "This subject does not keep the stock of '%s'.", crate);
    const char *key = lw_text_format(&verifier->scratch, "%s\n%s", crate, reward);
    struct stock *stock = lw_map_get(&verifier->stocks, key);
    if (stock == NULL) {
        stock = LW_ALLOC(&verifier->arena, struct stock, 1);
        lw_map_put(&verifier->arena, &verifier->stocks, key, stock);
    }
    return stock;
}

/* The terms are the limit, the cooldown in milliseconds and the reward, with spaces between. */
static void check_claim(struct lw_verifier *verifier, char *terms, bool granted)
{
    const AuditEvent *event = verifier->event;
    int64_t limit = strtoll(terms, &terms, 10), cooldown_ms = strtoll(terms, &terms, 10);
    const char *reward = terms + (*terms == ' ');
    struct stock *stock = stock_of(verifier, reward);
    int64_t allowed = lw_saturating_add(limit, stock->added);
    bool sold_out = limit > 0 && stock->won >= allowed;
    bool cooling = cooldown_ms > 0 && stock->last_won_ms != 0 &&
                   event->decided_at_ms < lw_saturating_add(stock->last_won_ms, cooldown_ms);
    if (!history_is_whole(verifier->subject))
        verifier->claims_without_history++;
    else if (granted && sold_out)
        violate(verifier, "stock", "'%s' is won %" PRId64 " times, and its limit is %" PRId64 ".",
                reward, stock->won + 1, allowed);
    else if (granted && cooling)
        violate(verifier, "stock", "'%s' is won during its cooldown.", reward);
    else if (!granted && !sold_out && !cooling)
        violate(verifier, "stock", "'%s' is called sold out while some are left.", reward);
    if (!granted)
        return;
    stock->won++;
    stock->last_won_ms = event->decided_at_ms;
    stock->last_opening = lw_order_hash(lw_text_bytes(fact(event, "opening")));
    book_stock(verifier, reward, 1);
}

static void check_claims(struct lw_verifier *verifier)
{
    for (size_t i = 0; i < verifier->event->n_facts; i++) {
        const Fact *unit = verifier->event->facts[i];
        bool granted = lw_text_equal(unit->name, "granted");
        if (granted || lw_text_equal(unit->name, "denied"))
            check_claim(verifier, unit->value, granted);
    }
}

static void note_return(struct lw_verifier *verifier, const char *reward)
{
    struct stock *stock = stock_of(verifier, reward);
    stock->won--;
    if (stock->last_opening == lw_order_hash(lw_text_bytes(fact(verifier->event, "opening"))))
        stock->last_won_ms = 0;
    book_stock(verifier, reward, -1);
}

/* A "price" or a "cost" is a ledger, a space and an amount. */
static void book_amount(struct lw_verifier *verifier, const char *prefix, const char *text,
                        int sign)
{
    int length = (int)strcspn(text, " ");
    int64_t amount = LW_MAX(strtoll(text + length, NULL, 10), 0);
    book(verifier, lw_text_format(&verifier->scratch, "%s%.*s", prefix, length, text),
         sign * amount);
}

static void check_payment(struct lw_verifier *verifier, bool is_refund)
{
    const AuditEvent *event = verifier->event;
    int64_t amount = LW_MAX(number(event, "amount"), 0);
    int64_t delta = is_refund ? amount : -amount;
    const char *ledger = fact(event, "ledger");
    /* An outside economy's refund is passed on as a payout. */
    bool moved = is_refund && event->n_sent > 0;
    for (size_t i = 0; i < event->n_movements; i++)
        moved |= event->movements[i]->delta == delta &&
                 lw_text_equal(event->movements[i]->ledger, ledger);
    if (!moved)
        violate(verifier, "cost", "The balance does not move by the cost of %" PRId64 ".", amount);
    book(verifier, ledger, -delta);
}

static void check_player_event(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    struct open_lists *player = lists_of(verifier, verifier->subject);
    bool revealed = lw_text_equal(event->outcome, "revealed");
    bool ends = revealed || lw_text_equal(event->outcome, "refunded");
    if (ends)
        open_list_clear(&player->opening);
    else if (lw_text_equal(event->outcome, "waiting") && TAILQ_EMPTY(&player->opening))
        open_item_add(&player->opening, fact(event, "opening"));
    for (size_t i = 0; i < event->n_facts; i++) {
        const char *name = event->facts[i]->name, *value = event->facts[i]->value;
        if (revealed && lw_text_equal(name, "stock")) {
            book_stock(verifier, value, -1);
        } else if (revealed && lw_text_equal(name, "cost")) {
            book_amount(verifier, "", value, -1);
            book_amount(verifier, "price in ", value, -1);
        } else if (lw_text_equal(name, "price")) {
            book_amount(verifier, "price in ", value, 1);
        }
    }
    if (!ends || revealed)
        return;
    /* A refunded opening owes no price. */
    const char *owed = lw_text_format(&verifier->scratch, "%s price in ", fact(event, "opening"));
    for (struct open_item *item = TAILQ_FIRST(&player->accounts), *next; item != NULL;
         item = next) {
        next = TAILQ_NEXT(item, link);
        if (lw_text_starts_with(item->id, owed))
            open_item_remove(&player->accounts, item);
    }
}

void check_openings(struct lw_verifier *verifier)
{
    const AuditEvent *event = verifier->event;
    const char *outcome = event->outcome;
    if (event->refusal != NULL || outcome[0] == '\0')
        return;
    if (lw_text_equal(outcome, "cost_taken") || lw_text_equal(outcome, "cost_refunded")) {
        check_payment(verifier, lw_text_equal(outcome, "cost_refunded"));
    } else if (!lw_text_equal(event->worker, "crates")) {
        return;
    } else if (lw_text_equal(event->command, "claim_stock")) {
        check_claims(verifier);
    } else if (lw_text_equal(outcome, "stock_returned")) {
        for (size_t i = 0; i < event->n_facts; i++)
            if (lw_text_equal(event->facts[i]->name, "stock"))
                note_return(verifier, event->facts[i]->value);
    } else if (lw_text_equal(outcome, "restocked")) {
        struct stock *stock = stock_of(verifier, fact(event, "stock"));
        stock->added = lw_saturating_add(stock->added, number(event, "amount"));
    } else {
        check_player_event(verifier);
    }
}

void finish_openings(struct lw_verifier *verifier, const struct open_lists *open)
{
    const struct subject *player = open->subject;
    const struct open_item *opening = TAILQ_FIRST(&open->opening);
    for (const struct open_item *account = TAILQ_FIRST(&open->accounts); account != NULL;
         account = TAILQ_NEXT(account, link)) {
        int length = (int)strcspn(account->id, " ");
        const char *id = lw_arena_copy(&verifier->scratch, account->id, (size_t)length);
        const char *what = account->id + length + 1;
        if (opening != NULL && lw_text_equal(opening->id, id))
            continue;
        const char *kind = lw_text_starts_with(what, "stock") ? "stock" : "cost";
        if (!verifier->options.settled || verifier->options.start_expired)
            verifier->accounts_open++;
        else if (lw_text_starts_with(what, "price"))
            violate_at(verifier, player, player->sequence, kind,
                       "The opening %s did not pay exactly its %s.", id, what);
        else
            violate_at(verifier, player, player->sequence, kind, "The opening %s %s: %s.", id,
                       (int64_t)account->number > 0 ? "took more than it spent or gave back"
                                                    : "spent or gave back more than it took",
                       what);
    }
}
