package dev.tabletestkit.junit5.internal.testfile;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.TableOutput;
import dev.tabletestkit.internal.session.spi.SessionAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogView;

/** The outputs of one test execution, by name. A view is observed; a table is read as a sink. */
final class YamlTestOutputs {
    static final String SHADOWED_TABLE_MESSAGE =
            "the query `%s` shadows the table or view of the same name. Rename the query.";

    final TableKit kit;
    private final List<String> inputNames;
    private final List<String> queryNames;
    private final Map<String, TableOutput> observed = new HashMap<>();

    YamlTestOutputs(TableKit kit, List<String> inputNames, List<String> queryNames) {
        this.kit = kit;
        this.inputNames = inputNames;
        this.queryNames = queryNames;
    }

    /** Starts a live query if {@code name} is a view, so that it processes each step in turn. */
    void observeIfView(String name) {
        if (isView(name)) {
            observed.computeIfAbsent(name, _ -> kit.observe(kit.from(name)));
        }
    }

    TableOutput getOutput(String name) {
        if (isReplacedView(name)) {
            throw new IllegalArgumentException(
                    "'given' replaces the query of the view `%s`, so the test would only read back its own rows. Add rows to the view's inputs, or check an output that reads the view."
                            .formatted(name));
        }
        if (queryNames.contains(name) && shadowsPermanentTable(name)) {
            throw new IllegalArgumentException(SHADOWED_TABLE_MESSAGE.formatted(name));
        }
        observeIfView(name);
        return observed.containsKey(name) ? observed.get(name) : kit.output(name);
    }

    /** Returns whether {@code name} is a table that no job writes, or a view with given rows. */
    boolean isInput(String name) {
        if (isView(name)) {
            return isReplacedView(name);
        }
        Optional<String> path = findIdentifier(name).map(id -> String.join("\0", id.toList()));
        return SessionAccess.listSinks(kit).stream()
                .noneMatch(sink -> path.equals(Optional.of(sink.path())));
    }

    /** Runs each query and, if no job writes a sink, each view, so that their errors are thrown. */
    void runQueriesAndViews() {
        List<String> viewNames =
                SessionAccess.listSinks(kit).isEmpty() ? List.of(kit.env().listViews()) : List.of();
        queryNames.forEach(this::observeIfView);
        viewNames.forEach(this::observeIfView);
        kit.endInput();
    }

    private boolean isView(String name) {
        return SessionAccess.findTable(kit, name)
                .filter(table -> table.getResolvedTable() instanceof ResolvedCatalogView)
                .isPresent();
    }

    private boolean isReplacedView(String name) {
        return isView(name)
                && inputNames.stream()
                        .map(this::findIdentifier)
                        .anyMatch(findIdentifier(name)::equals);
    }

    /** Detects a table or view that a step has created after the temporary view {@code name}. */
    private boolean shadowsPermanentTable(String name) {
        return SessionAccess.findTable(kit, name)
                .filter(ContextResolvedTable::isTemporary)
                .map(ContextResolvedTable::getIdentifier)
                .flatMap(id ->
                        kit.env()
                                .getCatalog(id.getCatalogName())
                                .filter(catalog -> catalog.tableExists(id.toObjectPath())))
                .isPresent();
    }

    private Optional<ObjectIdentifier> findIdentifier(String name) {
        return SessionAccess.findTable(kit, name).map(ContextResolvedTable::getIdentifier);
    }
}
