package lootworks.plugin;

import lootworks.client.Lootworks;

/** The commands that are about the plugin itself. */
final class AdminCommands {
    private AdminCommands() {}

    static void add(LootworksPlugin plugin) {
        Messages messages = plugin.messages();
        plugin.commands()
                .add(
                        "lootworks status",
                        "lootworks.admin.status",
                        call -> {
                            Lootworks.Status status = plugin.cluster().status();
                            messages.send(
                                    call.source(),
                                    status.problem().isPresent()
                                            ? "admin.problem"
                                            : "admin.connected",
                                    "problem",
                                    status.problem().orElse(""));
                            messages.send(
                                    call.source(),
                                    "admin.status",
                                    "server",
                                    plugin.serverId(),
                                    "waiting",
                                    status.waiting(),
                                    "dropped",
                                    status.droppedEvents());
                        });
        plugin.commands()
                .add(
                        "lootworks reload",
                        "lootworks.admin.reload",
                        call -> plugin.reload(call.source()));
    }
}
