/* Gear that parties and dungeons share, and class loot. */
#include "proto/mailbox.h"
#include "tests/unit/boss/fight.h"

#define ITEM(name, material, more) \
    "EliteMobs/customitems/" name ".yml", "material: " material "\nname: X\n" more
#define CLASS_ITEM(name, material, more) ITEM(name, material, "itemType: CLASS_LOOT\n" more)
#define CLASS_SETTINGS "EliteMobs/ClassLootSettings.yml"

static void hit_in_party(struct testbed *bed, const char *player, const char *party, double damage)
{
    HitBoss *batch = hit_command(bed, player, damage);
    batch->hits[0]->party = LW_BORROW(party);
    applied(send_from(bed, "a", batch));
}

static struct answer vote(struct testbed *bed, const BossLootVote *open, const char *player,
                          uint32_t lot, bool need)
{
    VoteBossLoot *cast = LW_NEW(&bed->arena, VoteBossLoot);
    cast->vote = open->vote;
    cast->player = LW_BORROW(player);
    cast->lot = lot;
    cast->need = need;
    return send_from(bed, "a", cast);
}

/* Players 1 and 2 are a party, and player 3 fights alone. */
static struct testbed *slain_by_a_party(void)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "uniqueLootList: [sword.yml:1, gem.yml:1]",
                              ITEM("sword", "IRON_SWORD", "itemType: unique"),
                              ITEM("gem", "EMERALD", "itemType: unique"));
    spawn(bed, "one.yml");
    hit_in_party(bed, PLAYER, "friends", 100);
    hit_in_party(bed, OTHER_PLAYER, "friends", 100);
    hit_in_party(bed, THIRD_PLAYER, "alone", 150);
    return bed;
}

TEST(a_partys_gear_goes_to_those_who_need_it_and_all_else_is_personal)
{
    struct testbed *bed = slain_by_a_party();
    assert_string_equal(loot_of(bed, PLAYER), "1 gem.yml");
    assert_string_equal(loot_of(bed, THIRD_PLAYER), "1 sword.yml; 1 gem.yml");
    const BossLootVote *open = NOTICE(bed, "*", BossLootVote);
    require(open != NULL && open->n_lots == 2 && open->n_players == 2);
    assert_refused(vote(bed, open, THIRD_PLAYER, 0, true), "NO_VOTE");
    assert_refused(vote(bed, open, PLAYER, 2, true), "NO_VOTE");
    assert_applied(vote(bed, open, PLAYER, 0, true));
    assert_applied(vote(bed, open, PLAYER, 0, false));
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(REPLY(vote(bed, open, OTHER_PLAYER, i % 2, true), BossLootVote)
                             ->lots[i % 2]
                             ->n_needed_by,
                         1);

    testbed_advance(bed, MINUTE_MS);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml; 1 sword.yml");
    assert_string_equal(SENT(bed, OTHER_PLAYER, Deposit)->goods[0]->item->owner, OTHER_PLAYER);
    assert_string_equal(NOTICE(bed, "*", BossLootVote)->lots[1]->winner, OTHER_PLAYER);
    assert_refused(vote(bed, open, PLAYER, 0, true), "NO_VOTE");
    assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "vote"), 0);
    testbed_close(bed);
}

TEST(an_erased_player_leaves_the_vote)
{
    struct testbed *bed = slain_by_a_party();
    assert_applied(vote(bed, NOTICE(bed, "*", BossLootVote), PLAYER, 0, true));
    ForgetDamager *forget = LW_NEW(&bed->arena, ForgetDamager);
    forget->player = PLAYER;
    forget->reason = "asked";
    assert_applied(send_from(bed, "admin", forget));
    testbed_advance(bed, MINUTE_MS);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 sword.yml; 1 sword.yml");
    testbed_close(bed);
}

TEST(a_dungeons_gear_is_shared_by_all_and_with_no_need_goes_to_anyone)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "instanced: true\nuniqueLootList: [{filename: sword.yml, difficultyID: 1}]",
            ITEM("sword", "IRON_SWORD", ""));
    SpawnBoss *command = spawn_command(bed, "one.yml");
    command->difficulty_id = "hard";
    applied(send_from(bed, "a", command));
    for (size_t n = 2; n <= 40; n++)
        hit(bed, player_id(bed, n), 1);
    hit_to_death(bed);
    assert_int_equal(bed->last.sent_count, 0);
    testbed_advance(bed, MINUTE_MS);
    size_t swords = 0;
    for (size_t i = 0; i < bed->last.sent_count; i++)
        swords += LW_BODY(bed->last.sent[i].envelope, Deposit)->n_goods;
    assert_int_equal(swords, 40);
    assert_in_range(bed->last.sent_count, 15, 35);
    testbed_close(bed);
}

