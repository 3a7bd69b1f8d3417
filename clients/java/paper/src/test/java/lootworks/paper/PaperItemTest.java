package lootworks.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import lootworks.plugin.fake.Samples;
import lootworks.v1.Durability;
import lootworks.v1.Enchantment;
import lootworks.v1.Item;
import org.bukkit.NamespacedKey;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.meta.Damageable;
import org.bukkit.inventory.meta.EnchantmentStorageMeta;
import org.bukkit.persistence.PersistentDataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaperItemTest extends OnPaper {
    private static Enchantment level(String name, int level) {
        return Enchantment.newBuilder().setName(name).setLevel(level).build();
    }

    @Test
    void anItemHasTheTagsThatEliteMobsReadsAndConvertsBack() {
        rig.load();
        Item.Builder wanted =
                Samples.item("DIAMOND_SWORD", 1)
                        .setElite(true)
                        .setLevel(60)
                        .setCustomItemId("ember.yml")
                        .setOwner(new UUID(1, 2).toString())
                        .setPrestigeTag("2")
                        .setSerial("s-1")
                        .setRevision(3)
                        .setName("&aEmber")
                        .addLore("&7Old")
                        .setDurability(Durability.newBuilder().setDamage(9))
                        .addAllEnchantments(
                                List.of(
                                        level("elitemobs:hunter", 2),
                                        level("sharpness", 300),
                                        level("unbreaking", 3)));
        ItemStack sword = build(wanted);
        var tags = sword.getPersistentDataContainer();
        assertEquals(
                (byte) 1,
                tags.get(
                        NamespacedKey.fromString("elitemobs:elitemobsitem"),
                        PersistentDataType.BYTE));
        assertEquals(
                60,
                tags.get(
                        NamespacedKey.fromString("elitemobs:elitelevel"),
                        PersistentDataType.INTEGER));
        assertEquals(
                "ember.yml",
                tags.get(
                        NamespacedKey.fromString("elitemobs:ember.yml"),
                        PersistentDataType.STRING));
        assertEquals(
                300, tags.get(NamespacedKey.minecraft("sharpness"), PersistentDataType.INTEGER));
        assertEquals(255, sword.getEnchantmentLevel(org.bukkit.enchantments.Enchantment.SHARPNESS));
        assertEquals(9, ((Damageable) sword.getItemMeta()).getDamage());
        assertEquals(
                wanted.build(),
                rig.plugin.core().items().describe(PaperItem.of(sword).orElseThrow()));
    }

    @Test
    void aBookStoresItsEnchantmentsAndHasNoDurability() {
        rig.load();
        ItemStack book =
                build(Samples.item("ENCHANTED_BOOK", 1).addEnchantments(level("mending", 1)));
        assertTrue(
                ((EnchantmentStorageMeta) book.getItemMeta())
                        .hasStoredEnchant(org.bukkit.enchantments.Enchantment.MENDING));
        assertEquals(Map.of(), book.getEnchantments());
        assertEquals(OptionalInt.empty(), PaperItem.of(book).orElseThrow().damage());
    }

    @ParameterizedTest
    @ValueSource(strings = {"AIR", "WATER", "NO_SUCH_THING", "nexo:ruby"})
    void whatIsNoItemIsRefused(String material) {
        rig.load();
        assertThrows(IllegalArgumentException.class, () -> build(Samples.item(material, 1)));
    }

    @Test
    void componentsAreRewrittenForPapersParser() {
        assertEquals("[]", ItemSyntax.fromSnbt(" { } "));
        assertEquals(
                "[minecraft:unbreakable={},custom_name='a, \\'b\\' }: c',!minecraft:food,minecraft:custom_data={a:[1,2],\"b:c\":\"]\"}]",
                ItemSyntax.fromSnbt(
                        "{\"minecraft:unbreakable\":{}, custom_name: 'a, \\'b\\' }: c','!minecraft:food':{},\"minecraft:custom_data\":{a:[1,2],\"b:c\":\"]\"},}"));
        assertThrows(IllegalArgumentException.class, () -> ItemSyntax.fromSnbt("[a=1]"));
    }
}
