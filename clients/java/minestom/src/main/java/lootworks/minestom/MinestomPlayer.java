package lootworks.minestom;

import java.util.List;
import java.util.Optional;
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
import net.kyori.adventure.sound.Sound;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.EquipmentSlot;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;

/** One visit of a player, as the plugin sees it. */
public final class MinestomPlayer extends MinestomSource implements GamePlayer, Scheduler {
    private final Server server;
    private final Player player;
    private final ChestMenu menu;

    MinestomPlayer(Server server, Player player) {
        super(player, server.permissions());
        this.server = server;
        this.player = player;
        menu = new ChestMenu(player);
    }

    public Player player() {
        return player;
    }

    ChestMenu menu() {
        return menu;
    }

    @Override
    public UUID id() {
        return player.getUuid();
    }

    @Override
    public Scheduler scheduler() {
        return this;
    }

    @Override
    public void execute(Runnable task) {
        server.loop().execute(task);
    }

    @Override
    public void later(long ticks, Runnable task) {
        server.loop().later(ticks, () -> server.visitors().of(player).ifPresent(_ -> task.run()));
    }

    @Override
    public Place place() {
        return Places.place(player.getPosition());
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
        if (!place.world().equals(Town.NAME) || !player.isOnline()) {
            return CompletableFuture.completedFuture(false);
        }
        Places.teleport(player, Places.pos(place));
        return CompletableFuture.completedFuture(true);
    }

    @Override
    public Optional<GameItem> item(int slot) {
        return MinestomItem.of(player.getInventory().getItemStack(slot));
    }

    @Override
    public void setItem(int slot, GameItem item) {
        player.getInventory().setItemStack(slot, MinestomItem.stackOf(item));
    }

    @Override
    public int heldSlot() {
        return player.getHeldSlot();
    }

    @Override
    public List<GameItem> equipment() {
        return Stream.of(EquipmentSlot.values())
                .flatMap(slot -> MinestomItem.of(player.getEquipment(slot)).stream())
                .toList();
    }

    @Override
    public void addEffect(String effect, int amplifier, int ticks) {
        new Effects(player).addEffect(effect, amplifier, ticks);
    }

    @Override
    public void give(GameItem item) {
        server.overflow().give(player, MinestomItem.stackOf(item));
    }

    @Override
    public void giveXp(int points) {
        Experience.add(player, points);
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
        return PluginData.get(player, key);
    }

    @Override
    public void setData(String key, byte[] value) {
        PluginData.set(player, key, value);
    }

    @Override
    public void save(Consumer<byte[]> readBack) {
        server.sessions()
                .save(player)
                .thenApply(stored -> PluginData.get(SavedPlayer.tagsOf(stored), EVIDENCE))
                .thenAccept(readBack);
    }

    @Override
    public void showMenu(MenuView view) {
        menu.show(view);
    }

    @Override
    public void closeMenu() {
        menu.close();
    }

    @Override
    public void perform(String command) {
        MinecraftServer.getCommandManager().execute(player, command);
    }

    @Override
    public void actionBar(Component text) {
        player.sendActionBar(text);
    }

    @Override
    public void playSound(String sound, float pitch) {
        player.playSound(Sound.sound(Places.key(sound), Sound.Source.MASTER, 1, pitch));
    }

    @Override
    public Prop showItem(Place centre, GameItem item, Runnable clicked) {
        return new Props(server, player)
                .item(Places.pos(centre), MinestomItem.stackOf(item), clicked);
    }

    @Override
    public Prop showText(Place centre, Component text) {
        return new Props(server, player).text(Places.pos(centre), text);
    }

    @Override
    public Prop showFigure(Place feet, Component name, String skin) {
        return new Props(server, player).figure(Places.pos(feet), name);
    }
}
