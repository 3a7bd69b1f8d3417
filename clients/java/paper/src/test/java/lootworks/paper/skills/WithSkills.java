package lootworks.paper.skills;

import java.util.List;
import lootworks.client.FakeSkills;
import lootworks.paper.world.InArena;
import lootworks.v1.ActivateSkill;
import lootworks.v1.RollSkillDrops;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillUsed;
import org.junit.jupiter.api.BeforeEach;

/** A server on which Ana learns skills. */
abstract class WithSkills extends InArena {
    private FakeSkills book;

    @BeforeEach
    void openBook() {
        book = new FakeSkills(cluster, () -> rig.pass(4));
    }

    SkillEffect learn(String skill, int level) {
        return book.learn(ana.getUniqueId(), skill, level);
    }

    /** Learns a skill and uses it. The cluster answers with {@code used}. */
    void use(String skill, String target, SkillUsed.Builder used) {
        SkillEffect effect = learn(skill, 4);
        cluster.always(ActivateSkill.class, command -> used.setEffect(effect).build());
        ana.performCommand("s " + effect.getAliases(0) + " " + target);
        rig.pass(12);
    }

    /** Returns each roll for drops as its skill and its materials. */
    List<String> rolls() {
        rig.pass(4);
        return cluster.bodies(RollSkillDrops.class).stream()
                .map(
                        roll ->
                                roll.getSkill()
                                        + " "
                                        + roll.getDropsList().stream()
                                                .map(drop -> drop.getMaterial())
                                                .toList())
                .toList();
    }
}
