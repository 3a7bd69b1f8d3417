/* Judges the gathered values and fills in the settings. */
#include "settings/settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/text.h"
#include "settings/address.h"
#include "settings/passthrough.h"
#include "settings/secrets.h"
#include "settings/sources.h"
#include "settings/table.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

/* The word's place among the choices, or -1. */
static int choice_index(const char *choices, const char *word)
{
    for (int index = 0;; index++) {
        size_t size = strcspn(choices, "|");
        if (size == strlen(word) && strncasecmp(choices, word, size) == 0)
            return index;
        if (choices[size] == '\0')
            return -1;
        choices += size + 1;
    }
}

static bool parse_number(const struct lw_setting *row, const char *text, int64_t *number,
                         struct lw_error *error)
{
    char *unit;
    errno = 0;
    *number = strtoll(text, &unit, 10);
    bool valid = errno == 0 && isdigit((unsigned char)*text);
    if (valid && *unit != '\0') {
        int index = choice_index("K|KB|Ki|KiB|M|MB|Mi|MiB|G|GB|Gi|GiB", unit + strspn(unit, " "));
        valid = row->kind == LW_SETTING_BYTES && index >= 0 &&
                lw_checked_mul(*number, INT64_C(1024) << (index / 4 * 10), number);
    }
    if (valid && *number >= row->min && *number <= row->max)
        return true;
    if (row->kind == LW_SETTING_BYTES)
        return lw_error_set(error, "must be a size up to 1024GiB, such as 64MiB, not '%s'.", text);
    return lw_error_set(error, "must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'.",
                        row->min, row->max, text);
}

static bool check_address(const char *text, int min_port, struct lw_error *error)
{
    struct lw_address address;
    if (lw_address_parse(text, &address) && address.port >= min_port)
        return true;
    if (strchr(text, '@') != NULL || strstr(text, "://") != NULL)
        return lw_error_set(error, "must be HOST:PORT, not a URL. Users, passwords and TLS have "
                                   "settings of their own.");
    return lw_error_set(error, "must be HOST:PORT, not '%s'.", text);
}

/* Returns the list without spaces, or NULL. */
static const char *parse_addresses(struct lw_arena *arena, const char *text, struct lw_error *error)
{
    size_t count;
    char **parts = lw_text_split(arena, text, ',', &count);
    for (size_t i = 0; i < count; i++) {
        parts[i] = lw_text_trim(arena, parts[i]);
        if (!check_address(parts[i], 1, error))
            return NULL;
    }
    return lw_text_join(arena, (const char *const *)parts, count, ",");
}

/* Returns the address, or a cluster's list of them without spaces. NULL on failure. */
static const char *parse_redis(struct lw_arena *arena, const char *text, struct lw_error *error)
{
    if (lw_text_equal(text, LW_ADDRESS_SENTINEL)) {
        lw_error_set(error, "needs the master's name after 'sentinel:'.");
        return NULL;
    }
    if (*text == '/' || lw_text_starts_with(text, LW_ADDRESS_SENTINEL))
        return text;
    return parse_addresses(arena, text, error);
}

static bool parse_switch(const char *text, bool *on, struct lw_error *error)
{
    *on = choice_index("on|true|yes|1", text) >= 0;
    return *on || *text == '\0' || choice_index("off|false|no|0", text) >= 0 ||
           lw_error_set(error, "must be on or off, not '%s'.", text);
}

static bool check_text(const struct lw_setting *row, const char *text, struct lw_error *error)
{
    switch (row->kind) {
    case LW_SETTING_NAME:
        if (*text != '\0' && strlen(text) <= LW_SETTING_NAME_MAX_BYTES &&
            text[strspn(text, NAME_CHARACTERS)] == '\0')
            return true;
        return lw_error_set(error, "must be 1 to %d letters, digits and \"._-\", not '%s'.",
                            LW_SETTING_NAME_MAX_BYTES, text);
    case LW_SETTING_CHOICE:
        return choice_index(row->placeholder, text) >= 0 ||
               lw_error_set(error, "must be one of %s, not '%s'.", row->placeholder, text);
    case LW_SETTING_LISTEN:
        return lw_text_equal(text, "off") || check_address(text, 0, error);
    default:
        return true;
    }
}

static bool assign(struct lw_settings *settings, const struct lw_setting *row, const char *text,
                   struct lw_error *error)
{
    void *field = (char *)settings + row->field;
    if (row->kind == LW_SETTING_NUMBER || row->kind == LW_SETTING_BYTES)
        return parse_number(row, text, field, error);
    if (row->kind == LW_SETTING_SWITCH)
        return parse_switch(text, field, error);
    if (*text == '\0' && *row->fallback == '\0' && row->kind != LW_SETTING_NAME)
        text = "";
    else if (row->kind == LW_SETTING_SECRET_FILE)
        text = lw_secret_read(&settings->arena, text, error);
    else if (row->kind == LW_SETTING_ADDRESSES)
        text = parse_addresses(&settings->arena, text, error);
    else if (row->kind == LW_SETTING_REDIS)
        text = parse_redis(&settings->arena, text, error);
    else if (!check_text(row, text, error))
        return false;
    *(const char **)field = text;
    return text != NULL;
}

/* Two processes with one name would fence each other, so the host's name alone will not do. */
static const char *default_instance(struct lw_arena *arena)
{
    char host[64] = "";
    (void)gethostname(host, sizeof host - 1);
    return lw_text_format(arena, "%.*s-%d", (int)strspn(host, NAME_CHARACTERS), host,
                          (int)getpid());
}

