package lootworks.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The example server as a process of its own, driven through its console. */
final class RunningServer implements AutoCloseable {
    private static final long PATIENCE_S = 180;

    private final String id;
    private final Path data;
    private final List<String> lines = new ArrayList<>();
    private Process process;
    private Thread listener;

    RunningServer(String id, Path data) throws IOException {
        this.id = id;
        this.data = data;
        start();
    }

    private void start() throws IOException {
        String jar = Cli.ROOT.resolve("clients/java/example/target/example-server.jar").toString();
        Process started =
                Cli.java("-jar", jar, id, data.toString()).redirectErrorStream(true).start();
        process = started;
        listener = new Thread(() -> listen(started.inputReader(UTF_8)));
        listener.start();
    }

    private void listen(BufferedReader output) {
        try (output) {
            output.lines().forEach(this::heard);
        } catch (IOException | UncheckedIOException e) {
            heard("The output ended: " + e.getMessage());
        }
    }

    private synchronized void heard(String line) {
        lines.add(line);
        notifyAll();
    }

    /** Types a line, and returns the place in the output from which to expect its effects. */
    int type(String line) throws IOException {
        int place = place();
        OutputStream console = process.getOutputStream();
        console.write((line + "\n").getBytes(UTF_8));
        console.flush();
        return place;
    }

    synchronized int place() {
        return lines.size();
    }

    synchronized List<String> lines() {
        return List.copyOf(lines);
    }

    synchronized void await(int from, String part) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_S);
        while (lines.subList(from, lines.size()).stream().noneMatch(line -> line.contains(part))) {
            long left = deadline - System.nanoTime();
            assertTrue(
                    left > 0,
                    () -> id + " never said '" + part + "': " + lines.subList(from, lines.size()));
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Sends SIGKILL, and starts the server again without waiting for it. */
    void crash() throws IOException, InterruptedException {
        // Process.destroyForcibly would close the output under its reader.
        process.toHandle().destroyForcibly();
        assertEquals(128 + 9, process.waitFor(), () -> id + " had ended: " + lines());
        listener.join();
        start();
    }

    void stop() throws IOException, InterruptedException {
        type("stop");
        assertEquals(0, process.waitFor(), () -> id + " did not settle: " + lines());
        listener.join();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
