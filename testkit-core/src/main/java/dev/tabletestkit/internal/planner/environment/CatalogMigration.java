package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;

/**
 * Migrates the definitions of one job version to the next. The next version may use or redefine
 * each table, view and function. A table with the same name keeps its stand-in.
 */
public final class CatalogMigration {

    private final EnvironmentComponents from;
    private final EnvironmentComponents to;

    /** {@code from} and {@code to} may be the same environment. */
    public CatalogMigration(EnvironmentComponents from, EnvironmentComponents to) {
        this.from = from;
        this.to = to;
    }

    public static Map<String, CatalogFunction> getSystemFunctions(
            EnvironmentComponents environment) {
        return PlannerAccess.SYSTEM_FUNCTIONS.get(environment.getFunctionCatalog());
    }

    /**
     * Moves temporary objects into their catalogs, because only catalog entries can be replaceable.
     *
     * @param testFunctions the system functions that existed before the job, which are left
     *     unchanged
     */
    public void migrate(Set<String> testFunctions) {
        Map<String, CatalogFunction> systemFunctions = new HashMap<>(getSystemFunctions(from));
        getSystemFunctions(to).keySet().retainAll(testFunctions);
        for (String name : testFunctions) {
            CatalogFunction function = systemFunctions.remove(name);
            if (function != null) {
                getSystemFunctions(to).put(name, function);
            }
        }
        try {
            for (String name : from.getCatalogManager().listCatalogs()) {
                if (from.getCatalogManager().getCatalog(name).orElse(null)
                        instanceof MemoryCatalog source) {
                    migrateCatalog(source, systemFunctions);
                }
            }
        } catch (DatabaseNotExistException
                | TableNotExistException
                | TableAlreadyExistException
                | FunctionNotExistException e) {
            throw new CatalogException(
                    "Failed to migrate the job's tables, views and functions to the next job version.",
                    e);
        }
    }

    @SuppressWarnings("deprecation") // The replacement for registerCatalog looks up a catalog type.
    private void migrateCatalog(MemoryCatalog source, Map<String, CatalogFunction> systemFunctions)
            throws DatabaseNotExistException,
                    TableNotExistException,
                    TableAlreadyExistException,
                    FunctionNotExistException {
        String catalog = source.getName();
        CatalogManager catalogs = to.getCatalogManager();
        if (catalogs.getCatalog(catalog).isEmpty()) {
            String database = source.getDefaultDatabase();
            catalogs.registerCatalog(
                    catalog,
                    new MemoryCatalog(catalog, database, source.getType(), to.getStandIns()));
        }
        MemoryCatalog target = (MemoryCatalog) catalogs.getCatalog(catalog).orElseThrow();
        var tables = PlannerAccess.TEMP_TABLES.get(from.getCatalogManager());
        var functions = PlannerAccess.TEMP_FUNCTIONS.get(from.getFunctionCatalog());
        for (String database : source.listDatabases()) {
            target.ensureDatabase(database);
            for (String name : source.listTables(database)) {
                ObjectIdentifier id = ObjectIdentifier.of(catalog, database, name);
                migrateTable(id, source.getTable(id.toObjectPath()), false, target);
            }
            for (String name : source.listFunctions(database)) {
                ObjectPath path = new ObjectPath(database, name);
                target.inherit(path, source.getFunction(path));
            }
            for (var table : filterByDatabase(tables, catalog, database)) {
                migrateTable(table.getKey(), table.getValue(), true, target);
                PlannerAccess.TEMP_TABLES.get(catalogs).remove(table.getKey());
            }
            for (var function : filterByDatabase(functions, catalog, database)) {
                target.inherit(function.getKey().toObjectPath(), function.getValue());
                PlannerAccess.TEMP_FUNCTIONS.get(to.getFunctionCatalog()).remove(function.getKey());
            }
            for (var function : systemFunctions.entrySet()) {
                target.inherit(new ObjectPath(database, function.getKey()), function.getValue());
            }
        }
        target.markReplaceable();
    }

    private static <T> List<Map.Entry<ObjectIdentifier, T>> filterByDatabase(
            Map<ObjectIdentifier, T> entries, String catalog, String database) {
        return Map.copyOf(entries).entrySet().stream()
                .filter(entry -> catalog.equals(entry.getKey().getCatalogName()))
                .filter(entry -> database.equals(entry.getKey().getDatabaseName()))
                .toList();
    }

    private void migrateTable(
            ObjectIdentifier name, CatalogBaseTable table, boolean temporary, MemoryCatalog target)
            throws TableAlreadyExistException, DatabaseNotExistException {
        target.inherit(name.toObjectPath(), table);
        // The table that replaces a view is always temporary.
        if (table.getTableKind() != CatalogBaseTable.TableKind.VIEW) {
            to.getStandIns().inheritStandIn(name, from.getStandIns().getOrCreate(name, temporary));
        }
    }
}