static bool accept_value(struct lw_settings *settings, struct lw_setting_value value,
                         struct lw_error *error)
{
    const struct lw_setting *row = lw_setting_find(value.name);
    bool valid;
    if (strlen(value.text) > LW_SETTING_TEXT_MAX_BYTES ||
        !lw_text_is_utf8(lw_text_bytes(value.text)))
        valid = lw_error_set(error, "must be UTF-8 text of at most 16 KiB.");
    else if (lw_text_starts_with(value.name, LW_SETTING_KAFKA_FAMILY))
        valid = lw_passthrough_add(settings, &value, error);
    else if (lw_text_has_control(value.text))
        valid = lw_error_set(error, "has a line break or another control character.");
    else if (row != NULL)
        valid = assign(settings, row, value.text, error);
    else
        valid = (value.text = parse_redis(&settings->arena, value.text, error)) != NULL;
    if (!valid)
        return lw_error_set(error, "%s: %s: %s", value.source, value.name, error->text);
    LW_APPEND(&settings->arena, settings->values, settings->value_count, value);
    return true;
}

static bool accept_all(struct lw_settings *settings, const struct lw_offers *offers,
                       struct lw_error *error)
{
    for (size_t i = 0; i < lw_setting_count; i++) {
        const struct lw_setting *row = &lw_setting_table[i];
        const struct lw_setting_value *given = lw_offers_find(offers, row->name);
        struct lw_setting_value value = {row->name, row->fallback, "default"};
        if (lw_text_equal(row->name, "instance"))
            value.text = default_instance(&settings->arena);
        if (!accept_value(settings, given != NULL ? *given : value, error))
            return false;
    }
    for (size_t i = 0; i < offers->count; i++) {
        const struct lw_setting_value *value = &offers->items[i];
        if (lw_setting_find(value->name) == NULL && lw_offers_find(offers, value->name) == value &&
            !accept_value(settings, *value, error))
            return false;
    }
    return true;
}

static bool check_together(const struct lw_settings *settings, struct lw_error *error)
{
    const struct lw_redis_settings *redis = &settings->redis;
    if (*redis->user != '\0' && *redis->password == '\0')
        return lw_error_set(error, "redis.user needs redis.password-file.");
    if (*redis->sentinel_user != '\0' && *redis->sentinel_password == '\0')
        return lw_error_set(error, "redis.sentinel-user needs redis.sentinel-password-file.");
    for (size_t i = 0; i < settings->value_count; i++) {
        const struct lw_setting_value *value = &settings->values[i];
        bool address = lw_text_equal(value->name, "redis.address") ||
                       lw_text_starts_with(value->name, LW_SETTING_REDIS_FAMILY);
        if (address && lw_text_starts_with(value->text, LW_ADDRESS_SENTINEL) &&
            *redis->sentinels == '\0')
            return lw_error_set(error, "%s: %s: '%s' needs redis.sentinels.", value->source,
                                value->name, value->text);
    }
    return true;
}

/* Whoever names a certificate wants TLS, and must not get a plain connection by omission. */
static bool settle_redis_tls(struct lw_settings *settings, const struct lw_offers *offers,
                             struct lw_error *error)
{
    struct lw_redis_settings *redis = &settings->redis;
    bool has_key = *redis->key_file != '\0' || *redis->key_password != '\0';
    if (has_key && *redis->certificate_file == '\0')
        return lw_error_set(error, "redis.key-file and redis.key-password-file need "
                                   "redis.certificate-file.");
    const struct lw_setting_value *chosen = lw_offers_find(offers, "redis.tls");
    if (chosen == NULL || *chosen->text == '\0')
        redis->tls = *redis->ca_file != '\0' || *redis->server_name != '\0' ||
                     *redis->certificate_file != '\0';
    return true;
}

bool lw_settings_load(struct lw_settings *settings, const struct lw_settings_input *input,
                      struct lw_error *error)
{
    *settings = (struct lw_settings){0};
    struct lw_offers offers = {0};
    return lw_offers_gather(&settings->arena, input, &offers, error) &&
           accept_all(settings, &offers, error) && check_together(settings, error) &&
           settle_redis_tls(settings, &offers, error);
}

void lw_settings_init(struct lw_settings *settings)
{
    *settings = (struct lw_settings){0};
    struct lw_error error;
    LW_ASSERT(accept_all(settings, &(struct lw_offers){0}, &error));
}

void lw_settings_deinit(struct lw_settings *settings)
{
    lw_arena_deinit(&settings->arena);
    *settings = (struct lw_settings){0};
}

struct lw_redis_settings lw_settings_redis(const struct lw_settings *settings, const char *worker)
{
    struct lw_redis_settings redis = settings->redis;
    for (size_t i = 0; i < settings->value_count; i++) {
        const struct lw_setting_value *value = &settings->values[i];
        if (lw_text_starts_with(value->name, LW_SETTING_REDIS_FAMILY) &&
            lw_text_equal(value->name + strlen(LW_SETTING_REDIS_FAMILY), worker))
            redis.address = value->text;
    }
    return redis;
}

struct lw_log_options lw_settings_log(const struct lw_settings *settings, const char *program)
{
    /* The table lists the choices in the order of the log's enums. */
    int level = choice_index(lw_setting_find("log.level")->placeholder, settings->log_level);
    int format = choice_index(lw_setting_find("log.format")->placeholder, settings->log_format);
    LW_ASSERT(level >= 0 && format >= 0);
    return (struct lw_log_options){(enum lw_log_level)level, (enum lw_log_format)format, program,
                                   NULL};
}
