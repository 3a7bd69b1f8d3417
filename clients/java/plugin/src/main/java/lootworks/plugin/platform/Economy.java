package lootworks.plugin.platform;

/** Another plugin's money, in whole units. Call it on the player's scheduler. */
public interface Economy {
    /** Tells, on any thread, whether a balance is kept in the same save as the inventory. */
    default boolean isSavedWithPlayer() {
        return false;
    }

    long balance(GamePlayer player);

    /** Takes all of the amount and returns true, or takes nothing. */
    boolean withdraw(GamePlayer player, long amount);

    /** Returns false if the economy refused it. */
    boolean deposit(GamePlayer player, long amount);
}
