/* The desk's tokens and browser sessions. Only the hashes of their secrets reach the cluster. */
#include "game/desk.h"
#include "workers/mailbox/desk.h"

enum {
    HASH_DIGITS = 64,
    NAME_MAX_BYTES = 64,
    ALLOWANCES_MAX = 32,
};

lw_verdict desk_check_subject(struct lw_decision *decision)
{
    if (lw_text_equal(decision->subject, LW_DESK_SUBJECT))
        return REFUSAL_NONE;
    return lw_refuse(decision, REFUSAL_BAD_SUBJECT, "The subject must be \"" LW_DESK_SUBJECT "\".");
}

bool desk_is_name(const char *text)
{
    return strlen(text) <= NAME_MAX_BYTES &&
           lw_text_is_made_of(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.");
}

static bool is_hash(const char *text)
{
    return strlen(text) == HASH_DIGITS && lw_text_is_made_of(text, "0123456789abcdef");
}

lw_verdict desk_check_allowances(struct lw_decision *decision, Allowance *const *list, size_t count)
{
    bool sound = count <= ALLOWANCES_MAX;
    for (size_t i = 0; sound && i < count; i++) {
        sound = desk_is_name(list[i]->unit) && list[i]->amount >= 0;
        for (size_t before = 0; sound && before < i; before++)
            sound = !lw_text_equal(list[before]->unit, list[i]->unit);
    }
    return sound ? REFUSAL_NONE
                 : lw_refuse(decision, REFUSAL_BAD_FIELD,
                             "Name at most %d units, each once, with no negative amount.",
                             ALLOWANCES_MAX);
}

static const char *token_row(struct lw_decision *decision, const char *name)
{
    return lw_text_format(decision->arena, "token/%s", name);
}

static const char *credential_row(struct lw_decision *decision, const char *hash)
{
    return lw_text_format(decision->arena, "credential/%s", hash);
}

static DeskToken *token_get(struct lw_decision *decision, const char *name)
{
    return desk_is_name(name) ? LW_ROW(decision, DeskToken, token_row(decision, name)) : NULL;
}

static CredentialRow *credential_get(struct lw_decision *decision, const char *hash)
{
    return is_hash(hash) ? LW_ROW(decision, CredentialRow, credential_row(decision, hash)) : NULL;
}

DeskToken *token_named(struct lw_decision *decision, const char *name)
{
    DeskToken *token = token_get(decision, name);
    return token != NULL && token->revoked_at_ms == 0 ? token : NULL;
}

/* The valid token that has this hash, or that the session with this hash signed in with. */
static DeskToken *token_behind(struct lw_decision *decision, const char *hash)
{
    const CredentialRow *credential = credential_get(decision, hash);
    DeskToken *token = credential != NULL ? token_named(decision, credential->name) : NULL;
    return token != NULL && lw_text_equal(token->hash, credential->token_hash) ? token : NULL;
}

static void credential_put(struct lw_decision *decision, const char *hash, const DeskToken *token)
{
    CredentialRow *credential = LW_NEW(decision->arena, CredentialRow);
    credential->name = token->name;
    credential->token_hash = token->hash;
    lw_row_put(decision, credential_row(decision, hash), credential);
}

/* Every game server can read results, so no result has a hash. */
static lw_verdict reply_with(struct lw_decision *decision, DeskToken *token)
{
    token->hash = "";
    lw_reply(decision, token);
    return REFUSAL_NONE;
}

static lw_verdict check_new_token(struct lw_decision *decision, const DeskToken *token)
{
    if (token == NULL || !desk_is_name(token->name))
        return lw_refuse(decision, REFUSAL_BAD_FIELD,
                         "A token's name is 1 to %d lower-case letters, digits and \"-_.\".",
                         NAME_MAX_BYTES);
    if (token->shop[0] != '\0' && !desk_is_name(token->shop))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A shop's name is spelt like a token's.");
    if (lw_role_named(token->role) == 0 || !is_hash(token->hash))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A token needs a role and a hash.");
    return desk_check_allowances(decision, token->limits, token->n_limits);
}

lw_verdict add_token_decide(struct lw_decision *decision)
{
    LW_TRY(desk_check_subject(decision));
    LW_TRY(check_new_token(decision, LW_COMMAND(decision, AddToken)->token));
    DeskToken *token = lw_message_clone(decision->arena, LW_COMMAND(decision, AddToken)->token);
    DeskToken *earlier = token_get(decision, token->name);
    if (earlier != NULL && lw_text_equal(earlier->hash, token->hash))
        return reply_with(decision, earlier);
    if (earlier != NULL && earlier->revoked_at_ms == 0)
        return REFUSAL_NAME_TAKEN;
    /* A revoked token keeps its credential row, so that a late copy cannot bring it back. */
    if (credential_get(decision, token->hash) != NULL)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This secret has been used before.");
    if (earlier == NULL &&
        lw_rows_list(decision, "token/", "", LW_PAGE_MAX_ROWS).count == LW_PAGE_MAX_ROWS)
        return lw_refuse(decision, REFUSAL_TOO_LARGE,
                         "There are %d names already. Use the name of a revoked token.",
                         LW_PAGE_MAX_ROWS);
    if (lw_role_named(token->role) == LW_SHOP && token->shop[0] == '\0')
        token->shop = token->name;
    token->added_at_ms = decision->now_ms;
    token->added_by = decision->header->actor;
    token->revoked_at_ms = 0;
    lw_row_put(decision, token_row(decision, token->name), token);
    credential_put(decision, token->hash, token);
    lw_audit_fact(decision, "token", "%s", token->name);
    lw_audit_fact(decision, "role", "%s", token->role);
    return reply_with(decision, token);
}

lw_verdict revoke_token_decide(struct lw_decision *decision)
{
    LW_TRY(desk_check_subject(decision));
    DeskToken *token = token_get(decision, LW_COMMAND(decision, RevokeToken)->name);
    if (token == NULL)
        return lw_refuse(decision, REFUSAL_NO_SUCH_TOKEN, "No token has this name.");
    if (token->revoked_at_ms == 0) {
        token->revoked_at_ms = decision->now_ms;
        lw_row_put(decision, token_row(decision, token->name), token);
        lw_audit_fact(decision, "token", "%s", token->name);
    }
    return reply_with(decision, token);
}

lw_verdict list_tokens_decide(struct lw_decision *decision)
{
    LW_TRY(desk_check_subject(decision));
    struct lw_page page = lw_rows_list(decision, "token/", "", LW_PAGE_MAX_ROWS);
    TokenList *list = LW_REPLY(decision, TokenList);
    for (size_t i = 0; i < page.count; i++) {
        DeskToken *token = LW_UNPACK(decision->arena, DeskToken, page.entries[i].value);
        LW_ASSERT(token != NULL);
        token->hash = "";
        LW_APPEND(decision->arena, list->tokens, list->n_tokens, token);
    }
    return REFUSAL_NONE;
}

lw_verdict check_credential_decide(struct lw_decision *decision)
{
    LW_TRY(desk_check_subject(decision));
    DeskToken *token = token_behind(decision, LW_COMMAND(decision, CheckCredential)->hash);
    return token != NULL ? reply_with(decision, token) : REFUSAL_NO_SUCH_TOKEN;
}

lw_verdict set_session_decide(struct lw_decision *decision)
{
    const SetSession *session = LW_COMMAND(decision, SetSession);
    LW_TRY(desk_check_subject(decision));
    const CredentialRow *earlier = credential_get(decision, session->hash);
    if (!is_hash(session->hash) ||
        (earlier != NULL && lw_text_equal(earlier->token_hash, session->hash)))
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This is not the hash of a session.");
    const char *row = credential_row(decision, session->hash);
    if (session->token_hash[0] == '\0') {
        if (earlier != NULL) {
            lw_row_delete(decision, row);
            lw_audit_outcome(decision, "signed_out");
        }
        return REFUSAL_NONE;
    }
    /* Only a token signs in, or a session could renew itself for ever. */
    const DeskToken *token = token_behind(decision, session->token_hash);
    if (token == NULL || !lw_text_equal(token->hash, session->token_hash))
        return REFUSAL_NO_SUCH_TOKEN;
    if (earlier == NULL) {
        credential_put(decision, session->hash, token);
        lw_row_wake_at(decision, row, decision->now_ms + LW_DESK_SESSION_MS);
        lw_audit_outcome(decision, "signed_in");
    }
    return REFUSAL_NONE;
}
