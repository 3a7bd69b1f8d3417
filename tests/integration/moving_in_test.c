/* A network's life, in order, while simulated servers play: from its import to an erasure. */
#include "base/json.h"
#include "game/contracts.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

enum {
    VETERANS = 1500,
    FIRST_VETERAN = 1000,
};

#define NOTCH PLAYER
#define BEDROCK OTHER_PLAYER
#define VOTE_CRATE(extra)                                            \
    "rewardSlots: 10-16\n"                                           \
    "rarities: {Common: 1}\n"                                        \
    "rewards: [{id: bread, rarity: Common, item: BREAD}" extra "]\n" \
    "milestones: [{openings: 10, action: [{coins: 250}]}]\n"

static struct cluster *cluster;
static struct child *crates, *fragments, *load;

static const char *veteran(size_t n)
{
    return cluster_player(cluster, FIRST_VETERAN + n);
}

static int64_t keys(const char *crate, const char *player)
{
    return crate_stats(cluster, crate, player)->keys;
}

static int64_t coins(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetCoins), .subject = player), CoinBalance)
        ->coins;
}

static int64_t thousandths(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetFragments), .subject = player),
                 FragmentsBalance)
        ->thousandths;
}

static const MailboxPage *mailbox_of(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, ListMailbox), .subject = player),
                 MailboxPage);
}

static bool is_known(const char *subject)
{
    return CALL(cluster, LW_NEW(&cluster->arena, LookUpName), .subject = subject).header->refusal ==
           NULL;
}

static void visit(const char *player, const char *name, const char *subject)
{
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = LW_BORROW(name);
    assert_applied(CALL(cluster, claim, .subject = player, .realm = "lobby"));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player));
    EVENTUALLY(is_known(subject));
}

static const char *write_players(void)
{
    const char *path = path_in(cluster, "players.csv");
    FILE *file = fopen(path, "w");
    require(file != NULL);
    fputs("\xEF\xBB\xBFOld network;;;\r\n\r\nPlayer;Ledger;ID;Value\r\n"
          "NOTCH;Coins;;1 000\r\nnotch;keys;VOTE;3\r\nNotch;openings;vote;12\r\n;;;\r\n"
          ".bed rock;skill;warcry;4\r\n.Bed_Rock;group;warrior;1\r\n",
          file);
    for (size_t i = 0; i < VETERANS; i++)
        fprintf(file, "%s;keys;vote;2\r\n%s;fragments;;%zu,5\r\n", veteran(i), veteran(i), i);
    require(fclose(file) == 0);
    return path;
}

static void a_file_with_bad_rows_changes_nothing(void)
{
    json_t *report = CLI_JSON(1, "import", "players",
                              file_with(cluster, "bad.csv",
                                        "player,ledger,id,value\n"
                                        "Notch,coins,,5\n"
                                        "Notch,keys,vote,1\n"
                                        "Notch,keys,voet,1\n"
                                        "everyone,coins,,1\n"
                                        "Notch,skill,WarCry,99\n" NOTCH ",coins,,6\n"
                                        "Notch,gems,,1\n"));
    const char *said = lw_json_dump(&cluster->arena, json_at(report, "errors"));
    assert_int_equal(number_at(report, "bad_rows"), 5);
    assert_contains(said, "4,\"message\":\"No crate is called 'voet'; did you mean 'vote'?");
    assert_contains(said, "5,\"message\":\"'everyone' reads as many players");
    assert_contains(said, "6,\"message\":\"WarCry goes up to level 10");
    assert_contains(said, "7,\"message\":\"Line 2 has the same player");
    assert_contains(said, "8,\"message\":\"The ledger 'gems'");
    assert_int_equal(coins(NOTCH) + keys("vote", NOTCH), 0);
}

