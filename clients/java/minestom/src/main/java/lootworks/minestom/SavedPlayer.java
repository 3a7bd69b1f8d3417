package lootworks.minestom;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.BinaryTagTypes;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.ListBinaryTag;
import net.minestom.server.entity.Player;
import net.minestom.server.inventory.PlayerInventory;
import net.minestom.server.item.ItemStack;
import net.minestom.server.tag.TagHandler;
import net.minestom.server.tag.TagReadable;

/**
 * All that is saved of a player, as it was in one tick. It is immutable, so the game thread only
 * copies references, and the encoding is left to the thread that writes.
 *
 * @param slots the inventory, with air in its empty slots
 * @param loose what was the player's but in no slot: the stack on the cursor, and the overflow
 * @param tags the player's own data, which holds the plugin's evidence of deliveries and stakes
 */
record SavedPlayer(
        List<ItemStack> slots, List<ItemStack> loose, long experience, CompoundBinaryTag tags) {
    static final SavedPlayer NEW =
            new SavedPlayer(List.of(), List.of(), 0, CompoundBinaryTag.empty());

    static SavedPlayer capture(Player player, List<ItemStack> overflow) {
        PlayerInventory inventory = player.getInventory();
        List<ItemStack> loose = new ArrayList<>(overflow);
        loose.add(inventory.getCursorItem());
        loose.removeIf(ItemStack::isAir);
        return new SavedPlayer(
                Arrays.asList(inventory.getItemStacks()),
                loose,
                Experience.points(player),
                player.tagHandler().asCompound());
    }

    void restore(Player player, Overflow overflow) {
        player.tagHandler().updateContent(tags);
        for (int slot = 0; slot < slots.size(); slot++) {
            player.getInventory().setItemStack(slot, slots.get(slot));
        }
        loose.forEach(stack -> overflow.give(player, stack));
        Experience.setPoints(player, experience);
    }

    byte[] encode() {
        CompoundBinaryTag save =
                CompoundBinaryTag.builder()
                        .put("slots", encode(slots))
                        .put("loose", encode(loose))
                        .putLong("experience", experience)
                        .put("tags", tags)
                        .build();
        return Nbt.encode(save);
    }

    private static ListBinaryTag encode(List<ItemStack> stacks) {
        return ListBinaryTag.from(
                stacks.stream()
                        .map(stack -> stack.isAir() ? CompoundBinaryTag.empty() : stack.toItemNBT())
                        .toList());
    }

    static SavedPlayer decode(byte[] bytes) throws IOException {
        CompoundBinaryTag save = Nbt.decode(bytes);
        return new SavedPlayer(
                stacks(save, "slots"),
                stacks(save, "loose"),
                save.getLong("experience"),
                save.getCompound("tags"));
    }

    /** Reads the tags of a save that was just written. */
    static TagReadable tagsOf(byte[] bytes) {
        try {
            return TagHandler.fromCompound(Nbt.decode(bytes).getCompound("tags"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static List<ItemStack> stacks(CompoundBinaryTag save, String name) {
        List<ItemStack> stacks = new ArrayList<>();
        for (BinaryTag tag : save.getList(name, BinaryTagTypes.COMPOUND)) {
            CompoundBinaryTag stack = (CompoundBinaryTag) tag;
            stacks.add(stack.isEmpty() ? ItemStack.AIR : ItemStack.fromItemNBT(stack));
        }
        return stacks;
    }
}
