/* The audit index gives what a scan gives, whatever happens to its file or to the topics. */
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit/event.h"
#include "base/random.h"
#include "tests/integration/indexed.h"

static struct indexed bed;
static struct cluster *cluster;

static int open_bed(void **state)
{
    (void)state;
    indexed_open(&bed, "index", 0);
    cluster = bed.cluster;
    return 0;
}

static int start_log(void **state)
{
    (void)state;
    static uint64_t seed;
    indexed_restart(&bed, ++seed);
    madeup_play(&bed.log, 3000);
    return 0;
}

static int close_bed(void **state)
{
    (void)state;
    indexed_close(&bed);
    return 0;
}

static const char *index_file(void)
{
    struct lw_error error;
    return text_at(indexed_view(&bed, audit_view_index(bed.store, NULL, &error), &error), "file");
}

/* Each event's hash, chained for each worker and subject: equal only for equal events in order. */
struct reading {
    uint64_t hash;
    size_t count;
    bool scanned;
};

static void add_event(struct lw_arena *arena, struct lw_map *chains, struct reading *reading,
                      const AuditEvent *event)
{
    struct lw_map_entry *chain =
        lw_map_enter(arena, chains, lw_text_format(arena, "%s %s", event->worker, event->subject));
    if (chain->value == NULL)
        chain->value = LW_ALLOC(arena, uint64_t, 1);
    uint64_t *hash = chain->value;
    *hash = *hash * 31 + lw_map_hash(lw_message_pack(arena, event));
    reading->hash += *hash;
    reading->count++;
}

static struct reading read_log(struct audit_query query)
{
    struct lw_arena arena = {0};
    struct lw_map chains = {0};
    struct lw_error error;
    query.store = bed.store;
    struct audit_log log = audit_log_open(&query);
    struct reading reading = {.scanned = log.reader != NULL};
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        add_event(&arena, &chains, &reading, event);
    lw_arena_deinit(&arena);
    if (!audit_log_close(&log, &error))
        harness_fail("%s", error.text);
    return reading;
}

/* The whole log, by a scan. */
struct scan {
    const AuditEvent **events;
    size_t count;
};

static struct scan scan_log(void)
{
    struct scan scan = {0};
    struct lw_error error;
    struct audit_log log = audit_log_open(&(struct audit_query){.store = bed.store, .scans = true});
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;)
        LW_APPEND(bed.arena, scan.events, scan.count, lw_message_clone(bed.arena, event));
    require(audit_log_close(&log, &error));
    return scan;
}

static struct reading compare(struct scan scan, struct audit_query query)
{
    struct lw_arena arena = {0};
    struct lw_map chains = {0};
    struct reading expected = {0}, found = read_log(query);
    for (size_t i = 0; i < scan.count; i++)
        if (audit_query_takes(&query, scan.events[i]))
            add_event(&arena, &chains, &expected, scan.events[i]);
    lw_arena_deinit(&arena);
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.hash, expected.hash);
    return found;
}

static void keep_id(void *ids, const char *id)
{
    struct audit_names *names = ids;
    LW_APPEND(bed.arena, names->items, names->count, id);
}

static struct audit_query random_query(uint64_t *seed, struct scan scan)
{
#define BELOW(count) (lw_random_next(seed) % (count))
    struct audit_query query = {0};
    uint64_t kind = BELOW(8);
    if (kind < 3 || BELOW(6) == 0)
        query.player = bed.log.players[BELOW(INDEXED_PLAYERS)];
    if (kind == 3)
        query.crate = BELOW(2) == 0 ? "VOTE" : "legendary";
    if (kind == 4)
        query.actor = "moderator";
    struct lw_map *ids = LW_ALLOC(bed.arena, struct lw_map, 1);
    for (uint64_t left = kind > 4 ? 1 + BELOW(4) : 0; left > 0; left--) {
        struct audit_names all = {0};
        event_visit_ids(scan.events[BELOW(scan.count)], keep_id, &all);
        lw_map_put(bed.arena, ids, all.items[BELOW(all.count)], ids);
        query.ids = ids;
    }
    if (BELOW(4) == 0)
        query.from_ms = scan.events[BELOW(scan.count)]->decided_at_ms;
    if (BELOW(4) == 0)
        query.to_ms = scan.events[BELOW(scan.count)]->decided_at_ms;
    if (BELOW(6) == 0)
        query.realm = "Skyblock";
    if (BELOW(6) == 0)
        LW_APPEND(bed.arena, query.workers.items, query.workers.count, "mailbox");
    return query;
}

