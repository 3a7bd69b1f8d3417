package lootworks.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.RootCommand;
import org.bukkit.command.Command;
import org.bukkit.command.CommandSender;
import org.bukkit.command.PluginIdentifiableCommand;
import org.bukkit.entity.Player;
import org.bukkit.plugin.Plugin;

/** One of the core's commands, in Bukkit's command map. */
final class PaperCommand extends Command implements PluginIdentifiableCommand {
    private final LootworksPaper plugin;
    private final RootCommand root;

    PaperCommand(LootworksPaper plugin, RootCommand root) {
        super(root.name());
        this.plugin = plugin;
        this.root = root;
    }

    @Override
    public boolean execute(CommandSender sender, String label, String[] arguments) {
        if (plugin.isEnabled()) {
            sourceOf(sender).ifPresent(source -> root.run(source, List.of(arguments)));
        }
        return true;
    }

    @Override
    public List<String> tabComplete(CommandSender sender, String alias, String[] arguments) {
        return new ArrayList<>(root.complete(new PaperSource(sender), List.of(arguments)));
    }

    @Override
    public boolean testPermissionSilent(CommandSender sender) {
        return root.isOfferedTo(new PaperSource(sender));
    }

    @Override
    public Plugin getPlugin() {
        return plugin;
    }

    /** A player who has no visit must never pass for the console. */
    private Optional<? extends CommandSource> sourceOf(CommandSender sender) {
        return sender instanceof Player player
                ? plugin.visit(player)
                : Optional.of(new PaperSource(sender));
    }
}
