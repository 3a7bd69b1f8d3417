/* What each worker does about an import, a revocation, a season and an erasure. */
#include "game/contracts.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "proto/skills.h"
#include "tests/support/testbed.h"
#include "workers/crates/crates.h"
#include "workers/enchant/enchant.h"
#include "workers/mailbox/mailbox.h"
#include "workers/skills/skills.h"

static struct testbed *bed;

#define NEW(Type) LW_NEW(&bed->arena, Type)

static void start(const struct lw_worker *worker)
{
    bed = testbed_open();
    testbed_file(bed, "crates/vote.yml",
                 "rewardSlots: 10\nrewards: [{id: a, item: BREAD}]\n"
                 "milestones: [{openings: 1, action: [{coins: 1}]}, "
                 "{openings: 10, action: [{coins: 10}]}]\n");
    testbed_start(bed, worker);
}

static Balance *balance(const char *ledger, const char *id, int64_t amount)
{
    Balance *made = NEW(Balance);
    made->ledger = LW_BORROW(ledger);
    made->id = LW_BORROW(id);
    made->amount = amount;
    return made;
}

static struct answer import(Balance *first, Balance *second)
{
    ImportBalances *body = NEW(ImportBalances);
    LW_APPEND(&bed->arena, body->balances, body->n_balances, first);
    if (second != NULL)
        LW_APPEND(&bed->arena, body->balances, body->n_balances, second);
    return ASK(bed, body);
}

static void start_season(const char *ledger)
{
    StartSeason *season = NEW(StartSeason);
    season->name = season->reason = "spring";
    LW_APPEND(&bed->arena, season->resets, season->n_resets, NEW(LedgerPart));
    season->resets[0]->ledger = LW_BORROW(ledger);
    assert_applied(ASK(bed, season, .subject = "$p0"));
}

static RevealOpening *reserve(void)
{
    ReserveOpening *body = NEW(ReserveOpening);
    body->crate = "vote";
    RevealOpening *reveal = NEW(RevealOpening);
    reveal->opening_id = REPLY(ASK(bed, body), OpeningReserved)->opening_id;
    return reveal;
}

static size_t milestones_at(RevealOpening *reveal)
{
    return REPLY(ASK(bed, reveal), OpeningRevealed)->n_milestones;
}

TEST(imported_openings_fire_no_milestone_now_or_at_the_next_opening)
{
    start(&crates_worker);
    assert_applied(import(balance("keys", "VOTE", 1), balance("openings", "vote", 10)));
    assert_int_equal(bed->last.sent_count, 0);
    assert_int_equal(milestones_at(reserve()), 0);
    testbed_close(bed);
}

TEST(a_reserved_opening_gets_the_milestone_of_its_new_number)
{
    start(&crates_worker);
    assert_applied(import(balance("keys", "vote", 2), NULL));
    RevealOpening *reveal = reserve();
    assert_applied(import(balance("openings", "vote", 9), NULL));
    assert_int_equal(milestones_at(reveal), 1);
    assert_int_equal(SENT(bed, PLAYER, GiveCoins)->amount, 10);
    reveal = reserve();
    start_season("openings");
    assert_int_equal(milestones_at(reveal), 1);
    assert_int_equal(SENT(bed, PLAYER, GiveCoins)->amount, 1);
    testbed_close(bed);
}

TEST(an_opening_ends_when_a_season_or_a_revocation_takes_its_key)
{
    start(&crates_worker);
    assert_applied(import(balance("keys", "vote", 2), NULL));
    RevealOpening *reveal = reserve();
    RevokeGrant *revoke = NEW(RevokeGrant);
    revoke->grant_id = revoke->reason = "first";
    LW_APPEND(&bed->arena, revoke->granted, revoke->n_granted, balance("keys", "vote", 1));
    assert_applied(ASK(bed, revoke, .server = "cli"));
    assert_null(NOTICE(bed, "a", OpeningRefunded));
    revoke->grant_id = "second";
    assert_applied(ASK(bed, revoke, .server = "cli"));
    assert_non_null(NOTICE(bed, "a", OpeningRefunded));
    assert_refused(ASK(bed, reveal), "NO_OPENING");

    assert_applied(import(balance("keys", "vote", 3), NULL));
    reveal = reserve();
    start_season("keys");
    assert_refused(ASK(bed, reveal), "NO_OPENING");
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 0);
    testbed_close(bed);
}

