/* What acknowledged openings leave in Redis, and that their copies never pay, wherever they land.
 */
#include "game/contracts.h"
#include "proto/admin.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

#define SERIES "a:1-ack:"

enum {
    PLAYERS = 8,
    OPENINGS = 80,
};

static const struct lw_worker crates_face = {.contract = &lw_crates_contract};

static struct cluster *cluster_of(const char *name, const char *partitions)
{
    struct cluster *cluster = load_cluster(name);
    cluster_set(cluster, "LOOTWORKS_TOPICS_PARTITIONS", partitions);
    return cluster;
}

/* How many rows of the crates worker's have that text in their keys. */
static long rows_with(struct cluster *cluster, const char *text)
{
    static const char COUNT[] = "local n = 0 "
                                "for _, hash in ipairs(redis.call('KEYS', '*crates:*:rows')) do "
                                "  for _, key in ipairs(redis.call('HKEYS', hash)) do "
                                "    if key:find(ARGV[1], 1, true) then n = n + 1 end "
                                "  end "
                                "end "
                                "return tostring(n)";
    return strtol(REDIS(cluster, "EVAL", COUNT, "0", text), NULL, 10);
}

static void acknowledge(struct cluster *cluster, const char *subject)
{
    AcknowledgeRequests *body = LW_NEW(&cluster->arena, AcknowledgeRequests);
    body->series = SERIES;
    body->below = OPENINGS + 1;
    assert_applied(CALL(cluster, body, .worker = &crates_face, .subject = subject));
}

static void copies_pay_nothing(struct cluster *cluster, const struct ticket *openings)
{
    for (size_t i = 0; i < OPENINGS; i++)
        cluster_post(cluster, openings[i]);
    for (size_t i = 0; i < OPENINGS; i++)
        assert_refused(cluster_answer(cluster, openings[i]), "ACKNOWLEDGED");
    for (size_t n = 0; n < PLAYERS; n++)
        EVENTUALLY(owed(cluster, cluster_player(cluster, n), "DIAMOND") == OPENINGS / PLAYERS);
    CLI(0, "verify", "--settled");
}

TEST(a_watermark_replaces_the_receipts_and_outlives_redis_and_a_move_to_other_partitions)
{
    struct cluster *first = cluster_of("acknowledged-two", "2"), *cluster = first;
    struct child *crates = cluster_start(cluster, "crates");
    struct child *mailbox = cluster_start(cluster, "mailbox");
    for (size_t n = 0; n < PLAYERS; n++)
        assert_applied(CALL(cluster, give_keys(cluster, CRATE, OPENINGS),
                            .subject = cluster_player(cluster, n)));
    struct ticket openings[OPENINGS];
    for (size_t i = 0; i < OPENINGS; i++)
        openings[i] = POST(cluster, reserve_opening(cluster, CRATE, true),
                           .subject = cluster_player(cluster, i % PLAYERS),
                           .request_id = lw_text_format(&cluster->arena, SERIES "%zu", i + 1));
    for (size_t i = 0; i < OPENINGS; i++)
        assert_contains(cluster_answer(cluster, openings[i]).header->acknowledge_to, "$p");
    EVENTUALLY(rows_with(cluster, "/$receipt/") == OPENINGS + PLAYERS);

    acknowledge(cluster, "$p0");
    acknowledge(cluster, "$p1");
    EVENTUALLY(rows_with(cluster, "/$receipt/") == PLAYERS);
    EVENTUALLY(rows_with(cluster, "/$acknowledged/") == 2);
    child_stop(crates);
    REDIS(cluster, "FLUSHALL");
    child_restart(crates);
    copies_pay_nothing(cluster, openings);

    child_stop(crates);
    child_stop(mailbox);
    const char *path = path_in(first, "backup");
    CLI(0, "state", "backup", path);
    cluster = cluster_of("acknowledged-three", "3");
    cluster_set(cluster, "LOOTWORKS_DICE_FILE", first->settings.dice_file);
    CLI(0, "state", "restore", path);
    START(cluster, "mailbox", "crates");
    copies_pay_nothing(cluster, openings);
    cluster_close(cluster);
    cluster_close(first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_watermark_replaces_the_receipts_and_outlives_redis_and_a_move_to_other_partitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
