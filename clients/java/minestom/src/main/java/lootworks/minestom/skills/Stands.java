package lootworks.minestom.skills;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import lootworks.minestom.GroundItems;
import lootworks.minestom.MinestomItem;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.skills.SkillSystem;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.event.player.PlayerBlockInteractEvent;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.PotionContents;
import net.minestom.server.potion.PotionType;

/**
 * Brewing. A right click on a stand with an ingredient starts a cycle, and its potion drops there.
 */
final class Stands {
    private static final int CYCLE_TICKS = 400;
    private static final Map<Material, PotionType> RECIPES =
            Map.of(
                    Material.SUGAR,
                    PotionType.SWIFTNESS,
                    Material.GHAST_TEAR,
                    PotionType.REGENERATION,
                    Material.MAGMA_CREAM,
                    PotionType.FIRE_RESISTANCE,
                    Material.SPIDER_EYE,
                    PotionType.POISON);

    private final Server server;
    private final SkillSystem skills;
    private final Set<BlockPos> busy = new HashSet<>();

    Stands(Server server, SkillSystem skills) {
        this.server = server;
        this.skills = skills;
    }

    void listen() {
        server.visitors()
                .on(
                        server.phases().vanilla(),
                        PlayerBlockInteractEvent.class,
                        (player, event) -> {
                            ItemStack ingredient = player.player().getItemInHand(event.getHand());
                            BlockPos stand = Places.block(event.getBlockPosition());
                            if (event.getBlock().compare(Block.BREWING_STAND)
                                    && RECIPES.containsKey(ingredient.material())
                                    && busy.add(stand)) {
                                MinestomSkills.useUp(player.player(), event.getHand(), 1);
                                brew(player, stand, ingredient);
                            }
                        });
    }

    private void brew(MinestomPlayer brewer, BlockPos stand, ItemStack ingredient) {
        skills.alchemy().tended(brewer, stand);
        int ticks = skills.alchemy().brewTicks(stand, CYCLE_TICKS);
        brewer.actionBar(Component.text("The potion will be ready in " + ticks + " ticks."));
        server.loop()
                .later(
                        ticks,
                        () -> {
                            busy.remove(stand);
                            ItemStack potion =
                                    ItemStack.of(Material.POTION)
                                            .with(
                                                    DataComponents.POTION_CONTENTS,
                                                    new PotionContents(
                                                            RECIPES.get(ingredient.material())));
                            GroundItems.drop(
                                    server.town(),
                                    Places.pos(stand.centre()).add(0, 0.6, 0),
                                    potion);
                            skills.alchemy().brewed(stand, new MinestomItem(ingredient));
                        });
    }
}
