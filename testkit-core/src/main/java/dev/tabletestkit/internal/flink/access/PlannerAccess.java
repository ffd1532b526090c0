package dev.tabletestkit.internal.flink.access;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironmentFactory;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogFunction;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.CatalogStoreHolder;
import org.apache.flink.table.catalog.FunctionCatalog;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluatorFactory;
import org.apache.flink.table.module.ModuleManager;
import org.apache.flink.table.operations.CreateTableASOperation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.ReplaceTableAsOperation;
import org.apache.flink.table.resource.ResourceManager;
import org.apache.flink.table.utils.print.RowDataToStringConverter;
import org.jspecify.annotations.Nullable;

/**
 * The members of Flink's planner, catalogs and environments that the planner layer accesses by
 * reflection. The target of a static field is any object whose class loader can load the owner.
 */
public final class PlannerAccess {
    private static final String TABLE = "org.apache.flink.table.";
    private static final String PLANNER = TABLE + "planner.";
    private static final String PLANNER_BASE = PLANNER + "delegation.PlannerBase";
    private static final String PROGRAM = PLANNER + "plan.optimize.program.";
    private static final String CONFIG_BUILDER = PLANNER + "calcite.CalciteConfigBuilder";
    private static final String CALCITE = "org.apache.calcite.";
    private static final String COMPILE_UTILS = TABLE + "runtime.generated.CompileUtils";
    private static final String MODEL_FACTORY = TABLE + "factories.ModelProviderFactory";

    // Environments and catalogs.
    public static final FieldAccessor<ThreadLocal<StreamExecutionEnvironmentFactory>>
            CONTEXT_FACTORY =
                    new FieldAccessor<>(
                            StreamExecutionEnvironment.class,
                            "threadLocalContextEnvironmentFactory");
    public static final FieldAccessor<Object> LOADED_MODULES =
            new FieldAccessor<>(ModuleManager.class, "loadedModules");
    public static final FieldAccessor<Object> USED_MODULES =
            new FieldAccessor<>(ModuleManager.class, "usedModules");
    public static final FieldAccessor<Map<String, Catalog>> CATALOGS =
            new FieldAccessor<>(CatalogManager.class, "catalogs");
    public static final FieldAccessor<CatalogStoreHolder> CATALOG_STORE =
            new FieldAccessor<>(CatalogManager.class, "catalogStoreHolder");
    public static final FieldAccessor<List<?>> CATALOG_LISTENERS =
            new FieldAccessor<>(CatalogManager.class, "catalogModificationListeners");
    public static final FieldAccessor<Map<ObjectIdentifier, CatalogBaseTable>> TEMP_TABLES =
            new FieldAccessor<>(CatalogManager.class, "temporaryTables");
    public static final FieldAccessor<Map<ObjectIdentifier, CatalogFunction>> TEMP_FUNCTIONS =
            new FieldAccessor<>(FunctionCatalog.class, "tempCatalogFunctions");
    public static final FieldAccessor<Map<String, CatalogFunction>> SYSTEM_FUNCTIONS =
            new FieldAccessor<>(FunctionCatalog.class, "tempSystemFunctions");
    public static final FieldAccessor<ResourceManager> FUNCTION_RESOURCES =
            new FieldAccessor<>(FunctionCatalog.class, "resourceManager");
    public static final FieldAccessor<QueryOperation> CREATE_AS_QUERY =
            new FieldAccessor<>(CreateTableASOperation.class, "sinkModifyQuery");
    public static final FieldAccessor<QueryOperation> REPLACE_AS_QUERY =
            new FieldAccessor<>(ReplaceTableAsOperation.class, "sinkModifyQuery");

    // Optimization and its result.
    public static final FieldAccessor<ThreadLocal<Object>> METADATA_PROVIDERS =
            new FieldAccessor<>(CALCITE + "rel.metadata.RelMetadataQueryBase", "THREAD_PROVIDERS");
    public static final MethodAccessor<Void> BEFORE_TRANSLATION =
            new MethodAccessor<>(PLANNER_BASE, "beforeTranslation");
    public static final MethodAccessor<Void> AFTER_TRANSLATION =
            new MethodAccessor<>(PLANNER_BASE, "afterTranslation");
    public static final MethodAccessor<Object> TRANSLATE_TO_REL =
            new MethodAccessor<>(PLANNER_BASE, "translateToRel", "ModifyOperation");
    public static final MethodAccessor<Object> OPTIMIZE =
            new MethodAccessor<>(PLANNER_BASE, "optimize", "RelNode");
    public static final MethodAccessor<Object> GET_INPUT =
            new MethodAccessor<>(CALCITE + "rel.RelNode", "getInput", "int");
    public static final MethodAccessor<Object> GET_CLUSTER =
            new MethodAccessor<>(CALCITE + "plan.RelOptNode", "getCluster");
    public static final MethodAccessor<Object> GET_ROW_TYPE =
            new MethodAccessor<>(CALCITE + "plan.RelOptNode", "getRowType");
    public static final MethodAccessor<List<Map.Entry<String, ?>>> GET_FIELDS =
            new MethodAccessor<>(CALCITE + "rel.type.RelDataType", "getFieldList");
    public static final MethodAccessor<Object> GET_METADATA_QUERY =
            new MethodAccessor<>(CALCITE + "plan.RelOptCluster", "getMetadataQuery");
    public static final MethodAccessor<@Nullable Set<Iterable<Integer>>> GET_UPSERT_KEYS =
            new MethodAccessor<>(
                    PLANNER + "plan.metadata.FlinkRelMetadataQuery", "getUpsertKeys", "RelNode");
    public static final ClassAccessor TIME_INDICATOR_TYPE =
            new ClassAccessor(PLANNER + "plan.schema.TimeIndicatorRelDataType");

