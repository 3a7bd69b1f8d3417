/* Sets a test's cluster up, and takes it down. */
#include "tests/integration/harness/cluster.h"

#include <libgen.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kafka/admin.h"
#include "kafka/topics.h"
#include "tests/integration/harness/traffic.h"

enum {
    OPEN_MAX = 64,
    DICE_SECRET_BYTES = 32,
    PREFIX_RANDOM_BYTES = 3,
};

/* A test that fails leaves its cluster open, and its topics would stay on the shared broker. */
static struct cluster *opened[OPEN_MAX];
static size_t opened_count;
static json_t *documents;

static const char *random_hex(struct lw_arena *arena, size_t size)
{
    uint8_t *bytes = LW_ALLOC(arena, uint8_t, size);
    randombytes_buf(bytes, size);
    return lw_text_hex(arena, (struct lw_bytes){bytes, size});
}

static void make_folders_for(struct lw_arena *arena, const char *file)
{
    char *path = lw_text_copy(arena, file);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0755);
        *slash = '/';
    }
}

static void write_file(struct lw_arena *arena, const char *path, const char *text)
{
    make_folders_for(arena, path);
    FILE *file = fopen(path, "we");
    if (file == NULL || fputs(text, file) < 0 || fclose(file) != 0)
        harness_fail("cannot write %s", path);
}

/* A suite is BUILD/suites/NAME. */
static const char *build_folder(struct lw_arena *arena)
{
    char *self = realpath("/proc/self/exe", NULL);
    require(self != NULL);
    const char *folder = lw_text_copy(arena, dirname(dirname(self)));
    free(self);
    return folder;
}

static const char *find_brokers(struct lw_arena *arena, const char *build)
{
    static const char name[] = "LOOTWORKS_BROKERS=";
    const char *given = getenv("LW_TEST_BROKERS");
    if (given != NULL && given[0] != '\0')
        return given;
    const char *line = strstr(
        harness_read_file(arena, lw_text_format(arena, "%s/integration/broker/env", build)), name);
    if (line == NULL)
        harness_fail("No broker runs. Use tests/run, or name one in LW_TEST_BROKERS.");
    line += strlen(name);
    return lw_arena_copy(arena, line, strcspn(line, "\n"));
}

static const char **variables(struct cluster *cluster)
{
    const char **copy = LW_ALLOC(&cluster->arena, const char *, cluster->variable_count + 3);
    for (size_t i = 0; i < cluster->variable_count; i++)
        copy[i] = cluster->environment[i];
    return copy;
}

static void put_variable(struct cluster *cluster, const char *variable, const char *value)
{
    const char *pair = lw_text_format(&cluster->arena, "%s=%s", variable, value);
    for (size_t i = 0; i < cluster->variable_count; i++) {
        if (strncmp(cluster->environment[i], pair, strlen(variable) + 1) == 0) {
            cluster->environment[i] = pair;
            return;
        }
    }
    LW_APPEND(&cluster->arena, cluster->environment, cluster->variable_count, pair);
}

static void load_settings(struct cluster *cluster)
{
    traffic_disconnect(cluster);
    lw_settings_deinit(&cluster->settings);
    struct lw_settings_input input = {.environment = (char *const *)variables(cluster)};
    struct lw_error error;
    if (!lw_settings_load(&cluster->settings, &input, &error))
        harness_fail("%s", error.text);
}

void cluster_set(struct cluster *cluster, const char *variable, const char *value)
{
    put_variable(cluster, variable, value);
    load_settings(cluster);
}

void cluster_file(struct cluster *cluster, const char *path, const char *text)
{
    write_file(&cluster->arena, lw_text_format(&cluster->arena, "%s/%s", cluster->config, path),
               text);
}

/* A copy of two lists that end with NULL, as one. The second may be NULL. */
static const char **join(struct lw_arena *arena, const char *const *first,
                         const char *const *second)
{
    const char **words = NULL;
    size_t count = 0;
    for (; *first != NULL; first++)
        LW_APPEND(arena, words, count, lw_text_copy(arena, *first));
    for (; second != NULL && *second != NULL; second++)
        LW_APPEND(arena, words, count, lw_text_copy(arena, *second));
    LW_APPEND(arena, words, count, NULL);
    return words;
}

