/* The desk's tokens and sessions, support's daily limits, and approvals. */
#include "game/desk.h"
#include "tests/unit/orders/shop.h"

static struct answer ask_as(const char *actor, const void *body)
{
    return ASK(bed, body, .subject = LW_DESK_SUBJECT, .actor = actor);
}

static char *hash(int number)
{
    return lw_text_format(&bed->arena, "%064d", number);
}

static Allowance *of_keys(int64_t amount)
{
    Allowance *allowance = NEW(Allowance);
    allowance->unit = "keys";
    allowance->amount = amount;
    return allowance;
}

/* With a limit of 10 keys a day. */
static struct answer add(const char *name, const char *role, int secret)
{
    AddToken *body = NEW(AddToken);
    body->token = NEW(DeskToken);
    body->token->name = LW_BORROW(name);
    body->token->role = LW_BORROW(role);
    body->token->hash = hash(secret);
    LW_APPEND(&bed->arena, body->token->limits, body->token->n_limits, of_keys(10));
    return ask_as("root", body);
}

static void revoke_token(const char *name)
{
    RevokeToken *body = NEW(RevokeToken);
    body->name = LW_BORROW(name);
    assert_applied(ask_as("root", body));
}

/* "" if the secret is nobody's. */
static const char *holder(int secret)
{
    CheckCredential *body = NEW(CheckCredential);
    body->hash = hash(secret);
    struct answer answer = ask_as("desk", body);
    return answer.header->refusal != NULL ? "" : REPLY(answer, DeskToken)->name;
}

static struct answer sign_in(int session, int token)
{
    SetSession *body = NEW(SetSession);
    body->hash = hash(session);
    body->token_hash = token > 0 ? hash(token) : "";
    return ask_as("desk", body);
}

static struct answer request(const char *actor, const char *id, int64_t key_count)
{
    RequestAction *body = NEW(RequestAction);
    body->action = NEW(StaffAction);
    body->action->id = LW_BORROW(id);
    body->action->request = hash((int)key_count);
    LW_APPEND(&bed->arena, body->action->costs, body->action->n_costs, of_keys(key_count));
    return ask_as(actor, body);
}

static struct answer settle(const char *actor, const char *id, ActionState state)
{
    SettleAction *body = NEW(SettleAction);
    body->id = LW_BORROW(id);
    body->state = state;
    return ask_as(actor, body);
}

#define assert_state(answer, expected) \
    assert_string_equal(lw_action_state_name(REPLY(answer, StaffAction)->state), expected)

TEST(a_revoked_token_and_its_sessions_never_come_back)
{
    shop_open();
    assert_string_equal(REPLY(add("ann", "admin", 1), DeskToken)->hash, "");
    assert_refused(add("ann", "admin", 2), "NAME_TAKEN");
    assert_refused(add("bob", "owner", 2), "BAD_FIELD");
    assert_applied(sign_in(100, 1));
    assert_refused(sign_in(101, 100), "NO_SUCH_TOKEN");
    assert_string_equal(holder(100), "ann");

    revoke_token("ann");
    assert_applied(add("ann", "admin", 1));
    assert_string_equal(holder(1), "");
    assert_applied(add("ann", "analyst", 2));
    revoke_token("ann");
    assert_refused(add("ann", "admin", 1), "BAD_FIELD");
    assert_applied(add("ann", "analyst", 3));
    assert_string_equal(holder(3), "ann");
    assert_string_equal(holder(1), "");
    assert_string_equal(holder(100), "");
    assert_string_equal(REPLY(ask_as("root", NEW(ListTokens)), TokenList)->tokens[0]->hash, "");
    testbed_close(bed);
}

TEST(a_session_ends_at_sign_out_or_after_twelve_hours)
{
    shop_open();
    assert_applied(add("ann", "admin", 1));
    assert_applied(sign_in(100, 1));
    assert_applied(sign_in(101, 1));
    assert_applied(sign_in(100, 0));
    assert_refused(sign_in(1, 0), "BAD_FIELD");
    assert_string_equal(holder(100), "");
    assert_string_equal(holder(101), "ann");
    testbed_advance(bed, LW_DESK_SESSION_MS);
    assert_string_equal(holder(101), "");
    assert_string_equal(holder(1), "ann");
    testbed_close(bed);
}

TEST(the_daily_limit_counts_each_action_once_and_not_those_that_failed)
{
    shop_open();
    testbed_advance(bed, DAY_MS - bed->now_ms % DAY_MS);
    assert_applied(add("sam", "support", 1));
    assert_state(request("sam", "a", 6), "approved");
    assert_state(request("sam", "a", 6), "approved");
    assert_refused(request("sam", "a", 1), "ID_REUSED");
    assert_state(request("sam", "b", 5), "pending");
    assert_state(request("sam", "c", 4), "approved");
    assert_state(settle("sam", "c", ACTION_STATE_FAILED), "failed");
    assert_state(settle("sam", "c", ACTION_STATE_FAILED), "failed");
    assert_state(request("sam", "d", 4), "approved");

    revoke_token("sam");
    assert_applied(add("sam", "support", 2));
    assert_state(request("sam", "e", 1), "pending");
    testbed_advance(bed, DAY_MS);
    assert_state(request("sam", "f", 10), "approved");
    testbed_close(bed);
}

TEST(only_a_second_member_of_staff_approves)
{
    shop_open();
    assert_applied(add("sam", "support", 1));
    assert_applied(add("ann", "admin", 2));
    assert_applied(add("web", "shop", 3));
    assert_state(request("sam", "a", 11), "pending");
    assert_state(request("sam", "b", 11), "pending");
    assert_int_equal(REPLY(ask_as("ann", NEW(ListActions)), ActionPage)->n_actions, 2);
    assert_refused(settle("sam", "a", ACTION_STATE_APPROVED), "OWN_ACTION");
    assert_refused(settle("web", "a", ACTION_STATE_APPROVED), "NO_SUCH_TOKEN");
    assert_refused(settle("sam", "a", ACTION_STATE_DONE), "ALREADY_DECIDED");
    assert_state(settle("ann", "a", ACTION_STATE_APPROVED), "approved");
    assert_refused(settle("sam", "a", ACTION_STATE_REJECTED), "ALREADY_DECIDED");
    assert_state(settle("ann", "a", ACTION_STATE_DONE), "done");
    assert_state(settle("sam", "b", ACTION_STATE_REJECTED), "rejected");
    assert_refused(settle("ann", "b", ACTION_STATE_APPROVED), "ALREADY_DECIDED");
    assert_int_equal(REPLY(ask_as("ann", NEW(ListActions)), ActionPage)->n_actions, 0);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_revoked_token_and_its_sessions_never_come_back),
        cmocka_unit_test(a_session_ends_at_sign_out_or_after_twelve_hours),
        cmocka_unit_test(the_daily_limit_counts_each_action_once_and_not_those_that_failed),
        cmocka_unit_test(only_a_second_member_of_staff_approves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
