/* Turns a PLAYER argument into the subject that workers know. */
#include "game/player.h"
#include "cli/ask.h"
#include "game/name.h"
#include "proto/mailbox.h"

enum {
    UUID_DIGITS = 32
};

/* Mojang's API writes UUIDs without dashes. */
const char *cli_uuid(struct lw_arena *arena, const char *text)
{
    const char *id = lw_text_lower(arena, text);
    if (strlen(id) == UUID_DIGITS && strspn(id, "0123456789abcdef") == UUID_DIGITS)
        id = lw_text_format(arena, "%.8s-%.4s-%.4s-%.4s-%s", id, id + 8, id + 12, id + 16, id + 20);
    return lw_player_is_id(id) ? id : NULL;
}

bool cli_player_parse(struct cli_call *call, const char *text, const char **uuid, const char **name)
{
    *uuid = cli_uuid(call->arena, text);
    *name = *uuid == NULL ? lw_name_subject(call->arena, text) : NULL;
    return *uuid != NULL || *name != NULL ||
           cli_usage_error(call, "'%s' is neither a player's UUID nor a player's name.", text);
}

static bool look_up(struct cli_call *call, const char *text, const char *name, const char **uuid)
{
    struct cli_request request = {.worker = "mailbox",
                                  .subject = name,
                                  .body = LW_NEW(call->arena, LookUpName),
                                  .request_id = cli_fresh_id(call->arena)};
    if (!cli_ask_all(call, &request, 1))
        return false;
    const Refusal *refusal = request.header->refusal;
    if (refusal != NULL) {
        cli_put(call, "refusal", lw_json_from_message(refusal, LW_JSON_DEFAULTS));
        return cli_fail(call,
                        "'%s': %s Check the spelling and any Bedrock prefix, or give the UUID.",
                        text, refusal->message);
    }
    *uuid = ((const NameOwner *)request.result)->player;
    return true;
}

bool cli_player(struct cli_call *call, const char *text, const char **uuid)
{
    const char *name;
    return cli_player_parse(call, text, uuid, &name) &&
           (name == NULL || look_up(call, text, name, uuid));
}

bool cli_grant(struct cli_call *call, const char *player, struct cli_request *request, bool *waits)
{
    const char *name;
    *waits = false;
    if (!cli_player_parse(call, player, &request->subject, &name))
        return false;
    if (name != NULL) {
        /* Its receipt pins the name's owner, so a retry pays the same player or waits again. */
        GrantByName *grant = LW_NEW(call->arena, GrantByName);
        grant->sender_forwards = true;
        lw_message_set_body(grant, request->body);
        struct cli_request by_name = {
            .worker = "mailbox", .subject = name, .body = grant, .request_id = request->request_id};
        if (!cli_ask(call, &by_name))
            return false;
        const NameGrant *answer = by_name.result;
        *waits = answer->taken;
        request->subject = answer->player;
        request->request_id = by_name.header->request_id;
    }
    cli_put(call, "waiting", json_boolean(*waits));
    if (*waits)
        cli_print(call, "No player had joined as '%s'. The first who does gets this grant.\n",
                  player);
    return *waits || cli_ask(call, request);
}

bool cli_ask_about_player(struct cli_call *call, struct cli_request *request)
{
    return cli_player(call, cli_text(call, "PLAYER"), &request->subject) && cli_ask(call, request);
}
