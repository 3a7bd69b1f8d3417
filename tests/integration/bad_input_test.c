/* Bad records get a refusal or a dead letter that names the cause, and no stake disappears. */
#include <math.h>

#include "game/contracts.h"
#include "game/goods.h"
#include "proto/boss.h"
#include "proto/enchant.h"
#include "proto/fragments.h"
#include "proto/workshop.h"
#include "tests/integration/load.h"

enum {
    /* What Java's producer and a broker accept by default, which is more than librdkafka does. */
    LARGEST_RECORD_BYTES = 1048000,
};

static struct cluster *cluster;

static int open_cluster(void **state)
{
    (void)state;
    cluster = load_cluster("bad-input");
    START(cluster, "mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills");
    return 0;
}

static bool same(struct lw_bytes a, struct lw_bytes b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static const DeadLetter *find_letter(const char *worker, struct lw_bytes value)
{
    static DeadLetter **letters;
    static size_t count;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++)
            if (lw_text_equal(letters[i]->worker, worker) &&
                same(lw_message_bytes(letters[i]->value), value))
                return letters[i];
        if (pass == 0)
            letters = cluster_dead_letters(cluster, &count);
    }
    return NULL;
}

/* The letter holds the record whole, and so its stake. */
static void assert_dead(const char *worker, struct lw_bytes value, const char *code,
                        const char *says)
{
    cluster_flush(cluster);
    const DeadLetter *letter;
    EVENTUALLY((letter = find_letter(worker, value)) != NULL);
    assert_string_equal(letter->cause->code, code);
    assert_contains(letter->cause->message, says);
    assert_contains(letter->topic, ".commands");
}

static Stake *stake_of(Item *item)
{
    Stake *stake = LW_NEW(&cluster->arena, Stake);
    LW_APPEND(&cluster->arena, stake->items, stake->n_items, item);
    return stake;
}

static struct ticket scrap(const char *player, const Stake *stake)
{
    return cluster_pack(cluster, (struct ask){.body = LW_NEW(&cluster->arena, ScrapItems),
                                              .subject = player,
                                              .stake = stake});
}

TEST(undecodable_bytes_are_a_dead_letter_in_every_worker_and_partition)
{
    static const char *const junk[] = {"\xff\xff\xff\xff", "{\"json\": 1}", "\x0a\x7f cut", "\x07"};
    struct lw_bytes key = lw_text_bytes(PLAYER);
    for (size_t i = 0; i < LW_CONTRACT_COUNT * LW_COUNT(junk); i++)
        cluster_append(cluster, lw_contracts[i / LW_COUNT(junk)]->name, LW_TOPIC_COMMANDS,
                       (int32_t)(i % CLUSTER_PARTITIONS), key,
                       lw_text_bytes(junk[i % LW_COUNT(junk)]));
    for (size_t i = 0; i < LW_CONTRACT_COUNT * LW_COUNT(junk); i++)
        assert_dead(lw_contracts[i / LW_COUNT(junk)]->name, lw_text_bytes(junk[i % LW_COUNT(junk)]),
                    "UNDECODABLE", "not this worker's command");
}

TEST(a_record_with_neither_key_nor_value_is_a_dead_letter)
{
    struct lw_bytes nothing = {0};
    cluster_append(cluster, "crates", LW_TOPIC_COMMANDS, 0, nothing, nothing);
    assert_dead("crates", nothing, "UNDECODABLE", "empty");
}

TEST(a_wrong_key_or_partition_is_a_dead_letter_that_keeps_the_stake)
{
    struct lw_bytes key = lw_text_bytes(PLAYER);
    int32_t home = lw_topic_partition(key, CLUSTER_PARTITIONS);
    const struct {
        struct lw_bytes key;
        int32_t partition;
        const char *says;
    } cases[] = {
        {lw_text_bytes(OTHER_PLAYER), -1, "key is not"},
        {{0}, home, "key is not"},
        {key, (home + 1) % CLUSTER_PARTITIONS, "murmur2"},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        struct ticket ticket = scrap(PLAYER, stake_of(lw_item_new(&cluster->arena, "DIRT", 1)));
        cluster_append(cluster, "workshop", LW_TOPIC_COMMANDS, cases[i].partition, cases[i].key,
                       ticket.value);
        assert_dead("workshop", ticket.value, "MISROUTED", cases[i].says);
        assert_true(cluster_answer(cluster, ticket).header->dead_lettered);
    }
    assert_int_equal(owed(cluster, PLAYER, "DIRT"), 0);
}

TEST(invalid_utf8_is_refused_with_the_stake_returned_or_else_kept_on_record)
{
    const char *player = cluster_player(cluster, 3);
    ScrapItems *body = LW_NEW(&cluster->arena, ScrapItems);
    LW_APPEND(&cluster->arena, body->permissions, body->n_permissions, "caf\xe9");
    Stake *dirt = stake_of(lw_item_new(&cluster->arena, "DIRT", 5));
    struct answer answer = CALL(cluster, body, .subject = player, .stake = dirt);
    assert_refused(answer, "BAD_FIELD");
    assert_contains(answer.header->refusal->message, "UTF-8");

    Item *named = lw_item_new(&cluster->arena, "DIRT", 1);
    named->name = "\xc0\xaf";
    struct ticket in_stake = cluster_post(cluster, scrap(player, stake_of(named)));
    assert_dead("workshop", in_stake.value, "BAD_STAKE", "UTF-8");
    struct ticket in_header = POST(cluster, LW_NEW(&cluster->arena, ScrapItems), .subject = player,
                                   .stake = dirt, .actor = "\xff");
    assert_dead("workshop", in_header.value, "BAD_HEADER", "UTF-8");
    assert_int_equal(owed(cluster, player, "DIRT"), 5);
}

