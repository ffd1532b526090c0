package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.data.file.Utf8Files;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.table.api.ValidationException;

/** Stores the plans that a kit's scripts compile in memory, keyed by their file path. */
public final class PlanFileStore {
    private final Map<String, String> plansByPath = new HashMap<>();

    public boolean wasWritten(String path) {
        return plansByPath.containsKey(path);
    }

    public void write(String path, String plan) {
        plansByPath.put(path, plan);
    }

    /**
     * Finds a stored plan or a classpath resource. A production path such as {@code
     * s3://bucket/plans/job.json} matches the resource {@code plans/job.json} or {@code job.json}.
     */
    public Optional<String> find(String path, ClassLoader classpath) {
        if (wasWritten(path)) {
            return Optional.ofNullable(plansByPath.get(path));
        }
        List<String> parts = List.of(path.split("[/\\\\]+", -1));
        return IntStream.range(0, parts.size())
                .mapToObj(start -> String.join("/", parts.subList(start, parts.size())))
                .filter(name -> !name.isEmpty() && !name.startsWith("/") && !name.contains(":"))
                .filter(name -> classpath.getResource(name) != null)
                .findFirst()
                .map(name -> Utf8Files.readResource(name, classpath));
    }

    /** Like {@link #find}, but falls back to reading a local file. */
    public String read(String path, ClassLoader classpath) {
        File local = new File(path.replaceFirst("^file:(//)?", ""));
        Optional<String> plan = find(path, classpath);
        if (plan.isEmpty() && !local.isFile()) {
            throw new ValidationException(
                    "Compiled plan '%s' was not found. Put the file on the test classpath, under its file name or a suffix of its path, or compile it first."
                            .formatted(path));
        }
        return plan.orElseGet(() -> Utf8Files.read(local.toPath()));
    }
}