static void compare_random_queries(uint64_t seed, size_t count)
{
    struct scan scan = scan_log();
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        struct audit_query query = random_query(&seed, scan);
        query.skips_refresh = i > 1; /* The log is not growing, and this is much quicker. */
        struct reading reading = compare(scan, query);
        assert_false(reading.scanned);
        found += reading.count;
    }
    assert_true(found > count);
}

/* The verb must print the same with the index and without it, and warn of nothing. */
#define SAME_AS_A_SCAN(...)                                          \
    same_as_a_scan(RUN(cluster, "lootworks", __VA_ARGS__, "--json"), \
                   RUN(cluster, "lootworks", __VA_ARGS__, "--json", "--audit-index", "off"))

static const char *same_as_a_scan(struct run indexed, struct run scanned)
{
    assert_string_equal(indexed.out, scanned.out);
    assert_string_equal(indexed.err, scanned.err);
    assert_int_equal(indexed.status, scanned.status);
    return indexed.out;
}

TEST(any_query_gives_what_a_scan_gives_as_the_log_grows)
{
    for (uint64_t round = 1; round <= 4; round++) {
        compare_random_queries(round, 100);
        madeup_play(&bed.log, 500);
    }
    assert_contains(SAME_AS_A_SCAN("player", "history", "Player3"), "reveal_opening");
    assert_contains(SAME_AS_A_SCAN("player", "history", "Player3", "--item", "sword"), "deposit");
    assert_contains(SAME_AS_A_SCAN("trace", "sword-7"), "attempt_enchant");
    assert_contains(SAME_AS_A_SCAN("trace", "no-such-id"), "No request");
}

TEST(the_file_is_private_to_its_user)
{
    const char *path = index_file();
    require(chmod(path, 0644) == 0);
    CLI(0, "trace", "order-1");
    static const char *const endings[] = {"", "-wal", "-shm"};
    struct stat status;
    for (size_t i = 0; i < LW_COUNT(endings); i++) {
        require(stat(lw_text_format(bed.arena, "%s%s", path, endings[i]), &status) == 0);
        assert_int_equal(status.st_mode & 0777, 0600);
    }
    require(stat(cluster->settings.audit_index, &status) == 0);
    assert_int_equal(status.st_mode & 0777, 0700);
}

TEST(by_default_it_is_in_the_users_cache_and_old_ones_there_are_deleted)
{
    const char *out = run_expect(
        SHELL(cluster, "unset LOOTWORKS_AUDIT_INDEX XDG_CACHE_HOME CACHE_DIRECTORY\n"
                       "export HOME=$LOOTWORKS_LOCAL_DIR/home; mkdir -p $HOME/.cache/lootworks\n"
                       "cd $HOME/.cache/lootworks\n"
                       "touch -d '40 days ago' old.audit-index-1.sqlite notes.txt\n"
                       "touch -d '20 days ago' recent.audit-index-1.sqlite\n"
                       "lootworks trace order-1 >/dev/null; ls"),
        0);
    assert_contains(out, cluster->settings.prefix);
    assert_contains(out, "notes.txt");
    assert_contains(out, "recent.audit");
    assert_null(strstr(out, "old.audit"));
}

TEST(with_nowhere_to_keep_it_the_log_is_scanned)
{
    const char *nowhere = lw_text_format(bed.arena, "%s/index", file_with(cluster, "plain", ""));
    struct run run = RUN(cluster, "lootworks", "trace", "order-1", "--audit-index", nowhere);
    assert_string_equal(run_expect(run, 0), CLI(0, "trace", "order-1"));
    assert_contains(run.err, "Reading the whole log instead.");
}

