package lootworks.minestom;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import net.minestom.server.MinecraftServer;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.timer.TaskSchedule;

/**
 * The benchmark's server, with two more console commands. "crowd NAME COUNT" brings in miners.
 * "mine TICKS" has them mine, and then prints the plugin's time in each tick.
 */
public final class CrowdedServer {
    /** Four blocks a second, which is about what a good pickaxe does to stone. */
    private static final int TICKS_PER_BLOCK = 5;

    private final Server server;
    private final PluginClock clock;
    private final List<Miner> miners = new ArrayList<>();

    private CrowdedServer(Settings settings) throws IOException {
        server = new Server(settings, new FolderStore(settings.players()));
        clock = new PluginClock(server);
        var name = ArgumentType.Word("name");
        var count = ArgumentType.Integer("count");
        Command crowd = new Command("crowd");
        crowd.addSyntax((_, line) -> crowd(line.get(name), line.get(count)), name, count);
        Command mine = new Command("mine");
        mine.addSyntax((_, line) -> mine(line.get(count)), count);
        MinecraftServer.getCommandManager().register(crowd, mine);
    }

    public static void main(String[] arguments) {
        Main.run(arguments, settings -> new CrowdedServer(settings).server);
    }

    private void crowd(String prefix, int count) {
        int others = server.sessions().players().size();
        for (int number = 0; number < count; number++) {
            Miner miner = new Miner(number);
            String name = prefix + number;
            miners.add(miner);
            Thread.startVirtualThread(() -> miner.join(name));
        }
        server.loop()
                .repeat(
                        20,
                        () -> {
                            boolean waiting = server.sessions().players().size() < others + count;
                            if (!waiting) {
                                System.out.println("The crowd is here.");
                            }
                            return waiting;
                        });
    }

    /** The digging is a task of Minestom's scheduler, which the clock does not count. */
    private void mine(int ticks) {
        List<Long> readings = new ArrayList<>();
        MinecraftServer.getSchedulerManager()
                .submitTask(
                        () -> {
                            readings.add(clock.nanos());
                            if (readings.size() > ticks) {
                                System.out.println("The plugin's clock at each tick: " + readings);
                                return TaskSchedule.stop();
                            }
                            for (int i = readings.size() % TICKS_PER_BLOCK;
                                    i < miners.size();
                                    i += TICKS_PER_BLOCK) {
                                miners.get(i).dig();
                            }
                            return TaskSchedule.nextTick();
                        });
    }
}
