package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.connector.profile.Connectors;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.report.model.ApiName;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogDatabase;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.catalog.exceptions.DatabaseAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotEmptyException;
import org.apache.flink.table.catalog.exceptions.DatabaseNotExistException;
import org.apache.flink.table.catalog.exceptions.FunctionNotExistException;
import org.apache.flink.table.catalog.exceptions.TableAlreadyExistException;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.Factory;
import org.jspecify.annotations.Nullable;

/**
 * The in-memory catalog that replaces every catalog of a kit. It notifies the stand-ins of drops
 * and renames.
 */
public final class MemoryCatalog extends VersionSpecificCatalog {

    private static final String LEGACY_CONNECTOR = "connector.type";

    private final @Nullable String type;
    private final StandInRegistry standIns;

    /** Tables declared by the test, which a script must not declare again. */
    private final Set<ObjectPath> fixtures = new HashSet<>();

    /** Objects created for the test or by an older job version, which a new definition replaces. */
    private final Set<Object> replaceable = new HashSet<>();

    /** Callable but reported as nonexistent, so that a new job version can create them. */
    private final Map<ObjectPath, CatalogFunction> inheritedFunctions = new LinkedHashMap<>();

    /** {@code type} is the type of the catalog that this one replaces, or null. */
    MemoryCatalog(
            String name, String defaultDatabase, @Nullable String type, StandInRegistry standIns) {
        super(name, defaultDatabase);
        this.type = type;
        this.standIns = standIns;
    }

