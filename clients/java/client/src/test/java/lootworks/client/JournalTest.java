package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import lootworks.v1.Deposit;
import lootworks.v1.Deposited;
import lootworks.v1.JournalEntry;
import lootworks.v1.JournalFrame;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    private static final byte[] FIRST = Frames.begin(frame(1));
    private static final byte[] FILE = join(FIRST, Frames.next(frame(2)), Frames.next(frame(3)));
    private static final int LAST_AT = FILE.length - Frames.next(frame(3)).length;

    static JournalFrame frame(long number) {
        return JournalFrame.newBuilder()
                .setServerId("survival-1")
                .setResultsOffset(number)
                .addEntries(JournalEntry.newBuilder().setNumber(number).setWorker("crates"))
                .addFinished(number - 2)
                .build();
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        Stream.of(parts).forEach(whole::writeBytes);
        return whole.toByteArray();
    }

    private static List<Long> numbers(byte[] file) throws IOException {
        return Frames.fold(file).getEntriesList().stream().map(JournalEntry::getNumber).toList();
    }

    @Test
    void aLastFrameThatIsTornAnywhereIsDropped() throws IOException {
        assertEquals(List.of(2L, 3L), numbers(FILE));
        for (int size = LAST_AT; size < FILE.length; size++) {
            byte[] torn = Arrays.copyOf(FILE, size);
            assertEquals(List.of(1L, 2L), numbers(torn));
            assertEquals(
                    List.of(1L, 2L),
                    numbers(
                            Arrays.copyOf(
                                    Arrays.copyOf(FILE, Math.min(size, FILE.length - 3)),
                                    FILE.length)));
        }
    }

    @Test
    void damageAnywhereElseIsRefused() {
        for (int at = 0; at < LAST_AT; at++) {
            byte[] damaged = FILE.clone();
            damaged[at] ^= 0x10;
            assertThrows(IOException.class, () -> Frames.fold(damaged), "byte " + at);
        }
        assertThrows(IOException.class, () -> Frames.fold(Arrays.copyOf(FIRST, FIRST.length - 1)));
    }

    @Test
    void anotherServersJournalIsRefusedAndLeftAlone(@TempDir Path folder) throws IOException {
        Path path = Files.write(folder.resolve("journal"), FILE);
        for (int attempt = 0; attempt < 2; attempt++) {
            IOException refusal =
                    assertThrows(
                            IOException.class,
                            () ->
                                    Lootworks.open(
                                            new Options("unused:1", "lobby", path), new Rig()));
            assertTrue(
                    refusal.getMessage().contains("belongs to the server 'survival-1'"),
                    refusal::getMessage);
        }
        assertArrayEquals(FILE, Files.readAllBytes(path));
    }

    @Test
    void aFileHasOneUserAndKeepsWhatWasWritten(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("new/journal");
        JournalFile file = JournalFile.open(path);
        assertEquals(0, file.read().length);
        assertThrows(IOException.class, () -> JournalFile.open(path));
        file.replace(new byte[] {9});
        file.replace(new byte[] {1});
        file.append(new byte[] {2});
        file.close();
        JournalFile again = JournalFile.open(path);
        assertArrayEquals(new byte[] {1, 2}, again.read());
        again.close();
    }

    @Test
    void itDoesNotGrowWithHistory() {
        Rig rig = new Rig().restart();
        Deposit deposit = Deposit.newBuilder().setReason("x".repeat(10_000)).build();
        for (int i = 0; i < 200; i++) {
            rig.client.mailbox().deposit(Rig.ALICE, deposit, null);
            rig.settle();
            rig.answer(rig.last(Deposit.class), Deposited.getDefaultInstance());
            assertTrue(rig.file.length < 300_000);
        }
    }
}
