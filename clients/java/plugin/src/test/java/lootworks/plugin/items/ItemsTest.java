package lootworks.plugin.items;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import lootworks.plugin.Text;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import lootworks.v1.Durability;
import lootworks.v1.Enchantment;
import lootworks.v1.Item;
import net.kyori.adventure.text.Component;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ItemsTest {
    private FakeServer server;
    private Items items;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        items = server.plugin.items();
    }

    private GameItem build(Item.Builder item) {
        return items.unit(item.build());
    }

    private static Enchantment level(String name, int level) {
        return Enchantment.newBuilder().setName(name).setLevel(level).build();
    }

    private static List<String> lore(GameItem item) {
        return item.lore().stream().map(Text::plain).toList();
    }

    @Test
    void readsTheTagsOfEliteMobs() {
        GameItem sword =
                Samples.custom("IRON_SWORD", "ember.yml")
                        .withDamage(7)
                        .withEnchantments(Map.of("sharpness", 5, "unbreaking", 2))
                        .withTag("minecraft:sharpness", 30)
                        .withTag("elitemobs:hunter", 2)
                        .withTag("elitemobs:enchantmentcount", 34)
                        .withTag("elitemobs:soulbind", "someone")
                        .withTag("elitemobs:prestige", 3)
                        .withTag("shop:price", 99);
        assertEquals(
                Samples.item("IRON_SWORD", 1)
                        .setElite(true)
                        .setLevel(60)
                        .setCustomItemId("ember.yml")
                        .setOwner("someone")
                        .setPrestigeTag("3")
                        .setDurability(Durability.newBuilder().setDamage(7))
                        .addAllEnchantments(
                                List.of(
                                        level("elitemobs:hunter", 2),
                                        level("sharpness", 30),
                                        level("unbreaking", 2)))
                        .build(),
                items.describe(sword));
    }

    @Test
    void everyFieldSurvivesTheWayThereAndBack() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            Item.Builder first = randomItem(random);
            GameItem made = build(first);
            assertEquals(first.build(), items.describe(made));

            // Fields win over the blob, whatever the blob has.
            Item.Builder second = randomItem(random).setName("&bSecond");
            GameItem changed = build(second.clone().setBlob(ByteString.copyFrom(made.encode())));
            assertEquals(second.build(), items.describe(changed));
        }
    }

    private static Item.Builder randomItem(Random random) {
        Item.Builder item =
                Samples.item("DIAMOND_SWORD", 1)
                        .setElite(random.nextBoolean())
                        .setCustomItemId(
                                pick(random, "", "ember.yml", "Ember Blade.yml", "MiXed.yml"))
                        .setLevel(pick(random, 0.0, 1.0, 49.5, 200.0))
                        .setOwner(pick(random, "", new UUID(1, 2).toString()))
                        .setPrestigeTag(pick(random, "", "0", "4", "007", "gold"))
                        .setSerial(pick(random, "", "s-1"))
                        .setRevision(pick(random, 0L, 5L))
                        .setName(pick(random, "", "&aEmber", "Salt & Pepper"))
                        .setDurability(Durability.newBuilder().setDamage(random.nextInt(3)))
                        .addAllLore(pick(random, List.of(), List.of("&7One", "", "Two")));
        for (String name : List.of("elitemobs:hunter", "other:zap", "sharpness")) {
            if (random.nextBoolean()) {
                item.addEnchantments(level(name, pick(random, 1, 5, 300)));
            }
        }
        return item;
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Test
    void anItemThatComesBackUntouchedIsTheSameItem() {
        GameItem gems =
                Samples.elite("EMERALD")
                        .withAmount(5)
                        .withExtra("a model")
                        .withName(Component.translatable("item.minecraft.emerald"))
                        .withLore(List.of(Component.text("&kfrom an anvil")));
        assertEquals(gems, items.unit(items.stake(gems)).withAmount(gems.amount()));
    }

    @Test
    void eliteGearGetsASerialOnce() {
        Item staked = items.stake(Samples.elite("IRON_SWORD"));
        assertFalse(staked.getSerial().isEmpty());
        assertEquals(staked.getSerial(), items.stake(items.unit(staked)).getSerial());
        assertEquals("", items.stake(FakeItem.of("IRON_SWORD")).getSerial());
    }

    @Test
    void loreIsRedrawnAfterAChange() {
        FakePlayer alice = server.join("Alice");
        GameItem bound =
                build(
                        Samples.item("IRON_SWORD", 1)
                                .setElite(true)
                                .setLevel(9)
                                .setOwner(alice.id().toString())
                                .addLore("Old and sharp")
                                .addEnchantments(level("elitemobs:loud_strikes", 1))
                                .setComponents("{model}"));
        assertEquals(
                List.of("Old and sharp", "Level 9", "Loud Strikes 1", "Soulbound to Alice"),
                lore(bound));
        GameItem freed =
                build(
                        items.stake(bound).toBuilder()
                                .clearOwner()
                                .setEnchantments(0, level("elitemobs:loud_strikes", 2)));
        assertEquals(List.of("Old and sharp", "Level 9", "Loud Strikes 2"), lore(freed));
        assertEquals("{model}", ((FakeItem) freed).extra());
    }

    @Test
    void aNameFromAnAnvilCannotColourAnAnnouncement() {
        String name =
                items.describe(FakeItem.of("STICK").withName(Component.text("&4&lAdmin & co")))
                        .getName();
        assertEquals(Component.text("＆4＆lAdmin & co"), Text.coloured(name));
    }

    @Test
    void whereEliteMobsRunsItComputesLevelsAndDrawsTheLore() {
        server.eliteMobs =
                new EliteMobs() {
                    @Override
                    public double level(GameItem item) {
                        return 12.5;
                    }

                    @Override
                    public int vanillaLevel(String enchantment, int trueLevel) {
                        return Math.min(5, trueLevel);
                    }

                    @Override
                    public GameItem redraw(GameItem item) {
                        return item.withLore(List.of(Component.text("by EliteMobs")));
                    }
                };
        Item staked =
                items.stake(Samples.elite("IRON_SWORD").withTag("elitemobs:elitelevel", null));
        assertEquals(12.5, staked.getLevel());
        GameItem sharp = build(staked.toBuilder().addEnchantments(level("sharpness", 8)));
        assertEquals(Map.of("sharpness", 5), sharp.enchantments());
        assertEquals(8, sharp.tags().get("minecraft:sharpness"));
        assertFalse(sharp.tags().containsKey("elitemobs:elitelevel"));
        assertEquals(List.of("by EliteMobs"), lore(sharp));
    }
}
