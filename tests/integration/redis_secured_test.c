/* Redis and Valkey with mutual TLS and an ACL user: alone, behind Sentinel, and as a cluster. */
#include <stdlib.h>

#include "base/checked.h"
#include "kafka/admin.h"
#include "redis/slots.h"
#include "redis/store.h"
#include "runtime/seams.h"
#include "tests/integration/load.h"
#include "tests/integration/redis_servers.h"

#define SECRET "open-sesame-7391"
#define FORMAT(...) lw_text_format(&cluster->arena, __VA_ARGS__)
#define FILE_NAMED(name) config_path(cluster, name)
#define REDIS_CLI(...)                                                             \
    RUN(cluster, "redis-cli", "--tls", "--cacert", FILE_NAMED("ca.pem"), "--cert", \
        FILE_NAMED("server.pem"), "--key", FILE_NAMED("server.pem"), __VA_ARGS__)
#define ASK_SERVER(server, ...) \
    REDIS_CLI("-h", "127.0.0.1", "-p", FORMAT("%d", (server)->port), __VA_ARGS__).out

enum {
    MASTERS = 3,
    ROUNDS = 12,
};

static struct cluster *cluster;
static const char *program;

static void open_cluster(void **state, const char *name)
{
    program = *state;
    bool is_valkey = lw_text_equal(program, VALKEY_PROGRAM);
    struct lw_arena arena = {0};
    cluster = load_cluster(lw_text_format(&arena, "%s-%s", is_valkey ? "valkey" : "redis", name));
    lw_arena_deinit(&arena);
    run_expect(RUN(cluster, "tests/integration/certificates", cluster->config, SECRET), 0);
    cluster_file(cluster, "secret", SECRET "\n");
    static const char *const files[][2] = {
        {"CA_FILE", "ca.pem"},       {"CERTIFICATE_FILE", "client.pem"},
        {"KEY_FILE", "client.key"},  {"KEY_PASSWORD_FILE", "secret"},
        {"PASSWORD_FILE", "secret"},
    };
    for (size_t i = 0; i < LW_COUNT(files); i++)
        cluster_set(cluster, FORMAT("LOOTWORKS_REDIS_%s", files[i][0]), FILE_NAMED(files[i][1]));
    cluster_set(cluster, "LOOTWORKS_REDIS_USER", "lootworks");
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "debug");
}

static void close_cluster(void)
{
    run_expect(RUN(cluster, "grep", "-rlF", SECRET, "--include=lootworks*", cluster->folder), 1);
    cluster_close(cluster);
}

static struct child *start_with_tls(const char *settings)
{
    const char *pem = FILE_NAMED("server.pem");
    return start_server(cluster, program, "tls-port",
                        FORMAT("%s\ntls-cert-file \"%s\"\ntls-key-file \"%s\"\n"
                               "tls-ca-cert-file \"%s\"\ntls-replication yes",
                               settings, pem, pem, FILE_NAMED("ca.pem")));
}

static struct child *start_data_server(const char *settings)
{
    return start_with_tls(
        FORMAT("%s\nsave \"\"\nrepl-diskless-sync-delay 0\ndbfilename %zu.rdb\n%s", settings,
               cluster->child_count, acl_user_from_manual(cluster, SECRET)));
}

/* "Redis 7.0.15" or "Valkey 8.0.1". */
static const char *version_of(struct child *server)
{
    const char *name = lw_text_equal(program, VALKEY_PROGRAM) ? "Valkey" : "Redis";
    const char *line = strcasestr(ASK_SERVER(server, "INFO"), FORMAT("\n%s_version:", name));
    require(line != NULL);
    const char *number = strchr(line, ':') + 1;
    return FORMAT("%s %.*s", name, (int)strcspn(number, "\r\n"), number);
}

static void assert_only_allowed_commands(struct child *server)
{
    assert_string_equal(lw_text_trim(&cluster->arena, ASK_SERVER(server, "ACL", "LOG")), "");
}

#define ASSERT_REFUSED(reason, ...)                                                            \
    assert_contains(run_expect(RUN(cluster, "lootworks", "doctor", "crates", __VA_ARGS__), 1), \
                    reason)

