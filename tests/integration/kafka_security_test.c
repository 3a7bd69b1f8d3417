/*
 * Kafka over TLS, mutual TLS and SASL, under the ACLs that `lootworks topics acls` prints and under
 * a provider's topic policy. The one broker of tests/integration/secured serves every test.
 */
#include "game/contracts.h"
#include "kafka/conf.h"
#include "kafka/writer.h"
#include "tests/integration/load.h"

#define SECRET "open-sesame-7391"
#define TOKEN_START "eyJhbGci"
#define FORMAT(...) lw_text_format(&cluster->arena, __VA_ARGS__)

static const char *const people[] = {"server", "analyst", "operator"};

static struct cluster *cluster;
static const char *plain, *tls, *mutual, *sasl, *issuer;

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
    static const char *const identity[] = {"SASL_MECHANISM",
                                           "SASL_USERNAME",
                                           "SASL_PASSWORD_FILE",
                                           "SSL_CERTIFICATE_LOCATION",
                                           "SSL_KEY_LOCATION",
                                           "SSL_KEY_PASSWORD_FILE",
                                           "SASL_OAUTHBEARER_METHOD",
                                           "SASL_OAUTHBEARER_CLIENT_ID",
                                           "SASL_OAUTHBEARER_CLIENT_SECRET_FILE",
                                           "SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL",
                                           "SASL_OAUTHBEARER_TOKEN_FILE",
                                           "HTTPS_CA_LOCATION"};
    for (size_t i = 0; i < LW_COUNT(identity); i++)
        cluster_set(cluster, FORMAT("LOOTWORKS_RDKAFKA_%s", identity[i]), "");
    cluster_set(cluster, "LOOTWORKS_BROKERS", brokers);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SECURITY_PROTOCOL", protocol);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CA_LOCATION", file("ca.pem"));
}

/* It names no protocol, since credentials imply SASL_SSL. */
static void sign_in(const char *role)
{
    connect_to(sasl, "");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_MECHANISM", "SCRAM-SHA-512");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_USERNAME", role);
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_PASSWORD_FILE", file("secret"));
}

static void sign_in_with_oauth(const char *role)
{
    connect_to(sasl, "SASL_SSL");
    const char *const settings[][2] = {
        {"SASL_MECHANISM", "OAUTHBEARER"},
        {"SASL_OAUTHBEARER_METHOD", "oidc"},
        {"SASL_OAUTHBEARER_CLIENT_ID", role},
        {"SASL_OAUTHBEARER_CLIENT_SECRET_FILE", file("secret")},
        {"SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL", issuer},
        {"HTTPS_CA_LOCATION", file("ca.pem")},
    };
    for (size_t i = 0; i < LW_COUNT(settings); i++)
        cluster_set(cluster, FORMAT("LOOTWORKS_RDKAFKA_%s", settings[i][0]), settings[i][1]);
}

static const char *free_port(void)
{
    return FORMAT("%d", harness_free_port());
}

static void start_servers(void)
{
    const char **addresses[] = {&plain, &tls, &mutual, &sasl};
    const char *ports[LW_COUNT(addresses)];
    for (size_t i = 0; i < LW_COUNT(addresses); i++)
        *addresses[i] = FORMAT("127.0.0.1:%s", ports[i] = free_port());
    cluster->broker = SPAWN(cluster, "tests/integration/secured", "serve", cluster->config, SECRET,
                            ports[0], free_port(), ports[1], ports[2], ports[3]);
    child_await_log(cluster->broker, "Kafka Server started");
    const char *port = free_port();
    issuer = FORMAT("https://127.0.0.1:%s/token", port);
    child_await_log(SPAWN(cluster, "python3", "-B", "tests/integration/issuer.py", "serve",
                          cluster->config, SECRET, "https", port),
                    "ready");
    connect_to(plain, "PLAINTEXT");
}

