/* A player's visits to the enchanter. */
#include "tests/unit/enchant/enchanter.h"

#include "decision/decision.h"

enum {
    TRIES_MAX = 2000
};

struct testbed *bed;

int enchanter_open(void **state)
{
    (void)state;
    bed = testbed_open();
    testbed_start(bed, &enchant_worker);
    return 0;
}

int enchanter_close(void **state)
{
    (void)state;
    testbed_close(bed);
    return 0;
}

const struct lw_report *configure(const char *path, const char *text)
{
    testbed_file(bed, "EliteMobs/customitems/elite_lucky_ticket.yml",
                 "{material: PAPER, consumable: {type: lucky_ticket}}");
    testbed_file(bed, path, text);
    return testbed_start(bed, &enchant_worker);
}

Item *gear(const char *material, const char *enchantments)
{
    return armoury_item(&bed->arena, material, enchantments);
}

Item *sword(const char *enchantments)
{
    return gear("IRON_SWORD", enchantments);
}

Item *book(const char *enchantments)
{
    return armoury_book(&bed->arena, enchantments);
}

Item *ticket(void)
{
    return armoury_custom(&bed->arena, "elite_lucky_ticket.yml", "PAPER");
}

static char **list_of(const char *provider)
{
    char **list = LW_ALLOC(&bed->arena, char *, 1);
    list[0] = LW_BORROW(provider != NULL ? provider : "elitemobs");
    return list;
}

struct answer quote(struct visit visit)
{
    QuoteEnchant *body = LW_NEW(&bed->arena, QuoteEnchant);
    body->item = visit.item;
    body->book = visit.book;
    body->ticket = visit.ticket;
    body->providers = list_of(visit.provider);
    body->n_providers = 1;
    body->magic_weapon = visit.magic_weapon;
    return ASK(bed, body);
}

struct answer attempt(struct visit visit)
{
    AttemptEnchant *body = LW_NEW(&bed->arena, AttemptEnchant);
    const EnchantQuote *quoted = LW_BODY(quote(visit).envelope, EnchantQuote);
    body->price = visit.price == 0 && quoted != NULL ? quoted->price : visit.price;
    body->providers = list_of(visit.provider);
    body->n_providers = 1;
    body->magic_weapon = visit.magic_weapon;
    body->player_name = LW_BORROW(visit.player_name != NULL ? visit.player_name : "Steve");
    Stake *stake = ARMOURY_STAKE(&bed->arena, visit.item, visit.book, visit.ticket);
    stake->money = visit.money;
    return ASK(bed, body, .stake = stake, .request_id = visit.request_id, .realm = visit.realm);
}

const EnchantReport *attempt_until(EnchantOutcome outcome, struct visit visit)
{
    for (int i = 0; i < TRIES_MAX; i++) {
        set_coins(PURSE);
        const EnchantReport *report = REPLY(attempt(visit), EnchantReport);
        if (report->outcome == outcome)
            return report;
        if (report->outcome == ENCHANT_OUTCOME_CHALLENGE)
            assert_applied(END(report->challenge_id, ABORTED));
    }
    fail_msg("no attempt had the outcome %d", outcome);
    __builtin_unreachable();
}

struct answer set_coins(int64_t amount)
{
    SetCoins *set = LW_NEW(&bed->arena, SetCoins);
    set->amount = amount;
    return ASK(bed, set);
}

int64_t coins(void)
{
    return testbed_balance(bed, PLAYER, "coins", "");
}

RenewChallenge *renewal(const char *id, const char *provider)
{
    RenewChallenge *renew = LW_NEW(&bed->arena, RenewChallenge);
    renew->challenge_id = LW_BORROW(id);
    renew->providers = list_of(provider);
    renew->n_providers = 1;
    return renew;
}

EndChallenge *ending(const char *id, ChallengeEnding how, const char *provider)
{
    EndChallenge *end = LW_NEW(&bed->arena, EndChallenge);
    end->challenge_id = LW_BORROW(id);
    end->ending = how;
    end->providers = list_of(provider);
    end->n_providers = 1;
    return end;
}

const char *announced(void)
{
    const EnchantAnnouncement *notice = NOTICE(bed, LW_ALL_SERVERS, EnchantAnnouncement);
    return notice != NULL ? notice->text : "";
}
