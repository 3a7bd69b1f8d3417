/* The work of support, analysts and admins, through two desks. */
#include "base/json.h"
#include "base/times.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/integration/desk/client.h"

#define AT(json, path) web_at(cluster, (json), (path))
#define TEXT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define NEW(Type) LW_NEW(&cluster->arena, Type)
#define DAY_MS INT64_C(86400000)

static struct cluster *cluster;
static struct web *desk, *other_desk;
static const char *admin, *analyst;

static int start(void **state)
{
    (void)state;
    cluster = cluster_open("desk-staff");
    cluster_file(cluster, "crates/vote.yml",
                 "name: Vote crate\nrewardSlots: 10,11\nrewards: [{id: a, item: BREAD, "
                 "globalWinLimit: 7}, {id: b, item: APPLE}]\n");
    START(cluster, "mailbox", "crates", "enchant", "fragments", "workshop", "skills", "boss");
    desk = web_start(cluster);
    cluster_set(cluster, "LOOTWORKS_DESK_PUBLIC_ODDS", "on");
    other_desk = web_start(cluster);
    admin = web_token(cluster, "ada", "admin");
    analyst = web_token(cluster, "ann", "analyst");
    return 0;
}

static int stop(void **state)
{
    (void)state;
    cluster_verify(cluster);
    cluster_close(cluster);
    return 0;
}

static const char *join(size_t number, const char *name)
{
    ClaimPlayer *claim = NEW(ClaimPlayer);
    claim->name = LW_BORROW(name);
    const char *player = cluster_player(cluster, number);
    assert_applied(CALL(cluster, claim, .subject = player));
    assert_applied(CALL(cluster, NEW(ReleasePlayer), .subject = player));
    EVENTUALLY(SEND(desk, TEXT("GET /v1/players/%s", name), admin).status == 200);
    return player;
}

static void await_keys(const char *player, int64_t keys)
{
    EVENTUALLY(web_balance(cluster, "crates", player, "keys") == keys);
}

static const char *gift(const char *id, const char *player, int keys, const char *more)
{
    return TEXT("{'id': '%s', 'player': '%s', 'reason': 'ticket 7', "
                "'lines': [{'keys': 'vote', 'amount': %d}]%s}",
                id, player, keys, more);
}

/* The change may take a moment to reach the audit log, in which an undo finds it. */
static json_t *undo(long status, const char *token, const char *id, const char *target)
{
    const char *body = TEXT("{'id': '%s', 'target': '%s', 'reason': 'mistake'", id, target);
    EVENTUALLY(SEND(desk, "POST /v1/undo", token, TEXT("%s, 'preview': true}", body)).status ==
               200);
    return EXPECT(status, desk, "POST /v1/undo", token, TEXT("%s}", body));
}

