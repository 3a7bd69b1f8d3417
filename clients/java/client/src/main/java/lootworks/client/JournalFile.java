package lootworks.client;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A journal in a file, which one client has to itself. */
final class JournalFile implements Storage {
    private final Path path;
    private final FileChannel lock;
    private FileChannel file;

    private JournalFile(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static JournalFile open(Path given) throws IOException {
        Path path = given.toAbsolutePath();
        Files.createDirectories(path.getParent());
        FileChannel lock = FileChannel.open(beside(path, ".lock"), CREATE, WRITE);
        try {
            if (lock.tryLock() != null) {
                return new JournalFile(path, lock);
            }
        } catch (OverlappingFileLockException heldByThisProcess) {
            // The channel stays open, since closing it would drop the other client's lock too.
            throw new IOException(
                    "This server has the journal " + path + " open already.", heldByThisProcess);
        } catch (IOException e) {
            lock.close();
            throw e;
        }
        lock.close();
        throw new IOException("Another server is using the journal " + path + ".");
    }

    @Override
    public byte[] read() throws IOException {
        try {
            return Files.readAllBytes(path);
        } catch (NoSuchFileException firstStart) {
            return new byte[0];
        }
    }

    @Override
    public void append(byte[] bytes) throws IOException {
        writeThrough(file, bytes);
    }

    @Override
    public void replace(byte[] bytes) throws IOException {
        Path draft = beside(path, ".new");
        try (FileChannel out = FileChannel.open(draft, CREATE, WRITE, TRUNCATE_EXISTING)) {
            writeThrough(out, bytes);
        }
        closeFile();
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        syncFolder();
        file = FileChannel.open(path, WRITE, APPEND);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            closeFile();
        }
    }

    private void closeFile() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private void syncFolder() throws IOException {
        // Windows cannot open a folder.
        if (path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel folder = FileChannel.open(path.getParent(), READ)) {
                folder.force(true);
            }
        }
    }

    private static void writeThrough(FileChannel out, byte[] bytes) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes);
        while (rest.hasRemaining()) {
            out.write(rest);
        }
        out.force(false);
    }

    private static Path beside(Path path, String suffix) {
        return path.resolveSibling(path.getFileName() + suffix);
    }
}
