/*
 * The evidence in a player's save: records hand-overs and stakes in it, and answers the mailbox's
 * questions from it.
 */
#include <stdlib.h>

#include "base/checked.h"
#include "client/state.h"

enum {
    MARKS_MAX = 384 /* Two windows of hand-overs, and as many stakes as one. */
};

static void drop_mark(struct lw_stay *stay, size_t index)
{
    free(stay->marks[index].id);
    stay->mark_count--;
    memmove(&stay->marks[index], &stay->marks[index + 1],
            (stay->mark_count - index) * sizeof *stay->marks);
}

static void add_mark(struct lw_stay *stay, const SaveMark *mark)
{
    if (stay->mark_count == MARKS_MAX) {
        stay->forgotten_visit = LW_MAX(stay->forgotten_visit, stay->marks[0].visit);
        drop_mark(stay, 0);
    }
    stay->marks = realloc(stay->marks, (stay->mark_count + 1) * sizeof *stay->marks);
    LW_ASSERT(stay->marks != NULL);
    SaveMark *added = &stay->marks[stay->mark_count++];
    *added = *mark;
    added->id = lw_strdup(mark->id);
    added->base.n_unknown_fields = 0;
}

/* The count of marks if there is none such. */
static size_t find_mark(const struct lw_stay *stay, const char *id)
{
    size_t index = 0;
    while (index < stay->mark_count && !lw_text_equal(stay->marks[index].id, id))
        index++;
    return index;
}

void lw_stay_clear(struct lw_stay *stay)
{
    while (stay->mark_count > 0)
        drop_mark(stay, stay->mark_count - 1);
    free(stay->marks);
    lw_arena_deinit(&stay->arena);
    *stay = (struct lw_stay){.id = stay->id};
}

void lw_stay_begin(struct lw_client *client, struct lw_presence *presence,
                   const struct lw_bytes *evidence)
{
    struct lw_stay *stay = &presence->stay;
    uint64_t unrooted_id = stay->rooted ? 0 : stay->save_id;
    struct lw_arena arena = {0};
    lw_stay_clear(stay);
    free(stay->id);
    stay->id = lw_strdup(lw_client_new_id(client, &arena));
    stay->rooted = true;
    if (evidence != NULL) {
        const SaveEvidence *loaded = LW_UNPACK(&arena, SaveEvidence, *evidence);
        if (loaded == NULL || loaded->save_id == 0)
            loaded = LW_NEW(&arena, SaveEvidence);
        stay->rooted = loaded->save_id != 0 && loaded->save_id != unrooted_id;
        stay->save_id = loaded->save_id != 0 ? loaded->save_id : lw_client_random(client) | 1;
        stay->number = loaded->visits + 1;
        stay->forgotten_visit = loaded->forgotten_visit;
        for (size_t i = 0; i < loaded->n_marks; i++)
            add_mark(stay, loaded->marks[i]);
        client->stays_need_saves |= !stay->rooted;
        lw_stay_store(client, presence);
    }
    lw_arena_deinit(&arena);
}

Visit *lw_stay_visit(struct lw_arena *arena, const struct lw_stay *stay)
{
    Visit *visit = LW_NEW(arena, Visit);
    visit->id = stay->id;
    visit->save_id = stay->save_id;
    visit->number = stay->number;
    return visit;
}

void lw_stay_store(struct lw_client *client, const struct lw_presence *presence)
{
    const struct lw_stay *stay = &presence->stay;
    if (stay->save_id == 0)
        return;
    struct lw_arena arena = {0};
    SaveEvidence *evidence = LW_NEW(&arena, SaveEvidence);
    evidence->save_id = stay->save_id;
    evidence->visits = stay->number;
    evidence->forgotten_visit = stay->forgotten_visit;
    evidence->visit_id = stay->id;
    evidence->changes = stay->changes;
    for (size_t i = 0; i < stay->mark_count; i++)
        LW_APPEND(&arena, evidence->marks, evidence->n_marks, &stay->marks[i]);
    const struct lw_client_game *game = &client->options.game;
    game->store_evidence(game->context, presence->player, lw_message_pack(&arena, evidence));
    lw_arena_deinit(&arena);
}

void lw_stay_mark(struct lw_client *client, struct lw_presence *presence, const char *id,
                  bool is_stake, bool unfinished)
{
    struct lw_stay *stay = &presence->stay;
    size_t index = find_mark(stay, id);
    if (index == stay->mark_count) {
        SaveMark mark;
        protobuf_c_message_init(LW_DESCRIPTOR(SaveMark), &mark);
        mark.id = LW_BORROW(id);
        mark.visit = stay->number;
        mark.is_stake = is_stake;
        add_mark(stay, &mark);
        index = stay->mark_count - 1;
    }
    stay->marks[index].unfinished = unfinished;
    lw_stay_store(client, presence);
}

void lw_stay_forget(struct lw_client *client, const struct lw_client_entry *entry)
{
    struct lw_presence *presence = entry->needs_proof && entry->once_saved.worker == NULL
                                       ? lw_presence_in(client, entry->subject, entry->visit_id)
                                       : NULL;
    if (presence == NULL)
        return;
    struct lw_stay *stay = &presence->stay;
    size_t index =
        find_mark(stay, *entry->request_id != '\0' ? entry->request_id : entry->lane->key);
    if (index < stay->mark_count && !stay->marks[index].unfinished)
        drop_mark(stay, index);
}

void lw_stay_forget_earlier_handovers(struct lw_stay *stay)
{
    for (size_t i = stay->mark_count; i-- > 0;)
        if (!stay->marks[i].is_stake && stay->marks[i].visit < stay->number)
            drop_mark(stay, i);
}

static SaveFinding find(const struct lw_stay *stay, const SaveQuestion *question)
{
    size_t index = find_mark(stay, question->mark);
    if (index < stay->mark_count)
        return stay->marks[index].unfinished ? SAVE_FINDING_UNSPECIFIED : SAVE_FINDING_MOVED;
    return stay->forgotten_visit < question->visit->number ? SAVE_FINDING_NOT_MOVED
                                                           : SAVE_FINDING_UNSPECIFIED;
}

void lw_stay_answer(struct lw_client *client, struct lw_presence *presence)
{
    struct lw_stay *stay = &presence->stay;
    for (size_t i = 0; i < stay->question_count; i++) {
        SaveQuestion *question = stay->questions[i];
        /* A hand-over that is under way here gets an answer of its own. */
        if (question->visit == NULL || (lw_text_equal(question->visit->id, stay->id) &&
                                        lw_entry_find(client, question->mark, "") != NULL))
            continue;
        ReportSave *report = LW_NEW(&stay->arena, ReportSave);
        report->answer = question;
        question->finding = find(stay, question);
        lw_client_tell(client, presence->player, report);
    }
    stay->questions = NULL;
    stay->question_count = 0;
    lw_arena_deinit(&stay->arena);
    stay->arena = (struct lw_arena){0};
}

/* Only a visit that still lasts is sure to be later than the one that is asked about. */
void lw_stay_asked(struct lw_client *client, const char *player, const CheckSave *check)
{
    struct lw_presence *presence = lw_presence_in(client, player, check->visit_id);
    if (presence == NULL)
        return;
    struct lw_stay *stay = &presence->stay;
    for (size_t i = 0; i < check->n_questions; i++)
        LW_APPEND(&stay->arena, stay->questions, stay->question_count,
                  lw_message_clone(&stay->arena, check->questions[i]));
    if (stay->proved)
        lw_stay_answer(client, presence);
    else
        client->stays_need_saves = true;
}
