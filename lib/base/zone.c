/* Time zones, on GLib's GTimeZone. Unlike libc's, it holds many zones and is safe among threads. */
#include "base/zone.h"

#include <stdio.h>
#include <time.h>

#include <glib.h>

#include "base/checked.h"
#include "base/suggest.h"

#define YEAR_9999_END_MS INT64_C(253402300799999)

enum {
    NAME_MAX_BYTES = 64,
    OFFSET_MAX_HOURS = 14,
};

static GTimeZone *glib_zone(const struct lw_zone *zone)
{
    return (GTimeZone *)zone;
}

/* Keeps one copy of each zone for the life of the process, so a config needs no clean-up. */
static const struct lw_zone *load(const char *identifier)
{
    static GMutex lock;
    static GHashTable *zones;
    g_mutex_lock(&lock);
    if (zones == NULL)
        zones = g_hash_table_new(g_str_hash, g_str_equal);
    GTimeZone *zone = g_hash_table_lookup(zones, identifier);
    if (zone == NULL && (zone = g_time_zone_new_identifier(identifier)) != NULL)
        g_hash_table_insert(zones, g_strdup(identifier), zone);
    g_mutex_unlock(&lock);
    return (const struct lw_zone *)zone;
}

/* "+3", "-03", "+0530" or "+5:30". NULL for any other text. */
static const struct lw_zone *load_offset(struct lw_arena *arena, const char *text)
{
    size_t digits = strspn(text + 1, "0123456789");
    bool lacks_zero = digits == 1 || digits == 3;
    const char *padded = lw_text_format(arena, "%c%s%s", text[0], lacks_zero ? "0" : "", text + 1);
    struct tm parts = {0};
    const char *rest = strptime(padded, "%z", &parts);
    long minutes = labs(parts.tm_gmtoff) / 60;
    if (rest == NULL || *rest != '\0' || minutes > OFFSET_MAX_HOURS * 60L)
        return NULL;
    return load(lw_text_format(arena, "%c%02ld:%02ld", text[0], minutes / 60, minutes % 60));
}

/* Offers every Area/City name of tzdata. Returns false if tzdata is not installed. */
static bool offer_names(struct lw_arena *arena, struct lw_suggestion *whole, const char **by_city)
{
    const char *folder = g_getenv("TZDIR") != NULL ? g_getenv("TZDIR") : "/usr/share/zoneinfo";
    FILE *list = fopen(lw_text_format(arena, "%s/tzdata.zi", folder), "re");
    if (list == NULL)
        return false;
    char line[256], name[NAME_MAX_BYTES + 1];
    while (fgets(line, sizeof line, list) != NULL) {
        bool named = sscanf(line, "Z %64s", name) == 1 || sscanf(line, "L %*s %64s", name) == 1;
        if (!named || strchr(name, '/') == NULL)
            continue;
        const char *known = lw_text_copy(arena, name);
        lw_suggest_offer(whole, known);
        if (*by_city == NULL && lw_text_equal_any_case(strrchr(known, '/') + 1, whole->unknown))
            *by_city = known;
    }
    fclose(list);
    return true;
}

static const char *find_named(struct lw_arena *arena, const char *name, const struct lw_zone **zone)
{
    struct lw_suggestion near = {.unknown = name};
    const char *by_city = NULL;
    if (!offer_names(arena, &near, &by_city))
        return "This machine has no time zones. Install the package tzdata.";
    if (near.best != NULL && near.distance == 0 && (*zone = load(near.best)) != NULL)
        return NULL;
    near.best = by_city != NULL ? by_city : near.best;
    return lw_text_format(
        arena, "'%s' is not a time zone such as Europe/Berlin, UTC or UTC-03:00%s",
        lw_text_clip(arena, name, NAME_MAX_BYTES), lw_suggest_ending(arena, &near));
}

const char *lw_zone_find(struct lw_arena *arena, const char *name, const struct lw_zone **zone)
{
    *zone = NULL;
    bool says_utc = strncasecmp(name, "UTC", 3) == 0 || strncasecmp(name, "GMT", 3) == 0;
    const char *offset = says_utc ? name + 3 + strspn(name + 3, " ") : name;
    if ((says_utc && offset[0] == '\0') || lw_text_equal_any_case(name, "Z"))
        return NULL;
    if ((offset[0] == '+' || offset[0] == '-') && (*zone = load_offset(arena, offset)) != NULL)
        return NULL;
    return find_named(arena, name, zone);
}

const char *lw_zone_name(const struct lw_zone *zone)
{
    return zone != NULL ? g_time_zone_get_identifier(glib_zone(zone)) : "UTC";
}

static int64_t clamped(int64_t ms)
{
    return LW_MIN(LW_MAX(ms, 0), YEAR_9999_END_MS);
}

static int64_t offset_ms(const struct lw_zone *zone, int64_t utc_ms)
{
    if (zone == NULL)
        return 0;
    int interval =
        g_time_zone_find_interval(glib_zone(zone), G_TIME_TYPE_UNIVERSAL, clamped(utc_ms) / 1000);
    return g_time_zone_get_offset(glib_zone(zone), interval) * INT64_C(1000);
}

int64_t lw_zone_local_ms(const struct lw_zone *zone, int64_t utc_ms)
{
    return lw_saturating_add(utc_ms, offset_ms(zone, utc_ms));
}

int64_t lw_zone_utc_ms(const struct lw_zone *zone, int64_t local_ms)
{
    /* No zone changes its offset twice in two days, so one of these two is in force. */
    int64_t before_ms = offset_ms(zone, local_ms - LW_DAY_MS);
    int64_t after_ms = offset_ms(zone, local_ms + LW_DAY_MS);
    if (before_ms == after_ms || offset_ms(zone, local_ms - before_ms) == before_ms)
        return local_ms - before_ms;
    if (offset_ms(zone, local_ms - after_ms) == after_ms)
        return local_ms - after_ms;
    gint64 skip_end_s = local_ms / 1000;
    g_time_zone_adjust_time(glib_zone(zone), G_TIME_TYPE_DAYLIGHT, &skip_end_s);
    return skip_end_s * 1000 - after_ms;
}

int64_t lw_zone_day(const struct lw_zone *zone, int64_t utc_ms)
{
    return clamped(lw_zone_local_ms(zone, utc_ms)) / LW_DAY_MS;
}

char *lw_zone_format(struct lw_arena *arena, const struct lw_zone *zone, int64_t utc_ms)
{
    time_t seconds = clamped(lw_zone_local_ms(zone, utc_ms)) / 1000;
    struct tm parts;
    char text[32];
    size_t size = strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", gmtime_r(&seconds, &parts));
    return lw_text_format(arena, "%.*s %s", (int)size - (parts.tm_sec == 0 ? 3 : 0), text,
                          lw_zone_name(zone));
}