static void players_move_in_while_a_worker_is_killed(void)
{
    const char *path = write_players();
    struct child *import =
        SPAWN(cluster, "lootworks", "import", "players", path, "--timeout", "90", "--json");
    EVENTUALLY(keys("vote", NOTCH) == 3);
    child_kill(crates);
    assert_true(child_runs(import));
    child_restart(crates);
    json_t *report = cluster_json(cluster, run_expect(child_wait(import), 0));
    assert_int_equal(number_at(report, "rows_changed"), 2 * VETERANS + 5);
    assert_string_equal(text_at(report, "totals.1.added"), "1125000");
    assert_string_equal(text_at(report, "totals.3.added"), "3003");

    report = CLI_JSON(0, "import", "players", path);
    assert_int_equal(number_at(report, "rows_changed"), 0);
    assert_string_equal(text_at(report, "totals.3.imported_before"), "3003");
    assert_int_equal(keys("vote", veteran(VETERANS - 1)), 2);
    assert_int_equal(thousandths(veteran(7)), 7500);

    /* Twelve openings are past the milestone, which pays neither now nor at the thirteenth. */
    assert_applied(CALL(cluster, reserve_opening(cluster, "vote", true)));
    EVENTUALLY(owed(cluster, NOTCH, "BREAD") == 1);
    assert_int_equal(coins(NOTCH), 1000);
    const char *exported = CLI(0, "export", "players");
    assert_contains(exported, NOTCH ",openings,vote,13\n");
    assert_contains(exported, BEDROCK ",skill,WarCry,4\n");
    assert_contains(exported, lw_text_format(&cluster->arena, "%s,fragments,,7.5\n", veteran(7)));
}

static void a_shop_sells_by_name_and_takes_chargebacks(void)
{
    const char *newcomer = cluster_player(cluster, 3);
    CLI(0, "crate", "give", "relic", "2", "Newcomer", "--request-id", "order-1");
    CLI(0, "coins", "give", "70", "Newcomer", "--request-id", "order-2");
    CLI(0, "coins", "give", "9", "Newcomer", "--request-id", "order-3");
    CLI(0, "coins", "give", "40", "Ntoch", "--request-id", "order-4");
    assert_string_equal(text_at(CLI_JSON(0, "grants", "list"), "grants.3.subject"), "name:ntoch");
    CLI(0, "grants", "cancel", "Ntoch", "order-4", "--reason", "misspelt");
    assert_contains(CLI(0, "revoke", "order-3", "--reason", "chargeback"), "waited for");
    visit(newcomer, "NewComer", "name:newcomer");
    EVENTUALLY(coins(newcomer) == 70 && keys("relic", newcomer) == 2);

    CLI(0, "coins", "take", "50", "newcomer");
    assert_contains(CLI(0, "revoke", "order-2", "--reason", "chargeback", "--dry-run"), "Would");
    assert_int_equal(coins(newcomer), 20);
    json_t *report = CLI_JSON(0, "revoke", "order-2", "--reason", "chargeback");
    assert_string_equal(text_at(report, "parts.0.changes.0.shortfall"), "50");
    CLI(0, "coins", "give", "55", "newcomer");
    assert_contains(CLI(0, "revoke", "order-2", "--reason", "again"), "Revoked before");
    assert_int_equal(coins(newcomer), 5);

    CLI(0, "item", "give", "elite_lucky_ticket", "1", "Newcomer", "--request-id", "order-5");
    EVENTUALLY(mailbox_of(newcomer)->n_deliveries == 1);
    assert_contains(CLI(0, "revoke", "order-5", "--reason", "chargeback"), "while it was pending");
    assert_int_equal(mailbox_of(newcomer)->n_deliveries, 0);
    assert_contains(CLI_ERROR("revoke", "order-9", "--reason", "x"), "no applied grant");
}

static bool has_a_season(void)
{
    static const struct lw_worker worker = {.contract = &lw_fragments_contract};
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetPartition), .subject = "$p0",
                      .worker = &worker),
                 PartitionState)
               ->n_seasons == 1;
}

#define SEASON \
    "season", "start", "spring", "--reset", "fragments", "--reset", "keys:Vote", "--reason", "wipe"

static void a_season_starts_while_a_worker_is_killed(void)
{
    CLI(0, "crate", "give", "relic", "1", "Notch");
    const char *best = veteran(VETERANS - 1);
    assert_contains(CLI(0, "fragments", "top", "100", "--json"), best);
    assert_contains(CLI(0, SEASON, "--dry-run"), "Would reset keys:vote: 1,5");
    assert_false(has_a_season());

    struct child *season = SPAWN(cluster, "lootworks", SEASON, "--timeout", "90");
    EVENTUALLY(has_a_season());
    child_kill(fragments);
    assert_null(strstr(CLI(0, "export", "players"), ",fragments,,1499.5\n"));
    child_restart(fragments);
    run_expect(child_wait(season), 0);

    assert_null(strstr(CLI(0, "fragments", "top", "100", "--json"), best));
    assert_int_equal(thousandths(best) + keys("vote", best) + keys("vote", NOTCH), 0);
    assert_int_equal(keys("relic", NOTCH), 1);
    assert_int_equal(owed(cluster, NOTCH, "BREAD"), 1);
    CLI(0, "crate", "give", "vote", "2", "Notch");
    assert_contains(CLI(0, SEASON), "resets nothing more");
    assert_int_equal(keys("vote", NOTCH), 2);
    assert_contains(CLI(0, "season", "list"), "keys:vote");
}

