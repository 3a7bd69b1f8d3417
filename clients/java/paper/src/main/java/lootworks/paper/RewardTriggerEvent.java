package lootworks.paper;

import org.bukkit.entity.Player;
import org.bukkit.event.HandlerList;
import org.bukkit.event.player.PlayerEvent;

/**
 * A reward has a trigger for a player, such as "fanfare". Other plugins may start what it names.
 */
public final class RewardTriggerEvent extends PlayerEvent {
    private static final HandlerList HANDLERS = new HandlerList();

    private final String trigger;

    RewardTriggerEvent(Player player, String trigger) {
        super(player);
        this.trigger = trigger;
    }

    public static HandlerList getHandlerList() {
        return HANDLERS;
    }

    public String getTrigger() {
        return trigger;
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }
}
