package dev.tabletestkit;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A message as a producer sends it to a topic: a value, and perhaps a key, headers and a time. It
 * is immutable. Text is UTF-8.
 *
 * <pre>{@code
 * orders.addMessages(Message.of("{\"id\": 1, \"amount\": 30}").withKey("{\"id\": 1}"));
 * }</pre>
 */
public final class Message {
    private final byte @Nullable [] key;
    private final byte @Nullable [] value;
    private final Map<String, byte @Nullable []> headers;
    private final @Nullable Instant timestamp;

    private Message(
            byte @Nullable [] key,
            byte @Nullable [] value,
            Map<String, byte @Nullable []> headers,
            @Nullable Instant timestamp) {
        this.key = key;
        this.value = value;
        this.headers = headers;
        this.timestamp = timestamp;
    }

    /** Returns a message with this value and no key. */
    public static Message of(String value) {
        return new Message(null, encodeUtf8(requireNonNullPart(value, "value")), Map.of(), null);
    }

    /** Returns a message with this value and no key. */
    public static Message of(byte[] value) {
        return new Message(null, requireNonNullPart(value, "value").clone(), Map.of(), null);
    }

    /** Returns a message with no value, which deletes its key from an upsert table. */
    public static Message tombstone(String key) {
        return tombstone(encodeUtf8(requireNonNullPart(key, "key")));
    }

    /** Returns a message with no value, which deletes its key from an upsert table. */
    public static Message tombstone(byte[] key) {
        return new Message(requireNonNullPart(key, "key").clone(), null, Map.of(), null);
    }

    /** Returns a copy with the key. */
    public Message withKey(String key) {
        return withKey(encodeUtf8(requireNonNullPart(key, "key")));
    }

    /** Returns a copy with the key. */
    public Message withKey(byte[] key) {
        return new Message(requireNonNullPart(key, "key").clone(), value, headers, timestamp);
    }

    /** Returns a copy with the header, replacing any header of that name. */
    public Message withHeader(String name, String value) {
        return withHeader(name, encodeUtf8(value));
    }

    /** Returns a copy with the header, replacing any header of that name. */
    public Message withHeader(String name, byte @Nullable [] value) {
        Map<String, byte @Nullable []> newHeaders = new LinkedHashMap<>(headers);
        newHeaders.put(Objects.requireNonNull(name), copyOf(value));
        return new Message(key, this.value, newHeaders, timestamp);
    }

    /**
     * Returns a copy with the record timestamp. The default is the test clock's time when the
     * message is added.
     */
    public Message withTimestamp(Instant timestamp) {
        if (!timestamp.truncatedTo(ChronoUnit.MILLIS).equals(timestamp)) {
            throw new IllegalArgumentException(
                    "The message timestamp must have millisecond precision, but is "
                            + timestamp
                            + ".");
        }
        return new Message(key, value, headers, timestamp);
    }

    /** Returns the key, or null if there is none. */
    public byte @Nullable [] key() {
        return copyOf(key);
    }

    /** Returns the value, or null for a tombstone. */
    public byte @Nullable [] value() {
        return copyOf(value);
    }

    /** Returns the key as text, or null if there is none. */
    public @Nullable String keyText() {
        return decodeUtf8(key);
    }

    /** Returns the value as text, or null for a tombstone. */
    public @Nullable String valueText() {
        return decodeUtf8(value);
    }

    /** Returns the headers by name, in insertion order. */
    public Map<String, byte @Nullable []> headers() {
        Map<String, byte @Nullable []> copies = new LinkedHashMap<>();
        headers.forEach((name, bytes) -> copies.put(name, copyOf(bytes)));
        return Collections.unmodifiableMap(copies);
    }

    /** Returns a header as text, or null if there is none of this name. */
    public @Nullable String headerText(String name) {
        return decodeUtf8(headers.get(name));
    }

    /** Returns the record timestamp, or null if unset. A message from a sink always has one. */
    public @Nullable Instant timestamp() {
        return timestamp;
    }

    private static <T> T requireNonNullPart(@Nullable T part, String name) {
        if (part == null) {
            throw new IllegalArgumentException(
                    "A message's "
                            + name
                            + " must not be null. For a message with no value, use Message.tombstone(key).");
        }
        return part;
    }

    private static byte[] encodeUtf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static byte @Nullable [] copyOf(byte @Nullable [] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    private static @Nullable String decodeUtf8(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
    }

    private List<Object> getEqualityKey() {
        Function<byte @Nullable [], Object> comparable =
                bytes -> bytes == null ? "" : ByteBuffer.wrap(bytes);
        Map<String, Object> headersByName = new HashMap<>();
        headers.forEach((name, bytes) -> headersByName.put(name, comparable.apply(bytes)));
        return List.of(
                comparable.apply(key),
                comparable.apply(value),
                headersByName,
                Optional.ofNullable(timestamp));
    }

    /** Compares key, value, headers and timestamp. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Message that && getEqualityKey().equals(that.getEqualityKey());
    }

    @Override
    public int hashCode() {
        return getEqualityKey().hashCode();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(value == null ? "a tombstone" : formatBytes(value));
        if (key != null) {
            text.append(", key ").append(formatBytes(key));
        }
        headers.forEach((name, bytes) ->
                text.append(", header ")
                        .append(name)
                        .append('=')
                        .append(bytes == null ? "NULL" : formatBytes(bytes)));
        return timestamp == null ? text.toString() : text + ", at " + timestamp;
    }

    private static String formatBytes(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.UTF_8);
        boolean readable =
                text.chars()
                        .noneMatch(c ->
                                c == 0xFFFD
                                        || (Character.isISOControl(c)
                                                && !Character.isWhitespace(c)));
        return readable ? text : "x'" + HexFormat.of().formatHex(bytes) + "'";
    }
}
