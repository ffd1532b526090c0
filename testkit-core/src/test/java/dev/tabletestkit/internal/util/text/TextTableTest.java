package dev.tabletestkit.internal.util.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tabletestkit.internal.util.text.TextTable.Line;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTableTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "| id | name |\n| 1 | ann |",
                "\n   |id|name|\r\n\r\n   |1|ann|\r\n",
                "| id | name |\n|---:|:-----|\n| 1 | ann |",
                "|id|name|\n|-|-|\n|1|ann|",
                "id | name\n--- | ---\n1 | ann",
                "# Users\n\n| id | name |\n| -- | ---- |\n|    |      |\n| 1 | ann |",
                "Flink SQL> SELECT a || b;\n\n| id | name |\n| 1 | ann |",
                "```\n| id | name |\n| 1 | ann |\n```",
                "|\u00a0id | 'name' |\n|\t1\u00a0| ann |",
                "+----+------+\n| id | name |\n+----+------+\n|  1 |  ann |\n+----+------+\n1 row in set (0.25 seconds)"
            })
    void parsesEveryLayoutToSameCells(String text) {
        ParsedTextTable table = ParsedTextTable.parse(text);

        assertThat(table.header().cells()).containsExactly("id", "name");
        assertThat(table.rows()).extracting(Line::cells).containsExactly(List.of("1", "ann"));
    }

    @Test
    void lineNumbersCountBlankLines() {
        ParsedTextTable table = ParsedTextTable.parse("\n| a |\n\n| 1 |");

        assertThat(table.header().number()).isEqualTo(2);
        assertThat(table.rows()).extracting(Line::number).containsExactly(4);
    }

    @Test
    void preservesQuotedPipesAndApostrophes() {
        ParsedTextTable table =
                ParsedTextTable.parse(
                        "|a|b|c|d|e|\n| 'x | y' | it's | ['|', o'k] | p \\| q | 'tis |");

        assertThat(table.rows().get(0).cells())
                .containsExactly("'x | y'", "it's", "['|', o'k]", "p | q", "'tis");
    }

    @Test
    void preservesBlankCellOfSingleColumn() {
        assertThat(ParsedTextTable.parse("| a |\n|   |").rows())
                .extracting(Line::cells)
                .containsExactly(List.of(""));
    }

    @Test
    void readsAnEmptySetAsNoColumnsAndNoRows() {
        ParsedTextTable table = ParsedTextTable.parse("Empty set\n");

        assertThat(table.header().cells()).isEmpty();
        assertThat(table.rows()).isEmpty();
    }

    static Stream<Arguments> malformed() {
        return Stream.of(
                arguments(" \n", "this text is empty"),
                arguments("id,name\n1,ann", "this text starts with 'id,name'"),
                arguments("| a | b |\n| 1 |", "line 2: the header has 2 cells and this row has 1"),
                arguments("| a |\n| x | y |", "needs single quotes"),
                arguments("| a | b |\n1 | 2 |", "line 2: '1 | 2 |' is not a row"),
                arguments("| a | b |\n| 1 | 2", "line 2: the row does not end with a pipe"),
                arguments(
                        "| a |\n| x |\n|---|",
                        "line 3: these dashes may be a delimiter row or data"),
                arguments("| a |\n| - |", "line 2: single dashes may be a delimiter row or data"),
                arguments(
                        "| a |\n| " + "x".repeat(27) + "... |",
                        "line 2, column `a`: print() truncated"),
                arguments("| a |\n| " + "李".repeat(13) + "... |", "print() truncated"),
                arguments("|          a |\n| 1234567... |", "print() truncated"));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void rejectsMalformedOrAmbiguousTable(String text, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ParsedTextTable.parse(text))
                .withMessageContaining(message);
    }

    @Test
    void acceptsEllipsisInUntruncatedCell() {
        assertThat(ParsedTextTable.parse("| a       |\n| wait... |").rows().get(0).cells())
                .containsExactly("wait...");
    }

    @Test
    void alignsWideAndCombiningCharacters() {
        assertThat(
                        TextTable.render(
                                List.of("name", "a|b"),
                                List.of(List.of("韩梅梅", "1"), List.of("e\u0301", "😀"))))
                .isEqualTo("| name   | 'a|b' |\n| 韩梅梅 | 1     |\n| e\u0301      | 😀    |\n");
    }

    @Test
    void doesNotPadEveryRowToAHugeCell() {
        assertThat(TextTable.alignLines(List.of(List.of("a"), List.of("x".repeat(1000)))).get(0))
                .isEqualTo("| a |");
    }

    @Test
    void quotesWhitespaceAndControlCharacters() {
        assertThat(Quoting.quoteCell("a b")).isEqualTo("a b");
        assertThat(Quoting.quoteCell(" a")).isEqualTo("' a'");
        assertThat(Quoting.quoteCell("a\r\nb's\u200b")).isEqualTo("'a'<CR><LF>'b''s'<U+200B>");
        assertThat(Quoting.quoteCell("\t")).isEqualTo("''<TAB>");
    }
}