TEST(a_time_out_that_meets_a_season_ends_the_opening_once)
{
    start(&crates_worker);
    assert_applied(import(balance("keys", "vote", 1), NULL));
    reserve();
    bed->now_ms += 3600 * 1000;
    start_season("keys");
    testbed_advance(bed, 1000);
    assert_int_equal(testbed_row_count(bed, &crates_worker, PLAYER, "opening"), 0);
    assert_int_equal(testbed_balance(bed, PLAYER, "keys", "vote"), 0);
    testbed_close(bed);
}

TEST(an_imported_group_displaces_another_and_every_server_hears)
{
    start(&skills_worker);
    assert_refused(import(balance("group", "miner", 1), balance("group", "Healer", 1)),
                   "NO_FREE_SLOT");
    assert_applied(import(balance("group", "Warrior", 1), NULL));
    assert_applied(import(balance("group", "Healer", 1), NULL));
    assert_string_equal(NOTICE(bed, "*", SkillLoadout)->primary_group, "Healer");
    assert_int_equal(testbed_balance(bed, PLAYER, "group", "Warrior"), 0);
    start_season("group");
    testbed_advance(bed, 1000);
    assert_string_equal(NOTICE(bed, "*", SkillLoadout)->primary_group, "");
    testbed_close(bed);
}

TEST(coins_are_not_imported_under_an_outside_economy)
{
    start(&enchant_worker);
    assert_refused(import(balance("coins", "gold", 5), NULL), "BAD_FIELD");
    testbed_file(bed, "enchant.yml", "economy: outside\n");
    testbed_start(bed, &enchant_worker);
    assert_refused(import(balance("coins", "", 5), NULL), "OUTSIDE_ECONOMY");
    testbed_close(bed);
}

static Deposit *a_bow(void)
{
    Deposit *deposit = NEW(Deposit);
    LW_APPEND(&bed->arena, deposit->goods, deposit->n_goods,
              lw_good_item(&bed->arena, lw_item_new(&bed->arena, "BOW", 1)));
    return deposit;
}

static RevokeDelivery *owe_a_bow(void)
{
    RevokeDelivery *revoke = NEW(RevokeDelivery);
    revoke->delivery_id = REPLY(ASK(bed, a_bow()), Deposited)->delivery_id;
    revoke->reason = "chargeback";
    return revoke;
}

static void join(const char *name, const char *realm)
{
    ClaimPlayer *claim = NEW(ClaimPlayer);
    claim->name = LW_BORROW(name);
    assert_applied(ASK(bed, claim, .realm = realm));
}

static EraseSubject *erasure(void)
{
    EraseSubject *erase = NEW(EraseSubject);
    erase->reason = "asked";
    return erase;
}

TEST(a_delivery_is_taken_back_only_while_it_is_pending)
{
    start(&mailbox_worker);
    RevokeDelivery *pending = owe_a_bow(), *held = owe_a_bow();
    assert_true(REPLY(ASK(bed, pending), GrantWithdrawn)->taken_back);
    assert_true(REPLY(ASK(bed, pending), GrantWithdrawn)->done_before);
    join("Notch", "");
    assert_string_equal(NOTICE(bed, "a", Handover)->delivery_id, held->delivery_id);
    assert_refused(ASK(bed, held), "IN_USE");
    assert_refused(ASK(bed, erasure()), "IN_USE");

    ConfirmDelivery *confirm = NEW(ConfirmDelivery);
    confirm->delivery_id = held->delivery_id;
    confirm->handover = 1;
    assert_applied(ASK(bed, confirm));
    assert_false(REPLY(ASK(bed, held), GrantWithdrawn)->taken_back);
    assert_string_equal(bed->last.events[0]->facts[2]->name, "shortfall");
    held->delivery_id = "delivery:" PLAYER ":999";
    assert_refused(ASK(bed, held), "BAD_FIELD");
    testbed_close(bed);
}

