package dev.tabletestkit.examples.pipelines;

import dev.tabletestkit.junit5.TestFiles;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SqlFilesTest {
    @TestFactory
    Stream<DynamicTest> sqlTests() {
        return TestFiles.in("src/test/sql");
    }
}
