/* What workers say of themselves in their tables, and that the engine holds them to it. */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "decision/admin.h"
#include "game/workers.h"
#include "proto/enchant.h"
#include "tests/unit/decision/requests.h"

TEST(every_worker_takes_every_admin_command_and_has_a_rule_for_each_body)
{
    assert_int_equal(LW_DESCRIPTOR(AdminCommand)->n_fields, lw_admin_command_count);
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const struct lw_worker *worker = lw_workers[i];
        const ProtobufCMessageDescriptor *envelope = worker->contract->command;
        for (size_t j = 0; j < lw_admin_command_count; j++)
            assert_non_null(lw_message_body_field(envelope, lw_admin_commands[j].type));
        for (unsigned j = LW_DESCRIPTOR(CommandEnvelope)->n_fields; j < envelope->n_fields; j++)
            if (envelope->fields[j].id != LW_NESTED_BODIES_FIELD)
                assert_non_null(lw_worker_command(worker, envelope->fields[j].descriptor));
        assert_non_null(lw_message_body_field(worker->contract->result, LW_DESCRIPTOR(DebtPage)));
    }
}

TEST(every_ledger_has_a_unit_and_one_owner)
{
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        for (size_t j = 0; j < lw_workers[i]->ledger_count; j++) {
            const struct lw_ledger *ledger = &lw_workers[i]->ledgers[j];
            assert_true(ledger->unit >= 1);
            assert_ptr_equal(lw_ledger_named(ledger->name, NULL), ledger);
        }
    assert_int_equal(lw_ledger_unit("fragments"), 1000);
    assert_true(lw_ledger_is_currency("keys"));
    assert_false(lw_ledger_is_currency("openings"));
}

TEST(an_admin_command_with_no_field_of_its_own_travels_in_the_admin_field)
{
    struct testbed *bed = testbed_open();
    testbed_start(bed, lw_worker_named("mailbox"));
    struct answer answer = ASK(bed, LW_NEW(&bed->arena, ListDebts));
    assert_string_equal(answer.header->command, "list_debts");
    assert_int_equal(REPLY(answer, DebtPage)->n_debts, 0);
    assert_int_equal(((const MailboxResult *)answer.envelope)->body_case, LW_NESTED_BODIES_FIELD);

    ListDebts *bad = LW_NEW(&bed->arena, ListDebts);
    bad->after = "\xff";
    answer = ASK(bed, bad);
    assert_refused(answer, "BAD_FIELD");
    assert_contains(answer.header->refusal->message, "list_debts.after");

    /* To this worker, an admin command from a later release is an empty one. */
    Header *header = LW_NEW(&bed->arena, Header);
    header->subject = PLAYER;
    header->reply_to = "a";
    testbed_raw(bed, lw_worker_named("mailbox"), PLAYER,
                lw_command_pack(&bed->arena, &lw_mailbox_contract, header, NULL,
                                LW_NEW(&bed->arena, AdminCommand)));
    assert_int_equal(bed->last.result_count, 1);
    assert_refused(bed->last.results[0], "UNKNOWN_COMMAND");
    testbed_close(bed);
}

/* Workers and clients of release 0.1.0 know only these fields. */
TEST(a_released_admin_command_keeps_its_field_and_works_in_either)
{
    struct testbed *bed = open_bed();
    ListDebts *list = LW_NEW(&bed->arena, ListDebts);
    const FragmentsCommand *command =
        lw_message_wrap(&bed->arena, LW_DESCRIPTOR(FragmentsCommand), list);
    assert_int_equal(command->body_case, 9);
    struct answer answer =
        ASK(bed, lw_message_wrap(&bed->arena, LW_DESCRIPTOR(AdminCommand), list));
    assert_applied(answer);
    assert_int_equal(((const FragmentsResult *)answer.envelope)->body_case, 6);
    testbed_close(bed);
}

static lw_verdict pay_a_coin(struct lw_decision *decision)
{
    GiveCoins *coin = LW_NEW(decision->arena, GiveCoins);
    coin->amount = 1;
    lw_send(decision, &lw_enchant_contract, decision->subject, coin);
    return REFUSAL_NONE;
}

TEST(a_worker_sends_only_to_those_that_its_table_lists)
{
    static const struct lw_command commands[] = {
        {LW_DESCRIPTOR(GiveFragments), LW_REQUEST, .decide = pay_a_coin}};
    struct lw_worker worker = fragments_worker;
    worker.commands = commands;
    worker.command_count = LW_COUNT(commands);
    worker.sends_to = LW_SENDS_TO(&lw_enchant_contract);
    struct testbed *bed = testbed_open();
    testbed_start(bed, &worker);
    assert_applied(ASK(bed, give(bed, 1)));
    assert_non_null(SENT(bed, PLAYER, GiveCoins));

    worker.sends_to = NULL;
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        ASK(bed, give(bed, 1));
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_worker_takes_every_admin_command_and_has_a_rule_for_each_body),
        cmocka_unit_test(every_ledger_has_a_unit_and_one_owner),
        cmocka_unit_test(an_admin_command_with_no_field_of_its_own_travels_in_the_admin_field),
        cmocka_unit_test(a_released_admin_command_keeps_its_field_and_works_in_either),
        cmocka_unit_test(a_worker_sends_only_to_those_that_its_table_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
