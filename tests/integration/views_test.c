/* What the desk's pages get from the audit log. */
#include "audit/participants.h"
#include "base/json.h"
#include "game/goods.h"
#include "tests/integration/indexed.h"

static struct indexed bed;
static struct madeup *const made = &bed.log;
static struct lw_error error;

#define VIEW(call) indexed_view(&bed, (call), &error)

static int open_bed(void **state)
{
    (void)state;
    indexed_open(&bed, "views", 0);
    return 0;
}

static int start_log(void **state)
{
    (void)state;
    static uint64_t seed;
    indexed_restart(&bed, ++seed);
    /* Noon, so that all of a test's events fall in one hour of one day. */
    made->now_ms += INT64_C(43200000) - made->now_ms % INT64_C(86400000);
    for (size_t i = 0; i < INDEXED_PLAYERS; i++)
        madeup_join(made, i);
    return 0;
}

static int close_bed(void **state)
{
    (void)state;
    indexed_close(&bed);
    return 0;
}

/* One field of each entry of a list, joined by "; ". */
static const char *column(json_t *list, const char *key)
{
    const char *text = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *value = json_string_value(json_object_get(json_array_get(list, i), key));
        text = lw_text_format(bed.arena, "%s%s%s", text, i > 0 ? "; " : "",
                              value != NULL ? value : "-");
    }
    return text;
}

static const char *search(const char *text, const char *key)
{
    return column(json_at(VIEW(audit_view_search(bed.store, text, &error)), "hits"), key);
}

static json_t *timeline(struct audit_timeline_request request)
{
    request.query.store = bed.store;
    return VIEW(audit_view_timeline(&request, &error));
}

static const char *all_pages(struct audit_timeline_request request, const char *key)
{
    json_t *all = VIEW(json_array());
    do {
        json_t *page = timeline(request);
        json_array_extend(all, json_at(page, "events"));
        request.cursor = json_string_value(json_at(page, "next"));
    } while (request.cursor != NULL);
    return column(all, key);
}

TEST(one_search_finds_every_kind_of_thing)
{
    madeup_open_crate(made, 7, "vote", 0);
    madeup_play(made, 2000);
    const char *player = made->players[7];
    char *bare =
        lw_text_fill(bed.arena, lw_text_upper(bed.arena, player), &(struct lw_token){"-", ""}, 1);
    assert_string_equal(search(" pLAYER7 ", "player"), player);
    assert_string_equal(search(player, "name"), "Player7");
    assert_string_equal(search(bare, "name"), "Player7");
    assert_true(lw_text_starts_with(search("player2", "name"), "Player2; Player2"));
    assert_contains(search("player2", "name"), "Player29");
    assert_string_equal(search("order-3", "kind"), "order");
    assert_string_equal(search("request-61", "kind"), "request");
    assert_string_equal(search("request-61", "name"), "Player7");
    assert_string_equal(search("sword-2", "kind"), "serial");
    assert_string_equal(search(lw_text_format(bed.arena, "delivery:%s:2", player), "kind"),
                        "delivery");

    struct audit_log log = audit_log_open(&(struct audit_query){.store = bed.store});
    const AuditEvent *event;
    while ((event = audit_log_next(&log)) != NULL && event->n_case_ids == 0)
        continue;
    require(event != NULL);
    assert_string_equal(search(event->case_ids[0], "kind"), "case");
    require(audit_log_close(&log, &error));

    static const char *const nothing[] = {"", "order-", "%", "' OR 1=1 --", "\xff\xfe"};
    for (size_t i = 0; i < LW_COUNT(nothing); i++)
        assert_string_equal(search(nothing[i], "kind"), "");
}

TEST(a_timeline_is_in_plain_sentences_and_newest_first)
{
    madeup_open_crate(made, 1, "vote", 3);
    madeup_transfer(made, 1, 2, 2500);
    madeup_play(made, 0);
    json_t *page = timeline((struct audit_timeline_request){.query.player = made->players[1]});
    assert_string_equal(text_at(page, "name"), "Player1");
    assert_string_equal(
        column(json_at(page, "events"), "sentence"),
        "Sent fragments to Player2. Gave away 2.5 fragments, leaving 0.; "
        "Delivery 2 was given to the player.; "
        "The mailbox received 8 x DIAMOND, as delivery 2. Delivery 2 was handed to the server.; "
        "Opened the crate vote and won diamond. Spent 1 vote key, leaving 0. The mailbox was sent "
        "8 x DIAMOND.; "
        "Began to open the crate vote.; "
        "Joined the server skyblock.");
    json_t *trace = VIEW(audit_view_trace(bed.store, text_at(page, "events.1.trace"), &error));
    assert_string_equal(column(json_at(trace, "events"), "command"),
                        "reserve_opening; reveal_opening; deposit; confirm_delivery");
    assert_string_equal(text_at(trace, "deliveries.0.state"), "confirmed");
}

