package lootworks.paper;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.GZIPInputStream;
import org.bukkit.entity.Player;

/** Saves players to the server's own files. */
final class WorldSaves implements SaveStore {
    @Override
    public Reading capture(Player player, boolean isLeaving) {
        Path file =
                player.getServer()
                        .getLevelDirectory()
                        .resolve("players/data/" + player.getUniqueId() + ".dat");
        player.saveData();
        return () -> {
            try (FileChannel channel =
                            FileChannel.open(
                                    file, StandardOpenOption.READ, StandardOpenOption.WRITE);
                    InputStream nbt = new GZIPInputStream(Channels.newInputStream(channel))) {
                channel.force(true);
                return new String(nbt.readAllBytes(), ISO_8859_1);
            }
        };
    }

    @Override
    public boolean isLoadedAtJoin() {
        return true;
    }
}
