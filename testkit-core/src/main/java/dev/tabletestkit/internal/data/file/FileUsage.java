package dev.tabletestkit.internal.data.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Records how the tests of one run use files, so that an update changes no other test's files. */
public final class FileUsage {
    private static final Set<Path> INPUTS = new HashSet<>();

    /** The hash code of the text that a test has matched or written, by canonical path. */
    private static final Map<Path, Integer> ACCEPTED_HASHES = new HashMap<>();

    /** The text before the first update, by canonical path. It is absent for a new file. */
    private static final Map<Path, Optional<String>> ORIGINAL_TEXTS = new HashMap<>();

    private FileUsage() {}

    /** Starts a new run. */
    public static synchronized void clear() {
        INPUTS.clear();
        ACCEPTED_HASHES.clear();
        ORIGINAL_TEXTS.clear();
    }

    /**
     * Records that a test reads {@code file} as input. A Java test does not declare its inputs in
     * advance, so this reverts an earlier update of the file and fails.
     */
    public static synchronized void recordInput(Path file) {
        INPUTS.add(file.toAbsolutePath());
        if (ORIGINAL_TEXTS.isEmpty()) {
            return;
        }
        Path source = resolveSource(file);
        Optional<String> original = ORIGINAL_TEXTS.remove(source);
        if (original == null) {
            return;
        }
        try {
            if (original.isPresent()) {
                AtomicFiles.writeString(source, original.get());
            } else {
                Files.deleteIfExists(source);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot revert the update of " + source + ": " + e, e);
        }
        throw new AssertionError(
                "The update of %s was reverted, because a test reads the file as input. Give the expectation a separate file"
                        .formatted(source));
    }

    /** Returns whether a test reads {@code file} as input, under any path. */
    public static synchronized boolean isInput(Path file) {
        return INPUTS.stream().map(FileUsage::resolveSource).anyMatch(resolveSource(file)::equals);
    }

    /** Removes from {@code files} each path that was recorded as an input. */
    public static synchronized void removeInputs(Set<Path> files) {
        files.removeIf(file -> INPUTS.contains(file.toAbsolutePath()));
    }

    /** Records that a test's result matches {@code text} in {@code file}. */
    public static synchronized void recordMatch(Path file, String text) {
        ACCEPTED_HASHES.put(resolveSource(file), text.hashCode());
    }

    /** Returns whether an earlier assertion has matched or written {@code text} in {@code file}. */
    public static synchronized boolean isAccepted(Path file, String text) {
        return Integer.valueOf(text.hashCode()).equals(ACCEPTED_HASHES.get(resolveSource(file)));
    }

    /** Writes {@code text} to an expectation file, and keeps the original for a revert. */
    public static synchronized void writeExpectation(Path file, String text) throws IOException {
        Optional<String> original =
                Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
        AtomicFiles.writeString(file, text);
        ORIGINAL_TEXTS.putIfAbsent(resolveSource(file), original);
        recordMatch(file, text);
    }

    /** Returns one canonical path for a file, its symbolic links and its copy in a build. */
    private static Path resolveSource(Path file) {
        Path source;
        try {
            source = ResourceSourceResolver.resolveSource(file);
        } catch (AssertionError unknownSource) {
            source = file;
        }
        try {
            return source.toRealPath();
        } catch (IOException missing) {
            return source.toAbsolutePath().normalize();
        }
    }
}