TEST(an_erasure_discards_every_pending_delivery_in_steps_and_forgets_the_name)
{
    start(&mailbox_worker);
    join("Notch", "lobby");
    assert_applied(ASK(bed, NEW(ReleasePlayer), .realm = "lobby"));
    for (size_t i = 0; i < 70; i++)
        owe_a_bow();
    size_t discarded = 0, steps = 0;
    for (bool more = true; more; steps++) {
        more = REPLY(ASK(bed, erasure()), SubjectErased)->more;
        discarded += bed->last.events[0]->n_delivery_steps;
    }
    assert_int_equal(discarded, 70);
    assert_int_equal(steps, 3);
    assert_int_equal(testbed_row_count(bed, &mailbox_worker, PLAYER, "") -
                         testbed_row_count(bed, &mailbox_worker, PLAYER, "$import/#"),
                     1);
    assert_refused(ASK(bed, NEW(LookUpName), .subject = "name:notch"), "UNKNOWN_NAME");
    testbed_close(bed);
}

static size_t waiting(void)
{
    return REPLY(ASK(bed, NEW(ListWaitingGrants)), WaitingGrantPage)->n_grants;
}

TEST(a_cancelled_grant_stays_cancelled_and_an_erased_name_keeps_none)
{
    start(&mailbox_worker);
    GrantByName *grant = NEW(GrantByName);
    lw_message_set_body(grant, a_bow());
    struct ask order = {.body = grant, .subject = "name:ntoch", .request_id = "order"};
    assert_applied(testbed_ask(bed, order));
    assert_applied(ASK(bed, grant, .subject = "name:gone"));
    CancelWaitingGrant *cancel = NEW(CancelWaitingGrant);
    cancel->grant_id = "order";
    assert_refused(ASK(bed, cancel, .subject = order.subject), "BAD_FIELD");
    assert_int_equal(waiting(), 2);

    testbed_advance(bed, INT64_C(15) * 24 * 3600 * 1000);
    cancel->reason = "misspelt";
    assert_refused(ASK(bed, cancel, .subject = "name:gone"), "NOT_WAITING");
    assert_false(REPLY(ASK(bed, cancel, .subject = order.subject), GrantWithdrawn)->done_before);
    assert_true(REPLY(ASK(bed, cancel, .subject = order.subject), GrantWithdrawn)->done_before);
    assert_applied(testbed_ask(bed, order));
    assert_applied(ASK(bed, erasure(), .subject = "name:gone"));
    assert_int_equal(waiting(), 0);
    join("Ntoch", "");
    assert_null(NOTICE(bed, "a", Handover));
    testbed_close(bed);
}

TEST(a_dead_letter_is_forwarded_once_and_only_with_who_and_why)
{
    start(&mailbox_worker);
    Header *header = NEW(Header);
    header->subject = PLAYER;
    ReplayDeadLetter *replay = NEW(ReplayDeadLetter);
    replay->worker = "enchant";
    replay->reason = "misrouted";
    LW_APPEND(&bed->arena, replay->parts, replay->n_parts, lw_message_field(lw_text_bytes("\xff")));
    struct ask ask = {.body = replay, .subject = "dead-letter:1", .actor = " "};
    assert_refused(testbed_ask(bed, ask), "NO_WHO_OR_WHY");
    ask.actor = "desk";
    assert_refused(testbed_ask(bed, ask), "BAD_FIELD");
    replay->parts[0] = lw_message_field(
        lw_command_pack(&bed->arena, &lw_enchant_contract, header, NULL, NEW(GiveCoins)));
    assert_false(REPLY(testbed_ask(bed, ask), DeadLetterReplay)->done_before);
    assert_non_null(SENT(bed, PLAYER, GiveCoins));
    assert_true(REPLY(testbed_ask(bed, ask), DeadLetterReplay)->done_before);
    assert_int_equal(bed->last.sent_count, 0);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(imported_openings_fire_no_milestone_now_or_at_the_next_opening),
        cmocka_unit_test(a_reserved_opening_gets_the_milestone_of_its_new_number),
        cmocka_unit_test(an_opening_ends_when_a_season_or_a_revocation_takes_its_key),
        cmocka_unit_test(a_time_out_that_meets_a_season_ends_the_opening_once),
        cmocka_unit_test(an_imported_group_displaces_another_and_every_server_hears),
        cmocka_unit_test(coins_are_not_imported_under_an_outside_economy),
        cmocka_unit_test(a_delivery_is_taken_back_only_while_it_is_pending),
        cmocka_unit_test(an_erasure_discards_every_pending_delivery_in_steps_and_forgets_the_name),
        cmocka_unit_test(a_cancelled_grant_stays_cancelled_and_an_erased_name_keeps_none),
        cmocka_unit_test(a_dead_letter_is_forwarded_once_and_only_with_who_and_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
