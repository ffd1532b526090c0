package dev.tabletestkit.internal.util.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableHeaderTest {

    @Test
    void matchesNamesInAnyOrderCaseAndSpacing() {
        TableHeader header =
                TableHeader.match(
                        List.of("Unit Price", " ID "), List.of("id", "note", "unit_price"));

        assertThat(List.of(header.getCellIndex(0), header.getCellIndex(1), header.getCellIndex(2)))
                .containsExactly(1, -1, 0);
        assertThat(header.getKindIndex()).isEqualTo(-1);
    }

    @Test
    void prefersTheExactSpelling() {
        assertThat(TableHeader.match(List.of("ID", "id"), List.of("id", "ID")).getCellIndex(0))
                .isEqualTo(1);
    }

    @Test
    void opIsRowKindUnlessTableHasOpColumn() {
        assertThat(TableHeader.match(List.of("op", "id"), List.of("id")).getKindIndex()).isZero();
        assertThat(TableHeader.match(List.of("op", "id"), List.of("id", "op")).getKindIndex())
                .isEqualTo(-1);

        TableHeader both = TableHeader.match(List.of("op", "id", "op"), List.of("id", "op"));
        assertThat(both.getKindIndex()).isZero();
        assertThat(both.getCellIndex(1)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "username; there is no column 'username'. The columns are `user_name`, `id`, `ID`",
                "Id; 'Id' is ambiguous: it matches `id`, `ID`",
                "user_name,USER_NAME; column `user_name` occurs twice in the header",
                "op,op; there is no column 'op'"
            })
    void rejectsUnknownAmbiguousOrRepeatedNames(String names, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        TableHeader.match(
                                List.of(names.split(",")), List.of("user_name", "id", "ID")))
                .withMessageContaining(message);
    }
}
