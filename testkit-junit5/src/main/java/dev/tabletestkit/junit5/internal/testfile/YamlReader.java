package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.internal.data.file.Utf8Files;
import dev.tabletestkit.internal.report.text.FailureText;
import dev.tabletestkit.internal.util.text.Quoting;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.DumperOptions;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.LoaderOptions;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.composer.Composer;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.error.MarkedYAMLException;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.error.YAMLException;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.MappingNode;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.Node;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.NodeTuple;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.ScalarNode;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.SequenceNode;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.nodes.Tag;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.parser.ParserImpl;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.reader.ReaderException;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.reader.StreamReader;
import org.apache.flink.shaded.jackson2.org.yaml.snakeyaml.resolver.Resolver;

/**
 * Reads YAML as text, lists and maps. It uses Flink's shaded SnakeYAML, and only its parser, so no
 * tag can instantiate an object.
 */
final class YamlReader {
    private static final int MAX_MEBIBYTES = 3;
    private static final int MAX_DEPTH = 50;
    private static final int MAX_ALIASES = 10_000;
    private static final int MAX_VALUES = 1_000_000;
    private static final Pattern PLAIN_TAG =
            Pattern.compile(
                    "tag:yaml.org,2002:(str|int|float|bool|null|timestamp|map|seq|merge|value|yaml)");

    private final Path file;
    private int valueCount;

    private YamlReader(Path file) {
        this.file = file;
    }

    static YamlValue read(Path file) {
        YamlLocation start = new YamlLocation(file, 1);
        if (file.toFile().length() > MAX_MEBIBYTES << 20) {
            throw start.createError(
                    "the file is larger than the limit of "
                            + MAX_MEBIBYTES
                            + " MiB. Move long tables to separate files.");
        }
        String text;
        try {
            text = Utf8Files.read(file);
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw new InvalidTestFileException(String.valueOf(e.getMessage()));
        }
        LoaderOptions limits = new LoaderOptions();
        limits.setNestingDepthLimit(MAX_DEPTH);
        limits.setMaxAliasesForCollections(MAX_ALIASES);
        try {
            ParserImpl parser = new ParserImpl(new StreamReader(text), limits);
            Node root = new Composer(parser, new Resolver(), limits).getSingleNode();
            if (root == null) {
                throw start.createError("the file has no tests.");
            }
            return new YamlReader(file).convertNode(root, 0);
        } catch (MarkedYAMLException e) {
            String context =
                    e.getContext() == null || e.getContextMark() == null
                            ? ""
                            : " (%s from line %d on)"
                                    .formatted(e.getContext(), e.getContextMark().getLine() + 1);
            throw new YamlLocation(file, e.getProblemMark().getLine() + 1)
                    .createError("this is not valid YAML: " + e.getProblem() + context + ".");
        } catch (ReaderException e) {
            long lineBreakCount =
                    text.codePoints().limit(e.getPosition()).filter(c -> c == '\n').count();
            throw new YamlLocation(file, (int) lineBreakCount + 1)
                    .createError(
                            "YAML does not allow the character U+%04X. Write it as an escape in double quotes."
                                    .formatted(e.getCodePoint()));
        } catch (YAMLException e) {
            throw start.createError("the file exceeds a parser limit: " + e.getMessage() + ".");
        }
    }

    private YamlLocation getLocation(Node node) {
        return new YamlLocation(file, node.getStartMark().getLine() + 1);
    }

    /** An alias is expanded at each use, so the limits apply to the expanded document. */
    private YamlValue convertNode(Node node, int depth) {
        YamlLocation location = getLocation(node);
        if (depth > MAX_DEPTH) {
            throw location.createError(
                    "the nesting is deeper than the limit of "
                            + MAX_DEPTH
                            + " levels. Check for an alias inside its own anchor.");
        }
        if (++valueCount > MAX_VALUES) {
            throw location.createError(
                    "with its aliases expanded, the file exceeds the limit of "
                            + FailureText.formatNumber(MAX_VALUES)
                            + " values.");
        }
        if (!PLAIN_TAG.matcher(node.getTag().getValue()).matches()) {
            throw location.createError(
                    "YAML tags are not supported, but found "
                            + Quoting.quoteExcerpt(node.getTag().getValue())
                            + ". Put text that starts with ! in quotes.");
        }
        if (node instanceof ScalarNode scalar) {
            boolean isBlockScalar =
                    scalar.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL
                            || scalar.getScalarStyle() == DumperOptions.ScalarStyle.FOLDED;
            return new YamlValue(
                    location,
                    node.getTag().equals(Tag.NULL) ? null : scalar.getValue(),
                    location.line() + (isBlockScalar ? 1 : 0));
        }
        Object content =
                node instanceof SequenceNode list
                        ? list.getValue().stream()
                                .map(item -> convertNode(item, depth + 1))
                                .toList()
                        : convertMapping((MappingNode) node, depth);
        return new YamlValue(location, content, location.line());
    }

    private Map<String, YamlValue> convertMapping(MappingNode map, int depth) {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        Map<String, YamlLocation> keyLocations = new HashMap<>();
        for (NodeTuple entry : map.getValue()) {
            YamlLocation location = getLocation(entry.getKeyNode());
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                throw location.createError(
                        "a key must be text. Put a value with braces or brackets in quotes.");
            }
            YamlLocation earlier = keyLocations.putIfAbsent(key.getValue(), location);
            if (earlier != null) {
                throw location.createError(
                        "the key %s is repeated. It is first defined on line %d."
                                .formatted(Quoting.quoteExcerpt(key.getValue()), earlier.line()));
            }
            YamlValue value = convertNode(entry.getValueNode(), depth + 1).withLocation(location);
            if (key.getTag().equals(Tag.MERGE)) {
                (value.isMap() ? List.of(value) : value.asList())
                        .forEach(merged -> merged.asMap().forEach(entries::putIfAbsent));
            } else {
                entries.put(key.getValue(), value);
            }
        }
        return entries;
    }
}
