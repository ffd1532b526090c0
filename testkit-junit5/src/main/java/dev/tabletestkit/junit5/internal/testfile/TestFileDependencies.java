package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.data.file.FileUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The files on which one test depends. */
final class TestFileDependencies {
    private final Set<Path> files = new LinkedHashSet<>();

    TestFileDependencies(Path testFile) {
        files.add(testFile);
    }

    Path add(YamlValue name, boolean mustExist) {
        Path file = name.asPath();
        files.add(file);
        if (mustExist) {
            FileUsage.recordInput(file);
        }
        if (mustExist && !Files.isRegularFile(file)) {
            throw name.location.createError(
                    "there is no file " + file + ". Paths are relative to the test file.");
        }
        return file;
    }

    /** Records the script file {@code name}, and returns an action that executes it. */
    Consumer<TableKit> addScript(YamlValue name) {
        Path file = add(name, true);
        return kit -> name.location.runWithLocation(() -> kit.executeScript(file));
    }

    Set<Path> getFiles() {
        return Collections.unmodifiableSet(files);
    }
}
