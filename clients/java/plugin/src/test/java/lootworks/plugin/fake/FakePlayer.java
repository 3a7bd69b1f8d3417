package lootworks.plugin.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import lootworks.plugin.Text;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.MenuView;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Prop;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;

/** One visit of a player to the fake server. Its methods that click also let the server settle. */
public final class FakePlayer extends FakeSource implements GamePlayer {
    /** What a save holds. */
    record Saved(
            Map<Integer, GameItem> inventory, Map<String, byte[]> data, int level, float bar) {}

    /** A prop that the player sees. Its item is null if it has none, and so is its click. */
    public record Seen(Place place, GameItem item, String text, Runnable clicked) {}

    public final Map<Integer, GameItem> inventory = new TreeMap<>();
    public final List<String> actionBars = new ArrayList<>();
    public final List<String> performed = new ArrayList<>();
    public final List<String> effects = new ArrayList<>();
    public final List<String> sounds = new ArrayList<>();
    public final List<Seen> props = new ArrayList<>();
    public Place place = new Place("world", 0.5, 64, 0.5);
    public MenuView menu;
    public boolean sneaking;
    public boolean creative;
    public boolean dead;
    public boolean teleportFails;
    public boolean saveFails;
    public int heldSlot;

    /** The points that {@link #giveXp} gave. They do not change the level. */
    public long xpGiven;

    boolean online = true;

    private final FakeServer server;
    private final Map<String, byte[]> data = new HashMap<>();
    private int level;
    private float bar;

    FakePlayer(FakeServer server, String name) {
        super(name);
        this.server = server;
        Saved saved = server.saves.get(id());
        if (saved != null) {
            inventory.putAll(saved.inventory());
            data.putAll(saved.data());
            setXp(saved.level(), saved.bar());
        }
    }

    public void type(String line) {
        server.type(this, line);
    }

    public void click(int slot) {
        click(slot, Click.LEFT);
    }

    public void click(int slot, Click click) {
        server.plugin.events().menuClicked(this, slot, click);
        server.settle();
    }

    public void clickInventory(int slot) {
        server.plugin.events().inventoryClicked(this, slot);
        server.settle();
    }

    public void pressEscape() {
        closeMenu();
        server.settle();
    }

    /** Returns the name and the lore of a menu's icon, as lines of plain text. */
    public String iconText(int slot) {
        GameItem icon = menu.icons().get(slot);
        assertNotNull(icon, "Slot " + slot + " is empty.");
        return Stream.concat(icon.name().stream(), icon.lore().stream())
                .map(Text::plain)
                .collect(Collectors.joining("\n"));
    }

    public int count(String material) {
        return inventory.values().stream()
                .filter(item -> item.material().equals(material))
                .mapToInt(GameItem::amount)
                .sum();
    }

    @Override
    public UUID id() {
        return UUID.nameUUIDFromBytes(name().getBytes(UTF_8));
    }

    @Override
    public Scheduler scheduler() {
        return server.scheduler(() -> online);
    }

    @Override
    public Place place() {
        return place;
    }

    @Override
    public boolean isSneaking() {
        return sneaking;
    }

    @Override
    public boolean isCreative() {
        return creative;
    }

    @Override
    public boolean isDead() {
        return dead;
    }

    @Override
    public CompletableFuture<Boolean> teleport(Place to) {
        place = teleportFails ? place : to;
        return CompletableFuture.completedFuture(!teleportFails);
    }

    @Override
    public Optional<GameItem> item(int slot) {
        return Optional.ofNullable(inventory.get(slot));
    }

    @Override
    public void setItem(int slot, GameItem item) {
        assertTrue(online, "A player who has left is never saved again.");
        inventory.compute(slot, (unused, before) -> item);
    }

    @Override
    public int heldSlot() {
        return heldSlot;
    }

    @Override
    public void give(GameItem item) {
        assertTrue(item.amount() <= item.maxAmount(), "The stack is too large.");
        int left = item.amount();
        for (Map.Entry<Integer, GameItem> slot : inventory.entrySet()) {
            GameItem stack = slot.getValue();
            if (stack.isSimilar(item)) {
                int part = Math.min(left, stack.maxAmount() - stack.amount());
                slot.setValue(stack.withAmount(stack.amount() + part));
                left -= part;
            }
        }
        if (left > 0) {
            setItem(
                    IntStream.range(0, SLOTS)
                            .filter(slot -> !inventory.containsKey(slot))
                            .findFirst()
                            .orElseThrow(
                                    () -> new AssertionError("A real server would drop this.")),
                    item.withAmount(left));
        }
    }

    @Override
    public void giveXp(int points) {
        xpGiven += points;
    }

    @Override
    public int xpLevel() {
        return level;
    }

    @Override
    public float xpBar() {
        return bar;
    }

    @Override
    public void setXp(int newLevel, float newBar) {
        level = newLevel;
        bar = newBar;
    }

    @Override
    public byte[] data(String key) {
        return data.getOrDefault(key, new byte[0]);
    }

    @Override
    public void setData(String key, byte[] value) {
        data.put(key, value);
    }

    @Override
    public void save(Consumer<byte[]> readBack) {
        if (!saveFails) {
            server.saves.put(id(), new Saved(Map.copyOf(inventory), Map.copyOf(data), level, bar));
            readBack.accept(data(EVIDENCE));
        }
    }

    @Override
    public void showMenu(MenuView view) {
        menu = view;
    }

    @Override
    public void closeMenu() {
        if (menu != null) {
            menu = null;
            server.plugin.events().menuClosed(this);
        }
    }

    @Override
    public void perform(String command) {
        performed.add(command);
    }

    @Override
    public void addEffect(String effect, int amplifier, int ticks) {
        effects.add(effect + " " + amplifier);
    }

    @Override
    public void actionBar(Component text) {
        actionBars.add(Text.plain(text));
    }

    @Override
    public void playSound(String sound, float pitch) {
        sounds.add(sound);
    }

    @Override
    public Prop showItem(Place centre, GameItem item, Runnable clicked) {
        return see(new Seen(centre, item, item.name().map(Text::plain).orElse(""), clicked));
    }

    @Override
    public Prop showText(Place centre, Component text) {
        return see(new Seen(centre, null, Text.plain(text), null));
    }

    @Override
    public Prop showFigure(Place feet, Component name, String skin) {
        return showText(feet, name);
    }

    private Prop see(Seen seen) {
        props.add(seen);
        return () -> props.remove(seen);
    }
}