/* One player, whose class suits that family or who has none, kills the boss alone. */
static const Item *class_item(struct testbed *bed, const char *family)
{
    static unsigned count;
    const char *id = lw_text_format(&bed->arena, "fight-%u", ++count + 1);
    assert_applied(ASK(bed, spawn_command(bed, "one.yml"), .subject = id));
    HitBoss *batch = LW_NEW(&bed->arena, HitBoss);
    BossHit *blow = LW_NEW(&bed->arena, BossHit);
    LW_APPEND(&bed->arena, batch->hits, batch->n_hits, blow);
    blow->body = 1;
    blow->player = PLAYER;
    blow->damage = ENORMOUS;
    if (family != NULL)
        LW_APPEND(&bed->arena, blow->class_families, blow->n_class_families, LW_BORROW(family));
    assert_applied(ASK(bed, batch, .subject = id));
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    require(deposit != NULL && deposit->n_goods == 1);
    return deposit->goods[0]->item;
}

static void check_class_odds(const char *family, const double expected[6])
{
    struct testbed *bed = BED(
        "one.yml",
        HEALTH_350
        "bossType: BOSS\nuniqueLootList: [a.yml:1, b.yml:1, c.yml:1, d.yml:1, e.yml:1, f.yml:1]",
        CLASS_ITEM("a", "IRON_SWORD", ""), CLASS_ITEM("b", "GOLDEN_SWORD", ""),
        CLASS_ITEM("c", "BOW", ""), CLASS_ITEM("d", "IRON_HELMET", "classLootFamily: TANK_HELMETS"),
        CLASS_ITEM("e", "IRON_HELMET", "classLootFamily: DPS_HELMETS"),
        CLASS_ITEM("f", "SHIELD", ""));
    class_item(bed, family);
    const AuditEvent *death = bed->last.events[0];
    const Roll *pick = death->rolls[death->n_rolls - 1];
    assert_string_equal(pick->purpose, "class:item");
    require(pick->n_chances == 6);
    for (size_t i = 0; i < 6; i++)
        assert_near(pick->chances[i], expected[i]);
    testbed_close(bed);
}

TEST(class_loot_goes_by_category_then_family_and_leans_to_the_players_class)
{
    check_class_odds(NULL, (const double[]){0.125, 0.125, 0.25, 0.225, 0.225, 0.05});
    check_class_odds("TANK_HELMETS", (const double[]){0.025, 0.025, 0.05, 0.8, 0.09, 0.01});
}

TEST(class_loot_takes_its_difficulty_its_name_and_its_profiles_enchantments)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "name: $bossLevel &cThe King\nuniqueLootList:\n"
                       "- {filename: a.yml, difficultyID: 0}\n- {filename: b.yml, difficultyID: 1}",
            CLASS_ITEM("a", "IRON_SWORD", ""), "EliteMobs/customitems/b.yml",
            "material: BOW\nitemType: CLASS_LOOT\nname: $difficulty $weapon of "
            "$boss\nenchantments: ['FLAME,1']",
            CLASS_SETTINGS,
            "defaultDifficulty: HARD\n"
            "profiles: {HARD: {BOSS: {BOWS: {primaryEnchantment: POWER,\n"
            "  enchantments: {POWER: {level: 2, chance: 1}, UNBREAKING: {level: 7, chance: 1}, "
            "PUNCH: {level: 9, chance: 0}},\n"
            "  rareEnchantments: {CRITICAL_STRIKES: {level: 2, chance: 1}}}}}}");
    size_t with_all_power = 0;
    for (int i = 0; i < 40; i++) {
        const Item *bow = class_item(bed, NULL);
        assert_string_equal(bow->name, "HARD Bow of The King");
        require(bow->n_enchantments == 4);
        assert_string_equal(bow->enchantments[1]->name, "power");
        assert_int_equal(bow->enchantments[1]->level + bow->enchantments[2]->level, 5);
        assert_string_equal(bow->enchantments[3]->name, "elitemobs:critical_strikes");
        assert_int_equal(bow->enchantments[3]->level, 2);
        with_all_power += bow->enchantments[1]->level == 2;
    }
    assert_in_range(with_all_power, 8, 32);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_partys_gear_goes_to_those_who_need_it_and_all_else_is_personal),
        cmocka_unit_test(an_erased_player_leaves_the_vote),
        cmocka_unit_test(a_dungeons_gear_is_shared_by_all_and_with_no_need_goes_to_anyone),
        cmocka_unit_test(class_loot_goes_by_category_then_family_and_leans_to_the_players_class),
        cmocka_unit_test(class_loot_takes_its_difficulty_its_name_and_its_profiles_enchantments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
