/* Zones, dates and times of day in a config file. */
#include "files/yaml_dates.h"

const struct lw_zone *lw_yaml_zone(const struct lw_yaml *node, const char *path,
                                   const struct lw_zone *fallback)
{
    const char *name = lw_yaml_word(node, path, "");
    if (name[0] == '\0')
        return fallback;
    const struct lw_zone *zone;
    const char *fault = lw_zone_find(lw_yaml_arena(node), name, &zone);
    if (fault == NULL)
        return zone;
    lw_yaml_error(lw_yaml_at(node, path), "%s", fault);
    return fallback;
}

bool lw_yaml_date(const struct lw_yaml *node, const char *path, const struct lw_zone *zone,
                  struct lw_date *date)
{
    const char *text = lw_yaml_word(node, path, "");
    if (text[0] == '\0')
        return false;
    const char *fault = lw_date_parse(lw_yaml_arena(node), text, zone, date);
    if (fault != NULL)
        lw_yaml_error(lw_yaml_at(node, path), "%s", fault);
    return fault == NULL;
}

int64_t lw_yaml_time_of_day(const struct lw_yaml *node, const char *path, int64_t fallback_ms)
{
    const char *text = lw_yaml_word(node, path, "");
    if (text[0] == '\0')
        return fallback_ms;
    int64_t ms;
    const char *rest = lw_date_read_time(lw_date_plain_text(lw_yaml_arena(node), text), &ms);
    if (rest != NULL && rest[0] == '\0')
        return ms;
    lw_yaml_error(lw_yaml_at(node, path), "Write a time of day such as 18:00 or 6pm.");
    return fallback_ms;
}