TEST(a_server_is_used_only_if_its_certificate_and_its_name_are_right)
{
    open_cluster(state, "tls");
    struct child *server = start_data_server("");
    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS", address_of(cluster, server));
    struct child *worker = cluster_start(cluster, "crates");
    struct load load = {.cluster = cluster};
    load_post(&load, 2);
    load_await_all(&load);
    assert_contains(ASK_SERVER(server, "CLIENT", "LIST"), "user=lootworks");
    assert_only_allowed_commands(server);

    assert_contains(
        RUN(cluster, "lootworks", "doctor", "crates").out,
        FORMAT("%s at %s takes writes over TLS", version_of(server), address_of(cluster, server)));
    const char *by_name = FORMAT("localhost:%d", server->port);
    ASSERT_REFUSED("is not trusted", "--redis-ca-file", FILE_NAMED("other-ca.pem"));
    ASSERT_REFUSED("is not trusted", "--redis-ca-file=");
    ASSERT_REFUSED("is not for 'localhost'", "--redis-address", by_name);
    ASSERT_REFUSED("is not for '127.0.0.2'", "--redis-server-name", "127.0.0.2");
    ASSERT_REFUSED("set redis.tls", "--redis-tls", "off");
    ASSERT_REFUSED("redis.certificate-file",
                   "--redis-certificate-file=", "--redis-key-file=", "--redis-key-password-file=");
    ASSERT_REFUSED("TLS port", "--redis-address", address_of(cluster, cluster->redis));
    run_expect(RUN(cluster, "lootworks", "reload", "crates", "--redis-address", by_name,
                   "--redis-server-name", "127.0.0.1"),
               0);
    child_stop(worker);

    cluster_set(cluster, "LOOTWORKS_REDIS_KEY_PASSWORD_FILE", "");
    struct run refused = child_wait(cluster_spawn(cluster, "crates"));
    assert_int_equal(refused.status, LW_EXIT_BAD_SETTINGS);
    assert_contains(refused.err, "redis.key-password-file");
    close_cluster();
}

static void await_replication(struct child *replica)
{
    EVENTUALLY(strstr(ASK_SERVER(replica, "INFO", "replication"), "master_link_status:up") != NULL);
}

TEST(a_load_is_exact_across_a_failover_by_sentinel)
{
    open_cluster(state, "tls-sentinel");
    struct child *master = start_data_server("");
    struct child *replica = start_data_server(FORMAT("replicaof 127.0.0.1 %d", master->port));
    await_replication(replica);
    struct child *sentinel = start_with_tls(
        FORMAT("sentinel monitor loot 127.0.0.1 %d 1\nsentinel down-after-milliseconds loot 1000\n"
               "sentinel failover-timeout loot 3000\nuser default off\n"
               "user watcher on >" SECRET " +sentinel|get-master-addr-by-name +info",
               master->port));
    EVENTUALLY(strstr(harness_read_file(&cluster->arena, sentinel->out_path), "+slave") != NULL);
    cluster_set(cluster, "LOOTWORKS_REDIS_SENTINEL_PASSWORD_FILE", FILE_NAMED("secret"));
    cluster_set(cluster, "LOOTWORKS_REDIS_SENTINEL_USER", "watcher");
    cluster_set(cluster, "LOOTWORKS_REDIS_SENTINELS", address_of(cluster, sentinel));
    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS", "sentinel:loot");
    START(cluster, "crates", "mailbox");
    struct load load = {.cluster = cluster};
    load_post(&load, 2);
    load_await_all(&load);
    child_kill(master);
    load_post(&load, 2);
    load_await_all(&load);
    load_check(&load);
    assert_contains(ASK_SERVER(replica, "KEYS", "*"), "{crates:");
    assert_only_allowed_commands(replica);
    ASSERT_REFUSED("is a Sentinel", "--redis-address", address_of(cluster, sentinel),
                   "--redis-user", "watcher");
    close_cluster();
}

/* No node is ever taken for dead, however slow the machine is: the test fails over by hand. */
static struct child *start_node(void)
{
    int bus = harness_free_port();
    return start_data_server(FORMAT("cluster-enabled yes\ntls-cluster yes\ncluster-port %d\n"
                                    "cluster-config-file nodes-%d.conf\n"
                                    "cluster-node-timeout 600000\n"
                                    "cluster-allow-replica-migration no",
                                    bus, bus));
}

static const char *id_of(struct child *node)
{
    return lw_text_trim(&cluster->arena, ASK_SERVER(node, "CLUSTER", "MYID"));
}

static void meet(struct child *node, struct child *other)
{
    const char *bus = strchr(ASK_SERVER(other, "CONFIG", "GET", "cluster-port"), '\n');
    assert_contains(ASK_SERVER(node, "CLUSTER", "MEET", "127.0.0.1", FORMAT("%d", other->port),
                               lw_text_trim(&cluster->arena, bus)),
                    "OK");
}