static void *read_own_player(void *player)
{
    struct lw_error error;
    struct audit_timeline_request request = {.query = {.store = bed.store, .player = player}};
    for (int i = 0; i < 10; i++) {
        json_t *page = audit_view_timeline(&request, &error);
        bool is_full = json_array_size(json_object_get(page, "events")) == 50;
        json_decref(page);
        if (!is_full)
            return NULL;
    }
    return player;
}

TEST(processes_and_threads_build_it_at_once_while_others_are_killed)
{
    madeup_play(&bed.log, 30000);
    const char *expected = CLI(0, "trace", "sword-9", "--audit-index", "off");
    struct child *children[6];
    for (size_t i = 0; i < LW_COUNT(children); i++)
        children[i] = SPAWN(cluster, "lootworks", "trace", "sword-9");
    pthread_t threads[3];
    for (size_t i = 0; i < LW_COUNT(threads); i++)
        require(pthread_create(&threads[i], NULL, read_own_player, (void *)bed.log.players[i]) ==
                0);
    for (size_t i = 0; i < LW_COUNT(children); i += 2) {
        madeup_play(&bed.log, 2000);
        if (child_runs(children[i]))
            kill(children[i]->pid, SIGKILL);
    }
    for (size_t i = 0; i < LW_COUNT(threads); i++) {
        void *result;
        require(pthread_join(threads[i], &result) == 0);
        assert_non_null(result);
    }
    for (size_t i = 0; i < LW_COUNT(children); i++) {
        struct run run = child_wait(children[i]);
        if (i % 2 == 1)
            assert_string_equal(run_expect(run, 0), expected);
    }
    assert_int_equal(number_at(CLI_JSON(0, "audit", "index"), "events"), bed.log.event_count);
    compare_random_queries(5, 20);
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

TEST(a_kill_in_the_middle_of_a_transaction_loses_nothing)
{
    const char *path = text_at(CLI_JSON(0, "audit", "index"), "file");
    const char *wal = lw_text_format(bed.arena, "%s-wal", path);
    madeup_play(&bed.log,
                80000); /* More than SQLite's cache, so uncommitted pages reach the disk. */
    struct child *child = SPAWN(cluster, "lootworks", "audit", "index");
    while (child_runs(child) && size_of(wal) < 100000)
        lw_clock_sleep_ms(1);
    if (child_runs(child))
        kill(child->pid, SIGKILL);
    child_wait(child);
    assert_int_equal(number_at(CLI_JSON(0, "audit", "index"), "events"), bed.log.event_count);
    SAME_AS_A_SCAN("player", "history", "Player4");
}

static void overwrite(const char *path, off_t at, size_t size)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    require(file >= 0);
    char *junk = memset(lw_arena_take(bed.arena, size), 0x5a, size);
    require(pwrite(file, junk, size, at) == (ssize_t)size && close(file) == 0);
}

/* Where the text first is in the file, or -1. */
static off_t find_in(const char *path, const char *text)
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return -1;
    size_t size = (size_t)size_of(path);
    char *bytes = lw_calloc(size + 1, 1);
    size = fread(bytes, 1, size, file);
    const char *found = memmem(bytes, size, text, strlen(text));
    off_t at = found != NULL ? found - bytes : -1;
    free(bytes);
    require(fclose(file) == 0);
    return at;
}

static void change_file(const char *path, const char *statement)
{
    sqlite3 *db;
    require(sqlite3_open(path, &db) == SQLITE_OK);
    require(sqlite3_exec(db, statement, NULL, NULL, NULL) == SQLITE_OK && sqlite3_changes(db) > 0);
    require(sqlite3_close(db) == SQLITE_OK);
}

