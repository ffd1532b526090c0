package dev.tabletestkit.internal.session;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.Message;
import dev.tabletestkit.internal.data.codec.FixtureRowConverter;
import dev.tabletestkit.internal.data.codec.JavaObjects;
import dev.tabletestkit.internal.data.file.FixtureFiles;
import dev.tabletestkit.internal.report.diff.RowOptions;
import dev.tabletestkit.internal.session.fixture.FixtureWriter;
import dev.tabletestkit.internal.session.fixture.PendingFixtures;
import dev.tabletestkit.internal.session.fixture.WatermarkEventFactory;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link FixtureTable}. */
final class DefaultFixtureTable implements FixtureTable {
    private final KitLock lock;
    private final PendingFixtures pendingFixtures;
    private final WatermarkEventFactory watermarks;
    private final String name;
    private final @Nullable FixtureWriter writer;

    /** {@code writer} is null for a table that may not exist yet. */
    DefaultFixtureTable(
            KitLock lock,
            PendingFixtures pendingFixtures,
            WatermarkEventFactory watermarks,
            String name,
            @Nullable FixtureWriter writer) {
        this.lock = lock;
        this.pendingFixtures = pendingFixtures;
        this.watermarks = watermarks;
        this.name = name;
        this.writer = writer;
    }

    FixtureTable applyOrDefer(Consumer<FixtureWriter> action) {
        lock.run(() -> {
            if (writer == null) {
                pendingFixtures.applyOrDefer(name, action);
            } else {

                action.accept(writer);
            }
        });
        return this;
    }

    private FixtureTable addParsed(BiConsumer<FixtureRowConverter, Consumer<Row>> rows) {
        return applyOrDefer(table -> table.add(rows));
    }

    @Override
    public FixtureTable add(Row... changes) {
        // Deferred rows are copied, since the test may modify them later.
        List<Row> rows =
                writer != null
                        ? Arrays.asList(changes)
                        : Stream.of(changes)
                                .map(row -> row == null ? null : Row.copy(row))
                                .toList();
        return applyOrDefer(table -> table.add(rows));
    }

    @Override
    public FixtureTable addObjects(Object... objects) {
        List<Row> rows = JavaObjects.toRows(objects);
        return applyOrDefer(table -> table.add(rows));
    }

    @Override
    public FixtureTable add(String textTable) {
        return addParsed((converter, table) -> converter.parseTable(textTable, "", table));
    }

    @Override
    public FixtureTable load(Path file) {
        return addParsed((converter, table) -> FixtureFiles.loadFile(file, converter, table));
    }

    @Override
    public FixtureTable loadResource(String resource) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return addParsed((converter, table) ->
                FixtureFiles.loadResource(resource, loader, converter, table));
    }

    @Override
    public FixtureTable addEncoded(String... messages) {
        List<Message> values = Stream.of(messages).map(Message::of).toList();
        return applyOrDefer(table -> table.addMessages(values, true));
    }

    @Override
    public FixtureTable addMessages(Message... messages) {
        if (Stream.of(messages).anyMatch(Objects::isNull)) {
            throw new IllegalArgumentException(
                    "A message must not be null. For one with no value, use Message.tombstone(key).");
        }
        List<Message> added = List.of(messages);
        return applyOrDefer(table -> table.addMessages(added, false));
    }

    @Override
    public FixtureTable advanceWatermark(String timestamp) {
        return applyOrDefer(table -> table.advanceWatermark(watermarks, timestamp));
    }

    @Override
    public FixtureTable advanceWatermark(Instant timestamp) {
        return applyOrDefer(table -> table.advanceWatermark(watermarks, timestamp));
    }

    @Override
    public FixtureTable advanceWatermark(LocalDateTime timestamp) {
        return applyOrDefer(table -> table.advanceWatermark(watermarks, timestamp));
    }

    @Override
    public FixtureTable markIdle() {
        return applyOrDefer(FixtureWriter::markIdle);
    }

    @Override
    public FixtureTable partitionedBy(String... columns) {
        List<String> names = RowOptions.validateColumns("partitionedBy", columns);
        return applyOrDefer(table -> table.setPartitionColumns(names));
    }

    @Override
    public FixtureTable reads(ChangelogMode mode) {
        return applyOrDefer(table -> table.getStandIn().overrideScanMode(mode));
    }

    @Override
    public FixtureTable accepts(ChangelogMode mode) {
        return applyOrDefer(table -> table.getStandIn().overrideSinkMode(mode));
    }

    @Override
    public Table asTable() {
        return writer != null
                ? lock.callWithoutFixtures(writer::asTable)
                : lock.call(() -> pendingFixtures.requireWriter(name).asTable());
    }

    @Override
    public String toString() {
        return "FixtureTable " + name;
    }
}
