package dev.tabletestkit.junit5.internal;

import dev.tabletestkit.FixtureTable;
import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.connector.profile.ChangelogModes;
import dev.tabletestkit.internal.session.spi.SessionAccess;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.TimeUtils;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Sets up a new kit in a fixed order, for both annotations and test files.
 *
 * @param initializers user code that runs first, for example to register functions
 */
public record KitSetUp(
        List<Consumer<TableKit>> initializers,
        List<Consumer<TableKit>> scripts,
        List<TableSetUp> tables) {
    /**
     * A test's declaration of one table.
     *
     * @param schema blank for a table that a script declares
     * @param location identifies the declaration in error messages
     * @param wrapError adds the declaration's location to an exception
     */
    public record TableSetUp(
            String name,
            String schema,
            Consumer<FixtureTable> modes,
            Consumer<FixtureTable> rows,
            String location,
            UnaryOperator<RuntimeException> wrapError) {}

    public void applyTo(TableKit kit) {
        initializers.forEach(initializer -> initializer.accept(kit));
        forEachTable(
                kit,
                table -> {
                    if (!table.schema().isBlank()) {
                        kit.createTable(table.name(), table.schema());
                    }
                });
        kit.holdInserts(() -> {
            scripts.forEach(script -> script.accept(kit));
            // This also declares a table that gets no rows.
            forEachTable(kit, table -> table.modes().accept(kit.given(table.name())));
            forEachTable(kit, table -> table.rows().accept(kit.given(table.name())));
        });
    }

    private void forEachTable(TableKit kit, Consumer<TableSetUp> action) {
        for (TableSetUp table : tables) {
            try {
                SessionAccess.runWithSourceLocation(
                        kit, table.location(), () -> action.accept(table));
            } catch (RuntimeException e) {
                throw table.wrapError().apply(e);
            }
        }
    }

    /** Returns an action that sets the changelog modes. An empty list leaves a mode unchanged. */
    public static Consumer<FixtureTable> createModeSetter(
            List<RowKind> reads, List<RowKind> accepts) {
        return table -> {
            if (!reads.isEmpty()) {
                table.reads(ChangelogModes.of(reads));
            }
            if (!accepts.isEmpty()) {
                table.accepts(ChangelogModes.of(accepts));
            }
        };
    }

    /** Parses a duration such as "30 s" or "PT30S". */
    public static Duration parseDuration(String text) {
        return text.startsWith("P") ? Duration.parse(text) : TimeUtils.parseDuration(text);
    }

    /** Returns empty if {@code type} is abstract or has no no-argument constructor. */
    public static Optional<Consumer<TableKit>> findInitializer(
            Class<? extends Consumer<TableKit>> type) {
        boolean instantiable =
                !Modifier.isAbstract(type.getModifiers())
                        && Arrays.stream(type.getDeclaredConstructors())
                                .anyMatch(constructor -> constructor.getParameterCount() == 0);
        return instantiable
                ? Optional.of(kit -> ReflectionSupport.newInstance(type).accept(kit))
                : Optional.empty();
    }
}
