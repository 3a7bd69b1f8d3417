package lootworks.paper;

import org.bukkit.persistence.PersistentDataHolder;
import org.bukkit.persistence.PersistentDataType;

/** Keeps the core's bytes in the persistent data of a player or a chunk. */
final class Bytes {
    private Bytes() {}

    static byte[] read(PersistentDataHolder holder, String key) {
        return holder.getPersistentDataContainer()
                .getOrDefault(PaperPlatform.key(key), PersistentDataType.BYTE_ARRAY, new byte[0]);
    }

    static void write(PersistentDataHolder holder, String key, byte[] value) {
        if (value.length == 0) {
            holder.getPersistentDataContainer().remove(PaperPlatform.key(key));
        } else {
            holder.getPersistentDataContainer()
                    .set(PaperPlatform.key(key), PersistentDataType.BYTE_ARRAY, value);
        }
    }
}