static struct child *new_child(struct cluster *cluster, const char *const *words)
{
    struct lw_arena *arena = &cluster->arena;
    require(words[0] != NULL);
    const char **arguments = join(arena, words, NULL);
    struct child *child = LW_ALLOC(arena, struct child, 1);
    const char *slash = strrchr(arguments[0], '/');
    child->arena = arena;
    child->name =
        lw_text_format(arena, "%s-%zu", slash ? slash + 1 : arguments[0], cluster->child_count);
    if (lw_text_starts_with(arguments[0], "lootworks"))
        arguments[0] = lw_text_format(arena, "%s/%s", cluster->bin, arguments[0]);
    child->arguments = arguments;
    child->environment = variables(cluster);
    child->out_path = lw_text_format(arena, "%s/%s.out", cluster->folder, child->name);
    child->err_path = lw_text_format(arena, "%s/%s.log", cluster->folder, child->name);
    LW_APPEND(arena, cluster->children, cluster->child_count, child);
    return child;
}

struct child *cluster_program(struct cluster *cluster, const char *const *arguments)
{
    struct child *child = new_child(cluster, arguments);
    child_launch(child);
    return child;
}

static void clear_folder(struct lw_arena *arena, const char *folder)
{
    struct child remover = {.arena = arena,
                            .name = "rm",
                            .arguments = WORDS("rm", "-rf", "--", folder),
                            .out_path = "/dev/null",
                            .err_path = "/dev/null"};
    child_launch(&remover);
    int status = child_wait(&remover).status;
    child_forget(&remover);
    assert_int_equal(status, 0);
}

static void start_redis(struct cluster *cluster)
{
    int port = harness_free_port();
    const char *digits = lw_text_format(&cluster->arena, "%d", port);
    cluster->redis = SPAWN(cluster, "redis-server", "--bind", "127.0.0.1", "--port", digits,
                           "--dir", cluster->folder, "--save", "");
    cluster->redis->port = port;
    EVENTUALLY(!child_runs(cluster->redis) ||
               strstr(harness_read_file(&cluster->arena, cluster->redis->out_path), "Ready to"));
    require(child_runs(cluster->redis));
    put_variable(cluster, "LOOTWORKS_REDIS_ADDRESS",
                 lw_text_format(&cluster->arena, "127.0.0.1:%d", port));
}

struct child *cluster_own_broker(struct cluster *cluster, const char *const *settings)
{
    struct lw_arena *arena = &cluster->arena;
    require(cluster->worker_count == 0);
    int port = harness_free_port();
    for (int next; (next = harness_free_port()) != port + 1;)
        port = next;
    const char *const *start = WORDS("tests/integration/broker", "serve", cluster->folder,
                                     lw_text_format(arena, "%d", port));
    cluster->broker = cluster_program(cluster, join(arena, start, settings));
    cluster->broker->port = port;
    child_await_log(cluster->broker, "Kafka Server started");
    cluster_set(cluster, "LOOTWORKS_BROKERS", lw_text_format(arena, "127.0.0.1:%d", port));
    return cluster->broker;
}

static void delete_topics(struct cluster *cluster)
{
    struct lw_error error;
    bool is_needed = cluster->worker_count > 0 && cluster->broker == NULL;
    rd_kafka_t *admin = is_needed ? lw_admin_open(&cluster->settings, "tests", &error) : NULL;
    if (admin == NULL)
        return;
    size_t count = cluster->worker_count * LW_TOPIC_DEAD_LETTERS + 2;
    rd_kafka_DeleteTopic_t **topics = LW_ALLOC(&cluster->arena, rd_kafka_DeleteTopic_t *, count);
    for (size_t i = 0; i < count; i++) {
        bool is_shared = i + 2 >= count;
        enum lw_topic_kind shared = i + 1 == count ? LW_TOPIC_CONFIG : LW_TOPIC_DEAD_LETTERS;
        topics[i] = rd_kafka_DeleteTopic_new(
            lw_topic_name(&cluster->arena, cluster->settings.prefix,
                          cluster->workers[is_shared ? 0 : i / LW_TOPIC_DEAD_LETTERS],
                          is_shared ? shared : i % LW_TOPIC_DEAD_LETTERS));
    }
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_DeleteTopics(admin, topics, count, request.options, request.queue);
    if (!lw_admin_wait(&request, &cluster->settings, "delete the test's topics", &error))
        fprintf(stderr, "%s\n", error.text);
    lw_admin_end(&request);
    rd_kafka_DeleteTopic_destroy_array(topics, count);
    rd_kafka_destroy(admin);
}

