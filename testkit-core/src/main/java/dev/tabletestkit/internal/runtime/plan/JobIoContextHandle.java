package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.scope.ScopeFormat;
import org.jspecify.annotations.Nullable;

/** A serializable handle through which an operator finds its job's {@link JobIoContext}. */
public final class JobIoContextHandle implements SerializedTemplate.SharedAcrossCopies {

    private static final long serialVersionUID = 1L;
    private static final Map<String, JobIoContext> REGISTRY = new ConcurrentHashMap<>();

    private @Nullable String registryKey;
    private final transient @Nullable JobIoContext context;

    /** Creates a handle that resolves to the context registered for the enclosing job. */
    public JobIoContextHandle() {
        context = null;
    }

    /** Creates a handle that is bound to {@code context} until it is serialized. */
    public JobIoContextHandle(JobIoContext context) {
        this.context = context;
    }

    /** Registers the context for all handles in a job. Returns an action that removes it. */
    public static Runnable register(JobID jobId, JobIoContext context) {
        return register(jobId.toString(), context);
    }

    /** Registers the context for this handle and its future copies, without a job id. */
    public Runnable register(JobIoContext target) {
        registryKey = UUID.randomUUID().toString();
        return register(registryKey, target);
    }

    private static Runnable register(String registryKey, JobIoContext context) {
        REGISTRY.put(registryKey, context);
        return () -> REGISTRY.remove(registryKey);
    }

    /** Resolves the context. A lookup function knows its job id only from {@code metrics}. */
    JobIoContext resolveContext(MetricGroup metrics) {
        if (context != null) {
            return context;
        }
        if (registryKey == null) {
            registryKey = metrics.getAllVariables().getOrDefault(ScopeFormat.SCOPE_JOB_ID, "");
        }
        JobIoContext registered = REGISTRY.get(registryKey);
        if (registered == null) {
            throw new IllegalStateException(
                    "This job uses a fixture table, but the table's TableKit is closed or did not submit the job.");
        }
        return registered;
    }
}