TEST(a_number_that_is_not_finite_is_refused_or_kept_on_record)
{
    const double numbers[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < LW_COUNT(numbers); i++) {
        HitBoss *hit = LW_NEW(&cluster->arena, HitBoss);
        LW_APPEND(&cluster->arena, hit->hits, hit->n_hits, LW_NEW(&cluster->arena, BossHit));
        hit->hits[0]->damage = numbers[i];
        struct answer answer = CALL(cluster, hit, .subject = "encounter-1");
        assert_refused(answer, "BAD_FIELD");
        assert_contains(answer.header->refusal->message, "damage");

        Item *sword = lw_item_new(&cluster->arena, "IRON_SWORD", 1);
        sword->level = numbers[i];
        assert_dead("workshop", cluster_post(cluster, scrap(PLAYER, stake_of(sword))).value,
                    "BAD_STAKE", "level");
    }
}

static const void *grant(size_t kind, int64_t amount)
{
    GiveCoins *coins = LW_NEW(&cluster->arena, GiveCoins);
    GiveFragments *fragments = LW_NEW(&cluster->arena, GiveFragments);
    coins->amount = fragments->thousandths = amount;
    const void *bodies[] = {give_keys(cluster, CRATE, amount), coins, fragments};
    return bodies[kind];
}

TEST(a_negative_or_overflowing_amount_is_refused)
{
    const char *player = cluster_player(cluster, 4);
    for (size_t kind = 0; kind < 3; kind++) {
        assert_applied(CALL(cluster, grant(kind, 10), .subject = player));
        assert_refused(CALL(cluster, grant(kind, -1), .subject = player), "BAD_AMOUNT");
        assert_refused(CALL(cluster, grant(kind, INT64_MIN), .subject = player), "BAD_AMOUNT");
        assert_contains(
            "BAD_AMOUNT OVERFLOW",
            CALL(cluster, grant(kind, INT64_MAX), .subject = player).header->refusal->code);
    }
    assert_int_equal(crate_stats(cluster, CRATE, player)->keys, 10);

    Stake *debt = LW_NEW(&cluster->arena, Stake);
    debt->xp_points = -5;
    assert_dead("workshop", cluster_post(cluster, scrap(player, debt)).value, "BAD_STAKE", "");
}

TEST(the_largest_record_that_kafka_takes_is_a_dead_letter_that_keeps_it_whole)
{
    enum {
        BLOB_BYTES = 60000,
        ITEM_OVERHEAD_BYTES = 30
    };
    Stake *stake = LW_NEW(&cluster->arena, Stake);
    for (size_t left = LARGEST_RECORD_BYTES - 300; left > ITEM_OVERHEAD_BYTES;) {
        Item *item = lw_item_new(&cluster->arena, "SHULKER_BOX", 1);
        item->blob.len =
            left > BLOB_BYTES ? BLOB_BYTES - ITEM_OVERHEAD_BYTES : left - ITEM_OVERHEAD_BYTES;
        item->blob.data = LW_ALLOC(&cluster->arena, uint8_t, item->blob.len);
        left -= item->blob.len + ITEM_OVERHEAD_BYTES;
        LW_APPEND(&cluster->arena, stake->items, stake->n_items, item);
    }
    struct ticket ticket = cluster_post(cluster, scrap(PLAYER, stake));
    assert_in_range(ticket.value.size, 1040000, LARGEST_RECORD_BYTES);
    assert_dead("workshop", ticket.value, "TOO_LARGE", "the limit is");
}

/* A command with no body is the one that every worker answers alike. */
TEST(after_all_that_every_partition_of_every_worker_answers_and_the_log_is_sound)
{
    struct ticket tickets[LW_CONTRACT_COUNT * CLUSTER_PARTITIONS];
    for (size_t i = 0; i < LW_COUNT(tickets); i++) {
        const char *subject = lw_topic_partition_key(&cluster->arena, i % CLUSTER_PARTITIONS);
        tickets[i] = cluster_pack(
            cluster, (struct ask){.body = LW_NEW(&cluster->arena, ListCrates), .subject = subject});
        CommandEnvelope *empty = LW_NEW(&cluster->arena, CommandEnvelope);
        empty->header = (Header *)tickets[i].header;
        tickets[i].worker = lw_contracts[i / CLUSTER_PARTITIONS];
        tickets[i].value = lw_message_pack(&cluster->arena, empty);
        cluster_post(cluster, tickets[i]);
    }
    for (size_t i = 0; i < LW_COUNT(tickets); i++)
        assert_refused(cluster_answer(cluster, tickets[i]), "UNKNOWN_COMMAND");
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undecodable_bytes_are_a_dead_letter_in_every_worker_and_partition),
        cmocka_unit_test(a_record_with_neither_key_nor_value_is_a_dead_letter),
        cmocka_unit_test(a_wrong_key_or_partition_is_a_dead_letter_that_keeps_the_stake),
        cmocka_unit_test(invalid_utf8_is_refused_with_the_stake_returned_or_else_kept_on_record),
        cmocka_unit_test(a_number_that_is_not_finite_is_refused_or_kept_on_record),
        cmocka_unit_test(a_negative_or_overflowing_amount_is_refused),
        cmocka_unit_test(the_largest_record_that_kafka_takes_is_a_dead_letter_that_keeps_it_whole),
        cmocka_unit_test(
            after_all_that_every_partition_of_every_worker_answers_and_the_log_is_sound),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}
