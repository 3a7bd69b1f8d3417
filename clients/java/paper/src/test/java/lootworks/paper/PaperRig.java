package lootworks.paper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.papermc.paper.entity.TeleportFlag;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import lootworks.client.FakeCluster;
import lootworks.plugin.LootworksPlugin;
import org.bukkit.Location;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Interaction;
import org.bukkit.entity.ItemDisplay;
import org.bukkit.entity.TextDisplay;
import org.bukkit.event.entity.CreatureSpawnEvent.SpawnReason;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.inventory.InventoryAction;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.event.player.PlayerTeleportEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.persistence.PersistentDataType;
import org.bukkit.plugin.InvalidDescriptionException;
import org.bukkit.plugin.PluginDescriptionFile;
import org.mockbukkit.mockbukkit.MockBukkit;
import org.mockbukkit.mockbukkit.ServerMock;
import org.mockbukkit.mockbukkit.entity.EntityMock;
import org.mockbukkit.mockbukkit.entity.InteractionMock;
import org.mockbukkit.mockbukkit.entity.ItemDisplayMock;
import org.mockbukkit.mockbukkit.entity.ItemMock;
import org.mockbukkit.mockbukkit.entity.PlayerMock;
import org.mockbukkit.mockbukkit.entity.TextDisplayMock;
import org.mockbukkit.mockbukkit.world.WorldMock;

/**
 * The Paper plugin on MockBukkit, in front of a scripted cluster. It fills in the few methods that
 * MockBukkit lacks: a player's save, the level's folder, and the looks of displays.
 */
public final class PaperRig implements AutoCloseable {
    /** The plugin, with its connection and its config.yml supplied by the test. */
    public static class Loaded extends LootworksPaper {
        private final PaperRig rig;

        public Loaded(PaperRig rig) {
            this.rig = rig;
        }

        @Override
        public void onEnable() {
            try {
                Files.createDirectories(getDataPath());
                Files.writeString(getDataPath().resolve("config.yml"), rig.config);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            super.onEnable();
        }

        @Override
        protected LootworksPlugin.Connector connector() {
            return rig.cluster::open;
        }
    }

    /** A player whose save writes the texts of the persistent data, gzipped, where Paper does. */
    public final class Saver extends PlayerMock {
        public boolean saveFails;

        Saver(String name) {
            super(PaperRig.this.server, name);
        }

        @Override
        public void saveData() {
            Path file = level.resolve("players/data/" + getUniqueId() + ".dat");
            try {
                Files.createDirectories(file.getParent());
                if (!saveFails) {
                    try (OutputStream out =
                            new GZIPOutputStream(Files.newOutputStream(level.resolve("draft")))) {
                        out.write(
                                getPersistentDataContainer()
                                        .get(PaperPlatform.key("save"), PersistentDataType.STRING)
                                        .getBytes(UTF_8));
                    }
                    Files.move(level.resolve("draft"), file, StandardCopyOption.ATOMIC_MOVE);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public CompletableFuture<Boolean> teleportAsync(
                Location to, PlayerTeleportEvent.TeleportCause cause, TeleportFlag... flags) {
            return CompletableFuture.completedFuture(teleport(to));
        }

        public void type(String line) {
            performCommand(line);
            pass(8);
        }

        /** Clicks a slot of the open view, counted through the menu and on into the inventory. */
        public InventoryClickEvent click(int rawSlot, ClickType type) {
            InventoryClickEvent event =
                    new InventoryClickEvent(
                            getOpenInventory(),
                            InventoryType.SlotType.CONTAINER,
                            rawSlot,
                            type,
                            InventoryAction.PICKUP_ALL);
            event.callEvent();
            pass(16);
            return event;
        }
    }

    public final FakeCluster cluster = new FakeCluster(System::currentTimeMillis);
    public final ServerMock server;
    public final WorldMock world;
    public LootworksPaper plugin;

    private final Path level;
    private String config;

    /** Starts the server. Call {@link #load} next. */
    @SuppressWarnings("unchecked") // MockBukkit's own getBanList has a raw type.
    public PaperRig(Path level) {
        this.level = level;
        server =
                MockBukkit.mock(
                        new ServerMock() {
                            @Override
                            public Path getLevelDirectory() {
                                return level;
                            }

                            @Override
                            public boolean isStopping() {
                                return false;
                            }
                        });
        world =
                new WorldMock() {
                    @Override
                    public ItemMock dropItem(
                            Location place,
                            ItemStack stack,
                            Consumer<? super org.bukkit.entity.Item> dress) {
                        ItemMock drop =
                                new ItemMock(server, UUID.randomUUID(), stack) {
                                    @Override
                                    public void setOwner(UUID owner) {}
                                };
                        drop.setLocation(place);
                        Optional.ofNullable(dress).ifPresent(step -> step.accept(drop));
                        server.registerEntity(drop);
                        return drop;
                    }

                    @Override
                    public <T extends Entity> T spawn(
                            Location place,
                            Class<T> type,
                            Consumer<? super T> dress,
                            SpawnReason reason) {
                        EntityMock prop = prop(type);
                        if (prop == null) {
                            return super.spawn(place, type, dress, reason);
                        }
                        prop.setLocation(place);
                        dress.accept(type.cast(prop));
                        server.registerEntity(prop);
                        return type.cast(prop);
                    }
                };
        world.setName("world");
        server.addWorld(world);
    }

    /** Enables the plugin, with further lines for its config.yml. */
    public PaperRig load(String... lines) {
        config = "brokers: unused:1\nserver-id: survival-1\n" + String.join("\n", lines);
        try {
            String yml =
                    Files.readString(Path.of("target/classes/plugin.yml"))
                            .replace(LootworksPaper.class.getName(), Loaded.class.getName());
            plugin =
                    MockBukkit.loadWith(
                            Loaded.class,
                            new PluginDescriptionFile(new java.io.StringReader(yml)),
                            this);
        } catch (IOException | InvalidDescriptionException e) {
            throw new AssertionError(e);
        }
        return this;
    }

    public Saver join(String name) {
        Saver player = new Saver(name);
        server.addPlayer(player);
        pass(12);
        return player;
    }

    /** Runs ticks. In each, the client works and every save that was begun is read back. */
    public void pass(int ticks) {
        for (int tick = 0; tick < ticks; tick++) {
            cluster.step();
            server.getScheduler().performOneTick();
            if (plugin.isEnabled()) {
                plugin.platform().visits().readBacks().join();
                plugin.events().endOfTick();
            }
        }
    }

    @Override
    public void close() {
        MockBukkit.unmock();
    }

    private EntityMock prop(Class<?> type) {
        if (type == ItemDisplay.class) {
            return new ItemDisplayMock(server, UUID.randomUUID()) {
                @Override
                public void setVisibleByDefault(boolean visible) {
                    assertFalse(visible);
                }

                @Override
                public void setBillboard(Billboard billboard) {}
            };
        }
        if (type == TextDisplay.class) {
            return new TextDisplayMock(server, UUID.randomUUID()) {
                @Override
                public void setVisibleByDefault(boolean visible) {
                    assertFalse(visible);
                }

                @Override
                public void setBillboard(Billboard billboard) {}
            };
        }
        return type != Interaction.class
                ? null
                : new InteractionMock(server, UUID.randomUUID()) {
                    @Override
                    public void setVisibleByDefault(boolean visible) {
                        assertFalse(visible);
                    }
                };
    }
}
