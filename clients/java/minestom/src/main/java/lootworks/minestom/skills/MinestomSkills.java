package lootworks.minestom.skills;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import lootworks.minestom.MinestomItem;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.world.MinestomCreature;
import lootworks.minestom.world.Vanilla;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.skills.Avatar;
import lootworks.plugin.skills.SkillSystem;
import lootworks.plugin.skills.SkillWorld;
import lootworks.plugin.world.Effect;
import lootworks.v1.PotionCategory;
import net.minestom.server.component.DataComponents;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.item.ItemStack;

/** Connects the plugin's skills to this server, and adds the mechanics that they act on. */
public final class MinestomSkills implements SkillWorld {
    private static final Set<String> HARMFUL =
            Set.of(
                    "SLOWNESS",
                    "MINING_FATIGUE",
                    "INSTANT_DAMAGE",
                    "NAUSEA",
                    "BLINDNESS",
                    "HUNGER",
                    "WEAKNESS",
                    "POISON",
                    "WITHER",
                    "LEVITATION",
                    "UNLUCK",
                    "DARKNESS",
                    "WIND_CHARGED",
                    "WEAVING",
                    "OOZING",
                    "INFESTED");
    private static final Set<String> NEUTRAL =
            Set.of("GLOWING", "BAD_OMEN", "TRIAL_OMEN", "RAID_OMEN");

    private final InstanceContainer town;

    private MinestomSkills(Server server) {
        town = server.town();
    }

    /** Call it before the plugin hears of broken blocks, since it then forgets who placed them. */
    public static void install(Server server) {
        SkillSystem skills =
                server.plugin().add(new SkillSystem(server.plugin(), new MinestomSkills(server)));
        new Fights(server, skills).listen();
        new Rods(server, skills).listen();
        new Crops(server, skills).listen();
        new Animals(server, skills).listen();
        new Bottles(server, skills).listen();
        new Stands(server, skills).listen();
        Homestead.build(server.town());
        server.visitors()
                .on(
                        server.phases().plugin(),
                        PlayerBlockBreakEvent.class,
                        (player, event) ->
                                skills.mining()
                                        .broke(
                                                player,
                                                Places.block(event.getBlockPosition()),
                                                Places.bukkitName(event.getBlock().key()),
                                                () ->
                                                        items(
                                                                lootworks.minestom.Mining.drops(
                                                                        event.getBlock()))));
    }

    static List<GameItem> items(List<ItemStack> stacks) {
        return stacks.stream().map(MinestomItem::of).flatMap(Optional::stream).toList();
    }

    /** Takes some of the stack in a hand, unless the player is in Creative. */
    static void useUp(Player player, PlayerHand hand, int amount) {
        if (player.getGameMode() != GameMode.CREATIVE) {
            player.setItemInHand(hand, player.getItemInHand(hand).consume(amount));
        }
    }

    @Override
    public boolean isLoaded(BlockPos block) {
        return Vanilla.isLoaded(town, block);
    }

    @Override
    public Avatar avatar(GamePlayer player) {
        return new MinestomAvatar(((MinestomPlayer) player).player());
    }

    @Override
    public String material(BlockPos block) {
        return Places.bukkitName(town.getBlock(Places.point(block)).key());
    }

    @Override
    public boolean isSolid(BlockPos block) {
        return town.getBlock(Places.point(block)).isSolid();
    }

    @Override
    public Function<BlockPos, String> snapshot(BlockPos block) {
        Chunk chunk = town.getChunkAt(Places.point(block));
        Chunk copy =
                Vanilla.reading(
                        chunk, () -> chunk.copy(town, chunk.getChunkX(), chunk.getChunkZ()));
        return at ->
                Places.bukkitName(
                        Vanilla.reading(copy, () -> copy.getBlock(Places.point(at))).key());
    }

    /** Minestom's registry does not have the game's categories. */
    @Override
    public PotionCategory category(String effectType) {
        if (NEUTRAL.contains(effectType)) {
            return PotionCategory.POTION_CATEGORY_UNSPECIFIED;
        }
        return HARMFUL.contains(effectType)
                ? PotionCategory.POTION_CATEGORY_HARMFUL
                : PotionCategory.POTION_CATEGORY_BENEFICIAL;
    }

    @Override
    public boolean isInstant(String effectType) {
        return MinestomCreature.type(effectType).registry().isInstantaneous();
    }

    @Override
    public List<Effect> effectsOf(GameItem item) {
        return Bottles.effectsOf(MinestomItem.stackOf(item));
    }

    @Override
    public GameItem withEffects(GameItem potion, List<Effect> effects) {
        return new MinestomItem(Bottles.withEffects(MinestomItem.stackOf(potion), effects));
    }

    @Override
    public boolean isOrdinary(GameItem item) {
        ItemStack stack = MinestomItem.stackOf(item);
        return stack.componentPatch().entrySet().stream()
                .allMatch(
                        entry ->
                                List.of(
                                                DataComponents.DAMAGE,
                                                DataComponents.ENCHANTMENTS,
                                                DataComponents.STORED_ENCHANTMENTS)
                                        .contains(entry.component()));
    }
}