static void the_desk_resolves_a_case_and_reissues_an_item(void)
{
    OpenCase *open = LW_NEW(&cluster->arena, OpenCase);
    LW_APPEND(&cluster->arena, open->goods, open->n_goods,
              lw_good_item(&cluster->arena, lw_item_new(&cluster->arena, "BOW", 1)));
    const char *id = CALL(cluster, open, .subject = BEDROCK).header->case_id;
    assert_contains(CLI_ERROR("player", "erase", ".bed_rock", "--reason", "asked"), id);
    assert_contains(CLI(0, "cases", "list", ".bed_rock"), id);
    CLI(0, "cases", "resolve", id, "pay", "--reason", "ticket 1");
    EVENTUALLY(owed(cluster, BEDROCK, "BOW") == 1);

    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ClaimPlayer), .subject = BEDROCK));
    const Handover *given = REPLY(AWAIT_NOTICE(cluster, "mailbox", "a", Handover), Handover);
    ConfirmDelivery *confirm = LW_NEW(&cluster->arena, ConfirmDelivery);
    confirm->delivery_id = given->delivery_id;
    confirm->handover = given->handover;
    assert_applied(CALL(cluster, confirm, .subject = BEDROCK));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = BEDROCK));
    CLI(0, "mailbox", "reissue", given->delivery_id, "--reason", "ticket 2");
    CLI(1, "mailbox", "reissue", given->delivery_id, "--reason", "ticket 3");
    assert_contains(CLI(0, "mailbox", "list", ".Bed_Rock"), "BOW");
}

static void the_desk_replays_a_dead_letter_once(void)
{
    GiveCoins *give = LW_NEW(&cluster->arena, GiveCoins);
    give->amount = 11;
    struct ticket ticket = cluster_pack(cluster, (struct ask){.body = give, .subject = BEDROCK});
    cluster_append(cluster, "enchant", LW_TOPIC_COMMANDS, -1, lw_text_bytes("wrong"), ticket.value);
    cluster_append(cluster, "boss", LW_TOPIC_COMMANDS, -1, lw_text_bytes("\xff"),
                   lw_text_bytes("\xff junk"));
    cluster_flush(cluster);
    EVENTUALLY(number_at(CLI_JSON(0, "dead-letters", "list"), "total") == 2);
    const char *junk = text_at(CLI_JSON(0, "dead-letters", "list", "boss"), "dead_letters.0.id");
    assert_contains(CLI_ERROR("dead-letters", "replay", junk, "--reason", "x"), "again");

    const char *id = text_at(CLI_JSON(0, "dead-letters", "list", "enchant"), "dead_letters.0.id");
    assert_contains(CLI(0, "dead-letters", "replay", id, "--reason", "x", "--dry-run"), "Would");
    CLI(0, "dead-letters", "replay", id, "--reason", "ticket 4", "--actor", "desk");
    EVENTUALLY(coins(BEDROCK) == 11);
    assert_contains(CLI(0, "dead-letters", "replay", id, "--reason", "x"), "nothing was sent");
    json_t *shown = CLI_JSON(0, "dead-letters", "show", id);
    assert_string_equal(text_at(shown, "replay.actor"), "desk");
    assert_string_equal(text_at(shown, "replay.reason"), "ticket 4");
    assert_string_equal(text_at(shown, "command.giveCoins.amount"), "11");
}

