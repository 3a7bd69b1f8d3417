package lootworks.minestom;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Where the servers of one realm keep their players. One server at a time holds a player. */
interface PlayerStore {
    /**
     * Waits until nobody holds the player, and then holds it. Never call this on the game thread.
     *
     * @return nothing if the player is still held after that long
     */
    Optional<Hold> hold(UUID player, Duration patience) throws IOException, InterruptedException;

    /** Waits for the writes and releases that were asked for. */
    void close(Duration patience) throws InterruptedException;

    /** The right to read and write one player's save. */
    interface Hold {
        /** Returns the latest save, or nothing for a new player. */
        Optional<byte[]> read() throws IOException;

        /**
         * Replaces the save, after every write that was asked for earlier. The supplier is called
         * on another thread. Once the save is durable, the future has the bytes that were read
         * back.
         */
        CompletableFuture<byte[]> write(Supplier<byte[]> save);

        /** Lets go of the player, after the writes that were asked for. */
        void release();
    }
}