/* The masters share the slots evenly. The last node is a replica of the first. */
static void start_nodes(struct child *nodes[MASTERS + 1])
{
    for (int i = 0; i <= MASTERS; i++) {
        nodes[i] = start_node();
        assert_contains(ASK_SERVER(nodes[i], "CLUSTER", "SET-CONFIG-EPOCH", FORMAT("%d", i + 1)),
                        "OK");
        if (i < MASTERS)
            assert_contains(ASK_SERVER(nodes[i], "CLUSTER", "ADDSLOTSRANGE",
                                       FORMAT("%d", i * LW_SLOT_COUNT / MASTERS),
                                       FORMAT("%d", (i + 1) * LW_SLOT_COUNT / MASTERS - 1)),
                            "OK");
        for (int j = 0; j < i; j++)
            meet(nodes[j], nodes[i]);
    }
    for (int i = 0; i <= MASTERS; i++)
        EVENTUALLY(strstr(ASK_SERVER(nodes[i], "CLUSTER", "INFO"), "cluster_state:ok") != NULL);
    const char *first = id_of(nodes[0]);
    EVENTUALLY(strstr(ASK_SERVER(nodes[MASTERS], "CLUSTER", "REPLICATE", first), "OK") != NULL);
    await_replication(nodes[MASTERS]);
}

static void set_slot(struct child *node, int slot, const char *how, struct child *other)
{
    assert_contains(ASK_SERVER(node, "CLUSTER", "SETSLOT", FORMAT("%d", slot), how, id_of(other)),
                    "OK");
}

static void move_key(struct child *from, struct child *to, const char *key)
{
    assert_contains(
        ASK_SERVER(from, "MIGRATE", "127.0.0.1", FORMAT("%d", to->port), key, "0", "60000"), "OK");
}

/* Moves a partition to another master, and commands arrive while its two keys are apart. */
static void move_a_partition(struct child **nodes, struct load *load, struct child *worker)
{
    struct child *from = nodes[1], *to = nodes[2];
    const char *rows = ASK_SERVER(from, "KEYS", "*{crates:*}:rows");
    const char *tag = lw_arena_copy(&cluster->arena, rows, strcspn(rows, "}") + 1);
    require(lw_text_ends_with(tag, "}"));
    int slot = lw_slot_of(tag);
    assert_int_equal(slot, strtol(ASK_SERVER(from, "CLUSTER", "KEYSLOT", tag), NULL, 10));
    set_slot(to, slot, "IMPORTING", from);
    set_slot(from, slot, "MIGRATING", to);
    move_key(from, to, FORMAT("%s:rows", tag));
    load_post(load, ROUNDS);
    child_await_log(worker, "is being moved");
    move_key(from, to, FORMAT("%s:index", tag));
    set_slot(to, slot, "NODE", to);
    set_slot(from, slot, "NODE", to);
    set_slot(nodes[0], slot, "NODE", to);
    load_await_all(load);
}

