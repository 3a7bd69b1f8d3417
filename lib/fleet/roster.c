/* Joins a group's members with their cards. */
#include "fleet/roster.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"

static struct roster_instance *instance_named(struct lw_arena *arena, struct roster *roster,
                                              const char *name)
{
    for (size_t i = 0; i < roster->count; i++) {
        if (lw_text_equal(roster->instances[i].name, name))
            return &roster->instances[i];
    }
    LW_APPEND(arena, roster->instances, roster->count, {.name = name});
    return &roster->instances[roster->count - 1];
}

struct lw_fleet roster_open_fleet(struct lw_arena *arena, const struct lw_settings *settings,
                                  const char *worker)
{
    return (struct lw_fleet){arena, lw_redis_open(lw_settings_redis(settings, worker)),
                             settings->prefix, worker};
}

static void add_cards(struct lw_arena *arena, const struct lw_settings *settings,
                      struct roster *roster)
{
    struct lw_fleet fleet = roster_open_fleet(arena, settings, roster->worker);
    struct lw_map cards;
    struct lw_error error;
    if (!lw_fleet_cards(&fleet, &cards, &error))
        roster->redis_failure = lw_text_copy(arena, error.text);
    roster->read_at_ms = lw_clock_wall_ms();
    lw_redis_close(fleet.redis);
    for (size_t i = 0; i < cards.count; i++)
        instance_named(arena, roster, cards.entries[i].key)->card = cards.entries[i].value;
}

static int by_name(const void *a, const void *b)
{
    return strverscmp(((const struct roster_instance *)a)->name,
                      ((const struct roster_instance *)b)->name);
}

bool roster_read(struct lw_arena *arena, rd_kafka_t *kafka, const struct lw_settings *settings,
                 const char *worker, struct roster *roster, struct lw_error *error)
{
    struct lw_census group;
    if (!lw_census_take(arena, kafka, settings, worker, &group, error))
        return false;
    *roster = (struct roster){.worker = worker, .rebalancing = group.rebalancing};
    for (size_t i = 0; i < group.member_count; i++) {
        /* A process that was killed stays a member for a while, beside its successor. */
        struct roster_instance *instance = instance_named(arena, roster, group.members[i].instance);
        if (instance->member == NULL || instance->member->partition_count == 0)
            instance->member = &group.members[i];
    }
    add_cards(arena, settings, roster);
    if (roster->count > 1)
        qsort(roster->instances, roster->count, sizeof *roster->instances, by_name);
    return true;
}

const char *roster_trouble(const struct roster *roster, const struct roster_instance *instance)
{
    if (instance->card == NULL && roster->redis_failure != NULL)
        return "Unknown, since Redis does not answer.";
    if (instance->card == NULL)
        return "Silent: it was killed, is stalled, or cannot reach this Redis.";
    if (*instance->card->not_ready != '\0')
        return instance->card->not_ready;
    return instance->member == NULL ? "Not in the consumer group." : NULL;
}

bool roster_differs(const struct roster *roster, size_t field)
{
    const char *first = NULL;
    for (size_t i = 0; i < roster->count; i++) {
        const char *card = (const char *)roster->instances[i].card;
        if (card == NULL)
            continue;
        const char *text = *(const char *const *)(const void *)(card + field);
        if (first != NULL && !lw_text_equal(first, text))
            return true;
        first = text;
    }
    return false;
}