void cluster_delete_topic(struct cluster *cluster, const char *name)
{
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_DeleteTopic_t *topic = rd_kafka_DeleteTopic_new(name);
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_DeleteTopics(admin, &topic, 1, request.options, request.queue);
    require(lw_admin_wait(&request, &cluster->settings, "delete a topic", &error));
    lw_admin_end(&request);
    rd_kafka_DeleteTopic_destroy(topic);
    /* The controller answers before the broker has heard. */
    struct lw_topic_layout layout;
    EVENTUALLY(lw_admin_layout(admin, &cluster->settings, name, &layout, &error) &&
               layout.partitions == 0);
    rd_kafka_destroy(admin);
}

static void release(struct cluster *cluster)
{
    traffic_disconnect(cluster);
    for (size_t i = 0; i < cluster->child_count; i++)
        child_forget(cluster->children[i]);
    delete_topics(cluster);
    for (size_t i = 0; i < opened_count; i++)
        if (opened[i] == cluster)
            opened[i] = opened[--opened_count];
    lw_settings_deinit(&cluster->settings);
    lw_arena_deinit(&cluster->arena);
    free(cluster);
}

static void release_all(void)
{
    while (opened_count > 0)
        release(opened[0]);
    json_decref(documents);
}

static struct cluster *new_cluster(void)
{
    if (documents == NULL) {
        require(sodium_init() >= 0);
        signal(SIGPIPE, SIG_IGN);
        documents = json_array();
        atexit(release_all);
    }
    require(opened_count < OPEN_MAX);
    return opened[opened_count++] = lw_calloc(1, sizeof(struct cluster));
}

struct cluster *cluster_open(const char *name)
{
    struct cluster *cluster = new_cluster();
    struct lw_arena *arena = &cluster->arena;
    const char *build = build_folder(arena);
    cluster->bin = lw_text_format(arena, "%s/bin", build);
    cluster->folder = lw_text_format(arena, "%s/integration/%s", build, name);
    cluster->config = lw_text_format(arena, "%s/config", cluster->folder);
    clear_folder(arena, cluster->folder);
    make_folders_for(arena, lw_text_format(arena, "%s/", cluster->config));
    const char *dice = lw_text_format(arena, "%s/dice", cluster->folder);
    write_file(arena, dice, lw_text_format(arena, "1 %s\n", random_hex(arena, DICE_SECRET_BYTES)));
    chmod(dice, 0600);

    const char *const settings[][2] = {
        {"PATH", lw_text_format(arena, "%s:%s", cluster->bin, getenv("PATH"))},
        {"LOOTWORKS_BROKERS", find_brokers(arena, build)},
        {"LOOTWORKS_PREFIX",
         lw_text_format(arena, "%s-%s", name, random_hex(arena, PREFIX_RANDOM_BYTES))},
        {"LOOTWORKS_CONFIG", cluster->config},
        {"LOOTWORKS_DICE_FILE", dice},
        {"LOOTWORKS_LOCAL_DIR", cluster->folder},
        {"LOOTWORKS_AUDIT_INDEX", lw_text_format(arena, "%s/audit-index", cluster->folder)},
        {"LOOTWORKS_LOG_FORMAT", "text"},
        {"LOOTWORKS_TOPICS_PARTITIONS", lw_text_format(arena, "%d", CLUSTER_PARTITIONS)},
        {"LOOTWORKS_TOPICS_RESULTS_PARTITIONS",
         lw_text_format(arena, "%d", CLUSTER_RESULTS_PARTITIONS)},
        {"LOOTWORKS_TOPICS_AUDIT_PARTITIONS",
         lw_text_format(arena, "%d", CLUSTER_AUDIT_PARTITIONS)},
        {"LOOTWORKS_SESSION_TIMEOUT_MS", lw_text_format(arena, "%d", CLUSTER_SESSION_TIMEOUT_MS)},
        {"LOOTWORKS_CONNECT_TIMEOUT_MS", lw_text_format(arena, "%d", PATIENCE_MS / 2)},
    };
    for (size_t i = 0; i < LW_COUNT(settings); i++)
        put_variable(cluster, settings[i][0], settings[i][1]);
    start_redis(cluster);
    load_settings(cluster);
    return cluster;
}

void cluster_close(struct cluster *cluster)
{
    traffic_disconnect(cluster);
    for (size_t i = 0; i < cluster->child_count; i++)
        if (cluster->children[i]->is_worker && cluster->children[i]->pid != 0)
            child_signal(cluster->children[i], SIGTERM);
    for (size_t i = 0; i < cluster->child_count; i++) {
        struct child *child = cluster->children[i];
        if (child->is_worker && child->pid != 0 && child_wait(child).status != 0)
            harness_fail("%s answered SIGTERM with status %d", child->name, child->status);
    }
    release(cluster);
}