    @Override
    public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists)
            throws TableAlreadyExistException, DatabaseNotExistException {
        if (fixtures.contains(path) && !ignoreIfExists) {
            throw Failure.of(
                            FailureKind.INVALID_CALL,
                            "Table `{table}` already exists, because the test has declared it with a schema. Remove the schema from its {fixture}, or use kit.given(...), to add rows to the table that the job creates.",
                            path.getObjectName(),
                            ApiName.FIXTURE)
                    .toException(ValidationException::new);
        }
        if (replaceable.remove(path)) {
            removeDefinition(path);
        }
        super.createTable(path, convertLegacyOptions(addDefaultConnector(table)), ignoreIfExists);
    }

    /** Removes a table definition but keeps its name mapped to the same stand-in. */
    private void removeDefinition(ObjectPath path) {
        try {
            super.dropTable(path, true);
        } catch (TableNotExistException e) {
            throw new CatalogException(e);
        }
    }

    @Nullable String getType() {
        return type;
    }

    /** Allows a new job version to create this catalog and its databases again. */
    void markReplaceable() {
        replaceable.add(this);
        replaceable.addAll(listDatabases());
    }

    /** Returns whether this catalog may be created again, and clears that flag. */
    boolean consumeReplaceableFlag() {
        return replaceable.remove(this);
    }

    /**
     * Keeps an older version's table or view until a newer version redefines it. Fixtures are left
     * unchanged.
     */
    void inherit(ObjectPath path, CatalogBaseTable table)
            throws TableAlreadyExistException, DatabaseNotExistException {
        if (!fixtures.contains(path)) {
            removeDefinition(path);
            super.createTable(path, table, false);
            replaceable.add(path);
        }
    }

    void inherit(ObjectPath path, CatalogFunction function) throws FunctionNotExistException {
        dropFunction(path, true);
        inheritedFunctions.put(normalizePath(path), function);
    }

    private static ObjectPath normalizePath(ObjectPath path) {
        return new ObjectPath(
                path.getDatabaseName(), path.getObjectName().toLowerCase(Locale.ROOT));
    }

    @Override
    public CatalogFunction getFunction(ObjectPath path) throws FunctionNotExistException {
        CatalogFunction inherited = inheritedFunctions.get(normalizePath(path));
        return inherited == null || functionExists(path) ? super.getFunction(path) : inherited;
    }

    /** The superclass calls getFunction, and so would find inherited functions. */
    @Override
    public boolean functionExists(ObjectPath path) {
        try {
            return super.listFunctions(path.getDatabaseName())
                    .contains(normalizePath(path).getObjectName());
        } catch (DatabaseNotExistException e) {
            return false;
        }
    }

    @Override
    public List<String> listFunctions(String database) throws DatabaseNotExistException {
        Set<String> names = new LinkedHashSet<>(super.listFunctions(database));
        inheritedFunctions.keySet().stream()
                .filter(path -> path.getDatabaseName().equals(database))
                .forEach(path -> names.add(path.getObjectName()));
        return List.copyOf(names);
    }

    /** Creates the database of a fixture if it is missing. A script may still create it. */
    public void ensureDatabase(String name) {
        if (!databaseExists(name)) {
            try {
                super.createDatabase(name, new CatalogDatabaseImpl(new HashMap<>(), null), true);
            } catch (DatabaseAlreadyExistException e) {
                throw new CatalogException(e);
            }
            replaceable.add(name);
        }
    }

    public void markFixture(ObjectPath path) {
        fixtures.add(path);
    }

    @Override
    public void createDatabase(String name, CatalogDatabase database, boolean ignoreIfExists)
            throws DatabaseAlreadyExistException {
        super.createDatabase(name, database, replaceable.remove(name) || ignoreIfExists);
    }

    /** Flink asks the catalog for a factory first, even where it bypasses the modules. */
    @Override
    public Optional<Factory> getFactory() {
        return Optional.of(standIns);
    }

    @Override
    public void alterTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfNotExists)
            throws TableNotExistException {
        super.alterTable(path, convertLegacyOptions(table), ignoreIfNotExists);
    }

    @Override
    public CatalogBaseTable onCreateTemporaryTable(ObjectPath path, CatalogBaseTable table) {
        return convertLegacyOptions(table);
    }

    /** A lakehouse table has no 'connector' option, because its catalog provides one. */
    private CatalogBaseTable addDefaultConnector(CatalogBaseTable table) {
        if (type == null
                || !(table instanceof CatalogTable source)
                || Connectors.findConnectorName(source.getOptions()).isPresent()
                || !Connectors.isKnown(type)) {
            return table;
        }
        Map<String, String> options = new HashMap<>(source.getOptions());
        options.put("connector", type);
        return source.copy(options);
    }

    /** The planner bypasses the modules for a table with the legacy 'connector.type'. */
    private CatalogBaseTable convertLegacyOptions(CatalogBaseTable table) {
        if (!(table instanceof CatalogTable source)
                || !source.getOptions().containsKey(LEGACY_CONNECTOR)
                || standIns.isReal(source.getOptions())) {
            return table;
        }
        Map<String, String> options = new HashMap<>(source.getOptions());
        options.put(Connectors.LEGACY_MARKER_KEY, options.get(LEGACY_CONNECTOR));
        options.putIfAbsent("connector", options.remove(LEGACY_CONNECTOR));
        if (options.containsKey("format.type")) {
            options.putIfAbsent("format", options.remove("format.type"));
        }
        return source.copy(options);
    }

    @Override
    public void dropTable(ObjectPath path, boolean ignoreIfNotExists)
            throws TableNotExistException {
        super.dropTable(path, ignoreIfNotExists);
        fixtures.remove(path);
        if (!replaceable.remove(path)) {
            standIns.getNames().drop(qualify(path), false);
        }
    }

    @Override
    public void onDropTemporaryTable(ObjectPath path) {
        standIns.getNames().drop(qualify(path), true);
    }

    @Override
    public void renameTable(ObjectPath path, String newName, boolean ignoreIfNotExists)
            throws TableNotExistException, TableAlreadyExistException {
        boolean existed = tableExists(path);
        super.renameTable(path, newName, ignoreIfNotExists);
        if (existed) {
            ObjectPath newPath = new ObjectPath(path.getDatabaseName(), newName);
            standIns.getNames().rename(qualify(path), qualify(newPath));
        }
    }

    /** Adds CASCADE, which the replaced catalogs support and Flink's in-memory one rejects. */
    @Override
    public void dropDatabase(String name, boolean ignoreIfNotExists, boolean cascade)
            throws DatabaseNotExistException, DatabaseNotEmptyException {
        if (cascade && databaseExists(name)) {
            try {
                for (String table : listTables(name)) {
                    dropTable(new ObjectPath(name, table), true);
                }
                for (String function : listFunctions(name)) {
                    dropFunction(new ObjectPath(name, function), true);
                }
            } catch (TableNotExistException | FunctionNotExistException e) {
                throw new CatalogException(e);
            }
        }
        super.dropDatabase(name, ignoreIfNotExists, cascade);
    }

    private ObjectIdentifier qualify(ObjectPath path) {
        return ObjectIdentifier.of(getName(), path.getDatabaseName(), path.getObjectName());
    }

    @Override
    public CatalogFunction onCreateTemporaryFunction(ObjectPath path, CatalogFunction function) {
        return function;
    }

    @Override
    public void onDropTemporaryFunction(ObjectPath path) {}
}
