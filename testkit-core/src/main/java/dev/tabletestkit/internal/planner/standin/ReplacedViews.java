package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.flink.access.ConnectorAccess;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;

/** The views whose rows the test supplies, mapped to the tables that replace them. */
public final class ReplacedViews {

    private final Map<ObjectIdentifier, ResolvedCatalogTable> tables = new LinkedHashMap<>();

    public void put(ObjectIdentifier view, ResolvedCatalogTable table) {
        tables.put(view, table);
    }

    Map<ObjectIdentifier, ResolvedCatalogTable> getAll() {
        return tables;
    }

    public Optional<ContextResolvedTable> find(ObjectIdentifier view) {
        return Optional.ofNullable(tables.get(view))
                .map(table -> ContextResolvedTable.temporary(view, table));
    }

    /** Returns a counter that changes whenever a statement could be parsed differently. */
    public int getVersion() {
        return tables.size();
    }

    Object getPlanInputs() {
        return tables;
    }

    /** Shadows the views with their tables for one planner call. Statements still see the views. */
    public <T> T runWithReplacements(CatalogManager catalogs, Supplier<T> action) {
        if (tables.isEmpty()) {
            return action.get();
        }
        Map<ObjectIdentifier, CatalogBaseTable> temporary =
                ConnectorAccess.TEMPORARY_TABLES.get(catalogs);
        Map<ObjectIdentifier, CatalogBaseTable> original = new HashMap<>(temporary);
        // Time attributes depend on the runtime mode, so each planner re-resolves the table.
        tables.forEach((view, table) -> temporary.put(view, table.getOrigin()));
        try {
            return action.get();
        } finally {
            temporary.keySet().removeAll(tables.keySet());
            original.forEach(temporary::putIfAbsent);
        }
    }
}