static void grant_every_role(void)
{
    /* The simulator plays game servers, and keeps its books from the audit log. */
    const char *script =
        "tests/integration/secured grant server=simulator analyst=simulator crates=CN=client "
        "operator=CN=server";
    for (size_t i = 0; i < LW_CONTRACT_COUNT + LW_COUNT(people); i++)
        script = FORMAT("%s %s=%s", script, role_at(i), role_at(i));
    run_expect(SHELL(cluster, script), 0);
}

static int set_up(void **state)
{
    (void)state;
    cluster = load_cluster("kafka-security");
    cluster_set(cluster, "LOOTWORKS_TOPICS_PARTITIONS", "2");
    cluster_file(cluster, "secret", SECRET "\n");
    cluster_file(cluster, "wrong-secret", "not-" SECRET "\n");
    start_servers();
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

TEST(a_worker_runs_over_tls_and_trusts_only_its_authority_and_the_broker_s_own_name)
{
    connect_to(tls, "");
    assert_serves();
    connect_to(FORMAT("localhost%s", strchr(tls, ':')), "SSL");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_BROKER_ADDRESS_FAMILY", "v4");
    assert_waits_because("certificate verify failed");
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

TEST(a_worker_signs_in_with_each_password_mechanism_and_names_a_wrong_password)
{
    static const char *const mechanisms[][2] = {{"PLAIN", "Invalid username or password"},
                                                {"SCRAM-SHA-256", "invalid credentials"}};
    for (size_t i = 0; i < LW_COUNT(mechanisms); i++) {
        sign_in("crates");
        cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_MECHANISM", mechanisms[i][0]);
        cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_PASSWORD_FILE", file("wrong-secret"));
        assert_waits_because(mechanisms[i][1]);
        cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_PASSWORD_FILE", file("secret"));
        assert_serves();
    }
}

/* The broker ends each OAuth session after three seconds. */
TEST(a_worker_and_the_cli_sign_in_with_oauth_and_sign_in_again_when_the_session_ends)
{
    sign_in_with_oauth("crates");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_OAUTHBEARER_CLIENT_SECRET_FILE",
                file("wrong-secret"));
    assert_waits_because("invalid_client");
    sign_in_with_oauth("crates");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_HTTPS_CA_LOCATION", file("other-ca.pem"));
    assert_waits_because("certificate");

    sign_in_with_oauth("crates");
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "debug");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_DEBUG", "conf,security,broker");
    struct child *worker = cluster_start(cluster, "crates");
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_DEBUG", "");
    child_await_log(worker, "-> REAUTH");
    sign_in_with_oauth("operator");
    run_expect(RUN(cluster, "lootworks", "crate", "give", CRATE, "1", PLAYER), 0);
    child_stop(worker);
    assert_null(strstr(child_log(worker), TOKEN_START));
}

static void issue_token(const char *user)
{
    run_expect(SHELL(cluster, FORMAT("python3 -B tests/integration/issuer.py token "
                                     "\"$LOOTWORKS_CONFIG\" %s >\"$LOOTWORKS_CONFIG/new\"; "
                                     "mv \"$LOOTWORKS_CONFIG\"/{new,token}",
                                     user)),
               0);
}

TEST(a_worker_takes_its_token_from_a_file_and_notices_when_it_is_replaced)
{
    connect_to(sasl, "SASL_SSL");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_MECHANISM", "OAUTHBEARER");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SASL_OAUTHBEARER_TOKEN_FILE", file("token"));
    assert_waits_because("sasl.oauthbearer.token.file");
    issue_token("crates");
    struct child *worker = cluster_start(cluster, "crates");
    sign_in("server");
    assert_applied(CALL(cluster, give_keys(cluster, CRATE, 1)));
    /* Kafka refuses a connection that signs in again as somebody else. */
    issue_token("workshop");
    child_await_log(worker, "Cannot change principals");
    child_kill(worker);
    assert_null(strstr(child_log(worker), TOKEN_START));
}

