/* The menus, as data that a server draws. */
#include "tests/unit/skills/school.h"

/* For a player with 55 XP points, who may select Warrior, Miner and Healer. */
static const SkillMenu *menu_of(struct testbed *bed, const char *group)
{
    static char *permissions[] = {"lootworks.skills.warrior", "lootworks.skills.miner",
                                  "lootworks.skills.healer"};
    GetSkillMenu *get = LW_NEW(&bed->arena, GetSkillMenu);
    get->group = LW_BORROW(group);
    get->experience = LW_NEW(&bed->arena, PlayerExperience);
    get->experience->level = 5;
    get->permissions = permissions;
    get->n_permissions = LW_COUNT(permissions);
    return REPLY(ASK(bed, get), SkillMenu);
}

static const SkillTile *tile_at(const SkillMenu *menu, uint32_t slot)
{
    const SkillTile *found = NULL;
    for (size_t i = 0; i < menu->n_tiles; i++) {
        assert_true(menu->tiles[i]->slot < menu->size);
        if (menu->tiles[i]->slot == slot) {
            assert_null(found);
            found = menu->tiles[i];
        }
    }
    require(found != NULL);
    return found;
}

static const char *text_at(struct testbed *bed, const SkillMenu *menu, uint32_t slot)
{
    const SkillTile *tile = tile_at(menu, slot);
    const char *text = tile->name;
    for (size_t i = 0; i < tile->n_lore; i++)
        text = lw_text_format(&bed->arena, "%s|%s", text, tile->lore[i]);
    return text;
}

TEST(a_left_click_selects_or_deselects_a_group_and_a_right_click_shows_its_skills)
{
    struct testbed *bed = school_open(NULL);
    select_group(bed, "Warrior");
    const SkillMenu *menu = menu_of(bed, "");
    assert_int_equal(tile_at(menu, 10)->left_click, SKILL_CLICK_DESELECT);
    assert_int_equal(tile_at(menu, 11)->left_click, SKILL_CLICK_SELECT);
    for (uint32_t slot = 10; slot <= 16; slot++)
        assert_int_equal(tile_at(menu, slot)->right_click, SKILL_CLICK_OPEN_GROUP);

    select_group(bed, "Miner");
    menu = menu_of(bed, "");
    assert_int_equal(tile_at(menu, 12)->left_click, SKILL_CLICK_UNSPECIFIED);
    assert_contains(text_at(bed, menu, 12), "Deselect another group first");
    testbed_close(bed);
}

TEST(a_group_can_be_viewed_without_the_permission_to_select_it)
{
    struct testbed *bed = school_open(NULL);
    const SkillMenu *menu = menu_of(bed, "");
    assert_int_equal(tile_at(menu, 13)->left_click, SKILL_CLICK_UNSPECIFIED);
    assert_contains(text_at(bed, menu, 13), "You may not select");
    const SkillTile *backstab = tile_at(menu_of(bed, "Assassin"), 11);
    assert_int_equal(backstab->skill->offer, SKILL_OFFER_GROUP_INACTIVE);
    assert_int_equal(backstab->left_click, SKILL_CLICK_UNSPECIFIED);
    testbed_close(bed);
}

TEST(the_main_menu_sums_up_progress_and_groups)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Miner", "StoneSkin", 3);
    set_level(bed, "Heal", 2);
    const SkillMenu *menu = menu_of(bed, "");
    assert_string_equal(text_at(bed, menu, 4), "&6Your skills|&7Primary: &fMiner|&7Secondary: "
                                               "&fnone|&7Levels: &f5/354|&7XP points: &f55");
    assert_contains(text_at(bed, menu, 11), "Levels: &f3/51|&aYour primary group");
    testbed_close(bed);
}

TEST(a_skill_shows_as_affordable_too_expensive_or_maxed_with_its_effect_and_use)
{
    struct testbed *bed = school_open(NULL);
    learn(bed, "Warrior", "BrutalStrength", 1);
    set_level(bed, "WarCry", 10);
    const SkillMenu *menu = menu_of(bed, "Warrior");
    assert_string_equal(text_at(bed, menu, 11),
                        "&6Brutal Strength &71/10|&7Now: &f+10% melee damage.|&7Next: &f+20% melee "
                        "damage.|&7Use: &fHit in melee.|&aLeft-click to upgrade for 53 XP");
    assert_int_equal(tile_at(menu, 11)->left_click, SKILL_CLICK_UPGRADE);
    assert_contains(text_at(bed, menu, 12), "Costs 70 XP: 15 more than you have");
    assert_int_equal(tile_at(menu, 12)->left_click, SKILL_CLICK_UNSPECIFIED);
    assert_contains(text_at(bed, menu, 14), "60 s.|&7Use: &f/skill warcry|&6Highest level");
    assert_int_equal(tile_at(menu, 14)->left_click, SKILL_CLICK_UNSPECIFIED);
    testbed_close(bed);
}

TEST(a_groups_menu_has_refresh_back_and_close)
{
    struct testbed *bed = school_open(NULL);
    const SkillMenu *menu = menu_of(bed, "Farmer");
    assert_int_equal(tile_at(menu, 18)->left_click, SKILL_CLICK_BACK);
    assert_int_equal(tile_at(menu, 22)->left_click, SKILL_CLICK_REFRESH);
    assert_int_equal(tile_at(menu, 26)->left_click, SKILL_CLICK_CLOSE);
    testbed_close(bed);
}

TEST(no_default_text_leaves_a_token_unfilled)
{
    static const char *const groups[] = {"",         "Warrior",   "Miner",  "Healer",
                                         "Assassin", "Fisherman", "Farmer", "Alchemist"};
    struct testbed *bed = school_open(NULL);
    learn(bed, "Miner", "VeinMiner", 11);
    for (size_t i = 0; i < LW_COUNT(groups); i++) {
        const SkillMenu *menu = menu_of(bed, groups[i]);
        assert_null(strchr(menu->title, '{'));
        for (size_t t = 0; t < menu->n_tiles; t++)
            assert_null(strchr(text_at(bed, menu, menu->tiles[t]->slot), '{'));
    }
    testbed_close(bed);
}

TEST(display_names_and_texts_can_change_while_fixed_names_identify)
{
    struct testbed *bed =
        school_open("Groups: {Healer: {DisplayName: Curandeiro}}\n"
                    "Skills: {Heal: {DisplayName: 'Poção {Price}'}}\n"
                    "Menu: {NextEffect: '', Usage: '', GroupInactive: '{Group}'}");
    const SkillMenu *menu = menu_of(bed, "Healer");
    assert_string_equal(menu->title, "Curandeiro");
    assert_string_equal(text_at(bed, menu, 11), "&6Poção {Price} &70/10|Curandeiro");
    assert_string_equal(tile_at(menu, 11)->skill->skill, "Heal");
    assert_refused(select_group(bed, "Curandeiro"), "UNKNOWN_GROUP");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_left_click_selects_or_deselects_a_group_and_a_right_click_shows_its_skills),
        cmocka_unit_test(a_group_can_be_viewed_without_the_permission_to_select_it),
        cmocka_unit_test(the_main_menu_sums_up_progress_and_groups),
        cmocka_unit_test(
            a_skill_shows_as_affordable_too_expensive_or_maxed_with_its_effect_and_use),
        cmocka_unit_test(a_groups_menu_has_refresh_back_and_close),
        cmocka_unit_test(no_default_text_leaves_a_token_unfilled),
        cmocka_unit_test(display_names_and_texts_can_change_while_fixed_names_identify),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
