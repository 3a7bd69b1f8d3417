package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.List;
import lootworks.client.FakeCluster;
import lootworks.client.FakeSkills;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.world.FakeCreature;
import lootworks.v1.ActivateSkill;
import lootworks.v1.CancelSkillActivation;
import lootworks.v1.GetSkillMenu;
import lootworks.v1.RollSkillDrops;
import lootworks.v1.SkillClick;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillGroupStanding;
import lootworks.v1.SkillMenu;
import lootworks.v1.SkillScene;
import lootworks.v1.SkillTile;
import lootworks.v1.SkillTriggered;
import lootworks.v1.SkillUsed;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fake server with skills, on which Ana has joined. */
abstract class SkillRig {
    static final double CLOSE = 1e-9;
    static final BlockPos BLOCK = new BlockPos("world", 5, 30, 5);

    final FakeSkillWorld world = new FakeSkillWorld();
    final FakeCreature mob = new FakeCreature();
    FakeServer server;
    FakeCluster cluster;
    FakeSkills book;
    SkillSystem skills;
    FakePlayer ana;
    FakeSkillWorld.FakeAvatar body;
    private SkillEffect learned;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
        book = new FakeSkills(cluster, server::settle);
        skills = server.plugin.add(new SkillSystem(server.plugin, world));
        world.skills = skills;
        cluster.always(CancelSkillActivation.class, cancel -> book.loadout(ana.id()).build());
        ana = server.join("Ana");
        body = world.avatar(ana);
    }

    void learn(String skill, int level) {
        learned = book.learn(ana.id(), skill, level);
    }

    /** Returns the answer to a use of the skill that was learned last. */
    SkillUsed.Builder used() {
        return SkillUsed.newBuilder().setEffect(learned).setActivationId("use-1");
    }

    void answer(SkillUsed.Builder used) {
        cluster.answer(cluster.last(ActivateSkill.class), used.build());
        server.settle();
    }

    void use(String line) {
        ana.type("s " + line);
        answer(used());
    }

    SkillScene scene() {
        return cluster.last(ActivateSkill.class).body().getScene();
    }

    void assertCancelled() {
        assertEquals("use-1", cluster.last(CancelSkillActivation.class).body().getActivationId());
    }

    /** Returns each roll for drops as its skill, its scene's material and its stacks. */
    List<String> rolls() {
        server.pass(1);
        return cluster.bodies(RollSkillDrops.class).stream()
                .map(
                        roll ->
                                roll.getSkill()
                                        + " "
                                        + roll.getScene().getMaterial()
                                        + " "
                                        + roll.getDropsList().stream()
                                                .map(
                                                        drop ->
                                                                drop.getAmount()
                                                                        + " "
                                                                        + drop.getMaterial())
                                                .toList())
                .toList();
    }

    List<String> reports() {
        server.pass(1);
        return cluster.bodies(SkillTriggered.class).stream().map(SkillTriggered::getSkill).toList();
    }

    static String lastLine(FakePlayer player) {
        return player.chat.get(player.chat.size() - 1);
    }

    /** Opens a menu whose only tile is in slot 0. */
    void openMenu(SkillTile.Builder tile) {
        SkillMenu menu =
                SkillMenu.newBuilder()
                        .setTitle("&6Skills")
                        .setSize(27)
                        .addTiles(tile.setIcon("BOOK").setName("&aTile"))
                        .build();
        cluster.always(GetSkillMenu.class, query -> menu);
        ana.type("skills");
    }

    /** Clicks to deselect a group, and leaves the cluster's answer to the test. */
    void clickDeselect(String group) {
        offerDeselection(group);
        ana.click(0);
    }

    void offerDeselection(String group) {
        openMenu(
                SkillTile.newBuilder()
                        .setLeftClick(SkillClick.SKILL_CLICK_DESELECT)
                        .setGroup(SkillGroupStanding.newBuilder().setGroup(group)));
    }
}
