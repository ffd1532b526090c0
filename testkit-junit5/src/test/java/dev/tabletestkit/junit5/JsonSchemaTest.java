package dev.tabletestkit.junit5;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tabletestkit.junit5.internal.testfile.YamlTestFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;

/** The JSON schema and the parser must accept the same keys at the same locations. */
class JsonSchemaTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Schema SCHEMA =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                    .getSchema(TestFiles.class.getResourceAsStream("test-file.schema.json"));
    private static final Pattern VALID_KEYS =
            Pattern.compile("unknown key 'stray'.*Valid here: (.*)\\.");

    @TempDir Path directory;

    @BeforeEach
    void copyReferencedFiles() throws IOException {
        for (String name : List.of("totals.sql", "orders.csv")) {
            Files.copy(TestFilesTest.SAMPLES.resolve(name), directory.resolve(name));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"job.test.yaml", "values.test.yaml"})
    void schemaAndParserRejectSameUnknownKeys(String sample) throws IOException {
        JsonNode file = readSample(sample);
        assertThat(SCHEMA.validate(file)).isEmpty();

        for (ObjectNode map : collectMaps(file)) {
            map.put("stray", 1);
            Optional<Matcher> rejection =
                    findParseError(file).map(VALID_KEYS::matcher).filter(Matcher::find);
            if (rejection.isPresent()) {
                assertThat(SCHEMA.validate(file)).as("%s", map).isNotEmpty();
                Set<String> valid = new HashSet<>(List.of(rejection.get().group(1).split(", ")));
                // Checks without an argument are enum values in the schema, not keys.
                SCHEMA.getSchemaNode()
                        .at(valid.contains("cluster") ? "/definitions/check/anyOf/0/enum" : "/none")
                        .forEach(word -> valid.remove(word.asString()));
                assertThat(listSchemaKeySets()).contains(valid);
            }
            map.remove("stray");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"job.test.yaml", "values.test.yaml"})
    void schemaAllowsOmittingKeysThatParserAllows(String sample) throws IOException {
        JsonNode file = readSample(sample);
        for (ObjectNode map : collectMaps(file)) {
            for (String key : map.properties().stream().map(Map.Entry::getKey).toList()) {
                JsonNode value = map.remove(key);
                assertThat(findParseError(file).isPresent() || SCHEMA.validate(file).isEmpty())
                        .as("%s without %s", map, key)
                        .isTrue();
                map.set(key, value);
            }
        }
    }

    @Test
    void samplesUseEverySchemaKey() throws IOException {
        String samples = readSample("job.test.yaml") + "" + readSample("values.test.yaml");

        assertThat(listSchemaKeySets().stream().flatMap(Set::stream))
                .allSatisfy(key -> assertThat(samples).contains('"' + key + '"'));
    }

    private static List<Set<String>> listSchemaKeySets() {
        return SCHEMA.getSchemaNode().findValues("properties").stream()
                .flatMap(JsonSchemaTest::flattenProperties)
                .map(keys ->
                        keys.properties().stream()
                                .map(Map.Entry::getKey)
                                .collect(Collectors.toSet()))
                .toList();
    }

    private static Stream<JsonNode> flattenProperties(JsonNode properties) {
        return Stream.concat(
                Stream.of(properties),
                properties.findValues("properties").stream()
                        .flatMap(JsonSchemaTest::flattenProperties));
    }

    private Optional<String> findParseError(JsonNode file) throws IOException {
        return YamlTestFile.read(
                        Files.writeString(directory.resolve("a.test.yaml"), file.toString()))
                .error()
                .map(Throwable::getMessage);
    }

    private static List<ObjectNode> collectMaps(JsonNode node) {
        List<ObjectNode> maps =
                new ArrayList<>(node instanceof ObjectNode map ? List.of(map) : List.of());
        node.forEach(child -> maps.addAll(collectMaps(child)));
        return maps;
    }

    /** Expands aliases and does not parse timestamps, as editors do. */
    private static JsonNode readSample(String sample) throws IOException {
        Resolver withoutDates =
                new Resolver() {
                    @Override
                    public void addImplicitResolver(
                            org.yaml.snakeyaml.nodes.Tag tag,
                            Pattern form,
                            String first,
                            int limit) {
                        if (!tag.getValue().endsWith("timestamp")) {
                            super.addImplicitResolver(tag, form, first, limit);
                        }
                    }
                };
        DumperOptions unused = new DumperOptions();
        Object content =
                new Yaml(
                                new SafeConstructor(new LoaderOptions()),
                                new Representer(unused),
                                unused,
                                withoutDates)
                        .load(Files.readString(TestFilesTest.SAMPLES.resolve(sample)));
        return JSON.valueToTree(content);
    }
}