TEST(pages_of_any_size_add_up_to_the_history_under_any_filter)
{
    madeup_play(made, 2000);
    made->step_ms = 0; /* Pages must also break between events of one moment. */
    madeup_play(made, 1000);
    const char *player = made->players[4], *crates = "crates";
    const struct audit_timeline_request requests[] = {
        {.query = {.player = player}},
        {.query = {.player = player, .crate = "Legendary"}},
        {.query = {.player = player, .actor = "webstore", .workers = {&crates, 1}}},
        {.query = {.player = player, .to_ms = made->now_ms - 5000, .realm = "survival"}},
        {.query = {.actor = "moderator"}},
    };
    for (size_t i = 0; i < LW_COUNT(requests); i++) {
        struct audit_timeline_request request = requests[i];
        request.query.store = bed.store;
        request.query.scans = true;
        size_t count = 0;
        struct audit_log log = audit_log_open(&request.query);
        while (audit_log_next(&log) != NULL)
            count++;
        require(audit_log_close(&log, &error) && count > 0);
        request.limit = 500;
        json_t *whole = json_at(timeline(request), "events");
        assert_int_equal(json_array_size(whole), count);
        request.limit = 7;
        assert_string_equal(all_pages(request, "sentence"), column(whole, "sentence"));
    }
    json_t *gift = json_at(timeline(requests[2]), "events.0");
    assert_string_equal(text_at(gift, "undo"), text_at(gift, "request_id"));
    assert_null(strstr(all_pages(requests[1], "undo"), "request"));
    struct audit_timeline_request item = {.query.player = player, .item = "sword", .limit = 2};
    assert_contains(all_pages(item, "command"), "deposit");
    assert_null(strstr(all_pages(item, "command"), "opening"));
    item.query.store = bed.store;
    item.cursor = "x";
    assert_null(audit_view_timeline(&item, &error));
}

static json_t *entry_named(json_t *list, const char *key, const char *name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (lw_text_equal(text_at(json_array_get(list, i), key), name))
            return json_array_get(list, i);
    harness_fail("the list has no %s", name);
}

static void assert_same_number(json_t *left, json_t *right, const char *path)
{
    assert_float_equal(json_number_value(json_at(left, path)),
                       json_number_value(json_at(right, path)), 1e-6);
}

TEST(the_economy_has_the_figures_that_a_report_sums_from_the_log)
{
    struct cluster *cluster = bed.cluster;
    for (int round = 0; round < 3; round++) {
        madeup_play(made, 1500);
        require(audit_store_refresh(bed.store, &error));
    }
    madeup_mine(made, 9, 1000000);
    madeup_play(made, 0);
    for (int of_realm = 0; of_realm < 2; of_realm++) {
        struct audit_period period = {.realm = of_realm ? "SkyBlock" : NULL};
        json_t *economy = VIEW(audit_view_economy(bed.store, period, &error));
        json_t *report = CLI_JSON(0, "report", "--out", path_in(cluster, "r.html"),
                                  of_realm ? "--realm=skyblock" : "--from=7d");
        static const char *const names[] = {"coins", "fragments", "keys/vote", "keys/legendary"};
        for (size_t i = 0; i < LW_COUNT(names); i++) {
            json_t *ours = entry_named(json_at(economy, "currencies"), "name", names[i]);
            json_t *theirs = entry_named(json_at(report, "currencies"), "name", names[i]);
            assert_same_number(ours, theirs, "in");
            assert_same_number(ours, theirs, "out");
            double sum = 0;
            for (size_t j = 0; j < json_array_size(json_at(ours, "series")); j++)
                sum +=
                    json_number_value(json_at(json_array_get(json_at(ours, "series"), j), "out"));
            assert_true(sum > 0 && sum == json_number_value(json_at(ours, "out")));
        }
        assert_string_equal(text_at(economy, "odds.0.purpose"), "reward:vote");
        assert_same_number(economy, report, "odds.0.throws");
        assert_same_number(economy, report, "odds.0.outcomes.1.observed");
        assert_float_equal(json_number_value(json_at(economy, "odds.0.outcomes.1.published")), 0.3,
                           1e-6);
        json_t *currencies = json_at(economy, "currencies");
        assert_string_equal(
            text_at(entry_named(currencies, "name", "fragments"), "top_earners.0.name"), "Player9");
        assert_string_equal(
            column(json_at(entry_named(currencies, "name", "keys/vote"), "reasons"), "reason"),
            "give_keys; crate:vote");
    }
    struct audit_period earlier = {.to_ms = made->now_ms - INT64_C(86400000)};
    assert_int_equal(json_array_size(json_at(VIEW(audit_view_economy(bed.store, earlier, &error)),
                                             "currencies")),
                     0);
}

