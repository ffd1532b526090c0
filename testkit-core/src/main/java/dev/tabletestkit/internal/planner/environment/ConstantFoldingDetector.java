package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;

/**
 * Root of the table configuration that detects constant folding. Folding may call a user function,
 * and so make a plan depend on any JVM state. It is detected by the evaluator's read of the global
 * job parameters.
 */
final class ConstantFoldingDetector implements ReadableConfig {

    private static final String EVALUATOR_PREFIX = "ExpressionReducer$";

    private final ReadableConfig root;
    private final Set<String> evaluatorCode = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean hasUnknownEvaluator;
    private long foldingCount;

    ConstantFoldingDetector(ReadableConfig root) {
        this.root = root;
    }

    /** Records all evaluators in Flink's compile cache, which includes the one just compiled. */
    private void recordEvaluation() {
        foldingCount++;
        Object cache = PlannerAccess.CLASS_CACHE.get(this);
        List<String> evaluators =
                PlannerAccess.CACHE_AS_MAP.invoke(cache).entrySet().stream()
                        .filter(entry -> entry.getValue().getName().startsWith(EVALUATOR_PREFIX))
                        .map(entry -> PlannerAccess.CLASS_KEY_CODE.get(entry.getKey()))
                        .toList();
        evaluatorCode.addAll(evaluators);
        hasUnknownEvaluator |= evaluators.isEmpty();
    }

    void recordUndetectedEvaluation() {
        foldingCount++;
        hasUnknownEvaluator = true;
    }

    /** Generated code stores a function in a field that is named after the function's class. */
    boolean mayHaveCalled(Class<?> function) {
        String name = function.getName().replace('.', '$');
        return hasUnknownEvaluator || evaluatorCode.stream().anyMatch(code -> code.contains(name));
    }

    long getFoldingCount() {
        return foldingCount;
    }

    @Override
    public <T> T get(ConfigOption<T> option) {
        return root.get(option);
    }

    @Override
    public <T> Optional<T> getOptional(ConfigOption<T> option) {
        if (option.key().equals(PipelineOptions.GLOBAL_JOB_PARAMETERS.key())) {
            recordEvaluation();
        }
        return root.getOptional(option);
    }

    @Override
    public Map<String, String> toMap() {
        return root.toMap();
    }
}
