package lootworks.plugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The blocks, NPCs and items that run an {@linkplain Actions action} when a player uses them. */
final class Bindings implements Subsystem {
    private static final Logger LOG = LoggerFactory.getLogger(Bindings.class);
    private static final String FILE = "bindings.yml";
    private static final String ITEM_TAG = "lootworks:action";
    private static final String PERMISSION = "lootworks.admin.bind";

    private final LootworksPlugin plugin;
    private final Map<String, String> actions = new ConcurrentHashMap<>();

    /** The action that each admin's next click binds. "" removes a binding. */
    private final Map<UUID, String> armed = new ConcurrentHashMap<>();

    Bindings(LootworksPlugin plugin) throws IOException {
        this.plugin = plugin;
        YamlFile file = YamlFile.read(plugin.platform().folder(), FILE);
        file.keys().forEach(key -> actions.put(key, file.text(key, "")));
    }

    void addCommands() {
        plugin.commands()
                .add("lootworks bind <action...>", PERMISSION, call -> arm(call, actionOf(call)))
                .completing("action", source -> plugin.actions().names());
        plugin.commands().add("lootworks unbind", PERMISSION, call -> arm(call, ""));
        plugin.commands()
                .add("lootworks binditem <action...>", PERMISSION, this::bindItem)
                .completing("action", source -> plugin.actions().names());
    }

    @Override
    public void quitting(GamePlayer player) {
        armed.remove(player.id());
    }

    boolean usedBlock(GamePlayer player, BlockPos block) {
        return used(
                player,
                "block " + block.world() + " " + block.x() + " " + block.y() + " " + block.z());
    }

    boolean usedEntity(GamePlayer player, UUID entity) {
        return used(player, "entity " + entity);
    }

    boolean usedItem(GamePlayer player, GameItem item) {
        return item.tags().get(ITEM_TAG) instanceof String action
                && plugin.actions().run(player, action);
    }

    private boolean used(GamePlayer player, String thing) {
        String action = armed.remove(player.id());
        if (action == null) {
            String bound = actions.get(thing);
            return bound != null && plugin.actions().run(player, bound);
        }
        actions.compute(thing, (unused, before) -> action.isEmpty() ? null : action);
        try {
            write();
            plugin.messages()
                    .send(
                            player,
                            action.isEmpty() ? "bind.removed" : "bind.done",
                            "action",
                            action);
        } catch (IOException e) {
            LOG.error("Cannot write {}.", FILE, e);
            plugin.messages().send(player, "bind.not-saved");
        }
        return true;
    }

    private void arm(Call call, String action) {
        armed.put(call.player().id(), action);
        plugin.messages().send(call.source(), "bind.click");
    }

    private void bindItem(Call call) {
        GamePlayer player = call.player();
        String action = actionOf(call);
        GameItem item =
                player.item(player.heldSlot())
                        .orElseThrow(() -> new Call.Mistake("bind.empty-hand", ""));
        player.setItem(player.heldSlot(), item.withTag(ITEM_TAG, action));
        plugin.messages().send(player, "bind.done", "action", action);
    }

    private String actionOf(Call call) {
        String action = String.join(" ", call.arguments()).toLowerCase(Locale.ROOT);
        if (plugin.actions().nameOf(action).isEmpty()) {
            throw new Call.Mistake("bind.unknown", String.join(", ", plugin.actions().names()));
        }
        return action;
    }

    private synchronized void write() throws IOException {
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        Path folder = plugin.platform().folder();
        Path draft =
                Files.writeString(
                        folder.resolve(FILE + ".new"),
                        new Yaml(style).dump(new TreeMap<>(actions)));
        Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
    }
}
