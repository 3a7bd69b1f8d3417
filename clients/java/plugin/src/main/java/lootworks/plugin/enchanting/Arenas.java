package lootworks.plugin.enchanting;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lootworks.plugin.YamlFile;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Platform;

/** The places where challenges are fought, one player in each, and what config.yml says of them. */
final class Arenas {
    private static final String NUMBER = " +(-?[0-9]{1,8}(?:\\.[0-9]+)?)";
    private static final Pattern PLACE = Pattern.compile("(.*[^ ])" + NUMBER + NUMBER + NUMBER);
    private static final int WALL_HEIGHT = 6;

    final String opponent;
    final int health;
    final int radius;
    final long limitMs;

    private final Platform platform;
    private final boolean build;
    private final List<Place> all = new ArrayList<>();
    private final Set<Place> taken = ConcurrentHashMap.newKeySet();

    Arenas(Platform platform, YamlFile config) throws IOException {
        this.platform = platform;
        opponent =
                config.text("challenges.opponent", "WITHER_SKELETON")
                        .toUpperCase(Locale.ROOT)
                        .replaceFirst("^MINECRAFT:", "");
        health = config.number("challenges.health", 200, 1, 1024);
        radius = config.number("challenges.radius", 12, 4, 32);
        limitMs = 1000L * config.number("challenges.seconds", 300, 5, 3600);
        build = config.flag("challenges.build", false);
        for (String line : config.list("challenges.arenas")) {
            Matcher parts = PLACE.matcher(line.replace(',', ' ').strip());
            if (!parts.matches()) {
                throw config.problem(
                        "challenges.arenas",
                        "Write \""
                                + line
                                + "\" as a world, x, y and z, such as \"world 100 64 -20\".");
            }
            all.add(
                    new Place(
                            parts.group(1),
                            Double.parseDouble(parts.group(2)),
                            Double.parseDouble(parts.group(3)),
                            Double.parseDouble(parts.group(4))));
        }
    }

    boolean exist() {
        return !all.isEmpty();
    }

    Optional<Place> take() {
        for (Place arena : all) {
            if (taken.add(arena)) {
                return Optional.of(arena);
            }
        }
        return Optional.empty();
    }

    void release(Place arena) {
        taken.remove(arena);
    }

    /** The corners of a square arena are further from its centre than the radius. */
    boolean contains(Place arena, Place place) {
        return arena.distance(place) <= 1.5 * radius;
    }

    /**
     * Builds a closed box around the arena if the config asks, and undoes what the last fight left.
     */
    CompletableFuture<Void> prepare(Place arena) {
        Map<List<Integer>, List<BlockPos>> byChunk = new HashMap<>();
        BlockPos centre = arena.block();
        for (int dx = -radius; build && dx <= radius; dx++) {
            for (int dz = -radius; dz <= radius; dz++) {
                BlockPos column = centre.plus(dx, 0, dz);
                byChunk.computeIfAbsent(
                                List.of(column.x() >> 4, column.z() >> 4),
                                unused -> new ArrayList<>())
                        .add(column);
            }
        }
        return CompletableFuture.allOf(
                byChunk.values().stream()
                        .map(
                                columns ->
                                        CompletableFuture.runAsync(
                                                () ->
                                                        columns.forEach(
                                                                column ->
                                                                        buildColumn(
                                                                                centre, column)),
                                                platform.at(columns.get(0).centre())))
                        .toArray(CompletableFuture<?>[]::new));
    }

    private void buildColumn(BlockPos centre, BlockPos column) {
        boolean isWall =
                Math.max(Math.abs(column.x() - centre.x()), Math.abs(column.z() - centre.z()))
                        == radius;
        platform.setBlock(column.plus(0, -1, 0), "BEDROCK");
        for (int dy = 0; dy <= WALL_HEIGHT; dy++) {
            platform.setBlock(
                    column.plus(0, dy, 0), isWall || dy == WALL_HEIGHT ? "BARRIER" : "AIR");
        }
    }
}
