/* Every setting, with its default and its limits. */
#include "settings/table.h"

#include "base/text.h"

#define FIELD(member) offsetof(struct lw_settings, member)

enum {
    HOUR_MS = 3600 * 1000,
    CENTURY_DAYS = 36500,
};

const struct lw_setting lw_setting_table[] = {
    {"config", LW_SETTING_PATH, FIELD(config), "DIR", "",
     "The config folder; /etc/lootworks if that exists, else the built-in one", 0, 0},
    {"config-source", LW_SETTING_CHOICE, FIELD(config_source), "auto|pushed|folder", "auto",
     "Where the game's config comes from; auto is the pushed version if there is one", 0, 0},
    {"prefix", LW_SETTING_NAME, FIELD(prefix), "NAME", "lootworks",
     "Starts every topic, consumer group and Redis key", 0, 0},
    {"instance", LW_SETTING_NAME, FIELD(instance), "NAME", "",
     "Unique among a worker's processes, best kept across restarts; HOST-PID if unset", 0, 0},
    {"static-member", LW_SETTING_SWITCH, FIELD(static_member), "on|off", "off",
     "Whether this process always comes back under its instance name, as under systemd", 0, 0},
    {"brokers", LW_SETTING_ADDRESSES, FIELD(brokers), "HOST:PORT,...", "127.0.0.1:9092",
     "Kafka's bootstrap servers", 0, 0},
    {"redis.address", LW_SETTING_REDIS, FIELD(redis.address), "ADDRESS", "127.0.0.1:6379",
     "HOST:PORT, several nodes of a cluster, the path of a Unix socket, or sentinel:MASTER", 0, 0},
    {"redis.user", LW_SETTING_TEXT, FIELD(redis.user), "NAME", "", "Redis's ACL user", 0, 0},
    {"redis.password-file", LW_SETTING_SECRET_FILE, FIELD(redis.password), "FILE", "",
     "Holds Redis's password", 0, 0},
    {"redis.sentinels", LW_SETTING_ADDRESSES, FIELD(redis.sentinels), "HOST:PORT,...", "",
     "The Sentinels to ask for a sentinel:MASTER", 0, 0},
    {"redis.sentinel-user", LW_SETTING_TEXT, FIELD(redis.sentinel_user), "NAME", "",
     "The Sentinels' ACL user", 0, 0},
    {"redis.sentinel-password-file", LW_SETTING_SECRET_FILE, FIELD(redis.sentinel_password), "FILE",
     "", "Holds the Sentinels' password", 0, 0},
    {"redis.tls", LW_SETTING_SWITCH, FIELD(redis.tls), "on|off", "",
     "TLS to Redis and the Sentinels; on if any of the next five is set", 0, 0},
    {"redis.ca-file", LW_SETTING_PATH, FIELD(redis.ca_file), "FILE", "",
     "The authorities that may sign Redis's certificate; the system's if unset", 0, 0},
    {"redis.server-name", LW_SETTING_TEXT, FIELD(redis.server_name), "NAME", "",
     "The name that every server's certificate must have; its own host if unset", 0, 0},
    {"redis.certificate-file", LW_SETTING_PATH, FIELD(redis.certificate_file), "FILE", "",
     "Our certificate, for mutual TLS", 0, 0},
    {"redis.key-file", LW_SETTING_PATH, FIELD(redis.key_file), "FILE", "",
     "That certificate's key, unless its own file has it", 0, 0},
    {"redis.key-password-file", LW_SETTING_SECRET_FILE, FIELD(redis.key_password), "FILE", "",
     "Holds that key's password", 0, 0},
    {"redis.timeout-ms", LW_SETTING_NUMBER, FIELD(redis.timeout_ms), "MS", "2000",
     "How long Redis may take to accept a connection or to reply", 10, HOUR_MS},
    {"dice.file", LW_SETTING_PATH, FIELD(dice_file), "FILE", "",
     "Holds the dice secrets; workers need it", 0, 0},
    {"dice.current", LW_SETTING_TEXT, FIELD(dice_current), "ID", "",
     "The secret that new rolls use; needed once the file has several", 0, 0},
    {"topics.partitions", LW_SETTING_NUMBER, FIELD(partitions), "N", "4",
     "Of each new command and state topic: the most processes that one worker can use", 1, 1024},
    {"topics.results-partitions", LW_SETTING_NUMBER, FIELD(results_partitions), "N", "0",
     "Of each new result topic; 0 is a quarter of topics.partitions, rounded up", 0, 1024},
    {"topics.audit-partitions", LW_SETTING_NUMBER, FIELD(audit_partitions), "N", "0",
     "Of each new audit topic; 0 is a quarter of topics.partitions, rounded up", 0, 1024},
    {"topics.replication", LW_SETTING_NUMBER, FIELD(replication), "N", "0",
     "Of each new topic; 0 is 3, unless the brokers are set up as a smaller cluster", 0, 32},
    {"topics.commands-retention-days", LW_SETTING_NUMBER, FIELD(commands_retention_days), "DAYS",
     "14", "How long a worker keeps the commands that it has decided", 1, CENTURY_DAYS},
    {"topics.results-retention-days", LW_SETTING_NUMBER, FIELD(results_retention_days), "DAYS",
     "14", "How long a new result topic keeps records", 1, CENTURY_DAYS},
    {"topics.audit-retention-days", LW_SETTING_NUMBER, FIELD(audit_retention_days), "DAYS", "180",
     "How long a new audit or dead-letter topic keeps records", 1, CENTURY_DAYS},
    {"audit.index", LW_SETTING_TEXT, FIELD(audit_index), "DIR|off", "",
     "Holds the audit log's index; ~/.cache/lootworks if unset", 0, 0},
    {"batch-size", LW_SETTING_NUMBER, FIELD(batch_size), "N", "5000",
     "The most commands in one transaction", 1, 100000},
    {"cache-bytes", LW_SETTING_BYTES, FIELD(cache_bytes), "SIZE", "20MiB",
     "Memory for the rows that a worker keeps, those that Redis still lacks included", 0,
     INT64_C(1) << 40},
    {"session-timeout-ms", LW_SETTING_NUMBER, FIELD(session_timeout_ms), "MS", "10000",
     "How long a silent worker keeps its partitions", 1000, HOUR_MS},
    {"transaction-timeout-ms", LW_SETTING_NUMBER, FIELD(transaction_timeout_ms), "MS", "20000",
     "How long a dead worker's open transaction holds up readers; must outlast a broker's "
     "fail-over",
     1000, HOUR_MS / 4},
    {"shutdown-timeout-ms", LW_SETTING_NUMBER, FIELD(shutdown_timeout_ms), "MS", "25000",
     "How long a worker may take to stop after SIGTERM", 100, HOUR_MS},
    {"connect-timeout-ms", LW_SETTING_NUMBER, FIELD(connect_timeout_ms), "MS", "10000",
     "How long a check or a CLI command waits for Kafka", 100, HOUR_MS},
    {"desk.listen", LW_SETTING_LISTEN, FIELD(desk.listen), "HOST:PORT", "127.0.0.1:8470",
     "Where the desk listens; beyond loopback it needs TLS or desk.proxies", 0, 0},
    {"desk.hosts", LW_SETTING_TEXT, FIELD(desk.hosts), "NAME,...", "",
     "The names that the desk answers to, besides localhost and IP addresses", 0, 0},
    {"desk.proxies", LW_SETTING_TEXT, FIELD(desk.proxies), "ADDRESS[/BITS],...", "",
     "The proxies that do TLS in front of the desk", 0, 0},
    {"desk.certificate-file", LW_SETTING_PATH, FIELD(desk.certificate_file), "FILE", "",
     "The desk's certificate chain, for TLS of its own", 0, 0},
    {"desk.key-file", LW_SETTING_PATH, FIELD(desk.key_file), "FILE", "", "That certificate's key",
     0, 0},
    {"desk.tebex-secret-file", LW_SETTING_PATH, FIELD(desk.tebex_secret_file), "FILE", "",
     "Holds the secret of Tebex's webhooks, and switches them on", 0, 0},
    {"desk.public-odds", LW_SETTING_SWITCH, FIELD(desk.public_odds), "on|off", "off",
     "Whether anyone may read the crates' odds at the desk", 0, 0},
    {"http.listen", LW_SETTING_LISTEN, FIELD(http_listen), "HOST:PORT|off", "127.0.0.1:0",
     "Where a worker serves /healthz, /readyz and /metrics; port 0 takes a free one", 0, 0},
    {"log.level", LW_SETTING_CHOICE, FIELD(log_level), "debug|info|warning|error|off", "info",
     "The lowest level that is written", 0, 0},
    {"log.format", LW_SETTING_CHOICE, FIELD(log_format), "auto|text|json", "auto",
     "auto is text on a terminal and JSON otherwise", 0, 0},
};

