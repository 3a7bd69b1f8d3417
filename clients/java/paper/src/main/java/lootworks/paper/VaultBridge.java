package lootworks.paper;

import java.util.Optional;
import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.GamePlayer;

/** The economy that another plugin has registered with Vault. */
final class VaultBridge implements Economy {
    private final net.milkbowl.vault.economy.Economy vault;

    private VaultBridge(net.milkbowl.vault.economy.Economy vault) {
        this.vault = vault;
    }

    static Optional<Economy> find(LootworksPaper plugin) {
        return Optional.ofNullable(
                        plugin.getServer()
                                .getServicesManager()
                                .load(net.milkbowl.vault.economy.Economy.class))
                .map(VaultBridge::new);
    }

    @Override
    public long balance(GamePlayer player) {
        return (long) vault.getBalance(((PaperPlayer) player).bukkit());
    }

    /** Some economies let a withdrawal go below zero, so the balance is checked first. */
    @Override
    public boolean withdraw(GamePlayer player, long amount) {
        return balance(player) >= amount
                && vault.withdrawPlayer(((PaperPlayer) player).bukkit(), (double) amount)
                        .transactionSuccess();
    }

    @Override
    public boolean deposit(GamePlayer player, long amount) {
        return vault.depositPlayer(((PaperPlayer) player).bukkit(), (double) amount)
                .transactionSuccess();
    }
}
