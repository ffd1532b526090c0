package dev.tabletestkit.internal.planner.environment;

import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.TemporaryOperationListener;

/** Implements the catalog methods that differ between Flink minor versions. */
abstract class VersionSpecificCatalog extends GenericInMemoryCatalog
        implements TemporaryOperationListener {

    VersionSpecificCatalog(String name, String defaultDatabase) {
        super(name, defaultDatabase);
    }

    /** Flink would otherwise look for a table store for a table that names no connector. */
    @Override
    @SuppressWarnings("deprecation")
    public boolean supportsManagedTable() {
        return false;
    }
}
