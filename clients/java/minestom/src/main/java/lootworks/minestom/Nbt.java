package lootworks.minestom;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import net.kyori.adventure.nbt.BinaryTagIO;
import net.kyori.adventure.nbt.CompoundBinaryTag;

/** Gzipped NBT, the form of saves and of items' blobs. */
final class Nbt {
    private Nbt() {}

    static byte[] encode(CompoundBinaryTag tag) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            BinaryTagIO.writer().write(tag, bytes, BinaryTagIO.Compression.GZIP);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    /**
     * Unzips first, because the NBT reader stops at the last tag and never sees gzip's checksum.
     */
    static CompoundBinaryTag decode(byte[] bytes) throws IOException {
        try (GZIPInputStream unzipped = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
            return BinaryTagIO.unlimitedReader()
                    .read(new ByteArrayInputStream(unzipped.readAllBytes()));
        }
    }
}
