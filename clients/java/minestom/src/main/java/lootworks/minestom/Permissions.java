package lootworks.minestom;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.minestom.server.command.CommandSender;
import net.minestom.server.entity.Player;
import net.minestom.server.tag.Tag;

/** Who may do what. Minestom has no permissions, so each player's are kept in their save. */
public final class Permissions {
    /** As an operator does on Paper, whoever has this has every permission that is not set. */
    private static final String STAFF = "staff";

    private static final Map<String, Tag<Boolean>> TAGS = new ConcurrentHashMap<>();

    private final boolean everyoneIsStaff;

    Permissions(boolean everyoneIsStaff) {
        this.everyoneIsStaff = everyoneIsStaff;
    }

    public boolean isStaff(CommandSender sender) {
        return !(sender instanceof Player player)
                || player.getTag(tag(STAFF).defaultValue(everyoneIsStaff));
    }

    public boolean has(CommandSender sender, String permission, boolean byDefault) {
        Boolean given = sender instanceof Player player ? player.getTag(tag(permission)) : null;
        return given != null ? given : byDefault || isStaff(sender);
    }

    void set(Player player, String permission, boolean given) {
        player.setTag(tag(permission), given);
        player.refreshCommands();
    }

    private static Tag<Boolean> tag(String permission) {
        return TAGS.computeIfAbsent(permission, name -> Tag.Boolean(name).path("permissions"));
    }
}
