package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.List;
import lootworks.plugin.platform.Click;
import lootworks.v1.GetSkillMenu;
import lootworks.v1.PlayerExperience;
import lootworks.v1.QuoteSkill;
import lootworks.v1.SelectSkillGroup;
import lootworks.v1.SkillClick;
import lootworks.v1.SkillGroupStanding;
import lootworks.v1.SkillOffer;
import lootworks.v1.SkillStanding;
import lootworks.v1.SkillTile;
import lootworks.v1.UpgradeSkill;
import org.junit.jupiter.api.Test;

class SkillMenusTest extends SkillRig {
    private static final SkillStanding OFFER =
            SkillStanding.newBuilder()
                    .setSkill("WarCry")
                    .setLevel(2)
                    .setPricePoints(100)
                    .setOffer(SkillOffer.SKILL_OFFER_AFFORDABLE)
                    .setExperienceAfter(PlayerExperience.newBuilder().setLevel(2).setBar(0.25f))
                    .build();

    private void openOffer() {
        ana.setXp(8, 0.5f);
        openMenu(
                SkillTile.newBuilder()
                        .setLeftClick(SkillClick.SKILL_CLICK_UPGRADE)
                        .setSkill(OFFER));
    }

    private void assertNothingWasBought(int level) {
        assertEquals(level, ana.xpLevel());
        assertEquals(List.of(), cluster.sent(UpgradeSkill.class));
    }

    @Test
    void aGroupsPermissionIsLearnedFromTheMenuAndSentIfThePlayerHasIt() {
        ana.permissions.put("vip.warrior", true);
        openMenu(
                SkillTile.newBuilder()
                        .setLeftClick(SkillClick.SKILL_CLICK_SELECT)
                        .setRightClick(SkillClick.SKILL_CLICK_OPEN_GROUP)
                        .setGroup(
                                SkillGroupStanding.newBuilder()
                                        .setGroup("Warrior")
                                        .setPermission("vip.warrior")));
        assertEquals(
                List.of("vip.warrior"),
                cluster.last(GetSkillMenu.class).body().getPermissionsList());
        assertEquals("Tile", ana.iconText(0));
        ana.click(0, Click.RIGHT);
        assertEquals("Warrior", cluster.last(GetSkillMenu.class).body().getGroup());

        ana.permissions.clear();
        ana.click(0);
        assertEquals(List.of(), cluster.last(SelectSkillGroup.class).body().getPermissionsList());
    }

    @Test
    void aDoubleClickStakesThePriceOnceAndLeavesWhatTheQuoteSays() {
        openOffer();
        ana.click(0);
        ana.click(0);
        server.pass(2);
        assertEquals(1, cluster.sent(UpgradeSkill.class).size());
        assertEquals(100, cluster.last(UpgradeSkill.class).stake().getXpPoints());
        assertEquals(3, cluster.last(UpgradeSkill.class).body().getLevel());
        assertEquals(List.of(2, 0.25f), List.of(ana.xpLevel(), ana.xpBar()));
    }

    @Test
    void xpThatWasSpentSinceTheMenuWasDrawnBuysNothing() {
        openOffer();
        ana.setXp(1, 0);
        cluster.always(
                QuoteSkill.class,
                query ->
                        OFFER.toBuilder()
                                .setOffer(SkillOffer.SKILL_OFFER_TOO_EXPENSIVE)
                                .setMissingPoints(93)
                                .build());
        ana.click(0);
        assertEquals("You need 93 more XP.", lastLine(ana));
        assertNothingWasBought(1);
    }

    @Test
    void xpThatIsSpentBetweenTheClickAndTheTakingBuysNothing() {
        openOffer();
        server.plugin.events().menuClicked(ana, 0, Click.LEFT);
        ana.setXp(0, 0);
        server.pass(2);
        assertNothingWasBought(0);
    }

    @Test
    void aNewPriceIsNotPaidUnseen() {
        openOffer();
        ana.setXp(30, 0);
        cluster.always(QuoteSkill.class, query -> OFFER.toBuilder().setPricePoints(900).build());
        ana.click(0);
        assertNothingWasBought(30);
    }

    @Test
    void nothingIsTakenWhileTheClusterIsAway() {
        openOffer();
        cluster.unreachable = true;
        ana.click(0);
        server.pass(2);
        assertEquals(
                "This is unavailable for the moment. Nothing was taken from you.", lastLine(ana));
        assertNothingWasBought(8);
    }

    @Test
    void aMenuThatWasClosedIsNotOpenedAgainByALateAnswer() {
        openOffer();
        ana.click(0);
        server.pass(2);
        ana.pressEscape();
        cluster.answer(
                cluster.last(UpgradeSkill.class),
                OFFER.toBuilder().setDisplayName("War Cry").setLevel(3).build());
        server.settle();
        assertEquals("War Cry is now level 3, for 100 XP.", lastLine(ana));
        assertNull(ana.menu);
    }
}