TEST(a_damaged_file_is_rebuilt)
{
    const char *expected = CLI(0, "trace", "sword-99", "--audit-index", "off");
    const char *path = text_at(CLI_JSON(0, "audit", "index"), "file");
    off_t size = size_of(path);
    for (int damage = 0; damage < 6; damage++) {
        if (damage == 0)
            overwrite(path, 0, 100);
        else if (damage == 1)
            overwrite(path, 8192, (size_t)size - 8192);
        else if (damage == 2)
            overwrite(path, find_in(path, "sword-99"), 1);
        else if (damage == 3)
            require(unlink(path) == 0);
        else
            require(truncate(path, damage == 4 ? size / 2 : 0) == 0);
        struct run run = RUN(cluster, "lootworks", "trace", "sword-99");
        assert_string_equal(run_expect(run, 0), expected);
        assert_string_equal(run.err, "");
    }
    compare_random_queries(6, 20);
    require(unlink(path) == 0); /* Under a server that has it open. */
    compare_random_queries(7, 20);
}

TEST(damage_that_sqlite_cannot_see_is_noticed_too)
{
    static const char *const damages[] = {
        "UPDATE postings SET key = key + 1",
        "UPDATE postings SET at_ms = at_ms + 1, event = event + 100000",
        "UPDATE sources SET first_offset = first_offset + 100000",
        "UPDATE events SET source = 99",
        "UPDATE events SET offset = -offset - 1",
        "UPDATE state SET next_event = -5",
        "UPDATE state SET salt = randomblob(16)",
    };
    const char *expected = CLI(0, "trace", "sword-9", "--audit-index", "off");
    const char *path = text_at(CLI_JSON(0, "audit", "index"), "file");
    for (size_t i = 0; i < LW_COUNT(damages); i++) {
        change_file(path, damages[i]);
        assert_string_equal(CLI(0, "trace", "sword-9"), expected);
    }
}

static bool is_on_disk(const char *text)
{
    /* Another process reads them, since closing a file would drop this one's locks on it. */
    int status = RUN(cluster, "grep", "-rqiF", text, cluster->settings.audit_index).status;
    require(status <= 1);
    return status == 0;
}

static const char *topic_of(const char *worker)
{
    return lw_topic_name(bed.arena, cluster->settings.prefix, worker, LW_TOPIC_AUDIT);
}

TEST(what_retention_deletes_leaves_the_index_too)
{
    index_file();
    assert_true(is_on_disk("order-"));
    indexed_expire(&bed, "crates");
    compare_random_queries(8, 40);
    assert_false(is_on_disk("order-"));
    madeup_play(&bed.log, 1000); /* Some of these expire before they are indexed. */
    indexed_expire(&bed, NULL);
    uint64_t expired = bed.log.event_count;
    madeup_play(&bed.log, 1000);
    SAME_AS_A_SCAN("player", "history", bed.log.players[1]);
    compare_random_queries(9, 40);
    assert_int_equal(number_at(CLI_JSON(0, "audit", "index"), "events"),
                     bed.log.event_count - expired);
}

static void recreate(const char *worker)
{
    cluster_delete_topic(cluster, topic_of(worker));
    EVENTUALLY(strstr(RUN(cluster, "lootworks", "topics", "create", worker).out, "created") !=
               NULL);
    madeup_close(&bed.log);
    bed.log = (struct madeup){.seed = bed.log.seed,
                              .player_count = INDEXED_PLAYERS,
                              .now_ms = bed.log.now_ms,
                              .step_ms = bed.log.step_ms};
    madeup_open(&bed.log, &cluster->settings);
}

TEST(a_topic_that_was_made_again_is_noticed_whether_it_is_shorter_or_longer)
{
    index_file();
    recreate("crates");
    madeup_play(&bed.log, 300);
    compare_random_queries(10, 30);
    recreate("crates");
    madeup_play(&bed.log, 3000);
    compare_random_queries(11, 30); /* By a process that has been following the old topic. */
    recreate("crates");
    madeup_play(&bed.log, 9000);
    SAME_AS_A_SCAN("player", "history", "Player5"); /* By a new process. */
}

