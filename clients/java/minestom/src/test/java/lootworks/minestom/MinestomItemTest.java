package lootworks.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.OptionalInt;
import lootworks.plugin.platform.GameItem;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponents;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class MinestomItemTest {
    @BeforeAll
    static void loadRegistries() {
        MinecraftServer.init();
    }

    @Test
    void anItemComesBackWholeFromItsBlob() {
        Map<String, Object> tags =
                Map.of(
                        "a:byte",
                        (byte) 1,
                        "a:int",
                        2,
                        "a:long",
                        3L,
                        "a:double",
                        4.5,
                        "a:text",
                        "six");
        GameItem sword =
                MinestomItem.make("DIAMOND_SWORD", "{\"minecraft:unbreakable\":{}}")
                        .withDamage(9)
                        .withEnchantments(
                                Map.of("sharpness", 200, "no such thing", 1, "other:thing", 1));
        for (var tag : tags.entrySet()) {
            sword = sword.withTag(tag.getKey(), tag.getValue());
        }

        GameItem back = MinestomItem.decode(sword.encode());

        assertEquals(sword, back);
        assertEquals(tags, back.tags());
        assertEquals(OptionalInt.of(9), back.damage());
        assertEquals(Map.of("sharpness", 200), back.enchantments());
        assertTrue(MinestomItem.stackOf(back).has(DataComponents.UNBREAKABLE));
    }

    @Test
    void aBookStoresItsEnchantments() {
        GameItem book =
                MinestomItem.make("ENCHANTED_BOOK", "").withEnchantments(Map.of("mending", 1));
        assertEquals(
                1,
                MinestomItem.stackOf(book)
                        .get(DataComponents.STORED_ENCHANTMENTS)
                        .enchantments()
                        .size());
        assertEquals(OptionalInt.empty(), book.damage());
    }

    @Test
    void anItemThatLostItsLastTagStacksWithAPlainOne() {
        GameItem plain = MinestomItem.make("PAPER", "");
        assertTrue(plain.withTag("a:b", 1).withTag("a:b", null).isSimilar(plain));
    }

    @Test
    void whatIsNoItemIsRefused() {
        byte[] damaged = MinestomItem.make("PAPER", "").encode();
        damaged[damaged.length - 6] ^= 1;
        assertThrows(IllegalArgumentException.class, () -> MinestomItem.decode(damaged));
        assertThrows(IllegalArgumentException.class, () -> MinestomItem.make("AIR", ""));
        assertThrows(IllegalArgumentException.class, () -> MinestomItem.make("NO SUCH", ""));
        assertThrows(
                IllegalArgumentException.class, () -> MinestomItem.make("PAPER", "{nothing:1}"));
    }
}
