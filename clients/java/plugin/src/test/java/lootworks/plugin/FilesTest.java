package lootworks.plugin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.platform.BlockPos;
import lootworks.v1.ReserveOpening;
import net.kyori.adventure.text.minimessage.MiniMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that an admin edits: config.yml, the messages and the bindings. */
class FilesTest {
    private static final Pattern TAG = Pattern.compile("<([a-z_]+)>");

    @TempDir Path folder;

    private YamlFile read(String text) throws IOException {
        Files.writeString(folder.resolve("config.yml"), text);
        return YamlFile.read(folder, "config.yml");
    }

    @Test
    void theFirstStartWritesTheConfigAndSaysWhatToFillIn() throws IOException {
        YamlFile config = YamlFile.read(folder, "config.yml");
        assertEquals(Set.of("brokers", "server-id", "realm"), config.keys());
        assertTrue(
                assertThrows(IOException.class, () -> Settings.options(config, folder))
                        .getMessage()
                        .contains("server-id"));
    }

    @Test
    void valuesStayAsTheyWereWritten() throws IOException {
        YamlFile config =
                read(
                        "\uFEFFserver-id: 010\r\nrealm: no\r\nbrokers: [a:1, b:2]\r\nlanguage: pt_BR\r\n");
        assertEquals(
                List.of("010", "no", "a:1,b:2"),
                Stream.of("server-id", "realm", "brokers")
                        .map(key -> config.text(key, ""))
                        .toList());
        assertEquals("pt", Settings.language(config));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "language: klingon | language",
                "challenges: {arenas: [world 1 2]} | world 1 2",
                "challenges: {health: lots} | challenges.health",
                "prefix: a b | prefix",
                "block-window-ms: 10 | block-window-ms",
                "realm: [oops | line 3",
                "relam: skyblock | relam",
                "challenges: {arena: [world 1 2 3]} | challenges.arena",
            })
    void aBadSettingStopsTheStartAndIsNamed(String line, String named) {
        String message =
                assertThrows(UncheckedIOException.class, () -> new FakeServer(folder, line))
                        .getMessage();
        assertTrue(message.contains(named), message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"common", "crates", "workshop", "enchanting", "fragments"})
    void portugueseHasEveryMessageWithTheSameValues(String name) throws IOException {
        YamlFile english = YamlFile.bundled("messages/" + name + ".en.yml");
        YamlFile portuguese = YamlFile.bundled("messages/" + name + ".pt.yml");
        for (String key : english.keys()) {
            assertTrue(portuguese.keys().contains(key), key);
            assertEquals(values(english, key), values(portuguese, key), key);
        }
    }

    private static Set<String> values(YamlFile file, String key) {
        return TAG.matcher(MiniMessage.miniMessage().stripTags(file.text(key, "")))
                .results()
                .map(tag -> tag.group(1))
                .collect(Collectors.toSet());
    }

    @Test
    void anAdminEditsMessagesAndABrokenFileLeavesTheDefaults() throws IOException {
        FakeServer server = new FakeServer(folder);
        FakePlayer alice = server.join("Alice");
        Path file = folder.resolve("messages/common.en.yml");
        Files.writeString(file, "command: {no-permission: '§cNope', bad-number: ''}");
        server.type(server.console, "lootworks reload");
        alice.type("lootworks reload");
        alice.type("fragments top x");
        assertEquals(List.of("&cNope"), alice.chat);

        Files.writeString(file, "command: [");
        server.type(server.console, "rank reload");
        server.console.assertTold("broken");
        alice.type("lootworks reload");
        alice.assertTold("You may not");
    }

    @Test
    void aBindingOutlivesARestartAndNeedsNoPermissionToUse() {
        FakeServer server = new FakeServer(folder);
        BlockPos chest = new BlockPos("my.world", 1, 64, -3);
        UUID villager = UUID.randomUUID();
        FakePlayer admin = server.join("Admin");
        admin.operator = true;
        admin.type("lootworks bind dance");
        admin.assertTold("enchanter");
        admin.type("lootworks bind crate open vote");
        assertTrue(server.plugin.events().usedBlock(admin, chest));
        admin.type("lootworks bind scrapper");
        assertTrue(server.plugin.events().usedEntity(admin, villager));
        admin.inventory.put(0, FakeItem.of("STICK"));
        admin.type("lootworks binditem enchanter");

        server.crashAndRestart();
        Events events = server.plugin.events();
        FakePlayer alice = server.join("Alice");
        alice.permissions.put("typewriter.crate", false);
        assertFalse(events.usedBlock(alice, chest.plus(0, 1, 0)));
        assertTrue(events.usedBlock(alice, chest));
        server.settle();
        assertEquals("vote", server.cluster.last(ReserveOpening.class).body().getCrate());
        assertTrue(events.usedEntity(alice, villager));
        assertEquals("Scrapper", Text.plain(alice.menu.title()));
        assertTrue(events.usedItem(alice, admin.inventory.get(0)));
        assertEquals("Enchanter", Text.plain(alice.menu.title()));

        alice.operator = true;
        alice.type("lootworks unbind");
        events.usedBlock(alice, chest);
        assertFalse(events.usedBlock(alice, chest));
    }
}
