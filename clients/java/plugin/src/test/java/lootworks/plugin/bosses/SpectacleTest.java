package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import lootworks.client.Worker;
import lootworks.plugin.fake.FakePlayer;
import lootworks.v1.BossDamager;
import lootworks.v1.BossDamagerNote;
import lootworks.v1.BossLootLot;
import lootworks.v1.BossLootVote;
import lootworks.v1.Item;
import lootworks.v1.VoteBossLoot;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.text.event.ClickEvent;
import org.junit.jupiter.api.Test;

class SpectacleTest extends BossRig {
    @Test
    void thoseNearbySeeTheBarAndHearTheSongUntilTheyLeave() {
        status.setSong("name=intro length=2000->name=loop length=3000");
        spawn();
        hurt();
        passSeconds(6);
        FakeBossWorld.Spectator seen = world.audience(ana);
        assertEquals(List.of(0.99f), seen.bars.stream().map(BossBar::progress).toList());
        ana.place = FAR;
        server.pass(21);
        assertEquals(Set.of(), seen.bars);
        assertEquals(
                List.of(
                        "play intro",
                        "stop intro",
                        "play loop",
                        "stop loop",
                        "play loop",
                        "stop loop"),
                seen.music);
    }

    @Test
    void aSongPlaysOnThroughAPhaseAndStopsAtTheEnd() {
        status.setSong("march");
        spawn();
        passSeconds(1);
        tell(nextPhase());
        passSeconds(1);
        tell(ending("DIED"));
        server.pass(1);
        assertEquals(List.of("play march", "stop march"), world.audience(ana).music);
    }

    @Test
    void anAnnouncementsPriorityAddsTrackingAndDiscord() {
        spawn();
        tell(update("HEALED").addAnnouncements("&6He wakes.").setAnnouncementPriority(1));
        ana.type("boss track " + id);
        assertEquals(List.of("He wakes.", "That boss cannot be tracked."), ana.chat);
        assertEquals(List.of(), server.consoleCommands);

        tell(update("HEALED").addAnnouncements("&6He rises.").setAnnouncementPriority(3));
        ana.type("boss track " + id);
        passSeconds(1);
        assertEquals("King is at 0 64 4 in world", ana.actionBars.get(0));
        assertEquals(List.of("discord say He rises."), server.consoleCommands);
    }

    @Test
    void onlyDamagersReadTheirNotes() {
        FakePlayer bo = server.join("Bo");
        spawn();
        tell(
                ending("DIED")
                        .addDamagerLines("&6He falls.")
                        .addDamagerNotes(
                                BossDamagerNote.newBuilder()
                                        .setPlayer(ana.id().toString())
                                        .setText("Your damage: 9")));
        assertEquals(List.of("He falls.", "Your damage: 9"), ana.chat);
        assertEquals(List.of(), bo.chat);
    }

    @Test
    void aPlayerVotesOnlyForThemselves() {
        BossLootVote.Builder vote =
                BossLootVote.newBuilder()
                        .setVote("7")
                        .addPlayers(
                                BossDamager.newBuilder()
                                        .setPlayer(ana.id().toString())
                                        .setPlayerName("Ana"))
                        .addLots(
                                BossLootLot.newBuilder()
                                        .setItem(Item.newBuilder().setName("&6Blade")));
        cluster.notice(Worker.BOSS, "raid-1", vote.build());
        server.settle();
        assertEquals(
                ClickEvent.runCommand("/boss need raid-1 7 1"), ana.components.get(0).clickEvent());
        ana.type("boss need raid-1 7 1");
        assertEquals(
                VoteBossLoot.newBuilder()
                        .setVote("7")
                        .setPlayer(ana.id().toString())
                        .setNeed(true)
                        .build(),
                cluster.last(VoteBossLoot.class).body());
        vote.setClosed(true).getLotsBuilder(0).setWinner(ana.id().toString());
        cluster.notice(Worker.BOSS, "raid-1", vote.build());
        server.settle();
        assertEquals("Ana gets Blade", ana.chat.get(1));
    }
}