TEST(another_clusters_file_is_never_believed)
{
    struct indexed other;
    indexed_open(&other, "index-other", 99);
    madeup_play(&other.log, 6000);
    const char *path = text_at(CLI_JSON(0, "audit", "index"), "file");
    /* As if both had one prefix and one cluster id: it lists our topics, with the other's events.
     */
    struct run run = RUN(other.cluster, "lootworks", "audit", "index", "--json");
    const char *others = text_at(cluster_json(cluster, run_expect(run, 0)), "file");
    const char *rename_topics =
        lw_text_format(bed.arena, "UPDATE sources SET topic = replace(topic, '%s', '%s')",
                       other.cluster->settings.prefix, cluster->settings.prefix);
    change_file(others, rename_topics);
    require(rename(others, path) == 0);
    indexed_close(&other);
    madeup_play(&bed.log, 6000);
    SAME_AS_A_SCAN("player", "history", "Player6");
}

TEST(a_record_that_is_no_event_is_reported_as_a_scan_reports_it)
{
    const char *player = bed.log.players[2];
    cluster_append(cluster, "crates", LW_TOPIC_AUDIT, -1, lw_text_bytes(player),
                   lw_text_bytes("\xff\xff"));
    cluster_flush(cluster);
    for (int run = 0; run < 2; run++)
        assert_contains(SAME_AS_A_SCAN("player", "history", player), "does not decode");
    assert_null(strstr(SAME_AS_A_SCAN("player", "history", player, "--worker", "enchant"),
                       "does not decode"));
}

TEST(an_erased_player_leaves_the_disk_and_queries_still_match_a_scan)
{
    const char *player = bed.log.players[17];
    for (int is_rebuilt = 0; is_rebuilt < 2; is_rebuilt++) {
        if (is_rebuilt) {
            require(unlink(index_file()) == 0);
        } else {
            index_file();
            assert_true(is_on_disk(player) && is_on_disk("Player17"));
            indexed_erase(&bed, 17);
        }
        index_file();
        assert_false(is_on_disk(player));
        assert_false(is_on_disk("Player17"));
        assert_true(is_on_disk("Player18"));
    }
    /* Kafka still has the events, among them those that the player shares with others. */
    struct scan scan = scan_log();
    assert_true(compare(scan, (struct audit_query){.player = player}).scanned);
    assert_false(compare(scan, (struct audit_query){.player = bed.log.players[18]}).scanned);
    assert_true(compare(scan, (struct audit_query){.actor = "player17"}).scanned);
    assert_false(compare(scan, (struct audit_query){.crate = "vote"}).scanned);
    assert_false(is_on_disk(player));
}

#define ON_A_NEW_LOG(test) cmocka_unit_test_setup(test, start_log)

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First, while both logs start at offset 0. */
        ON_A_NEW_LOG(another_clusters_file_is_never_believed),
        ON_A_NEW_LOG(any_query_gives_what_a_scan_gives_as_the_log_grows),
        ON_A_NEW_LOG(the_file_is_private_to_its_user),
        ON_A_NEW_LOG(by_default_it_is_in_the_users_cache_and_old_ones_there_are_deleted),
        ON_A_NEW_LOG(with_nowhere_to_keep_it_the_log_is_scanned),
        ON_A_NEW_LOG(processes_and_threads_build_it_at_once_while_others_are_killed),
        ON_A_NEW_LOG(a_kill_in_the_middle_of_a_transaction_loses_nothing),
        ON_A_NEW_LOG(a_damaged_file_is_rebuilt),
        ON_A_NEW_LOG(damage_that_sqlite_cannot_see_is_noticed_too),
        ON_A_NEW_LOG(what_retention_deletes_leaves_the_index_too),
        ON_A_NEW_LOG(a_topic_that_was_made_again_is_noticed_whether_it_is_shorter_or_longer),
        ON_A_NEW_LOG(a_record_that_is_no_event_is_reported_as_a_scan_reports_it),
        ON_A_NEW_LOG(an_erased_player_leaves_the_disk_and_queries_still_match_a_scan),
    };
    return cmocka_run_group_tests(tests, open_bed, close_bed);
}
