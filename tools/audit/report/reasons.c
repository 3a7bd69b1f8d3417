/* Totals amounts by reason, keeping the largest totals in whatever order the events arrive. */
#include "tools/audit/report/reasons.h"

#include "tools/audit/report/sections.h"

static double by_volume(const void *value)
{
    const struct amounts *amounts = value;
    return (double)(amounts->in + amounts->out);
}

struct lw_map_entry *reasons_ranked(struct lw_arena *arena, const struct reasons *reasons)
{
    return report_ranked(arena, &reasons->amounts, by_volume);
}

static struct amounts *amounts_of(struct reasons *reasons, const char *reason)
{
    struct lw_map_entry *entry = lw_map_enter(&reasons->arena, &reasons->amounts, reason);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(&reasons->arena, struct amounts, 1);
    return entry->value;
}

static void fold_smaller_half(struct reasons *reasons)
{
    struct reasons all = *reasons;
    *reasons = (struct reasons){.others = all.others, .overflowed = true};
    const struct lw_map_entry *ranked = reasons_ranked(&all.arena, &all);
    for (size_t i = 0; i < all.amounts.count; i++)
        amounts_merge(i < REASONS_MAX / 2 ? amounts_of(reasons, ranked[i].key) : &reasons->others,
                      *(const struct amounts *)ranked[i].value);
    reasons_deinit(&all);
}

void reasons_add(struct reasons *reasons, const char *reason, int64_t delta)
{
    amounts_add(amounts_of(reasons, reason), delta);
    if (reasons->amounts.count > REASONS_MAX)
        fold_smaller_half(reasons);
}

void reasons_deinit(struct reasons *reasons)
{
    lw_arena_deinit(&reasons->arena);
}
