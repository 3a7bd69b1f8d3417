/*
 * Kafka over TLS, mutual TLS and SASL, under the ACLs that `lootworks topics acls` prints. One
 * broker with a listener for each serves every test. Whoever gives no name is its administrator.
 */
#include "game/contracts.h"
#include "kafka/conf.h"
#include "kafka/writer.h"
#include "tests/integration/load.h"

#define SECRET "open-sesame-7391"
#define KAFKA_TOOLS "source deploy/lib/common.sh; source deploy/lib/kafka.sh; "
#define FORMAT(...) lw_text_format(&cluster->arena, __VA_ARGS__)

static const char *const people[] = {"server", "analyst", "operator"};

static struct cluster *cluster;
static const char *plain, *tls, *mutual, *sasl;

static const char *file(const char *name)
{
    return FORMAT("%s/%s", cluster->config, name);
}

static const char *role_at(size_t index)
{
    return index < LW_CONTRACT_COUNT ? lw_contracts[index]->name
                                     : people[index - LW_CONTRACT_COUNT];
}

/* Forgets the last identity, since an empty variable is unset. */
static void connect_to(const char *brokers, const char *protocol)
{
    static const char *const identity[] = {"SASL_MECHANISM",     "SASL_USERNAME",
                                           "SASL_PASSWORD_FILE", "SSL_CERTIFICATE_LOCATION",
                                           "SSL_KEY_LOCATION",   "SSL_KEY_PASSWORD_FILE"};
    for (size_t i = 0; i < LW_COUNT(identity); i++)
        cluster_set(cluster, FORMAT("LOOTWORKS_RDKAFKA_%s", identity[i]), "");
    cluster_set(cluster, "LOOTWORKS_BROKERS", brokers);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SECURITY_PROTOCOL", protocol);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CA_LOCATION", file("ca.pem"));
}

static void sign_in(const char *role)
{
    connect_to(sasl, "SASL_SSL");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_MECHANISM", "PLAIN");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_USERNAME", role);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_PASSWORD_FILE", file("secret"));
}

static void start_broker(void)
{
    const char *control = FORMAT("127.0.0.1:%d", harness_free_port());
    const char **addresses[] = {&plain, &tls, &mutual, &sasl};
    for (size_t i = 0; i < LW_COUNT(addresses); i++)
        *addresses[i] = FORMAT("127.0.0.1:%d", harness_free_port());
    const char *listeners =
        FORMAT("PLAINTEXT://%s,TLS://%s,MUTUAL://%s,SASL://%s", plain, tls, mutual, sasl);
    const char *users = "user_simulator=\"" SECRET "\"";
    for (size_t i = 0; i < LW_CONTRACT_COUNT + LW_COUNT(people); i++)
        users = FORMAT("%s user_%s=\"" SECRET "\"", users, role_at(i));
    const char *const settings[] = {
        FORMAT("controller.quorum.voters=1@%s", control),
        FORMAT("listeners=%s,CONTROLLER://%s", listeners, control),
        FORMAT("advertised.listeners=%s", listeners),
        FORMAT("listener.security.protocol.map=%s",
               "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,TLS:SSL,MUTUAL:SSL,SASL:SASL_SSL"),
        FORMAT("ssl.keystore.location=%s", file("server.pem")),
        FORMAT("ssl.truststore.location=%s", file("ca.pem")),
        "ssl.keystore.type=PEM",
        "ssl.truststore.type=PEM",
        "listener.name.mutual.ssl.client.auth=required",
        "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256",
        FORMAT("listener.name.sasl.plain.sasl.jaas.config=%s.plain.PlainLoginModule required %s;",
               "org.apache.kafka.common.security", users),
        FORMAT(
            "listener.name.sasl.scram-sha-256.sasl.jaas.config=%s.scram.ScramLoginModule required;",
            "org.apache.kafka.common.security"),
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users=User:ANONYMOUS",
        NULL,
    };
    cluster_own_broker(cluster, settings);
    connect_to(plain, "PLAINTEXT");
}

