/* Lists, shows and resolves cases. */
#include "operations/mailbox/cases.h"

#include "decision/input.h"
#include "operations/player.h"

const CasePage *lw_cases_list(struct lw_call *call, const char *player, bool awaiting_saves)
{
    ListCases *query = LW_NEW(call->arena, ListCases);
    const char *subject = "cases";
    query->awaiting_saves = awaiting_saves;
    query->of_subject = player != NULL;
    if (player != NULL && !lw_player_find(call, player, &subject))
        return NULL;
    CasePage *all = LW_NEW(call->arena, CasePage);
    do {
        const CasePage *page = lw_query(call, subject, query);
        if (page == NULL)
            return NULL;
        for (size_t i = 0; i < page->n_cases; i++)
            LW_APPEND(call->arena, all->cases, all->n_cases, page->cases[i]);
        all->partial |= page->partial;
        query->after = page->next;
    } while (*query->after != '\0');
    return all;
}

/* The id is "<worker>:<subject>:<n>:<m>", and a subject may have colons of its own. */
static const char *subject_of(struct lw_call *call, const char *case_id)
{
    char *subject = strchr(lw_text_copy(call->arena, case_id), ':');
    for (int i = 0; i < 2 && subject != NULL; i++) {
        char *last = strrchr(subject + 1, ':');
        if (last != NULL)
            *last = '\0';
        else
            subject = NULL;
    }
    if (subject != NULL && lw_subject_is_well_formed(subject + 1))
        return subject + 1;
    lw_fail(call, LW_FAIL_BAD_INPUT, "'%s' is not a case's id. `lootworks cases list` shows them.",
            case_id);
    return NULL;
}

static bool fail_as_missing_if_so(struct lw_call *call)
{
    if (call->failure.refusal != NULL && lw_text_equal(call->failure.refusal->code, "NO_SUCH_CASE"))
        call->failure.kind = LW_FAIL_NOT_FOUND;
    return false;
}

const Case *lw_case_get(struct lw_call *call, const char *case_id)
{
    ShowCase *query = LW_NEW(call->arena, ShowCase);
    query->case_id = LW_BORROW(case_id);
    const char *subject = subject_of(call, case_id);
    const Case *found = subject != NULL ? lw_query(call, subject, query) : NULL;
    if (found == NULL)
        fail_as_missing_if_so(call);
    return found;
}

bool lw_mailbox_change(struct lw_call *call, struct lw_request *request)
{
    request->fresh_id = call->dry_run;
    return lw_ask_all(call, request, 1) &&
           (request->header->refusal == NULL || lw_refused_as(request, "DRY_RUN") ||
            lw_fail_refused(call, request->header->refusal));
}

bool lw_case_resolve(struct lw_call *call, struct lw_resolution resolution,
                     struct lw_request *answer)
{
    ResolveCase *body = LW_NEW(call->arena, ResolveCase);
    body->case_id = LW_BORROW(resolution.case_id);
    body->reason = lw_call_reason(call);
    body->dry_run = call->dry_run;
    body->resolution = resolution.resolution;
    *answer = (struct lw_request){.subject = subject_of(call, body->case_id), .body = body};
    const char *player = "";
    if (answer->subject == NULL ||
        (resolution.player != NULL && !lw_player_find(call, resolution.player, &player)))
        return false;
    body->player = LW_BORROW(player);
    return lw_mailbox_change(call, answer) || fail_as_missing_if_so(call);
}
