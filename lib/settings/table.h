/* The one table of settings, which feeds loading, --help, `config show` and the reference page. */
#pragma once

#include "settings/settings.h"

/* Two families of settings have a name of the user's after the dot. */
#define LW_SETTING_KAFKA_FAMILY "librdkafka."
#define LW_SETTING_REDIS_FAMILY "redis.workers."

enum {
    LW_SETTING_NAME_MAX_BYTES = 100, /* Of a prefix or an instance. */
    LW_SETTING_TEXT_MAX_BYTES = 16 * 1024,
};

enum lw_setting_kind {
    LW_SETTING_TEXT,
    LW_SETTING_NAME,   /* Letters, digits and "._-". */
    LW_SETTING_CHOICE, /* One of the words of `placeholder`, which '|' separates. */
    LW_SETTING_SWITCH, /* The field is a bool. */
    LW_SETTING_NUMBER,
    LW_SETTING_BYTES,
    LW_SETTING_PATH,
    LW_SETTING_SECRET_FILE, /* The field gets what the file holds. */
    LW_SETTING_ADDRESSES,
    LW_SETTING_REDIS,
    LW_SETTING_LISTEN,
};

struct lw_setting {
    const char *name;
    enum lw_setting_kind kind;
    size_t field; /* Its offset in struct lw_settings. */
    const char *placeholder;
    const char *fallback;
    const char *help;
    int64_t min;
    int64_t max;
};

extern const struct lw_setting lw_setting_table[];
extern const size_t lw_setting_count;

/* "redis.password-file" is "--redis-password-file" and "LOOTWORKS_REDIS_PASSWORD_FILE". */
char *lw_setting_flag(struct lw_arena *arena, const char *name);
char *lw_setting_variable(struct lw_arena *arena, const char *name);

/* NULL if the table has no such row. */
const struct lw_setting *lw_setting_find(const char *name);