/* Runs the printed scripts, with Kafka's own tool behind kafka-acls.sh. */
static void grant_every_role(void)
{
    const char *script = KAFKA_TOOLS "kafka-acls.sh() { local IFS=$'\\t'; echo \"$*\"; }; "
                                     "grant() { source <(lootworks topics acls \"$@\") "
                                     "--bootstrap-server \"$LOOTWORKS_BROKERS\"; }; {";
    for (size_t i = 0; i < LW_CONTRACT_COUNT + LW_COUNT(people); i++)
        script = FORMAT("%s grant %s --principal User:%s;", script, role_at(i), role_at(i));
    /* It plays game servers, and keeps its books from the audit log. */
    script = FORMAT(
        "%s grant server --principal User:simulator; grant analyst --principal User:simulator;",
        script);
    script = FORMAT("%s grant crates --principal User:CN=client; } | \"${kafka_java[@]}\" "
                    "tests/integration/Acls.java",
                    script);
    run_expect(SHELL(cluster, script), 0);
}

static int set_up(void **state)
{
    (void)state;
    cluster = load_cluster("kafka-security");
    cluster_set(cluster, "LOOTWORKS_TOPICS_PARTITIONS", "2");
    cluster_file(cluster, "secret", SECRET "\n");
    cluster_file(cluster, "wrong-secret", "not-" SECRET "\n");
    run_expect(RUN(cluster, "tests/integration/certificates", cluster->config, SECRET), 0);
    start_broker();
    grant_every_role();
    sign_in("operator");
    run_expect(RUN(cluster, "lootworks", "topics", "create"), 0);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

/* With the settings as they are, a worker decides and a client asks. */
static void assert_serves(void)
{
    struct child *worker = cluster_start(cluster, "crates");
    sign_in("server");
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 1)));
    child_stop(worker);
}

static void assert_waits_because(const char *reason)
{
    cluster_set(cluster, "LOOTWORKS_CONNECT_TIMEOUT_MS", "1000");
    struct child *worker = cluster_spawn(cluster, "crates");
    EVENTUALLY(strstr(child_page(worker, "/readyz").body, reason) != NULL);
    child_stop(worker);
    cluster_set(cluster, "LOOTWORKS_CONNECT_TIMEOUT_MS", FORMAT("%d", PATIENCE_MS / 2));
}

static void assert_may_not_write(const char *worker, enum lw_topic_kind kind)
{
    struct lw_error error;
    struct lw_writer *writer =
        lw_writer_open(&cluster->settings, &(struct lw_writer_options){0}, &error);
    struct lw_writer_record record = {
        .topic = lw_topic_name(&cluster->arena, cluster->settings.prefix, worker, kind),
        .key = lw_text_bytes(PLAYER),
        .value = lw_text_bytes("x"),
    };
    bool written = lw_writer_prepare(writer, record.topic, &error) &&
                   lw_writer_send(writer, &record, &error) && lw_writer_flush(writer, &error);
    lw_writer_close(writer);
    assert_false(written);
    assert_contains(error.text, "authorization failed");
}

static void assert_may_not_read(const char *worker, const char *topic)
{
    struct run tail = RUN(cluster, "lootworks", "tail", worker, topic, "--no-follow");
    run_expect(tail, 1);
    assert_contains(tail.err, "authorization failed");
}

TEST(a_worker_runs_over_tls_and_trusts_only_its_authority)
{
    connect_to(tls, "SSL");
    assert_serves();
    connect_to(tls, "SSL");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CA_LOCATION", file("other-ca.pem"));
    assert_waits_because("certificate verify failed");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CA_LOCATION", file("missing.pem"));
    assert_contains(child_wait(cluster_spawn(cluster, "crates")).err, "ssl.ca.location");
}

TEST(a_worker_runs_over_mutual_tls_with_an_encrypted_key_and_not_without_one)
{
    connect_to(mutual, "SSL");
    assert_waits_because("SSL");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CERTIFICATE_LOCATION", file("client.pem"));
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_KEY_LOCATION", file("client.key"));
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_KEY_PASSWORD_FILE", file("secret"));
    assert_serves();
}

