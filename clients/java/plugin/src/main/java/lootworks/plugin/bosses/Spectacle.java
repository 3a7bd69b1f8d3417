package lootworks.plugin.bosses;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lootworks.plugin.Text;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossDamagerNote;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import net.kyori.adventure.audience.Audience;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.event.ClickEvent;

/** What players see and hear of an encounter: announcements, its bar, its song and tracking. */
final class Spectacle {
    private static final double RANGE_BLOCKS = 48;
    private static final int TRACKING_PRIORITY = 2;
    private static final int DISCORD_PRIORITY = 3;

    private final BossFights fights;
    private final Encounter encounter;
    private final BossBar bar =
            BossBar.bossBar(Component.empty(), 1, BossBar.Color.RED, BossBar.Overlay.NOTCHED_10);
    private final Map<GamePlayer, Song> watching = new HashMap<>();
    private final Set<GamePlayer> tracking = new HashSet<>();
    private boolean trackable;

    Spectacle(BossFights fights, Encounter encounter) {
        this.fights = fights;
        this.encounter = encounter;
    }

    void heard(EncounterUpdate update) {
        if (update.getAnnouncementsCount() > 0) {
            announce(
                    update.getAnnouncementsList().stream().map(Text::coloured).toList(),
                    update.getAnnouncementPriority());
        }
        for (BossDamagerNote note : update.getDamagerNotesList()) {
            fights.player(note.getPlayer())
                    .ifPresent(
                            player ->
                                    Stream.concat(
                                                    update.getDamagerLinesList().stream(),
                                                    Stream.of(note.getText()))
                                            .filter(line -> !line.isEmpty())
                                            .map(Text::coloured)
                                            .forEach(player::send));
        }
        EncounterStatus status = update.getStatus();
        encounter
                .phase()
                .ifPresent(
                        phase ->
                                bar.name(phase.name)
                                        .progress(
                                                (float)
                                                        Math.min(
                                                                1,
                                                                status.getHealth()
                                                                        / status.getMaxHealth())));
        if (!encounter.isAlive()) {
            close();
        }
    }

    private void announce(List<Component> lines, int priority) {
        trackable = priority >= TRACKING_PRIORITY && encounter.isAlive();
        for (GamePlayer player : fights.plugin.players()) {
            lines.forEach(player::send);
            if (trackable) {
                player.send(
                        fights.messages
                                .text(player, "track.offer")
                                .clickEvent(ClickEvent.runCommand("/boss track " + encounter.id)));
            }
        }
        fights.world.publish(new BossEvent.Announced(encounter.id, lines, priority));
        String relay = fights.plugin.config().text("bosses.discord-command", "");
        if (priority >= DISCORD_PRIORITY && !relay.isBlank() && encounter.isHost()) {
            lines.forEach(
                    line ->
                            fights.plugin
                                    .platform()
                                    .runAsConsole(relay.replace("%message%", Text.plain(line))));
        }
    }

    /**
     * Starts or stops showing a player the way. Only a boss that was announced so can be tracked.
     */
    void toggleTracking(GamePlayer player) {
        if (!trackable) {
            fights.messages.send(player, "track.none");
        } else if (tracking.remove(player)) {
            fights.messages.send(player, "track.stopped");
        } else {
            tracking.add(player);
            fights.messages.send(player, "track.started");
        }
    }

    void tick() {
        Optional<Phase> phase =
                encounter.phase().filter(unused -> EncounterIds.parent(encounter.id).isEmpty());
        Set<GamePlayer> near =
                phase.stream()
                        .flatMap(
                                shown ->
                                        fights.onlookers.near(shown.place(), RANGE_BLOCKS).stream())
                        .map(Onlookers.Onlooker::player)
                        .collect(Collectors.toSet());
        List.copyOf(watching.keySet()).stream()
                .filter(player -> !near.contains(player))
                .forEach(this::dismiss);
        String wanted = encounter.status().getSong();
        for (GamePlayer player : near) {
            Song song = watching.computeIfAbsent(player, this::admit);
            player.scheduler().later(1, () -> song.keep(wanted, fights.nowMs()));
        }
        tracking.removeIf(player -> !fights.plugin.isHere(player));
        phase.ifPresent(
                shown -> tracking.forEach(player -> point(player, shown.name, shown.place())));
    }

    private Song admit(GamePlayer player) {
        Audience audience = fights.world.audience(player);
        player.scheduler().later(1, () -> audience.showBossBar(bar));
        return new Song(audience);
    }

    private void dismiss(GamePlayer player) {
        Song song = watching.remove(player);
        player.scheduler()
                .later(
                        1,
                        () -> {
                            song.stop();
                            fights.world.audience(player).hideBossBar(bar);
                        });
    }

    private void point(GamePlayer player, Component name, Place place) {
        BlockPos at = place.block();
        player.scheduler()
                .execute(
                        () ->
                                player.actionBar(
                                        fights.messages.text(
                                                player,
                                                "track.position",
                                                "boss",
                                                name,
                                                "world",
                                                at.world(),
                                                "x",
                                                at.x(),
                                                "y",
                                                at.y(),
                                                "z",
                                                at.z())));
    }

    void close() {
        List.copyOf(watching.keySet()).forEach(this::dismiss);
        tracking.clear();
        trackable = false;
    }
}
