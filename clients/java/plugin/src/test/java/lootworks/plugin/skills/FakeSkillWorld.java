package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.world.Creature;
import lootworks.plugin.world.Effect;
import lootworks.plugin.world.FakeCreature;
import lootworks.v1.PotionCategory;

/** A world of stone below height 64 and air above it, with dice that a test sets. */
final class FakeSkillWorld implements SkillWorld {
    final class FakeAvatar extends FakeCreature implements Avatar {
        final Map<Stat, Double> bonuses = new EnumMap<>(Stat.class);
        boolean shield;
        boolean rodCast;
        Creature aimedAt;
        private final FakePlayer player;

        FakeAvatar(FakePlayer player) {
            this.player = player;
        }

        @Override
        public void setHealth(double value) {
            health = value;
        }

        @Override
        public boolean respawn(double value) {
            player.dead = false;
            health = value;
            return true;
        }

        @Override
        public void setBonus(Stat stat, double share) {
            bonuses.compute(stat, (unused, before) -> share == 0 ? null : share);
        }

        @Override
        public boolean holdsShield() {
            return shield;
        }

        @Override
        public boolean hasRodCast() {
            return rodCast;
        }

        @Override
        public Optional<Creature> aimedAt(double rangeBlocks) {
            return Optional.ofNullable(aimedAt);
        }

        /** As a server does, this tells the skills of every block, and also of those in a vein. */
        @Override
        public boolean breakBlock(BlockPos block) {
            if (guarded.contains(block)) {
                return false;
            }
            skills.mining()
                    .broke(player, block, material(block), () -> List.of(FakeItem.of("RAW_IRON")));
            blocks.put(block, "AIR");
            broken.add(block);
            afterBreak.run();
            return true;
        }
    }

    final Map<BlockPos, String> blocks = new HashMap<>();
    final Set<BlockPos> guarded = new HashSet<>();
    final List<BlockPos> broken = new ArrayList<>();
    Predicate<BlockPos> loaded = block -> true;
    Runnable afterBreak = () -> {};
    double dice = 0.999;
    SkillSystem skills;
    private final Map<GamePlayer, FakeAvatar> avatars = new HashMap<>();
    private final Map<String, List<Effect>> potions = new HashMap<>();

    FakeItem potion(Effect... effects) {
        String key = List.of(effects).toString();
        potions.put(key, List.of(effects));
        return FakeItem.of("POTION").withExtra(key);
    }

    @Override
    public boolean isLoaded(BlockPos block) {
        return loaded.test(block);
    }

    @Override
    public double roll() {
        return dice;
    }

    @Override
    public FakeAvatar avatar(GamePlayer player) {
        return avatars.computeIfAbsent(player, unused -> new FakeAvatar((FakePlayer) player));
    }

    @Override
    public String material(BlockPos block) {
        assertTrue(isLoaded(block), "Reading " + block + " would load its chunk.");
        return blocks.getOrDefault(block, block.y() < 64 ? "STONE" : "AIR");
    }

    @Override
    public boolean isSolid(BlockPos block) {
        return !Set.of("AIR", "LAVA", "FIRE").contains(material(block));
    }

    @Override
    public Function<BlockPos, String> snapshot(BlockPos block) {
        return this::material;
    }

    @Override
    public Executor background() {
        return Runnable::run;
    }

    @Override
    public PotionCategory category(String type) {
        return Set.of("POISON", "WITHER").contains(type)
                ? PotionCategory.POTION_CATEGORY_HARMFUL
                : PotionCategory.POTION_CATEGORY_BENEFICIAL;
    }

    @Override
    public boolean isInstant(String type) {
        return type.startsWith("INSTANT");
    }

    @Override
    public List<Effect> effectsOf(GameItem item) {
        return potions.getOrDefault(((FakeItem) item).extra(), List.of());
    }

    @Override
    public GameItem withEffects(GameItem potion, List<Effect> effects) {
        Effect[] all =
                Effect.strongestOfEach(Stream.concat(effectsOf(potion).stream(), effects.stream()))
                        .toArray(Effect[]::new);
        return ((FakeItem) potion).withExtra(potion(all).extra());
    }

    @Override
    public boolean isOrdinary(GameItem item) {
        return item.tags().isEmpty()
                && item.name().isEmpty()
                && ((FakeItem) item).extra().isEmpty();
    }
}