static void a_player_is_exported_and_erased(void)
{
    CLI(0, "boss", "spawn", "ember_king", "raid", "--host", "a", "--at", "world,0,64,0");
    CLI(0, "boss", "hit", "raid", "1", ".bed_rock");
    const char *held = CLI(0, "player", "export", ".BED_ROCK");
    const char *const parts[] = {"WarCry", "BOW", "damager/", "name:.bed_rock", "$import/"};
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        assert_contains(held, parts[i]);
    assert_contains(CLI(0, "player", "erase", BEDROCK, "--reason", "asked", "--dry-run"), "Would");
    assert_int_equal(coins(BEDROCK), 11);

    CLI(0, "player", "erase", ".bed_rock", "--reason", "asked");
    CLI(0, "player", "erase", BEDROCK, "--reason", "asked");
    const char *worker;
    json_t *rows, *left = json_at(CLI_JSON(0, "player", "export", BEDROCK), "workers");
    assert_int_equal(json_object_size(left), LW_CONTRACT_COUNT);
    json_object_foreach (left, worker, rows) {
        for (size_t i = 0; i < json_array_size(rows); i++) {
            assert_string_equal(text_at(json_array_get(rows, i), "row"), "");
            assert_null(json_object_get(json_at(json_array_get(rows, i), "value"), "balances"));
        }
    }
    assert_false(is_known("name:.bed_rock"));
    assert_null(strstr(CLI(0, "boss", "show", "raid", "--json"), BEDROCK));
}

static void send_takes_a_dry_run_and_a_reason(void)
{
    const char *player = veteran(VETERANS + 2);
    const char *header =
        lw_text_format(&cluster->arena, "\"header\": {\"subject\": \"%s\"}", player);
    const char *gift =
        file_with(cluster, "gift.jsonl",
                  lw_text_format(&cluster->arena, "{%s, \"giveCoins\": {\"amount\": 7}}", header));
    assert_contains(CLI(0, "send", "enchant", gift, "--wait", "--dry-run"), "dryRun");
    assert_int_equal(coins(player), 0);
    CLI(0, "send", "enchant", gift, "--wait", "--reason", "sent by hand");
    assert_int_equal(coins(player), 7);
    EVENTUALLY(strstr(CLI(0, "player", "history", player), "sent by hand") != NULL);
    const char *staked =
        file_with(cluster, "staked.jsonl",
                  lw_text_format(&cluster->arena, "{%s, \"stake\": {\"xpPoints\": 1}}", header));
    assert_contains(CLI_ERROR("send", "enchant", staked, "--wait", "--dry-run"), "takes no stake");
}

static void a_dry_erasure_counts_rows_past_its_first_step(void)
{
    const char *player = veteran(VETERANS);
    const char *path = path_in(cluster, "orders.jsonl");
    FILE *file = fopen(path, "w");
    require(file != NULL);
    for (int i = 0; i < 1100; i++)
        fprintf(file,
                "{\"header\": {\"subject\": \"%s\", \"requestId\": \"many-%d\"},"
                " \"giveCoins\": {\"amount\": 1}}\n",
                player, i);
    require(fclose(file) == 0);
    CLI(0, "send", "enchant", path);
    EVENTUALLY(coins(player) == 1100);
    json_t *planned = CLI_JSON(0, "player", "erase", player, "--reason", "asked", "--dry-run");
    assert_int_equal(number_at(planned, "rows"), 1100);
    json_t *done = CLI_JSON(0, "player", "erase", player, "--reason", "asked");
    assert_int_equal(number_at(done, "rows"), 1100);
}

static void a_hand_over_behind_many_deliveries_stops_an_erasure_before_it_begins(void)
{
    const char *player = veteran(VETERANS + 1);
    CLI(0, "coins", "give", "5", player);
    Deposit *deposit = LW_NEW(&cluster->arena, Deposit);
    deposit->reason = "test";
    LW_APPEND(&cluster->arena, deposit->goods, deposit->n_goods,
              lw_good_item(&cluster->arena, lw_item_new(&cluster->arena, "BOW", 1)));
    for (int i = 0; i <= 40; i++)
        assert_applied(
            CALL(cluster, deposit, .subject = player, .realm = i < 40 ? "elsewhere" : "lobby"));
    assert_applied(
        CALL(cluster, LW_NEW(&cluster->arena, ClaimPlayer), .subject = player, .realm = "lobby"));
    const Handover *given = REPLY(AWAIT_NOTICE(cluster, "mailbox", "a", Handover), Handover);
    assert_contains(CLI_ERROR("player", "erase", player, "--reason", "asked"), given->delivery_id);
    assert_int_equal(coins(player), 5);

    ConfirmDelivery *confirm = LW_NEW(&cluster->arena, ConfirmDelivery);
    confirm->delivery_id = given->delivery_id;
    confirm->handover = given->handover;
    assert_applied(CALL(cluster, confirm, .subject = player));
    CLI(0, "player", "erase", player, "--reason", "asked");
}