/* The desk is ready only once the mailbox has answered it. */
static void assert_desk_serves(const char *token)
{
    int port = harness_free_port();
    cluster_set(cluster, "LOOTWORKS_DESK_LISTEN", FORMAT("127.0.0.1:%d", port));
    struct child *desk = SPAWN(cluster, "lootworks-desk");
    desk->port = port;
    child_await_ready(desk);
    static const char GET[] =
        "import http.client, sys\n"
        "desk = http.client.HTTPConnection('127.0.0.1', int(sys.argv[1]))\n"
        "desk.request('GET', sys.argv[2], headers={'Authorization': 'Bearer ' + sys.argv[3]})\n"
        "answer = desk.getresponse()\n"
        "print(answer.status, answer.read())\n";
    static const char *const paths[] = {("/v1/players/" PLAYER), "/v1/cases", "/v1/health"};
    for (size_t i = 0; i < LW_COUNT(paths); i++) {
        const char *answer = "";
        EVENTUALLY(lw_text_starts_with(
            answer = RUN(cluster, "python3", "-c", GET, FORMAT("%d", port), paths[i], token).out,
            "200 "));
        assert_null(strcasestr(answer, "authorization failed"));
        assert_null(strstr(answer, SECRET));
    }
    child_stop(desk);
    assert_null(strcasestr(child_log(desk), "authorization failed"));
}

static void assert_desk_serves_as_an_operator(void)
{
    sign_in("operator");
    const char *made = run_expect(
        RUN(cluster, "lootworks", "desk", "token", "add", "root", "--role", "admin", "--json"), 0);
    const char *token = json_string_value(json_object_get(cluster_json(cluster, made), "token"));
    assert_desk_serves(token);
    sign_in_with_oauth("operator");
    assert_desk_serves(token);
    connect_to(mutual, "");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_CERTIFICATE_LOCATION", file("server.pem"));
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_SSL_KEY_LOCATION", file("server.pem"));
    assert_desk_serves(token);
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
    assert_desk_serves_as_an_operator();
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        child_stop(workers[i]);
        assert_null(strcasestr(child_log(workers[i]), "authoriz"));
    }
}

TEST(rights_from_before_the_answer_topics_still_serve)
{
    const char *prefix = FORMAT("%s", cluster->settings.prefix);
    connect_to(plain, "PLAINTEXT");
    cluster_set(cluster, "LOOTWORKS_PREFIX", "upgraded");
    run_expect(SHELL(cluster,
                     "lootworks() { command lootworks \"$@\" | sed 's/--topic=[^ ]*answers//'; }; "
                     "export -f lootworks; "
                     "tests/integration/secured grant crates=crates operator=operator"),
               0);
    sign_in("operator");
    EVENTUALLY(strstr(RUN(cluster, "lootworks", "topics", "create", "crates", "mailbox").out,
                      "upgraded.crates.answers is closed to this user") != NULL);
    sign_in("crates");
    struct child *worker = cluster_start(cluster, "crates");
    sign_in("operator");
    struct run list = SHELL(cluster, "echo '{\"header\": {\"subject\": \"" PLAYER "\"}, "
                                     "\"listCrates\": {}}' | lootworks send crates --wait");
    assert_contains(run_expect(list, 0), CRATE);
    assert_null(strstr(list.err, "answers"));
    child_stop(worker);
    cluster_set(cluster, "LOOTWORKS_PREFIX", prefix);
}

