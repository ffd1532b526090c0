package dev.tabletestkit.internal.runtime.plan;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestGateway;

/** Creates job clients for Flink's collect(), whose gateway depends on the Flink version. */
public final class CollectClients {
    private CollectClients() {}

    /** Returns a gateway proxy for {@code client}, with methods overridden by name. */
    public static JobClient withGateway(JobClient client, Map<String, Supplier<Object>> overrides) {
        InvocationHandler handler =
                (proxy, method, arguments) -> {
                    Supplier<Object> override = overrides.get(method.getName());
                    try {
                        return override != null ? override.get() : method.invoke(client, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                };
        return (JobClient)
                Proxy.newProxyInstance(
                        JobClient.class.getClassLoader(),
                        new Class<?>[] {JobClient.class, CoordinationRequestGateway.class},
                        handler);
    }
}
