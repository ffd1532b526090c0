package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.Message;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A message in a test file. As an expectation it compares the value, and only the other parts that
 * it declares.
 */
record YamlMessage(Message message, boolean declaresKey, boolean hasHeaders) {
    private static final List<String> KEYS =
            List.of("key", "key-hex", "value", "value-hex", "headers", "time");

    static YamlMessage parse(YamlValue yaml) {
        if (!yaml.isMap()) {
            return new YamlMessage(Message.of(yaml.asText()), false, false);
        }
        YamlValue.MappingFields parts = yaml.asFields(KEYS);
        Optional<byte[]> key = parseBytes(parts, "key");
        Optional<byte[]> value = parseBytes(parts, "value");
        if (value.isEmpty() && (key.isEmpty() || parts.get("value").isEmpty())) {
            throw yaml.location.createError(
                    "a message needs a 'value'. A tombstone has a 'key' and 'value: null'.");
        }
        Message message =
                value.map(Message::of)
                        .map(keyless -> key.map(keyless::withKey).orElse(keyless))
                        .orElseGet(() -> Message.tombstone(key.orElseThrow()));
        for (Map.Entry<String, YamlValue> header : parts.getMap("headers").entrySet()) {
            message = message.withHeader(header.getKey(), header.getValue().asText());
        }
        Message untimed = message;
        Optional<YamlValue> time = parts.get("time");
        if (time.isPresent()) {
            String expected = "an instant in milliseconds, such as 2026-03-01T10:00:00Z";
            message =
                    time.get()
                            .parseAs(expected, text -> untimed.withTimestamp(Instant.parse(text)));
        }
        boolean declaresKey = key.isPresent() || parts.get("key").isPresent();
        return new YamlMessage(message, declaresKey, parts.get("headers").isPresent());
    }

    private static Optional<byte[]> parseBytes(YamlValue.MappingFields parts, String part) {
        Optional<YamlValue> hex = parts.get(part + "-hex");
        Optional<YamlValue> plain = parts.get(part);
        if (hex.isEmpty()) {
            return plain.filter(text -> !text.isNull())
                    .map(text -> text.asText().getBytes(StandardCharsets.UTF_8));
        }
        if (plain.isPresent()) {
            YamlLocation location = hex.get().location;
            throw location.createError(
                    "a message has '%1$s' or '%1$s-hex', not both.".formatted(part));
        }
        return Optional.of(
                hex.get().parseAs("pairs of hexadecimal digits", HexFormat.of()::parseHex));
    }

    /** Returns {@code sent} with only the parts that this message declares. */
    Message projectToDeclared(Message sent) {
        byte[] key = sent.key();
        byte[] value = sent.value();
        Message projected =
                value == null
                        ? Message.tombstone(Objects.requireNonNull(key))
                        : key == null || !declaresKey
                                ? Message.of(value)
                                : Message.of(value).withKey(key);
        if (hasHeaders) {
            for (var header : sent.headers().entrySet()) {
                projected = projected.withHeader(header.getKey(), header.getValue());
            }
        }
        return message.timestamp() == null
                ? projected
                : projected.withTimestamp(Objects.requireNonNull(sent.timestamp()));
    }
}
