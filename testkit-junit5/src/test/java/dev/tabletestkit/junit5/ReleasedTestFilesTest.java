package dev.tabletestkit.junit5;

import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The test files of a release must pass in every later release. Never edit these copies. */
class ReleasedTestFilesTest {
    @TestFactory
    Stream<DynamicTest> filesOfRelease020Pass() {
        return TestFiles.in("src/test/resources/release-0.2.0");
    }
}
