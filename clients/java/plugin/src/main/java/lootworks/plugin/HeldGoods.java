package lootworks.plugin;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Deposit;
import lootworks.v1.Good;
import lootworks.v1.Item;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives items and experience, and holds what a player cannot take yet: what does not fit, and what
 * arrives on the death screen. That is kept in the player's data, so every save has each unit
 * either there or in the inventory. Call it on the player's scheduler.
 */
public final class HeldGoods {
    private static final Logger LOG = LoggerFactory.getLogger(HeldGoods.class);
    private static final String KEY = "held_goods";
    private static final long LOOK_TICKS = 10;
    private static final long REMINDER_MS = 60_000;

    /** One visit's wait for room. */
    private static final class Wait {
        boolean wasDead;
        long quietUntilMs = Long.MIN_VALUE;
    }

    private final LootworksPlugin plugin;
    private final Map<GamePlayer, Wait> waits = new ConcurrentHashMap<>();

    HeldGoods(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Gives a stack that the server already has, such as one that it took off the player. */
    public void give(GamePlayer player, GameItem stack) {
        int left = fit(player, stack, stack.amount());
        if (left > 0) {
            Item.Builder item =
                    plugin.items().describe(stack).toBuilder()
                            .setBlob(ByteString.copyFrom(stack.encode()))
                            .setAmount(left);
            hold(player, List.of(Good.newBuilder().setItem(item).build()));
        }
    }

    /**
     * Prepares an item or experience. The step that it returns gives what the player can take now,
     * and adds the rest to a list for {@link #hold}.
     *
     * @throws IllegalArgumentException if this server cannot build the item
     */
    Runnable prepare(GamePlayer player, Good good, List<Good> rest) {
        if (good.hasXpPoints()) {
            int points = Math.toIntExact(good.getXpPoints());
            return player.isDead() ? () -> rest.add(good) : () -> player.giveXp(points);
        }
        GameItem unit = plugin.items().unit(good.getItem());
        return () -> {
            int left = fit(player, unit, good.getItem().getAmount());
            if (left > 0) {
                rest.add(withAmount(good, left));
            }
        };
    }

    void hold(GamePlayer player, List<Good> goods) {
        if (!goods.isEmpty()) {
            List<Good> held = new ArrayList<>(read(player));
            goods.forEach(good -> merge(held, good));
            write(player, held);
            watch(player);
        }
    }

    /** The player's data has been loaded, for the first time or again. */
    void loaded(GamePlayer player) {
        if (player.data(KEY).length > 0 && release(player)) {
            watch(player);
        }
    }

    void forget(GamePlayer player) {
        waits.remove(player);
    }

    /** Tells the player how many items wait for room. Returns false if none does. */
    boolean tell(GamePlayer player) {
        long count = read(player).stream().mapToLong(good -> good.getItem().getAmount()).sum();
        if (count > 0) {
            plugin.messages().send(player, "mailbox.no-room", "count", count);
        }
        return count > 0;
    }

    private void watch(GamePlayer player) {
        if (waits.putIfAbsent(player, new Wait()) == null) {
            player.scheduler().repeat(LOOK_TICKS, () -> look(player));
        }
        Wait wait = waits.get(player);
        wait.wasDead |= player.isDead();
        remind(player, wait);
    }

    private void remind(GamePlayer player, Wait wait) {
        long nowMs = plugin.platform().elapsedMs();
        if (!player.isDead() && nowMs >= wait.quietUntilMs && tell(player)) {
            wait.quietUntilMs = nowMs + REMINDER_MS;
        }
    }

    /** While the inventory stays full, this reads its slots and does nothing else. */
    private boolean look(GamePlayer player) {
        Wait wait = waits.get(player);
        if (wait == null) {
            return false;
        }
        if (player.isDead() || !(wait.wasDead || hasEmptySlot(player))) {
            return true;
        }
        wait.wasDead = false;
        if (!release(player)) {
            forget(player);
            return false;
        }
        remind(player, wait);
        return true;
    }

    /** Gives what fits, oldest first. Returns whether room or a respawn would bring more. */
    private boolean release(GamePlayer player) {
        List<Good> rest = new ArrayList<>();
        for (Good good : read(player)) {
            if (good.hasItem() && !hasEmptySlot(player)) {
                rest.add(good);
                continue;
            }
            try {
                prepare(player, good, rest).run();
            } catch (RuntimeException e) {
                LOG.warn("An item of {} waits for a server that can build it.", player.name(), e);
                rest.add(good);
            }
        }
        write(player, rest);
        return !rest.isEmpty() && (player.isDead() || !hasEmptySlot(player));
    }

    /** Gives as many units as there is room for, and returns how many are left. */
    private static int fit(GamePlayer player, GameItem unit, int amount) {
        int left = amount;
        // A respawn may reset the inventory.
        while (left > 0 && !player.isDead()) {
            int part = Math.min(left, roomForOneStack(player, unit));
            if (part == 0) {
                break;
            }
            player.give(unit.withAmount(part));
            left -= part;
        }
        return left;
    }

    private static int roomForOneStack(GamePlayer player, GameItem unit) {
        int most = unit.maxAmount();
        int room = 0;
        for (int slot = 0; slot < GamePlayer.SLOTS && room < most; slot++) {
            Optional<GameItem> stack = player.item(slot);
            if (stack.isEmpty()) {
                return most;
            }
            if (stack.get().amount() < most && stack.get().isSimilar(unit)) {
                room += most - stack.get().amount();
            }
        }
        return Math.min(room, most);
    }

    private static boolean hasEmptySlot(GamePlayer player) {
        return IntStream.range(0, GamePlayer.SLOTS).anyMatch(slot -> player.item(slot).isEmpty());
    }

    /** Equal items share an entry, so that mining with a full inventory does not swell the save. */
    private static void merge(List<Good> held, Good good) {
        for (int i = 0; good.hasItem() && i < held.size(); i++) {
            int before = held.get(i).getItem().getAmount();
            long sum = (long) before + good.getItem().getAmount();
            if (sum <= Integer.MAX_VALUE && held.get(i).equals(withAmount(good, before))) {
                held.set(i, withAmount(good, (int) sum));
                return;
            }
        }
        held.add(good);
    }

    private static Good withAmount(Good good, int amount) {
        return good.toBuilder().setItem(good.getItem().toBuilder().setAmount(amount)).build();
    }

    private static List<Good> read(GamePlayer player) {
        try {
            return Deposit.parseFrom(player.data(KEY)).getGoodsList();
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void write(GamePlayer player, List<Good> goods) {
        player.setData(KEY, Deposit.newBuilder().addAllGoods(goods).build().toByteArray());
    }
}
