package lootworks.paper;

import java.util.Locale;
import lootworks.plugin.platform.CommandSource;
import net.kyori.adventure.text.Component;
import org.bukkit.command.CommandSender;
import org.bukkit.entity.Player;

/** The console, a command block, or the part of a player that types and reads. */
public class PaperSource implements CommandSource {
    private final CommandSender sender;

    PaperSource(CommandSender sender) {
        this.sender = sender;
    }

    CommandSender sender() {
        return sender;
    }

    @Override
    public String name() {
        return sender.getName();
    }

    @Override
    public Locale locale() {
        return sender instanceof Player player ? player.locale() : Locale.ROOT;
    }

    @Override
    public void send(Component message) {
        sender.sendMessage(message);
    }

    @Override
    public boolean has(String node, boolean byDefault) {
        return sender.hasPermission(node) || (byDefault && !sender.isPermissionSet(node));
    }
}
