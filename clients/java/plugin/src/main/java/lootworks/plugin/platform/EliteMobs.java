package lootworks.plugin.platform;

/** What the EliteMobs plugin, where it is installed, knows better about its own items. */
public interface EliteMobs {
    /** Computes the level of an Elite item that has no level among its tags. */
    double level(GameItem item);

    /**
     * Returns the level to give the game's own enchantment. EliteMobs adds the effect of the levels
     * above that itself.
     */
    int vanillaLevel(String enchantment, int trueLevel);

    /** Rewrites an Elite item's lore from its tags. */
    GameItem redraw(GameItem item);
}
