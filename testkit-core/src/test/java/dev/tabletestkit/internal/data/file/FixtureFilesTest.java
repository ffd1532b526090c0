package dev.tabletestkit.internal.data.file;

import static dev.tabletestkit.Changes.delete;
import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.Changes.updateAfter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.TestTypes;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FixtureFilesTest {

    private static final String HEADER = "id,name,price,paid,paid_at\n";
    private static final String ROWS = "1,李雷,12.5,true,2026-03-01 10:00:05\n2,bob,,false,\n";
    private static final String FIRST_JSON =
            "{\"id\": 1, \"name\": \"李雷\", \"price\": 12.5, \"paid\": true, \"paid_at\": \"2026-03-01T10:00:05\"}";
    private static final String SECOND_JSON =
            "{\"NAME\": \"bob\", \"id\": \"2\", \"paid\": false, \"price\": null}";

    private final FixtureRowConverter orders =
            TestTypes.createConverter(
                    "id INT NOT NULL, name STRING, price DECIMAL(9,3), paid BOOLEAN, paid_at TIMESTAMP(3)");

    @TempDir Path directory;

    static Stream<Arguments> savedFiles() {
        String csv = HEADER + ROWS;
        return Stream.of(
                arguments("clean.csv", csv),
                arguments("windows.CSV", "\ufeff" + csv.replace("\n", "\r\n")),
                arguments("semicolons.csv", csv.replace(',', ';')),
                arguments(
                        "decimal-comma.csv",
                        "sep=;\n" + csv.replace(',', ';').replace("12.5", "12,5")),
                arguments("tabs.tsv", csv.replace(',', '\t')),
                arguments("padded.csv", csv.replace(",", " , ")),
                arguments(
                        "quoted.csv",
                        "\"" + csv.strip().replace(",", "\",\"").replace("\n", "\"\n\"") + "\""),
                arguments("margins.csv", "," + csv.strip().replace("\n", ",,\n,") + ",,"),
                arguments(
                        "title.csv",
                        "Orders,,,,\nExported,2026-03-02\n,,,,\n"
                                + HEADER
                                + "\n"
                                + ROWS
                                + ",,,,\n"),
                arguments(
                        "reordered.csv",
                        " Paid At ,PAID,Name,id,price\n2026-03-01T10:00:05,TRUE,李雷,1,12.50\nNULL,FALSE,bob,2,NULL"),
                arguments(
                        "table.md",
                        "# Orders\n\n" + csv.replace(',', '|').replaceAll("(?m)^(.+)$", "|$1|")),
                arguments("lines.jsonl", "\ufeff" + FIRST_JSON + "\r\n\r\n" + SECOND_JSON),
                arguments("array.json", "[\n" + FIRST_JSON + ",\n" + SECOND_JSON + "\n]\n"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedFiles")
    void readsSameRowsFromEveryFileFormat(String name, String text) throws IOException {
        assertThat(loadRows(name, text, orders))
                .containsExactly(
                        insert(
                                1,
                                "李雷",
                                new BigDecimal("12.500"),
                                true,
                                LocalDateTime.of(2026, 3, 1, 10, 0, 5)),
                        insert(2, "bob", null, false, null));
    }

    static Stream<Arguments> badFiles() {
        return Stream.of(
                arguments(
                        "a.csv",
                        "id,paid_at\n1,03/04/2026",
                        "a.csv, line 2, column `paid_at`: '03/04/2026' is not a valid TIMESTAMP(3): the order of day and month is ambiguous"),
                arguments(
                        "a.csv",
                        "id,price\n1,\"1,234\"",
                        "line 2, column `price`: '1,234' is not a valid DECIMAL(9, 3): a comma is ambiguous"),
                arguments(
                        "a.csv",
                        "id;price\n1;1.234",
                        "line 2, column `price`: '1.234' is ambiguous"),
                arguments(
                        "a.tsv",
                        "id\tprice\n1\t1.234\n2\t0,5",
                        "line 2, column `price`: '1.234' is ambiguous"),
                arguments("a.csv", "id,price\n1,1,234", "line 2: '234' in field 3 has no name"),
                arguments(
                        "a.csv",
                        "id,name\n1",
                        "line 2: the header has 2 fields and this row has 1"),
                arguments(
                        "a.csv", "id,name\n1,\"a\n2,b\n", "line 2: a double quote is never closed"),
                arguments("a.csv", "id,name\n1,\"a\"b\n", "line 2: "),
                arguments("a.csv", "id,nam\n1,a", "line 1: there is no column 'nam'"),
                arguments("a.csv", "id,name\n1,a\nid,name", "line 3: the header is repeated"),
                arguments("a.csv", "1,a\nid,name\n2,b", "line 1: this may be a title or a row"),
                arguments("a.csv", ROWS, "does not start with a header"),
                arguments("a.csv", "\n", "the file is empty"),
                arguments("a.txt", "| id |\n| x |", "a.txt, line 2, column `id`"),
                arguments(
                        "a.jsonl",
                        "{\"id\": 1}\n{\"id\": 1.5}",
                        "line 2 (row 2), column `id`: '1.5' is not a valid"),
                arguments("a.jsonl", "{\"id\": 1, \"id\": 2}", "the key 'id' occurs twice"),
                arguments("a.jsonl", "{\"id\": 1}\n{\"id\": 2", "line 2: this is not valid JSON"),
                arguments("a.json", "[{\"id\": 1},", "this is not valid JSON"),
                arguments("a.json", "[[1, \"a\"]]", "a row is an object"),
                arguments("a.json", "", "the file is empty"),
                arguments(
                        "a.json", "[{\n\"id\": 1,\n\"paid\": 1}]", "line 3 (row 1), column `paid`"),
                arguments("a.txt", HEADER, "selected by the file extension"),
                arguments("a.csv", "1\nid\n2", "line 1: this may be a title or a row"),
                arguments("a.json", "{}", "the object is empty"),
                arguments(
                        "a.json",
                        "{\"id\": 1, \"name\": {\"a\": 1}}",
                        "{a=1} is not a valid STRING"),
                arguments(
                        "a.json",
                        "{\"id\": " + "[".repeat(100_000),
                        "deeper than the limit of 100 levels"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("badFiles")
    void errorReportsLocationAndCause(String name, String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> loadRows(name, text, orders))
                .withMessageStartingWith("Table `orders`, file " + directory.resolve(name))
                .withMessageContaining(message);
    }

    @Test
    void infersDecimalPointFromOtherNumbers() throws IOException {
        assertThat(
                        loadRows(
                                "a.csv",
                                "a;b\n1.234;0.5",
                                TestTypes.createConverter("a DOUBLE, b DOUBLE")))
                .containsExactly(insert(1.234, 0.5));
    }

    @Test
    void preservesCsvStrings() throws IOException {
        String csv = "op,a,b,c,d,e,f\r\n-D,\" x,\"\"\r\ny \",'q',\"NULL\",NULL,,\"1,5\"\r\n";

        assertThat(
                        loadRows(
                                "a.csv",
                                csv,
                                TestTypes.createConverter(
                                        "a STRING, b STRING, c STRING, d STRING, e STRING, f STRING")))
                .containsExactly(delete(" x,\"\ny ", "'q'", "NULL", null, "", "1,5"));
    }

    @Test
    void readsNestedJsonWithoutRounding() throws IOException {
        String json =
                """
                {"op": "+U", "d": 0.12345678901234567890, "s": "NULL", "b": "Cv8=",
                 "r": {"tags": ["a", null], "counts": {"1": 2}}}
                """;

        assertThat(
                        loadRows(
                                "a.json",
                                json,
                                TestTypes.createConverter(
                                        "d DECIMAL(38,20), s STRING, b BYTES, r ROW<counts MAP<INT, BIGINT>, tags ARRAY<STRING>>")))
                .containsExactly(
                        updateAfter(
                                new BigDecimal("0.12345678901234567890"),
                                "NULL",
                                new byte[] {10, -1},
                                rowOf(Map.of(1, 2L), new String[] {"a", null})));
    }

    @Test
    void readsAResource() throws IOException {
        Files.writeString(directory.resolve("ids.csv"), "id\n1");
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, null)) {
            List<Row> rows = new ArrayList<>();
            FixtureFiles.loadResource(
                    "/ids.csv", loader, TestTypes.createConverter("id INT"), rows::add);
            assertThat(rows).containsExactly(insert(1));
            assertThatIllegalArgumentException()
                    .isThrownBy(
                            () -> FixtureFiles.loadResource("id.csv", loader, orders, rows::add))
                    .withMessageContaining("There is no resource id.csv");
        }
    }

    private List<Row> loadRows(String name, String text, FixtureRowConverter converter)
            throws IOException {
        List<Row> rows = new ArrayList<>();
        FixtureFiles.loadFile(
                Files.writeString(directory.resolve(name), text), converter, rows::add);
        return rows;
    }
}
