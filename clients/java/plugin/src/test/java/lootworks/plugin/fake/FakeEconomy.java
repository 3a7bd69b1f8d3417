package lootworks.plugin.fake;

import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.GamePlayer;

/** An economy plugin with one balance, which every player shares. */
public final class FakeEconomy implements Economy {
    public long money;

    @Override
    public long balance(GamePlayer player) {
        return money;
    }

    @Override
    public boolean withdraw(GamePlayer player, long amount) {
        boolean enough = money >= amount;
        money -= enough ? amount : 0;
        return enough;
    }

    @Override
    public boolean deposit(GamePlayer player, long amount) {
        money += amount;
        return true;
    }
}
