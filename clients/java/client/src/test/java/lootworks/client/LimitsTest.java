package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static lootworks.client.Rig.SWORD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import lootworks.v1.EndChallenge;
import lootworks.v1.GetCoins;
import lootworks.v1.Item;
import lootworks.v1.RepairItem;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private final Rig rig = new Rig().restart().withAlice();

    private void assertMalformed(String cause, Command command) {
        Reply<Void> reply = rig.client.send(command, Void.class).getNow(null);
        assertEquals("MALFORMED", reply.code());
        assertTrue(reply.message().contains(cause), reply.message());
    }

    private static Command staking(List<Item> items) {
        return Command.request(ALICE, RepairItem.getDefaultInstance())
                .staking(Offer.ofItems(items, id -> fail("It was taken.")));
    }

    private static Command staking(Item.Builder item) {
        return staking(List.of(item.build()));
    }

    @Test
    void aStakeThatAWorkerCouldNotReturnIsNeverTaken() {
        Item heavy = SWORD.toBuilder().setBlob(ByteString.copyFrom(new byte[65_536])).build();
        assertMalformed("no material", staking(SWORD.toBuilder().clearMaterial()));
        assertMalformed("amount", staking(SWORD.toBuilder().setAmount(0)));
        assertMalformed("amount", staking(SWORD.toBuilder().setAmount(10_001)));
        assertMalformed(
                "stake.items.level is NaN", staking(SWORD.toBuilder().setLevel(Double.NaN)));
        assertMalformed(
                "stake.items.name is not valid", staking(SWORD.toBuilder().setName("a\0b")));
        assertMalformed(
                "stake.items.lore is not valid", staking(SWORD.toBuilder().addLore("\uD83D")));
        assertMalformed("16 KiB", staking(SWORD.toBuilder().setName("é".repeat(8_193))));
        assertMalformed(
                "4,096", staking(SWORD.toBuilder().addAllLore(Collections.nCopies(4_097, ""))));
        assertMalformed(
                "64 KiB",
                staking(SWORD.toBuilder().setBlob(ByteString.copyFrom(new byte[65_537]))));
        assertMalformed("250 KiB", staking(Collections.nCopies(4, heavy)));
        assertMalformed("64 items", staking(Collections.nCopies(65, SWORD)));
        assertMalformed(
                "below zero", staking(SWORD.toBuilder()).staking(Offer.ofMoney(-1, id -> true)));
        assertMalformed("choose its id", staking(SWORD.toBuilder()).withId("mine"));
        assertFalse(
                rig.client
                        .send(staking(heavy.toBuilder().setName("\uD83D\uDE00")), Void.class)
                        .isDone());
    }

    @Test
    void aBadHeaderOrBodyIsNamed() {
        Message body = GetCoins.getDefaultInstance();
        for (String subject : List.of("", "a b", "é", "$p01", "$x", "a".repeat(101))) {
            assertMalformed("subject", Command.query(subject, body));
        }
        for (String id : List.of("", "a\n", "a".repeat(161))) {
            assertMalformed("request id", Command.query(ALICE, body).withId(id));
        }
        assertMalformed(
                "Only a request", Command.query(ALICE, body).staking(Offer.ofXp(1, id -> true)));
        assertMalformed(
                "not a known value",
                Command.request(ALICE, EndChallenge.newBuilder().setEndingValue(99).build()));
        assertEquals(
                "MALFORMED", rig.client.actingFor("a\tb").crates().list(ALICE).getNow(null).code());
        assertThrows(
                IllegalArgumentException.class,
                () -> rig.client.send(Command.query(ALICE, SWORD), Void.class));
    }

    @Test
    void optionsThatWouldBreakAPromiseAreRefused() {
        for (String id : List.of("", "*", "$p1", "a\tb", "a".repeat(101))) {
            assertThrows(
                    IllegalArgumentException.class,
                    () -> new Options("unused:1", id, Path.of("j")),
                    id);
        }
        assertThrows(
                IllegalArgumentException.class, () -> rig.options.lease(Duration.ofSeconds(4)));
        assertThrows(
                IllegalArgumentException.class,
                () -> rig.options.kafka("isolation.level", "read_uncommitted"));
        assertThrows(
                IllegalArgumentException.class,
                () -> new KafkaSettings(rig.options.kafka("linger.ms", "soon")));
    }
}
