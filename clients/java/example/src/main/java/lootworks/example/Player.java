package lootworks.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import lootworks.client.Fight;
import lootworks.client.Offer;
import lootworks.v1.Good;
import lootworks.v1.Handover;
import lootworks.v1.Item;

/** A player's data, which only the game's thread touches. */
final class Player {
    final UUID id;
    final String name;
    final List<Item> items = new ArrayList<>();

    /** What moved, by its id, for tests that compare a save with the audit log. */
    final List<String> history = new ArrayList<>();

    long xp;
    long money;

    /** The client's own record, which every save writes with the inventory. */
    byte[] evidence = new byte[0];

    /* These last for one visit. */
    boolean playing;
    Fight fight;

    /** A callback can outlive its visit, and what it took from this object would not be saved. */
    boolean left;

    Player(String name) {
        // As a server in offline mode does.
        this.id = UUID.nameUUIDFromBytes(("OfflinePlayer:" + name).getBytes(UTF_8));
        this.name = name;
    }

    void say(Object text) {
        System.out.println(name + " " + text);
    }

    Optional<Item> find(String customItemId) {
        return items.stream()
                .filter(item -> item.getCustomItemId().equals(customItemId))
                .findFirst();
    }

    /** The items stay in the inventory until the client asks, so they may be gone by then. */
    Offer offer(Item... stake) {
        return Offer.ofItems(
                List.of(stake),
                requestId -> {
                    if (left || !items.containsAll(List.of(stake))) {
                        return false;
                    }
                    List.of(stake).forEach(items::remove);
                    history.add("staked " + requestId);
                    return true;
                });
    }

    Offer offerXp(long points) {
        return Offer.ofXp(
                points,
                requestId -> {
                    if (left || xp < points) {
                        return false;
                    }
                    xp -= points;
                    history.add("staked " + requestId);
                    return true;
                });
    }

    void give(Handover handover) {
        for (Good good : handover.getGoodsList()) {
            switch (good.getKindCase()) {
                case ITEM -> items.add(good.getItem());
                case XP_POINTS -> xp += good.getXpPoints();
                case MONEY -> money += good.getMoney();
                case CONSOLE_COMMAND -> say("causes /" + good.getConsoleCommand());
                case PLAYER_COMMAND -> say("runs /" + good.getPlayerCommand());
                case TRIGGER -> say("triggers " + good.getTrigger());
                case KIND_NOT_SET -> throw new IllegalArgumentException("A good is of a new kind.");
            }
        }
        history.add("got " + handover.getDeliveryId());
    }

    List<String> capture() {
        List<String> lines = new ArrayList<>(List.of("xp " + xp, "money " + money));
        items.forEach(
                item ->
                        lines.add(
                                "item " + Base64.getEncoder().encodeToString(item.toByteArray())));
        lines.add("evidence " + Base64.getEncoder().encodeToString(evidence));
        lines.addAll(history);
        return lines;
    }

    void restore(List<String> lines) throws IOException {
        for (String line : lines) {
            String[] words = line.split(" ", 2);
            switch (words[0]) {
                case "xp" -> xp = Long.parseLong(words[1]);
                case "money" -> money = Long.parseLong(words[1]);
                case "item" -> items.add(Item.parseFrom(Base64.getDecoder().decode(words[1])));
                case "evidence" -> evidence = Base64.getDecoder().decode(words[1]);
                default -> history.add(line);
            }
        }
    }
}
