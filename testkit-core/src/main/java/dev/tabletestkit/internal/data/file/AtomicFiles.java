package dev.tabletestkit.internal.data.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** Replaces a file atomically, and leaves no temporary file if a signal terminates the JVM. */
public final class AtomicFiles {
    private static final Lock WRITE_LOCK = new ReentrantLock();

    static {
        // The hook waits for a write in progress and blocks all later writes.
        Runtime.getRuntime().addShutdownHook(new Thread(WRITE_LOCK::lock));
    }

    private AtomicFiles() {}

    /** Writes {@code text} as UTF-8. Creates missing directories and follows a symbolic link. */
    public static void writeString(Path path, String text) throws IOException {
        Path file = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Files.createDirectories(file.getParent());
        // Not createTempFile, whose owner-only permissions would pass to the result.
        Path tempFile = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        WRITE_LOCK.lock();
        try {
            Files.writeString(tempFile, text);
            Files.move(tempFile, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            boolean _ = tempFile.toFile().delete();
            WRITE_LOCK.unlock();
        }
    }
}