static void stake(size_t player, const char *serial, FlowKind fate)
{
    Item *item = lw_item_new(bed.arena, "BOW", 1);
    item->serial = LW_BORROW(serial);
    AuditEvent *event = madeup_event(made, "enchant", made->players[player], "attempt_enchant");
    madeup_flow(made, event, FLOW_KIND_STAKED, lw_good_item(bed.arena, item));
    madeup_flow(made, event, fate, lw_good_item(bed.arena, item));
    madeup_write(made, event);
}

static void give_back(size_t player, const char *serial)
{
    Item *item = lw_item_new(bed.arena, "BOW", 1);
    item->serial = LW_BORROW(serial);
    AuditEvent *event = madeup_event(made, "enchant", made->players[player], "end_challenge");
    madeup_flow(made, event, FLOW_KIND_UNHELD, lw_good_item(bed.arena, item));
    madeup_flow(made, event, FLOW_KIND_DELIVERED, lw_good_item(bed.arena, item));
    madeup_write(made, event);
}

static json_t *outliers(void)
{
    madeup_play(made, 0);
    return json_at(VIEW(audit_view_outliers(bed.store, (struct audit_period){0}, &error)),
                   "players");
}

TEST(ordinary_play_makes_nobody_stand_out_and_each_oddity_says_why)
{
    madeup_play(made, 600);
    stake(1, "refused-bow", FLOW_KIND_DELIVERED);
    stake(1, "refused-bow", FLOW_KIND_CONSUMED);
    stake(2, "returned-bow", FLOW_KIND_HELD);
    give_back(2, "returned-bow");
    stake(2, "returned-bow", FLOW_KIND_CONSUMED);
    madeup_transfer(made, 20, 21, 900000); /* A loan, and its repayment. */
    madeup_transfer(made, 21, 20, 900000);
    for (size_t i = 0; i < 3; i++) /* Small change. */
        madeup_transfer(made, 22 + i, 22 + (i + 1) % 3, 100);
    assert_string_equal(column(outliers(), "why"), "");

    stake(3, "copied-bow", FLOW_KIND_CONSUMED);
    stake(4, "copied-bow", FLOW_KIND_CONSUMED);
    madeup_mine(made, 5, 5000000);
    for (int i = 0; i < 12; i++)
        madeup_open_crate(made, 6, "vote", 4);
    for (size_t i = 0; i < 3; i++)
        madeup_transfer(made, 7 + i, 7 + (i + 1) % 3, 500000 - (int64_t)i * 1000);
    json_t *list = outliers();
    assert_string_equal(column(list, "kind"), "repeated_serial; earning_rate; luck; transfer_ring");
    assert_string_equal(column(list, "name"), "Player4; Player5; Player6; Player7");
    assert_contains(text_at(list, "0.why"), "though Player3 had already handed in that same item");
    assert_string_equal(text_at(list, "0.trace"), "copied-bow");
    assert_contains(text_at(list, "1.why"), " fragments by play on ");
    assert_contains(text_at(list, "2.why"), " rare outcomes at the crates worker");
    assert_contains(
        text_at(list, "3.why"),
        "At least 498 fragments went round from Player7 to Player8 to Player9 to Player7");
    assert_string_equal(column(json_at(list, "3.others"), "name"), "Player8; Player9");
}

TEST(many_accounts_that_feed_one_stand_out)
{
    for (size_t i = 1; i <= 9; i++)
        madeup_transfer(made, i, 0, 1000);
    assert_string_equal(column(outliers(), "why"), "");
    madeup_transfer(made, 10, 0, 1000);
    assert_string_equal(column(outliers(), "why"),
                        "Received 10 fragments from 10 players who sent to nobody else.");
}

static struct audit_participants openers(int64_t from_ms, int64_t to_ms)
{
    struct audit_participants found;
    struct audit_query query = {
        .store = bed.store, .crate = "Vote", .from_ms = from_ms, .to_ms = to_ms};
    require(audit_find_participants(bed.arena, &query, &found, &error));
    return found;
}

