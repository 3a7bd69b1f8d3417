/* Events in plain words. */
#include "audit/sentence.h"
#include "tests/unit/audit/sample.h"

static const char *name_of(void *context, const char *player)
{
    (void)context;
    return lw_text_equal(player, BOB) ? "Bob" : NULL;
}

TEST(each_kind_of_event_says_what_happened_and_who_did_it)
{
    static const char *const cases[][2] = {
        {"'worker':'enchant','command':'give_coins','actor':'shop',"
         "'movements':[{'ledger':'coins','delta':1000,'balance':1200,'reason':'order 7'}]",
         "Got 1,000 coins, making 1,200. By shop, with the reason \"order 7\"."},
        {"'worker':'crates','command':'remove_keys','actor':'mod',"
         "'movements':[{'ledger':'keys','id':'vote','realm':'sky','delta':-1,'reason':'remove'}]",
         "Lost 1 vote key in sky, leaving 0. By mod."},
        {"'worker':'fragments','command':'block_broken','actor':'Ann',"
         "'boost':{'target':'BOOST_TARGET_FRAGMENTS','multiplier':2},"
         "'movements':[{'ledger':'fragments','delta':500,'balance':500}]",
         "Broke a block. Got 0.5 fragments, making 0.5. A booster multiplied the reward by 2."},
        {"'worker':'fragments','command':'send_fragments','sent':[{'subject':'@bob'}]",
         "Sent fragments to Bob."},
        {"'worker':'fragments','command':'give_fragments','origin':'fragments','requestId':'"
         "fragments:@bob:3:1'",
         "Was sent fragments by Bob."},
        {"'worker':'crates','command':'reveal_opening','outcome':'revealed','facts':["
         "{'name':'crate','value':'{reward}'},{'name':'reward','value':'a'},"
         "{'name':'reward','value':'b'},{'name':'reward','value':'c'}]",
         "Opened the crate {reward} and won a, b and c."},
        {"'worker':'crates','command':'reserve_opening',"
         "'refusal':{'code':'NO_KEY','message':'You have no key.'}",
         "A request to reserve opening was refused: You have no key."},
        {"'worker':'skills','command':'set_skill_level','actor':'mod',"
         "'facts':[{'name':'skill','value':'Haste'}],"
         "'movements':[{'ledger':'skill','id':'Haste','delta':2,'balance':3}]",
         "A skill's level was set. Haste (skill) went from 1 to 3. By mod."},
        {"'worker':'pets','command':'feed_pet','outcome':'grew_up',"
         "'deliverySteps':[{'kind':99}]",
         "Feed pet: grew up."},
    };
    for (size_t i = 0; i < LW_COUNT(cases); i++) {
        const AuditEvent *event =
            sample_event(lw_text_format(&arena, "{'subject':'@ann',%s}", cases[i][0]));
        assert_string_equal(sentence_of(&arena, event, &(struct sentence_names){name_of, NULL}),
                            cases[i][1]);
    }
}

TEST(a_changed_item_is_not_called_used_up)
{
    assert_string_equal(sentence_of(&arena, sample_event(sample_new().lines[CHALLENGE_WON]), NULL),
                        "End challenge: success. The mailbox was sent DIAMOND_SWORD \"Ember\" "
                        "(serial sword-1 revision 1).");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_event_says_what_happened_and_who_did_it),
        cmocka_unit_test(a_changed_item_is_not_called_used_up),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    lw_arena_deinit(&arena);
    return failed;
}
