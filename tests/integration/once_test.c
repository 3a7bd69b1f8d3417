/* Value moves once, whoever asks and however often, and the audit log proves it. */
#include "base/json.h"
#include "game/goods.h"
#include "proto/workshop.h"
#include "tests/integration/load.h"

enum {
    RACES = 20
};

static struct cluster *cluster;

static int open_cluster(void **state)
{
    (void)state;
    cluster = load_cluster("once");
    START(cluster, "mailbox", "crates", "workshop");
    return 0;
}

TEST(one_key_is_spent_once_when_two_servers_race_for_it)
{
    struct ticket tickets[RACES][2];
    for (size_t i = 0; i < RACES; i++) {
        const char *player = cluster_player(cluster, 100 + i);
        ReserveOpening *open = reserve_opening(cluster, CRATE, i % 2 == 0);
        POST(cluster, give_keys(cluster, CRATE, 1), .subject = player);
        tickets[i][0] = POST(cluster, open, .subject = player, .server = "a");
        tickets[i][1] = POST(cluster, open, .subject = player, .server = "b");
    }
    for (size_t i = 0; i < RACES; i++) {
        const char *player = cluster_player(cluster, 100 + i);
        struct answer winner = cluster_answer(cluster, tickets[i][0]);
        assert_applied(winner);
        assert_refused(cluster_answer(cluster, tickets[i][1]),
                       i % 2 == 0 ? "NO_KEY" : "ALREADY_OPENING");
        if (i % 2 != 0) {
            RevealOpening *reveal = LW_NEW(&cluster->arena, RevealOpening);
            reveal->opening_id = REPLY(winner, OpeningReserved)->opening_id;
            assert_applied(CALL(cluster, reveal, .subject = player, .server = "a"));
            assert_refused(CALL(cluster, reveal, .subject = player, .server = "b"), "NO_OPENING");
        }
        assert_int_equal(crate_stats(cluster, CRATE, player)->keys, 0);
        assert_int_equal(owed(cluster, player, "DIAMOND"), 1);
    }
}

TEST(two_processes_that_race_for_one_key_open_one_crate)
{
    const char *player = cluster_player(cluster, 2);
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 1), .subject = player));
    struct child *first = SPAWN(cluster, "lootworks", "crate", "open", CRATE, player);
    struct child *second = SPAWN(cluster, "lootworks", "crate", "open", CRATE, player);
    assert_int_equal(child_wait(first).status + child_wait(second).status, 1);
    assert_int_equal(crate_stats(cluster, CRATE, player)->keys_used, 1);
    assert_int_equal(owed(cluster, player, "DIAMOND"), 1);
}

/* Sends it three times more: twice into one batch, and once after their answers. */
static void repeat(struct ticket ticket, struct answer first)
{
    cluster_post(cluster, ticket);
    cluster_post(cluster, ticket);
    for (int i = 0; i < 3; i++) {
        struct answer again = cluster_answer(cluster, ticket);
        assert_true(again.header->repeated);
        assert_int_equal(again.header->sequence, first.header->sequence);
        assert_string_equal(refusal_of(again), refusal_of(first));
        if (i == 1)
            cluster_post(cluster, ticket);
    }
}

TEST(a_repeated_request_pays_once)
{
    const char *player = cluster_player(cluster, 3);
    struct ticket give = POST(cluster, give_keys(cluster, CRATE, 5), .subject = player);
    repeat(give, cluster_answer(cluster, give));
    struct ticket open = POST(cluster, reserve_opening(cluster, CRATE, true), .subject = player);
    repeat(open, cluster_answer(cluster, open));
    assert_int_equal(crate_stats(cluster, CRATE, player)->keys, 4);
    assert_int_equal(owed(cluster, player, "DIAMOND"), 1);
}

TEST(a_repeated_refusal_refunds_once)
{
    const char *player = cluster_player(cluster, 4);
    Stake *stake = LW_NEW(&cluster->arena, Stake);
    LW_APPEND(&cluster->arena, stake->items, stake->n_items,
              lw_item_new(&cluster->arena, "DIRT", 7));
    struct ticket scrap =
        POST(cluster, LW_NEW(&cluster->arena, ScrapItems), .subject = player, .stake = stake);
    struct answer first = cluster_answer(cluster, scrap);
    assert_non_null(first.header->refusal);
    repeat(scrap, first);
    assert_int_equal(owed(cluster, player, "DIRT"), 7);
}

TEST(a_command_from_kcat_and_protoc_is_answered)
{
    const char *player = cluster_player(cluster, 5);
    struct ticket ticket = cluster_pack(
        cluster, (struct ask){.body = give_keys(cluster, CRATE, 3), .subject = player});
    const char *script =
        "echo \"header {subject: '$1' request_id: '$2' issued_at_ms: $(date +%s)000 reply_to: 'a'}"
        "      give_keys {crate: '" CRATE "' amount: 3}\" |"
        "protoc -I proto --encode lootworks.v1.CratesCommand lootworks/v1/crates.proto >\"$3\";"
        "kcat -P -b \"$LOOTWORKS_BROKERS\" -t \"$LOOTWORKS_PREFIX.crates.commands\" -k \"$1\""
        "  -X partitioner=murmur2_random \"$3\"";
    run_expect(RUN(cluster, "bash", "-euc", script, "kcat", player, ticket.header->request_id,
                   lw_text_format(&cluster->arena, "%s/command.bin", cluster->folder)),
               0);
    assert_int_equal(REPLY(cluster_answer(cluster, ticket), CrateStats)->keys, 3);
}

/* It comes last, since it spoils the log. The forger gets both counters right, and not the dice. */
TEST(verify_reports_a_forged_audit_event)
{
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 2)));
    assert_applied(CALL(cluster, reserve_opening(cluster, CRATE, false)));
    assert_true(cluster_verify(cluster) > 0);

    size_t count;
    AuditEvent **events = cluster_audit(cluster, "crates", &count);
    AuditEvent *forged = NULL;
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(events[i]->subject, PLAYER))
            forged = events[i];
    require(forged != NULL && forged->n_rolls > 0);
    forged->sequence++;
    forged->request_id = "forged";
    forged->rolls[0]->first_counter += forged->rolls[0]->n_values;
    cluster_append(cluster, "crates", LW_TOPIC_AUDIT, -1, lw_text_bytes(PLAYER),
                   lw_message_pack(&cluster->arena, forged));
    cluster_flush(cluster);

    const char *report = run_expect(RUN(cluster, "lootworks", "verify", "--json"), 1);
    json_t *violations = json_object_get(cluster_json(cluster, report), "violations");
    assert_true(json_array_size(violations) > 0);
    assert_contains(lw_json_dump(&cluster->arena, violations), PLAYER);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_key_is_spent_once_when_two_servers_race_for_it),
        cmocka_unit_test(two_processes_that_race_for_one_key_open_one_crate),
        cmocka_unit_test(a_repeated_request_pays_once),
        cmocka_unit_test(a_repeated_refusal_refunds_once),
        cmocka_unit_test(a_command_from_kcat_and_protoc_is_answered),
        cmocka_unit_test(verify_reports_a_forged_audit_event),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}
