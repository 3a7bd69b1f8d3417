package lootworks.minestom;

import java.util.Locale;
import lootworks.plugin.platform.CommandSource;
import net.kyori.adventure.text.Component;
import net.minestom.server.command.CommandSender;
import net.minestom.server.entity.Player;

/** The console or a player, as one who types commands. */
public class MinestomSource implements CommandSource {
    private final CommandSender sender;
    private final Permissions permissions;

    MinestomSource(CommandSender sender, Permissions permissions) {
        this.sender = sender;
        this.permissions = permissions;
    }

    final CommandSender sender() {
        return sender;
    }

    @Override
    public final String name() {
        return sender instanceof Player player ? player.getUsername() : "console";
    }

    @Override
    public final Locale locale() {
        return sender instanceof Player player ? player.getLocale() : Locale.ROOT;
    }

    @Override
    public final void send(Component message) {
        sender.sendMessage(message);
    }

    @Override
    public final boolean has(String node, boolean byDefault) {
        return permissions.has(sender, node, byDefault);
    }
}
