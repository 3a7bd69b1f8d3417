/* The index's file: where it is, who may read it, and its tables. */
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "audit/index.h"
#include "base/message.h"

/* Raise it when the tables or their keys change. Each format has a file of its own. */
#define FORMAT "2"

enum {
    UNUSED_MAX_S = 30 * 24 * 60 * 60,
    CLUSTER_HASH_BYTES = 8,
};

/* Days and hours count from 1970. A `player` is an INDEX_KEY_ID. */
static const char tables[] =
    "CREATE TABLE state (salt BLOB, next_event INTEGER, must_scrub INTEGER);"
    "CREATE TABLE sources (id INTEGER PRIMARY KEY, topic TEXT, partition INTEGER,"
    "    first_offset INTEGER, next_offset INTEGER, last_offset INTEGER, last_checksum INTEGER,"
    "    first_at_ms INTEGER, swept_event INTEGER, seal INTEGER);"
    "CREATE TABLE events (id INTEGER PRIMARY KEY, source INTEGER, offset INTEGER, at_ms INTEGER,"
    "    copy BLOB);"
    "CREATE TABLE postings (epoch INTEGER, key INTEGER, at_ms INTEGER, event INTEGER,"
    "    seal INTEGER, PRIMARY KEY (epoch, key, at_ms, event)) WITHOUT ROWID;"
    "CREATE TABLE rejects (source INTEGER, offset INTEGER, at_ms INTEGER, message TEXT);"
    "CREATE TABLE erased (key INTEGER PRIMARY KEY, at_ms INTEGER);"
    "CREATE TABLE flows (hour INTEGER, realm TEXT, currency TEXT, reason TEXT, source REAL,"
    "    sink REAL, PRIMARY KEY (hour, realm, currency, reason)) WITHOUT ROWID;"
    "CREATE TABLE odds (day INTEGER, realm TEXT, worker TEXT, purpose TEXT, label TEXT,"
    "    throws INTEGER, hits INTEGER, expected REAL, variance REAL,"
    "    PRIMARY KEY (day, realm, worker, purpose, label)) WITHOUT ROWID;"
    "CREATE TABLE odds_tables (id BLOB PRIMARY KEY, at_ms INTEGER, copy BLOB);"
    "CREATE TABLE earnings (day INTEGER, player INTEGER, realm TEXT, currency TEXT, played REAL,"
    "    given REAL, PRIMARY KEY (day, player, realm, currency)) WITHOUT ROWID;"
    "CREATE TABLE luck (day INTEGER, player INTEGER, realm TEXT, worker TEXT, hits REAL,"
    "    expected REAL, PRIMARY KEY (day, player, realm, worker)) WITHOUT ROWID;"
    "CREATE TABLE transfers (day INTEGER, player INTEGER, receiver INTEGER, realm TEXT,"
    "    currency TEXT, times REAL, amount REAL,"
    "    PRIMARY KEY (day, player, receiver, realm, currency)) WITHOUT ROWID;"
    "CREATE TABLE stakes (revision INTEGER, at_ms INTEGER, event INTEGER, taken INTEGER,"
    "    PRIMARY KEY (revision, at_ms, event)) WITHOUT ROWID;"
    "CREATE TABLE restakes (at_ms INTEGER, event INTEGER, revision INTEGER,"
    "    PRIMARY KEY (at_ms, event, revision)) WITHOUT ROWID;"
    "INSERT INTO state VALUES (randomblob(16), 1, 0);";

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value != NULL && value[0] == '/' ? value : NULL;
}

static const char *folder_of(struct lw_arena *arena, const struct lw_settings *settings)
{
    if (settings->audit_index[0] != '\0')
        return settings->audit_index;
    if (variable("CACHE_DIRECTORY") != NULL) /* systemd's, for a service. */
        return variable("CACHE_DIRECTORY");
    if (variable("XDG_CACHE_HOME") != NULL)
        return lw_text_format(arena, "%s/lootworks", variable("XDG_CACHE_HOME"));
    if (variable("HOME") != NULL)
        return lw_text_format(arena, "%s/.cache/lootworks", variable("HOME"));
    return NULL;
}

const char *index_path(struct lw_arena *arena, const struct lw_settings *settings,
                       const char *cluster_id, struct lw_error *error)
{
    const char *folder = folder_of(arena, settings);
    if (folder == NULL) {
        lw_error_set(error, "There is no home folder. Set audit.index to a folder for it.");
        return NULL;
    }
    uint8_t hash[crypto_generichash_BYTES];
    crypto_generichash(hash, sizeof(hash), (const uint8_t *)cluster_id, strlen(cluster_id), NULL,
                       0);
    char *path =
        lw_text_format(arena, "%s/%s-%s.audit-index-" FORMAT ".sqlite", folder, settings->prefix,
                       lw_text_hex(arena, (struct lw_bytes){hash, CLUSTER_HASH_BYTES}));
    for (char *slash = path; (slash = strchr(slash + 1, '/')) != NULL;) {
        const char *parent = lw_arena_copy(arena, path, (size_t)(slash - path));
        if (access(parent, F_OK) != 0 && mkdir(parent, S_IRWXU) != 0 && errno != EEXIST) {
            lw_error_set(error, "Cannot make %s: %s. Set audit.index to another folder.", parent,
                         strerror(errno));
            return NULL;
        }
    }
    return path;
}

