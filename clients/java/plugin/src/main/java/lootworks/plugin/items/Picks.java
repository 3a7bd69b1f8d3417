package lootworks.plugin.items;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import lootworks.client.Offer;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Stake;

/**
 * The items that a player has chosen for a menu's inputs. They stay in the inventory until they are
 * staked, so closing the menu, a quit, a stop and a crash have nothing to give back.
 */
public final class Picks {
    private record Pick(int inventorySlot, GameItem item) {}

    private final LootworksPlugin plugin;
    private final GamePlayer player;
    private final Map<Integer, Pick> byInput = new TreeMap<>();

    public Picks(LootworksPlugin plugin, GamePlayer player) {
        this.plugin = plugin;
        this.player = player;
    }

    /** Chooses an item for an input. No inventory slot is ever chosen for two inputs. */
    public void put(int input, int inventorySlot, GameItem item) {
        drop(inventorySlot);
        byInput.put(input, new Pick(inventorySlot, item));
    }

    /** Takes back the choice of an inventory slot. Returns false if it was not chosen. */
    public boolean drop(int inventorySlot) {
        return byInput.values().removeIf(pick -> pick.inventorySlot() == inventorySlot);
    }

    public void clear(int input) {
        byInput.remove(input);
    }

    public Optional<GameItem> get(int input) {
        return Optional.ofNullable(byInput.get(input)).map(Pick::item);
    }

    public List<GameItem> items() {
        return byInput.values().stream().map(Pick::item).toList();
    }

    /** Forgets what the inventory no longer has. Returns whether everything was still there. */
    public boolean verify() {
        return !byInput.values().removeIf(pick -> !isThere(pick));
    }

    /**
     * Offers the chosen items in the order of their inputs, and some money of an outside economy.
     */
    public Offer offer(long money) {
        List<Pick> picks = List.copyOf(byInput.values());
        Stake.Builder stake = Stake.newBuilder().setMoney(money);
        picks.forEach(pick -> stake.addItems(plugin.items().stake(pick.item())));
        return new Offer(stake.build(), requestId -> take(picks, money));
    }

    private boolean take(List<Pick> picks, long money) {
        if (!plugin.isHere(player) || player.isDead() || !picks.stream().allMatch(this::isThere)) {
            return false;
        }
        if (money > 0
                && !plugin.platform()
                        .economy()
                        .map(economy -> economy.withdraw(player, money))
                        .orElse(false)) {
            return false;
        }
        for (Pick pick : picks) {
            GameItem stack = player.item(pick.inventorySlot()).orElseThrow();
            int left = stack.amount() - pick.item().amount();
            player.setItem(pick.inventorySlot(), left == 0 ? null : stack.withAmount(left));
        }
        return true;
    }

    private boolean isThere(Pick pick) {
        return player.item(pick.inventorySlot())
                .filter(
                        stack ->
                                stack.isSimilar(pick.item())
                                        && stack.amount() >= pick.item().amount())
                .isPresent();
    }
}
