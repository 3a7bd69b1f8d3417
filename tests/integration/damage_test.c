/* A broker's disk damages or loses records, and a worker neither skips nor repeats a command. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/integration/load.h"

static const char *segment_of_player(struct cluster *cluster, const char *worker,
                                     enum lw_topic_kind kind)
{
    return lw_text_format(&cluster->arena, "%s/kafka-1/data/%s-%d/%020d.log", cluster->folder,
                          lw_topic_name(&cluster->arena, cluster->settings.prefix, worker, kind),
                          lw_topic_partition(lw_text_bytes(PLAYER), CLUSTER_PARTITIONS), 0);
}

static size_t size_of(const char *path)
{
    struct stat status;
    require(stat(path, &status) == 0);
    return (size_t)status.st_size;
}

/* A second call mends it. */
static void flip_bit(const char *path, size_t at)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    uint8_t byte;
    require(file >= 0 && pread(file, &byte, 1, (off_t)at) == 1);
    byte ^= 0x40;
    require(pwrite(file, &byte, 1, (off_t)at) == 1);
    close(file);
}

static struct ticket append_grant(struct cluster *cluster, int64_t keys)
{
    struct ticket ticket = POST(cluster, give_keys(cluster, CRATE, keys));
    cluster_flush(cluster);
    return ticket;
}

static bool reports_damage(struct child *worker)
{
    struct page page = child_page(worker, "/readyz");
    return page.status == 503 && strstr(page.body, "damaged") != NULL;
}

TEST(a_damaged_record_holds_up_its_partition_and_is_not_skipped)
{
    enum {
        /* In a batch of records. librdkafka skips one whose version it does not know. */
        VERSION_BYTE = 16,
        CHECKSUM_BYTE = 17,
    };
    struct cluster *cluster = load_cluster("damaged");
    cluster_own_broker(cluster, NULL);
    const char *commands = segment_of_player(cluster, "crates", LW_TOPIC_COMMANDS);
    append_grant(cluster, 1);
    size_t second_batch = size_of(commands);
    append_grant(cluster, 10);
    struct ticket last = append_grant(cluster, 100);

    flip_bit(commands, second_batch + VERSION_BYTE);
    struct child *crates = cluster_spawn(cluster, "crates");
    child_await_log(crates, "cannot read");
    assert_applied(
        CALL(cluster, give_keys(cluster, CRATE, 1), .subject = cluster_player(cluster, 3)));
    flip_bit(commands, second_batch + VERSION_BYTE);
    assert_applied(cluster_answer(cluster, last));
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, 111);
    child_await_ready(crates);

    /* A rebuild does not finish without a row, either. */
    child_stop(crates);
    const char *rows = segment_of_player(cluster, "crates", LW_TOPIC_STATE);
    flip_bit(rows, CHECKSUM_BYTE);
    assert_string_equal(REDIS(cluster, "FLUSHALL"), "OK");
    child_launch(crates);
    EVENTUALLY(reports_damage(crates));
    flip_bit(rows, CHECKSUM_BYTE);
    assert_int_equal(crate_stats(cluster, CRATE, PLAYER)->keys, 111);
    cluster_close(cluster);
}

TEST(a_command_log_that_lost_its_end_is_not_decided_again)
{
    struct cluster *cluster = load_cluster("cut");
    struct child *broker = cluster_own_broker(cluster, NULL);
    struct child *mailbox = cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    append_grant(cluster, 1);
    assert_applied(CALL(cluster, reserve_opening(cluster, CRATE, true)));
    assert_int_equal(owed(cluster, PLAYER, "DIAMOND"), 1);
    child_stop(crates);
    child_stop(mailbox);
    traffic_disconnect(cluster);

    /* As a power cut can. The broker drops the torn batch, which holds that query. */
    child_kill(broker);
    const char *commands = segment_of_player(cluster, "mailbox", LW_TOPIC_COMMANDS);
    require(truncate(commands, (off_t)size_of(commands) - 1) == 0);
    child_restart(broker);
    child_launch(mailbox);
    child_await_log(mailbox, "was to be read from offset");
    assert_int_equal(owed(cluster, PLAYER, "DIAMOND"), 1);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damaged_record_holds_up_its_partition_and_is_not_skipped),
        cmocka_unit_test(a_command_log_that_lost_its_end_is_not_decided_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