/* More fields than one command may have, in two slots at once. */
static void assert_takes_large_writes(struct child **nodes)
{
    enum {
        ROWS = 9000,
        MOST_WORDS = 3999,
    };
    struct lw_arena *arena = &cluster->arena;
    const char **keys = LW_ALLOC(arena, const char *, ROWS);
    struct lw_change *changes = LW_ALLOC(arena, struct lw_change, ROWS);
    struct lw_bytes *names = LW_ALLOC(arena, struct lw_bytes, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        names[i] = lw_text_bytes(keys[i] = FORMAT("row-%zu", i));
        changes[i] = (struct lw_change){.key = keys[i], .value = names[i]};
    }
    for (int i = 0; i < MASTERS; i++)
        (void)ASK_SERVER(nodes[i], "CONFIG", "SET", "slowlog-log-slower-than", "0");
    struct lw_error error;
    struct lw_store *store = lw_store_open(&cluster->settings, "large",
                                           lw_admin_cluster_id(arena, &cluster->settings, &error));
    struct lw_write writes[2];
    for (int32_t i = 0; i < 2; i++)
        writes[i] = (struct lw_write){.partition = i,
                                      .clear = true,
                                      .mark = {.owner = 1, .whole = true},
                                      .changes = changes,
                                      .change_count = ROWS,
                                      .gained = {.items = names, .count = ROWS}};
    assert_int_equal(store->write(store, writes, 2, &error), LW_IO_OK);
    struct lw_bytes *values = LW_ALLOC(arena, struct lw_bytes, ROWS);
    struct lw_mark mark;
    assert_int_equal(store->read(store, arena, 1, keys, ROWS, values, &mark, &error), LW_IO_OK);
    assert_true(lw_mark_equal(mark, writes[1].mark));
    for (size_t i = 0; i < ROWS; i++)
        assert_string_equal((const char *)values[i].data, keys[i]);

    /* A wrong mark in one slot stops the write to the other as well. */
    for (size_t i = 0; i < ROWS; i++)
        changes[i].value = (struct lw_bytes){0};
    for (int32_t i = 0; i < 2; i++) {
        writes[i].clear = false;
        writes[i].lost = writes[i].gained;
        writes[i].gained.count = 0;
    }
    writes[0].expected = mark;
    assert_int_equal(store->write(store, writes, 2, &error), LW_IO_FAILED);
    struct lw_range all = {lw_text_bytes("row"), lw_text_bytes("rox"), ROWS};
    int64_t count;
    assert_int_equal(store->count(store, 0, all, &count, &error), LW_IO_OK);
    assert_int_equal(count, ROWS);
    writes[1].expected = mark;
    assert_int_equal(store->write(store, writes, 2, &error), LW_IO_OK);
    assert_int_equal(store->count(store, 0, all, &count, &error), LW_IO_OK);
    assert_int_equal(count, 0);
    assert_int_equal(store->read(store, arena, 0, keys, ROWS, values, &mark, &error), LW_IO_OK);
    for (size_t i = 0; i < ROWS; i++)
        assert_null(values[i].data);
    lw_store_close(store);

    /* The slow log shows 31 words of a command, and counts the rest. */
    long longest = 0;
    for (int i = 0; i < MASTERS; i++)
        for (const char *at = ASK_SERVER(nodes[i], "SLOWLOG", "GET", "-1");
             (at = strstr(at, "\n... (")) != NULL; at++)
            longest = LW_MAX(longest, 31 + strtol(at + strlen("\n... ("), NULL, 10));
    assert_in_range(longest, MOST_WORDS / 2, MOST_WORDS);
}

TEST(a_load_is_exact_on_a_cluster_that_moves_a_slot_and_loses_the_only_node_that_we_name)
{
    open_cluster(state, "cluster");
    struct child *nodes[MASTERS + 1];
    start_nodes(nodes);
    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS", address_of(cluster, nodes[0]));
    assert_takes_large_writes(nodes);
    cluster_start(cluster, "mailbox");
    struct child *worker = cluster_start(cluster, "crates");
    struct load load = {.cluster = cluster};
    load_post(&load, ROUNDS);
    load_await_all(&load);
    assert_null(strstr(child_log(worker), "Redis at"));
    move_a_partition(nodes, &load, worker);

    assert_contains(ASK_SERVER(nodes[0], "KEYS", "*"), "{crates:");
    load_post(&load, ROUNDS);
    child_kill(nodes[0]);
    assert_contains(ASK_SERVER(nodes[MASTERS], "CLUSTER", "FAILOVER", "TAKEOVER"), "OK");
    load_await_all(&load);
    load_post(&load, 1);
    load_await_all(&load);

    cluster_set(cluster, "LOOTWORKS_REDIS_ADDRESS",
                FORMAT("%s, %s", address_of(cluster, nodes[0]), address_of(cluster, nodes[1])));
    EVENTUALLY(RUN(cluster, "lootworks", "reload", "crates").status == 0);
    const char *findings = RUN(cluster, "lootworks", "doctor", "crates").out;
    for (int i = 1; i <= MASTERS; i++)
        assert_contains(findings,
                        FORMAT("%s takes writes over TLS for 546", address_of(cluster, nodes[i])));
    load_check(&load);
    for (int i = 1; i <= MASTERS; i++)
        assert_only_allowed_commands(nodes[i]);
    close_cluster();
}

#define ON_BOTH(test)                                                    \
    {#test " (Redis)", test, .initial_state = (void *)REDIS_PROGRAM},    \
    {                                                                    \
#test " (Valkey)", test, .initial_state = (void *)VALKEY_PROGRAM \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BOTH(a_server_is_used_only_if_its_certificate_and_its_name_are_right),
        ON_BOTH(a_load_is_exact_across_a_failover_by_sentinel),
        ON_BOTH(
            a_load_is_exact_on_a_cluster_that_moves_a_slot_and_loses_the_only_node_that_we_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
