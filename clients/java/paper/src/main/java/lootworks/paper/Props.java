package lootworks.paper;

import com.destroystokyo.paper.profile.ProfileProperty;
import io.papermc.paper.datacomponent.item.ResolvableProfile;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import lootworks.plugin.platform.Prop;
import net.kyori.adventure.text.Component;
import org.bukkit.Location;
import org.bukkit.entity.Display;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Interaction;
import org.bukkit.entity.ItemDisplay;
import org.bukkit.entity.Mannequin;
import org.bukkit.entity.Player;
import org.bukkit.entity.TextDisplay;
import org.bukkit.inventory.ItemStack;
import org.bukkit.plugin.Plugin;
import org.joml.Matrix4f;

/** The entities that only one player sees. None is saved with the world. */
final class Props {
    private static final float SIZE = 0.5f;

    private final Plugin plugin;
    private final Player viewer;
    private final Map<UUID, Runnable> clicks = new ConcurrentHashMap<>();

    Props(Plugin plugin, Player viewer) {
        this.plugin = plugin;
        this.viewer = viewer;
    }

    Prop item(Location centre, ItemStack stack, Runnable clicked) {
        ItemDisplay picture =
                spawn(
                        centre,
                        ItemDisplay.class,
                        display -> {
                            display.setItemStack(stack);
                            display.setBillboard(Display.Billboard.VERTICAL);
                            display.setTransformationMatrix(new Matrix4f().scale(SIZE));
                        });
        if (clicked == null) {
            return () -> Schedulers.remove(plugin, picture);
        }
        // A display has no box that a click could hit.
        Interaction box =
                spawn(
                        centre.clone().subtract(0, SIZE / 2, 0),
                        Interaction.class,
                        interaction -> {
                            interaction.setInteractionWidth(SIZE);
                            interaction.setInteractionHeight(SIZE);
                        });
        clicks.put(box.getUniqueId(), clicked);
        return () -> {
            clicks.remove(box.getUniqueId());
            Schedulers.remove(plugin, picture);
            Schedulers.remove(plugin, box);
        };
    }

    Prop text(Location centre, Component text) {
        TextDisplay label =
                spawn(
                        centre,
                        TextDisplay.class,
                        display -> {
                            display.text(text);
                            display.setBillboard(Display.Billboard.CENTER);
                        });
        return () -> Schedulers.remove(plugin, label);
    }

    Prop figure(Location feet, Component name, String skin) {
        Mannequin figure =
                spawn(
                        feet,
                        Mannequin.class,
                        mannequin -> {
                            mannequin.customName(name);
                            mannequin.setCustomNameVisible(true);
                            mannequin.setDescription(null);
                            mannequin.setImmovable(true);
                            mannequin.setGravity(false);
                            mannequin.setInvulnerable(true);
                            if (skin.matches("\\w{1,16}")) {
                                mannequin.setProfile(
                                        ResolvableProfile.resolvableProfile().name(skin).build());
                            } else if (!skin.isEmpty()) {
                                mannequin.setProfile(
                                        ResolvableProfile.resolvableProfile()
                                                .addProperty(new ProfileProperty("textures", skin))
                                                .build());
                            }
                        });
        return () -> Schedulers.remove(plugin, figure);
    }

    /** Returns whether the entity is a prop of this player that takes clicks. */
    boolean clicked(Entity entity) {
        Runnable task = clicks.get(entity.getUniqueId());
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    private <T extends Entity> T spawn(Location place, Class<T> type, Consumer<T> dress) {
        T prop =
                place.getWorld()
                        .spawn(
                                place,
                                type,
                                entity -> {
                                    entity.setPersistent(false);
                                    entity.setVisibleByDefault(false);
                                    dress.accept(entity);
                                });
        viewer.showEntity(plugin, prop);
        return prop;
    }
}
