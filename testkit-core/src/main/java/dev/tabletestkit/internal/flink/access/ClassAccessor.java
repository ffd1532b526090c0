package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.apache.flink.FlinkVersion;

/** A Flink class that the planner loader hides, or that only some Flink versions have. */
public record ClassAccessor(String name) {
    public Class<?> resolve(ClassLoader loader) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException e) {
            throw createLinkageError(name, e);
        }
    }

    public Object newProxy(ClassLoader loader, InvocationHandler handler) {
        return Proxy.newProxyInstance(loader, new Class<?>[] {resolve(loader)}, handler);
    }

    static LinkageError createLinkageError(String member, ReflectiveOperationException cause) {
        return new LinkageError(
                "%s was not found in Flink %s. Use the kit version that ends in -%2$s."
                        .formatted(member, FlinkVersion.current()),
                cause);
    }
}