static bool has_topics(const struct cluster *cluster, const char *worker)
{
    for (size_t i = 0; i < cluster->worker_count; i++)
        if (lw_text_equal(cluster->workers[i], worker))
            return true;
    return false;
}

/* Any worker may send the mailbox a delivery or a case. */
void cluster_topics(struct cluster *cluster, const char *worker)
{
    const char *const needed[] = {worker, "mailbox"};
    size_t had = cluster->worker_count;
    for (size_t i = 0; i < LW_COUNT(needed); i++)
        if (!has_topics(cluster, needed[i]))
            LW_APPEND(&cluster->arena, cluster->workers, cluster->worker_count,
                      lw_text_copy(&cluster->arena, needed[i]));
    struct lw_topics topics;
    struct lw_error error;
    if (cluster->worker_count > had &&
        !lw_topics_create(&cluster->arena, &cluster->settings, cluster->workers + had,
                          cluster->worker_count - had, &topics, &error))
        harness_fail("%s", error.text);
}

void cluster_add_partition(struct cluster *cluster, const char *name)
{
    struct lw_error error;
    rd_kafka_t *admin = lw_admin_open(&cluster->settings, "tests", &error);
    rd_kafka_NewPartitions_t *more =
        rd_kafka_NewPartitions_new(name, CLUSTER_PARTITIONS + 1, error.text, sizeof error.text);
    struct lw_admin_request request;
    lw_admin_begin(&request, admin, &cluster->settings);
    rd_kafka_CreatePartitions(admin, &more, 1, request.options, request.queue);
    assert_true(lw_admin_wait(&request, &cluster->settings, "add a partition", &error));
    lw_admin_end(&request);
    rd_kafka_NewPartitions_destroy(more);
    struct lw_topic_layout layout;
    EVENTUALLY(lw_admin_layout(admin, &cluster->settings, name, &layout, &error) &&
               layout.partitions > CLUSTER_PARTITIONS && layout.led);
    rd_kafka_destroy(admin);
}

struct child *cluster_spawn(struct cluster *cluster, const char *worker)
{
    struct lw_arena *arena = &cluster->arena;
    cluster_topics(cluster, worker);
    struct child *child = new_child(cluster, WORDS(lw_text_format(arena, "lootworks-%s", worker)));
    child->is_worker = true;
    child->port = harness_free_port();
    const char **environment = variables(cluster);
    environment[cluster->variable_count] =
        lw_text_format(arena, "LOOTWORKS_INSTANCE=%s", child->name);
    environment[cluster->variable_count + 1] =
        lw_text_format(arena, "LOOTWORKS_HTTP_LISTEN=127.0.0.1:%d", child->port);
    child->environment = environment;
    child_launch(child);
    return child;
}

struct child *cluster_start(struct cluster *cluster, const char *worker)
{
    struct child *child = cluster_spawn(cluster, worker);
    child_await_ready(child);
    return child;
}

void cluster_start_all(struct cluster *cluster, const char *const *workers)
{
    size_t first = cluster->child_count;
    for (const char *const *worker = workers; *worker != NULL; worker++)
        cluster_topics(cluster, *worker);
    for (; *workers != NULL; workers++)
        cluster_spawn(cluster, *workers);
    for (size_t i = first; i < cluster->child_count; i++)
        child_await_ready(cluster->children[i]);
}

const char *run_expect(struct run run, int status)
{
    if (run.status != status)
        harness_fail("the status is %d, not %d:\n%s%s", run.status, status, run.out, run.err);
    return run.out;
}

json_t *cluster_json(struct cluster *cluster, const char *text)
{
    json_error_t error;
    json_t *document = json_loads(text, 0, &error);
    if (document == NULL)
        harness_fail("%s in %s: %s", error.text, cluster->folder, text);
    json_array_append_new(documents, document);
    return document;
}

const char *cluster_redis(struct cluster *cluster, const char *const *words)
{
    struct lw_arena *arena = &cluster->arena;
    const char *port = lw_text_format(arena, "%d", cluster->redis->port);
    const char **arguments = join(arena, WORDS("redis-cli", "-e", "-p", port), words);
    return lw_text_trim(arena, run_expect(child_wait(cluster_program(cluster, arguments)), 0));
}

int64_t cluster_verify(struct cluster *cluster)
{
    json_t *report =
        cluster_json(cluster, run_expect(RUN(cluster, "lootworks", "verify", "--json"), 0));
    require(json_is_array(json_object_get(report, "violations")));
    assert_int_equal(json_array_size(json_object_get(report, "violations")), 0);
    return json_integer_value(json_object_get(report, "events"));
}
