package lootworks.plugin.world;

import java.util.concurrent.ThreadLocalRandom;
import lootworks.plugin.platform.BlockPos;

/** What both skills and bosses need from a game server. Any thread may call it. */
public interface World {
    /** Tells whether a block's world and chunk are loaded. It loads nothing. */
    boolean isLoaded(BlockPos block);

    /** Returns a random number from 0 up to, but not including, 1. */
    default double roll() {
        return ThreadLocalRandom.current().nextDouble();
    }
}