TEST(no_role_has_another_s_rights)
{
    sign_in("server");
    assert_may_not_write("mailbox", LW_TOPIC_RESULTS);
    assert_may_not_write("crates", LW_TOPIC_STATE);
    assert_may_not_write("crates", LW_TOPIC_ANSWERS);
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

TEST(only_the_operator_pushes_config_and_a_worker_that_may_not_read_it_never_guesses)
{
    /* The rights of a worker whose ACLs are from before the config topic. */
    connect_to(plain, "PLAINTEXT");
    run_expect(SHELL(cluster,
                     "lootworks() { command lootworks \"$@\" | sed 's/[.]config$/.other/'; }; "
                     "export -f lootworks; tests/integration/secured grant crates=simulator"),
               0);
    sign_in("server");
    assert_may_not_write("", LW_TOPIC_CONFIG);
    sign_in("crates");
    assert_may_not_write("", LW_TOPIC_CONFIG);
    struct child *allowed = cluster_start(cluster, "crates");
    sign_in("simulator");
    struct child *denied = cluster_start(cluster, "crates");

    sign_in("operator");
    struct run push = RUN(cluster, "lootworks", "config", "push", "config", "--timeout", "80");
    run_expect(push, 1);
    assert_contains(push.err, "authorization failed");
    child_stop(denied);
    run_expect(RUN(cluster, "lootworks", "config", "push", "config", "--timeout", "80"), 0);
    child_launch(denied);
    EVENTUALLY(strstr(child_page(denied, "/readyz").body, "topics acls crates") != NULL);
    child_stop(denied);
    child_stop(allowed);
    run_expect(RUN(cluster, "lootworks", "config", "rollback", "--to-folders"), 0);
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

TEST(topics_are_created_under_a_provider_s_policy_and_doctor_says_what_rests_on_it)
{
    connect_to(plain, "PLAINTEXT");
    assert_null(strstr(RUN(cluster, "lootworks", "doctor", "crates").out, "rests on"));
    cluster_set(cluster, "LOOTWORKS_LOG_LEVEL", "");
    cluster_set(cluster, "LOOTWORKS_RDKAFKA_DEBUG", "");
    cluster_set(cluster, "LOOTWORKS_PREFIX", "managed");
    run_expect(RUN(cluster, "lootworks", "topics", "create", "crates", "mailbox"), 0);
    struct child *worker = cluster_start(cluster, "crates");
    run_expect(RUN(cluster, "lootworks", "crate", "give", CRATE, "1", PLAYER), 0);
    const char *findings = RUN(cluster, "lootworks", "doctor", "crates", "--json").out;
    child_stop(worker);
    assert_contains(findings, "committed records survive a change of leader rests on");
    assert_contains(findings, "unclean.leader.election.enable");
    assert_contains(findings, "delete.retention.ms");
    assert_contains(findings, "max.compaction.lag.ms");
    assert_null(strstr(findings, "retention.bytes"));
    assert_null(strstr(findings, "message.timestamp.type"));

    cluster_set(cluster, "LOOTWORKS_PREFIX", "uncompacted");
    struct run refused = RUN(cluster, "lootworks", "topics", "create", "crates");
    run_expect(refused, 1);
    assert_contains(refused.err, "cleanup.policy must be delete on this plan");
    assert_contains(run_expect(RUN(cluster, "lootworks", "topics", "check", "crates"), 1),
                    "uncompacted.crates.state is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_worker_runs_over_tls_and_trusts_only_its_authority_and_the_broker_s_own_name),
        cmocka_unit_test(a_worker_runs_over_mutual_tls_with_an_encrypted_key_and_not_without_one),
        cmocka_unit_test(a_worker_signs_in_with_each_password_mechanism_and_names_a_wrong_password),
        cmocka_unit_test(
            a_worker_and_the_cli_sign_in_with_oauth_and_sign_in_again_when_the_session_ends),
        cmocka_unit_test(a_worker_takes_its_token_from_a_file_and_notices_when_it_is_replaced),
        cmocka_unit_test(a_whole_network_plays_with_each_role_s_own_rights),
        cmocka_unit_test(rights_from_before_the_answer_topics_still_serve),
        cmocka_unit_test(no_role_has_another_s_rights),
        cmocka_unit_test(
            only_the_operator_pushes_config_and_a_worker_that_may_not_read_it_never_guesses),
        cmocka_unit_test(no_log_or_output_has_a_secret_even_when_all_is_logged),
        cmocka_unit_test(
            topics_are_created_under_a_provider_s_policy_and_doctor_says_what_rests_on_it),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