    // Optimizer programs.
    public static final ClassAccessor OPTIMIZE_PROGRAM =
            new ClassAccessor(PROGRAM + "FlinkOptimizeProgram");
    public static final ClassAccessor OPTIMIZE_CONTEXT =
            new ClassAccessor(PROGRAM + "StreamOptimizeContext");
    public static final MethodAccessor<Object> BUILD_STREAM_PROGRAM =
            new MethodAccessor<>(PROGRAM + "FlinkStreamProgram", "buildProgram", "ReadableConfig");
    public static final MethodAccessor<Object> RUN_PROGRAM =
            new MethodAccessor<>(
                    OPTIMIZE_PROGRAM.name(), "optimize", "RelNode", "FlinkOptimizeContext");
    public static final ConstructorAccessor<Object> NEW_CHAINED_PROGRAM =
            new ConstructorAccessor<>(PROGRAM + "FlinkChainedProgram");
    public static final MethodAccessor<Boolean> ADD_PROGRAM =
            new MethodAccessor<>(
                    PROGRAM + "FlinkChainedProgram", "addLast", "String", "FlinkOptimizeProgram");
    public static final ConstructorAccessor<Object> NEW_CONFIG_BUILDER =
            new ConstructorAccessor<>(CONFIG_BUILDER);
    public static final MethodAccessor<Object> REPLACE_STREAM_PROGRAM =
            new MethodAccessor<>(CONFIG_BUILDER, "replaceStreamProgram", "FlinkChainedProgram");
    public static final MethodAccessor<PlannerConfig> BUILD_CONFIG =
            new MethodAccessor<>(CONFIG_BUILDER, "build");

    // Code generation.
    public static final MethodAccessor<Object> GET_FLINK_CONTEXT =
            new MethodAccessor<>(PLANNER_BASE, "getFlinkContext");
    public static final MethodAccessor<Object> GET_REX_FACTORY =
            new MethodAccessor<>(PLANNER + "calcite.FlinkContext", "getRexFactory");
    public static final ConstructorAccessor<ExpressionEvaluatorFactory> NEW_EVALUATOR_FACTORY =
            new ConstructorAccessor<>(
                    PLANNER
                            + "codegen.calls.BridgingFunctionGenUtil$DefaultExpressionEvaluatorFactory",
                    "ReadableConfig",
                    "ClassLoader",
                    "RexFactory");
    public static final ConstructorAccessor<Object> NEW_CODEGEN_CONTEXT =
            new ConstructorAccessor<>(
                    PLANNER + "codegen.CodeGeneratorContext", "ReadableConfig", "ClassLoader");
    public static final ConstructorAccessor<RowDataToStringConverter> NEW_STRING_CONVERTER =
            new ConstructorAccessor<>(
                    PLANNER + "functions.casting.RowDataToStringConverterImpl",
                    "DataType",
                    "ZoneId",
                    "ClassLoader",
                    "boolean",
                    "CodeGeneratorContext");
    public static final FieldAccessor<String> CLASS_KEY_CODE =
            new FieldAccessor<>(COMPILE_UTILS + "$ClassKey", "code");
    public static final FieldAccessor<Object> CLASS_CACHE =
            new FieldAccessor<>(COMPILE_UTILS, "COMPILED_CLASS_CACHE");
    // The package of the shaded Guava cache differs between Flink versions.
    public static final MethodAccessor<Map<?, Class<?>>> CACHE_AS_MAP =
            new MethodAccessor<>(
                    CLASS_CACHE.resolve(PlannerAccess.class.getClassLoader()).getType().getName(),
                    "asMap");

    // Models, since Flink 2.1.
    public static final ClassAccessor MODEL_PROVIDER_FACTORY = new ClassAccessor(MODEL_FACTORY);
    public static final MethodAccessor<Object> CREATE_MODEL_PROVIDER =
            new MethodAccessor<>(MODEL_FACTORY, "createModelProvider", "Context");
    public static final MethodAccessor<Object> GET_MODEL =
            new MethodAccessor<>(MODEL_FACTORY + "$Context", "getCatalogModel");
    public static final MethodAccessor<ClassLoader> GET_MODEL_LOADER =
            new MethodAccessor<>(MODEL_FACTORY + "$Context", "getClassLoader");
    public static final MethodAccessor<Map<String, String>> GET_MODEL_OPTIONS =
            new MethodAccessor<>(TABLE + "catalog.CatalogModel", "getOptions");

    private PlannerAccess() {}
}
