package lootworks.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Platform;
import lootworks.v1.Good;

/** Puts a delivery's goods into the world. */
final class Deliveries {
    private static final List<String> HARMLESS =
            List.of("say", "me", "broadcast", "tellraw", "title", "playsound", "particle");

    private final LootworksPlugin plugin;
    private final Platform platform;
    private final AtomicInteger waitingCommands = new AtomicInteger();

    Deliveries(LootworksPlugin plugin) {
        this.plugin = plugin;
        platform = plugin.platform();
    }

    /** Gives goods in order. All are prepared first, so one that cannot be made stops them all. */
    void give(GamePlayer player, List<Good> goods) {
        List<Good> rest = new ArrayList<>();
        List<Runnable> steps = goods.stream().map(good -> prepare(player, good, rest)).toList();
        try {
            steps.forEach(Runnable::run);
        } finally {
            plugin.heldGoods().hold(player, rest);
        }
    }

    /** Tells whether the player's save shows if a good was given, or a repeat does no harm. */
    boolean isSavedWithPlayer(Good good) {
        return switch (good.getKindCase()) {
            case ITEM, XP_POINTS -> true;
            case MONEY -> platform.economy().map(Economy::isSavedWithPlayer).orElse(false);
            case CONSOLE_COMMAND -> isHarmless(good.getConsoleCommand());
            case PLAYER_COMMAND -> isHarmless(good.getPlayerCommand());
            case TRIGGER -> isListed("harmless-triggers", List.of(), good.getTrigger());
            default -> false;
        };
    }

    private boolean isHarmless(String command) {
        return isListed("harmless-commands", HARMLESS, command.replaceFirst(" .*", ""));
    }

    private boolean isListed(String key, List<String> fallback, String word) {
        return (plugin.config().keys().contains(key) ? plugin.config().list(key) : fallback)
                .stream().anyMatch(word::equalsIgnoreCase);
    }

    /** Runs a task once every console command that has been given so far has run. */
    void afterCommands(Runnable task) {
        if (waitingCommands.get() == 0) {
            task.run();
        } else {
            platform.global().execute(task);
        }
    }

    private Runnable prepare(GamePlayer player, Good good, List<Good> rest) {
        return switch (good.getKindCase()) {
            case ITEM, XP_POINTS -> plugin.heldGoods().prepare(player, good, rest);
            case MONEY -> {
                Economy economy =
                        platform.economy()
                                .orElseThrow(
                                        () ->
                                                new IllegalStateException(
                                                        "This server has no economy plugin to pay money into."));
                yield () -> deposit(economy, player, good.getMoney());
            }
            case CONSOLE_COMMAND -> () -> runAsConsole(good.getConsoleCommand());
            case PLAYER_COMMAND -> () -> player.perform(good.getPlayerCommand());
            case TRIGGER -> () -> trigger(player, good.getTrigger());
            default ->
                    throw new IllegalStateException(
                            "This plugin is too old for a good of this delivery.");
        };
    }

    private static void deposit(Economy economy, GamePlayer player, long money) {
        if (!economy.deposit(player, money)) {
            throw new IllegalStateException(
                    "The economy plugin refused a deposit of " + money + ".");
        }
    }

    private void trigger(GamePlayer player, String trigger) {
        platform.publishTrigger(player, trigger);
        for (String command : plugin.config().list("triggers." + trigger)) {
            runAsConsole(
                    Targets.fill(
                            command.replaceFirst("^/", ""),
                            new Targets.Target(player.id(), player.name())));
        }
    }

    private void runAsConsole(String command) {
        if (platform.isGlobalThread() && waitingCommands.get() == 0) {
            platform.runAsConsole(command);
            return;
        }
        waitingCommands.incrementAndGet();
        platform.global()
                .execute(
                        () -> {
                            try {
                                platform.runAsConsole(command);
                            } finally {
                                waitingCommands.decrementAndGet();
                            }
                        });
    }
}
