package lootworks.minestom;

import net.minestom.server.MinecraftServer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;

/**
 * The order in which listeners hear of an event. None hears of one that an earlier one cancelled.
 *
 * @param guards may cancel it, as a protection plugin does
 * @param plugin tells Lootworks, which may cancel or change it
 * @param vanilla carries it out, as the game itself would
 */
public record Phases(EventNode<Event> guards, EventNode<Event> plugin, EventNode<Event> vanilla) {
    static Phases create() {
        return new Phases(phase("guards", 10), phase("plugin", 20), phase("vanilla", 30));
    }

    private static EventNode<Event> phase(String name, int order) {
        EventNode<Event> node = EventNode.all(name).setPriority(order);
        MinecraftServer.getGlobalEventHandler().addChild(node);
        return node;
    }
}
