package lootworks.plugin.bosses;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import lootworks.client.Reply;
import lootworks.plugin.Call;
import lootworks.plugin.Commands;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.v1.EncounterStatus;
import lootworks.v1.KillBoss;
import lootworks.v1.SpawnBoss;

/** The commands under /boss. */
final class BossCommands {
    private static final String ADMIN = "lootworks.boss.admin";
    private static final long MAX_LEVEL = 1_000_000;
    private static final double SPAWN_AHEAD_BLOCKS = 2;

    private final BossFights fights;

    BossCommands(BossFights fights) {
        this.fights = fights;
    }

    void register() {
        addSpawn("spawn", BossFights.Reach.SERVER);
        addSpawn("share", BossFights.Reach.REALM);
        addSpawn("instance", BossFights.Reach.INSTANCE);
        add("boss list", ADMIN, call -> list(call.source()));
        add("boss join <encounter>", ADMIN, this::join);
        add("boss kill <encounter>", ADMIN, call -> kill(call, false));
        add("boss remove <encounter>", ADMIN, call -> kill(call, true));
        add("boss track <encounter>", "lootworks.boss.track", this::track).forEveryone();
    }

    private Commands.Entry add(String usage, String permission, Consumer<Call> handler) {
        return fights.plugin
                .commands()
                .add(usage, permission, handler)
                .completing("boss", source -> fights.catalog.files())
                .completing(
                        "encounter",
                        source ->
                                source.has(ADMIN)
                                        ? fights.encounters().stream()
                                                .map(encounter -> encounter.id)
                                                .toList()
                                        : List.of());
    }

    private void addSpawn(String verb, BossFights.Reach reach) {
        String difficulty = reach == BossFights.Reach.INSTANCE ? " [difficulty]" : "";
        add(
                "boss " + verb + " <boss> [level] [world,x,y,z]" + difficulty,
                ADMIN,
                call -> spawn(call, reach));
    }

    private void spawn(Call call, BossFights.Reach reach) {
        SpawnBoss.Builder boss =
                SpawnBoss.newBuilder()
                        .setBoss(call.word(0))
                        .setLevel(call.has(1) ? (int) call.number(1, 1, MAX_LEVEL) : 0)
                        .setDifficultyId(call.has(3) ? call.word(3) : "");
        Optional<Place> place =
                call.has(2)
                        ? parse(call.word(2))
                        : Optional.of(call.player().place().facing(0, 0, SPAWN_AHEAD_BLOCKS));
        if (place.isEmpty()) {
            fights.messages.send(call.source(), "command.bad-place", "text", call.word(2));
        } else if (fights.plugin.isReachable(call.source())) {
            fights.world
                    .load(place.get())
                    .thenAccept(
                            loaded -> {
                                if (loaded) {
                                    fights.plugin.onAnswer(
                                            fights.spawn(
                                                    boss.setLocation(Places.location(place.get()))
                                                            .build(),
                                                    reach),
                                            reply ->
                                                    tell(
                                                            fights,
                                                            call.source(),
                                                            reply,
                                                            "command.spawned"));
                                } else {
                                    fights.messages.send(
                                            call.source(),
                                            "command.no-world",
                                            "world",
                                            place.get().world());
                                }
                            });
        }
    }

    private static Optional<Place> parse(String text) {
        String[] parts = text.split(",", 2);
        return Offset.parse(parts[parts.length - 1])
                .filter(unused -> parts.length == 2)
                .map(offset -> offset.from(new Place(parts[0], 0, 0, 0)));
    }

    private void list(CommandSource source) {
        List<Encounter> encounters = fights.encounters();
        if (encounters.isEmpty()) {
            fights.messages.send(source, "command.none");
        }
        for (Encounter encounter : encounters) {
            EncounterStatus status = encounter.status();
            fights.messages.send(
                    source,
                    encounter.isAlive() ? "command.alive" : "command.waiting",
                    "id",
                    encounter.id,
                    "boss",
                    status.getBoss(),
                    "phase",
                    status.getPhase(),
                    "phases",
                    status.getPhaseCount(),
                    "health",
                    Math.round(status.getHealth()),
                    "max",
                    Math.round(status.getMaxHealth()),
                    "host",
                    status.getHost());
        }
    }

    private void join(Call call) {
        if (fights.plugin.isReachable(call.source())) {
            fights.global()
                    .execute(
                            () ->
                                    fights.plugin.onAnswer(
                                            fights.join(call.word(0)),
                                            reply ->
                                                    tell(
                                                            fights,
                                                            call.source(),
                                                            reply,
                                                            "command.joined")));
        }
    }

    private void kill(Call call, boolean forGood) {
        if (fights.plugin.isReachable(call.source())) {
            fights.plugin.onAnswer(
                    fights.cluster()
                            .kill(call.word(0), KillBoss.newBuilder().setForGood(forGood).build()),
                    reply -> tell(fights, call.source(), reply, "command.killed"));
        }
    }

    private void track(Call call) {
        GamePlayer player = call.player();
        fights.global()
                .execute(
                        () ->
                                fights.find(call.word(0))
                                        .ifPresentOrElse(
                                                encounter ->
                                                        encounter.spectacle.toggleTracking(player),
                                                () -> fights.messages.send(player, "track.none")));
    }

    static void tell(BossFights fights, CommandSource source, Reply<?> reply, String success) {
        if (reply.applied()) {
            fights.messages.send(source, success, "id", reply.header().getSubject());
        } else {
            fights.messages.refuse(source, reply);
        }
    }
}
