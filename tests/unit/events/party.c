/* Helpers for the suites about live events. */
#include "tests/unit/events/party.h"

struct testbed *bed;
AuditEvent **party_log;
size_t party_log_count;

const char *party_file(const char *path, const char *text)
{
    testbed_file(bed, path, text);
    const char *error = "";
    for (size_t i = 0; lw_workers[i] != NULL; i++) {
        const struct lw_report *report = testbed_start(bed, lw_workers[i]);
        if (report->errors.count > 0)
            error = report->errors.items[0].message;
    }
    return error;
}

int party_open(void **state)
{
    (void)state;
    bed = testbed_open();
    party_log = NULL;
    party_log_count = 0;
    testbed_file(bed, "yRankup/fragments.yml",
                 "blocks: {stone: {material: STONE, chance: 100, amount: 20},\n"
                 "         dirt: {material: DIRT, chance: 100, amount: 0.0005}}");
    testbed_file(bed, "yRankup/config.yml",
                 "bonus: {vip: {order: 1, permission: yrankup.vip, bonus: 10}}");
    testbed_file(bed, "crates/vote.yml",
                 "rewardSlots: 10-11\nmaxOpenAtOnce: 100\nrewards:\n"
                 "- {id: bread, item: BREAD, rarity: Common, weight: 90}\n"
                 "- {id: gem, item: EMERALD, rarity: Rare, weight: 10}\n");
    assert_string_equal(
        party_file(
            "crates/purse.yml",
            "rewardSlots: 10\nrewards: [{id: purse, action: [{coins: 100}, {fragments: 5}]}]"),
        "");
    return 0;
}

int party_close(void **state)
{
    (void)state;
    assert_string_equal(party_violations((struct lw_verify_options){.settled = true}), "");
    testbed_close(bed);
    return 0;
}

static void keep_events(void)
{
    for (size_t i = 0; i < bed->last.event_count; i++)
        LW_APPEND(&bed->arena, party_log, party_log_count,
                  lw_message_clone(&bed->arena, bed->last.events[i]));
}

struct answer party_say(struct ask ask)
{
    struct answer answer = testbed_ask(bed, ask);
    keep_events();
    return answer;
}

void party_wait(int64_t ms)
{
    testbed_advance(bed, ms);
    keep_events();
}

const char *party_violations(struct lw_verify_options options)
{
    struct lw_verifier *verifier = lw_verifier_open(options);
    for (size_t i = 0; i < party_log_count; i++)
        lw_verifier_feed(verifier, party_log[i]);
    const struct lw_verification *result = lw_verifier_finish(verifier);
    const char *text = "";
    for (size_t i = 0; i < result->violation_count; i++)
        text = lw_text_format(&bed->arena, "%s%s\n", text, result->violations[i].message);
    lw_verifier_close(verifier);
    return text;
}

AuditEvent *party_event(const char *command)
{
    size_t at = party_log_count;
    while (at > 0 && !lw_text_equal(party_log[at - 1]->command, command))
        at--;
    require(at > 0);
    return party_log[at - 1];
}

void party_expect_violation(const char *part)
{
    assert_contains(party_violations((struct lw_verify_options){.settled = true}), part);
    party_log_count = 0;
}

StartBooster *booster(BoostTarget target, double multiplier, int64_t duration_ms)
{
    StartBooster *start = NEW(StartBooster);
    start->target = target;
    start->multiplier = multiplier;
    start->duration_ms = duration_ms;
    return start;
}

struct answer try_booster(const char *subject, const StartBooster *start, const char *order)
{
    return SAY(start, .subject = subject, .request_id = order,
               .worker = lw_worker_named(lw_booster_contract(start->target)->name));
}

const Booster *run_booster(const char *subject, const StartBooster *start)
{
    return REPLY(try_booster(subject, start, NULL), BoosterList)->changed;
}

int64_t mine(const char *player, const char *realm, const char *permission)
{
    BlockBroken *broken = NEW(BlockBroken);
    broken->material = "STONE";
    if (permission != NULL)
        LW_APPEND(&bed->arena, broken->permissions, broken->n_permissions, LW_BORROW(permission));
    return REPLY(SAY(broken, .subject = player, .realm = realm), FragmentsEarned)->thousandths;
}

struct answer open_crate(const char *crate, uint32_t count, bool reveal_now)
{
    GiveKeys *give = NEW(GiveKeys);
    ReserveOpening *reserve = NEW(ReserveOpening);
    give->crate = reserve->crate = LW_BORROW(crate);
    give->amount = reserve->count = count;
    reserve->reveal_now = reveal_now;
    assert_applied(SAY(give));
    return SAY(reserve);
}
