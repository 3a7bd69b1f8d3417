/* The books, tickets, scrap and scrolls of real servers, played as those servers have them. */
#include "proto/workshop.h"
#include "tests/support/findings.h"
#include "tests/unit/enchant/enchanter.h"
#include "workers/workshop/workshop.h"

static const char *const servers[] = {"real-configs/server-a", "real-configs/server-b"};

static void start_on(const char *server)
{
    testbed_folder(bed, armoury_shared(&bed->arena, server));
    const struct lw_worker *workers[] = {&enchant_worker, &workshop_worker};
    for (size_t i = 0; i < LW_COUNT(workers); i++)
        assert_string_equal(findings_text(&bed->arena, testbed_start(bed, workers[i])->errors), "");
}

static Item *handed_out(const char *id)
{
    GiveCustomItem *give = LW_NEW(&bed->arena, GiveCustomItem);
    give->custom_item_id = LW_BORROW(id);
    give->amount = 1;
    assert_applied(ASK(bed, give));
    return armoury_delivered_item(bed, 0);
}

/* "" if it went on a sword or on boots. */
static const char *try_book(Item *real_book)
{
    set_coins(1);
    struct answer answer = ATTEMPT(sword(""), real_book);
    if (lw_text_equal(refusal_of(answer), "INCOMPATIBLE"))
        answer = ATTEMPT(gear("IRON_BOOTS", ""), real_book);
    if (answer.header->refusal != NULL)
        return lw_text_format(&bed->arena, "%s: %s", real_book->custom_item_id, refusal_of(answer));
    const Item *made = armoury_delivered_item(bed, 0);
    assert_string_equal(
        armoury_levels(&bed->arena, made->enchantments, made->n_enchantments),
        armoury_levels(&bed->arena, real_book->enchantments, real_book->n_enchantments));
    return "";
}

TEST(every_real_book_enchants_but_the_one_whose_enchantment_its_server_disabled)
{
    for (size_t i = 0; i < LW_COUNT(servers); i++) {
        start_on(servers[i]);
        ListCustomItems *list = LW_NEW(&bed->arena, ListCustomItems);
        list->filter = CUSTOM_ITEM_FILTER_BOOKS;
        const char *refused = "";
        do {
            const CustomItemPage *page = REPLY(ASK(bed, list), CustomItemPage);
            for (size_t j = 0; j < page->n_entries; j++)
                refused =
                    lw_text_format(&bed->arena, "%s%s", refused, try_book(page->entries[j]->item));
            list->start = page->next;
        } while (list->start != 0);
        assert_string_equal(refused, "enchanted_book_mending.yml: ENCHANTMENT_DISABLED");
    }
}

TEST(real_tickets_scrap_and_scrolls_do_their_jobs)
{
    for (size_t i = 0; i < LW_COUNT(servers); i++) {
        start_on(servers[i]);
        struct answer quoted = QUOTE(sword("smite 10"), .ticket = handed_out("elite_lucky_ticket"));
        assert_int_equal(REPLY(quoted, EnchantQuote)->success_percent, 73);

        Item *worn = sword("");
        worn->level = 100;
        worn->amount = 64;
        worn->durability->damage = 1000;
        assert_applied(
            ASK(bed, LW_NEW(&bed->arena, ScrapItems), .stake = ARMOURY_STAKE(&bed->arena, worn)));
        Stake *stake = ARMOURY_STAKE(&bed->arena, worn, armoury_delivered_item(bed, 0));
        struct answer repaired = ASK(bed, LW_NEW(&bed->arena, RepairItem), .stake = stake);
        assert_int_equal(REPLY(repaired, WorkshopItem)->repaired, 300);

        stake = ARMOURY_STAKE(&bed->arena, worn, handed_out("unbind_scroll"));
        assert_applied(ASK(bed, LW_NEW(&bed->arena, UnbindItem), .stake = stake));
    }
}

TEST(a_real_servers_messages_are_sent_as_written_with_their_tokens_filled)
{
    start_on(servers[1]);
    ATTEMPT_UNTIL(SUCCESS, sword("smite 11"), book("smite 1"));
    assert_contains(announced(), "&8[EliteMobs] Steve ");
    assert_null(strchr(announced(), '$'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        BED_TEST(every_real_book_enchants_but_the_one_whose_enchantment_its_server_disabled),
        BED_TEST(real_tickets_scrap_and_scrolls_do_their_jobs),
        BED_TEST(a_real_servers_messages_are_sent_as_written_with_their_tokens_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