TEST(a_compensation_finds_those_who_opened_that_crate_in_that_period)
{
    madeup_open_crate(made, 1, "vote", 0);
    int64_t from_ms = made->now_ms;
    madeup_open_crate(made, 2, "vote", 0);
    madeup_open_crate(made, 2, "vote", 0);
    madeup_open_crate(made, 3, "legendary", 0);
    AuditEvent *refund = madeup_event(made, "crates", made->players[4], "cancel_opening");
    refund->outcome = LW_BORROW("refunded");
    madeup_fact(made, refund, "crate", "vote");
    madeup_write(made, refund);
    int64_t to_ms = made->now_ms;
    madeup_open_crate(made, 5, "vote", 0);
    madeup_play(made, 0);
    struct audit_participants found = openers(from_ms, to_ms);
    assert_int_equal(found.count, 1);
    assert_string_equal(found.items[0].player, made->players[2]);
    assert_int_equal(found.items[0].count, 2);
    assert_int_equal(openers(0, 0).count, 3);

    from_ms = made->now_ms;
    static const struct lw_token done_to_a_player[] = {{"crates", "give_keys"},
                                                       {"crates", "season_reset"},
                                                       {"mailbox", "revoke_delivery"},
                                                       {"crates", "wake:opening"}};
    for (size_t i = 0; i < LW_COUNT(done_to_a_player); i++)
        madeup_write(made, madeup_event(made, done_to_a_player[i].name, made->players[6],
                                        done_to_a_player[i].value));
    madeup_mine(made, 7, 1000);
    madeup_play(made, 0);
    struct audit_query anyone = {.store = bed.store, .from_ms = from_ms};
    require(audit_find_participants(bed.arena, &anyone, &found, &error));
    assert_int_equal(found.count, 1);
    assert_string_equal(found.items[0].player, made->players[7]);
}

TEST(an_erased_player_is_in_no_view_until_they_play_again)
{
    const char *player = made->players[15];
    madeup_mine(made, 15, 9000000);
    madeup_open_crate(made, 15, "vote", 0);
    madeup_transfer(made, 16, 15, 1000);
    madeup_play(made, 600);
    assert_contains(column(outliers(), "player"), player);
    size_t opener_count = openers(0, 0).count;
    const char *others =
        all_pages((struct audit_timeline_request){.query.player = made->players[16]}, "at");

    /* The erasure of the name, which is also an actor, may reach the index first. */
    AuditEvent *erasure = madeup_event(made, "mailbox", "name:player15", "erase_subject");
    erasure->outcome = LW_BORROW("erased");
    madeup_write(made, erasure);
    madeup_play(made, 0);
    require(audit_store_refresh(bed.store, &error));
    indexed_erase(&bed, 15);
    assert_string_equal(search("Player15", "kind"), "");
    assert_string_equal(search(player, "kind"), "");
    assert_string_equal(search("request-62", "kind"), "");
    assert_null(strstr(column(outliers(), "player"), player));
    json_t *economy = VIEW(audit_view_economy(bed.store, (struct audit_period){0}, &error));
    assert_null(strstr(lw_json_dump(bed.arena, economy), player));
    assert_int_equal(openers(0, 0).count, opener_count - 1);
    assert_string_equal(
        all_pages((struct audit_timeline_request){.query.player = made->players[16]}, "at"),
        others);

    madeup_mine(made, 15, 1000);
    madeup_play(made, 0);
    assert_string_equal(
        all_pages((struct audit_timeline_request){.query.player = player}, "sentence"),
        "Broke a block. Got 1 fragment, making 1.");
}

TEST(a_realm_that_the_config_does_not_list_is_refused_with_the_nearest)
{
    struct cluster *cluster = bed.cluster;
    cluster_file(cluster, "realms.yml", "realms: [survival, skyblock]\n");
    assert_contains(CLI_ERROR("audit", "outliers", "--realm", "skyblok"), "skyblock");
    assert_int_equal(RUN(cluster, "lootworks", "audit", "export", "--realm", "skyblok").status, 1);
    CLI(0, "audit", "outliers", "--realm", "SkyBlock");
}

#define ON_A_NEW_LOG(test) cmocka_unit_test_setup(test, start_log)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_NEW_LOG(one_search_finds_every_kind_of_thing),
        ON_A_NEW_LOG(a_timeline_is_in_plain_sentences_and_newest_first),
        ON_A_NEW_LOG(pages_of_any_size_add_up_to_the_history_under_any_filter),
        ON_A_NEW_LOG(the_economy_has_the_figures_that_a_report_sums_from_the_log),
        ON_A_NEW_LOG(ordinary_play_makes_nobody_stand_out_and_each_oddity_says_why),
        ON_A_NEW_LOG(many_accounts_that_feed_one_stand_out),
        ON_A_NEW_LOG(a_compensation_finds_those_who_opened_that_crate_in_that_period),
        ON_A_NEW_LOG(an_erased_player_is_in_no_view_until_they_play_again),
        ON_A_NEW_LOG(a_realm_that_the_config_does_not_list_is_refused_with_the_nearest),
    };
    return cmocka_run_group_tests(tests, open_bed, close_bed);
}
