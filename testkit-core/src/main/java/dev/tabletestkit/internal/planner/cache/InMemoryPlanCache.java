package dev.tabletestkit.internal.planner.cache;

import dev.tabletestkit.Engine;
import dev.tabletestkit.internal.planner.DeferredStatement;
import dev.tabletestkit.internal.planner.JobRequest;
import dev.tabletestkit.internal.planner.PlanCache;
import dev.tabletestkit.internal.planner.StatementSignature;
import dev.tabletestkit.internal.planner.environment.EnvironmentComponents;
import dev.tabletestkit.internal.runtime.cluster.ClusterPlan;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.scenario.PlanningTarget;
import dev.tabletestkit.internal.util.LruCache;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.flink.table.functions.ScalarFunction;
import org.jspecify.annotations.Nullable;

/**
 * One environment's access to the JVM-wide cache of parsed statements and plans.
 *
 * <p>A key is a fingerprint of everything that can affect planning. Nothing is cached if an input
 * cannot be fingerprinted, if real connectors are enabled, or if constant folding may have called a
 * user function.
 */
public final class InMemoryPlanCache implements PlanCache {
    /** {@code key} consists of a class loader and a digest. */
    private record CacheKey(List<Object> key, List<Class<?>> scalarFunctions) {}

    private static final LruCache<List<Object>, StatementSignature> SIGNATURES =
            new LruCache<>(512);
    private static final LruCache<List<Object>, Plan> PLANS = new LruCache<>(128);

    private final EnvironmentComponents components;
    private final Fingerprinter fingerprinter = new Fingerprinter();

    public InMemoryPlanCache(EnvironmentComponents components) {
        this.components = components;
    }

    @Override
    public Optional<StatementSignature> getOrParse(
            DeferredStatement statement, Supplier<Optional<StatementSignature>> parse) {
        CacheKey cacheKey = createKey(List.of(statement.getSql(), statement.getState()));
        StatementSignature cached = cacheKey == null ? null : SIGNATURES.get(cacheKey.key());
        if (cached != null) {
            return Optional.of(cached);
        }
        Optional<StatementSignature> signature = parse.get();
        if (cacheKey != null
                && !(statement.hasFoldedConstants() && isAnyFolded(cacheKey.scalarFunctions()))) {
            signature
                    .filter(this::isKitIndependent)
                    .ifPresent(parsed -> SIGNATURES.put(cacheKey.key(), parsed));
        }
        return signature;
    }

    private boolean isKitIndependent(StatementSignature signature) {
        return switch (signature) {
            case StatementSignature.QuerySignature _, StatementSignature.InsertSignature _ -> true;
            case StatementSignature.TableAs tableAs -> isPureData(tableAs.create());
            case StatementSignature.ParsedOperation other -> isPureData(other.operation());
        };
    }

    private boolean isPureData(Object data) {
        return fingerprinter.fingerprint(data).filter(result -> !result.boundToKit()).isPresent();
    }

    @Override
    public Plan getOrPlan(JobRequest request, PlanningTarget target, Supplier<Plan> planner) {
        CacheKey cacheKey =
                createKey(
                        List.of(
                                request.getIdentity(),
                                request.getState(),
                                target.engine() == Engine.MINI_CLUSTER,
                                String.valueOf(target.mode()),
                                target.parallelism(),
                                target.pushDowns()));
        Plan cached = cacheKey == null ? null : PLANS.get(cacheKey.key());
        if (cached != null && isReusableForTarget(cached, target)) {
            return cached;
        }
        long foldingCount = components.getFoldingCount();
        long userFormatCount = components.getStandIns().getUserFormatCount();
        Plan plan = planner.get();
        if (cacheKey != null
                && userFormatCount == components.getStandIns().getUserFormatCount()
                && isReusableForTarget(plan, target)
                && !(components.getFoldingCount() != foldingCount
                        && isAnyFolded(cacheKey.scalarFunctions()))) {
            PLANS.put(cacheKey.key(), plan);
        }
        return plan;
    }

    private boolean isAnyFolded(List<Class<?>> functions) {
        return functions.stream().anyMatch(components::mayHaveFolded);
    }

    /** Checks the inputs that the key omits, which matter only for cluster plans. */
    private boolean isReusableForTarget(Plan plan, PlanningTarget target) {
        return !(plan instanceof ClusterPlan cluster)
                || (target.engine() != Engine.DIRECT
                        && cluster.getClockMillis()
                                == components.getExecutionEnv().getOwner().currentTimeMillis()
                        && !cluster.hasExternalSources()
                        && !cluster.hasExternalSinks()
                        && !cluster.isCollected());
    }

    private @Nullable CacheKey createKey(List<Object> subject) {
        // A real connector may read external state during planning.
        if (!components.getRealConnectors().isEmpty()) {
            return null;
        }
        List<Object> inputs =
                List.of(
                        subject,
                        components.getStandIns().getPlanInputs(),
                        new TreeMap<>(components.getOverrides()),
                        components.getExecutionEnv().getConfig().getSerializerConfig(),
                        // Constant folding uses the JVM's default locale and time zone.
                        Locale.getDefault().toString(),
                        TimeZone.getDefault().getID());
        Fingerprint fingerprint = fingerprinter.fingerprint(inputs).orElse(null);
        if (fingerprint == null) {
            return null;
        }
        // Functions are hashed on every call, because a test can mutate an instance.
        MessageDigest digest = Fingerprint.newDigest();
        digest.update(fingerprint.digest());
        List<Class<?>> scalars = new ArrayList<>();
        for (Object reference : fingerprint.functions()) {
            CacheableFunction function =
                    CacheableFunction.of(reference, components.getClassLoader()).orElse(null);
            if (function == null || !function.updateDigest(digest)) {
                return null;
            }
            if (function.instance() instanceof ScalarFunction scalar) {
                scalars.add(scalar.getClass());
            }
        }
        List<Object> key = List.of(components.getClassLoader(), ByteBuffer.wrap(digest.digest()));
        boolean mayHaveFolded = fingerprint.foldedConstants() && isAnyFolded(scalars);
        return mayHaveFolded ? null : new CacheKey(key, scalars);
    }
}
