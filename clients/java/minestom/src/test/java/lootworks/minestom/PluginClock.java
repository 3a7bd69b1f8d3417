package lootworks.minestom;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import net.minestom.server.MinecraftServer;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventListener;
import net.minestom.server.event.EventNode;

/**
 * Adds up the time that the game thread spends on the plugin: every task of the game loop, and
 * every listener before the vanilla phase. That counts a little of the server's own work too.
 */
final class PluginClock {
    private final Server server;
    private long listenerNanos;
    private long since;
    private int depth;

    PluginClock(Server server) throws IOException {
        this.server = server;
        Phases phases = server.phases();
        EventNode<Event> before =
                EventNode.all("before").setPriority(phases.guards().getPriority() - 1);
        EventNode<Event> after =
                EventNode.all("after").setPriority(phases.plugin().getPriority() + 1);
        for (Class<? extends Event> type : eventTypes()) {
            if (phases.guards().hasListener(type) || phases.plugin().hasListener(type)) {
                always(before, type, _ -> enter());
                always(after, type, _ -> leave());
            }
        }
        MinecraftServer.getGlobalEventHandler().addChild(before).addChild(after);
    }

    long nanos() {
        return listenerNanos + server.loop().taskNanos();
    }

    private void enter() {
        if (depth++ == 0) {
            since = System.nanoTime();
        }
    }

    private void leave() {
        if (--depth == 0) {
            listenerNanos += System.nanoTime() - since;
        }
    }

    private static <E extends Event> void always(
            EventNode<Event> node, Class<E> type, Consumer<E> handler) {
        node.addListener(
                EventListener.builder(type).ignoreCancelled(false).handler(handler).build());
    }

    /** Lists all of Minestom's events, so that no listener that is added later is missed. */
    private static List<? extends Class<? extends Event>> eventTypes() throws IOException {
        try (JarFile jar =
                new JarFile(
                        new File(
                                Event.class
                                        .getProtectionDomain()
                                        .getCodeSource()
                                        .getLocation()
                                        .toURI()))) {
            return jar.stream()
                    .map(ZipEntry::getName)
                    .filter(
                            name ->
                                    name.matches(
                                            "net/minestom/server/event/\\w+/\\w+Event\\.class"))
                    .map(
                            name ->
                                    Class.forName(
                                            Event.class.getModule(),
                                            name.replace(".class", "").replace('/', '.')))
                    .filter(type -> !type.isInterface())
                    .map(type -> type.asSubclass(Event.class))
                    .toList();
        } catch (URISyntaxException impossible) {
            throw new IOException(impossible);
        }
    }
}
