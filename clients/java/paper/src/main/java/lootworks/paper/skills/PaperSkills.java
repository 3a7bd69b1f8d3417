package lootworks.paper.skills;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import lootworks.paper.LootworksPaper;
import lootworks.paper.PaperItem;
import lootworks.paper.PaperPlayer;
import lootworks.paper.Places;
import lootworks.paper.world.PaperCreature;
import lootworks.paper.world.PaperWorld;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.skills.Avatar;
import lootworks.plugin.skills.SkillSystem;
import lootworks.plugin.skills.SkillWorld;
import lootworks.plugin.world.Effect;
import lootworks.v1.PotionCategory;
import org.bukkit.Chunk;
import org.bukkit.ChunkSnapshot;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.meta.PotionMeta;
import org.bukkit.potion.PotionEffect;

/** Connects the core's skills to Paper and Folia. */
public final class PaperSkills extends PaperWorld implements SkillWorld {
    private PaperSkills() {}

    /**
     * Call it before the core's own block listener is registered, which forgets who placed a block.
     */
    public static void install(LootworksPaper plugin) {
        SkillSystem skills = plugin.core().add(new SkillSystem(plugin.core(), new PaperSkills()));
        plugin.listen(new FightListener(plugin, skills));
        plugin.listen(new GatherListener(plugin, skills));
        plugin.listen(new PotionListener(plugin, skills));
    }

    static List<GameItem> items(Stream<ItemStack> stacks) {
        return stacks.map(PaperItem::of).flatMap(Optional::stream).toList();
    }

    @Override
    public Avatar avatar(GamePlayer player) {
        return new PaperAvatar(((PaperPlayer) player).bukkit());
    }

    @Override
    public String material(BlockPos block) {
        return Places.block(block).getType().name();
    }

    @Override
    public boolean isSolid(BlockPos block) {
        return Places.block(block).getType().isSolid();
    }

    @Override
    public Function<BlockPos, String> snapshot(BlockPos block) {
        Chunk chunk = Places.block(block).getChunk();
        ChunkSnapshot copy = chunk.getChunkSnapshot(false, false, false);
        int bottom = chunk.getWorld().getMinHeight();
        int top = chunk.getWorld().getMaxHeight();
        return at ->
                at.y() < bottom || at.y() >= top
                        ? "AIR"
                        : copy.getBlockType(at.x() & 15, at.y(), at.z() & 15).name();
    }

    @Override
    public PotionCategory category(String effectType) {
        return switch (PaperCreature.type(effectType).getEffectCategory()) {
            case BENEFICIAL -> PotionCategory.POTION_CATEGORY_BENEFICIAL;
            case HARMFUL -> PotionCategory.POTION_CATEGORY_HARMFUL;
            case NEUTRAL -> PotionCategory.POTION_CATEGORY_UNSPECIFIED;
        };
    }

    @Override
    public boolean isInstant(String effectType) {
        return PaperCreature.type(effectType).isInstant();
    }

    @Override
    public List<Effect> effectsOf(GameItem item) {
        if (!(PaperItem.stackOf(item).getItemMeta() instanceof PotionMeta potion)) {
            return List.of();
        }
        Stream<PotionEffect> base =
                Stream.ofNullable(potion.getBasePotionType())
                        .flatMap(type -> type.getPotionEffects().stream());
        return Effect.strongestOfEach(
                Stream.concat(base, potion.getCustomEffects().stream())
                        .map(PaperCreature::effectOf));
    }

    /**
     * The base type stays, for the potion's name and colour. Of two like effects, the longer
     * counts.
     */
    @Override
    public GameItem withEffects(GameItem potion, List<Effect> effects) {
        ItemStack stack = PaperItem.stackOf(potion).clone();
        stack.editMeta(
                PotionMeta.class,
                meta ->
                        effects.forEach(
                                effect ->
                                        meta.addCustomEffect(PaperCreature.bukkit(effect), true)));
        return PaperItem.of(stack).orElseThrow();
    }

    @Override
    public boolean isOrdinary(GameItem item) {
        GameItem bare = item.withEnchantments(Map.of());
        ItemStack stack = PaperItem.stackOf(bare.damage().isPresent() ? bare.withDamage(0) : bare);
        return stack.isSimilar(new ItemStack(stack.getType()));
    }
}
