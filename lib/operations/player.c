/* Players by UUID or by name, and grants to them. */
#include "operations/player.h"

#include "game/name.h"
#include "game/player.h"
#include "proto/mailbox.h"

enum {
    SHOWN_MAX_BYTES = 60,
};

const char *lw_player_fault(struct lw_arena *arena, const char *text)
{
    const char *shown = lw_text_clip(arena, text, SHOWN_MAX_BYTES);
    if (lw_name_is_selector(text))
        return lw_text_format(arena,
                              "'%s' reads as many players, and there are no selectors. Name each "
                              "player, or use `lootworks online give`. For a player who is really "
                              "called that, give the UUID.",
                              shown);
    if (lw_player_parse_id(arena, text) == NULL && lw_player_name(arena, text) == NULL)
        return lw_text_format(arena, "'%s' is neither a player's UUID nor a player's name.", shown);
    return NULL;
}

bool lw_player_parse(struct lw_call *call, const char *text, const char **uuid, const char **name)
{
    *uuid = lw_player_parse_id(call->arena, text);
    *name = *uuid == NULL ? lw_name_subject(call->arena, text) : NULL;
    const char *fault = lw_player_fault(call->arena, text);
    return fault == NULL || lw_fail(call, LW_FAIL_BAD_INPUT, "%s", fault);
}

struct lw_request lw_player_look_up(struct lw_arena *arena, const char *name)
{
    return (struct lw_request){.subject = lw_name_subject(arena, name),
                               .spelling = name,
                               .body = LW_NEW(arena, LookUpName),
                               .fresh_id = true};
}

bool lw_player_found(struct lw_call *call, const struct lw_request *look_up, const char **uuid)
{
    const Refusal *refusal = look_up->header->refusal;
    if (refusal == NULL) {
        *uuid = ((const NameOwner *)look_up->result)->player;
        return true;
    }
    lw_fail(call, lw_refused_as(look_up, "UNKNOWN_NAME") ? LW_FAIL_NOT_FOUND : LW_FAIL_REFUSED,
            "'%s': %s Check the spelling and any Bedrock prefix, or give the UUID.",
            look_up->spelling, refusal->message);
    call->failure.refusal = refusal;
    return false;
}

static bool find(struct lw_call *call, const char *text, bool must_be_known, const char **uuid)
{
    const char *name;
    if (!lw_player_parse(call, text, uuid, &name))
        return false;
    if (name == NULL)
        return true;
    struct lw_request look_up = lw_player_look_up(call->arena, text);
    return lw_ask_all(call, &look_up, 1) &&
           ((!must_be_known && lw_refused_as(&look_up, "UNKNOWN_NAME")) ||
            lw_player_found(call, &look_up, uuid));
}

bool lw_player_find(struct lw_call *call, const char *text, const char **uuid)
{
    return find(call, text, true, uuid);
}

bool lw_player_find_if_known(struct lw_call *call, const char *text, const char **uuid)
{
    return find(call, text, false, uuid);
}

bool lw_ask_about(struct lw_call *call, const char *player, struct lw_request *request)
{
    return lw_player_find(call, player, &request->subject) && lw_ask(call, request);
}

static bool ask_unless_settled(struct lw_call *call, struct lw_request *request)
{
    return lw_ask_all(call, request, 1) &&
           (request->header->refusal == NULL || lw_was_settled(request) ||
            lw_fail_refused(call, request->header->refusal));
}

/*
 * The mailbox knows no crates or items, so a grant that is about to wait is first tried at its
 * worker. TOO_OLD comes from a worker that knows no dry runs.
 */
static bool could_be_paid(struct lw_call *call, struct lw_request by_name, struct lw_request grant)
{
    by_name.dry_run = true;
    if (!lw_ask_all(call, &by_name, 1))
        return false;
    const NameGrant *answer = by_name.result;
    if (answer == NULL || !answer->taken || by_name.header->repeated)
        return true;
    grant.subject = LW_NOBODY;
    grant.request_id = NULL;
    grant.fresh_id = grant.dry_run = true;
    return lw_ask_all(call, &grant, 1) &&
           (grant.header->refusal == NULL || lw_refused_as(&grant, "TOO_OLD") ||
            lw_fail_refused(call, grant.header->refusal));
}

bool lw_grant(struct lw_call *call, const char *player, struct lw_request *request)
{
    const char *name;
    request->waiting = false;
    if (!lw_player_parse(call, player, &request->subject, &name))
        return false;
    if (name == NULL)
        return ask_unless_settled(call, request);

    /* Its receipt pins the name's owner, so a retry pays the same player or waits again. */
    GrantByName *grant = LW_NEW(call->arena, GrantByName);
    grant->sender_forwards = true;
    lw_message_set_body(grant, request->body);
    if (request->request_id == NULL)
        request->request_id = lw_call_request_id(call);
    struct lw_request by_name = *request;
    by_name.worker = NULL;
    by_name.subject = name;
    by_name.body = grant;
    by_name.spelling = player;
    bool taken = could_be_paid(call, by_name, *request) && ask_unless_settled(call, &by_name);
    request->header = by_name.header;
    const NameGrant *answer = by_name.result;
    if (!taken || answer == NULL)
        return taken;
    request->subject = answer->player;
    request->waiting = answer->taken;
    return request->waiting || ask_unless_settled(call, request);
}
