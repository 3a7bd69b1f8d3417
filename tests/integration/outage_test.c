/* With Kafka or Redis down, a worker says which, keeps trying, and goes on when it is back. */
#include "tests/integration/load.h"

static bool blames(struct child *worker, const char *server)
{
    struct page page = child_page(worker, "/readyz");
    return page.status == 503 && strstr(page.body, server) != NULL &&
           strstr(child_log(worker), server) != NULL;
}

static void assert_outage(struct child *worker, const char *server)
{
    EVENTUALLY(blames(worker, server));
    assert_int_equal(child_page(worker, "/healthz").status, 200);
}

TEST(a_worker_waits_for_redis_at_its_start_and_in_mid_load)
{
    struct cluster *cluster = load_cluster("no-redis");
    struct load load = {.cluster = cluster};
    child_kill(cluster->redis);
    cluster_spawn(cluster, "mailbox");
    struct child *crates = cluster_spawn(cluster, "crates");
    load_post(&load, 4);
    assert_outage(crates, "Redis");
    child_restart(cluster->redis);
    load_await(&load, 20);

    child_kill(cluster->redis);
    load_post(&load, 4);
    assert_outage(crates, "Redis");
    child_restart(cluster->redis);
    load_check(&load);
    child_await_ready(crates);
    cluster_close(cluster);
}

TEST(a_worker_waits_while_redis_is_out_of_memory)
{
    struct cluster *cluster = load_cluster("full-redis");
    struct load load = {.cluster = cluster};
    cluster_start(cluster, "mailbox");
    struct child *crates = cluster_start(cluster, "crates");
    load_post(&load, 2);
    load_await_all(&load);

    assert_string_equal(REDIS(cluster, "CONFIG", "SET", "maxmemory", "1"), "OK");
    load_post(&load, 4);
    assert_outage(crates, "maxmemory");
    assert_string_equal(REDIS(cluster, "CONFIG", "SET", "maxmemory", "0"), "OK");
    load_check(&load);
    cluster_close(cluster);
}

TEST(a_worker_waits_for_kafka_at_its_start_and_in_mid_load)
{
    struct cluster *cluster = load_cluster("no-kafka");
    struct child *broker = cluster_own_broker(cluster, NULL);
    struct load load = {.cluster = cluster};
    cluster_topics(cluster, "crates");
    struct child *running = cluster_start(cluster, "crates");
    load_post(&load, 8);
    load_await(&load, 20);

    child_kill(broker);
    struct child *starting = cluster_spawn(cluster, "mailbox");
    assert_outage(running, "Kafka");
    assert_outage(starting, "Kafka");
    child_restart(broker);
    child_await_ready(running);
    child_await_ready(starting);
    load_post(&load, 1);
    load_check(&load);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_waits_for_redis_at_its_start_and_in_mid_load),
        cmocka_unit_test(a_worker_waits_while_redis_is_out_of_memory),
        cmocka_unit_test(a_worker_waits_for_kafka_at_its_start_and_in_mid_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