static bool is_audited(const char *command, const char *reason)
{
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "mailbox", &count);
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(events[i]->command, command) && events[i]->n_facts > 0 &&
            lw_text_equal(events[i]->facts[0]->value, reason))
            return true;
    return false;
}

static void the_config_changes_behind_a_pause(void)
{
    const OpeningReserved *open =
        REPLY(CALL(cluster, reserve_opening(cluster, "vote", false)), OpeningReserved);
    assert_contains(CLI(0, "pause", "crates", "--dry-run"), "would be paused");
    CLI(0, "pause", "crates", "--reason", "new rewards");
    CLI(0, "pause", "--crate", "vote");
    assert_refused(CALL(cluster, reserve_opening(cluster, "relic", true)), "PAUSED");
    RevealOpening *reveal = LW_NEW(&cluster->arena, RevealOpening);
    reveal->opening_id = open->opening_id;
    assert_applied(CALL(cluster, reveal));

    const char *old = path_in(cluster, "old");
    run_expect(RUN(cluster, "cp", "-r", cluster->config, old), 0);
    cluster_file(cluster, "crates/vote.yml",
                 VOTE_CRATE(", {id: cake, rarity: Common, item: CAKE}"));
    cluster_file(cluster, "enchant.yml", "economy: outside\n");
    assert_contains(CLI(0, "check", cluster->config, "--against", old), "cake");
    CLI(0, "reload", "crates", "enchant", "--reason", "cake day");
    EVENTUALLY(is_audited("record_reload", "cake day"));
    CLI(0, "resume");
    assert_applied(CALL(cluster, reserve_opening(cluster, "relic", true)));
    assert_refused(CALL(cluster, reserve_opening(cluster, "vote", true)), "CRATE_PAUSED");
    CLI(0, "resume", "--crate", "vote");
    assert_applied(CALL(cluster, reserve_opening(cluster, "vote", true)));
}

static void coins_go_to_an_outside_economy(void)
{
    const char *player = veteran(0);
    CLI(0, "coins", "give", "30", player);
    EVENTUALLY(mailbox_of(player)->n_deliveries == 1);
    assert_int_equal(mailbox_of(player)->deliveries[0]->goods[0]->money, 30);
    assert_int_equal(coins(player), 0);
}

TEST(a_live_network_moves_in_sells_resets_and_is_supported)
{
    cluster = cluster_open("moving-in");
    cluster_file(cluster, "crates/vote.yml", VOTE_CRATE(""));
    cluster_file(cluster, "crates/relic.yml", VOTE_CRATE(""));
    crates = cluster_spawn(cluster, "crates");
    fragments = cluster_spawn(cluster, "fragments");
    START(cluster, "mailbox", "enchant", "workshop", "boss", "skills");
    child_await_ready(crates);
    child_await_ready(fragments);
    load = SPAWN(cluster, "lootworks", "simulate", "--servers", "3", "--players", "15", "--actions",
                 "100000", "--pause-ms", "2000", "--lease", "120", "--json");
    visit(NOTCH, "Notch", "name:notch");
    visit(BEDROCK, ".Bed_Rock", "name:.bed_rock");

    a_file_with_bad_rows_changes_nothing();
    players_move_in_while_a_worker_is_killed();
    a_shop_sells_by_name_and_takes_chargebacks();
    a_season_starts_while_a_worker_is_killed();
    the_desk_resolves_a_case_and_reissues_an_item();
    the_desk_replays_a_dead_letter_once();
    a_player_is_exported_and_erased();
    send_takes_a_dry_run_and_a_reason();
    a_dry_erasure_counts_rows_past_its_first_step();
    a_hand_over_behind_many_deliveries_stops_an_erasure_before_it_begins();
    the_config_changes_behind_a_pause();
    coins_go_to_an_outside_economy();

    assert_true(child_runs(load));
    child_signal(load, SIGINT);
    json_t *played = cluster_json(cluster, run_expect(child_wait(load), 0));
    assert_true(number_at(played, "commands") > 100);
    assert_int_equal(number_at(played, "lost") + number_at(played, "duplicated"), 0);
    assert_true(cluster_verify(cluster) > 4 * VETERANS);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_live_network_moves_in_sells_resets_and_is_supported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
