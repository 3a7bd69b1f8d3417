package lootworks.paper;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.MenuView;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Prop;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.sound.Sound;
import net.kyori.adventure.text.Component;
import org.bukkit.Bukkit;
import org.bukkit.GameMode;
import org.bukkit.NamespacedKey;
import org.bukkit.Registry;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.event.inventory.InventoryType;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffect;
import org.bukkit.potion.PotionEffectType;

/** One visit of a player. */
public final class PaperPlayer extends PaperSource implements GamePlayer {
    private static final long LOOSE_ITEM_TICKS = 10;
    private static final Set<InventoryType> GRIDS =
            Set.of(
                    InventoryType.ANVIL,
                    InventoryType.CARTOGRAPHY,
                    InventoryType.CRAFTING,
                    InventoryType.ENCHANTING,
                    InventoryType.GRINDSTONE,
                    InventoryType.LOOM,
                    InventoryType.MERCHANT,
                    InventoryType.SMITHING,
                    InventoryType.STONECUTTER,
                    InventoryType.WORKBENCH);

    private final LootworksPaper plugin;
    private final Player player;
    private final Scheduler scheduler;
    private final Window window;
    private final Props props;
    private boolean owesSave;

    PaperPlayer(LootworksPaper plugin, Player player) {
        super(player);
        this.plugin = plugin;
        this.player = player;
        scheduler = Schedulers.of(plugin, player);
        window = new Window(plugin, this);
        props = new Props(plugin, player);
    }

    public Player bukkit() {
        return player;
    }

    Window window() {
        return window;
    }

    Props props() {
        return props;
    }

    static void addEffect(LivingEntity entity, String effect, int amplifier, int ticks) {
        PotionEffectType type = Registry.MOB_EFFECT.get(NamespacedKey.minecraft(effect));
        if (type != null) {
            entity.addPotionEffect(new PotionEffect(type, ticks, amplifier));
        }
    }

    @Override
    public void addEffect(String effect, int amplifier, int ticks) {
        addEffect(player, effect, amplifier, ticks);
    }

    @Override
    public UUID id() {
        return player.getUniqueId();
    }

    @Override
    public Scheduler scheduler() {
        return scheduler;
    }

    @Override
    public Place place() {
        return Places.of(player.getLocation());
    }

    @Override
    public boolean isSneaking() {
        return player.isSneaking();
    }

    @Override
    public boolean isCreative() {
        return player.getGameMode() == GameMode.CREATIVE;
    }

    @Override
    public boolean isDead() {
        return player.isDead();
    }

    @Override
    public CompletableFuture<Boolean> teleport(Place place) {
        if (Bukkit.getWorld(place.world()) == null) {
            return CompletableFuture.failedFuture(
                    new IllegalArgumentException(
                            "No world called " + place.world() + " is loaded."));
        }
        return player.teleportAsync(Places.location(place));
    }

    @Override
    public Optional<GameItem> item(int slot) {
        return PaperItem.of(player.getInventory().getItem(slot));
    }

    @Override
    public void setItem(int slot, GameItem item) {
        player.getInventory().setItem(slot, item == null ? null : PaperItem.stackOf(item));
    }

    @Override
    public List<GameItem> equipment() {
        return Stream.of(
                        EquipmentSlot.HAND,
                        EquipmentSlot.OFF_HAND,
                        EquipmentSlot.HEAD,
                        EquipmentSlot.CHEST,
                        EquipmentSlot.LEGS,
                        EquipmentSlot.FEET)
                .flatMap(slot -> PaperItem.of(player.getInventory().getItem(slot)).stream())
                .toList();
    }

    @Override
    public int heldSlot() {
        return player.getInventory().getHeldItemSlot();
    }

    @Override
    public void give(GameItem item) {
        for (ItemStack rest : player.getInventory().addItem(PaperItem.stackOf(item)).values()) {
            player.getWorld().dropItem(player.getLocation(), rest, drop -> drop.setOwner(id()));
        }
    }

    @Override
    public void giveXp(int points) {
        player.giveExp(points);
    }

    @Override
    public int xpLevel() {
        return player.getLevel();
    }

    @Override
    public float xpBar() {
        return player.getExp();
    }

    @Override
    public void setXp(int level, float bar) {
        player.setLevel(level);
        player.setExp(bar);
    }

    @Override
    public byte[] data(String key) {
        return Bytes.read(player, key);
    }

    @Override
    public void setData(String key, byte[] value) {
        Bytes.write(player, key, value);
    }

    @Override
    public void save(Consumer<byte[]> readBack) {
        plugin.platform().visits().save(this, readBack);
        if (!owesSave && hasLooseItems() && plugin.isEnabled()) {
            owesSave = true;
            scheduler.repeat(LOOSE_ITEM_TICKS, this::saveOncePutAway);
        }
    }

    /** No save has the stack on the cursor, or those in a grid such as a crafting table's. */
    private boolean hasLooseItems() {
        Inventory top = player.getOpenInventory().getTopInventory();
        return !player.getItemOnCursor().isEmpty()
                || (top != null && GRIDS.contains(top.getType()) && !top.isEmpty());
    }

    /** Otherwise a save that missed an item would stand until the autosave, minutes later. */
    private boolean saveOncePutAway() {
        owesSave = hasLooseItems();
        if (!owesSave) {
            plugin.core().save(this);
        }
        return owesSave;
    }

    @Override
    public void showMenu(MenuView view) {
        window.show(view);
    }

    @Override
    public void closeMenu() {
        window.close();
    }

    @Override
    public void perform(String command) {
        player.performCommand(command);
    }

    @Override
    public void actionBar(Component text) {
        player.sendActionBar(text);
    }

    @Override
    public void playSound(String sound, float pitch) {
        player.playSound(Sound.sound(Key.key(sound), Sound.Source.MASTER, 1, pitch));
    }

    @Override
    public Prop showItem(Place centre, GameItem item, Runnable clicked) {
        return props.item(Places.location(centre), PaperItem.stackOf(item), clicked);
    }

    @Override
    public Prop showText(Place centre, Component text) {
        return props.text(Places.location(centre), text);
    }

    @Override
    public Prop showFigure(Place feet, Component name, String skin) {
        return props.figure(Places.location(feet), name, skin);
    }
}
