package lootworks.example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import lootworks.client.Worker;
import lootworks.v1.Item;

/** Compares a player's last save with the cluster's audit log. */
final class Books {
    private final Map<String, Long> expected = new TreeMap<>();
    final List<String> deliveries = new ArrayList<>();
    final List<String> stakes = new ArrayList<>();

    /** The deliveries that are neither confirmed nor discarded. */
    final Set<String> owed = new TreeSet<>();

    int doubtsSettled;

    Books(UUID player) {
        for (Worker worker : Worker.values()) {
            for (JsonObject event : Cli.audit(worker, player)) {
                doubtsSettled += Cli.text(event, "outcome").equals("doubt_settled") ? 1 : 0;
                Cli.list(event, "deliverySteps").forEach(this::step);
                List<JsonObject> staked =
                        Cli.list(event, "flows").stream()
                                .filter(flow -> Cli.text(flow, "kind").equals("FLOW_KIND_STAKED"))
                                .map(flow -> flow.getAsJsonObject("good"))
                                .toList();
                if (!staked.isEmpty()) {
                    stake(Cli.text(event, "requestId"), staked);
                }
            }
        }
    }

    private void step(JsonObject step) {
        String id = Cli.text(step, "deliveryId");
        String kind = Cli.text(step, "kind");
        if (kind.equals("DELIVERY_STEP_KIND_DEPOSITED")) {
            deliveries.add(id);
            owed.add(id);
            Cli.list(step, "goods").forEach(good -> count(good, 1));
        } else if (kind.equals("DELIVERY_STEP_KIND_CONFIRMED")) {
            owed.remove(id);
        }
    }

    /** Notes goods that left the inventory. */
    private void stake(String requestId, List<JsonObject> goods) {
        stakes.add(requestId);
        goods.forEach(good -> count(good, -1));
    }

    private void count(JsonObject good, int sign) {
        if (good.has("item")) {
            JsonObject item = good.getAsJsonObject("item");
            String kind =
                    kind(
                            Cli.text(item, "material"),
                            Cli.text(item, "customItemId"),
                            Cli.text(item, "serial"));
            add(expected, kind, sign * item.get("amount").getAsLong());
        } else if (good.has("xpPoints")) {
            add(expected, "xp", sign * good.get("xpPoints").getAsLong());
        }
    }

    void assertMatch(Player saved) {
        assertSavedOnce(deliveries, saved, "got ");
        assertSavedOnce(stakes, saved, "staked ");
        Map<String, Long> held = new TreeMap<>();
        add(held, "xp", saved.xp);
        for (Item item : saved.items) {
            String kind = kind(item.getMaterial(), item.getCustomItemId(), item.getSerial());
            assertTrue(
                    item.getSerial().isEmpty() || !held.containsKey(kind),
                    kind + " is there twice.");
            add(held, kind, item.getAmount());
        }
        assertEquals(expected, held, "The inventory is what was delivered, less what was staked.");
    }

    private static void assertSavedOnce(List<String> ids, Player saved, String verb) {
        Map<String, Long> surplus = new TreeMap<>();
        ids.forEach(id -> add(surplus, verb + id, -1));
        saved.history.stream()
                .filter(line -> line.startsWith(verb))
                .forEach(line -> add(surplus, line, 1));
        assertEquals(Map.of(), surplus, "The save's surplus over what the cluster has.");
        assertEquals(Set.copyOf(ids).size(), ids.size(), "The cluster has each once.");
    }

    private static String kind(String material, String customItemId, String serial) {
        return material + "/" + customItemId + "/" + serial;
    }

    private static void add(Map<String, Long> totals, String kind, long amount) {
        totals.merge(kind, amount, Long::sum);
        totals.remove(kind, 0L);
    }
}
