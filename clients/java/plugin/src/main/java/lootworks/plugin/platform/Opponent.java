package lootworks.plugin.platform;

import java.util.UUID;

/** The mob of an enchanting challenge. Any thread may call it. */
public interface Opponent {
    UUID id();

    /** Tells whether it has died or left the world in any other way. */
    boolean isGone();

    void remove();
}
