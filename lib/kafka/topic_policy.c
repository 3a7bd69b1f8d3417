/*
 * A policy's refusal is free text, and may not name the setting. So this first finds any
 * configuration that is allowed, and then adds the other settings back one at a time.
 */
#include "kafka/topic_policy.h"

#include "base/text.h"

struct search {
    struct lw_arena *arena;
    const struct lw_map *wanted;
    bool *kept; /* For each entry of `wanted`. */
    lw_policy_ask *ask;
    void *context;
};

static struct lw_map kept_config(const struct search *search)
{
    struct lw_map config = {0};
    for (size_t i = 0; i < search->wanted->count; i++)
        if (search->kept[i])
            lw_map_put(search->arena, &config, search->wanted->entries[i].key,
                       search->wanted->entries[i].value);
    return config;
}

static enum lw_policy_answer try_kept(const struct search *search, struct lw_error *error)
{
    struct lw_map config = kept_config(search);
    return search->ask(search->context, &config, error);
}

/* Without compaction a state topic deletes rows, so it is better not created at all. */
static bool is_essential(const struct lw_map_entry *entry)
{
    return lw_text_equal(entry->key, "cleanup.policy") && !lw_text_equal(entry->value, "delete");
}

/* Leaves out the settings that the refusal names, or with NULL all. False if that is none. */
static bool leave_out(struct search *search, const char *refusal)
{
    bool any = false;
    for (size_t i = 0; i < search->wanted->count; i++) {
        const struct lw_map_entry *entry = &search->wanted->entries[i];
        if (search->kept[i] && !is_essential(entry) &&
            (refusal == NULL || strstr(refusal, entry->key) != NULL)) {
            search->kept[i] = false;
            any = true;
        }
    }
    return any;
}

bool lw_topic_policy_fit(struct lw_arena *arena, struct lw_map *config, lw_policy_ask *ask,
                         void *context, struct lw_error *error)
{
    struct search search = {arena, config, LW_ALLOC(arena, bool, config->count), ask, context};
    for (size_t i = 0; i < config->count; i++)
        search.kept[i] = true;
    enum lw_policy_answer answer = try_kept(&search, error);
    while (answer == LW_POLICY_REFUSES &&
           (leave_out(&search, error->text) || leave_out(&search, NULL)))
        answer = try_kept(&search, error);
    if (answer != LW_POLICY_ALLOWS)
        return false;
    for (size_t i = 0; i < config->count; i++) {
        if (search.kept[i])
            continue;
        search.kept[i] = true;
        answer = try_kept(&search, error);
        if (answer == LW_POLICY_FAILED)
            return false;
        search.kept[i] = answer == LW_POLICY_ALLOWS;
    }
    *config = kept_config(&search);
    return true;
}
