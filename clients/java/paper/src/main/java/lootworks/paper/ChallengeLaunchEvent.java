package lootworks.paper;

import org.bukkit.entity.Player;
import org.bukkit.event.Cancellable;
import org.bukkit.event.HandlerList;
import org.bukkit.event.player.PlayerEvent;

/**
 * An enchanting challenge is about to start. Cancelling it makes the attempt a success, so never
 * cancel it for something that the player can bring about.
 */
public final class ChallengeLaunchEvent extends PlayerEvent implements Cancellable {
    private static final HandlerList HANDLERS = new HandlerList();

    private final String challengeId;
    private boolean cancelled;

    ChallengeLaunchEvent(Player player, String challengeId) {
        super(player);
        this.challengeId = challengeId;
    }

    public static HandlerList getHandlerList() {
        return HANDLERS;
    }

    public String getChallengeId() {
        return challengeId;
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void setCancelled(boolean value) {
        cancelled = value;
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }
}
