package lootworks.minestom;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import net.minestom.server.entity.Entity;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.trait.EntityEvent;

/** The plugin's view of each player who is loaded. Any thread may ask. */
public final class Visitors {
    private final Map<Entity, MinestomPlayer> visitors = new ConcurrentHashMap<>();

    /** Returns nothing for null, for a mob, and for a player who is not loaded yet or has left. */
    public Optional<MinestomPlayer> of(Entity entity) {
        return Optional.ofNullable(entity).map(visitors::get);
    }

    /** Listens for an event whose entity is a player who is loaded. */
    public <E extends EntityEvent> void on(
            EventNode<Event> phase, Class<E> type, BiConsumer<MinestomPlayer, E> listener) {
        phase.addListener(
                type,
                event -> of(event.getEntity()).ifPresent(player -> listener.accept(player, event)));
    }

    void add(MinestomPlayer visitor) {
        visitors.put(visitor.player(), visitor);
    }

    void remove(MinestomPlayer visitor) {
        visitors.remove(visitor.player());
    }
}
