package dev.tabletestkit.internal.planner.cache;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.planner.DeferredStatement;
import dev.tabletestkit.internal.planner.EnvironmentSnapshot;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.module.CoreModule;
import org.apache.flink.table.operations.QueryOperation;

/**
 * Describes how instances of one class are fingerprinted.
 *
 * @param classId unique in this JVM, even among classes with the same name
 */
record FingerprintTypeInfo(int classId, Strategy strategy) {
    enum Strategy {
        TEXT,
        CONSTANT,
        CLASS,
        BUILT_IN,
        /** The class alone identifies the value. */
        MARKER,
        EXPRESSION,
        MAP,
        COLLECTION,
        OPTIONAL,
        ARRAY,
        FUNCTION,
        STATEMENT,
        STATE,
        QUERY,
        CATALOG,
        PLANNER_CONFIG,
        FIELDS,
        UNKNOWN
    }

    private static final List<String> DATA_PACKAGES =
            List.of(
                    "org.apache.flink.table.api.",
                    "org.apache.flink.table.catalog.",
                    "org.apache.flink.table.expressions.",
                    "org.apache.flink.table.functions.",
                    "org.apache.flink.table.operations.",
                    "org.apache.flink.table.types.",
                    "org.apache.flink.table.connector.ChangelogMode",
                    "org.apache.flink.api.common.serialization.",
                    "org.apache.flink.configuration.",
                    "org.apache.flink.types.",
                    TableId.class.getName());

    /** The first matching entry applies. */
    private static final List<Map.Entry<Class<?>, Strategy>> BY_TYPE =
            List.of(
                    Map.entry(String.class, Strategy.TEXT),
                    Map.entry(Boolean.class, Strategy.TEXT),
                    Map.entry(Character.class, Strategy.TEXT),
                    Map.entry(Enum.class, Strategy.CONSTANT),
                    Map.entry(Class.class, Strategy.CLASS),
                    Map.entry(BuiltInFunctionDefinition.class, Strategy.BUILT_IN),
                    Map.entry(CoreModule.class, Strategy.MARKER),
                    // On Flink 1.20 the serializer config refers back to it. The snapshot has its
                    // options.
                    Map.entry(ExecutionConfig.class, Strategy.MARKER),
                    Map.entry(Map.class, Strategy.MAP),
                    Map.entry(Collection.class, Strategy.COLLECTION),
                    Map.entry(Optional.class, Strategy.OPTIONAL),
                    Map.entry(UserDefinedFunction.class, Strategy.FUNCTION),
                    Map.entry(DeferredStatement.DeferredOperation.class, Strategy.STATEMENT),
                    Map.entry(EnvironmentSnapshot.class, Strategy.STATE),
                    Map.entry(AbstractCatalog.class, Strategy.CATALOG),
                    Map.entry(PlannerConfig.class, Strategy.PLANNER_CONFIG),
                    Map.entry(Catalog.class, Strategy.UNKNOWN),
                    Map.entry(TableEnvironment.class, Strategy.UNKNOWN),
                    Map.entry(Throwable.class, Strategy.UNKNOWN));

    private static final AtomicInteger NEXT_CLASS_ID = new AtomicInteger();
    private static final ClassValue<FingerprintTypeInfo> CACHE =
            new ClassValue<>() {
                @Override
                protected FingerprintTypeInfo computeValue(Class<?> type) {
                    return new FingerprintTypeInfo(
                            NEXT_CLASS_ID.incrementAndGet(), selectStrategy(type));
                }
            };

    static FingerprintTypeInfo of(Class<?> type) {
        return CACHE.get(type);
    }

    /** Returns the tag that precedes an object in a digest. Containers omit their class. */
    int getTypeTag() {
        return switch (strategy) {
            case MAP -> -1;
            case COLLECTION -> -2;
            default -> classId;
        };
    }

    private static Strategy selectStrategy(Class<?> type) {
        for (Map.Entry<Class<?>, Strategy> rule : BY_TYPE) {
            if (rule.getKey().isAssignableFrom(type)) {
                return rule.getValue();
            }
        }
        String name = type.getName();
        if (name.startsWith("java.time.")
                || (Number.class.isAssignableFrom(type)
                        && name.matches("java\\.(lang|math)\\..*"))) {
            return Strategy.TEXT;
        }
        if (type.isArray()) {
            return Strategy.ARRAY;
        }
        if (name.endsWith(".planner.expressions.RexNodeExpression")) {
            return Strategy.EXPRESSION;
        }
        if (type.isHidden() || DATA_PACKAGES.stream().noneMatch(name::startsWith)) {
            return Strategy.UNKNOWN;
        }
        return QueryOperation.class.isAssignableFrom(type) ? Strategy.QUERY : Strategy.FIELDS;
    }
}
