/* `desk token`: who may use the desk. */
#include "base/times.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "operations/fields.h"
#include "operations/tokens.h"

static json_t *token_json(struct lw_arena *arena, const DeskToken *token)
{
    return json_pack("{ss ss so so so ss so}", "name", token->name, "role", token->role, "shop",
                     lw_json_text(token->shop), "limits",
                     lw_allowances_json(token->limits, token->n_limits), "added_at",
                     lw_json_time(arena, token->added_at_ms), "added_by", token->added_by,
                     "revoked_at", lw_json_time(arena, token->revoked_at_ms));
}

static void put_token(struct cli_call *call, const DeskToken *token)
{
    json_t *json = token_json(call->arena, token);
    json_object_update(call->json, json);
    json_decref(json);
}

static bool add(struct cli_call *call)
{
    const char *secret;
    const DeskToken *token = lw_token_add(
        call->op, lw_text_lower(call->arena, cli_text(call, "NAME")), cli_text(call, "--role"),
        cli_text_or(call, "--shop", ""), cli_list(call, "--limit"), &secret);
    if (token == NULL)
        return false;
    put_token(call, token);
    if (call->op->dry_run)
        return true;
    cli_put(call, "token", json_string(secret));
    cli_print(call, "The token of %s, with the role %s, is shown only this once:\n\n  %s\n\n",
              token->name, token->role, secret);
    if (token->shop[0] != '\0' && !cli_has(call, "--shop"))
        cli_print(call,
                  "Its orders belong to the shop '%s'. If it replaces another shop's token, revoke "
                  "it and add it with --shop OLD-NAME, or it cannot refund the older orders.\n",
                  token->shop);
    return true;
}

static bool list(struct cli_call *call)
{
    const TokenList *tokens = lw_token_list(call->op);
    if (tokens == NULL)
        return false;
    struct grid grid = GRID(call->arena, "Name", "Role", "Shop", "Added", "By", "Revoked");
    json_t *json = json_array();
    cli_put(call, "tokens", json);
    for (size_t i = 0; i < tokens->n_tokens; i++) {
        const DeskToken *token = tokens->tokens[i];
        json_array_append_new(json, token_json(call->arena, token));
        GRID_ROW(&grid, token->name, token->role, token->shop,
                 times_format(call->arena, "%F", token->added_at_ms), token->added_by,
                 token->revoked_at_ms != 0 ? times_format(call->arena, "%F", token->revoked_at_ms)
                                           : "");
    }
    if (tokens->n_tokens > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "There are no tokens. Make one with `lootworks desk token add`.\n");
    return true;
}

static bool revoke_token(struct cli_call *call)
{
    const DeskToken *token =
        lw_token_revoke(call->op, lw_text_lower(call->arena, cli_text(call, "NAME")));
    if (token == NULL)
        return false;
    put_token(call, token);
    cli_print(call, "%s the token of %s, and its sessions.\n",
              call->op->dry_run ? "Would revoke" : "Revoked", token->name);
    return true;
}

CLI_TOPIC(desk, "The desk",
          {
              .words = "desk token add",
              .arguments = "NAME",
              .summary = "Make a token for a shop or a member of staff",
              .help = "The token is printed once, and only its hash is kept. NAME is the actor in "
                      "the audit log for all that the token does.",
              .flags = {{"--role", "ROLE", "shop, support, analyst or admin", .required = true},
                        {"--shop", "NAME", "share order ids with this shop's other tokens"},
                        {"--limit", "UNIT=N", "what support may do in a day without approval",
                         .repeats = true}},
              .examples = {"desk token add webshop --role shop --json",
                           "desk token add mod-anna --role support --limit keys=25"},
              .reach = CLI_CHANGES,
              .run = add,
          },
          {
              .words = "desk token list",
              .summary = "List the desk's tokens",
              .examples = {"desk token list"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "desk token revoke",
              .arguments = "NAME",
              .summary = "End a token and its sessions",
              .help = "When it returns, every desk refuses the token. The name is then free again.",
              .examples = {"desk token revoke mod-anna"},
              .reach = CLI_CHANGES,
              .run = revoke_token,
          });
