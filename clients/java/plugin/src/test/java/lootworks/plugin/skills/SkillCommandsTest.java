package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Locale;
import lootworks.v1.ActivateSkill;
import lootworks.v1.SkillUsed;
import org.junit.jupiter.api.Test;

class SkillCommandsTest extends SkillRig {
    @Test
    void whatTheLoadoutRulesOutNeverReachesTheCluster() {
        learn("BrutalStrength", 1);
        learn("Heal", 1);
        ana.type("s <red>warcry");
        ana.type("skill brutalstrength");
        ana.type("s heal Nobody");
        assertEquals(
                List.of(
                        "You have no usable skill called <red>warcry. Learn it in /skills, and select its group.",
                        "That skill is passive: it acts by itself.",
                        "That player is not on this server."),
                ana.chat);
        assertEquals(List.of(), cluster.sent(ActivateSkill.class));
    }

    @Test
    void aSkillIsAskedForOnceWhileItWaitsOrCoolsDown() {
        learn("WarCry", 1);
        ana.type("s warcry");
        ana.type("s warcry");
        SkillUsed.Builder used = used();
        used.getEffectBuilder().setReadyAtMs(server.elapsedMs() + 60_000);
        answer(used);
        ana.locale = Locale.forLanguageTag("pt-BR");
        ana.type("s warcry");
        assertEquals("Essa habilidade fica pronta em 60 s.", lastLine(ana));
        assertEquals(1, cluster.sent(ActivateSkill.class).size());
    }

    @Test
    void anAnswerThatComesLateIsCancelled() {
        learn("Stealth", 1);
        ana.type("s stealth");
        server.pass(101);
        answer(used());
        assertEquals(List.of(), body.effects());
        assertCancelled();
    }

    @Test
    void theLoadoutsOwnCommandsAndAliasesWorkAndComplete() {
        book.loadout(ana.id()).addCommands("habilidade");
        learn("WarCry", 1);
        server.pass(SkillSystem.SWEEP_TICKS);
        assertEquals(List.of("warcry"), server.complete(ana, "habilidade w"));
        ana.type("habilidade WARCRY");
        assertEquals("WarCry", cluster.last(ActivateSkill.class).body().getSkill());
    }
}
