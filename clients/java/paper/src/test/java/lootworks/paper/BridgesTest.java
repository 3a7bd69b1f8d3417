package lootworks.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import lootworks.plugin.Text;
import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ClaimPlayer;
import lootworks.v1.CoinBalance;
import lootworks.v1.CratePlaceholders;
import lootworks.v1.GetCoins;
import lootworks.v1.GetCratePlaceholders;
import net.kyori.adventure.text.minimessage.MiniMessage;
import net.kyori.adventure.text.minimessage.tag.resolver.TagResolver;
import net.milkbowl.vault.economy.EconomyResponse;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;
import org.bukkit.plugin.ServicePriority;
import org.junit.jupiter.api.Test;
import org.mockbukkit.mockbukkit.MockBukkit;

class BridgesTest extends OnPaper {
    private double balance = 10.5;

    @Test
    void vaultIsFoundEvenIfItsEconomyComesLaterAndNeverGoesBelowZero() {
        Plugin vault = MockBukkit.createMockPlugin("Vault");
        GamePlayer alice = rig.load().plugin.visit(rig.join("Alice")).orElseThrow();
        assertEquals(Optional.empty(), rig.plugin.platform().economy());
        Class<net.milkbowl.vault.economy.Economy> type = net.milkbowl.vault.economy.Economy.class;
        Object lender =
                Proxy.newProxyInstance(
                        type.getClassLoader(),
                        new Class<?>[] {type},
                        (proxy, method, arguments) ->
                                switch (method.getName()) {
                                    case "getBalance" -> balance;
                                    case "withdrawPlayer" ->
                                            new EconomyResponse(
                                                    0,
                                                    balance -= (double) arguments[1],
                                                    EconomyResponse.ResponseType.SUCCESS,
                                                    "");
                                    case "depositPlayer" ->
                                            new EconomyResponse(
                                                    0,
                                                    balance += (double) arguments[1],
                                                    EconomyResponse.ResponseType.SUCCESS,
                                                    "");
                                    default -> method.invoke(this, arguments);
                                });
        rig.server
                .getServicesManager()
                .register(type, type.cast(lender), vault, ServicePriority.Normal);
        Economy economy = rig.plugin.platform().economy().orElseThrow();
        assertEquals(
                List.of(false, true, true),
                List.of(
                        economy.withdraw(alice, 11),
                        economy.withdraw(alice, 10),
                        economy.deposit(alice, 3)));
        assertEquals(3.5, balance);
    }

    @Test
    void aBridgeThatDoesNotFitLeavesThePluginRunning() {
        MockBukkit.createMockPlugin("LuckPerms");
        rig.load().join("Alice");
        assertEquals(1, cluster.sent(ClaimPlayer.class).size());
    }

    @Test
    void bothPlaceholderPluginsGetTheCachedValues() {
        cluster.always(GetCoins.class, query -> CoinBalance.newBuilder().setCoins(12).build());
        cluster.always(
                GetCratePlaceholders.class,
                query -> CratePlaceholders.newBuilder().setCrateKeys("3").build());
        Player alice = rig.load().join("Alice");
        PlaceholderApiBridge papi = new PlaceholderApiBridge(rig.plugin);
        assertEquals("", papi.onRequest(alice, "crate_keys_vote"));
        rig.pass(4);
        assertEquals("3", papi.onRequest(alice, "crate_keys_vote"));
        assertNull(papi.onRequest(alice, "nonsense"));

        TagResolver tags =
                TagResolver.resolver(
                        MiniPlaceholdersBridge.expansions(rig.plugin.core()).stream()
                                .map(expansion -> expansion.audiencePlaceholders())
                                .toList());
        assertEquals(
                "3 12",
                Text.plain(
                        MiniMessage.miniMessage()
                                .deserialize("<crate_keys:vote> <lootworks_coins>", alice, tags)));
    }
}
