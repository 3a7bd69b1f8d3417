package lootworks.paper.bosses;

import java.util.List;
import lootworks.plugin.bosses.BossEvent;
import net.kyori.adventure.text.Component;
import org.bukkit.event.Event;
import org.bukkit.event.HandlerList;

/** A boss's spawn, death or escape was broadcast on this server. */
public final class BossAnnouncementEvent extends Event {
    private static final HandlerList HANDLERS = new HandlerList();

    private final BossEvent.Announced announced;

    BossAnnouncementEvent(BossEvent.Announced announced) {
        this.announced = announced;
    }

    public static HandlerList getHandlerList() {
        return HANDLERS;
    }

    public String getEncounter() {
        return announced.encounter();
    }

    public List<Component> getLines() {
        return announced.lines();
    }

    /** Returns the file's announcementPriority. 3 asks for Discord too. */
    public int getPriority() {
        return announced.priority();
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }
}
