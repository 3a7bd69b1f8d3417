package lootworks.plugin.bosses;

import java.util.List;
import java.util.UUID;
import lootworks.v1.BossBody;
import lootworks.v1.BossPhaseSwitched;
import net.kyori.adventure.text.Component;

/** What the server's other plugins may want to act on. */
public sealed interface BossEvent {
    /**
     * A phase's body has appeared on this server.
     *
     * @param body has its powers, its disguise and the rest of its file
     */
    record Appeared(String encounter, UUID entity, BossBody body) implements BossEvent {}

    /** A boss somewhere in the network has changed its phase. */
    record PhaseSwitched(String encounter, BossPhaseSwitched change) implements BossEvent {}

    /** Lines were broadcast here. Priority 3 asks for them to go to Discord too. */
    record Announced(String encounter, List<Component> lines, int priority) implements BossEvent {}
}
