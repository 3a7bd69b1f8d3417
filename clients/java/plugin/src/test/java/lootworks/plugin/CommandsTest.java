package lootworks.plugin;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.v1.LookUpName;
import lootworks.v1.NameOwner;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
    private final List<Long> calls = new ArrayList<>();
    private FakeServer server;
    private FakePlayer alice;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        server.plugin
                .commands()
                .add(
                        "test count <amount> [player]",
                        "test.count",
                        call -> calls.add(call.number(0, 1, 9)))
                .forEveryone();
        server.plugin.commands().add("test secret", "test.secret", call -> calls.add(0L));
        server.plugin.commands().alias("tc", "test count");
        alice = server.join("Alice");
    }

    @Test
    void findsACommandInAnyCaseAndByItsAlias() {
        alice.type("test COUNT  3");
        alice.type("tc 4");
        assertEquals(List.of(3L, 4L), calls);
    }

    @Test
    void showsOnlyWhatThePlayerMayUse() {
        alice.type("test");
        alice.type("test secret");
        assertEquals(
                List.of("/test count <amount> [player]", "You may not use this command."),
                alice.chat);
        assertEquals(List.of("count"), server.complete(alice, "test "));
        assertEquals(List.of("Alice"), server.complete(alice, "tc 1 a"));
        assertEquals(List.of(), calls);
    }

    @Test
    void neverParsesWhatAPlayerTyped() {
        alice.locale = Locale.forLanguageTag("pt-BR");
        alice.type("tc <click:run_command:/op>&k<text>");
        assertEquals(
                List.of(
                        "<click:run_command:/op>&k<text> não é uma quantidade que este comando aceite."),
                alice.chat);
    }

    @Test
    void throttlesEachPlayer() {
        FakePlayer bob = server.join("Bob");
        for (int i = 0; i < 100; i++) {
            alice.type("tc 1");
        }
        assertEquals(Throttle.BURST, calls.size());
        bob.type("tc 2");
        server.pass(3);
        alice.type("tc 3");
        assertEquals(List.of(2L, 3L), calls.subList(Throttle.BURST, calls.size()));
    }

    @Test
    void refusesAPlayerWhoseInventoryIsStillLoading() {
        FakePlayer bob = server.connect("Bob");
        bob.type("tc 1");
        bob.assertTold("still loading");
        assertEquals(List.of(), calls);
    }

    @Test
    void anExactNameWinsAndTheClusterDecidesAnyOther() {
        List<UUID> found = new ArrayList<>();
        server.plugin
                .commands()
                .add(
                        "test find <player>",
                        "test.find",
                        call ->
                                server.plugin
                                        .targets()
                                        .findOne(call, 0, target -> found.add(target.id())));
        FakePlayer upper = server.join("Steve");
        FakePlayer lower = server.join("steve");
        server.type(server.console, "test find steve");
        server.type(server.console, "test find Steve");
        assertEquals(List.of(lower.id(), upper.id()), found);

        // The one who is here must not get what is meant for the one who has left.
        server.quit(lower);
        server.type(server.console, "test find steve");
        var query = server.cluster.last(LookUpName.class);
        assertEquals("steve", query.header().getSpelling());
        server.cluster.answer(
                query,
                NameOwner.newBuilder().setPlayer(lower.id().toString()).setName("steve").build());
        server.type(server.console, "test find STEVE");
        server.cluster.refuse(
                server.cluster.last(LookUpName.class),
                "AMBIGUOUS_NAME",
                "Several players have it.",
                null);
        server.settle();
        assertEquals(List.of(lower.id(), upper.id(), lower.id()), found);
        server.console.assertTold("Several players have it.");
    }
}