TEST(support_acts_within_one_daily_limit_at_both_desks_and_a_second_person_allows_more)
{
    /* The limits start again at midnight. */
    EVENTUALLY(DAY_MS - lw_clock_wall_ms() % DAY_MS > PATIENCE_MS / 2);
    const char *player = join(1, "Steve"), *sam = web_token(cluster, "sam", "support");
    json_t *preview =
        EXPECT(200, desk, "POST /v1/give", sam, gift("a", player, 6, ", 'preview': true"));
    assert_string_equal(AT(preview, "summary"), "Give Steve 6 vote keys.");
    assert_string_equal(AT(preview, "needs_approval"), "false");
    assert_string_equal(AT(EXPECT(200, desk, "GET /v1/approvals", sam), "used.keys"), "(absent)");
    EXPECT(400, desk, "POST /v1/give", sam, "{'player': 'Steve', 'lines': [{'coins': 1}]}");
    EXPECT(400, desk, "POST /v1/give", sam, gift("a", player, 6, ", 'actor': 'ada'"));

    assert_string_equal(
        AT(EXPECT(200, desk, "POST /v1/give", sam, gift("a", player, 6, "")), "state"), "done");
    EXPECT(200, other_desk, "POST /v1/give", sam, gift("a", player, 6, ""));
    json_t *waits = EXPECT(202, other_desk, "POST /v1/give", sam, gift("b", player, 5, ""));
    assert_contains(AT(waits, "note"), "daily limit of keys is 10");
    EXPECT(202, desk, "POST /v1/give", sam, gift("c", player, 50, ""));
    await_keys(player, 6);

    assert_string_equal(AT(EXPECT(200, desk, "GET /v1/approvals", admin), "approvals.0.id"),
                        "staff-b");
    EXPECT(403, desk, "POST /v1/approvals/staff-b/approve", sam);
    EXPECT(200, desk, "POST /v1/approvals/staff-b/approve", admin);
    EXPECT(200, other_desk, "POST /v1/approvals/staff-b/approve", admin);
    EXPECT(200, desk, "POST /v1/approvals/staff-c/reject", admin, "{'note': 'too many'}");
    EXPECT(409, desk, "POST /v1/approvals/staff-c/approve", admin);
    await_keys(player, 11);
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "crates", &count);
    assert_string_equal(events[count - 1]->actor, "sam");
    assert_contains(lw_json_format(&cluster->arena, events[count - 1], 0),
                    "ticket 7 (approved by ada)");

    assert_string_equal(AT(undo(200, sam, "d", "staff-a"), "details.0"),
                        "Took back 6 keys/vote from Steve.");
    EXPECT(200, desk, "POST /v1/give", admin, gift("e", "Steve", 1, ""));
    undo(202, sam, "f", "staff-e");
    const char *shop = web_token(cluster, "web", "shop");
    EXPECT(404, desk, "GET /v1/orders/staff-e", shop);
    assert_string_equal(AT(EXPECT(200, desk, "POST /v1/orders/staff-e/refund", shop), "placed"),
                        "false");
    await_keys(player, 6);
}

TEST(a_take_can_be_retried_and_undone_and_the_player_page_shows_it)
{
    const char *player = join(2, "Alex"), *tom = web_token(cluster, "tom", "support");
    EXPECT(200, desk, "POST /v1/give", admin,
           "{'player': 'Alex', 'reason': '=1+1', 'lines': [{'coins': 100}, {'fragments': 1.5}, "
           "{'material': 'bread', 'name': '=HYPERLINK(1)'}]}");
    EVENTUALLY(web_balance(cluster, "enchant", player, "coins") == 100);
    const char *take =
        "{'id': 't', 'player': 'Alex', 'ledger': 'coins', 'amount': 100, 'reason': 'x'}";
    assert_string_equal(AT(EXPECT(200, desk, "POST /v1/take", tom, take), "details.0"),
                        "That leaves 0.");
    assert_string_equal(AT(EXPECT(200, other_desk, "POST /v1/take", tom, take), "state"), "done");
    EXPECT(422, desk, "POST /v1/take", tom,
           "{'player': 'Alex', 'ledger': 'coins', 'amount': 1, 'reason': 'x'}");
    assert_string_equal(AT(undo(200, admin, "u", "staff-t"), "details.0"),
                        "Gave 100 coins back to Alex.");

    json_t *page;
    EVENTUALLY((page = EXPECT(200, desk, "GET /v1/players/alex", analyst),
                json_array_size(json_object_get(page, "holdings")) == 2 &&
                    json_array_size(json_object_get(page, "deliveries")) == 1));
    assert_string_equal(AT(page, "holdings.0.amount"), "100");
    assert_string_equal(AT(page, "holdings.1.amount"), "1.5");
    assert_contains(AT(page, "deliveries.0.goods.0"), "BREAD");
    EXPECT(404, desk, "GET /v1/players/Nobody", analyst);

    assert_string_equal(AT(EXPECT(200, desk, "GET /v1/search?q=Ale", tom), "hits.0.player"),
                        player);
    assert_string_equal(
        AT(EXPECT(200, desk, "GET /v1/players/Alex/timeline?actor=tom&worker=enchant&to=", tom),
           "events.0.request_id"),
        "staff-t");
    EXPECT(400, desk, "GET /v1/players/Alex/timeline?from=yesterdayish", tom);
    assert_string_equal(AT(EXPECT(200, desk, "GET /v1/trace?id=staff-t", tom), "id"), "staff-t");
    assert_contains(AT(EXPECT(200, desk, "GET /v1/economy", analyst), "currencies"), "coins");
    EXPECT(200, desk, "GET /v1/economy/outliers?from=1d", analyst);
    assert_string_equal(
        AT(EXPECT(200, desk, "GET /v1/economy/balances", analyst), "ledgers.0.top.0.name"), "Alex");
    const char *csv = SEND(desk, "GET /v1/exports/audit.csv?player=Alex", analyst).body;
    assert_contains(csv, "'=1+1");
    assert_null(strstr(csv, ",="));
}

