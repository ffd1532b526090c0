package dev.tabletestkit.internal.planner.environment;

import org.apache.flink.table.catalog.CatalogModel;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.TemporaryOperationListener;

/** Implements the catalog methods that differ between Flink minor versions. */
abstract class VersionSpecificCatalog extends GenericInMemoryCatalog
        implements TemporaryOperationListener {

    VersionSpecificCatalog(String name, String defaultDatabase) {
        super(name, defaultDatabase);
    }

    @Override
    public CatalogModel onCreateTemporaryModel(ObjectPath path, CatalogModel model) {
        return model;
    }

    @Override
    public void onDropTemporaryModel(ObjectPath path) {}
}
