package dev.tabletestkit.internal.flink.access;

import java.util.Map;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;

/** The Flink members that stand-ins, scripts and the class preloader access by reflection. */
public final class ConnectorAccess {
    /** Exists only if flink-table-planner-loader is on the classpath. */
    public static final String PLANNER_MODULE =
            "org.apache.flink.table.planner.loader.PlannerModule";

    public static final String VALIDATE_EXCEPTION =
            "org.apache.flink.sql.parser.error.SqlValidateException";
    private static final String POSITION = "org.apache.calcite.sql.parser.SqlParserPos";

    public static final FieldAccessor<Map<ObjectIdentifier, CatalogBaseTable>> TEMPORARY_TABLES =
            new FieldAccessor<>(CatalogManager.class, "temporaryTables");
    public static final FieldAccessor<ObjectIdentifier> TABLE_IDENTIFIER =
            new FieldAccessor<>(ContextResolvedTable.class, "objectIdentifier");
    public static final MethodAccessor<Object> GET_PLANNER_MODULE =
            new MethodAccessor<>(PLANNER_MODULE, "getInstance");
    public static final FieldAccessor<ClassLoader> PLANNER_CLASS_LOADER =
            new FieldAccessor<>(PLANNER_MODULE, "submoduleClassLoader");
    public static final MethodAccessor<Object> GET_ERROR_POSITION =
            new MethodAccessor<>(VALIDATE_EXCEPTION, "getErrorPosition");
    public static final MethodAccessor<Integer> GET_LINE_NUMBER =
            new MethodAccessor<>(POSITION, "getLineNum");
    public static final MethodAccessor<Integer> GET_COLUMN_NUMBER =
            new MethodAccessor<>(POSITION, "getColumnNum");

    private ConnectorAccess() {}
}
