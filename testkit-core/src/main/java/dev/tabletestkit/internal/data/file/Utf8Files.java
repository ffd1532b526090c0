package dev.tabletestkit.internal.data.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a whole file as UTF-8 and strips its byte-order mark. A missing, oversized or non-UTF-8
 * file causes an {@link IllegalArgumentException} with the file name.
 */
public final class Utf8Files {

    static final int MAX_BYTES = 64 << 20;

    private Utf8Files() {}

    /** Reads an input file, which no update may write. */
    public static String read(Path file) {
        FileUsage.recordInput(file);
        return readExpectation(file);
    }

    /** Reads a file without recording it as an input. */
    public static String readExpectation(Path file) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            String detail = Files.isDirectory(file) ? ": that is a directory" : "";
            throw new IllegalArgumentException(
                    "There is no file " + file.toAbsolutePath() + detail);
        }
        try (InputStream in = Files.newInputStream(file)) {
            checkSize(Files.size(file), file.toString());
            return decode(in, file.toString());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ": " + e, e);
        }
    }

    /** Reads a resource; {@code name} is relative to the classpath root. */
    public static String readResource(String name, ClassLoader loader) {
        URL resource = loader.getResource(name.startsWith("/") ? name.substring(1) : name);
        if (resource == null) {
            throw new IllegalArgumentException(
                    "There is no resource %s on the classpath. Name it without its resource directory: src/test/resources/sql/job.sql is sql/job.sql"
                            .formatted(name));
        }
        if (resource.getProtocol().equals("file")) {
            String path = URLDecoder.decode(resource.getPath().replace("+", "%2B"), UTF_8);
            FileUsage.recordInput(new File(path).toPath());
        }
        try (InputStream in = resource.openStream()) {
            return decode(in, name);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + ": " + e, e);
        }
    }

    private static String decode(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        checkSize(bytes.length, name);
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        String text;
        try {
            text = UTF_8.newDecoder().decode(buffer).toString();
        } catch (CharacterCodingException e) {
            String validPrefix = new String(bytes, 0, buffer.position(), UTF_8);
            throw createEncodingError(name, validPrefix, "an invalid byte");
        }
        // ASCII text encoded as UTF-16 is valid UTF-8, with a NUL next to each character.
        int nulIndex = text.indexOf('\0');
        if (nulIndex >= 0) {
            throw createEncodingError(name, text.substring(0, nulIndex), "a NUL character");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    private static void checkSize(long bytes, String name) {
        if (bytes > MAX_BYTES) {
            throw new IllegalArgumentException(
                    name + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
        }
    }

    private static IllegalArgumentException createEncodingError(
            String name, String validPrefix, String found) {
        return new IllegalArgumentException(
                "%s is not UTF-8 text: line %s has %s. Save it as UTF-8, not as UTF-16 or in a Windows code page"
                        .formatted(name, (validPrefix + "?").lines().count(), found));
    }
}