TEST(a_compensation_pays_those_who_opened_and_is_undone_as_one)
{
    const char *opened = join(3, "Opener"), *idle = join(4, "Idler");
    const char *from = times_iso(&cluster->arena, lw_clock_wall_ms() - 1000);
    run_expect(RUN(cluster, "lootworks", "crate", "give", "vote", "1", opened, idle), 0);
    run_expect(RUN(cluster, "lootworks", "crate", "open", "vote", opened), 0);
    const char *body =
        TEXT("{'id': 'sorry', 'reason': 'lag', 'crate': 'vote', 'from': '%s', 'to': '%s', "
             "'lines': [{'keys': 'vote', 'amount': 2}]",
             from, times_iso(&cluster->arena, lw_clock_wall_ms()));
    EVENTUALLY(
        strstr(SEND(desk, "POST /v1/compensations", admin, TEXT("%s, 'preview': true}", body)).body,
               "The players are Opener.") != NULL);
    await_keys(opened, 0);
    EXPECT(202, desk, "POST /v1/compensations", web_token(cluster, "sue", "support"),
           TEXT("%s}", body));
    EXPECT(200, desk, "POST /v1/approvals/staff-sorry/approve", admin);
    await_keys(opened, 2);
    undo(200, admin, "not-sorry", "staff-sorry");
    await_keys(opened, 0);
    await_keys(idle, 1);
}

TEST(support_cannot_undo_an_admins_change_by_making_a_gift_under_its_id)
{
    const char *cheat = join(6, "Cheat"), *other = join(7, "Other");
    const char *eve = web_token(cluster, "eve", "support");
    EXPECT(200, desk, "POST /v1/give", admin, gift("rich", cheat, 500, ""));
    await_keys(cheat, 500);
    EXPECT(200, desk, "POST /v1/take", admin,
           "{'id': 'fine', 'player': 'Cheat', 'ledger': 'keys', 'crate': 'vote', 'amount': 500, "
           "'reason': 'duped'}");
    EXPECT(200, desk, "POST /v1/give", eve, gift("fine", other, 1, ""));
    await_keys(other, 1);
    await_keys(cheat, 0);
    undo(202, eve, "pardon", "staff-fine");
    EXPECT(200, desk, "POST /v1/approvals/staff-pardon/reject", admin);
}

TEST(an_approved_take_that_the_log_has_is_not_made_again)
{
    const char *player = join(8, "Late");
    EXPECT(200, desk, "POST /v1/give", admin, gift("plenty", player, 50, ""));
    await_keys(player, 50);
    EXPECT(202, desk, "POST /v1/take", web_token(cluster, "liz", "support"),
           "{'id': 'late', 'player': 'Late', 'ledger': 'keys', 'crate': 'vote', 'amount': 20, "
           "'reason': 'x'}");
    /* This stands for a desk that made the take and was killed before it could say so. */
    RemoveKeys *take = NEW(RemoveKeys);
    take->crate = "vote";
    take->amount = 20;
    assert_applied(
        CALL(cluster, take, .subject = player, .request_id = "staff-late", .actor = "liz"));
    await_keys(player, 30);
    assert_contains(
        AT(EXPECT(200, desk, "POST /v1/approvals/staff-late/approve", admin), "details.0"),
        "taken before");
    await_keys(player, 30);
}

