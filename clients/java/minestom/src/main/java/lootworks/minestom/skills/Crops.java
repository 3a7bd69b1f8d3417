package lootworks.minestom.skills;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lootworks.minestom.GroundItems;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.plugin.skills.Farming;
import lootworks.plugin.skills.SkillSystem;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.PlayerHand;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockPlaceEvent;
import net.minestom.server.event.player.PlayerUseItemOnBlockEvent;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;

/** Crops that players plant. They grow by a stage every three seconds, and bone meal adds one. */
record Crops(Server server, SkillSystem skills) {
    private record Kind(int maxAge, Material produce) {}

    private static final int STAGE_TICKS = 60;
    private static final Map<Block, Kind> KINDS =
            Map.of(
                    Block.WHEAT,
                    new Kind(7, Material.WHEAT),
                    Block.CARROTS,
                    new Kind(7, Material.CARROT),
                    Block.POTATOES,
                    new Kind(7, Material.POTATO),
                    Block.BEETROOTS,
                    new Kind(3, Material.BEETROOT));

    void listen() {
        EventNode<Event> events = server.phases().vanilla();
        server.visitors()
                .on(
                        events,
                        PlayerBlockPlaceEvent.class,
                        (player, event) ->
                                crop(event.getBlockPosition(), event.getBlock())
                                        .ifPresent(
                                                crop -> {
                                                    skills.farming().planted(player, crop);
                                                    server.loop()
                                                            .repeat(
                                                                    STAGE_TICKS,
                                                                    () ->
                                                                            grow(
                                                                                    event
                                                                                            .getBlockPosition()));
                                                }));
        server.visitors()
                .on(
                        events,
                        PlayerBlockBreakEvent.class,
                        (player, event) ->
                                crop(event.getBlockPosition(), event.getBlock())
                                        .ifPresent(
                                                crop -> harvest(player, crop, event.getBlock())));
        server.visitors()
                .on(
                        events,
                        PlayerUseItemOnBlockEvent.class,
                        (player, event) -> {
                            if (event.getItemStack().material().equals(Material.BONE_MEAL)) {
                                growing(event.getPosition())
                                        .ifPresent(
                                                crop -> fertilize(player, event.getHand(), crop));
                            }
                        });
    }

    private static Optional<Farming.Crop> crop(Point place, Block block) {
        return Optional.ofNullable(KINDS.get(block.defaultState()))
                .map(
                        kind ->
                                new Farming.Crop(
                                        Places.block(place),
                                        Places.bukkitName(block.key()),
                                        Integer.parseInt(block.getProperty("age")),
                                        kind.maxAge));
    }

    private Optional<Farming.Crop> growing(Point place) {
        return crop(place, server.town().getBlock(place))
                .filter(crop -> crop.age() < crop.maxAge());
    }

    private boolean grow(Point place) {
        Optional<Farming.Crop> growing = growing(place);
        growing.ifPresent(
                crop ->
                        setAge(
                                crop,
                                skills.farming()
                                        .grew(
                                                new Farming.Crop(
                                                        crop.block(),
                                                        crop.material(),
                                                        crop.age() + 1,
                                                        crop.maxAge()))));
        return growing.isPresent();
    }

    private void fertilize(MinestomPlayer player, PlayerHand hand, Farming.Crop crop) {
        Farming.Fertilized result =
                skills.farming()
                        .fertilize(player, crop, player.player().getItemInHand(hand).amount())
                        .orElse(new Farming.Fertilized(crop.age() + 1, 1));
        setAge(crop, result.age());
        MinestomSkills.useUp(player.player(), hand, result.boneMealUsed());
    }

    private void setAge(Farming.Crop crop, int age) {
        Point place = Places.point(crop.block());
        server.town()
                .setBlock(
                        place,
                        server.town().getBlock(place).withProperty("age", String.valueOf(age)));
    }

    /**
     * Any crop gives its seed back, as every block drops itself. A ripe one also gives its produce.
     */
    private void harvest(MinestomPlayer player, Farming.Crop crop, Block block) {
        ItemStack produce = ItemStack.of(KINDS.get(block.defaultState()).produce);
        skills.farming().harvested(player, crop, () -> MinestomSkills.items(List.of(produce)));
        if (crop.age() == crop.maxAge() && !player.isCreative()) {
            GroundItems.drop(server.town(), Places.pos(crop.block().centre()), produce);
        }
    }
}
