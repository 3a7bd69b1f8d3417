/* Some events in order of time. */
#include "audit/story.h"

#include <stdlib.h>

#include "base/message.h"
#include "base/text.h"
#include "game/player.h"

/* At the same moment, the mailbox comes after the worker that sent it something. */
static int by_time(const void *left, const void *right)
{
    const AuditEvent *a = *(const AuditEvent *const *)left;
    const AuditEvent *b = *(const AuditEvent *const *)right;
    if (a->decided_at_ms != b->decided_at_ms)
        return a->decided_at_ms < b->decided_at_ms ? -1 : 1;
    int order = lw_text_equal(a->worker, "mailbox") - lw_text_equal(b->worker, "mailbox");
    order = order != 0 ? order : strcmp(a->worker, b->worker);
    order = order != 0 ? order : strcmp(a->subject, b->subject);
    return order != 0 ? order : (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void append(struct story *story, const AuditEvent *event)
{
    LW_APPEND(&story->arena, story->events, story->count, lw_message_clone(&story->arena, event));
}

void story_sort(struct story *story)
{
    if (story->count > 1)
        qsort(story->events, story->count, sizeof(*story->events), by_time);
    if (story->count <= story->limit)
        return;
    struct story kept = {.limit = story->limit, .total = story->total};
    for (size_t i = story->count - story->limit; i < story->count; i++)
        append(&kept, story->events[i]);
    story_deinit(story);
    *story = kept;
}

void story_add(struct story *story, const AuditEvent *event)
{
    story->total++;
    append(story, event);
    if (story->count > 2 * story->limit)
        story_sort(story);
}

void story_deinit(struct story *story)
{
    lw_arena_deinit(&story->arena);
    *story = (struct story){.limit = story->limit};
}

AuditEvent *story_narrow(struct lw_arena *arena, const AuditEvent *event,
                         const struct lw_map *subjects)
{
    AuditEvent *part = lw_arena_copy(arena, event, sizeof(*event));
    part->n_flows = part->n_sent = part->n_rolls = part->n_facts = 0;
    for (size_t i = 0; i < event->n_flows; i++)
        if (lw_map_get(subjects, event->flows[i]->player) != NULL)
            LW_APPEND_COPY(arena, part->flows, part->n_flows, event->flows[i]);
    for (size_t i = 0; i < event->n_sent; i++)
        if (lw_map_get(subjects, event->sent[i]->subject) != NULL)
            LW_APPEND_COPY(arena, part->sent, part->n_sent, event->sent[i]);
    /* A payout has a fact for each damager, which starts with the player's UUID. */
    for (size_t i = 0; i < event->n_facts; i++) {
        const char *value = event->facts[i]->value;
        const char *first = lw_arena_copy(arena, value, strcspn(value, " "));
        if (!lw_player_is_id(first) || lw_map_get(subjects, first) != NULL)
            LW_APPEND_COPY(arena, part->facts, part->n_facts, event->facts[i]);
    }
    return part;
}
