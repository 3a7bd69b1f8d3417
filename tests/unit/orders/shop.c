/* The workers that a shop's orders reach, on a testbed. */
#include "tests/unit/orders/shop.h"

#include "game/name.h"
#include "workers/crates/crates.h"
#include "workers/enchant/enchant.h"
#include "workers/fragments/fragments.h"
#include "workers/mailbox/mailbox.h"
#include "workers/workshop/workshop.h"

struct testbed *bed;

static const struct lw_worker *const workers[] = {&crates_worker, &mailbox_worker, &enchant_worker,
                                                  &fragments_worker, &workshop_worker};

void shop_open(void)
{
    bed = testbed_open();
    testbed_file(bed, "crates/vote.yml",
                 "rewardSlots: 10\nrewards: [{id: a, item: BREAD}, {id: b, item: APPLE}]\n");
    testbed_file(bed, "crates/relic.yml",
                 "rewardSlots: 10\nrewards: [{id: a, item: BREAD, action: [{command: 'heal "
                 "{player}'}]}]\n");
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        testbed_start(bed, workers[i]);
}

void shop_join(const char *player, const char *name)
{
    ClaimPlayer *claim = NEW(ClaimPlayer);
    claim->name = LW_BORROW(name);
    testbed_advance(bed, 1);
    assert_applied(ASK(bed, claim, .subject = player, .request_id = "", .realm = "lobby"));
    assert_applied(ASK(bed, NEW(ReleasePlayer), .subject = player, .request_id = ""));
}

void shop_erase(const char *subject)
{
    EraseSubject *erase = NEW(EraseSubject);
    erase->reason = "asked for";
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        assert_applied(ASK(bed, erase, .subject = subject, .worker = workers[i]));
    testbed_advance(bed, 1);
}

GiveKeys *keys(const char *crate, int64_t amount)
{
    GiveKeys *give = NEW(GiveKeys);
    give->crate = LW_BORROW(crate);
    give->amount = amount;
    return give;
}

GiveCoins *coins(int64_t amount)
{
    GiveCoins *give = NEW(GiveCoins);
    give->amount = amount;
    return give;
}

GiveFragments *fragments(int64_t thousandths)
{
    GiveFragments *give = NEW(GiveFragments);
    give->thousandths = thousandths;
    return give;
}

Balance *balance(const char *ledger, const char *id, int64_t amount)
{
    Balance *made = NEW(Balance);
    made->ledger = LW_BORROW(ledger);
    made->id = LW_BORROW(id);
    made->amount = amount;
    return made;
}

ImportBalances *import_of(Balance *only)
{
    ImportBalances *import = NEW(ImportBalances);
    LW_APPEND(&bed->arena, import->balances, import->n_balances, only);
    return import;
}

struct answer by_name(const char *name, const void *body, const char *order)
{
    GrantByName *grant = NEW(GrantByName);
    grant->worker = "crates";
    lw_message_set_body(grant, body);
    return ASK(bed, grant, .subject = lw_name_subject(&bed->arena, name), .request_id = order,
               .spelling = name);
}

int64_t vote_keys(const char *player)
{
    return testbed_balance(bed, player, "keys", "vote");
}

size_t deliveries(const char *player)
{
    return testbed_row_count(bed, &mailbox_worker, player, "delivery/");
}

size_t cases(const char *subject)
{
    return testbed_row_count(bed, &mailbox_worker, subject, "case/");
}