TEST(a_wrong_sasl_password_is_named_as_the_reason)
{
    sign_in("crates");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_PASSWORD_FILE", file("wrong-secret"));
    assert_waits_because("Invalid username or password");
}

TEST(a_worker_signs_in_with_scram)
{
    connect_to(plain, "PLAINTEXT");
    run_expect(SHELL(cluster, KAFKA_TOOLS
                     "\"${kafka_java[@]}\" kafka.admin.ConfigCommand --alter "
                     "--bootstrap-server \"$LOOTWORKS_BROKERS\" --entity-type users "
                     "--entity-name crates --add-config 'SCRAM-SHA-256=[password=" SECRET "]'"),
               0);
    sign_in("crates");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_MECHANISM", "SCRAM-SHA-256");
    assert_serves();
}

TEST(a_whole_network_plays_with_each_role_s_own_rights)
{
    struct child *workers[LW_CONTRACT_COUNT];
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        sign_in(lw_contracts[i]->name);
        workers[i] = cluster_spawn(cluster, lw_contracts[i]->name);
    }
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        child_await_ready(workers[i]);
    sign_in("simulator");
    run_expect(RUN(cluster, "lootworks", "simulate", "--servers", "2", "--players", "40",
                   "--pause-ms", "50"),
               0);
    sign_in("analyst");
    assert_true(cluster_verify(cluster) > 0);
    sign_in("operator");
    run_expect(RUN(cluster, "lootworks", "doctor"), 0);
    run_expect(RUN(cluster, "lootworks", "status"), 0);
    run_expect(RUN(cluster, "lootworks", "reload"), 0);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        child_stop(workers[i]);
        assert_null(strcasestr(child_log(workers[i]), "authoriz"));
    }
}

TEST(no_role_has_another_s_rights)
{
    sign_in("server");
    assert_may_not_write("mailbox", LW_TOPIC_RESULTS);
    assert_may_not_write("crates", LW_TOPIC_STATE);
    assert_may_not_read("crates", "audit");
    sign_in("analyst");
    assert_may_not_write("crates", LW_TOPIC_COMMANDS);
    assert_may_not_write("crates", LW_TOPIC_AUDIT);
    assert_may_not_read("crates", "results");
    sign_in("operator");
    assert_may_not_write("crates", LW_TOPIC_AUDIT);
    sign_in("workshop");
    assert_may_not_write("crates", LW_TOPIC_COMMANDS);
    assert_waits_because("authorization failed");
}

TEST(no_log_or_output_has_a_secret_even_when_all_is_logged)
{
    sign_in("crates");
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "debug");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_DEBUG", "conf,security,broker");
    assert_contains(run_expect(RUN(cluster, "lootworks", "config", "show"), 0), file("secret"));
    struct child *worker = cluster_start(cluster, "crates");
    child_stop(worker);
    assert_contains(child_log(worker), "sasl.password");
    const char *dice = harness_read_file(&cluster->arena, cluster->settings.dice_file);
    const char *dice_secret = lw_text_trim(&cluster->arena, dice + strlen("1 "));
    run_expect(RUN(cluster, "grep", "-rlF", "-e", SECRET, "-e", dice_secret, "--include=lootworks*",
                   cluster->folder),
               1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worker_runs_over_tls_and_trusts_only_its_authority),
        cmocka_unit_test(a_worker_runs_over_mutual_tls_with_an_encrypted_key_and_not_without_one),
        cmocka_unit_test(a_wrong_sasl_password_is_named_as_the_reason),
        cmocka_unit_test(a_worker_signs_in_with_scram),
        cmocka_unit_test(a_whole_network_plays_with_each_role_s_own_rights),
        cmocka_unit_test(no_role_has_another_s_rights),
        cmocka_unit_test(no_log_or_output_has_a_secret_even_when_all_is_logged),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
