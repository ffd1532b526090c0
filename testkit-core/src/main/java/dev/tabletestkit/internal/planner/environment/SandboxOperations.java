package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableResultImpl;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDescriptor;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.operations.ExecutableOperation;
import org.apache.flink.table.operations.NopOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.AddJarOperation;
import org.apache.flink.table.operations.command.RemoveJarOperation;
import org.apache.flink.table.operations.ddl.AlterCatalogCommentOperation;
import org.apache.flink.table.operations.ddl.AlterCatalogOptionsOperation;
import org.apache.flink.table.operations.ddl.AlterCatalogResetOperation;
import org.apache.flink.table.operations.ddl.CreateCatalogOperation;

/** Replaces operations that would access external systems with in-memory equivalents. */
public final class SandboxOperations {

    private SandboxOperations() {}

    /** Returns the operation to execute instead of the given one. */
    public static Operation rewrite(Operation operation, EnvironmentComponents components) {
        Function<String, Operation> skipIfInMemory =
                name ->
                        components.getCatalogManager().getCatalog(name).orElse(null)
                                        instanceof MemoryCatalog
                                ? new NopOperation()
                                : operation;
        return switch (operation) {
            // Classes come from the test classpath.
            case AddJarOperation _, RemoveJarOperation _ -> new NopOperation();
            case CreateCatalogOperation create when !isRealCatalog(create, components) ->
                    new CreateMemoryCatalog(create, components);
            case AlterCatalogOptionsOperation alter -> skipIfInMemory.apply(alter.getCatalogName());
            case AlterCatalogResetOperation alter -> skipIfInMemory.apply(alter.getCatalogName());
            case AlterCatalogCommentOperation alter -> skipIfInMemory.apply(alter.getCatalogName());
            default -> operation;
        };
    }

    private static boolean isRealCatalog(
            CreateCatalogOperation create, EnvironmentComponents components) {
        String type = create.getProperties().get("type");
        return type != null && components.getRealConnectors().contains(type);
    }

    private record CreateMemoryCatalog(
            CreateCatalogOperation original, EnvironmentComponents components)
            implements ExecutableOperation {

        @Override
        @SuppressWarnings("deprecation") // The replacement looks up the catalog by its type.
        public TableResultInternal execute(ExecutableOperation.Context context) {
            String name = original.getCatalogName();
            CatalogManager catalogs = components.getCatalogManager();
            Catalog existing = catalogs.getCatalog(name).orElse(null);
            if (existing == null) {
                Map<String, String> options = original.getProperties();
                String database = options.getOrDefault("default-database", "default");
                String type = options.get("type");
                catalogs.registerCatalog(
                        name, new MemoryCatalog(name, database, type, components.getStandIns()));
                // DESCRIBE CATALOG reads the catalog store.
                var store = PlannerAccess.CATALOG_STORE.get(catalogs).catalogStore();
                store.storeCatalog(
                        name, CatalogDescriptor.of(name, Configuration.fromMap(options)));
                components.getExecutionEnv().getOwner().onCatalogCreated(components);
            } else if (!original.isIgnoreIfExists()
                    && !(existing instanceof MemoryCatalog memory
                            && memory.consumeReplaceableFlag())) {
                throw new ValidationException("Catalog " + name + " already exists.");
            }
            return TableResultImpl.TABLE_RESULT_OK;
        }

        @Override
        public String asSummaryString() {
            return "CREATE CATALOG " + original.getCatalogName();
        }
    }
}
