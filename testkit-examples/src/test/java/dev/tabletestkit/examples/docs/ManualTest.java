package dev.tabletestkit.examples.docs;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that the manual's Java, SQL and YAML are excerpts from the examples, which run. */
class ManualTest {
    private static final Pattern CODE_BLOCK =
            Pattern.compile("(?ms)^ *```(?:java|sql|yaml)\\R(.*?)^ *```");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(?:#[^)]*)?\\)");

    /** An ellipsis on a line of its own skips ahead, and so does each import. */
    private static final Pattern GAP =
            Pattern.compile("(?m)^ *(?:// |-- )?\\.\\.\\. *$|(?=^import )|(?<=^import .{1,200};)");

    static Stream<Path> listPages() throws IOException {
        return Stream.concat(
                Stream.of(Path.of("../README.md")),
                listFiles("../docs").stream().filter(file -> file.toString().endsWith(".md")));
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void allCodeComesFromAnExample(Path page) throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path file : listFiles("src")) {
            examples.add(removeWhitespace(Files.readString(file)));
        }

        assertThat(findUnmatchedCode(Files.readString(page), examples))
                .as("code in %s that no example holds", page)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("listPages")
    void allLinksLeadToAFile(Path page) throws IOException {
        assertThat(
                        LOCAL_LINK
                                .matcher(Files.readString(page))
                                .results()
                                .map(link -> page.resolveSibling(link.group(1))))
                .allSatisfy(target -> assertThat(target).exists());
    }

    @Test
    void changedOrReorderedCodeIsNoticed() {
        List<String> examples = List.of("one();two();three();");

        assertThat(findUnmatchedCode("```java\none();\n...\nthree( );\n```", examples)).isEmpty();
        assertThat(findUnmatchedCode("```java\none();\nthree();\n```", examples)).hasSize(1);
        assertThat(findUnmatchedCode("```java\nthree();\n...\none();\n```", examples)).hasSize(1);
    }

    private static List<String> findUnmatchedCode(String page, List<String> examples) {
        return CODE_BLOCK
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .filter(code -> examples.stream().noneMatch(example -> containsCode(example, code)))
                .toList();
    }

    private static boolean containsCode(String example, String code) {
        int from = 0;
        for (String part : GAP.splitAsStream(code).map(ManualTest::removeWhitespace).toList()) {
            int found = example.indexOf(part, from);
            if (found < 0) {
                return false;
            }
            from = found + part.length();
        }
        return true;
    }

    private static String removeWhitespace(String code) {
        return code.replaceAll("\\s+", "");
    }

    private static List<Path> listFiles(String directory) throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of(directory))) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