static void remove_files(const char *path)
{
    struct lw_arena arena = {0};
    unlink(lw_text_format(&arena, "%s-wal", path));
    unlink(lw_text_format(&arena, "%s-shm", path));
    unlink(path);
    lw_arena_deinit(&arena);
}

void index_remove_unused(const char *path)
{
    struct lw_arena arena = {0};
    const char *pattern = lw_text_format(&arena, "%.*s/*.audit-index-*.sqlite",
                                         (int)(strrchr(path, '/') - path), path);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            struct stat status;
            if (!lw_text_equal(found.gl_pathv[i], path) && lstat(found.gl_pathv[i], &status) == 0 &&
                status.st_uid == geteuid() && status.st_mtime < time(NULL) - UNUSED_MAX_S)
                remove_files(found.gl_pathv[i]);
        }
    }
    globfree(&found);
    lw_arena_deinit(&arena);
}

/*
 * SQLite would make the file readable by all, and gives its other two files the same mode. This
 * opens no descriptor, because closing one would drop every lock that the process has on the file.
 */
static bool make_private(const char *path, struct lw_error *error)
{
    struct stat status;
    if ((mknod(path, S_IFREG | S_IRUSR | S_IWUSR, 0) != 0 && errno != EEXIST) ||
        lstat(path, &status) != 0)
        return lw_error_set(error, "%s.", strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_uid != geteuid())
        return lw_error_set(error, "It is not a plain file of this user's.");
    return (chmod(path, S_IRUSR | S_IWUSR) == 0 && utimensat(AT_FDCWD, path, NULL, 0) == 0) ||
           lw_error_set(error, "%s.", strerror(errno));
}

static bool is_empty(struct sql *sql)
{
    return sql_first_integer(sql, sql_query(sql, "SELECT count(*) FROM sqlite_master", NULL), 1) ==
           0;
}

void index_create(struct index *index, const char *path, int (*on_busy)(void *, int), void *context)
{
    struct sql *sql = &index->sql;
    *index = (struct index){0};
    if (!make_private(path, &sql->error)) {
        sql->failed = true;
        return;
    }
    sql_open(sql, path);
    if (sql->failed)
        return;
    sqlite3_busy_handler(sql->db, on_busy, context);
    sql_execute(sql, "PRAGMA page_size = 8192; PRAGMA secure_delete = ON");
    /* Two processes that both change the journal's mode get SQLITE_BUSY at once, with no wait. */
    int code = SQLITE_OK;
    for (int tries = 0; !sql->failed; tries++) {
        code = sqlite3_exec(sql->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
        if (code != SQLITE_BUSY || !on_busy(context, tries + 1))
            break;
    }
    sql_check(sql, code);
    sql_execute(sql, "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY;"
                     "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 16777216");
    if (!is_empty(sql))
        return;
    sql_execute(sql, "BEGIN IMMEDIATE");
    if (is_empty(sql))
        sql_execute(sql, tables);
    sql_commit(sql);
}

void index_clear(struct index *index, const char *path)
{
    struct sql *sql = &index->sql;
    sql->failed = true;
    sql_commit(sql);
    /* Unlike deleting the file, this takes SQLite's locks, so other processes see a clean change.
     */
    sqlite3_db_config(sql->db, SQLITE_DBCONFIG_RESET_DATABASE, 1, NULL);
    int code = sqlite3_exec(sql->db, "VACUUM", NULL, NULL, NULL);
    sqlite3_db_config(sql->db, SQLITE_DBCONFIG_RESET_DATABASE, 0, NULL);
    if (code == SQLITE_OK)
        sqlite3_wal_checkpoint_v2(sql->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    else if (code != SQLITE_BUSY)
        remove_files(path);
}

void index_begin(struct index *index, bool writes)
{
    struct sql *sql = &index->sql;
    sql_execute(sql, writes ? "BEGIN IMMEDIATE" : "BEGIN");
    sqlite3_stmt *row = sql_query(
        sql, "SELECT salt, next_event, (SELECT max(id) + 1 FROM events) FROM state", NULL);
    if (!sql_next(sql, row) || sqlite3_column_bytes(row, 0) != INDEX_SALT_BYTES) {
        sql_check(sql, SQLITE_CORRUPT);
        return;
    }
    memcpy(index->salt, sqlite3_column_blob(row, 0), INDEX_SALT_BYTES);
    index->next_event = sqlite3_column_int64(row, 1);
    if (sqlite3_column_type(row, 2) != SQLITE_NULL &&
        sqlite3_column_int64(row, 2) != index->next_event)
        sql_check(sql, SQLITE_CORRUPT);
    sqlite3_reset(row);
}