TEST(an_approver_sees_the_lines_that_the_summary_leaves_out)
{
    const char *kim = web_token(cluster, "kim", "support"), *padding = "";
    for (int i = 0; i < 60; i++)
        padding = TEXT("%s{'material': 'polished_blackstone'}, ", padding);
    const struct lw_token cases[] = {
        {TEXT("%s{'command': 'op Steve'}", padding), "op Steve"},
        {"{'material': 'bow', 'amount': 6, 'enchantments': {'power': 255}}", "power"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const char *body = TEXT("{'player': 'Steve', 'reason': 'x', 'lines': [%s]}", cases[i].name);
        const char *id = AT(EXPECT(202, desk, "POST /v1/give", kim, body), "id");
        const char *queue;
        EVENTUALLY((queue = AT(EXPECT(200, desk, "GET /v1/approvals", admin), "approvals"),
                    strstr(queue, id) != NULL));
        assert_contains(queue, cases[i].value);
        EXPECT(200, desk, TEXT("POST /v1/approvals/%s/reject", id), admin);
    }
}

TEST(an_erasure_takes_the_player_out_of_what_support_asked_for)
{
    const char *player = join(6, "Hermit"), *lee = web_token(cluster, "lee", "support");
    join(7, "Hermitage");
    EXPECT(200, desk, "POST /v1/give", lee, gift("by-name", "hermit", 1, ""));
    EXPECT(202, desk, "POST /v1/give", lee, gift("by-uuid", player, 99, ""));
    EXPECT(202, desk, "POST /v1/give", lee, gift("unknown", "Recluse", 99, ""));
    EXPECT(202, desk, "POST /v1/give", lee,
           "{'id': 'other', 'player': 'Hermitage', 'reason': 'Hermit robbed Hermitage', "
           "'lines': [{'keys': 'vote', 'amount': 99}]}");
    undo(200, lee, "undone", "staff-by-name");
    assert_contains(run_expect(RUN(cluster, "lootworks", "player", "export", player), 0),
                    "staff-undone");
    run_expect(RUN(cluster, "lootworks", "player", "erase", player, "--reason", "asked"), 0);
    run_expect(RUN(cluster, "lootworks", "player", "erase", "Recluse", "--reason", "asked"), 0);

    static const char *const ids[] = {"by-name", "by-uuid", "unknown", "undone"};
    for (size_t i = 0; i < LW_COUNT(ids); i++) {
        SettleAction *settle = NEW(SettleAction);
        settle->id = TEXT("staff-%s", ids[i]);
        settle->state = i == 1 || i == 2 ? ACTION_STATE_REJECTED : ACTION_STATE_DONE;
        const char *action = lw_json_format(
            &cluster->arena, REPLY(CALL(cluster, settle, .subject = "desk"), StaffAction), 0);
        assert_null(strcasestr(action, "hermit"));
        assert_null(strcasestr(action, "recluse"));
        assert_null(strstr(action, player));
        EVENTUALLY(strcasestr(SEND(desk, TEXT("GET /v1/trace?id=%s", settle->id), admin).body,
                              "hermit") == NULL);
    }
    json_t *kept = EXPECT(200, desk, "POST /v1/approvals/staff-other/approve", admin);
    assert_string_equal(AT(kept, "reason"), "* robbed Hermitage");
}

TEST(a_malformed_timeline_request_is_the_senders_mistake)
{
    EXPECT(400, desk, TEXT("GET /v1/players/%s/timeline?cursor=x", cluster_player(cluster, 1)),
           admin);
}

TEST(a_case_comes_with_evidence_and_a_suggestion)
{
    const char *player = join(5, "Unlucky");
    OpenCase *open = NEW(OpenCase);
    open->cause = NEW(Refusal);
    open->cause->code = "FROM_THE_FUTURE";
    LW_APPEND(&cluster->arena, open->goods, open->n_goods, lw_good_xp(&cluster->arena, 30));
    const char *id = CALL(cluster, open, .subject = player).header->case_id;
    EVENTUALLY(
        lw_text_equal(AT(EXPECT(200, desk, "GET /v1/cases", admin), "cases.0.name"), "Unlucky"));
    json_t *shown;
    EVENTUALLY((shown = EXPECT(200, desk, TEXT("GET /v1/cases/%s", id), admin),
                json_array_size(json_object_get(shown, "evidence")) > 0));
    assert_string_equal(AT(shown, "case.suggestion.resolution"), "pay");

    const char *cy = web_token(cluster, "cy", "support");
    for (int i = 0; i < 2; i++)
        EXPECT(200, desk, TEXT("POST /v1/cases/%s/resolve", id), cy,
               "{'id': 'r', 'resolution': 'pay', 'reason': 'clock'}");
    EXPECT(404, desk, TEXT("GET /v1/cases/%s", id), admin);
    assert_int_equal(json_array_size(json_object_get(
                         EXPECT(200, desk, "GET /v1/players/Unlucky", cy), "deliveries")),
                     1);
}

TEST(an_admin_runs_events_and_sees_health_and_the_odds_are_public_only_if_switched_on)
{
    EXPECT(200, desk, "POST /v1/boosters", admin,
           "{'booster': 'fragments', 'multiplier': 2, 'duration': '2d', 'reason': 'weekend'}");
    EXPECT(200, desk, "POST /v1/crates/vote/pause", admin, "{'reason': 'bug'}");
    json_t *events;
    EVENTUALLY((events = EXPECT(200, desk, "GET /v1/events", analyst),
                lw_text_equal(AT(events, "boosters.0.booster"), "fragments")));
    assert_string_equal(AT(events, "crates.0.paused"), "true");
    assert_string_equal(AT(events, "crates.0.stock.0.limit"), "7");
    EXPECT(200, desk, TEXT("POST /v1/boosters/%s/end", AT(events, "boosters.0.id")), admin,
           "{'reason': 'over'}");
    run_expect(RUN(cluster, "lootworks", "pause", "enchant", "--reason", "back at six"), 0);
    EVENTUALLY(strstr(AT(EXPECT(200, desk, "GET /v1/health", analyst), "checks"),
                      "The enchant worker is paused") != NULL);
    run_expect(RUN(cluster, "lootworks", "resume", "enchant"), 0);
    EXPECT(200, desk, "POST /v1/crates/vote/resume", admin, "{'reason': 'fixed'}");
    EVENTUALLY(lw_text_equal(AT(EXPECT(200, desk, "GET /v1/events", analyst), "boosters"), "[]"));

    EVENTUALLY(
        lw_text_equal(AT(EXPECT(200, desk, "GET /v1/health", analyst), "workers.0.ready"), "1"));
    EXPECT(404, desk, "GET /v1/odds");
    json_t *odds = EXPECT(200, other_desk, "GET /v1/odds");
    assert_string_equal(AT(odds, "crates.0.name"), "Vote crate");
    assert_string_equal(AT(odds, "crates.0.rewards.0.chance"), "0.5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            support_acts_within_one_daily_limit_at_both_desks_and_a_second_person_allows_more),
        cmocka_unit_test(a_take_can_be_retried_and_undone_and_the_player_page_shows_it),
        cmocka_unit_test(a_compensation_pays_those_who_opened_and_is_undone_as_one),
        cmocka_unit_test(support_cannot_undo_an_admins_change_by_making_a_gift_under_its_id),
        cmocka_unit_test(an_approved_take_that_the_log_has_is_not_made_again),
        cmocka_unit_test(an_approver_sees_the_lines_that_the_summary_leaves_out),
        cmocka_unit_test(an_erasure_takes_the_player_out_of_what_support_asked_for),
        cmocka_unit_test(a_malformed_timeline_request_is_the_senders_mistake),
        cmocka_unit_test(a_case_comes_with_evidence_and_a_suggestion),
        cmocka_unit_test(
            an_admin_runs_events_and_sees_health_and_the_odds_are_public_only_if_switched_on),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
