package lootworks.plugin.bosses;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lootworks.client.Reply;
import lootworks.v1.BossLocation;
import lootworks.v1.BossSummary;
import lootworks.v1.DescribeBoss;
import lootworks.v1.ListBosses;

/** The bosses that can spawn, and where the regional ones live. It is read again every minute. */
final class Catalog {
    /** One spawn location of a regional boss. */
    record Lair(String boss, BossLocation location) {}

    private static final long AGE_MS = 60_000;
    private static final long RETRY_MS = 5_000;

    private final BossFights fights;
    private volatile List<String> files = List.of();
    private final Map<String, List<Lair>> lairs = new HashMap<>();
    private String configVersion;
    private long dueAtMs;

    Catalog(BossFights fights) {
        this.fights = fights;
        dueAtMs = fights.nowMs();
    }

    /** Returns the first phases. Any thread may call it. */
    List<String> files() {
        return files;
    }

    List<Lair> lairs() {
        return lairs.values().stream().flatMap(List::stream).toList();
    }

    void tick() {
        if (fights.nowMs() >= dueAtMs) {
            dueAtMs = fights.nowMs() + AGE_MS;
            read("", new ArrayList<>());
        }
    }

    private void read(String after, List<BossSummary> found) {
        fights.plugin.onAnswer(
                fights.cluster().list(ListBosses.newBuilder().setAfter(after).build()),
                reply -> {
                    if (!reply.applied()) {
                        retry();
                    } else if (!reply.header().getConfigVersion().equals(configVersion)) {
                        found.addAll(reply.body().getBossesList());
                        if (reply.body().getNext().isEmpty()) {
                            configVersion = reply.header().getConfigVersion();
                            take(found.stream().filter(boss -> !boss.getLaterPhase()).toList());
                        } else {
                            read(reply.body().getNext(), found);
                        }
                    }
                });
    }

    private void take(List<BossSummary> bosses) {
        files = bosses.stream().map(BossSummary::getFile).toList();
        Set<String> regional =
                bosses.stream()
                        .filter(boss -> boss.getRegional() && !boss.getInstanced())
                        .map(BossSummary::getFile)
                        .collect(Collectors.toSet());
        lairs.keySet().retainAll(regional);
        regional.forEach(this::describe);
    }

    private void describe(String file) {
        fights.plugin.onAnswer(
                fights.cluster().describe(DescribeBoss.newBuilder().setBoss(file).build()),
                reply -> {
                    if (reply.applied()) {
                        lairs.put(
                                file,
                                reply.body().getSpawnLocationsList().stream()
                                        .map(location -> new Lair(file, location))
                                        .toList());
                    } else if (reply.outcome() != Reply.Outcome.REFUSED) {
                        retry();
                    }
                });
    }

    private void retry() {
        configVersion = null;
        dueAtMs = fights.nowMs() + RETRY_MS;
    }
}
