package dev.tabletestkit.internal.connector.profile;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectorsTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                            connector=kafka format=json                  | false | +I          | +I          | false
                            connector=kafka value.format=avro            | true  | rejected    | rejected    | false
                            connector=kafka value.format=debezium-json   | true  | +I -U +U -D | +I -U +U -D | false
                            connector.type=kafka format.type=csv         | false | +I          | +I          | false
                            connector=upsert-kafka value.format=json     | true  | +U -D       | +I +U -D    | false
                            connector=upsert-kafka value.format=json     | false | rejected    | rejected    | false
                            connector=upsert-kafka key.format=canal-json | true  | rejected    | rejected    | false
                            connector=jdbc                               | true  | +I          | +I +U -D    | true
                            connector=jdbc                               | false | +I          | rejected    | true
                            connector=filesystem format=csv              | true  | +I          | +I          | false
                            connector=filesystem format=ogg-json         | false | +I -U +U -D | +I -U +U -D | false
                            connector=mysql-cdc                          | true  | +I -U +U -D | rejected    | false
                            connector=mysql-cdc                          | false | rejected    | rejected    | false
                            connector=postgres-cdc                       | false | +I -U +U -D | rejected    | false
                            connector=postgres-cdc changelog-mode=upsert | true  | +I +U -D    | rejected    | false
                            connector=postgres-cdc changelog-mode=upsert | false | rejected    | rejected    | false
                            connector=elasticsearch-7                    | true  | +I          | +I +U -D    | true
                            connector=print                              | false | rejected    | +I -U +U -D | false
                            connector=blackhole                          | false | rejected    | +I +U -D    | false
                            connector=datagen                            | false | +I          | rejected    | false
                            connector=mysql-cdc scan.incremental.snapshot.enabled=false            | false | +I -U +U -D | rejected | false
                            connector=mysql-cdc scan.incremental.snapshot.chunk.key-column=id      | false | +I -U +U -D | rejected | false
                            connector=postgres-cdc scan.read-changelog-as-append-only.enabled=true | true  | +I          | rejected | false
                                        connector=kinesis format=json                                          | false | +I          | +I          | false
                    connector=oracle-cdc                                                   | false | +I -U +U -D | rejected    | false
                    connector=paimon                                                       | true  | +I +U -D    | +I +U -D    | true
                    connector=paimon changelog-producer=input                              | true  | +I -U +U -D | +I -U +U -D | true
                    connector=paimon                                                       | false | +I          | +I -U +U -D | true
                    connector=fluss                                                        | true  | +I -U +U -D | +I +U -D    | true
                    connector=hudi                                                         | true  | +I          | +I +U -D    | true
                    connector=mongodb                                                      | false | +I          | +I          | true
                    connector=dynamodb                                                     | true  | rejected    | +I +U -D    | false
                    connector=elasticsearch-8                                              | true  | rejected    | +I +U -D    | false
                    changelog.mode=retract                                                 | false | +I -U +U -D | +I -U +U -D | false
                    """)
    void profileHasExpectedModesAndRoles(
            String options, boolean keyed, String scanKinds, String sinkKinds, boolean lookup) {
        ConnectorProfile profile = resolveProfile(options, keyed);

        assertThat(
                        describeMode(
                                profile::checkSource,
                                () -> profile.findScanMode().orElse(ChangelogMode.insertOnly())))
                .isEqualTo(scanKinds);
        assertThat(describeMode(profile::checkSink, () -> profile.getSinkMode(ChangelogMode.all())))
                .isEqualTo(sinkKinds);
        assertThat(profile.supportsLookup()).isEqualTo(lookup);
    }

    @Test
    void keylessJdbcAcceptsInserts() {
        assertThat(
                        resolveProfile("connector=jdbc", false)
                                .getSinkMode(ChangelogMode.insertOnly())
                                .contains(RowKind.INSERT))
                .isTrue();
    }

    @Test
    void elasticsearchCannotBeScanned() {
        assertThat(resolveProfile("connector=elasticsearch-7", true).supportsScan()).isFalse();
    }

    @Test
    void rejectionIncludesReason() {
        assertThatThrownBy(resolveProfile("connector=upsert-kafka", false)::checkSink)
                .hasMessageStartingWith("The 'upsert-kafka' connector requires a PRIMARY KEY");
    }

    @Test
    void unknownConnectorOrFormatHasNoFixedScanMode() {
        assertThat(resolveProfile("connector=in-house", false).findScanMode()).isEmpty();
        assertThat(resolveProfile("connector=in-house", false).hasVerifiedTopology()).isFalse();
        assertThat(resolveProfile("connector=kafka format=in-house", true).findScanMode())
                .isEmpty();
    }

    @Test
    void formatOptionPrefixFollowsFormatKey() {
        assertThat(FormatSpec.findValueFormat(parseOptions("format=csv")))
                .contains(new FormatSpec("csv", "csv."));
        assertThat(FormatSpec.findValueFormat(parseOptions("key.format=raw value.format=json")))
                .contains(new FormatSpec("json", "value.json."));
        assertThat(FormatSpec.findValueFormat(parseOptions("connector=jdbc"))).isEmpty();
    }

    @Test
    void everyProfileIsWellFormed() {
        for (String name : Connectors.getKnownNames()) {
            for (boolean keyed : new boolean[] {false, true}) {
                ConnectorProfile profile = resolveProfile("connector=" + name, keyed);
                assertThat(
                                List.of(
                                        profile.getSourceAbilities(),
                                        profile.getSinkAbilities(),
                                        profile.getFilterPushDown(),
                                        profile.getReadableMetadata(),
                                        profile.getWritableMetadata(),
                                        profile.getMergePolicy(),
                                        profile.getMessageKind()))
                        .doesNotContainNull();
                assertThat(profile.getSinkStages()).as(name).isNotEmpty();
            }
        }
    }

    private static String describeMode(Runnable check, Supplier<ChangelogMode> mode) {
        try {
            check.run();
            return formatKinds(mode.get().getContainedKinds().stream().sorted());
        } catch (ValidationException e) {
            return "rejected";
        }
    }

    private static String formatKinds(Stream<RowKind> kinds) {
        return kinds.map(RowKind::shortString).collect(joining(" "));
    }

    private static ConnectorProfile resolveProfile(String options, boolean keyed) {
        return Connectors.resolveProfile(
                new ProfileConditions(
                        parseOptions(options),
                        keyed ? List.of("id") : List.of(),
                        List.of("id"),
                        false,
                        false,
                        false));
    }

    private static Map<String, String> parseOptions(String pairs) {
        return Arrays.stream(pairs.split(" ", -1))
                .map(pair -> pair.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1]));
    }
}
