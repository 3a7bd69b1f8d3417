package lootworks.paper.bosses;

import java.util.UUID;
import lootworks.plugin.bosses.BossEvent;
import lootworks.v1.BossBody;
import org.bukkit.event.Event;
import org.bukkit.event.HandlerList;

/**
 * A phase's body has appeared on this server. Another plugin can run its powers, or disguise it.
 */
public final class BossAppearEvent extends Event {
    private static final HandlerList HANDLERS = new HandlerList();

    private final BossEvent.Appeared appeared;

    BossAppearEvent(BossEvent.Appeared appeared) {
        this.appeared = appeared;
    }

    public static HandlerList getHandlerList() {
        return HANDLERS;
    }

    public String getEncounter() {
        return appeared.encounter();
    }

    /** On Folia this event runs on the global region, so use the entity through its scheduler. */
    public UUID getEntityId() {
        return appeared.entity();
    }

    public BossBody getBody() {
        return appeared.body();
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }
}