const size_t lw_setting_count = LW_COUNT(lw_setting_table);

static char *replace_separators(char *text, char separator)
{
    for (char *at = text; (at = strpbrk(at, ".-")) != NULL; at++)
        *at = separator;
    return text;
}

char *lw_setting_flag(struct lw_arena *arena, const char *name)
{
    return replace_separators(lw_text_format(arena, "--%s", name), '-');
}

char *lw_setting_variable(struct lw_arena *arena, const char *name)
{
    char *upper = lw_text_upper(arena, name);
    return replace_separators(lw_text_format(arena, "LOOTWORKS_%s", upper), '_');
}

const struct lw_setting *lw_setting_find(const char *name)
{
    for (size_t i = 0; i < lw_setting_count; i++) {
        if (lw_text_equal(lw_setting_table[i].name, name))
            return &lw_setting_table[i];
    }
    return NULL;
}

void lw_settings_print_help(FILE *stream)
{
    struct lw_arena arena = {0};
    (void)fputs("Settings, also read as LOOTWORKS_<FLAG> and from lootworks.yml:\n", stream);
    for (size_t i = 0; i < lw_setting_count; i++) {
        const struct lw_setting *row = &lw_setting_table[i];
        (void)fprintf(stream, "  %s %s\n      %s", lw_setting_flag(&arena, row->name),
                      row->placeholder, row->help);
        (void)fprintf(stream, *row->fallback != '\0' ? " (%s)\n" : "%s\n", row->fallback);
    }
    (void)fputs("  --redis-workers-WORKER ADDRESS\n"
                "      One worker's own Redis\n"
                "  -X PROPERTY=VALUE\n"
                "      Passed to librdkafka; a secret as -X sasl.password.file=FILE\n",
                stream);
    lw_arena_deinit(&arena);
}
