package lootworks.plugin.bosses;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Platform;
import lootworks.v1.BossBlocks;
import lootworks.v1.BossOrder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Places the blocks and runs the console commands that the cluster gives to a boss's host. */
final class HostOrders {
    private static final Logger LOG = LoggerFactory.getLogger(HostOrders.class);

    private final Platform platform;
    private final BossWorld world;

    /** Blocks wait for their chunks, and a later run must not overtake an earlier one. */
    private CompletableFuture<?> placing = CompletableFuture.completedFuture(null);

    HostOrders(Platform platform, BossWorld world) {
        this.platform = platform;
        this.world = world;
    }

    /** An order whose command throws stays unfinished, so that staff get a case for it. */
    CompletionStage<?> carryOut(BossOrder order) {
        return run(order.getConsoleCommandsList())
                ? place(order.getBlocks())
                : CompletableFuture.failedFuture(
                        new IllegalStateException("A console command failed."));
    }

    /** Runs every command, and returns false if any threw. */
    boolean run(List<String> commands) {
        boolean allRan = true;
        for (String command : commands) {
            try {
                platform.runAsConsole(command);
            } catch (RuntimeException e) {
                LOG.error("The boss command '{}' failed.", command, e);
                allRan = false;
            }
        }
        return allRan;
    }

    CompletionStage<?> place(BossBlocks blocks) {
        Map<BlockPos, Map<BlockPos, String>> byChunk = new LinkedHashMap<>();
        for (String entry : blocks.getStatesList()) {
            String[] parts = entry.split("/", 2);
            Optional<BlockPos> block =
                    Places.of(blocks.getOrigin())
                            .flatMap(
                                    origin ->
                                            Offset.parse(parts[0])
                                                    .map(offset -> offset.from(origin).block()));
            if (parts.length < 2 || block.isEmpty()) {
                LOG.warn(
                        "The boss block '{}' is left out. It needs the form x,y,z/state, and a boss with a location.",
                        entry);
                continue;
            }
            BlockPos at = block.get();
            BlockPos chunk = new BlockPos(at.world(), at.x() & ~15, 0, at.z() & ~15);
            byChunk.computeIfAbsent(chunk, unused -> new LinkedHashMap<>())
                    .put(at, parts[1].strip());
        }
        byChunk.forEach(
                (chunk, states) ->
                        placing = placing.thenCompose(unused -> fill(chunk.centre(), states)));
        return placing;
    }

    private CompletableFuture<Void> fill(Place chunk, Map<BlockPos, String> states) {
        return world.load(chunk)
                .thenCompose(
                        loaded ->
                                loaded
                                        ? CompletableFuture.runAsync(
                                                () -> states.forEach(this::set), platform.at(chunk))
                                        : CompletableFuture.<Void>failedFuture(
                                                new IllegalStateException(
                                                        "The world is not loaded.")))
                .exceptionally(
                        failure -> {
                            LOG.warn(
                                    "A boss's blocks in '{}' were not placed: {}",
                                    chunk.world(),
                                    failure.getMessage());
                            return null;
                        });
    }

    private void set(BlockPos block, String state) {
        try {
            world.setBlock(block, state);
        } catch (IllegalArgumentException e) {
            LOG.warn(
                    "The boss block '{}' is left out, because this server does not know it.",
                    state);
        }
    }
}
