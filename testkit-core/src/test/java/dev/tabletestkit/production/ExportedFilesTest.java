package dev.tabletestkit.production;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.table.api.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests loading files exported by Excel, pandas and databases. */
class ExportedFilesTest extends ProductionTestBase {
    @TempDir Path directory;

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '^',
            textBlock =
                    """
                    excel.txt # id\tname~7\ta|b~8\tNULL
                    pandas.csv # ,id,name~0,7,a|b~1,8,NULL
                    filtered.csv # ,id,name~3,7,a|b~12,8,NULL
                    again.csv # Unnamed: 0,id,name~0,7,a|b~1,8,NULL
                    mysql.csv # id,name~7,a|b~8,\\N
                    postgres.tsv # id\tname~7\ta|b~8\t\\N
                    table.txt # |\tid\t|\tname\t|~| 7 | 'a|b' |~| 8 | NULL |
                    """)
    void allExportFormatsLoadSameRows(String name, String lines) throws IOException {
        assertThat(loadFile(name, lines))
                .changelog()
                .containsExactly(insert(7, "a|b"), insert(8, null));
    }

    @Test
    void quotedBackslashNIsNotNull() throws IOException {
        assertThat(loadFile("a.csv", "id,name~\\N,\"\\N\""))
                .changelog()
                .containsExactly(insert(null, "\\N"));
    }

    @Test
    void ambiguousUnnamedColumnIsRejected() {
        assertThatThrownBy(() -> loadFile("a.csv", ",name~7,ann"))
                .hasMessageContainingAll("line 2", "no name in the header");
    }

    private Table loadFile(String name, String lines) throws IOException {
        return kit.createTable("t", "id INT, name STRING")
                .load(Files.writeString(directory.resolve(name), lines.replace("~", "\r\n")))
                .asTable();
    }
}
