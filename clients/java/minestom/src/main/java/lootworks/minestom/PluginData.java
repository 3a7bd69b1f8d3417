package lootworks.minestom;

import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteArrayBinaryTag;
import net.minestom.server.tag.Tag;
import net.minestom.server.tag.TagReadable;
import net.minestom.server.tag.TagWritable;

/** The bytes that the plugin keeps with a player or a chunk. No bytes and no entry are the same. */
final class PluginData {
    private PluginData() {}

    static byte[] get(TagReadable holder, String key) {
        return holder.getTag(tag(key)) instanceof ByteArrayBinaryTag bytes
                ? bytes.value()
                : new byte[0];
    }

    static void set(TagWritable holder, String key, byte[] value) {
        holder.setTag(
                tag(key), value.length == 0 ? null : ByteArrayBinaryTag.byteArrayBinaryTag(value));
    }

    private static Tag<BinaryTag> tag(String key) {
        return Tag.NBT("lootworks:" + key);
    }
}
