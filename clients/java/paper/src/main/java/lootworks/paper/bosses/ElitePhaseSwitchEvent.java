package lootworks.paper.bosses;

import lootworks.plugin.bosses.BossEvent;
import lootworks.v1.BossPhaseSwitched;
import org.bukkit.event.Event;
import org.bukkit.event.HandlerList;

/** A boss anywhere in the network has its body for a new phase, or is back in its first. */
public final class ElitePhaseSwitchEvent extends Event {
    private static final HandlerList HANDLERS = new HandlerList();

    private final BossEvent.PhaseSwitched switched;

    ElitePhaseSwitchEvent(BossEvent.PhaseSwitched switched) {
        this.switched = switched;
    }

    public static HandlerList getHandlerList() {
        return HANDLERS;
    }

    public String getEncounter() {
        return switched.encounter();
    }

    public BossPhaseSwitched getSwitch() {
        return switched.change();
    }

    @Override
    public HandlerList getHandlers() {
        return HANDLERS;
    }
}
