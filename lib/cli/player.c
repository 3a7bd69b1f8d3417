/* Turns a PLAYER argument into the subject that workers know. */
#include "game/player.h"
#include "cli/ask.h"
#include "game/name.h"
#include "proto/mailbox.h"

enum {
    UUID_DIGITS = 32,
    SHOWN_MAX_BYTES = 60,
};

/* Mojang's API writes UUIDs without dashes. */
const char *cli_uuid(struct lw_arena *arena, const char *text)
{
    const char *id = lw_text_lower(arena, text);
    if (strlen(id) == UUID_DIGITS && strspn(id, "0123456789abcdef") == UUID_DIGITS)
        id = lw_text_format(arena, "%.8s-%.4s-%.4s-%.4s-%s", id, id + 8, id + 12, id + 16, id + 20);
    return lw_player_is_id(id) ? id : NULL;
}

const char *cli_player_fault(struct lw_arena *arena, const char *text)
{
    const char *shown = lw_text_clip(arena, text, SHOWN_MAX_BYTES);
    if (lw_name_is_selector(text))
        return lw_text_format(arena,
                              "'%s' reads as many players, and there are no selectors. Name each "
                              "player. For a player who is really called that, give the UUID.",
                              shown);
    if (cli_uuid(arena, text) == NULL && lw_player_name(arena, text) == NULL)
        return lw_text_format(arena, "'%s' is neither a player's UUID nor a player's name.", shown);
    return NULL;
}

bool cli_player_parse(struct cli_call *call, const char *text, const char **uuid, const char **name)
{
    *uuid = cli_uuid(call->arena, text);
    *name = *uuid == NULL ? lw_name_subject(call->arena, text) : NULL;
    const char *fault = cli_player_fault(call->arena, text);
    return fault == NULL || cli_usage_error(call, "%s", fault);
}

struct cli_request cli_name_look_up(struct lw_arena *arena, const char *name)
{
    return (struct cli_request){.worker = "mailbox",
                                .subject = lw_name_subject(arena, name),
                                .spelling = name,
                                .body = LW_NEW(arena, LookUpName),
                                .request_id = cli_fresh_id(arena)};
}

static bool refuse_name(struct cli_call *call, const struct cli_request *look_up)
{
    const Refusal *refusal = look_up->header->refusal;
    cli_put(call, "refusal", lw_json_from_message(refusal, LW_JSON_DEFAULTS));
    return cli_fail(call, "'%s': %s Check the spelling and any Bedrock prefix, or give the UUID.",
                    look_up->spelling, refusal->message);
}

bool cli_name_is_clear(struct cli_call *call, const struct cli_request *look_up)
{
    const Refusal *refusal = look_up->header->refusal;
    return refusal == NULL || lw_text_equal(refusal->code, "UNKNOWN_NAME") ||
           refuse_name(call, look_up);
}

static bool look_up(struct cli_call *call, const char *text, const char **uuid)
{
    struct cli_request request = cli_name_look_up(call->arena, text);
    if (!cli_ask_all(call, &request, 1))
        return false;
    if (request.header->refusal != NULL)
        return refuse_name(call, &request);
    *uuid = ((const NameOwner *)request.result)->player;
    return true;
}

bool cli_player(struct cli_call *call, const char *text, const char **uuid)
{
    const char *name;
    return cli_player_parse(call, text, uuid, &name) && (name == NULL || look_up(call, text, uuid));
}

/*
 * The mailbox knows no crates or items, so a grant that is about to wait is first tried at its
 * worker. TOO_OLD comes from a worker that knows no dry runs.
 */
static bool could_be_paid(struct cli_call *call, struct cli_request by_name,
                          struct cli_request grant)
{
    by_name.dry_run = true;
    if (!cli_ask_all(call, &by_name, 1))
        return false;
    const NameGrant *answer = by_name.result;
    if (answer == NULL || !answer->taken || by_name.header->repeated)
        return true;
    grant.subject = CLI_NOBODY;
    grant.request_id = cli_fresh_id(call->arena);
    grant.dry_run = true;
    if (!cli_ask_all(call, &grant, 1))
        return false;
    const Refusal *refusal = grant.header->refusal;
    return refusal == NULL || lw_text_equal(refusal->code, "TOO_OLD") || cli_refused(call, refusal);
}

bool cli_grant(struct cli_call *call, const char *player, struct cli_request *request, bool *waits)
{
    const char *name;
    bool repeated = false;
    *waits = false;
    if (!cli_player_parse(call, player, &request->subject, &name))
        return false;
    if (name != NULL) {
        /* Its receipt pins the name's owner, so a retry pays the same player or waits again. */
        GrantByName *grant = LW_NEW(call->arena, GrantByName);
        grant->sender_forwards = true;
        lw_message_set_body(grant, request->body);
        struct cli_request by_name = {.worker = "mailbox",
                                      .subject = name,
                                      .body = grant,
                                      .spelling = player,
                                      .request_id = cli_request_id(call)};
        if (!could_be_paid(call, by_name, *request) || !cli_ask(call, &by_name))
            return false;
        const NameGrant *answer = by_name.result;
        *waits = answer->taken;
        repeated = by_name.header->repeated;
        request->subject = answer->player;
        request->request_id = by_name.header->request_id;
    }
    cli_put(call, "waiting", json_boolean(*waits));
    if (*waits && repeated)
        cli_print(call,
                  "The mailbox took this grant for '%s' when it first came. `lootworks trace` "
                  "shows what became of it.\n",
                  player);
    else if (*waits)
        cli_print(call, "No player had joined as '%s'. The first who does %s this grant.\n", player,
                  cli_has(call, "--dry-run") ? "would get" : "gets");
    return *waits || cli_ask(call, request);
}

bool cli_ask_about_player(struct cli_call *call, struct cli_request *request)
{
    return cli_player(call, cli_text(call, "PLAYER"), &request->subject) && cli_ask(call, request);
}
