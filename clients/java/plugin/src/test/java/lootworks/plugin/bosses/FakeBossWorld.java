package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import net.kyori.adventure.audience.Audience;
import net.kyori.adventure.bossbar.BossBar;
import net.kyori.adventure.sound.Sound;
import net.kyori.adventure.sound.SoundStop;

/** A world in which every chunk of "world" is loaded until a test says otherwise. */
final class FakeBossWorld implements BossWorld {
    static final class FakeBody implements Body {
        final UUID id = UUID.randomUUID();
        final BodyPlan plan;
        final Listener listener;
        final List<Place> fireballs = new ArrayList<>();
        Place place;
        boolean present = true;
        boolean died;
        boolean dropped;
        double health;
        GamePlayer target;
        Body mount;

        FakeBody(BodyPlan plan, Place place, Listener listener) {
            this.plan = plan;
            this.place = place;
            this.listener = listener;
        }

        @Override
        public UUID id() {
            return id;
        }

        @Override
        public Place place() {
            return place;
        }

        @Override
        public boolean isPresent() {
            return present;
        }

        @Override
        public void showHealth(double value) {
            assertTrue(value > 0, "The entity would die.");
            health = value;
        }

        @Override
        public void attack(GamePlayer player) {
            target = player;
        }

        @Override
        public void teleport(Place to) {
            place = to;
        }

        @Override
        public void ride(Body steed) {
            mount = steed;
        }

        @Override
        public void shootFireball(Place at) {
            fireballs.add(at);
        }

        @Override
        public void die(boolean drops) {
            died = true;
            dropped = drops;
            present = false;
        }

        @Override
        public void remove() {
            present = false;
        }
    }

    /** What one player sees and hears. */
    static final class Spectator implements Audience {
        final Set<BossBar> bars = new HashSet<>();
        final List<String> music = new ArrayList<>();

        @Override
        public void showBossBar(BossBar bar) {
            bars.add(bar);
        }

        @Override
        public void hideBossBar(BossBar bar) {
            bars.remove(bar);
        }

        @Override
        public void playSound(Sound sound, Sound.Emitter emitter) {
            music.add("play " + sound.name().value());
        }

        @Override
        public void stopSound(SoundStop stop) {
            music.add("stop " + stop.sound().value());
        }
    }

    final List<FakeBody> bodies = new ArrayList<>();
    final Map<BlockPos, String> blocks = new HashMap<>();
    final List<BossEvent> events = new ArrayList<>();
    CompletableFuture<Boolean> loading = CompletableFuture.completedFuture(true);
    boolean loaded = true;
    double dice = 0.5;
    private final Map<GamePlayer, Spectator> spectators = new HashMap<>();

    /** Returns the types of the entities that are there now. */
    List<String> standing() {
        return bodies.stream()
                .filter(body -> body.present)
                .map(body -> body.plan.entity())
                .toList();
    }

    FakeBody body(String entity) {
        return bodies.stream()
                .filter(body -> body.present && body.plan.entity().equals(entity))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public boolean isLoaded(BlockPos block) {
        return loaded && block.world().equals("world");
    }

    @Override
    public double roll() {
        return dice;
    }

    @Override
    public CompletableFuture<Boolean> load(Place place) {
        return place.world().equals("world") ? loading : CompletableFuture.completedFuture(false);
    }

    @Override
    public Body spawn(BodyPlan plan, Place place, Body.Listener listener) {
        if (plan.entity().startsWith("UNKNOWN")) {
            throw new IllegalArgumentException("There is no " + plan.entity());
        }
        FakeBody body = new FakeBody(plan, place, listener);
        bodies.add(body);
        return body;
    }

    @Override
    public void setBlock(BlockPos block, String state) {
        if (state.startsWith("unknown")) {
            throw new IllegalArgumentException("There is no " + state);
        }
        blocks.put(block, state);
    }

    @Override
    public Spectator audience(GamePlayer player) {
        return spectators.computeIfAbsent(player, unused -> new Spectator());
    }

    @Override
    public void publish(BossEvent event) {
        events.add(event);
    }
}
