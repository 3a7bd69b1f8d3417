package lootworks.minestom;

import java.util.ArrayList;
import java.util.List;
import lootworks.plugin.platform.Prop;
import net.kyori.adventure.text.Component;
import net.minestom.server.component.DataComponents;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.metadata.display.AbstractDisplayMeta.BillboardConstraints;
import net.minestom.server.entity.metadata.display.ItemDisplayMeta;
import net.minestom.server.entity.metadata.display.TextDisplayMeta;
import net.minestom.server.entity.metadata.other.InteractionMeta;
import net.minestom.server.item.ItemStack;
import net.minestom.server.tag.Tag;

/** Makes one prop: the entities of something that a single player sees in the world. */
final class Props {
    private static final Tag<Runnable> CLICKED = Tag.Transient("clicked");
    private static final float ITEM_SIZE = 0.6f;

    private final Server server;
    private final Player viewer;
    private final List<Entity> parts = new ArrayList<>();

    Props(Server server, Player viewer) {
        this.server = server;
        this.viewer = viewer;
    }

    /** Runs a prop's task, if the entity is a prop that this player can see and click. */
    static boolean click(Player player, Entity entity) {
        Runnable clicked = entity.getTag(CLICKED);
        if (clicked != null && entity.isViewer(player)) {
            clicked.run();
        }
        return clicked != null;
    }

    static Entity label(Component text) {
        Entity label = new Entity(EntityType.TEXT_DISPLAY);
        label.setNoGravity(true);
        label.editEntityMeta(
                TextDisplayMeta.class,
                meta -> {
                    meta.setText(text);
                    meta.setBillboardRenderConstraints(BillboardConstraints.CENTER);
                });
        return label;
    }

    Prop item(Pos centre, ItemStack stack, Runnable clicked) {
        Entity display = new Entity(EntityType.ITEM_DISPLAY);
        display.editEntityMeta(
                ItemDisplayMeta.class,
                meta -> {
                    meta.setItemStack(stack);
                    meta.setScale(new Vec(ITEM_SIZE));
                });
        if (clicked != null) {
            Entity box = new Entity(EntityType.INTERACTION);
            box.editEntityMeta(
                    InteractionMeta.class,
                    meta -> {
                        meta.setWidth(ITEM_SIZE);
                        meta.setHeight(ITEM_SIZE);
                    });
            box.setTag(CLICKED, clicked);
            show(box, centre.sub(0, ITEM_SIZE / 2, 0));
        }
        return show(display, centre);
    }

    Prop text(Pos centre, Component text) {
        return show(label(text), centre);
    }

    /** A skin would have to be fetched from Mojang, so every figure has the default one. */
    Prop figure(Pos feet, Component name) {
        Entity figure = new Entity(EntityType.MANNEQUIN);
        figure.set(DataComponents.CUSTOM_NAME, name);
        figure.setCustomNameVisible(true);
        return show(figure, feet);
    }

    private Prop show(Entity entity, Pos place) {
        entity.setNoGravity(true);
        entity.updateViewableRule(player -> player == viewer);
        entity.setInstance(server.town(), place);
        parts.add(entity);
        return () -> server.loop().execute(() -> parts.forEach(Entity::remove));
    }
}
