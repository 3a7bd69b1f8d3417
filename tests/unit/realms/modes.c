/* A network with two game modes on a testbed. */
#include "tests/unit/realms/modes.h"

#include "workers/mailbox/mailbox.h"

struct testbed *bed;

void modes_reload(const char *realms_file)
{
    static const struct lw_worker *const workers[] = {
        &crates_worker, &mailbox_worker, &enchant_worker, &fragments_worker, &skills_worker};
    if (realms_file != NULL)
        testbed_file(bed, "realms.yml", realms_file);
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        assert_int_equal(testbed_start(bed, workers[i])->errors.count, 0);
}

void modes_open(const char *realms_file)
{
    bed = testbed_open();
    testbed_file(bed, "crates/vote.yml",
                 "rewardSlots: 10\ncooldownSeconds: 3600\n"
                 "rewards: [{id: a, item: BREAD, grantItem: false, action: [{fragments: 5}]}]\n");
    modes_reload(realms_file);
}

GiveKeys *keys(int64_t amount)
{
    GiveKeys *give = NEW(GiveKeys);
    give->crate = "vote";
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

SetSkillLevel *level(uint32_t value)
{
    SetSkillLevel *set = NEW(SetSkillLevel);
    set->skill = "VeinMiner";
    set->level = value;
    return set;
}

ReserveOpening *opening(bool reveal_now)
{
    ReserveOpening *reserve = NEW(ReserveOpening);
    reserve->crate = "vote";
    reserve->reveal_now = reveal_now;
    return reserve;
}

Balance *balance(const char *ledger, const char *realm, int64_t amount)
{
    Balance *made = NEW(Balance);
    made->ledger = LW_BORROW(ledger);
    made->realm = LW_BORROW(realm);
    made->amount = amount;
    return made;
}

struct answer by_name(GiveFragments *give, const char *realm)
{
    GrantByName *grant = NEW(GrantByName);
    grant->grant_case = GRANT_BY_NAME__GRANT_GIVE_FRAGMENTS;
    grant->give_fragments = give;
    return ASK(bed, grant, .subject = "name:steve", .realm = realm);
}

void join_as_steve(const char *realm)
{
    ClaimPlayer *claim = NEW(ClaimPlayer);
    claim->name = "Steve";
    assert_applied(ASK(bed, claim, .request_id = "", .realm = realm));
}

int64_t fragments_in(const char *realm)
{
    return REPLY(ASK(bed, NEW(GetFragments), .realm = realm), FragmentsBalance)->thousandths;
}

int64_t held(const char *ledger, const char *id)
{
    return testbed_balance(bed, PLAYER, ledger, id);
}

struct answer change(const struct lw_worker *worker, RealmChange wanted)
{
    ChangeRealms *command = NEW(ChangeRealms);
    command->reason = "a new mode";
    command->change = NEW(RealmChange);
    command->change->kind = wanted.kind;
    command->change->copy = wanted.copy;
    command->change->ledger = wanted.ledger != NULL ? wanted.ledger : "";
    command->change->into = wanted.into != NULL ? wanted.into : "";
    command->change->retired = wanted.retired != NULL ? wanted.retired : "";
    return ASK(bed, command, .subject = "$p0", .worker = worker);
}

struct answer split(const struct lw_worker *worker, const char *ledger, const char *into)
{
    return change(worker, (RealmChange){.kind = REALM_CHANGE_KIND_SPLIT,
                                        .ledger = LW_BORROW(ledger),
                                        .into = LW_BORROW(into)});
}

struct answer merge(const struct lw_worker *worker, const char *ledger)
{
    return change(worker,
                  (RealmChange){.kind = REALM_CHANGE_KIND_MERGE, .ledger = LW_BORROW(ledger)});
}

struct answer season(const struct lw_worker *worker, const char *name, const char *ledger,
                     const char *realm)
{
    StartSeason *start = NEW(StartSeason);
    LedgerPart *part = NEW(LedgerPart);
    part->ledger = LW_BORROW(ledger);
    start->name = start->reason = LW_BORROW(name);
    LW_APPEND(&bed->arena, start->resets, start->n_resets, part);
    return ASK(bed, start, .subject = "$p0", .worker = worker, .realm = realm);
}
